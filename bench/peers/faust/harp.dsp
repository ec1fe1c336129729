import("parts.lib");

pitch = between(260, 350);
period = ma.SR / pitch;

// One cycle of the force on the bridge goes into a Karplus-Strong loop.
age = select2(clock(between(1.5, 2.5)), +(1), 0) ~ _;
force = ((age < 0.18 * period) - 0.18) * (age < period) : fi.resonlp(17 * pitch, 0.5, 0.49);
string = + ~ (de.fdelay(511, period - 2.1) : si.smooth(0.52) : *(pow(0.001, 1 / pitch)));

library_waveguide = force : string <: *(0.65) + (echo(16383, 0.19, 0.4, 3000) : *(0.35));
