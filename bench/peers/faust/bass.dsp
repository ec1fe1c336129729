import("parts.lib");

pitch = between(70, 130);
bass(saw, square) = saw(pitch) + 0.5 * square(0.505 * pitch) : *(8 * hit(clock(between(3, 5)), 0.01, 0.12))
    : soft : fi.resonlp(1800, 1.5, 0.3);

library_dpw = bass(os.sawtooth, os.square);
custom_polyblep = bass(step_saw, step_square);
