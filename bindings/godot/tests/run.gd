extends SceneTree
## Usage: godot --headless -s run.gd -- FOLDER SUITE...
## Runs each suite's `test_` methods. Their takes go to FOLDER.

const Rig := preload("rig.gd")


func _initialize() -> void:
	await process_frame
	var arguments := OS.get_cmdline_user_args()
	var failures := 0
	for name in arguments.slice(1):
		var suite: Rig = load("res://%s.gd" % name).new()
		suite.folder = arguments[0]
		root.add_child(suite)
		failures += await suite.run()
		suite.free()
	# Godot frees stopped playbacks after their next mix.
	await create_timer(0.3).timeout
	print("%d failed" % failures)
	quit(mini(failures, 1))
