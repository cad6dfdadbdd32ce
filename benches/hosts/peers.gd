extends SceneTree
## Clawfin beside Godot's own avoidance and areas. Run it with `--headless --fixed-fps 60`.
##
## Agents start on a jittered lattice, 20 px apart, and head for its middle. A time is the median
## of whole frames, with nothing drawn. The rivals take turns, so a slow spell falls on all alike.

const RADIUS := 6.0
const SPEED := 80.0
const GAP := 20.0
const ROUNDS := 3

var places := PackedVector2Array()
var middle := Vector2.ZERO
var overlaps := 0


func _initialize() -> void:
	await process_frame
	print("| job | agents | Godot's nodes | Godot's server | Clawfin | ratio |")
	for count: int in [20_000, 50_000, 100_000]:
		lay_out(count)
		await compare("avoidance", [navigation_agents, navigation_server, crowd_node])
		await compare("overlaps", [areas, area_server, index])
	quit()


func lay_out(count: int) -> void:
	var side := ceili(sqrt(count))
	seed(1)
	places.clear()
	middle = Vector2.ONE * GAP * (side + 1) / 2
	for nth in count:
		places.append(GAP * Vector2(1 + nth % side, 1 + nth / side) + 6 * Vector2(randf(), randf()))


func compare(job: String, rivals: Array[Callable]) -> void:
	var times := [[], [], []]
	for turn in ROUNDS * rivals.size():
		var stage := Node2D.new()
		root.add_child(stage)
		times[turn % rivals.size()].append(await rivals[turn % rivals.size()].call(stage))
		stage.free()
	var all := times.map(median)
	var figures := [job, places.size(), all[0], all[1], all[2], minf(all[0], all[1]) / all[2]]
	print("| %s | %d | %.1f | %.1f | %.2f | **%.1f×** |" % figures)


func median(values: Array) -> float:
	values.sort()
	return values[values.size() / 2]


## In ms. `move` gets the frame's number, and its own time is left out if `is_free`.
func frames(move := Callable(), is_free := false) -> float:
	var times := []
	for frame in 30:
		var start := Time.get_ticks_usec()
		if move:
			move.call(frame)
		start = Time.get_ticks_usec() if is_free else start
		await physics_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	return median(times.slice(10))


## A whole game step: the way, the avoidance, the move, the events, and the buffer to draw from.
func crowd_node(stage: Node) -> float:
	var node := ClawfinCrowd2D.new()
	var side := ceili(middle.x / 8) + 1
	node.crowd = ClawfinCrowd.create(ClawfinTileMap.create(side, side).placed(Vector2.ZERO, 16))
	stage.add_child(node)
	var ids := node.spawn(places, {radius = RADIUS, speed = SPEED})
	node.crowd.order(ids, {follow = node.crowd.add_field(middle)})
	node.crowd.finish_planning()
	return await frames()


## With no paths. Each agent moves by the safe velocity that it is signalled.
func navigation_agents(stage: Node) -> float:
	for place in places:
		var body := Node2D.new()
		var agent := NavigationAgent2D.new()
		body.position = place
		agent.avoidance_enabled = true
		agent.radius = RADIUS
		agent.max_speed = SPEED
		agent.neighbor_distance = GAP
		agent.max_neighbors = 6
		body.add_child(agent)
		stage.add_child(body)
		agent.target_position = middle
		agent.velocity = SPEED * place.direction_to(middle)
		agent.velocity_computed.connect(func(safe: Vector2) -> void: body.position += safe / 60)
	return await frames()


## The avoidance alone, at its cheapest: no node, no callback and no move.
func navigation_server(_stage: Node) -> float:
	var agents: Array[RID] = []
	for place in places:
		var agent := NavigationServer2D.agent_create()
		NavigationServer2D.agent_set_map(agent, root.world_2d.navigation_map)
		NavigationServer2D.agent_set_avoidance_enabled(agent, true)
		NavigationServer2D.agent_set_radius(agent, RADIUS)
		NavigationServer2D.agent_set_max_speed(agent, SPEED)
		NavigationServer2D.agent_set_neighbor_distance(agent, GAP)
		NavigationServer2D.agent_set_max_neighbors(agent, 6)
		NavigationServer2D.agent_set_position(agent, place)
		NavigationServer2D.agent_set_velocity(agent, SPEED * place.direction_to(middle))
		agents.append(agent)
	# Godot sorts its agents again only when one has been moved.
	var nudge := func(frame: int) -> void:
		NavigationServer2D.agent_set_position(agents[0], places[0] + Vector2(frame, 0))
	var time := await frames(nudge, true)
	agents.map(NavigationServer2D.free_rid)
	return time


## Where each is in a frame. They sway in two groups, so that overlaps come and go.
func swayed(nth: int, frame: int) -> Vector2:
	return places[nth] + Vector2(4 * sin(frame / 3.0) * (1 if nth % 2 else -1), 0)


func index(_stage: Node) -> float:
	var all := ClawfinIndex.new()
	var moved: Array[PackedVector2Array] = []
	for frame in 30:
		moved.append(PackedVector2Array(range(places.size()).map(swayed.bind(frame))))
	var find := func(frame: int) -> void:
		all.rebuild(moved[frame], RADIUS)
		overlaps = all.pairs().size() / 2
	return await frames(find)


## The time to move the nodes is left out.
func areas(stage: Node) -> float:
	var circle := CircleShape2D.new()
	circle.radius = RADIUS
	for place in places:
		var area := Area2D.new()
		area.position = place
		area.shape_owner_add_shape(area.create_shape_owner(area), circle)
		stage.add_child(area)
	var all := stage.get_children()
	var move := func(frame: int) -> void:
		for nth in all.size():
			all[nth].position = swayed(nth, frame)
			all[nth].force_update_transform()
	return await frames(move, true)


## Likewise, with no nodes.
func area_server(_stage: Node) -> float:
	var circle := CircleShape2D.new()
	var all: Array[RID] = []
	circle.radius = RADIUS
	var note := func(_status: int, _area: RID, _id: int, _shape: int, _own: int) -> void:
		overlaps += 1
	for place in places:
		var area := PhysicsServer2D.area_create()
		PhysicsServer2D.area_add_shape(area, circle.get_rid())
		PhysicsServer2D.area_set_transform(area, Transform2D(0, place))
		PhysicsServer2D.area_set_monitorable(area, true)
		PhysicsServer2D.area_set_area_monitor_callback(area, note)
		PhysicsServer2D.area_set_space(area, root.world_2d.space)
		all.append(area)
	var move := func(frame: int) -> void:
		for nth in all.size():
			PhysicsServer2D.area_set_transform(all[nth], Transform2D(0, swayed(nth, frame)))
	var time := await frames(move, true)
	all.map(PhysicsServer2D.free_rid)
	return time
