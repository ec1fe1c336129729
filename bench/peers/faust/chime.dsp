import("parts.lib");

detune = pow(2, between(-50, 50) / 1200);
chime(sine) = sine(523.25 * detune) + 0.5 * sine(659.25 * detune) + 0.35 * sine(783.99 * detune)
    + 0.2 * sine(1046.5 * detune) : fade;

library_table = chime(os.oscsin);
library_rotation = chime(os.oscrs);
library_magic_circle = chime(os.oscs);
custom_polynomial = chime(polynomial_sine);
