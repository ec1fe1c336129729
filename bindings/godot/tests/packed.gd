extends "rig.gd"
## Runs from an exported pack, at Godot's usual mix rate.


func test_a_patch_finds_its_subpatch_and_audio_file() -> void:
	check(
		not FileAccess.file_exists("res://source.wav"), "the project's own files are out of reach"
	)
	save("packed", await record(add_player("res://sounds/clip.ron")))


func test_a_built_bank_is_exported() -> void:
	var player := add_player("res://heal.ron")
	player.stream = load("res://game.cues").get_stream("sounds/clip")
	save("packed_bank", await record(player))
