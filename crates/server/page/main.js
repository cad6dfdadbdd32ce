// Shows one of the views, by the address's fragment.

import { claw } from "./claw.js";
import { byId, notify, show, write } from "./dom.js";
import { horde } from "./horde.js";
import { persist, remember } from "./memory.js";
import { observatory } from "./observatory.js";
import { ocean } from "./ocean.js";

/**
 * Starts a view, which stops when the signal aborts. It returns what draws a frame.
 * @typedef {(signal: AbortSignal) => (now: number) => void} View
 */

/** @type {Map<string, View>} */
const VIEWS = new Map([
  ["ocean", ocean],
  ["horde", horde],
  ["observatory", observatory],
  ["claw", claw],
]);

let current = new AbortController();
let shown = "";
/** @type {(now: number) => void} */
let draw = () => {};

function route() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [name, view] = [...VIEWS].find(([name]) => fragment.has(name)) ?? ["ocean", ocean];
  // The token leaves the address, so that a shared link or a screenshot does not give it away.
  const token = fragment.get("token");
  if (token) {
    byId("token", HTMLInputElement).value = token;
    remember("token", token);
    history.replaceState(null, "", `#${name}`);
  }
  if (name !== shown) start(name, view);
}

/** @param {string} name @param {View} view */
function start(name, view) {
  shown = name;
  for (const other of VIEWS.keys()) {
    show(other, other === name);
    const tab = document.querySelector(`nav a[href="#${other}"]`);
    if (tab) tab.ariaCurrent = other === name ? "page" : null;
  }
  current.abort();
  current = new AbortController();
  draw = () => {};
  notify("");
  show("failure", false);
  try {
    draw = view(current.signal);
  } catch (error) {
    // None of its controls would work.
    show(name, false);
    write("failure", error instanceof Error ? error.message : String(error));
    show("failure", true);
  }
}

/** @param {number} now */
function animate(now) {
  requestAnimationFrame(animate);
  draw(now);
}

for (const id of ["name", "token"]) persist(byId(id, HTMLInputElement));
addEventListener("hashchange", route);
route();
requestAnimationFrame(animate);
