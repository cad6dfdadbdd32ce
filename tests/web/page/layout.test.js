import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, POND, serve, until, visit } from "../stage.js";

/** Runs in a page: the controls that are off the screen, covered, or too small for a finger. */
function misfits() {
  const controls = [...document.querySelectorAll("nav a, button, label, summary, #name, .card")];
  const isUnfit = (control) => {
    const { left, top, right, bottom, width, height } = control.getBoundingClientRect();
    const isCut = left < 0 || top < 0 || right > innerWidth + 0.5 || bottom > innerHeight + 0.5;
    const isCovered = !control.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    return isCut || isCovered || Math.min(width, height) < 43.5 || control.scrollHeight > control.clientHeight + 2;
  };
  return controls
    .filter((control) => control.checkVisibility() && isUnfit(control))
    .map(({ outerHTML }) => outerHTML.slice(0, 60));
}

for (const [width, height] of [
  [802, 293],
  [320, 568],
]) {
  test(`every view fits a screen of ${width} × ${height}, and its help speaks of touch`, async (t) => {
    const { page } = await visit(t, (await serve(t, POND)).address, { ...PHONE, viewport: { width, height } });
    for (const view of ["ocean", "horde", "observatory", "claw"]) {
      await page.click(`nav [href="#${view}"]`);
      await page.locator(`#${view}`, { hasText: /touch|tap/i }).waitFor();
      assert.deepEqual(await page.evaluate(misfits), [], view);
    }
  });
}

test("with five players on a phone, panels cover under a tenth of the water", async (t) => {
  const { address } = await serve(t, "count = 0\nrules.grace_ticks = 0\nrules.versus = false");
  const { page, seen } = await visit(t, address, { ...PHONE, viewport: { width: 320, height: 568 } });
  await page.click("text=Dive in");
  await page.evaluate(() => {
    for (const name of ["Bartholomew the Great", "Cy", "Dee", "Eve"]) {
      const socket = new WebSocket(`ws://${location.host}/v1/ocean`);
      socket.onopen = () => socket.send(JSON.stringify({ type: "join", name }));
    }
  });
  await until("all have joined", () => seen.leaders?.alive === 5);
  await page.locator("#rank", { hasText: "of 5" }).waitFor();
  const area = async (id) =>
    page
      .locator(id)
      .boundingBox()
      .then(({ width, height }) => width * height);
  const panels = await Promise.all(["#tally", "#board", "#minimap"].map(area));
  const share = panels.reduce((a, b) => a + b) / (await area("#ocean-sea"));
  assert.ok(share < 0.1, `${share}`);
});
