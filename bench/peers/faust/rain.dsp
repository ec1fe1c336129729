import("parts.lib");

// Events seldom fall on the same sample, so the layers share these streams for their draws.
LEVEL = 3;
PITCH = 4;
PLACE = 7;

intensity = between(0.4, 0.6);
drops = scaled(intensity, 40, 600) * (1 + 0.3 * wander(0.4, 1));

wash(stream) = pink(stream) : highpass(scaled(intensity, 1800, 450), 0.5)
    : fi.resonlp(9000, 0.5, scaled(intensity, 0.058, 0.23));

patter(stream, pitch, tau) = random(stream) * force * hit(events, 0.0002, tau) : band
with {
    events = chance(drops, stream + 1);
    force = drawn(events, LEVEL, \(draw).(0.8 * scaled(draw, 0.03, 0.45)));
    w(draw) = 2 * ma.PI * pitch * (0.5 + 1.1 * draw) / RATE;
    alpha(draw) = sin(w(draw)) / 4;
    gain = drawn(events, PITCH, \(draw).(alpha(draw) / (1 + alpha(draw))));
    a1 = drawn(events, PITCH, \(draw).(-2 * cos(w(draw)) / (1 + alpha(draw))));
    band = *(gain) : fi.tf2(1, 0, -1, a1, 1 - 2 * gain);
};

// One of two players, since bubbles seldom overlap further.
bubble(sine, stream) = sine(frequency) * level <: *(side(-1)), *(side(1))
with {
    birth = chance(0.1 * drops, stream);
    pitched(function) = drawn(birth, PITCH, \(draw).(function(scaled(draw, 1491, 4217))));
    loss(hertz) = hertz * (0.043 + 0.0014 * sqrt(hertz)) / RATE;
    rise = pitched(\(hertz).(0.1 * hertz * loss(hertz)));
    frequency = select2(birth, min(20000, _ + rise), pitched(_)) ~ _;
    peak = (0.1 + 0.9 * unit(LEVEL) ^ 2) * pitched(\(hertz).(0.033 * sqrt(2508 / hertz)));
    level = select2(birth, *(pitched(\(hertz).(exp(0 - loss(hertz))))), peak) ~ _;
    side(sign) = drawn(birth, PLACE, \(draw).(sqrt(1 + sign * 0.9 * (2 * draw - 1))));
};

tin = hits * unit(LEVEL) * 0.016 : plate(tuned, 0.094, 52)
with {
    hits = chance(0.4 * drops, 2);
    tuned(function) = drawn(hits, PITCH, \(draw).(function(350 + 517 * draw)));
};

falling = (+(3.548 / ma.SR) : min(3.548)) ~ _;
rain(sine) = wash(5) + tin, wash(6) + tin, patter(10, 3400, 0.0008), patter(20, 2700, 0.001),
    bubble(sine, 30), bubble(sine, 40) :> par(i, 2, *(falling) : soft : *(0.501));

library_table = rain(os.oscsin);
custom_polynomial = rain(polynomial_sine);
