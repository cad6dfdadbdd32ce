// Reads a frame of the ocean, and matches its fish with those of the last.

import { ANGLE, KIND, OWN, RADIUS, SEED, START, STRIDE, X, Y } from "./draw/shoal.js";

/**
 * @typedef {object} Frame
 * @property {number} tick
 * @property {boolean} hasSubject Whether the first fish is the client's own, or the one that it picked.
 * @property {number} inView The number of fish before thinning.
 * @property {number} x The middle of the view.
 * @property {number} y
 * @property {number} reach
 * @property {number} score
 * @property {Uint16Array} ids
 * @property {Float32Array} fish For `Shoal`: each as it is now, and as it was in the last frame.
 * @property {Map<number, string>} names By the place of their fish.
 * @property {Map<number, number>} graces The ticks of grace that players have left, by the place of their fish.
 */

const HEADER = 32;
/** A fish with the same short id that is farther than this a tick from where it was is another fish. */
const FASTEST = 25;
const utf8 = new TextDecoder();
/** For each short id, one more than the place of a fish that has it. */
const latest = new Uint16Array(1 << 16);

/**
 * @param {ArrayBuffer} bytes
 * @param {Frame | undefined} last
 * @returns {Frame}
 */
export function readFrame(bytes, last) {
  const data = new DataView(bytes);
  const float = (/** @type {number} */ at) => data.getFloat32(at, true);
  const [count, x, y, unit] = [data.getUint16(2, true), float(12), float(16), float(20)];
  const [ids, fish, names] = [new Uint16Array(count), new Float32Array(count * STRIDE), new Map()];
  for (let nth = 0; nth < count; nth++) {
    const [at, to] = [HEADER + 8 * nth, nth * STRIDE];
    const looks = data.getUint8(at + 7);
    fish[to + SEED] = ids[nth] = data.getUint16(at, true);
    fish[to + X] = x + data.getInt16(at + 2, true) * unit;
    fish[to + Y] = y + data.getInt16(at + 4, true) * unit;
    fish[to + RADIUS] = 2 ** (data.getUint8(at + 6) / 20 - 2);
    fish[to + ANGLE] = looks < 4 ? Number.NaN : (((looks >> 2) - 1) * 2 * Math.PI) / 63;
    fish[to + KIND] = looks & 3;
  }
  let at = HEADER + 8 * count;
  for (; names.size < data.getUint8(1); at += 2 + data.getUint8(at + 1)) {
    names.set(data.getUint8(at), utf8.decode(new Uint8Array(bytes, at + 2, data.getUint8(at + 1))));
  }
  const graces = new Map();
  for (let entry = at + 1; graces.size < data.getUint8(at); entry += 3) {
    graces.set(data.getUint8(entry), data.getUint16(entry + 1, true));
  }
  const [tick, inView, hasSubject] = [data.getUint32(4, true), data.getUint32(8, true), (data.getUint8(0) & 1) === 1];
  if (hasSubject) fish[KIND] = OWN;
  const frame = { tick, hasSubject, inView, x, y, reach: float(24), score: float(28), ids, fish, names, graces };
  joinUp(frame, last);
  return frame;
}

/**
 * Starts each fish from where it was. A new one grows from nothing.
 * @param {Frame} frame
 * @param {Frame | undefined} last
 */
function joinUp({ ids, fish, tick }, last) {
  const [lastIds, before] = [last?.ids ?? new Uint16Array(), last?.fish ?? fish];
  const farthest = FASTEST * (tick - (last?.tick ?? tick));
  const sameId = lastIds.map((id, nth) => {
    const earlier = latest[id];
    latest[id] = nth + 1;
    return earlier;
  });
  ids.forEach((id, nth) => {
    const to = nth * STRIDE;
    let from = -1;
    for (let match = latest[id]; match > 0 && from < 0; match = sameId[match - 1]) {
      const at = (match - 1) * STRIDE;
      if (Math.abs(before[at + X] - fish[to + X]) + Math.abs(before[at + Y] - fish[to + Y]) < farthest) from = at;
    }
    const wanted = fish[to + ANGLE];
    const angle = from < 0 ? wanted || 0 : before[from + ANGLE];
    fish[to + START + X] = from < 0 ? fish[to + X] : before[from + X];
    fish[to + START + Y] = from < 0 ? fish[to + Y] : before[from + Y];
    fish[to + START + RADIUS] = from < 0 ? 0 : before[from + RADIUS];
    fish[to + START + ANGLE] = angle;
    // The short way round, and not all at once, as a fleeing fish changes its mind on every tick.
    const turn = (wanted - angle) / (2 * Math.PI) || 0;
    fish[to + ANGLE] = angle + (turn - Math.round(turn)) * 2 * Math.PI * 0.6;
  });
  for (const id of lastIds) latest[id] = 0;
}
