// Only `tsc` reads this: the package's types take what it takes, and refuse the rest.

import { Crowd, choose, Index, Ocean, TileMap, World } from "clawfin";

const ocean = new Ocean({ preset: "classic", seed: 7n, rules: { zones: [{ area: { min: [0, 0], max: [1, 1] } }] } });
export const xs: Float32Array = ocean.column("xs", new Float32Array(15));
export const hash: bigint = ocean.hash();
export const eaters: number[] = ocean.events().flatMap((event) => (event.kind === "ate" ? [event.prey.id] : []));
export const best: Float64Array = choose([1], ocean.index().nearest({ xs, ys: xs }, { count: 3 }), []).keys;
new World({ stepSeconds: 0.01, backend: "rtree" }).spawnDisc([0, 0], 1, { rollingResistance: 0.1 });
const crowd = new Crowd(new TileMap(4, 4), { tilesPerTick: 999 });
crowd.order(crowd.spawnMany([[1, 1]], { team: 1 }), { follow: crowd.addField([2, 2]) });
export const hit: Float64Array = crowd.events().hit.agent;

// @ts-expect-error: there is no such order.
crowd.order([1], "run");
// @ts-expect-error: a view is only to read.
crowd.views().xs[0] = 1;
// @ts-expect-error: ids are doubles.
ocean.column("ids", xs);
// @ts-expect-error: layers are bits.
new Index().insert(1, { centre: [0, 0] }, "red");
// @ts-expect-error: there is no such rule.
new Ocean({ rules: { speed: 1 } });
