import("parts.lib");

siren(sine, square) = square(between(800, 1000) + 300 * sine(between(1, 3))) : fi.highpass(2, 500)
    : fi.svf.bell(2500, 2, 9) : *(0.2);

library_square = siren(os.oscrs, os.square);
custom_polyblep = siren(polynomial_sine, step_square);
