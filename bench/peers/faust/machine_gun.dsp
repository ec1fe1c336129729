import("parts.lib");

rounds = clock(between(8, 14));
velocity = 0.75 + 0.25 * unit(1) : ba.sAndH(rounds);

blast_hertz = max(1600, fall(rounds, 10000, 0.06 / log(10000 / 1600))) * velocity;
blast(lowpass) = pink(2) : lowpass(blast_hertz, 0.7071) : *(3 * hit(rounds, 0.0004, 0.018));
thump(sine) = sine((65 + fall(rounds, 145, 0.014)) * velocity) * 0.35 * hit(rounds, 0.001, 0.022);
shot(lowpass, sine) = (blast(lowpass) + thump(sine)) * velocity * 2.512 : soft : *(0.59);

bolt = (0.8 * rounds * velocity) @ 1680 : plate(\(function).(function(between(960, 1120))), 0.078, 71);
tail = pink(3) : bandpass(600, 0.6) : *(0.48 * velocity * hit(rounds, 0.02, 0.16));

outdoors = fi.dcblockerat(10) : fi.resonlp(12000, 0.5, 1) <: *(0.887) + echoes
with {
    echoes = bandpass(650, 0.6) : echo(8191, between(0.11, 0.17), 0.3, 1200) : *(0.215);
};
gun(lowpass, sine) = shot(lowpass, sine) + bolt + tail : outdoors : *(0.631);

library_svf = gun(fi.svf.lp, os.oscsin);
custom_series = gun(series_lowpass, polynomial_sine);
