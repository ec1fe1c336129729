extends SceneTree
## Prints what a play costs, as Markdown. The audio thread is held back while one is timed, and the
## play's first mix is pulled by hand in its place.

const CUES := ["board/blip", "pickup/heal", "footstep/any", "magic/sparkle"]
const MIX_FRAMES := 512
## Plays that one frame of the game makes. The first finds the processor's caches cold.
const PLAYS_A_FRAME := 4
const FRAMES := 100
## The target for `play()`. A mix also renders sound, which costs what the patch does.
const MOST_MICROSECONDS := 20


func _initialize() -> void:
	await process_frame
	var build := "release" if OS.has_feature("release") else "debug"
	print("\n## A play in Godot %s, as in a %s build\n" % [Engine.get_version_info().string, build])
	print("Median microseconds. A mix is %d frames." % MIX_FRAMES)
	print("The target is under %d for `play()`.\n" % MOST_MICROSECONDS)
	var columns := "Stream | `play()` | With its first mix | The same, first in its frame"
	print("| %s | Its next mix | Met |" % columns)
	print("|---|---|---|---|---|---|")
	await _report("A WAV", _wav())
	for cue in CUES:
		await _report(cue, load("res://patches/%s.ron" % cue))
	await _switch_on_the_audio_thread()
	# Godot frees stopped playbacks after their next mix.
	await create_timer(0.3).timeout
	quit()


func _wav() -> AudioStream:
	var wav := AudioStreamWAV.new()
	var data := PackedByteArray()
	data.resize(96000)
	wav.format = AudioStreamWAV.FORMAT_16_BITS
	wav.mix_rate = 48000
	wav.data = data
	return wav


func _add_player(stream: AudioStream) -> AudioStreamPlayer:
	var player := AudioStreamPlayer.new()
	player.stream = stream
	player.max_polyphony = PLAYS_A_FRAME
	root.add_child(player)
	return player


func _report(name: String, stream: AudioStream) -> void:
	var player := _add_player(stream)
	var plays := []
	var wholes := []
	var firsts := []
	var nexts := []
	for frame in FRAMES:
		await create_timer(0.016).timeout
		AudioServer.lock()
		for turn in PLAYS_A_FRAME:
			var before := Time.get_ticks_usec()
			player.play()
			var played := Time.get_ticks_usec()
			player.get_stream_playback().mix_audio(1, MIX_FRAMES)
			var mixed := Time.get_ticks_usec()
			player.get_stream_playback().mix_audio(1, MIX_FRAMES)
			nexts.append(Time.get_ticks_usec() - mixed)
			plays.append(played - before)
			wholes.append(mixed - before)
			if turn == 0:
				firsts.append(mixed - before)
		player.stop()
		AudioServer.unlock()
	var medians := [plays, wholes, firsts, nexts].map(_median)
	var verdict := "yes" if _median(plays) < MOST_MICROSECONDS else "**no**"
	print("| %s | %d | %d | %d | %d | %s |" % ([name] + medians + [verdict]))
	player.free()


## Has the audio thread start each cue, for the addon to report any allocation there.
func _switch_on_the_audio_thread() -> void:
	var music := AudioStreamInteractive.new()
	music.clip_count = CUES.size()
	for clip in CUES.size():
		music.set_clip_stream(clip, load("res://patches/%s.ron" % CUES[clip]))
	var player := _add_player(music)
	player.play()
	for turn in range(1, 3 * CUES.size()):
		player.get_stream_playback().switch_to_clip(turn % CUES.size())
		await create_timer(0.2).timeout
	player.free()


func _median(times: Array) -> int:
	times.sort()
	return times[times.size() >> 1]
