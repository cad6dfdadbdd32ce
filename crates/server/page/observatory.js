// The whole ocean from outside: how fast it runs, how it is indexed, and what one fish is thinking.

import { byId, choose, element, grouped, onChoose, show, write } from "./dom.js";
import { poseOf, Sea } from "./draw/sea.js";
import { RADIUS, STRIDE, X, Y } from "./draw/shoal.js";
import { onScreen } from "./draw/water.js";
import { readFrame } from "./frame.js";
import { connect, explainRefusal } from "./link.js";
import { panning } from "./panning.js";
import { mix, Timeline } from "./timeline.js";

/**
 * @typedef {import("./draw/water.js").Waters} Waters
 * @typedef {import("./draw/water.js").Box} Box
 * @typedef {import("./frame.js").Frame} Frame
 * @typedef {{id: number, position: [number, number] | null}} Seen
 * @typedef {Seen & Record<"gain" | "distance" | "appeal" | "risk" | "penalty" | "score", number>} Prey
 * @typedef {{id: number, radius: number, species_name: string, stamina: number, sight: number, intent: string, target: number | null, threats: Seen[], prey: Prey[]}} Why
 * @typedef {{type: "report", fish: number, backend: string, phase_ms: Record<string, number>}} Report
 * @typedef {{type: "index", whole: boolean, regions: [Box, number][]}} Regions
 * @typedef {({type: "hello"} & Waters) | Report | Regions | {type: "picked", fish: Why | null, lost: number | null} | import("./link.js").Refusal} News
 */

const DOINGS = new Map([
  ["flee", "is fleeing"],
  ["chase", "is chasing"],
  ["wander", "is wandering"],
  ["obey", "is a player's"],
  ["rest", "never moves"],
]);

/** @type {Sea | undefined} */
let kept;

/** @type {import("./main.js").View} */
export function observatory(signal) {
  const [stage, token, showsIndex] = [
    byId("observatory-sea", HTMLElement),
    byId("token", HTMLInputElement),
    byId("show-index", HTMLInputElement),
  ];
  kept ??= new Sea(stage);
  const sea = kept;
  byId("gauges", HTMLDetailsElement).open = Math.min(...sea.size) > 420;
  show("why", false);
  /** @type {Timeline<Frame & {why: Why | null, obituary: string}>} */
  const timeline = new Timeline();
  /** @type {Waters | undefined} */
  let waters;
  /** @type {Regions | undefined} */
  let index;
  /** @type {Why | null} */
  let why = null;
  /** @type {Why | string | null | undefined} */
  let explained;
  let [asked, follows, drawn] = ["", false, 0];
  /** What became of the picked fish, if it is gone. */
  let obituary = "";

  /** @param {number} widest The most of the ocean's width to show. */
  function overview(widest) {
    const [[left, top, right, bottom], [width, height]] = [waters?.bounds ?? [0, 0, 1, 1], sea.size];
    const whole = 0.94 * Math.min(width / (right - left || 1), height / (bottom - top || 1));
    sea.camera = {
      x: (left + right) / 2,
      y: (top + bottom) / 2,
      scale: Math.max(whole, Math.max(width, height) / widest),
    };
    follows = false;
  }

  /** @param {News} news */
  function hear(news) {
    if (news.type === "hello") {
      const isNew = String(waters?.bounds) !== String(news.bounds);
      [waters, asked, why] = [news, "", null];
      timeline.clear();
      if (isNew) overview(3000);
      ask();
    } else if (news.type === "report") report(news);
    else if (news.type === "index") index = news;
    else if (news.type === "refused") {
      explainRefusal(news);
      show("token", true);
    } else if (news.type === "picked") {
      obituary =
        news.lost === null ? "" : `Fish ${news.lost} ${why?.intent === "obey" ? "was eaten, or left" : "was eaten"}`;
      why = news.fish;
    }
  }

  function unpick() {
    send({ type: "pick", x: 0, y: 0, max_distance: -1 });
  }

  const send = connect("observatory", signal, hear, (bytes) =>
    timeline.add({ ...readFrame(bytes, timeline.newest), why, obituary }),
  );
  // A little more than the screen, so that a pan does not show its edge.
  function ask() {
    const area = [-0.15, 1.15].flatMap((share) => sea.toWorld(sea.size.map((side) => side * share)));
    const request = { type: "view", area, index: showsIndex.checked };
    if (waters && asked !== JSON.stringify(request)) send(request);
    asked = JSON.stringify(request);
  }
  const asking = setInterval(ask, 80);
  signal.addEventListener("abort", () => clearInterval(asking));

  const zoom = panning(sea, signal, {
    closest: 8,
    farthest: 1e-13,
    onDrag() {
      follows = false;
    },
    onClick(pixel) {
      const [[x, y], moment] = [sea.toWorld(pixel), timeline.at(performance.now())];
      const within = 24 / sea.camera.scale;
      send({ type: "pick", x, y, max_distance: within, id: moment && idAt(moment.to, moment.blend, x, y, within) });
      follows = true;
    },
  });
  onChoose("backends", signal, (name) => send({ type: "backend", name, token: token.value.trim() }));
  byId("why-close", HTMLElement).addEventListener("click", unpick, { signal });
  addEventListener("keydown", (event) => event.key === "Escape" && unpick(), { signal });
  byId("zoom-in", HTMLElement).addEventListener("click", () => zoom(2), { signal });
  byId("zoom-out", HTMLElement).addEventListener("click", () => zoom(0.5), { signal });
  byId("zoom-all", HTMLElement).addEventListener("click", () => overview(Number.POSITIVE_INFINITY), { signal });

  return (now) => {
    const [moment, lag] = [timeline.at(now), Math.exp((drawn - now) / 400)];
    drawn = now;
    if (!waters || !moment) return;
    const { to, blend } = moment;
    if ((to.why ?? to.obituary) !== explained) explain(to.why, to.obituary);
    explained = to.why ?? to.obituary;
    if (to.hasSubject && follows) {
      const [x, y] = poseOf(to.fish, 0, blend);
      Object.assign(sea.camera, { x: mix(x, sea.camera.x, lag), y: mix(y, sea.camera.y, lag) });
    }
    const pen = sea.draw(waters, to.fish, blend, now);
    if (showsIndex.checked && index) drawIndex(pen, index, sea);
    if (to.hasSubject && to.why) drawMind(pen, to.why, sea, to, blend);
    const sample = describeSample(to, sea);
    write(
      "sampling",
      `${sample} ${showsIndex.checked && index?.whole === false ? "Zoom in for the index's finer boxes." : "Tap or click one to read its mind."}`,
    );
  };
}

/** A frame reaches beyond the screen, so this counts what is on it. @param {Frame} frame @param {Sea} sea */
function describeSample({ ids, fish, inView }, sea) {
  const [[left, top], [right, bottom]] = [sea.toWorld([0, 0]), sea.toWorld(sea.size)];
  let shown = 0;
  for (let at = 0; at < fish.length; at += STRIDE) {
    const [x, y, radius] = [fish[at + X], fish[at + Y], fish[at + RADIUS]];
    if (x + radius > left && x - radius < right && y + radius > top && y - radius < bottom) shown++;
  }
  if (ids.length >= inView) return `Showing all ${grouped(shown)} fish here.`;
  const all = grouped((shown * inView) / ids.length);
  return `Thinned: showing ${grouped(shown)} of ${shown === ids.length ? "the" : "about"} ${all} fish here.`;
}

/**
 * The short id of the fish whose rim is drawn nearest to a place.
 * @param {Frame} frame @param {number} blend @param {number} x @param {number} y @param {number} within
 */
function idAt({ ids, fish }, blend, x, y, within) {
  const gaps = Array.from(ids, (_, nth) => {
    const [fishX, fishY, radius] = poseOf(fish, nth, blend);
    return Math.hypot(fishX - x, fishY - y) - radius;
  });
  const least = gaps.reduce((a, b) => Math.min(a, b), within);
  return ids[gaps.indexOf(least)];
}

/** @param {Report} report */
function report({ fish, backend, phase_ms }) {
  const total = Object.values(phase_ms).reduce((a, b) => a + b, 0);
  write("population", grouped(fish));
  write("tick-time", total.toFixed(total < 1 ? 2 : 1));
  choose("backends", backend);
  const rows = Object.entries(phase_ms).flatMap(([phase, ms]) => {
    const bar = element("i");
    bar.style.width = `${(100 * ms) / (total || 1)}%`;
    return [element("span", phase), bar, element("span", ms.toFixed(2))];
  });
  byId("phases", HTMLElement).replaceChildren(...rows);
}

/** @param {Why | null} why @param {string} obituary */
function explain(why, obituary) {
  show("why", why !== null || obituary !== "");
  if (!why) {
    write("why-title", obituary);
    write("why-facts", "Pick another to follow it.");
    show("why-prey", false);
    return;
  }
  write("why-title", `Fish ${why.id} ${DOINGS.get(why.intent) ?? why.intent} ${why.target ?? ""}`);
  const threats = `${why.threats.length} ${why.threats.length === 1 ? "threat" : "threats"}`;
  write(
    "why-facts",
    `${why.species_name} · size ${why.radius.toFixed(1)} · sees ${Math.round(why.sight)} · stamina ${Math.round(why.stamina * 100)}% · ${threats}`,
  );
  const rows = why.prey.slice(0, 8).map(({ id, gain, distance, appeal, risk, penalty, score }) => {
    const cells = [
      String(id),
      gain.toFixed(1),
      distance.toFixed(0),
      ...[appeal, risk, penalty, score].map((term) => term.toFixed(2)),
    ];
    const row = element("tr", ...cells.map((cell) => element("td", cell)));
    row.classList.toggle("target", id === why.target);
    return row;
  });
  byId("why-rows", HTMLElement).replaceChildren(...rows);
  show("why-prey", rows.length > 0);
}

/** @param {CanvasRenderingContext2D} pen @param {Regions} index @param {Sea} sea */
function drawIndex(pen, { regions }, sea) {
  const [deepest, limit] = [Math.max(...regions.map(([, depth]) => depth)), Math.max(...sea.size) + 2];
  for (const isDeepest of [true, false]) {
    pen.beginPath();
    for (const [box] of regions.filter(([, depth]) => (depth === deepest) === isDeepest)) {
      const [left, top, right, bottom] = onScreen(box, sea.camera, pen.canvas).map((edge) =>
        Math.min(Math.max(edge, -2), limit),
      );
      pen.rect(left, top, right - left, bottom - top);
    }
    Object.assign(pen, { lineWidth: 1, strokeStyle: isDeepest ? "#bfeaff47" : "#ffc24b80" });
    pen.stroke();
  }
}

/**
 * The picked fish's sight, and a line to each fish that it heeds.
 * @param {CanvasRenderingContext2D} pen @param {Why} why @param {Sea} sea @param {Frame} frame @param {number} blend
 */
function drawMind(pen, why, sea, { ids, fish }, blend) {
  const own = poseOf(fish, 0, blend);
  const [x, y] = sea.toScreen(own);
  pen.beginPath();
  pen.arc(x, y, Math.max(why.sight * sea.camera.scale, 10), 0, 2 * Math.PI);
  Object.assign(pen, {
    fillStyle: "#ffffff12",
    strokeStyle: "#ffffff80",
    lineWidth: 1.5,
    font: "600 12px system-ui, sans-serif",
    textAlign: "center",
  });
  pen.fill();
  pen.stroke();

  /** Where it is drawn, if it is in the frame. @param {Seen} other */
  function placeOf({ id, position: at }) {
    const nth = ids.findIndex(
      (short, nth) => short === id % 65536 && at !== null && Math.abs(fish[nth * STRIDE] - at[0]) < 10,
    );
    return nth < 0 ? undefined : sea.toScreen(poseOf(fish, nth, blend));
  }
  for (const other of [...why.threats, ...why.prey.slice(0, 8)]) {
    const [place, isTarget] = [placeOf(other), other.id === why.target];
    if (!place) continue;
    const colour = isTarget ? "#ffc24b" : "score" in other ? "#9df5cd" : "#ff7a82";
    Object.assign(pen, { strokeStyle: colour, fillStyle: colour, lineWidth: isTarget ? 2.5 : 1.25 });
    pen.setLineDash(isTarget ? [] : "score" in other ? [2, 5] : [8, 4]);
    pen.beginPath();
    pen.moveTo(x, y);
    pen.lineTo(place[0], place[1]);
    pen.stroke();
    if ("score" in other && sea.camera.scale > 0.3)
      pen.fillText(Number(other.score).toFixed(2), place[0], place[1] - 14);
  }
  pen.setLineDash([]);
}
