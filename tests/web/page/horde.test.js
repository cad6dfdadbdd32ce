import assert from "node:assert/strict";
import { test } from "node:test";
import { countPixels, POND, serve, until, visit } from "../stage.js";

test("100,000 agents show, and the visitor leads, walls in and shoots them", async (t) => {
  const { page, seen, errors } = await visit(t, `${(await serve(t, POND)).address}#horde`);
  await page.locator("#agents", { hasText: "100,000" }).waitFor();
  assert.ok(Number(await page.textContent("#horde-time")) > 0);
  const town = await page.locator("#horde-town").boundingBox();
  const [x, y] = [town.x + town.width / 2, town.y + town.height / 2];
  const isAgent = (red, green, blue) => Math.max(red, green) > blue + 10;
  await until("agents are drawn", async () => (await countPixels(page, town, isAgent)) > 30_000);

  await page.mouse.click(x + 40, y);
  await until("the goal has moved", () => new DataView(seen.bytes).getFloat32(24, true) > 340);

  const square = { x: x - 25, y: y - 25, width: 30, height: 50 };
  const isWall = (red, green, blue) => Math.hypot(red - 78, green - 99, blue - 128) < 6;
  for (const [tool, isDone] of [
    ["Wall", (walls) => walls > 100],
    ["Erase", (walls) => walls < 30],
  ]) {
    await page.click(`#tools >> text=${tool}`);
    await page.mouse.move(x - 10, y - 25);
    await page.mouse.down();
    await page.mouse.move(x - 10, y + 25);
    await page.mouse.up();
    await until(`${tool} has worked`, async () => isDone(await countPixels(page, square, isWall)));
  }

  await page.click("#tools >> text=Fire");
  await page.mouse.click(x - 100, y);
  await page.locator("#kills", { hasText: /[1-9]/ }).waitFor();

  const isWhite = (red, green, blue) => Math.min(red, green, blue) > 150;
  const before = await countPixels(page, town, isWhite);
  await page.check("#show-flow");
  await until("the arrows show", async () => (await countPixels(page, town, isWhite)) > before + 1000);
  assert.deepEqual(errors, []);
});
