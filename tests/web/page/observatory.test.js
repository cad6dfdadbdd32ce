import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, serve, touchscreen, until, visit } from "../stage.js";

/** Fish of one size, which never eat each other. */
const PEACE = "count = 2000\nrules.zones = []\nrules.newcomers = [{ from = 1, to = 1 }]";

function pickAny(page, [x, y]) {
  return until("a fish is explained", async () => {
    await page.mouse.click(x + 100 * Math.random(), y + 80 * Math.random());
    await page.waitForTimeout(500);
    return page.locator("#why-facts", { hasText: "sees 200" }).isVisible();
  });
}

test("the observatory thins a wide view, and lets only the operator switch backends", async (t) => {
  const { address, operator } = await serve(t, "count = 100000");
  const { page, seen, errors } = await visit(t, `${address}#observatory`);
  await page.click("text=R*-tree");
  await page.locator("#status", { hasText: "Only the operator" }).waitFor();
  assert.equal((await until("a report comes", () => seen.report)).backend, "grid");

  await page.goto(operator);
  await until("the token has left the address", () => page.evaluate("location.hash === '#observatory'"));
  await page.reload();
  await page.click("text=R*-tree");
  await page.locator("#backends [value=rtree][aria-pressed=true]").waitFor();
  await page.check("#show-index");
  await until("the index is overlaid", () => seen.index?.regions.length > 10);

  await page.click("text=Whole ocean");
  await page.locator("#sampling", { hasText: /Thinned: showing [23]\d,\d\d\d of the 100,000/ }).waitFor();
  assert.deepEqual(errors, []);
});

test("it counts the fish on screen, follows one through a pinch, and lets it go on Escape", async (t) => {
  const { page, seen } = await visit(t, `${(await serve(t, PEACE)).address}#observatory`, PHONE);
  await page.locator("#sampling", { hasText: "Showing all" }).waitFor();
  const counted = Number((await page.textContent("#sampling")).match(/\d+/)[0]);
  const inFrame = new DataView(seen.bytes).getUint16(2, true);
  assert.ok(Math.abs(counted / inFrame - 1 / 1.3 ** 2) < 0.15, `${counted} of ${inFrame}`);
  await page.click("#population");
  await page.locator("#phases").waitFor();
  await page.click("#population");

  await pickAny(page, [60, 130]);
  const touch = await touchscreen(page);
  await touch([60, 150]);
  await touch([60, 150], [100, 190]);
  await touch([20, 130], [230, 330]);
  await touch([20, 130]);
  await touch();
  await until(
    "the view is centred on the fish again",
    () => {
      const frame = new DataView(seen.bytes);
      return Math.hypot(frame.getInt16(34, true), frame.getInt16(36, true)) * frame.getFloat32(20, true) < 40;
    },
    20,
  );
  await page.keyboard.press("Escape");
  await page.locator("#why").waitFor({ state: "hidden" });
});

test("it says when the picked fish is eaten", async (t) => {
  const frenzy = "count = 3000\nbounds = { min = [0, 0], max = [2000, 1500] }\nrules.growth = 0";
  const { page, seen } = await visit(t, `${(await serve(t, frenzy)).address}#observatory`);
  await until("a picked fish is eaten", async () => {
    await page.mouse.click(300 + 100 * Math.random(), 350 + 80 * Math.random());
    await page.waitForTimeout(1500);
    return page.locator("#why-title", { hasText: `Fish ${seen.picked?.lost} was eaten` }).isVisible();
  });
});
