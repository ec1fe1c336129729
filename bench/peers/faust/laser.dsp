import("parts.lib");

start = between(660, 700);
sweep = exponential(start, 120 / start, 10);

library_square = os.square(sweep) : fade;
custom_polyblep = step_square(sweep) : fade;
