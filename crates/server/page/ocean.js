// The shared ocean, as one player sees it.

import { blank, byId, element, grouped, notify, show, write } from "./dom.js";
import { poseOf, Sea } from "./draw/sea.js";
import { FOOD, OWN, RADIUS, RIVAL, Shoal, THREAT } from "./draw/shoal.js";
import { describe, drawZones, label, onScreen } from "./draw/water.js";
import { readFrame } from "./frame.js";
import { connect, explainRefusal } from "./link.js";
import { steering } from "./steering.js";
import { mix, Timeline } from "./timeline.js";

/**
 * @typedef {import("./draw/water.js").Waters} Waters
 * @typedef {import("./frame.js").Frame} Frame
 * @typedef {{name: string, score: number, position: [number, number]}} Leader
 * @typedef {{type: "leaders", alive: number, rank: number | null, leaders: Leader[]}} Board
 * @typedef {({type: "hello"} & Waters) | {type: "alive", name: string, resumed: boolean} | import("./link.js").Refusal | {type: "died", score: number, by: string | null} | Board} News
 */

/** One of each kind in a row, 100 apart. */
const LEGEND = new Float32Array(
  [
    [OWN, 20],
    [FOOD, 13],
    [RIVAL, 20],
    [THREAT, 25],
  ].flatMap(([kind, radius], nth) => {
    const pose = [100 * nth - 150 + radius / 3, 3, radius, 0];
    return [...pose, ...pose, kind, nth];
  }),
);

/** @type {{sea: Sea, legend: Shoal} | undefined} */
let drawers;

/** @type {import("./main.js").View} */
export function ocean(signal) {
  const [stage, legendCanvas] = [byId("ocean-sea", HTMLElement), byId("legend", HTMLCanvasElement)];
  drawers ??= { sea: new Sea(stage), legend: new Shoal(legendCanvas) };
  const [{ sea, legend }, direction, nameField] = [drawers, steering(stage, signal), byId("name", HTMLInputElement)];
  /** @type {Timeline<Frame>} */
  const timeline = new Timeline();
  /** @type {Waters | undefined} */
  let waters;
  /** @type {Leader[]} */
  let leaders = [];
  /** `waiting` lasts from a request for a fish until it is answered. @type {"join" | "waiting" | "tally" | "death"} */
  let state = "join";
  /** With this, the server gives the fish back on a new connection. */
  let ticket = "";
  /** Whether this connection has a player. */
  let isSeated = false;
  let [ownName, steered, reach, drawn] = ["", "", 0, 0];
  let [score, size] = [0, 0];

  /** @param {"join" | "tally" | "death"} panel */
  function enter(panel) {
    for (const other of ["join", "tally", "death"]) show(other, other === panel);
    [state, steered] = [panel, ""];
    if (panel !== "tally") byId(panel === "join" ? "name" : "respawn", HTMLElement).focus();
  }

  function join() {
    send({ type: "join", name: nameField.value, ticket });
  }

  /** @param {News} news */
  function hear(news) {
    if (news.type === "hello") {
      [waters, isSeated] = [news, false];
      timeline.clear();
      if (state === "waiting" || state === "tally") join();
      else send({ type: "watch" });
    } else if (news.type === "alive") {
      if (state === "tally" && !news.resumed) {
        notify(
          `The connection was lost, and with it your fish of size ${size} and your score of ${grouped(score)}.`,
          8000,
        );
      }
      [ownName, isSeated] = [news.name, true];
      enter("tally");
    } else if (news.type === "died" && state === "waiting" && !isSeated) {
      // The request to swim again was lost with the last connection.
      isSeated = true;
      send({ type: "respawn" });
    } else if (news.type === "died") {
      const death = isSeated ? "You were eaten" : "You were eaten while the connection was down";
      write("killer", news.by === null ? death : `${news.by} ate you`);
      write("last-score", grouped(news.score));
      isSeated = true;
      enter("death");
    } else if (news.type === "leaders") {
      leaders = news.leaders;
      listLeaders(news);
    } else if (news.type === "refused") {
      explainRefusal(news);
      if (state === "waiting") enter(isSeated ? "death" : "join");
    }
  }

  const send = connect("ocean", signal, hear, (bytes) => {
    const frame = readFrame(bytes, timeline.newest);
    timeline.add(frame);
    const [x, y] = direction().map((part) => Math.round(part * 100) / 100);
    if (!frame.hasSubject) return;
    [score, size] = [frame.score, Math.round(frame.fish[RADIUS])];
    if (steered !== `${x} ${y}`) send({ type: "steer", x, y });
    steered = `${x} ${y}`;
  });

  /** @param {Event} event */
  function dive(event) {
    event.preventDefault();
    if (state !== "join" && state !== "death") return;
    state = "waiting";
    nameField.blur();
    if (isSeated) return send({ type: "respawn" });
    ticket = btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(18))));
    join();
  }
  byId("join", HTMLElement).addEventListener("submit", dive, { signal });
  byId("respawn", HTMLElement).addEventListener("click", dive, { signal });
  enter("join");
  show("grace", false);
  // A link to a fragment moves the focus once the page has loaded.
  addEventListener("load", () => state === "join" && setTimeout(() => nameField.focus()), { signal });

  return (now) => {
    if (legendCanvas.clientWidth > 0)
      legend.draw(LEGEND, 1, { x: 0, y: 0, scale: legendCanvas.clientWidth / 400 }, now);
    const moment = timeline.at(now);
    if (!waters || !moment) return;
    const { from, to, blend } = moment;
    // The corners of the screen stay within what the server shows, which widens as the fish grows.
    reach = mix(to.reach, reach || to.reach, Math.exp((drawn - now) / 700));
    drawn = now;
    const [x, y] = to.hasSubject ? poseOf(to.fish, 0, blend) : [mix(from.x, to.x, blend), mix(from.y, to.y, blend)];
    sea.camera = { x, y, scale: Math.hypot(...sea.size) / 2 / (0.95 * reach) };

    const pen = sea.draw(waters, to.fish, blend, now);
    for (const [nth, name] of to.hasSubject ? [...to.names, /** @type {const} */ ([0, ownName])] : to.names) {
      const pose = poseOf(to.fish, nth, blend);
      const [x, y] = sea.toScreen([pose[0], pose[1] - (to.graces.has(nth) ? 1.9 : 1.3) * pose[2]]);
      label(pen, name, x, y - 8, to.hasSubject && nth === 0 ? "#ffc24b" : "#fff");
    }
    for (const [nth, ticks] of to.graces) drawBubble(pen, sea, poseOf(to.fish, nth, blend), ticks);
    const grace = to.hasSubject ? (to.graces.get(0) ?? 0) : 0;
    show("grace", grace > 0);
    write("grace", `Safe for ${Math.ceil(grace / 60)} s. Eat the green fish, and then keep away from the red.`);
    drawMinimap(waters, leaders, x, y);
    const zone = waters.zones.findLast(({ area }) => area[0] <= x && x <= area[2] && area[1] <= y && y <= area[3]);
    write("score", grouped(to.score));
    write("size", `Size ${size}`);
    write("zone", zone ? describe(zone) : "");
  };
}

/**
 * Shows a player's grace. It blinks for the last two seconds.
 * @param {CanvasRenderingContext2D} pen @param {Sea} sea @param {number[]} pose @param {number} ticks
 */
function drawBubble(pen, sea, pose, ticks) {
  if (ticks < 120 && ticks % 24 < 12) return;
  const [x, y] = sea.toScreen(pose);
  Object.assign(pen, { fillStyle: "#bff0ff26", strokeStyle: "#bff0ff", lineWidth: 1.5 });
  pen.beginPath();
  pen.arc(x, y, 1.8 * pose[2] * sea.camera.scale + 3, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

/** @param {Board} board */
function listLeaders({ leaders, rank, alive }) {
  const rows = leaders.map(({ name, score }, nth) => {
    const row = element("li", element("bdi", name), grouped(score));
    row.classList.toggle("own", nth + 1 === rank);
    return row;
  });
  byId("leaders", HTMLElement).replaceChildren(...rows);
  write("rank", rank === null ? `${alive} playing` : `You are ${rank} of ${alive}`);
  show("board", alive > 0);
}

/**
 * @param {Waters} waters
 * @param {Leader[]} leaders
 * @param {number} x
 * @param {number} y
 */
function drawMinimap(waters, leaders, x, y) {
  const [map, [left, top, right, bottom]] = [byId("minimap", HTMLCanvasElement), waters.bounds];
  const scale = Math.min(map.clientWidth / (right - left || 1), map.clientHeight / (bottom - top || 1));
  const [pen, camera] = [blank(map), { x: (left + right) / 2, y: (top + bottom) / 2, scale }];
  drawZones(pen, waters, camera);
  [...leaders.map((leader) => leader.position), [x, y]].forEach(([x, y], nth) => {
    const [isOwn, [atX, atY]] = [nth === leaders.length, onScreen([x, y, x, y], camera, map)];
    pen.fillStyle = isOwn ? "#ffc24b" : "#fff";
    pen.beginPath();
    pen.arc(atX, atY, isOwn ? 3.5 : 1.8, 0, 2 * Math.PI);
    pen.fill();
  });
}
