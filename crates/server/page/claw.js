// A claw machine of one's own, to play or to watch.

import { Hand } from "./claw-hand.js";
import { blank, byId, choose, notify, onChoose, show, write } from "./dom.js";
import { bestWidth, drawCabinet, placement } from "./draw/cabinet.js";
import { connect } from "./link.js";
import { recall, remember } from "./memory.js";
import { keyboard } from "./steering.js";
import { mix, Timeline } from "./timeline.js";

/**
 * @typedef {import("./draw/cabinet.js").Layout} Layout
 * @typedef {{type: "frame", tick: number, tries: number, prizes: number, dolls: number[][], claws: import("./draw/cabinet.js").Claw[]}} Frame
 * @typedef {{type: "hello"} | ({type: "machine"} & Layout) | Frame} News
 */

const HELP = new Map([
  [
    "hand",
    "Touch, click or use ← → to aim. Drop or Space lowers the claw, and closes it early. Darker dolls are heavier.",
  ],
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
  const [opening, showsScores] = [byId("opening", HTMLInputElement), byId("show-scores", HTMLInputElement)];
  const [scroller, keys] = [byId("cabinet-frame", HTMLElement), keyboard(signal)];
  /** @type {Timeline<Frame>} */
  const timeline = new Timeline();
  /** @type {Layout | undefined} */
  let layout;
  /** @type {Hand | undefined} */
  let hand;
  let player = HELP.has(recall("player")) ? recall("player") : "hand";
  let claws = /^[123]$/.test(recall("claws")) ? recall("claws") : "1";
  /** The request for the machine that is on its way, if one is. */
  let awaited = "";
  let wonAt = Number.NEGATIVE_INFINITY;

  function chooseMode() {
    if (player === "hand") claws = "1";
    remember("player", player);
    remember("claws", claws);
    choose("players", player);
    choose("claws", claws);
    for (const id of ["grab", "opening-label"]) show(id, player === "hand");
    write("claw-help", HELP.get(player) ?? "");
    hand = player === "hand" ? new Hand(send, () => Number(opening.value)) : undefined;
  }

  /** One start at a time, as a `machine` does not say which it answers. */
  function start() {
    if (awaited) return;
    awaited = `${player} ${claws}`;
    send({ type: "start", policy: player, claws: Number(claws) });
  }

  /** A refusal is not shown. It can only be of a close that came as the claw landed. @param {News} news */
  function hear(news) {
    if (news.type === "hello") {
      if (layout) {
        notify(`The connection was lost, so this is a new machine. You had won ${winnings(timeline.newest)}.`, 6000);
        chooseMode();
      }
      awaited = "";
      start();
    } else if (news.type === "machine") {
      const isOutdated = awaited !== `${player} ${claws}`;
      [layout, awaited, opening.max] = [news, "", String(news.widest_opening)];
      timeline.clear();
      if (isOutdated) start();
    } else if (news.type === "frame") {
      if (news.prizes > (timeline.newest?.prizes ?? 0)) wonAt = performance.now();
      timeline.add(news);
      if (layout && !awaited) hand?.follow(layout, news.claws[0], keys()[0]);
      grab.ariaDisabled = String(!hand?.canPress);
      write("grab", hand?.phase === "drop" ? "Close" : "Drop");
      write("winnings", winnings(news));
    }
  }

  /** @param {PointerEvent} event */
  function point({ offsetX, buttons }) {
    if (!layout || hand?.phase !== "aim" || buttons === 0) return;
    const { scale, x } = placement(layout, canvas);
    hand.aim = (offsetX - x) / scale;
  }

  /** Space belongs to the focused control, unless it would do nothing there. @param {KeyboardEvent} event */
  function onKey(event) {
    const { code, target, repeat } = event;
    const isTaken = target instanceof Element && target.matches("[type=checkbox], [aria-pressed=false]");
    if (code !== "Space" || !hand || isTaken) return;
    event.preventDefault();
    if (!repeat) hand.press();
  }

  const send = connect("claw", signal, hear);
  chooseMode();
  onChoose("players", signal, (chosen) => {
    player = chosen;
    chooseMode();
    start();
  });
  onChoose("claws", signal, (chosen) => {
    [player, claws] = [player === "hand" ? "greedy" : player, chosen];
    chooseMode();
    start();
  });
  // With the focus, the slider would take the arrow keys.
  opening.addEventListener("pointerup", () => opening.blur(), { signal });
  grab.addEventListener("click", () => hand?.press(), { signal });
  canvas.addEventListener("pointerdown", point, { signal });
  canvas.addEventListener("pointermove", point, { signal });
  addEventListener("keydown", onKey, { signal });

  return (now) => {
    const moment = timeline.at(now);
    if (!layout || !moment) return;
    const scene = {
      showsScores: showsScores.checked,
      aim: hand?.phase === "aim" ? hand.aim : undefined,
      isWinning: now - wonAt < 1500,
      now,
    };
    const width = bestWidth(layout, scroller);
    canvas.style.width = `${width}px`;
    show("swipe", width > scroller.clientWidth);
    drawCabinet(blank(canvas), layout, { ...between(moment), ...scene });
  };
}

/** A prize falls before its try has ended, so tries count from their drop. @param {Frame | undefined} frame */
function winnings(frame) {
  const prizes = frame?.prizes ?? 0;
  const tries = frame ? frame.tries + frame.claws.filter(({ phase }) => phase !== "aim").length : 0;
  return `${prizes} ${prizes === 1 ? "prize" : "prizes"} in ${tries} ${tries === 1 ? "try" : "tries"}`;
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
