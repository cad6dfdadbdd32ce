// Shows one of the three views, by the address's fragment.

import { claw } from "./claw.js";
import { byId, notify } from "./dom.js";
import { observatory } from "./observatory.js";
import { ocean } from "./ocean.js";

/**
 * Starts a view, which stops when the signal aborts. It returns what draws a frame.
 * @typedef {(signal: AbortSignal) => (now: number) => void} View
 */

/** @type {Map<string, View>} */
const VIEWS = new Map([
  ["ocean", ocean],
  ["observatory", observatory],
  ["claw", claw],
]);

let current = new AbortController();
/** @type {(now: number) => void} */
let draw = () => {};

function route() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [name, view] = [...VIEWS].find(([name]) => fragment.has(name)) ?? ["ocean", ocean];
  // The token leaves the address, so that a shared link or a screenshot does not give it away.
  const token = fragment.get("token");
  if (token) {
    byId("token", HTMLInputElement).value = token;
    history.replaceState(null, "", `#${name}`);
  }
  for (const other of VIEWS.keys()) {
    byId(other, HTMLElement).hidden = other !== name;
    const tab = document.querySelector(`nav a[href="#${other}"]`);
    if (tab) tab.ariaCurrent = other === name ? "page" : null;
  }
  current.abort();
  current = new AbortController();
  draw = () => {};
  notify("");
  try {
    draw = view(current.signal);
  } catch (error) {
    notify(error instanceof Error ? error.message : String(error));
  }
}

/** @param {number} now */
function animate(now) {
  requestAnimationFrame(animate);
  draw(now);
}

addEventListener("hashchange", route);
route();
requestAnimationFrame(animate);
