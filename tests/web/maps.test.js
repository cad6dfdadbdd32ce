// Coordinates far from zero. The oracle is JavaScript's own arithmetic.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Index, Ocean, PushApart, World } from "clawfin";

const [X, Y, RADIUS] = [-8_238_000, 4_970_000, 0.0125];
const isCoarse = { name: "ClawfinError", kind: "badArgument", message: /coordinates near .* rounded by up to 0\.\d/ };

/** In steps of 0.01, so that no distance is close to two radii. */
function lattice(count, x = X, y = Y) {
  const column = (start, stride, side) =>
    Array.from({ length: count }, (_, nth) => start + 0.01 * ((nth * stride) % side));
  return { xs: column(x, 7, 53), ys: column(y, 11, 47), radii: Array(count).fill(RADIUS) };
}

const circles = ({ xs, ys }) => xs.map((x, row) => ({ centre: [x, ys[row]], radius: RADIUS }));

function built(items) {
  const index = new Index();
  index.rebuild(items);
  return index;
}

function pairsOf(first, second, isWanted = () => true) {
  const meet = (a, b) => Math.hypot(first.xs[a] - second.xs[b], first.ys[a] - second.ys[b]) < 2 * RADIUS;
  return first.xs.flatMap((_, a) => second.xs.flatMap((_, b) => (isWanted(a, b) && meet(a, b) ? [a, b] : [])));
}

test("every way to fill an index works from an origin", () => {
  const [scene, others, inserted] = [lattice(600), lattice(40, X + 0.03), new Index()];
  circles(scene).forEach((circle, key) => {
    inserted.insert(key, { centre: [X, Y], radius: RADIUS });
    inserted.update(key, circle);
  });
  const typed = { ...scene, xs: Float64Array.from(scene.xs), ys: Float64Array.from(scene.ys) };
  const [within, across] = [pairsOf(scene, scene, (a, b) => a < b), pairsOf(others, scene)];
  const seconds = across.filter((_, nth) => nth % 2);
  assert.ok(within.length > 100 && across.length > 100);
  for (const index of [built(scene), built(typed), built({ shapes: circles(scene) }), inserted]) {
    assert.deepEqual([...index.pairs()], within);
    assert.deepEqual([...built(others).pairsAmong(index)], across);
    assert.deepEqual([...built(others).neighboursAmong(index, 2 * RADIUS).keys], seconds);
    assert.deepEqual([...index.touching(others).keys], seconds);
    assert.deepEqual([...index.touching(circles(others)).keys], seconds);
    assert.ok(Math.abs(index.nearest({ xs: [X - 0.03], ys: [Y - 0.04] }).distances[0] - 0.05 + RADIUS) < 1e-6);
    const ray = { xs: [X - 1], ys: [Y], dxs: [1], dys: [0] };
    for (const into of [{}, { points: new Float64Array(2) }]) {
      const [x, y] = index.cast(ray, { into }).points;
      assert.ok(Math.hypot(x - X + RADIUS, y - Y) < 1e-6, `${x} ${y}`);
    }
    assert.throws(() => index.cast(ray, { into: { points: new Float32Array(2) } }), isCoarse);
  }
});

test("what no origin serves is refused", () => {
  const split = built({ shapes: [...circles(lattice(50)), ...circles(lattice(50, -X))] });
  const towns = [...circles(lattice(50)), ...circles(lattice(50, X + 100_000))];
  const [world, ocean, place] = [new World(), new Ocean(), [X + 0.1, Y]];
  const [xs, ys] = [new Float32Array(50).fill(X), new Float32Array(50).fill(Y)];
  for (const call of [
    () => split.pairs(),
    () => built({ shapes: towns.map(({ centre }) => ({ centre, radius: 0.1003 })) }).pairs(),
    () => split.neighbours(0.025),
    () => new PushApart().run(built(lattice(50)), new Index(), xs, ys),
    () => world.spawnDisc(place, 0.5),
    () => world.spawnWall({ min: place, max: [X + 1, Y + 1] }),
    () => world.spawnArm([{ from: place, to: [X + 1, Y], radius: 0.1 }]),
    () => world.setPosition(world.spawnDisc([0, 0], 0.5), place),
    () => ocean.spawn(place, 0.5),
  ]) {
    assert.throws(call, isCoarse);
  }
});

test("a crowd's own columns meet indexes that have an origin", () => {
  const [xs, ys] = [Float32Array.of(20_009), Float32Array.of(20_000)];
  const crowd = built({ xs: [20_000.1], ys: [20_000], radii: [0.25] });
  const walls = built({ shapes: [{ min: [20_001, 19_999.75], max: [20_001.5, 20_000.25] }] });
  new PushApart().run(crowd, walls, xs, ys);
  assert.ok(Math.abs(xs[0] - 20_000.75) < 0.05, `${xs}`);
});

test("a scene that 32 bits hold keeps them", () => {
  const scene = lattice(600, 5.3, -7.1);
  const [doubles, singles] = [Array, Float32Array].map((kind) => {
    const [xs, ys] = [kind.from(scene.xs), kind.from(scene.ys)];
    const index = built({ ...scene, xs, ys });
    return [index.pairs(), index.nearest({ xs, ys }, { count: 3 }), index.cast({ xs, ys, dxs: ys, dys: xs })];
  });
  assert.deepEqual(doubles, singles);
});
