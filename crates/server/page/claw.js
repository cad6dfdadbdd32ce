// A claw machine of one's own, to play or to watch.

import { blank, byId, choices, choose, show, write } from "./dom.js";
import { drawCabinet, placement } from "./draw/cabinet.js";
import { connect } from "./link.js";
import { keyboard } from "./steering.js";
import { mix, Timeline } from "./timeline.js";

/**
 * @typedef {import("./draw/cabinet.js").Layout} Layout
 * @typedef {{type: "frame", tick: number, tries: number, prizes: number, dolls: number[][], claws: import("./draw/cabinet.js").Claw[]}} Frame
 * @typedef {{type: "hello"} | ({type: "machine"} & Layout) | Frame | {type: "finished"}} News
 */

/** How far a held key moves the aim with each frame. */
const KEY_STEP = 1.8;
const HELP = new Map([
  ["hand", "Click, drag or use ← → to aim. Space drops the claw, and closes it early. Darker dolls are heavier."],
  [
    "greedy",
    "Greedy goes for the best score: near, light and uncrowded. It passes over dolls that it has just missed.",
  ],
  ["random", "Random aims anywhere in the bin."],
  ["dqn", "The DQN has learned from the dolls' sizes and weights where to drop, when, how wide, and when to close."],
]);

/** @type {import("./main.js").View} */
export function claw(signal) {
  const [canvas, grab] = [byId("cabinet", HTMLCanvasElement), byId("grab", HTMLButtonElement)];
  const [opening, showsScores, keys] = [
    byId("opening", HTMLInputElement),
    byId("show-scores", HTMLInputElement),
    keyboard(signal),
  ];
  /** @type {Timeline<Frame>} */
  const timeline = new Timeline();
  /** @type {Layout | undefined} */
  let layout;
  /** @type {number | undefined} */
  let aim;
  /** @type {number | undefined} */
  let aimed;
  let [player, claws, wonAt] = ["hand", "1", Number.NEGATIVE_INFINITY];
  /** The frames for which a drop has waited. @type {number | undefined} */
  let waited;
  /** @type {string | undefined} */
  let lastPhase;
  /** `isSent` lasts from a drop or a close until the claw obeys. */
  let [lastX, isSent] = [0, false];
  const phase = () => (player === "hand" ? timeline.newest?.claws[0].phase : undefined);

  function start() {
    if (player === "hand") claws = "1";
    choose("players", player);
    choose("claws", claws);
    for (const id of ["grab", "opening-label"]) show(id, player === "hand");
    write("claw-help", HELP.get(player) ?? "");
    send({ type: "start", policy: player, claws: Number(claws) });
  }

  /** @param {News} news */
  function hear(news) {
    if (news.type === "hello") start();
    else if (news.type === "machine") {
      [layout, aim, aimed, waited, isSent] = [news, undefined, undefined, undefined, false];
      opening.max = String(news.widest_opening);
      timeline.clear();
    } else if (news.type === "finished") aim = aimed = undefined;
    else if (news.type === "frame") {
      if (news.prizes > (timeline.newest?.prizes ?? 0)) wonAt = performance.now();
      timeline.add(news);
      steer(news);
    }
  }

  /** @param {Frame} frame */
  function steer({ claws, tries, prizes }) {
    if (layout && keys()[0] !== 0 && phase() === "aim") {
      aim = Math.min(Math.max((aim ?? claws[0].cable[0]) + keys()[0] * KEY_STEP, layout.cabinet[0]), layout.cabinet[2]);
    }
    if (phase() === "aim" && aim !== aimed && !isSent) {
      aimed = aim;
      send({ type: "aim", x: aim });
    }
    // A drop waits until the carriage is at the aim, or has stopped short at the end of the rail.
    const [x, moved] = [claws[0].cable[0], Math.abs(claws[0].cable[0] - lastX)];
    lastX = x;
    if (waited !== undefined && (Math.abs(x - (aim ?? x)) < 2 || (++waited > 10 && moved < 0.05))) {
      send({ type: "drop", opening: Number(opening.value) });
      [waited, isSent] = [undefined, true];
    }
    isSent &&= phase() === lastPhase;
    lastPhase = phase();
    grab.disabled = isSent || waited !== undefined || (phase() !== "aim" && phase() !== "drop");
    write("grab", phase() === "drop" ? "Close" : "Drop");
    write("winnings", `${prizes} ${prizes === 1 ? "prize" : "prizes"} in ${tries} ${tries === 1 ? "try" : "tries"}`);
  }

  function press() {
    if (grab.disabled) return;
    if (phase() === "drop") send({ type: "close" });
    else waited = 0;
    [isSent, grab.disabled] = [phase() === "drop", true];
  }

  /** @param {PointerEvent} event */
  function point({ offsetX, buttons }) {
    if (!layout || phase() !== "aim" || buttons === 0) return;
    const { scale, x } = placement(layout, canvas);
    aim = (offsetX - x) / scale;
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.code !== "Space" || player !== "hand") return;
    event.preventDefault();
    if (!event.repeat) press();
  }

  const send = connect("claw", signal, hear);
  for (const button of [...choices("players"), ...choices("claws")]) {
    const onClick = () => {
      if (HELP.has(button.value)) player = button.value;
      else [player, claws] = [player === "hand" && button.value !== "1" ? "greedy" : player, button.value];
      start();
    };
    button.addEventListener("click", onClick, { signal });
  }
  // With the focus, the slider would take the arrow keys.
  opening.addEventListener("pointerup", () => opening.blur(), { signal });
  grab.addEventListener("click", press, { signal });
  canvas.addEventListener("pointerdown", point, { signal });
  canvas.addEventListener("pointermove", point, { signal });
  addEventListener("keydown", onKey, { signal });

  return (now) => {
    const moment = timeline.at(now);
    if (!layout || !moment) return;
    const scene = {
      showsScores: showsScores.checked,
      aim: phase() === "aim" ? aim : undefined,
      isWinning: now - wonAt < 1500,
      now,
    };
    drawCabinet(blank(canvas), layout, { ...between(moment), ...scene });
  };
}

/** @param {{from: Frame, to: Frame, blend: number}} moment */
function between({ from, to, blend }) {
  const all = (/** @type {number[]} */ before, /** @type {number[]} */ after) =>
    after.map((number, nth) => mix(before[nth], number, blend));
  const dolls = to.dolls.map((doll) => {
    const before = from.dolls.find(([id]) => id === doll[0]) ?? doll;
    // An angle wraps at half a turn.
    return all(before.with(4, before[4] + Math.round((doll[4] - before[4]) / (2 * Math.PI)) * 2 * Math.PI), doll);
  });
  const claws = to.claws.map((claw, nth) => {
    const { cable, parts } = from.claws[nth];
    return { ...claw, cable: all(cable, claw.cable), parts: claw.parts.map((part, nth) => all(parts[nth], part)) };
  });
  return { dolls, claws };
}
