import("parts.lib");

whisper(band) = hiss <: band(between(500, 600)), band(1100), band(2300), band(3900) :> fade;

library_resonbp = whisper(\(frequency).(fi.resonbp(frequency, 8, 1 / 8)));
