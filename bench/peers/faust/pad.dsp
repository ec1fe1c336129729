import("parts.lib");

chord(saw) = saw(between(190, 260)) + saw(between(290, 390)) + saw(between(480, 650));
copy(seconds, swing) = de.fdelay(2047, (seconds + 0.002 * swing) * ma.SR);
side(first, second, swing) = _ <: *(0.5) + (copy(first, swing) + copy(second, 0 - swing) : *(0.3536));
chorus(sine, cosine) = _ <: side(0.0113, 0.0197, sine), side(0.0139, 0.0229, cosine);

pad(saw, sine) = chord(saw) : fi.lowpass(2, 1500) : *(0.15 + 0.06 * sine(between(4, 6)))
    : chorus(os.oscrs(0.7), os.oscrc(0.7));

library_dpw = pad(os.sawtooth, os.oscrs);
custom_polyblep = pad(step_saw, polynomial_sine);
