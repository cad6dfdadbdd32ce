extends SceneTree
## Tests the addon in a copy of the demo project. Its argument is the file of pinned hashes.

var failures := 0
var journal := Journal.new()
var pins := PackedStringArray()


## Keeps what Godot logs as an error.
class Journal:
	extends Logger
	var errors := PackedStringArray()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notifies: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		errors.append(code + rationale)


func _initialize() -> void:
	OS.add_logger(journal)
	pins = FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]).split("\n")
	await process_frame
	var passed := 0
	for method in get_method_list():
		if method.name.begins_with("test_"):
			var before := failures
			await call(method.name)
			# A script's own error ends its function, and shows only here.
			same(journal.errors, PackedStringArray())
			journal.errors.clear()
			print("ok    " if failures == before else "FAILED ", method.name)
			passed += int(failures == before)
	print("%d passed, with %d failures" % [passed, failures])
	OS.remove_logger(journal)
	quit(int(failures > 0 or passed == 0))


func same(found: Variant, wanted: Variant) -> void:
	if typeof(found) != typeof(wanted) or found != wanted:
		failures += 1
		print("line %d: %s is not %s" % [get_stack()[1].line, found, wanted])


## The call that gave `found` must have logged one error, with these words.
func refused(found: Variant, wanted: Variant, words: String) -> void:
	same([found, journal.errors.size()], [wanted, 1])
	same(words if words in "".join(journal.errors) else journal.errors, words)
	journal.errors.clear()


func is_pinned(name: String, hash: int) -> bool:
	return "%s %s" % [name, String.num_uint64(hash, 16).lpad(16, "0")] in pins


func test_the_world_gives_the_pinned_hash() -> void:
	var world := ClawfinWorld.create()
	var ground := world.spawn_wall(Rect2(-40, 12, 80, 2))
	var paddle := world.spawn_arm([{from = Vector2(-6, 5), to = Vector2(6, 5), radius = 0.25}])
	world.set_motor(world.spawn_hinge(ground, paddle, Vector2(0, 5)), 2, 5000)
	var disc := 0
	for nth in 300:
		var centre := Vector2(1.25 * (nth % 20) + 0.125 * (nth % 3) - 12, -1.25 * (nth / 20))
		disc = world.spawn_disc(centre, 0.5, {mass = 1 + nth % 4, restitution = 0.25})
	world.spawn_cable(ground, disc, Vector2(0, -20), Vector2(12, -17.5), 15)
	var chest := world.spawn_rect(Vector2(24, 10), Vector2(26, 12))
	var roof := [Vector2(24, 10), Vector2(26, 10), Vector2(25, 8.5)]
	world.spawn_weld(chest, world.spawn_polygon(roof, {density = 0.5}))
	world.spawn_spring(ground, chest, Vector2(20, 11), Vector2(25, 11), 5, 0.5, 0.25)
	var capsule := {from = Vector2(30, 10), to = Vector2(30, 11), radius = 0.5}
	var hero := world.spawn_compound([capsule], {kinematic = true})
	var slide := {}
	for step in 200:
		slide = world.move_and_slide(hero, Vector2(-2, 4), {push_force = 200})
		world.step()
	same(is_pinned("world", ClawfinWorld.from_bytes(world.to_bytes()).hash()), true)
	same([slide.floor, slide.ceiling, world.positions().size()], [ground, null, 304])
	same(world.settings().gravity, Vector2(0, 10))


func test_the_crowd_gives_the_pinned_hash_on_any_threads() -> void:
	for threads: int in [1, 3]:
		same(Clawfin.set_threads(threads), OK)
		var map := ClawfinTileMap.create(48, 32)
		map.fill(Vector2i(24, 0), Vector2i(24, 31), 0)
		map.fill(Vector2i(24, 14), Vector2i(24, 17), 1)
		map.fill(Vector2i(28, 12), Vector2i(30, 16), 5)
		var crowd := ClawfinCrowd.create(map)
		var places := PackedVector2Array()
		for nth in 600:
			places.append(Vector2(2, 2) + 0.875 * Vector2(nth % 20, nth / 20))
		var horde := crowd.spawn_many(places)
		crowd.spawn(Vector2(40, 16), {team = 1, range = 12, weight = 8})
		crowd.order(horde, {follow = crowd.add_field(Vector2(42, 16))})
		for tick in 300:
			if tick == 100:
				var saved := crowd.snapshot()
				crowd.despawn_many(horde)
				crowd.restore(saved)
				crowd.fire(
					Vector2(40, 16), Vector2(-60, 0), {team = 1, piercing = 2, knock_back = 4}
				)
				crowd.blast(Vector2(22, 16), 3, {knock_back = 6})
			crowd.step()
		same(is_pinned("crowd", crowd.hash()), true)


func test_an_index_answers_in_packed_arrays() -> void:
	var index := ClawfinIndex.create("rtree")
	var centres := PackedVector2Array([Vector2(1, 50), Vector2(99, 50), Vector2(50, 50)])
	index.set_wrap(Rect2(0, 0, 100, 100))
	same(index.rebuild(centres, 1.5, [10, 11, 12]), OK)
	index.insert_polygon(7, [Vector2(60, 40), Vector2(70, 50), Vector2(60, 60)], 4)
	same(index.pairs(), PackedInt64Array([10, 11]))
	same(index.neighbours(3)["keys"], PackedInt64Array([11, 10]))
	var found := index.touching([Rect2(45, 45, 16, 9), Vector2(20, 20)])
	same([found.starts, found["keys"]], [PackedInt64Array([0, 2, 2]), PackedInt64Array([7, 12])])
	same(index.nearest([Vector2(55, 50)], 2).distances, PackedFloat32Array([3.5, 5]))
	var hits := index.cast([Vector2(40, 50)], [Vector2.RIGHT], 1, null, null, 4)
	same(hits.points, PackedVector2Array([Vector2(60, 50)]))
	same(index.nearest_neighbours(1, 5)["keys"], PackedInt64Array([11, 10]))
	same(index.pairs(index).size() > 2, true)


func test_bad_input_is_logged_and_changes_nothing() -> void:
	var crowd := ClawfinCrowd.create(ClawfinTileMap.create(8, 8))
	var agent := crowd.spawn(Vector2.ONE)
	var before := crowd.hash()
	refused(crowd.spawn_many([Vector2.ONE, Vector2(9, 9)]), PackedInt64Array(), "positions[1]")
	refused(crowd.spawn(Vector2.ONE, {sped = 1}), 0, "`sped` is unknown")
	refused(crowd.spawn(Vector2.ONE, {radius = crowd}), 0, "`agent.radius` is of type Object")
	refused(crowd.order([agent], "run"), ERR_INVALID_PARAMETER, "ClawfinCrowd.order: `order`")
	refused(crowd.despawn_many([agent, 99]), ERR_DOES_NOT_EXIST, "ids[1]")
	refused(crowd.despawn(-1), ERR_INVALID_PARAMETER, "`id` is -1")
	refused(crowd.index().remove(agent), ERR_INVALID_PARAMETER, "belongs to")
	refused(crowd.index().touching([Vector2.ONE], [1, 2]), {}, "`radii` is 2 long")
	refused(ClawfinCrowd.from_bytes(PackedByteArray([1, 2])) == null, true, "from_bytes")
	var cycle := {}
	cycle.tag = cycle
	refused(crowd.update(agent, cycle), ERR_INVALID_PARAMETER, "too deep")
	cycle.clear()
	same(crowd.hash(), before)


## A row of 12 cells from (-2, 1). That at (5, 1) has a collision polygon, and (4, 1) is mud.
func corridor(scale := 2.0, script: Script = null) -> ClawfinCrowd2D:
	var tiles := TileSet.new()
	var atlas := TileSetAtlasSource.new()
	tiles.add_physics_layer()
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "cost")
	tiles.set_custom_data_layer_type(0, TYPE_INT)
	tiles.add_source(atlas)
	atlas.texture = ImageTexture.create_from_image(Image.create(48, 16, false, Image.FORMAT_L8))
	for x in 3:
		atlas.create_tile(Vector2i(x, 0))
	atlas.get_tile_data(Vector2i(1, 0), 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i(2, 0), 0).set_custom_data("cost", 9)
	var node := ClawfinCrowd2D.new()
	node.tile_map_layer = TileMapLayer.new()
	node.tile_map_layer.tile_set = tiles
	node.tile_map_layer.position = Vector2(100, 0)
	node.tile_map_layer.scale = scale * Vector2.ONE
	for x in range(-2, 10):
		node.tile_map_layer.set_cell(Vector2i(x, 1), 0, Vector2i({5: 1, 4: 2}.get(x, 0), 0))
	node.add_child(node.tile_map_layer)
	node.set_script(script)
	root.add_child(node)
	return node


func test_the_node_takes_its_walls_from_a_layer() -> void:
	var node := corridor()
	same(node.crowd.map().bounds(), Rect2(36, 32, 384, 32))
	same(node.crowd.map().tiles(), PackedByteArray([1, 1, 1, 1, 1, 1, 9, 0, 1, 1, 1, 1]))
	var ids := node.spawn([Vector2(200, 48)], {speed = 150})
	node.crowd.order(ids, {go_to = Vector2(330, 48)})
	node.crowd.finish_planning()
	var events: Dictionary = await node.ticked
	same([events.unreachable.agent, node.crowd.get_agent(ids[0]).radius], [ids, 6.0])
	node.tile_map_layer.erase_cell(Vector2i(5, 1))
	same(node.sync_cell(Vector2i(5, 1)), OK)
	while events.arrived.agent.is_empty() and node.crowd.ticks() < 200:
		events = await node.ticked
	same(events.arrived.agent, ids)
	refused(node.sync_cell(Vector2i(5, 2)), ERR_INVALID_PARAMETER, "outside the map")
	node.tile_map_layer.rotation = 1
	refused(node.reset(), ERR_INVALID_PARAMETER, "must be squares")
	node.tile_map_layer.free()
	same(node.tile_map_layer == null, true)
	refused(node.sync_cells(), ERR_INVALID_PARAMETER, "has been freed")
	node.queue_free()


func test_the_node_draws_between_ticks() -> void:
	var node := corridor()
	node.team_colours = [Color.RED, Color.BLUE]
	var id := node.spawn([Vector2(60, 48)], {team = 1})[0]
	node.crowd.order([id], {go_to = Vector2(250, 48)})
	var between := 0
	for frame in 40:
		await process_frame
		node.notification(Node.NOTIFICATION_INTERNAL_PROCESS)
		var drawn := node.multimesh.buffer
		var from := node.crowd.previous_positions()[0].x
		var to := node.crowd.positions()[0].x
		same(
			is_equal_approx(drawn[3], lerpf(from, to, Engine.get_physics_interpolation_fraction())),
			true
		)
		same(
			[drawn[0], drawn[7], drawn[10], node.multimesh.visible_instance_count],
			[6.0, 48.0, 1.0, 1]
		)
		between += int(from < drawn[3] and drawn[3] < to)
	same(between > 10, true)
	node.queue_free()


func test_a_loaded_crowd_and_its_world_follow_the_layer() -> void:
	var node := corridor()
	var saved := node.crowd.to_bytes()
	node.map_rect = Rect2i(-9, -9, 40, 40)
	node.reset()
	node.crowd = ClawfinCrowd.from_bytes(saved)
	node.world = ClawfinWorld.create()
	await node.ticked
	same(node.world.index().touching([Vector2(276, 48)])["keys"].size(), 1)
	node.tile_map_layer.erase_cell(Vector2i(5, 1))
	node.sync_cell(Vector2i(5, 1))
	same(node.crowd.map().tiles(), PackedByteArray([1, 1, 1, 1, 1, 1, 9, 1, 1, 1, 1, 1]))
	await node.ticked
	same(node.world.index().touching([Vector2(276, 48)])["keys"].size(), 0)
	node.queue_free()


func test_the_speed_of_time_changes_no_hash() -> void:
	var hashes := {}
	for speed: float in [1, 0.5, 8]:
		Engine.time_scale = speed
		var node := corridor()
		node.crowd.order(node.spawn([Vector2(60, 48)]), {go_to = Vector2(250, 48)})
		for tick in 12:
			await node.ticked
		hashes[node.crowd.hash()] = node.crowd.ticks()
		node.queue_free()
	Engine.time_scale = 1
	same(hashes.values(), [12])


func test_a_handler_may_free_the_level() -> void:
	var level := Node.new()
	var node := corridor()
	root.add_child(level)
	node.reparent(level)
	await node.ticked
	level.free()
	await physics_frame
	await physics_frame
	same(is_instance_valid(node), false)
	# Godot itself logs that a signal was under way.
	same(Array(journal.errors).all(func(error: String) -> bool: return "signal" in error), true)
	journal.errors.clear()


func test_the_demo_plays() -> void:
	var game: Node = load("res://horde.tscn").instantiate()
	root.add_child(game)
	same(game.crowd.len() > 19_000, true)
	for tick in 120:
		await game.horde.ticked
	same(game.kills > 20, true)
	game.queue_free()


func test_the_manual_runs() -> void:
	var manual := FileAccess.get_file_as_string("res://addons/clawfin/docs/godot.md")
	var examples := RegEx.create_from_string("(?s)```gdscript\n(.*?)```").search_all(manual)
	same(examples.size(), 2)
	var scripts := examples.map(func(_match: RegExMatch) -> GDScript: return GDScript.new())
	for nth in examples.size():
		scripts[nth].source_code = examples[nth].get_string(1)
		same(scripts[nth].reload(), OK)
	var node := corridor(8, scripts[0])
	await node.ticked
	same(node.crowd.len(), 1000)
	node.queue_free()
	scripts[1].new().free()
