import("parts.lib");

beat = clock(between(4, 7));
wires = hiss : fi.highpass(2, 1800) : *(0.4 * hit(beat, 0.002, 0.06));
head(sine) = sine(between(200, 280) + fall(beat, 120, 0.02)) * 0.4 * hit(beat, 0.002, 0.04);

library_table = wires + head(os.oscsin);
custom_polynomial = wires + head(polynomial_sine);
