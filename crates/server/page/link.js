// A socket to the server, which comes back by itself.

import { notify } from "./dom.js";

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
  let [failures, retry] = [0, 0];

  /** @param {MessageEvent<string | ArrayBuffer>} event */
  function receive({ data }) {
    if (typeof data !== "string") return onFrame?.(data);
    const news = JSON.parse(data);
    if (news.type === "hello") {
      failures = 0;
      notify("");
    }
    if (news.type === "refused") notify(sentence(news.message), 4000);
    onNews(news);
  }

  /** @param {CloseEvent} event */
  function lost({ reason }) {
    notify(`${sentence(reason || "no connection to the server")} Reconnecting…`);
    retry = setTimeout(open, Math.min(250 * 2 ** failures++, 3000) * (1 + Math.random() / 2));
  }

  function open() {
    socket = new WebSocket(address);
    socket.binaryType = "arraybuffer";
    socket.addEventListener("message", receive, { signal });
    socket.addEventListener("close", lost, { signal });
  }

  open();
  signal.addEventListener("abort", () => {
    clearTimeout(retry);
    socket.close();
  });
  return (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
}

/** @param {string} text */
function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
