extends Node2D
## Outlast 20,000 zombies. The arrow keys walk, the gun aims itself, and Space sets off a bomb.

const ZOMBIES := 20_000
const CELLS := 256
const START := Vector2(2056, 2056)
const BOMB_RADIUS := 220.0
const BOMB_TICKS := 180

var hero := 0
var field := 0
var health := 100.0
var kills := 0
var next_bomb := 0

@onready var walls: TileMapLayer = $Walls
@onready var horde: ClawfinCrowd2D = $Horde
@onready var crowd: ClawfinCrowd = horde.crowd


func _ready() -> void:
	build_town()
	hero = horde.spawn([START], {team = 1, radius = 7, speed = 150, weight = 30, range = 400})[0]
	field = crowd.add_field(START)
	var places := Array(crowd.map().scatter(ZOMBIES, horde.agent_radius, 1))
	var far_off := places.filter(func(at: Vector2) -> bool: return at.distance_to(START) > 300)
	crowd.order(horde.spawn(far_off), {follow = field})
	crowd.finish_planning()


func build_town() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	for house in 330:
		var corner := Vector2i(random.randi() % (CELLS - 9), random.randi() % (CELLS - 9))
		var size := Vector2i(random.randi_range(2, 9), random.randi_range(2, 9))
		if walls.map_to_local(corner + size / 2).distance_to(START) > 150:
			for nth in size.x * size.y:
				walls.set_cell(corner + Vector2i(nth % size.x, nth / size.x), 0, Vector2i.ZERO)
	horde.sync_cells()


func _on_ticked(events: Dictionary) -> void:
	var before := crowd.len()
	crowd.despawn_many(events.hit.agent + events.blasted.agent)
	kills += before - crowd.len()

	var me: Dictionary = crowd.get_agent(hero)
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	crowd.order([hero], {go_to = me.position + 24 * way} if way else "hold")
	crowd.set_goal(field, me.position)
	fight(me)

	# The zombies are team 0, which is the first layer of the crowd's index.
	var biting := crowd.index().touching([me.position], me.radius + 1, 1)
	health -= 0.1 * biting["keys"].size()
	horde.running = health > 0 and crowd.len() > 1


func fight(me: Dictionary) -> void:
	var target: Variant = crowd.get_agent(me.target)
	if target and crowd.ticks() % 6 == 0:
		var aim: Vector2 = 700 * me.position.direction_to(target.position)
		for spread: float in [-0.3, -0.15, 0, 0.15, 0.3]:
			var bullet := {team = 1, radius = 2, piercing = 2, lifetime = 0.6}
			crowd.fire(me.position, aim.rotated(spread), bullet)
	if Input.is_action_pressed("ui_accept") and crowd.ticks() >= next_bomb:
		crowd.blast(me.position, BOMB_RADIUS, {teams = 1})
		next_bomb = crowd.ticks() + BOMB_TICKS


func _process(delta: float) -> void:
	$Camera.position = $Camera.position.lerp(crowd.get_agent(hero).position, 1 - exp(-8 * delta))
	var news := "Space: bomb" if crowd.ticks() >= next_bomb else "Reloading"
	if not horde.running:
		news = "%s Press Escape to play again." % ("You won!" if health > 0 else "Eaten.")
	var numbers := [crowd.len() - 1, kills, maxf(health, 0), news]
	$Hud/Score.text = "%d zombies   %d killed   health %d   %s" % numbers
	if Input.is_action_just_pressed("ui_cancel"):
		get_tree().reload_current_scene()
	queue_redraw()


func _draw() -> void:
	var velocities := crowd.projectile_velocities()
	var positions := crowd.projectile_positions()
	for row in positions.size():
		draw_line(positions[row], positions[row] - velocities[row] / 60, Color.ORANGE, 2)
