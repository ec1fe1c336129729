extends Node
## Players on a bus that is recorded, and the errors that Godot has been told of.

const MIX_FRAMES := 512
## By which Godot's mixer delays every stream.
const LOOKAHEAD_FRAMES := 64

var folder: String
var capture := AudioEffectCapture.new()
var errors := Errors.new()


class Errors:
	extends Logger
	var messages: Array[String] = []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _traces) -> void:
		messages.append(code + rationale)


## Gives the number of tests that left an error.
func run() -> int:
	capture.buffer_length = 10
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Recorded")
	AudioServer.add_bus_effect(1, capture)
	OS.add_logger(errors)
	var failures := 0
	for method in get_method_list():
		if method.name.begins_with("test_"):
			await call(method.name)
			print("%s: %s" % [method.name, "ok" if errors.messages.is_empty() else "FAILED"])
			failures += mini(errors.messages.size(), 1)
			errors.messages.clear()
			# The test may have ended within a player's signal.
			await get_tree().process_frame
			for child in get_children():
				child.free()
			await hear_more(2 * MIX_FRAMES)
	OS.remove_logger(errors)
	AudioServer.remove_bus(1)
	return failures


func check(holds: bool, what: String) -> void:
	if not holds:
		push_error("expected that " + what)


func expect_error(parts: Array[String]) -> void:
	var told := "\n".join(errors.messages)
	errors.messages.clear()
	for part in parts:
		check(part in told, "an error says " + part)


func add_player(path: String, player: Node = AudioStreamPlayer.new()) -> Node:
	player.stream = load(path)
	player.bus = "Recorded"
	player.set("parameters/patchcue/seed", 7)
	add_child(player)
	return player


## Plays, and starts the recording afresh.
func start(player: Node) -> void:
	AudioServer.lock()
	capture.clear_buffer()
	player.play()
	AudioServer.unlock()


func hear_more(frames: int) -> void:
	var until := capture.get_pushed_frames() + frames
	while capture.get_pushed_frames() < until:
		await get_tree().process_frame


## All that has been heard since `start`.
func heard() -> PackedVector2Array:
	return capture.get_buffer(capture.get_frames_available()).slice(LOOKAHEAD_FRAMES)


func record(player: Node) -> PackedVector2Array:
	start(player)
	await player.finished
	return heard()


## Leaves a take for the test script, which compares it with the command line's.
func save(take: String, frames: PackedVector2Array) -> void:
	FileAccess.open(folder.path_join(take + ".raw"), FileAccess.WRITE).store_buffer(
		frames.to_byte_array()
	)


func peaks(frames: PackedVector2Array) -> Vector2:
	var most := Vector2.ZERO
	for frame in frames:
		most = most.max(frame.abs())
	return most
