// Turns a person's aims and presses into the requests that a claw can take just then.

/**
 * @typedef {import("./draw/cabinet.js").Layout} Layout
 * @typedef {import("./draw/cabinet.js").Claw} Claw
 */

/** How far a held key moves the aim with each frame. */
const KEY_STEP = 1.8;
/** For this many ms into a drop, a press is the second half of a double tap, and does not close the claw. */
const DOUBLE_TAP = 550;

export class Hand {
  /** Where the carriage is to go. @type {number | undefined} */
  aim;
  #send;
  #opening;
  /** @type {Layout | undefined} */
  #layout;
  /** @type {Claw | undefined} */
  #claw;
  /** The last aim that was sent. @type {number | undefined} */
  #aimed;
  /** The frames for which a drop has waited. @type {number | undefined} */
  #waited;
  /** It lasts from a drop or a close until the claw obeys. */
  #isSent = false;
  /** When the claw's phase began. */
  #since = 0;

  /** @param {(request: object) => void} send @param {() => number} opening */
  constructor(send, opening) {
    this.#send = send;
    this.#opening = opening;
  }

  /** Until the machine's first frame, presses are kept as if the claw were aiming. */
  get phase() {
    return this.#claw?.phase ?? "aim";
  }

  get canPress() {
    const mayClose = this.phase === "drop" && performance.now() - this.#since > DOUBLE_TAP;
    return !this.#isSent && this.#waited === undefined && (this.phase === "aim" || mayClose);
  }

  press() {
    if (!this.canPress) return;
    if (this.phase === "aim") this.#waited = 0;
    else this.#order({ type: "close" });
  }

  /** @param {Layout} layout @param {Claw} claw As of a new frame. @param {number} key -1, 0 or 1. */
  follow(layout, claw, key) {
    const [x, last] = [claw.cable[0], this.#claw];
    [this.#layout, this.#claw] = [layout, claw];
    if (claw.phase !== last?.phase) this.#enter(x);
    if (claw.phase !== "aim" || this.#isSent) return;
    const aim = Math.min(Math.max((this.aim ?? x) + key * KEY_STEP, layout.cabinet[0]), layout.cabinet[2]);
    if (aim !== this.#aimed) this.#send({ type: "aim", x: aim });
    this.aim = this.#aimed = aim;
    // A drop waits until the carriage is at the aim, or has stopped short at the end of the rail.
    const hasStopped = Math.abs(x - (last?.cable[0] ?? x)) < 0.05;
    if (this.#waited !== undefined && (Math.abs(x - aim) < 1 || (++this.#waited > 10 && hasStopped))) {
      this.#waited = undefined;
      this.#order({ type: "drop", opening: this.#opening() });
    }
  }

  /** @param {number} x The carriage's place as a phase begins. */
  #enter(x) {
    [this.#isSent, this.#since, this.#aimed] = [false, performance.now(), undefined];
    const [left, , right] = this.#layout?.bins[0] ?? [x, 0, x];
    // A try ends over the chute, so the next starts from the last aim, or else from the middle of the dolls.
    const aim = this.aim ?? x;
    if (this.phase === "aim") this.aim = left < aim && aim < right ? aim : (left + right) / 2;
  }

  /** @param {object} request */
  #order(request) {
    this.#send(request);
    this.#isSent = true;
  }
}
