extends "rig.gd"
## A playback's calls, with its frames pulled by hand so that each lands on a known one.

const STEP_FRAMES := 7680


func test_every_call_does_what_a_scene_does() -> void:
	var playback := _playback("res://sounds/motor.ron")
	playback.set_param("hertz", 330)
	playback.start()
	var frames := playback.mix_audio(1, STEP_FRAMES - 256)
	for change in [
		playback.set_param.bind("hertz", 440),
		playback.glide_param.bind("hertz", 110, 0.1),
		playback.trigger.bind("knock", 0.8),
		playback.set_param.bind("hertz", null),
		playback.set_param.bind("größe", &"large"),
		playback.release,
	]:
		change.call()
		frames += playback.mix_audio(1, STEP_FRAMES)
	while playback.is_playing():
		frames += playback.mix_audio(1, MIX_FRAMES)
	save("calls", frames)


func test_plays_differ_unless_seeded() -> void:
	var stream: AudioStream = load("res://sounds/tone.ron")
	var first: int = stream.instantiate_playback().get_seed()
	check(stream.instantiate_playback().get_seed() != first, "they differ")
	check(_playback("res://sounds/tone.ron").get_seed() == 7, "the seed is the player's")


func test_a_start_part_of_the_way_in() -> void:
	var playback := _playback("res://sounds/tone.ron")
	playback.start()
	var whole := playback.mix_audio(1, 9600)
	playback.seek(0.1)
	check(playback.mix_audio(1, 4800) == whole.slice(4800), "it is the rest of the sound")
	check(is_equal_approx(playback.get_playback_position(), 0.2), "the position counts the start")
	playback.seek(61)
	expect_error(["at most 60 seconds"])


func test_another_preset_brings_its_own_defaults() -> void:
	var player := add_player("res://sounds/motor.ron")
	player.stream = load("res://sounds/fast.ron")
	check(player.get("parameters/hertz") == null, "the first patch's value is not kept")
	player.stream = load("res://heal.ron")
	player.play()


func test_wrong_names_are_errors() -> void:
	var playback := _playback("res://sounds/motor.ron")
	playback.set_param("herz", 1)
	expect_error(["res://sounds/motor.ron", "did you mean `hertz`?"])
	playback.trigger("knok")
	expect_error(["did you mean `knock`?"])
	playback.set_param("hertz", Vector2.ONE)
	expect_error(["takes a number"])
	check(
		load("res://sounds/motor.ron").get_triggers() == PackedStringArray(["knock"]),
		"it lists them"
	)


func test_a_misspelt_property_says_what_was_meant() -> void:
	var player := add_player("res://sounds/motor.ron")
	player.set("parameters/hretz", 900)
	player.play()
	expect_error(["`hretz`", "did you mean `hertz`?"])
	player.set("parameters/seed", 3)
	expect_error(["did you mean `patchcue/seed`?"])
	player.set("parameters/patchcue/seed", "three")
	expect_error(["takes a whole number"])


func test_an_earlier_streams_parameter_is_no_error() -> void:
	var player := add_player("res://sounds/motor.ron")
	player.set("parameters/hertz", 300)
	player.stream = load("res://sounds/clip.ron")
	player.play()


## One that a player has seeded, and that nothing else mixes.
func _playback(path: String) -> AudioStreamPlayback:
	var player := add_player(path, AudioStreamPlayer2D.new())
	player.play()
	var playback: AudioStreamPlayback = player.get_stream_playback()
	player.free()
	return playback
