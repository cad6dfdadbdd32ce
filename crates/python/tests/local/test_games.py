import copy
import pickle
import re
import struct
import zlib
from pathlib import Path

import pytest
from clawfin import ClawfinError, Evolution, Fitness, Machine, Ocean, Policy

ROOT = Path(__file__).parents[4]


@pytest.mark.parametrize(("name", "preset"), [("ocean", "default"), ("classic", "classic")])
def test_the_ocean_gives_the_pinned_hash_through_a_pickle(name, preset):
    ocean = Ocean(preset=preset, count=2500, crowding=10, seed=7, backend="rtree")
    ocean.steer(ocean.join_at((1000, 1000), 45, tag=3), (1, 0.5), 0.75)
    ocean.step(50)
    ocean = pickle.loads(pickle.dumps(ocean))
    ocean.step(50)
    assert f"{name} {ocean.hash():016x}" in (ROOT / "tests/data/pins.txt").read_text().splitlines()


def test_an_ocean_is_edited_and_read():
    ocean = Ocean(count=0, bounds={"min": [0, 0], "max": [500, 500]})
    index, player = ocean.index(), ocean.join_at([100, 100], 20)
    prey, far = ocean.spawn([400, 400], 5, tag=2**64 - 1), ocean.spawn([300, 300], 5)
    ocean.set_radius(far, 6)
    row = ocean.ids.tolist().index(prey)
    assert (ocean.positions[row].tolist(), ocean.tags[row], ocean.get(far)["radius"]) == ([400, 400], 2**64 - 1, 6)
    with pytest.raises(ValueError, match="read-only"):
        ocean.positions[row] = 0
    ocean.set_position(prey, [100, 100])
    assert prey in index.touching([[100, 100]])[0]
    ocean.step()
    assert [(event["kind"], event["prey"]["id"]) for event in ocean.events()] == [("ate", prey)]
    assert ocean.player(player)["score"] > 0
    ocean.leave(player)
    ocean.despawn(far)
    assert (len(ocean), len(index), ocean.players(), ocean.get(far), ocean.headings.shape) == (0, 0, [], None, (0, 2))
    assert Ocean(**ocean.settings()).settings() == ocean.settings()


def test_a_claw_is_played_by_hand():
    machine = Machine(claws=2, seed=3)
    assert (machine.positions.shape, machine.settings()["bins"]) == ((72, 2), 2)
    machine.aim(1, 50)
    machine.step(300)
    machine.drop(1, 0.6)
    assert machine.claws()[1]["cable"][0][0] == pytest.approx(50, abs=1)
    machine.close(1)
    assert [claw["phase"] for claw in machine.claws()] == ["aim", "close"]
    while not machine.tries:
        machine.step()
    assert machine.events() == [{"kind": "finished", "claw": 1, "prizes": 0}]


@pytest.mark.parametrize("make", [Policy.greedy, Policy.random, Policy.dqn])
def test_a_machine_and_its_policy_go_on_from_a_pickle_or_a_file(make):
    machine, policy = Machine(), make()
    machine.step(900, policy=policy)
    saved = machine.to_bytes(policy=policy)
    games = [
        (machine, policy),
        copy.deepcopy((machine, policy)),
        (Machine.from_bytes(saved), Policy.from_snapshot(saved)),
    ]
    for own, player in games:
        own.step(1500, policy=player)
    assert len({own.hash() for own, _ in games}) == 1
    assert machine.tries >= 2


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: Ocean(cuont=1), "bad_argument", "`cuont` is unknown"),
        (lambda: Ocean(count=10**11), "bad_argument", "`count` is 100000000000"),
        (lambda: Ocean(rules={"growth": None}), "bad_argument", "`rules.growth` is of type NoneType"),
        (lambda: Ocean(backend="tree"), "bad_argument", "`backend`"),
        (lambda: Ocean().step(-1), "bad_argument", "`ticks` is -1"),
        (lambda: Ocean().despawn(10**6), "unknown_id", "1000000"),
        (lambda: Ocean().index().rebuild([]), "bad_argument", "belongs to an ocean"),
        (lambda: Ocean.from_bytes(Machine().to_bytes()), "bad_file", "claw machine"),
        (lambda: Machine(claws=0), "bad_argument", "`claws` is 0"),
        (lambda: Machine().close(0), "bad_argument", "phase"),
        (lambda: Policy.dqn(b"weights"), "bad_file", "safetensors"),
        (lambda: Policy.dqn(ROOT / "README.md"), "bad_file", "safetensors"),
        (lambda: Policy.greedy(weight=float("nan")), "bad_argument", "`weight`"),
        (lambda: Evolution(arena={"ticks": 0}), "bad_argument", "`arena.ticks` is 0"),
        (lambda: Evolution().to_toml(), "bad_argument", "no generation"),
        (lambda: Evolution(population=10_000, oceans=1000), "bad_argument", "population × oceans"),
        (lambda: Evolution().advance_with([Fitness(1, 1)]), "bad_argument", "number of results"),
    ],
)
def test_a_refusal_names_its_cause(call, kind, cause):
    with pytest.raises(ClawfinError) as raised:
        call()
    assert (raised.value.kind, cause in str(raised.value)) == (kind, True), raised.value


def test_the_manual_runs():
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.DOTALL | re.MULTILINE)
    local = [example for example in examples if "import ray" not in example]
    assert len(local) == 5
    for example in local:
        exec(example, {})


@pytest.mark.parametrize(
    ("game", "options", "ticks"),
    [(lambda: Ocean(count=2000), dict, 200), (Machine, lambda: {"policy": Policy.greedy()}, 3000)],
)
def test_a_long_step_keeps_the_events_of_every_tick(game, options, ticks):
    at_once, one_by_one, own, events = game(), game(), options(), []
    at_once.step(ticks, **options())
    for _ in range(ticks):
        one_by_one.step(**own)
        events += one_by_one.events()
    assert len(events) > 2
    assert at_once.events() == events
    at_once.step(0)
    assert at_once.events() == []


def test_an_ocean_tells_its_origin_and_a_player_their_grace():
    ocean = Ocean(count=10)
    assert ocean.player(ocean.join())["grace"] == 600
    body = ocean.to_bytes()[:-21] + struct.pack("<dd?", -8_238_000.25, 4_970_000, False)
    assert Ocean.from_bytes(body + struct.pack("<I", zlib.crc32(body))).origin == (-8_238_000.25, 4_970_000)
