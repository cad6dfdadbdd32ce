// Plays frames a little behind the newest, so that motion is even however they arrive.

/** @template {{tick: number}} Frame */
export class Timeline {
  /** @type {Frame[]} */
  #frames = [];
  #playhead = 0;
  /** The usual ticks and ms between two frames. A busy server runs slow, so neither is taken for granted. */
  #ticks = 3;
  #ms = 50;
  #arrived = 0;
  #sampled = 0;

  get newest() {
    return this.#frames.at(-1);
  }

  /** @param {Frame} frame */
  add(frame, now = performance.now()) {
    if (this.newest) {
      this.#ticks += (Math.min(frame.tick - this.newest.tick, 60) - this.#ticks) / 16;
      this.#ms += (Math.min(now - this.#arrived, 1000) - this.#ms) / 16;
    }
    this.#frames = [...this.#frames.slice(-7), frame];
    this.#arrived = now;
  }

  clear() {
    this.#frames = [];
    this.#playhead = 0;
  }

  /** The two frames around the present, and how far it is from the first to the second. @param {number} now */
  at(now) {
    const [frames, newest, passed] = [this.#frames, this.newest, Math.max(now - this.#sampled, 0)];
    this.#sampled = now;
    if (!newest) return undefined;
    const rate = this.#ticks / this.#ms;
    const goal = newest.tick + Math.min(now - this.#arrived, 2 * this.#ms) * rate - 2 * this.#ticks;
    const coasted = this.#playhead + passed * rate;
    const steered = coasted + (goal - coasted) * (1 - Math.exp(-passed / 500));
    this.#playhead = Math.min(Math.max(steered, frames[0].tick, this.#playhead), newest.tick);
    const next = frames.findIndex((frame) => frame.tick >= this.#playhead);
    const [from, to] = [frames[Math.max(next - 1, 0)], frames[next]];
    return { from, to, blend: from === to ? 1 : (this.#playhead - from.tick) / (to.tick - from.tick) };
  }
}

/** @param {number} from @param {number} to @param {number} blend */
export function mix(from, to, blend) {
  return from + (to - from) * blend;
}
