// A crowd of one's own, to lead, to wall in and to shoot at.

import { byId, choose, grouped, notify, onChoose, write } from "./dom.js";
import { Town } from "./draw/town.js";
import { readHordeFrame } from "./horde-frame.js";
import { connect, explainRefusal } from "./link.js";
import { panning } from "./panning.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {import("./horde-frame.js").Layout} Layout
 * @typedef {({type: "hello"} & Layout) | import("./link.js").Refusal} News
 */

const HELP = new Map([
  ["goal", "Tap, click or drag to move the goal."],
  ["wall", "Drag to draw a wall."],
  ["erase", "Drag to erase walls."],
  ["fire", "Touch or hold the mouse to fire from the goal. Bullets break walls."],
  ["bomb", "Tap or click to drop a bomb."],
  ["pan", "Drag to look around."],
]);
/** How long a bomb's ring shows, in ms, and how many tiles it grows to. */
const [FLASH, FLASH_RADIUS] = [350, 22];

/** @type {Town | undefined} */
let kept;

/** @type {import("./main.js").View} */
export function horde(signal) {
  kept ??= new Town(byId("horde-town", HTMLElement));
  const town = kept;
  const showsFlow = byId("show-flow", HTMLInputElement);
  /** @type {Timeline<import("./horde-frame.js").Frame>} */
  const timeline = new Timeline();
  /** @type {Layout | undefined} */
  let layout;
  /** @type {Uint8Array | undefined} */
  let flow;
  let [tool, fitted] = ["goal", ""];
  let flash = { at: [0, 0], since: Number.NEGATIVE_INFINITY };

  /** @param {News} news */
  function hear(news) {
    if (news.type === "refused") explainRefusal(news);
    if (news.type !== "hello") return;
    if (layout) notify("The connection was lost, so this is a new horde, without your walls.", 6000);
    [layout, flow] = [news, undefined];
    timeline.clear();
    askForFlow();
  }

  const send = connect("horde", signal, hear, (bytes) => {
    send({ type: "next" });
    if (!layout) return;
    const frame = readHordeFrame(bytes, layout);
    if (frame.walls) town.setWalls(layout, frame.walls);
    flow = showsFlow.checked ? (frame.flow ?? flow) : undefined;
    timeline.add(frame);
    write("agents", grouped(frame.agents.length / 2));
    write("horde-time", frame.tickMs.toFixed(1));
    write("kills", grouped(frame.kills));
  });

  function askForFlow() {
    send({ type: "flow", shown: showsFlow.checked });
  }

  /** @param {string} chosen */
  function take(chosen) {
    tool = chosen;
    choose("tools", tool);
    write("horde-help", `${HELP.get(tool)} Pinch or scroll to zoom.`);
  }

  /** @param {number[]} fromPixel @param {number[]} toPixel @param {boolean} isFirst */
  function use(fromPixel, toPixel, isFirst) {
    const [from, to, now] = [town.toWorld(fromPixel), town.toWorld(toPixel), performance.now()];
    if (tool === "bomb") {
      if (!isFirst && now - flash.since < FLASH) return;
      flash = { at: to, since: now };
    }
    send(tool === "wall" || tool === "erase" ? { type: tool, from, to } : { type: tool, at: to });
  }

  /** Shows the whole map, or on a phone its middle. @param {Layout} layout */
  function fit({ size: [wide, high] }) {
    const [width, height] = town.size;
    const scale = (Math.min(width, height) < 460 ? Math.max : Math.min)(width / wide, height / high);
    town.camera = { x: wide / 2, y: high / 2, scale };
  }

  panning(town, signal, { closest: 40, farthest: 0.3, tool: () => (tool === "pan" ? undefined : use) });
  onChoose("tools", signal, take);
  showsFlow.addEventListener("change", askForFlow, { signal });
  take(tool);

  return (now) => {
    const moment = timeline.at(now);
    if (!layout || !moment) return;
    if (fitted !== String(town.size)) fit(layout);
    fitted = String(town.size);
    const [pen, age] = [town.draw(layout, moment, flow), Math.max(now - flash.since, 0) / FLASH];
    if (age >= 1) return;
    const [x, y] = town.toScreen(flash.at);
    pen.beginPath();
    pen.arc(x, y, Math.sqrt(age) * FLASH_RADIUS * town.camera.scale, 0, 2 * Math.PI);
    pen.fillStyle = `rgb(255 246 200 / ${0.8 * (1 - age)})`;
    pen.fill();
  };
}
