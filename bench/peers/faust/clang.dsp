import("parts.lib");

ratio(i) = ba.take(i + 1, (1.0, 1.006, 1.73, 2.328, 2.341, 3.91, 4.11, 6.3, 6.71, 7.34, 10.07, 11.4, 13.92,
    15.97, 18.24, 21.19));
mode(i) = fi.tf2(amplitude * sin(w), 0, 0, -2 * r * cos(w), r * r)
with {
    w = 2 * ma.PI * between(300, 400) * ratio(i) / ma.SR;
    r = pow(0.001, (1 + 0.12 * (ratio(i) - 1)) / (2.5 * ma.SR));
    amplitude = 1.714 / (18.4 + ratio(i) ^ 2);
};

library_resonators = ba.pulse(12000) <: sum(i, 16, mode(i));
