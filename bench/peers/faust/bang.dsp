import("parts.lib");

library_butterworth = hiss : fi.lowpass(2, between(700, 745)) : fade;
custom_direct = hiss : series_lowpass(between(700, 745), 0.7071) : fade;
