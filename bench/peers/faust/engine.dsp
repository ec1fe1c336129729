import("parts.lib");

rpm = between(1500, 4000);
revs = (rpm - 600) / 7400;
cycle = rpm * (0.008335 + 0.000085 * wander(14, 1));

// A decay that each firing starts again is the patch's exponential of a saw, with no `exp`.
pulse = fall(wraps(ramp(4 * cycle)), 1, 1 / (4 * 0.008335 * rpm * log(50)));
lope = 0.3 * (1 - 2 * abs(ramp(cycle)));
bangs(sine) = pulse * (0.75 + lope + 0.22 * sine(3 * cycle) + 0.1 * wander(4 * cycle, 2));

tube = *(3.02) : +(5 / 12) : soft : -(5 / 13) : fi.dcblockerat(10);
pipe = _ <: _ + echo(511, 0.0068, -0.5, 1800);
silencer = fi.resonlp(766 * (0.8 + 1.2 * revs), 0.9, 0.5 * scaled(revs, 0.8, 0.48));
exhaust = fi.highpass(2, 35) : tube : pipe : silencer;
rasp = *(hiss) : bandpass(scaled(revs, 1100, 2600), 1.5) : *(0.355);
whine(sine) = sine(38 * cycle) * scaled(revs, 0.0067, 0.034);

running = (+(0.531 / (0.15 * ma.SR)) : min(0.531)) ~ _;
engine(sine) = ((bangs(sine) <: exhaust + rasp) + whine(sine)) * running;

library_table = engine(os.oscsin);
custom_polynomial = engine(polynomial_sine);
