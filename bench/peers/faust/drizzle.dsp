import("parts.lib");

pan(sample, side) = sample * sqrt(1 - side), sample * sqrt(1 + side);

custom_players = par(i, 2, grain(2, 0.05, i) : pan) :> _, _;
