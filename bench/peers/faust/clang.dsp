import("parts.lib");

mode(i) = fi.tf2(amplitude * sin(w), 0, 0, -2 * r * cos(w), r * r)
with {
    w = 2 * ma.PI * between(300, 400) * metal_ratio(i) / ma.SR;
    r = pow(0.001, (1 + 0.12 * (metal_ratio(i) - 1)) / (2.5 * ma.SR));
    amplitude = 1.714 / (18.4 + metal_ratio(i) ^ 2);
};

library_resonators = ba.pulse(12000) <: sum(i, 16, mode(i));
