import("parts.lib");

pitch = between(100, 160);
cutoff(sine) = 1200 + 900 * sine(between(2, 4));

library_resonlp = os.sawtooth(pitch) : fi.resonlp(cutoff(os.oscrs), 4, 1) : fade;
custom_series = step_saw(pitch) : series_lowpass(cutoff(polynomial_sine), 4) : fade;
