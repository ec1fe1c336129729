import("parts.lib");

hall(reverb, level) = hiss : fi.lowpass(2, between(700, 745)) : fade : *(level) <: reverb;

library_zita = hall(re.zita_rev1_stereo(10, 200, 6000, 1.5, 1.5, 48000), 2.5);
library_dattorro = hall(re.dattorro_rev(480, 0.9995, 0.75, 0.625, 0.5, 0.7, 0.5, 0.2), 1);
