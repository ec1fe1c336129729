extends Node2D
## Pickups that chime as the mouse or a finger collects them.

const COUNT := 12
const RADIUS := 28.0

var pickups: Array[Vector2] = []

@onready var chime: AudioStreamPlayer2D = $Chime


func _ready() -> void:
	for _index in COUNT:
		pickups.append(_anywhere())


func _input(event: InputEvent) -> void:
	if event is InputEventMouse:
		for index in COUNT:
			if pickups[index].distance_to(event.position) < RADIUS:
				collect(index)


func _draw() -> void:
	for pickup in pickups:
		draw_circle(pickup, RADIUS, Color.SEA_GREEN)
		for arm in [Vector2(16, 0), Vector2(0, 16)]:
			draw_line(pickup - arm, pickup + arm, Color.WHITE, 10)


func collect(index: int) -> void:
	chime.position = pickups[index]
	chime.play()
	var height := 1.0 - chime.position.y / get_viewport_rect().size.y
	chime.get_stream_playback().set_param("shimmer", height)
	pickups[index] = _anywhere()
	queue_redraw()


func _anywhere() -> Vector2:
	return get_viewport_rect().size * Vector2(randf_range(0.1, 0.9), randf_range(0.15, 0.9))
