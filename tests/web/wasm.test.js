import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  assign,
  Crowd,
  choose,
  FixedStep,
  Index,
  Ocean,
  OceanSnapshot,
  PushApart,
  TileMap,
  World,
  WorldSnapshot,
} from "clawfin";
import { until, visit } from "./stage.js";

const here = (path) => new URL(path, import.meta.url);
const run = (thing, steps) => Array.from({ length: steps }, () => thing.step());
const lists = ({ starts, keys }) => [...starts.slice(1)].map((end, nth) => [...keys.slice(starts[nth], end)]);
const refuses = (kind, message, call) => assert.throws(call, { name: "ClawfinError", kind, message });

/** Four circles in a row, of which the first two overlap, and the last is in another layer. */
function row(backend) {
  const index = new Index(backend);
  index.rebuild({ xs: [0, 1.5, 10, 20], ys: new Float32Array(4), radii: [1, 1, 1, 1], layers: [1, 1, 1, 2] });
  return index;
}

function pinnedOcean(preset, backend) {
  const ocean = new Ocean({ preset, count: 2500, crowding: 10, seed: 7, backend });
  ocean.steer(ocean.joinAt([1000, 1000], 45, 3), [1, 0.5], 0.75);
  run(ocean, 100);
  return ocean;
}

function pinnedWorld(backend) {
  const world = new World({ backend });
  const floor = world.spawnWall({ min: [-40, 12], max: [40, 14] });
  const paddle = world.spawnArm([{ from: [-6, 5], to: [6, 5], radius: 0.25 }]);
  world.setMotor(world.spawnHinge(floor, paddle, { at: [0, 5] }), 2, 5000);
  const discs = Array.from({ length: 300 }, (_, nth) => {
    const centre = [1.25 * (nth % 20) + 0.125 * (nth % 3) - 12, -1.25 * Math.floor(nth / 20)];
    return world.spawnDisc(centre, 0.5, { mass: 1 + (nth % 4), restitution: 0.25 });
  });
  world.spawnCable(floor, discs.at(-1), { from: [0, -20], to: [12, -17.5], length: 15 });
  const chest = world.spawnRect([24, 10], [26, 12]);
  world.spawnWeld(chest, world.spawnPolygon([24, 10, 26, 10, 25, 8.5], { density: 0.5 }));
  world.spawnSpring(floor, chest, { from: [20, 11], to: [25, 11], length: 5, hertz: 0.5, dampingRatio: 0.25 });
  const hero = world.spawnCompound([{ from: [30, 10], to: [30, 11], radius: 0.5 }], { kinematic: true });
  for (let step = 0; step < 200; step++) {
    world.moveAndSlide(hero, [-2, 4], { pushForce: 200 });
    world.step();
  }
  return world;
}

function pinnedCrowd(backend) {
  const map = new TileMap(48, 32);
  map.fill([24, 0], [24, 31], 0);
  map.fill([24, 14], [24, 17], 1);
  map.fill([28, 12], [30, 16], 5);
  const crowd = new Crowd(map);
  crowd.setBackend(backend);
  const places = Array.from({ length: 600 }, (_, nth) => [2 + 0.875 * (nth % 20), 2 + 0.875 * Math.floor(nth / 20)]);
  const horde = crowd.spawnMany(places);
  crowd.spawn([40, 16], { team: 1, range: 12, weight: 8 });
  crowd.order(horde, { follow: crowd.addField([42, 16]) });
  run(crowd, 100);
  crowd.fire([40, 16], [-60, 0], { team: 1, piercing: 2, knockBack: 4 });
  crowd.blast([22, 16], 3, { knockBack: 6 });
  run(crowd, 200);
  return crowd;
}

test("it gives the hashes that Rust does", () => {
  for (const backend of ["grid", "rtree"]) {
    const scenes = {
      ocean: pinnedOcean("default", backend),
      classic: pinnedOcean("classic", backend),
      world: pinnedWorld(backend),
      crowd: pinnedCrowd(backend),
    };
    const lines = Object.entries(scenes).map(
      ([name, scene]) => `${name} ${scene.hash().toString(16).padStart(16, "0")}\n`,
    );
    assert.equal(lines.join(""), readFileSync(here("../data/pins.txt"), "utf8"));
  }
});

test("a snapshot goes on with the same bits, through bytes too", () => {
  for (const [first, second, Snapshot] of [
    [pinnedOcean(), new Ocean(), OceanSnapshot],
    [pinnedWorld(), new World(), WorldSnapshot],
  ]) {
    const bytes = first.snapshot().toBytes();
    second.restore(Snapshot.fromBytes(bytes));
    run(first, 20);
    assert.notEqual(second.hash(), first.hash());
    run(second, 20);
    assert.equal(second.hash(), first.hash());
    refuses("badFile", /./, () => Snapshot.fromBytes(bytes.subarray(0, 200)));
  }
});

test("every query answers on every backend", () => {
  for (const index of ["grid", "rtree", "brute"].map(row)) {
    assert.deepEqual(lists(index.touching([{ min: [2, -1], max: [9, 1] }, { centre: [50, 0] }])), [[1, 2], []]);
    assert.deepEqual(lists(index.centredIn({ xs: [15], ys: [0], radii: [5] }, { layers: ~1 })), [[3]]);
    const near = index.nearest({ xs: [8], ys: [0] }, { count: 2 });
    assert.deepEqual([lists(near), [...near.distances]], [[[2, 1]], [1, 5.5]]);
    const hits = index.cast({ xs: [5], ys: [0], dxs: [3], dys: [0] }, { count: Infinity });
    assert.deepEqual([lists(hits), [...hits.points], hits.normals[0]], [[[2, 3]], [9, 0, 19, 0], -1]);
    const bullets = { xs: [5, 5], ys: [0, 0], dxs: [1, 1], dys: [0, 0], maxDistances: [3, 5], damages: [1, 1] };
    assert.deepEqual(lists(index.cast(bullets)), [[], [2]]);
    assert.deepEqual(lists(index.neighbours(9)), [[1], [0, 2], [1], []]);
    assert.deepEqual([...index.pairs()], [0, 1]);

    const other = new Index();
    other.insert(2 ** 40, { from: [9, 0], to: [30, 0] });
    assert.deepEqual([...index.pairsAmong(other, { firstLayers: 2 })], [3, 2 ** 40]);
    assert.deepEqual(lists(other.neighboursAmong(index, 1)), [[3]]);
    index.update(2, { centre: [0, 0] });
    index.remove(1);
    assert.deepEqual([index.length, ...index.pairs()], [3, 0, 2]);
  }
});

test("results go to the caller's buffers, or to none if one is too short", () => {
  const into = { starts: new Uint32Array(9).fill(7), keys: new Float64Array(3) };
  refuses("noRoom", /`keys` has room for 3, but needs 4/, () => row().neighbours(9, { into }));
  refuses("noRoom", /`keys`/, () => row().nearest({ xs: [0], ys: [0] }, { count: 4, into }));
  refuses("noRoom", /`distances`/, () =>
    row().nearest({ xs: [0], ys: [0] }, { into: { ...into, distances: new Float32Array() } }),
  );
  assert.throws(() => row().neighbours(9, { into }), { needed: 4 });
  assert.equal(into.starts[0], 7);
  const found = row().neighbours(2, { into });
  assert.deepEqual(
    [found.keys.buffer === into.keys.buffer, ...into.keys, ...found.starts],
    [true, 1, 0, 0, 0, 1, 2, 2, 2],
  );
  refuses("noRoom", /room for 1, but needs 2/, () => row().pairs({ into: new Float64Array(1) }));

  const [ocean, xs] = [new Ocean(), new Float32Array(20)];
  assert.equal(ocean.column("xs", xs).length, 15);
  assert.equal(xs[4], ocean.get(ocean.column("ids")[4]).position[0]);
});

test("agents choose, are assigned, and keep apart", () => {
  const best = choose([1, -2], { starts: [0, 2, 2], keys: [5, 6] }, [3, 1, 4, 1]);
  assert.deepEqual([...best.keys, ...best.scores], [6, -1, 2, Number.NaN]);
  assert.deepEqual([...assign([9, 8, 8, 1, Number.NaN, Number.NaN], 3, 2)], [1, 0, -1]);
  const [xs, ys] = [Float32Array.of(0, 1.5, 10, 20), new Float32Array(4)];
  new PushApart().run(row(), new Index(), xs, ys, [Infinity, 1, 1, 1]);
  assert.ok(xs[0] === 0 && xs[1] > 1.5 && xs[2] === 10, `${xs}`);
  const clock = new FixedStep(60, 3);
  assert.deepEqual([clock.advance(0.025), clock.blend.toFixed(2), clock.advance(9)], [1, "0.50", 3]);
});

test("a frame below zero takes no time", () => {
  const clock = new FixedStep(60);
  assert.deepEqual([clock.advance(-0.004), clock.advance(0.025), clock.advance(-9), clock.blend], [0, 1, 0, 0.5]);
  refuses("badArgument", /`seconds` is NaN/, () => clock.advance(Number.NaN));
});

test("a game reads an ocean and a world", () => {
  const ocean = new Ocean({ count: 0, bounds: { min: [0, 0], max: [500, 400] }, rules: { zones: [], topSpeed: 2 } });
  const [index, player, prey] = [ocean.index(), ocean.joinAt([50, 50], 20), ocean.spawn([55, 50], 4, 9)];
  assert.equal(index.length, 2);
  ocean.step();
  const [{ kind, prey: eaten }] = ocean.events();
  assert.deepEqual([kind, eaten.id, eaten.tag, ocean.get(prey), index.length], ["ate", prey, 9, undefined, 1]);
  assert.ok(ocean.player(player).score > 0);
  assert.deepEqual(ocean.players(), [ocean.player(player)]);
  refuses("badArgument", /`fish` .*String/, () => ocean.despawn(player));
  refuses("badArgument", /"player1"/, () => ocean.respawn(1));
  assert.deepEqual(
    [ocean.settings().rules.topSpeed, ocean.waters()],
    [2, { bounds: { min: [0, 0], max: [500, 400] }, zones: [] }],
  );

  const world = new World({ gravity: [0, 0] });
  const ids = [
    world.spawnWall({ from: [2, -5], to: [2, 5] }),
    world.spawnDisc([0, 0], 1, { velocity: [90, 0], tag: 4 }),
  ];
  assert.deepEqual(world.walls(), [{ id: ids[0], tag: 0 }]);
  const events = [1, 2, 3].flatMap(() => world.step() ?? world.events());
  assert.deepEqual(
    [events[0].kind, events[0].ids, [...world.touchingPairs()], world.get(ids[1]).tag],
    ["began", ids, ids, 4],
  );
});

test("bad input is refused by name, and changes nothing", () => {
  const [index, ocean, world, cycle] = [row(), new Ocean(), new World(), {}];
  const [hash, both] = [ocean.hash(), new Float32Array(2)];
  cycle.rules = cycle;
  for (const [message, call] of [
    [/rules\.sight/, () => new Ocean({ rules: { sight: -1 } })],
    [/rules\.topSpeed/, () => new Ocean({ rules: { topSpeed: -1 } })],
    [/measures\.length/, () => choose([1], { starts: [0, 1], keys: [5] }, [1, 2])],
    [
      /within `points`/,
      () => index.cast({ xs: [5], ys: [0], dxs: [1], dys: [0] }, { into: { points: both, normals: both } }),
    ],
    [/cuont/, () => new Ocean({ cuont: 1 })],
    [/too deep/, () => new Ocean(cycle)],
    [/backend/, () => new Index("octree")],
    [/`fish` .*Null/, () => ocean.despawn(null)],
    [/`fish` .*1\.5/, () => ocean.despawn(1.5)],
    [/position/, () => ocean.spawn({ x: 1, y: 2 }, 3)],
    [/`radius` .*String/, () => ocean.spawn([1, 2], "3")],
    [/one of ids/, () => ocean.column("x")],
    [/a Float32Array/, () => ocean.column("xs", [])],
    [/belongs to an ocean/, () => ocean.index().remove(0)],
    [/ys\[1\]/, () => index.rebuild({ xs: [1, 2], ys: [1, null] })],
    [/keys\[0\]/, () => index.rebuild({ xs: [1], ys: [1], keys: [-1] })],
    [/shapes\[0\]/, () => index.touching([{ centre: [0, 0], max: [1, 1] }])],
    [/dys\.length/, () => index.cast({ xs: [0], ys: [0], dxs: [1], dys: [] })],
    [/options\.layer`/, () => index.neighbours(1, { layer: 1 })],
    [/mass/, () => world.spawnDisc([0, 0], 1, { mass: -1 })],
    [/hinge\.at/, () => world.spawnHinge(0, 1, {})],
  ]) {
    refuses("badArgument", message, call);
  }
  refuses("unknownId", /99/, () => world.setSpin(99, 1));
  assert.deepEqual([index.length, ocean.hash(), world.length], [4, hash, 0]);
});

test("the manual's examples run", () => {
  const examples = readFileSync(here("../../docs/web.md"), "utf8").matchAll(/```js\n(.*?)```/gs);
  const play = ([, input]) => execFileSync(process.execPath, ["--input-type=module"], { input, cwd: here(".") });
  assert.match([...examples].map(play).join(""), /^300 arrived.*^10000 fish/ms);
});

test("the example page plays from a file, with no server", async (test) => {
  const { page, errors } = await visit(test, `${here("../../target/web/ocean.html")}?count=500`);
  await until("the ocean has run", async () => /^5\d\d fish · tick \d\d/.test(await page.textContent("#pace")));
  const painted = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const [fish, pen] = [document.querySelectorAll("#sea canvas")[1], new OffscreenCanvas(200, 200).getContext("2d")];
    pen.drawImage(fish, 0, 0, 200, 200);
    return pen.getImageData(0, 0, 200, 200).data.filter((value, at) => at % 4 === 3 && value > 0).length;
  });
  assert.ok(painted > 10, `${painted} pixels show a fish`);
  assert.deepEqual(errors, []);
});
