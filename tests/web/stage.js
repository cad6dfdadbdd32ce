// A real server, and real pages on it: in Chromium, or with BROWSER=firefox in Firefox.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const BINARY = process.env.CLAWFIN ?? fileURLToPath(new URL("../../target/debug/clawfin", import.meta.url));
const IS_FIREFOX = process.env.BROWSER === "firefox";

export const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };
/** Nothing but players, and rich food for whoever goes to get it. */
export const POND = `count = 0
bounds = { min = [0, 0], max = [600, 450] }
rules.grace_ticks = 0
rules.zones = []
rules.difficulty.enabled = false
rules.species = [{}, { count = 5, radius = 3, speed = 0, eats = false, food_value = 30 }]`;

/** Starts `clawfin serve` with a settings file, until the test ends. */
export async function serve(test, settings, port = 0) {
  const child = spawn(BINARY, ["serve", "--port", port, "--config", "-"], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  test.after(() => child.kill("SIGKILL"));
  child.stdin.end(settings);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => (await lines.next()).value.split(" ").at(-1);
  const [address, , operator] = [await next(), await next(), await next()];
  return { address, operator, signal: (name) => child.kill(name), stop: () => child.kill("SIGINT") && exited };
}

/** Passes connections on to a server. `cut` breaks them all, as a bad network does. */
export async function relay(test, address) {
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(new URL(address).port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const cut = () => sockets.splice(0).map((socket) => socket.destroy());
  test.after(() => server.close() && cut());
  return { address: `http://127.0.0.1:${server.address().port}/`, cut };
}

function launch() {
  const [variable, names] = IS_FIREFOX
    ? ["FIREFOX", ["firefox-esr", "firefox"]]
    : ["CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]];
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env[variable] ?? paths.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`${names[0]} is not on PATH; install it, or set ${variable}`);
  return IS_FIREFOX
    ? firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs: { "webgl.force-enabled": true } })
    : chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
}

let browser;
after(async () => (await browser)?.close());

/** Runs in a page. Of a large frame, only the start is passed on. */
function spy() {
  globalThis.WebSocket = class extends WebSocket {
    constructor(address) {
      super(address);
      this.addEventListener("message", ({ data }) => {
        globalThis.heard(
          typeof data === "string" ? data : [btoa(String.fromCharCode(...new Uint8Array(data.slice(0, 1400))))],
        );
      });
    }
  };
}

/**
 * Opens a page. `seen` has the last binary frame and the last news of each type; `errors`, whatever the page logged.
 * `options.before` runs in the page ahead of its own scripts.
 */
export async function visit(test, address, { before = () => {}, ...options } = {}) {
  browser ??= launch();
  const page = await (await browser).newPage({ viewport: { width: 760, height: 520 }, ...options });
  test.after(() => page.close());
  const [seen, errors] = [{}, []];
  // In Firefox, Playwright adds a style for each screenshot, which the page's security policy refuses.
  const note = (text) => (IS_FIREFOX && text.includes("style-src-elem")) || errors.push(text);
  page.on("pageerror", (error) => note(error.message));
  page.on("console", (message) => message.type() === "error" && note(message.text()));
  await page.exposeFunction("heard", (data) => {
    if (typeof data === "string") seen[JSON.parse(data).type] = JSON.parse(data);
    else seen.bytes = new Uint8Array(Buffer.from(data[0], "base64")).buffer;
  });
  for (const script of [spy, before]) await page.addInitScript(script);
  await page.goto(address);
  return { page, seen, errors };
}

/** Returns a function that puts fingers at these pixels, and lifts those after them. */
export async function touchscreen(page) {
  const session = IS_FIREFOX ? undefined : await page.context().newCDPSession(page);
  let last = [];
  return async (...places) => {
    const points = places.map(([x, y], id) => ({ x, y, id }));
    const lifted = last.slice(points.length);
    const type = lifted.length > 0 ? "touchEnd" : points.length > last.length ? "touchStart" : "touchMove";
    const touchPoints = { touchEnd: lifted, touchStart: points.slice(last.length), touchMove: points }[type];
    last = points;
    if (session)
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: type === "touchEnd" ? lifted : points });
    else await page.evaluate(imitateTouch, { type, touchPoints });
  };
}

/** Playwright cannot hold a finger down in Firefox, so there the page gets the events that one would cause. */
function imitateTouch({ type, touchPoints }) {
  Element.prototype.setPointerCapture = () => {};
  const name = { touchStart: "pointerdown", touchMove: "pointermove", touchEnd: "pointerup" }[type];
  for (const { x, y, id } of touchPoints) {
    const details = { bubbles: true, pointerType: "touch", pointerId: 100 + id, clientX: x, clientY: y };
    document.elementFromPoint(x, y).dispatchEvent(new PointerEvent(name, details));
  }
}

/** How many pixels of a part of the page pass a test of their colour. */
export async function countPixels(page, clip, passes) {
  const picture = (await page.screenshot({ clip })).toString("base64");
  return page.evaluate(`(async () => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob("${picture}"), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return data.filter((_, at) => at % 4 === 0 && (${passes})(data[at], data[at + 1], data[at + 2])).length;
  })()`);
}

/** Tries `attempt` until it gives something, and returns that. */
export async function until(what, attempt, seconds = 90) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(40)) {
    const found = await attempt();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}
