// A socket to the server, which says when that falls silent, and comes back by itself.

import { notify } from "./dom.js";

/** Every room sends something several times a second. After this many ms of silence the page says so. */
const QUIET = 2500;
/** After this many it tries a new connection. */
const DEAD = 8000;
/** A close code of our own. With the usual ones, the server would take it that the player has left. */
const COMING_BACK = 4000;

/**
 * Connects to one of the server's rooms until `signal` aborts, and returns a function that sends to it. Each
 * connection starts with a `hello`.
 * @template {{type: string}} News
 * @param {string} room
 * @param {AbortSignal} signal
 * @param {(news: News) => void} onNews
 * @param {(bytes: ArrayBuffer) => void} [onFrame]
 * @returns {(request: object) => void}
 */
export function connect(room, signal, onNews, onFrame) {
  const address = new URL(`v1/${room}`, location.href.replace(/^http/, "ws"));
  /** @type {WebSocket} */
  let socket;
  let [failures, timer, isTroubled] = [0, 0, false];

  /** @param {number} ms @param {() => void} action */
  function after(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  /** @param {string} text */
  function complain(text) {
    isTroubled = true;
    notify(text);
  }

  function worry() {
    complain("The server is not answering. Waiting…");
    after(DEAD - QUIET, () => {
      socket.onmessage = socket.onclose = null;
      socket.close(COMING_BACK);
      open();
    });
  }

  /** @param {MessageEvent<string | ArrayBuffer>} event */
  function receive({ data }) {
    if (isTroubled) notify("");
    [failures, isTroubled] = [0, false];
    after(QUIET, worry);
    if (typeof data === "string") onNews(JSON.parse(data));
    else onFrame?.(data);
  }

  /** @param {CloseEvent} event */
  function lost({ reason }) {
    complain(`${sentence(reason || "no connection to the server")} Reconnecting…`);
    after(Math.min(250 * 2 ** failures++, 3000) * (1 + Math.random() / 2), open);
  }

  function open() {
    socket = new WebSocket(address);
    Object.assign(socket, { binaryType: "arraybuffer", onmessage: receive, onclose: lost });
    after(QUIET, worry);
  }

  open();
  signal.addEventListener("abort", () => {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
  });
  return (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
}

/** @typedef {{type: "refused", message: string}} Refusal */

/** Shows why the server turned a request down. @param {Refusal} refusal */
export function explainRefusal({ message }) {
  notify(sentence(message), 4000);
}

/** @param {string} text */
function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
