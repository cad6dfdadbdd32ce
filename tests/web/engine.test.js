// Crowds, polygons and wrapping, as JavaScript sees them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Crowd, FlowField, Index, Ocean, TileMap, World } from "clawfin";

const refuses = (kind, message, call) => assert.throws(call, { name: "ClawfinError", kind, message });

test("a crowd reports its events, and rolls back", () => {
  const crowd = new Crowd(new TileMap(16, 8).placed([-8, 0], 2));
  const [guard, zombie] = [crowd.spawn([0, 4], { team: 1, range: 20 }), crowd.spawn([9, 4])];
  const [index, saved, hash] = [crowd.index(), crowd.snapshot(), crowd.hash()];
  crowd.fire([0, 4], [900, 0], { team: 1, tag: 3 });
  crowd.step();
  const { targetChanged, hit, spent } = crowd.events();
  assert.deepEqual([...targetChanged.agent, ...hit.agent, ...hit.tag, ...spent.wall], [guard, zombie, 3, -1, -1]);
  crowd.order([zombie], { goTo: [1, 2] });
  assert.deepEqual([crowd.orderOf(zombie), crowd.get(guard).target, crowd.ticks], [{ goTo: [1, 2] }, zombie, 1]);
  crowd.despawnMany([zombie, zombie]);
  assert.deepEqual([crowd.length, index.length, crowd.get(zombie)], [1, 1, undefined]);
  crowd.restore(saved);
  assert.deepEqual([index.length, Crowd.fromBytes(crowd.toBytes()).hash()], [2, hash]);
});

test("views are the engine's own memory, and agree with the copies", () => {
  const [map, world] = [new TileMap(64, 64), new World()];
  const crowd = new Crowd(map);
  crowd.spawnMany(map.scatter(500, 0.4, 1), { tag: 9 });
  world.spawnDisc([1, 2], 3);
  crowd.order(crowd.views().ids, "flee");
  assert.equal(crowd.orderOf(500), "flee");
  for (const owner of [crowd, world, new Ocean()]) {
    const copies = Object.keys(owner.views()).map((name) => [name, [...owner.column(name)]]);
    const views = owner.views();
    assert.equal(views.xs.length, owner.length);
    assert.ok(views.xs.buffer === views.ids.buffer && views.xs.buffer.byteLength > 65_536);
    for (const [name, copy] of copies) assert.deepEqual(Array.from(views[name], Number), copy, name);
  }
});

test("maps, fields and indexes answer in batches", () => {
  const map = new TileMap(20, 20);
  assert.deepEqual(new FlowField(map, [13.5, 14.5], 0.4).directions([10.5, 10.5]), Float32Array.of(0.6, 0.8));
  map.fill([12, 0], [12, 19], 0);
  assert.deepEqual([...map.linesOfSight([1, 1, 1, 1], [9, 9, 15, 1])], [1, 0]);
  assert.deepEqual([...map.casts([2, 1.5], [1, 0], { radius: 0.5 }).distance], [9.5]);

  const index = new Index();
  index.setWrap({ min: [0, 0], max: [100, 100] });
  index.rebuild({ xs: [1, 99], ys: [50, 50] });
  index.insertPolygon(7, [60, 40, 70, 50, 60, 60], 4);
  assert.deepEqual([...index.nearestNeighbours(1, undefined, [1, 4, 0]).keys], [1, 7]);
  assert.deepEqual([...index.touchingPolygon([45, 45, 61, 50, 45, 55])], [7]);
  assert.deepEqual([...index.casts([50, 50, 50, 5], [1, 0, 1, 0], 4, { maxDistance: 20 }).key], [7, -1]);
  assert.equal(index.debugDraw().circles.radius.length, 2);
});

test("a wrong type, length, id or freed object is refused, and changes nothing", () => {
  const [map, world] = [new TileMap(8, 8), new World()];
  const crowd = new Crowd(map);
  const [agent, body] = [crowd.spawn([1, 1]), world.spawnDisc([0, 0], 1)];
  const before = [crowd.hash(), world.hash()];
  refuses("badArgument", /positions\[1\]/, () => crowd.spawnMany([2, 2, 9, 9]));
  refuses("badArgument", /`positions` is 3 long/, () => crowd.spawnMany([2, 2, 3]));
  refuses("badArgument", /`knockBak` is unknown/, () => crowd.blast([1, 1], 1, { knockBak: 1 }));
  refuses("badArgument", /`order` is/, () => crowd.order([agent], { follow: 1, goTo: [1, 1] }));
  refuses("badArgument", /`mass` is/, () => world.setMass(body, "1"));
  refuses("badArgument", /`isFixed` is/, () => world.setFixedRotation(body));
  refuses("badArgument", /`agent.tag`/, () => crowd.spawn([1, 1], { tag: 2n ** 53n }));
  refuses("unknownId", /99/, () => crowd.despawnMany([agent, 99]));
  refuses("badFile", /world/, () => Crowd.fromBytes(world.toBytes()));
  assert.throws(() => crowd.restore(world.snapshot()), /CrowdSnapshot/);
  const freed = new World();
  freed.free();
  assert.throws(() => crowd.stepAmong(freed), Error);
  assert.throws(() => freed.step(), Error);
  assert.deepEqual([crowd.hash(), world.hash()], before);
  crowd.free();
});
