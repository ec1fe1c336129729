extends "rig.gd"
## Playbacks that are lent again, or started again. The addon reports any allocation that they make.

const MOTOR := "res://sounds/motor.ron"
const PICK := "res://sounds/pick.ron"


func test_a_playback_that_is_lent_again_keeps_nothing_of_its_last_play() -> void:
	var stream: AudioStream = load(MOTOR).duplicate()
	var player := add_player(MOTOR, AudioStreamPlayer2D.new())
	player.stream = stream
	var playback := stream.instantiate_playback()
	var id := playback.get_instance_id()
	var seed_used: int = playback.get_seed()
	playback.start()
	var fresh := playback.mix_audio(1, 4800)
	playback.set_param("hertz", 800)
	playback.mix_audio(2, 1000)
	playback.trigger("knock")
	playback.release()
	playback = null

	player.set("parameters/patchcue/seed", seed_used)
	player.play()
	playback = player.get_stream_playback()
	player.free()
	check(playback.get_instance_id() == id, "it is the same object")
	check(stream.instantiate_playback() != playback, "one that is held is not lent")
	playback.start()
	check(playback.mix_audio(1, 4800) == fresh, "it sounds as it did when new")


func test_no_play_repeats_the_pick_before() -> void:
	var stream: AudioStream = load(PICK)
	var held := []
	var last := 0.0
	for play in 60:
		var playback := stream.instantiate_playback()
		if play % 2 == 0:
			held.append(playback)
		playback.start()
		var level := playback.mix_audio(1, 1)[0].x
		check(level > 0 and level != last, "play %d differs" % play)
		last = level


func test_an_interactive_stream_starts_patches_on_the_audio_thread() -> void:
	var music := AudioStreamInteractive.new()
	music.clip_count = 2
	music.set_clip_stream(0, load(PICK))
	music.set_clip_stream(1, load(MOTOR))
	music.add_transition(
		AudioStreamInteractive.CLIP_ANY,
		AudioStreamInteractive.CLIP_ANY,
		AudioStreamInteractive.TRANSITION_FROM_TIME_IMMEDIATE,
		AudioStreamInteractive.TRANSITION_TO_TIME_START,
		AudioStreamInteractive.FADE_OUT,
		0.01
	)
	var player := add_player("res://heal.ron")
	player.stream = music
	start(player)
	for turn in range(1, 7):
		player.get_stream_playback().switch_to_clip(turn % 2)
		await hear_more(16 * MIX_FRAMES)
		var frames := heard().slice(-MIX_FRAMES)
		var is_steady := frames.count(frames[0]) == MIX_FRAMES
		check(peaks(frames).x > 0.05 and is_steady == (turn % 2 == 0), "turn %d is heard" % turn)
