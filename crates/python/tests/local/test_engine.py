import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from clawfin import ClawfinError, Crowd, FlowField, Index, TileMap, World

PINS = (Path(__file__).parents[4] / "tests/data/pins.txt").read_text().splitlines()


def test_the_world_gives_the_pinned_hash_through_a_pickle():
    world = World()
    floor = world.spawn_wall({"min": (-40, 12), "max": (40, 14)})
    paddle = world.spawn_arm([{"from": (-6, 5), "to": (6, 5), "radius": 0.25}])
    world.set_motor(world.spawn_hinge(floor, paddle, (0, 5)), 2, 5000)
    for nth in range(300):
        centre = (1.25 * (nth % 20) + 0.125 * (nth % 3) - 12, -1.25 * (nth // 20))
        disc = world.spawn_disc(centre, 0.5, mass=1 + nth % 4, restitution=0.25)
    world.spawn_cable(floor, disc, (0, -20), (12, -17.5), 15)
    chest = world.spawn_rect((24, 10), (26, 12))
    world.spawn_weld(chest, world.spawn_polygon([(24, 10), (26, 10), (25, 8.5)], density=0.5))
    world.spawn_spring(floor, chest, (20, 11), (25, 11), 5, hertz=0.5, damping_ratio=0.25)
    hero = world.spawn_compound([{"from": (30, 10), "to": (30, 11), "radius": 0.5}], kinematic=True)
    for step in range(200):
        world = pickle.loads(pickle.dumps(world)) if step == 100 else world
        slide = world.move_and_slide(hero, (-2, 4), push_force=200)
        world.step()
    assert f"world {world.hash():016x}" in PINS
    assert (slide["floor"], slide["ceiling"], world.steps, len(world)) == (floor, None, 200, 304)


def test_the_crowd_gives_the_pinned_hash_through_a_rollback():
    tiles = np.ones((32, 48), int)
    tiles[:, 24], tiles[14:18, 24], tiles[12:17, 28:31] = 0, 1, 5
    crowd = Crowd(pickle.loads(pickle.dumps(TileMap(48, 32, tiles))))
    horde = crowd.spawn_many([(2 + 0.875 * (nth % 20), 2 + 0.875 * (nth // 20)) for nth in range(600)])
    crowd.spawn((40, 16), team=1, range=12, weight=8)
    crowd.order(horde, {"follow": crowd.add_field((42, 16))})
    for tick in range(300):
        if tick == 100:
            saved = crowd.snapshot()
            crowd.despawn_many(horde[:50])
            crowd.restore(saved)
            crowd.fire((40, 16), (-60, 0), team=1, piercing=2, knock_back=4)
            crowd.blast((22, 16), 3, knock_back=6)
        crowd.step()
    assert f"crowd {copy.copy(crowd).hash():016x}" in PINS


def test_a_crowd_reports_its_events_and_columns():
    crowd = Crowd(TileMap(16, 8).placed((-8, 0), 2))
    guard, zombie = crowd.spawn((0, 4), team=1, range=20), crowd.spawn((9, 4), tag=7)
    index, shot = crowd.index(), crowd.fire((0, 4), (900, 0), team=1, tag=3)
    crowd.step()
    events = crowd.events()
    assert {name: column.tolist() for name, column in events["target_changed"].items()} == {
        "agent": [guard],
        "target": [zombie],
    }
    assert (events["hit"]["agent"].tolist(), events["hit"]["tag"].tolist()) == ([zombie], [3])
    assert (events["spent"]["projectile"].tolist(), events["spent"]["wall"].tolist()) == ([shot], [[-1, -1]])
    assert events["arrived"]["agent"].shape == (0,)
    crowd.update(zombie, radius=0.75)
    crowd.set_position(zombie, (20, 4))
    row = crowd.ids.tolist().index(zombie)
    assert (crowd.positions[row].tolist(), crowd.radii[row], crowd.tags[row]) == ([20, 4], 0.75, 7)
    assert (crowd.get(zombie)["status"], crowd.order_of(zombie), crowd.get(shot)) == ("idle", "hold", None)
    assert index.nearest([(0, 4)], layers=1).distances.tolist() == [19.25]
    assert sorted(crowd.debug_draw()["circles"]["centre"].tolist()) == [[0, 4], [20, 4]]


def test_a_map_and_a_field_answer_in_batches():
    tiles = TileMap(20, 20)
    field = FlowField(tiles, [(13.5, 14.5), {"min": (0, 19), "max": (1, 20)}], 0.4)
    assert field.directions([(10.5, 10.5)]) == pytest.approx(np.array([[0.6, 0.8]]))
    tiles.fill((12, 0), (12, 19), 0)
    field.set_goal((13.5, 14.5))
    assert field.update(tiles)
    assert (field.reaches_goal((10.5, 10.5)), field.distance((10.5, 10.5))) == (False, np.inf)
    assert tiles.lines_of_sight([(1, 1), (1, 1)], [(9, 9), (15, 1)]).tolist() == [True, False]
    hits = tiles.casts([(2, 1.5), (2, 9)], [(1, 0), (0, 1)], max_distance=10, radius=0.5)
    assert (hits["tile"].tolist(), hits["distance"].tolist()) == ([[12, 1], [-1, -1]], [9.5, np.inf])
    world = World()
    tiles.sync_walls(world, friction=0.25)
    assert {world.properties(wall["id"])["friction"] for wall in world.walls()} == {0.25}


def test_a_world_reports_an_impact_and_its_contacts():
    world = World(gravity=(0, 0))
    wall = world.spawn_polygon([(2, -5), (3, -5), (3, 5), (2, 5)], into_wall=True)
    box = world.spawn_rect((0, 0), (1, 1), velocity=(6, 0), fixed_rotation=True)
    while not world.events():
        world.step()
    (event,) = world.events()
    assert (event["kind"], event["ids"], event["normal"]) == ("began", [wall, box], [-1, 0])
    assert event["approach_speed"] == pytest.approx(6)
    world.set_settings(gravity=(10, 0))
    for _ in range(5):
        world.step()
    assert [point["other"] for point in world.contacts(box)] == [wall, wall]
    twin = world.spawn_compound(world.parts(box), moved=(-9, 0), body_type="static")
    assert (world.properties(twin)["body_type"], world.index().touching([(-7.5, 0.5)])[0].tolist()) == (
        "static",
        [twin],
    )
    world.set_shape(twin, [{"centre": (0, 9), "radius": 2}], mass=3)
    assert (world.parts(twin), world.properties(twin)["mass"]) == ([{"corners": [[0, 9]], "radius": 2}], 3)


def test_an_index_has_polygons_wraps_and_keeps_both_in_a_pickle():
    index = Index([(1, 50), (99, 50), (50, 50)], layers=[1, 2, 2], backend="rtree")
    index.set_wrap({"min": (0, 0), "max": (100, 100)})
    index.insert_polygon(2**40, [(60, 40), (70, 50), (60, 60)], layers=4)
    index.insert(9, {"from": (20, 0), "to": (20, 90), "radius": 1}, layers=4)
    index = pickle.loads(pickle.dumps(index))
    assert index.touching([(69, 50), (69, 59)]).keys.tolist() == [2**40]
    assert index.touching_polygon([(45, 45), (61, 50), (45, 55)]).tolist() == [2, 2**40]
    near = index.nearest_neighbours(1, seeking=[2, 1, 4, 0, 0])
    assert ([one.tolist() for one in near], near.distances.tolist()) == ([[1], [0], [2**40], [], []], [2, 2, 15])
    assert index.nearest_neighbours(1, 60, headings=[(1, 0)] * 5, angle=0.1)[0].tolist() == [2]
    assert index.lines_of_sight([(10, 5), (30, 5)], [(30, 5), (40, 5)]).tolist() == [False, True]
    hits = index.casts([(10, 5), (10, 5)], [(1, 0), (0, 1)], layers=4, max_distance=20, half=(2, 2))
    assert (hits["key"].tolist(), hits["distance"].tolist()) == ([9, -1], [7, np.inf])


def test_bad_input_is_refused_by_name_and_changes_nothing():
    tiles, world = TileMap(8, 8), World()
    crowd = Crowd(tiles)
    agent, body = crowd.spawn((1, 1)), world.spawn_disc((0, 0), 1)
    before = crowd.hash(), world.hash(), tiles.hash()
    for call, kind, cause in [
        (lambda: crowd.spawn_many([(2, 2), (9, 9)]), "bad_argument", r"positions\[1\]"),
        (lambda: crowd.spawn_many([(2, 2, 2)]), "bad_argument", "of shape"),
        (lambda: crowd.spawn_many([(2, 2)], team=32), "bad_argument", "`team` is 32"),
        (lambda: crowd.spawn((2, 2), sped=1), "bad_argument", "`sped` is unknown"),
        (lambda: crowd.order([agent], "run"), "bad_argument", "`order` is"),
        (lambda: crowd.order([agent, 99], "flee"), "unknown_id", "99"),
        (lambda: crowd.order([1.0], "flee"), "bad_argument", "integers"),
        (lambda: crowd.despawn_many([agent, 99]), "unknown_id", r"ids\[1\]"),
        (lambda: crowd.index().remove(agent), "bad_argument", "belongs to"),
        (lambda: Crowd.from_bytes(world.to_bytes()), "bad_file", "world"),
        (lambda: crowd.spawn((2, 2), tag=2**63), "bad_argument", "`tag` is"),
        (lambda: tiles.lines_of_sight([(np.nan, 0)], [(1, 1)]), "bad_argument", r"`starts\[0\]`"),
        (lambda: crowd.index().nearest_neighbours(1, angle=1), "bad_argument", "`headings`"),
        (lambda: tiles.set((1, 1), 256), "bad_argument", "`cost` is 256"),
        (lambda: TileMap(3, 2, np.ones((3, 2), int)), "bad_argument", "2 long"),
        (lambda: world.set_mass(body, "heavy"), "bad_argument", "`mass` is"),
        (lambda: world.set_body_type(body, "solid"), "bad_argument", "kinematic"),
        (lambda: world.spawn_polygon([(0, 0), (1, 1)]), "bad_argument", "corners"),
        (lambda: world.spawn_compound([{"corners": 3}]), "bad_argument", r"`parts\[0\].corners`"),
        (lambda: world.contacts(99), "unknown_id", "99"),
    ]:
        with pytest.raises(ClawfinError, match=cause) as raised:
            call()
        assert raised.value.kind == kind
    with pytest.raises(TypeError):
        crowd.restore(world.snapshot())
    assert (crowd.hash(), world.hash(), tiles.hash()) == before
