extends "rig.gd"
## Bad files, and files that are saved while they play.

const PART := 'Patch(version: 1, nodes: {\n"tone": %s(gain: %s)}, output: "tone")'
const WHOLE := 'Patch(version: 1, nodes: {"part": Subpatch(path: "part.ron")}, output: "part")'


func test_a_bad_patch_is_a_load_error_with_its_line() -> void:
	_write("res://bad.ron", PART % ["Oscilator", 1])
	check(load("res://bad.ron") == null, "it does not load")
	expect_error(["res://bad.ron:2", "Oscillator"])


func test_a_patch_loads_on_another_thread() -> void:
	ResourceLoader.load_threaded_request("res://sounds/clip.ron")
	var stream := ResourceLoader.load_threaded_get("res://sounds/clip.ron")
	check(stream.duplicate().file == "res://sounds/clip.ron", "it can be copied too")


func test_a_save_is_heard_in_a_playing_voice_and_a_broken_one_is_not() -> void:
	_write("res://part.ron", PART % ["Oscillator", 0.5])
	_write("res://whole.ron", WHOLE)
	var player := add_player("res://whole.ron")
	start(player)
	await _check_level(0.5)
	_write("res://part.ron", PART % ["Oscilator", 0.5])
	while errors.messages.is_empty():
		await get_tree().process_frame
	expect_error(["res://part.ron:2"])
	await _check_level(0.5)
	_write("res://part.ron", PART % ["Oscillator", 0.2])
	await player.stream.changed
	await _check_level(0.2)


func _check_level(level: float) -> void:
	await hear_more(8 * MIX_FRAMES)
	check(absf(peaks(heard().slice(-MIX_FRAMES)).x - level) < 0.01, "the level is %s" % level)


## By renaming, as editors save.
func _write(path: String, text: String) -> void:
	FileAccess.open(path + ".new", FileAccess.WRITE).store_string(text)
	DirAccess.rename_absolute(path + ".new", path)
