@tool
extends EditorPlugin
## Reads and works a player's rows in the editor's inspector.

var player := AudioStreamPlayer.new()
var failures := 0


func _enter_tree() -> void:
	while EditorInterface.get_edited_scene_root() == null:
		await get_tree().process_frame
	EditorInterface.get_edited_scene_root().add_child(player)
	player.stream = load("res://sounds/motor.ron")
	EditorInterface.inspect_object(player)
	await _expect(220, null)

	_field("hertz", "EditorSpinSlider").value = 300
	await _expect(300, 300)
	_field("hertz", "Button").pressed.emit()
	await _expect(220, null)
	player.stream = load("res://sounds/fast.ron")
	await _expect(660, null)

	var menu: OptionButton = _field("größe", "OptionButton")
	_check(menu.text == "small", "the default choice is shown")
	menu.item_selected.emit(1)
	_check(player.get("parameters/größe") == "large", "a choice is kept by name")

	print("test_the_inspector_shows_defaults: %s" % ("ok" if failures == 0 else "FAILED"))
	get_tree().quit()


func _expect(shown: float, kept: Variant) -> void:
	await get_tree().create_timer(0.5).timeout
	var slider: EditorSpinSlider = _field("hertz", "EditorSpinSlider")
	_check(is_equal_approx(slider.value, shown), "%s is shown, not %s" % [shown, slider.value])
	_check(player.get("parameters/hertz") == kept, "the player has %s" % [kept])


func _field(param: String, type: String) -> Control:
	for row in EditorInterface.get_inspector().find_children("", "EditorProperty", true, false):
		if row.get_edited_property() == "parameters/" + param:
			return row.find_children("", type, true, false)[0]
	return null


func _check(holds: bool, what: String) -> void:
	if not holds:
		failures += 1
		push_error("expected that " + what)
