extends "rig.gd"
## Bad files, and files that are saved while they play.

const BANK := "res://game.cues"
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


func test_a_built_bank_gives_its_cues_as_streams() -> void:
	var bank: PatchcueBank = load(BANK)
	check("sounds/parts/grit" in bank.get_cues(), "it lists them")
	check(bank.get_stream("hael") == null, "a wrong name gives nothing")
	expect_error([BANK, "did you mean `heal`?"])
	var player := add_player("res://heal.ron")
	# A copy is made as a scene's is, from the stream's `file`.
	player.stream = bank.get_stream("sounds/clip").duplicate()
	save("built", await record(player))


func test_a_bank_that_is_built_again_is_heard() -> void:
	var player := add_player("res://heal.ron")
	player.stream = load(BANK).get_stream("sounds/tone")
	start(player)
	await _check_level(0.3)
	DirAccess.copy_absolute(folder.path_join("quieter.cues"), BANK + ".new")
	DirAccess.rename_absolute(BANK + ".new", BANK)
	await player.stream.changed
	start(player)
	await _check_level(0.1)


func test_a_damaged_bank_is_a_load_error() -> void:
	var bytes := FileAccess.get_file_as_bytes(BANK)
	FileAccess.open("res://cut.cues", FileAccess.WRITE).store_buffer(bytes.slice(0, 1000))
	check(load("res://cut.cues") == null, "it does not load")
	expect_error(["res://cut.cues", "build it again"])


func _check_level(level: float) -> void:
	await hear_more(8 * MIX_FRAMES)
	check(absf(peaks(heard().slice(-MIX_FRAMES)).x - level) < 0.01, "the level is %s" % level)


## By renaming, as editors save.
func _write(path: String, text: String) -> void:
	FileAccess.open(path + ".new", FileAccess.WRITE).store_string(text)
	DirAccess.rename_absolute(path + ".new", path)
