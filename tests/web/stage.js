// A real server, and real Chromium pages on it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const BINARY = process.env.CLAWFIN ?? fileURLToPath(new URL("../../target/debug/clawfin", import.meta.url));
const folders = process.env.PATH.split(delimiter);
const installed = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  folders.map((folder) => join(folder, name)),
);

/** Starts `clawfin serve` with a settings file, until the test ends. */
export async function serve(test, settings, port = 0) {
  const child = spawn(BINARY, ["serve", "--port", port, "--config", "-"], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  test.after(() => child.kill("SIGKILL"));
  child.stdin.end(settings);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => (await lines.next()).value.split(" ").at(-1);
  const [address, , operator] = [await next(), await next(), await next()];
  return { address, operator, stop: () => child.kill("SIGINT") && exited };
}

/** Opens a page. `seen` has the last binary frame and the last news of each type; `errors`, whatever the page logged. */
export async function visit(test, address, options = {}) {
  const executablePath = process.env.CHROMIUM ?? installed.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Chromium is not on PATH; install it, or set CHROMIUM");
  const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
  test.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 760, height: 520 }, ...options });
  const [seen, errors] = [{}, []];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      if (typeof payload === "string") seen[JSON.parse(payload).type] = JSON.parse(payload);
      else seen.bytes = new Uint8Array(payload).buffer;
    }),
  );
  await page.goto(address);
  return { page, seen, errors };
}

/** Tries `attempt` until it gives something, and returns that. */
export async function until(what, attempt, seconds = 90) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(40)) {
    const found = await attempt();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}
