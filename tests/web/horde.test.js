// The PixiJS example, in a project of its own that installs the packed tarball.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { preview } from "vite";
import { until, visit } from "./stage.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

test("50,000 agents walk, show, and die to a bomb", async (test) => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "clawfin-")));
  test.after(() => rmSync(root, { recursive: true }));
  const run = (command, ...words) => `${execFileSync(command, words, { cwd: root })}`.trim();
  for (const file of ["package.json", "index.html", "main.js"]) {
    cpSync(here(`../../crates/wasm/horde/${file}`), join(root, file));
  }
  const tarball = run("npm", "pack", "--silent", here("../../target/web/clawfin"));
  run("npm", "install", "--prefer-offline", "--no-audit", `./${tarball}`);
  run(here("node_modules/.bin/tsc"), ..."--allowJs --checkJs --noEmit --strict --skipLibCheck main.js".split(" "));
  run("npm", "run", "build");

  const server = await preview({ root, logLevel: "warn", preview: { host: "127.0.0.1", port: 0 } });
  test.after(() => server.close());
  const { page, errors } = await visit(test, server.resolvedUrls.local[0]);
  const score = async () => (await page.textContent("#score")).match(/\d+/g)?.map(Number) ?? [];
  await until("it has run or failed", async () => errors.length > 0 || (await score())[1] > 5);
  assert.deepEqual([errors, (await score())[0]], [[], 50_000]);

  const picture = [...(await page.screenshot())];
  const green = await page.evaluate(async (bytes) => {
    const pen = new OffscreenCanvas(760, 520).getContext("2d");
    pen.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
    return pen.getImageData(0, 0, 760, 520).data.filter((red, at, all) => at % 4 === 0 && all[at + 1] > red + 40)
      .length;
  }, picture);
  assert.ok(green > 20_000, `${green} pixels show an agent`);

  await page.mouse.click(370, 210);
  await until("the bomb has killed", async () => (await score())[0] < 50_000);
  assert.deepEqual(errors, []);
});
