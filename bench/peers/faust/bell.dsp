import("parts.lib");

bell(steady, moving) = moving(between(410, 470) + steady(620) * decay(1200, 2)) : fade;

library_table = bell(os.oscrs, os.oscsin);
custom_polynomial = bell(polynomial_sine, polynomial_sine);
