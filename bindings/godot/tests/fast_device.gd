extends "rig.gd"
## Runs at 384 kHz. On Windows, Godot mixes at the device's own rate.


func test_a_patch_plays_at_the_rate_of_a_studio_device() -> void:
	check(AudioServer.get_mix_rate() == 384000, "Godot mixes at that rate")
	save("fast_device", await record(add_player("res://heal.ron")))
