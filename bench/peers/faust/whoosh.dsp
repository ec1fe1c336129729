import("parts.lib");

start = between(4000, 4250);
sweep = exponential(start, 200 / start, 10);

library_resonlp = hiss : fi.resonlp(sweep, 2, 1) : fade;
custom_series = hiss : series_lowpass(sweep, 2) : fade;
