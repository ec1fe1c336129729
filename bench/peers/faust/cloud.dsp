import("parts.lib");

custom_players = sum(i, 50, grain(50, 0.1, i) : _, !) * (0.3 / sqrt(50 * 0.375));
