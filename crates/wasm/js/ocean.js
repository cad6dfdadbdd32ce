// The ocean, run in the page. Add `?count=100000` to its address for more fish.

import init, { FixedStep, Ocean } from "clawfin";
import { byId, grouped, notify, show, write } from "../../server/page/dom.js";
import { Sea } from "../../server/page/draw/sea.js";
import { FOOD, KIND, OWN, RIVAL, SEED, START, STRIDE, THREAT } from "../../server/page/draw/shoal.js";
import { steering } from "../../server/page/steering.js";
import { mix } from "../../server/page/timeline.js";

addEventListener("error", (event) => notify(event.message));
await init();

const count = Number(new URLSearchParams(location.search).get("count") ?? 10_000);
const ocean = new Ocean({ count, crowding: 2, seed: Date.now() });
const [player, { bounds, zones }, { eatRatio }] = [ocean.join(), ocean.waters(), ocean.settings().rules];
const waters = { bounds: edges(bounds), zones: zones.map((zone) => ({ ...zone, area: edges(zone.area) })) };
const clock = new FixedStep(60, 2);
const stage = byId("sea", HTMLElement);
const [sea, direction] = [new Sea(stage), steering(stage, new AbortController().signal)];
let [fish, zoom, drawn, tickMs] = [new Float32Array(), 1, performance.now(), 0];
let [from, to] = [me().fish, me().fish];

/**
 * @param {import("clawfin").Rect} rect
 * @returns {[number, number, number, number]}
 */
function edges({ min, max }) {
  return [min[0], min[1], max[0], max[1]];
}

function me() {
  const found = ocean.player(player);
  if (!found) throw new Error("The player has left.");
  return found;
}

/**
 * The fish within `reach` of the player's, as the drawing code takes them.
 * @param {import("clawfin").Fish} own
 * @param {number} reach
 */
function poses(own, reach) {
  const [ids, xs, ys, radii] = [ocean.column("ids"), ocean.column("xs"), ocean.column("ys"), ocean.column("radii")];
  const [before, headings] = [ocean.column("previousPositions"), ocean.column("headings")];
  const all = new Float32Array(ids.length * STRIDE);
  let at = 0;
  for (let row = 0; row < ids.length; row++) {
    const [x, y, radius] = [xs[row], ys[row], radii[row]];
    if (Math.max(Math.abs(x - own.position[0]), Math.abs(y - own.position[1])) > reach + 2 * radius) continue;
    const angle = Math.atan2(headings[2 * row + 1], headings[2 * row]);
    const kind = radius > eatRatio * own.radius ? THREAT : own.radius > eatRatio * radius ? FOOD : RIVAL;
    all.set([x, y, radius, angle], at);
    all.set([before[2 * row], before[2 * row + 1], radius, angle], at + START);
    all[at + KIND] = ids[row] === own.id ? OWN : kind;
    all[at + SEED] = ids[row] % 65536;
    at += STRIDE;
  }
  return all.subarray(0, at);
}

/** @param {number} now */
function frame(now) {
  const steps = clock.advance((now - drawn) / 1000);
  drawn = now;
  for (let step = 0; step < steps; step++) {
    const [way, start] = [direction(), performance.now()];
    ocean.steer(player, way, Math.min(Math.hypot(...way), 1));
    ocean.step();
    tickMs = mix(tickMs, performance.now() - start, Math.max(1 / ocean.ticks, 0.02));
    [from, to] = [to, me().fish];
  }
  const reach = (300 + 12 * to.radius) * zoom;
  if (steps > 0) fish = poses(to, reach);
  const [x, y] = [0, 1].map((axis) => mix(from.position[axis], to.position[axis], clock.blend));
  sea.camera = { x, y, scale: Math.max(...sea.size) / 2 / reach };
  sea.draw(waters, fish, clock.blend, now);
  write("score", grouped(me().score));
  write("pace", `${grouped(ocean.length)} fish · tick ${grouped(ocean.ticks)} · ${tickMs.toFixed(1)} ms`);
  write("grace", `Safe for ${Math.ceil(me().grace / 60)} s`);
  show("grace", me().grace > 0);
  show("death", !me().alive);
  requestAnimationFrame(frame);
}

stage.addEventListener("wheel", (event) => {
  zoom = Math.min(Math.max(zoom * 2 ** (event.deltaY / 400), 0.5), 100);
});
byId("respawn", HTMLElement).addEventListener("click", () => {
  if (me().alive) return;
  ocean.respawn(player);
  [from, to] = [me().fish, me().fish];
});
requestAnimationFrame(frame);
