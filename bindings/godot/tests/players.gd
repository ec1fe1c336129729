extends "rig.gd"
## Patches in Godot's own players, mixed on its audio thread.


func test_a_patch_plays_to_its_end_through_a_bus() -> void:
	var player := add_player("res://heal.ron")
	save("heal", await record(player))
	check(not player.playing, "the player has stopped")


func test_pitch_scale_and_parameters_hold_from_the_first_frame() -> void:
	var player := add_player("res://heal.ron")
	player.pitch_scale = 2
	player.set("parameters/shimmer", 1)
	save("octave", await record(player))


func test_a_blocked_main_thread_leaves_no_gap() -> void:
	var player := add_player("res://sounds/tone.ron")
	start(player)
	await hear_more(MIX_FRAMES)
	var before: float = player.get_playback_position()
	OS.delay_msec(500)
	check(player.get_playback_position() > before, "mixing went on meanwhile")
	await player.finished
	save("blocked", heard())


func test_a_retrigger_sounds_beside_the_first_play() -> void:
	var player := add_player("res://sounds/tone.ron")
	player.max_polyphony = 2
	var alone := await record(player)
	start(player)
	await hear_more(4 * MIX_FRAMES)
	AudioServer.lock()
	var offset := capture.get_frames_available()
	player.play()
	AudioServer.unlock()
	while player.playing:
		await player.finished
	var rest := heard()
	for frame in mini(alone.size(), rest.size() - offset):
		rest[frame] -= alone[frame]
		rest[frame + offset] -= alone[frame]
	check(rest.size() > offset + 44000 and peaks(rest).x < 1e-5, "two whole plays are heard")


func test_a_stop_fades() -> void:
	var player := add_player("res://sounds/tone.ron")
	start(player)
	await hear_more(4 * MIX_FRAMES)
	player.stop()
	await hear_more(4 * MIX_FRAMES)
	var frames := heard()
	var step := 0.0
	for frame in range(1, frames.size()):
		step = maxf(step, absf(frames[frame].x - frames[frame - 1].x))
	check(step < 1.1 * 0.3 * TAU * 500 / 48000, "no step is steeper than the sine")
	check(frames[-1] == Vector2.ZERO, "it has stopped")


func test_players_in_2d_and_3d_are_placed_and_take_calls_before_they_start() -> void:
	add_child(Camera3D.new())
	var flat := add_player("res://sounds/motor.ron", AudioStreamPlayer2D.new())
	flat.position = get_viewport().get_visible_rect().size * Vector2(1, 0.5)
	var deep := add_player("res://sounds/motor.ron", AudioStreamPlayer3D.new())
	deep.position = Vector3(4, 0, -1)
	for player in [flat, deep]:
		start(player)
		player.get_stream_playback().glide_param("hertz", 880, 0)
		while capture.get_frames_available() < 24000:
			await get_tree().process_frame
		player.get_stream_playback().release()
		await player.finished
		var frames := heard()
		var rises := 0
		for frame in range(19200, 21600):
			rises += int(frames[frame].y <= 0 and frames[frame + 1].y > 0)
		check(absi(rises - 44) <= 2, "it plays 880 Hz, not %d" % (20 * rises))
		check(peaks(frames).y > 1.2 * peaks(frames).x, "it is on the right")


func test_the_demo_chimes() -> void:
	var demo: Node = load("res://heal.tscn").instantiate()
	add_child(demo)
	demo.chime.bus = "Recorded"
	capture.clear_buffer()
	demo.collect(0)
	await demo.chime.finished
	check(peaks(heard()).length() > 0.05, "it is heard")
