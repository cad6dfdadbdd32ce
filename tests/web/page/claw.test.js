import assert from "node:assert/strict";
import { test } from "node:test";
import { countPixels, PHONE, POND, serve, until, visit } from "../stage.js";

async function visitClaw(t, options) {
  const visitor = await visit(t, `${(await serve(t, POND)).address}#claw`, options);
  await until("the machine shows", () => visitor.seen.frame);
  return { ...visitor, claw: () => visitor.seen.frame.claws[0] };
}

/** Waits until the carriage has stood still for a while, and returns its place. */
async function resting({ page, claw }) {
  return until("the carriage rests", async () => {
    const x = claw().cable[0];
    await page.waitForTimeout(400);
    return claw().cable[0] === x && x;
  });
}

test("a claw is aimed by a tap of a key and by a click, drops once, and starts again over the dolls", async (t) => {
  const visitor = await visitClaw(t);
  const { page, seen, errors, claw } = visitor;
  const start = await resting(visitor);
  await page.keyboard.press("ArrowRight");
  await until("the claw has moved", () => claw().cable[0] > start + 1);
  const { x, y, width, height } = await page.locator("#cabinet").boundingBox();
  await page.mouse.click(x + 0.66 * width, y + height / 2);
  const aim = await resting(visitor);
  assert.ok(aim > start + 15);

  // The second tap comes as soon as the button could close the claw.
  await page.evaluate(() => {
    const [grab, send] = [document.getElementById("grab"), WebSocket.prototype.send];
    globalThis.sent = [];
    WebSocket.prototype.send = function (text) {
      globalThis.sent.push(JSON.parse(text).type);
      send.call(this, text);
    };
    const observer = new MutationObserver(() => {
      grab.click();
      observer.disconnect();
    });
    observer.observe(grab, { childList: true });
    grab.click();
  });
  await page.locator("#winnings", { hasText: "in 1 try" }).waitFor();
  const machine = seen.machine;
  await page.click("#players [value=hand]");
  await page.click("#claws [value='1']");
  await until("the try has ended", () => seen.finished && claw().phase === "aim");
  assert.ok(seen.machine === machine && !(await page.evaluate("sent")).includes("close"));

  await page.keyboard.press("Space");
  await until("it drops again", () => claw().phase === "drop");
  assert.ok(Math.abs(claw().cable[0] - aim) < 3, `it drops at ${claw().cable[0]}, and not at ${aim}`);
  assert.deepEqual([errors, seen.refused], [[], undefined]);
});

test("Space works a focused control, and a drop just after choosing By hand is kept", async (t) => {
  const { page, seen, claw } = await visitClaw(t);
  await page.focus("#show-scores");
  await page.keyboard.press("Space");
  await page.waitForTimeout(500);
  assert.deepEqual([await page.isChecked("#show-scores"), claw().phase], [false, "aim"]);

  await page.focus("#players [value=random]");
  await page.keyboard.press("Space");
  await page.locator("#players [value=random][aria-pressed=true]").waitFor();
  await page.waitForTimeout(700);
  const machine = seen.machine;
  await page.click("#players [value=hand]");
  await page.keyboard.press("Space");
  await until(
    "the new machine drops",
    () => seen.machine !== machine && seen.frame.tick > 0 && claw().phase === "lift",
  );
  assert.equal(seen.refused, undefined);
});

test("greedy and the DQN play three claws, which fill a phone, and the mode is kept", async (t) => {
  const { page, seen, errors } = await visitClaw(t, PHONE);
  await page.click("#claws [value='3']");
  await until("three claws have targets", () => new Set(seen.frame.claws.map((claw) => claw.target ?? 0)).size === 3);
  assert.equal(await page.getAttribute("#players [value=greedy]", "aria-pressed"), "true");
  const box = await page.locator("#cabinet-frame").boundingBox();
  const isPink = (red, green) => red > 190 && green < 120;
  for (const share of [0.2, 0.5, 0.8]) {
    assert.ok((await countPixels(page, { ...box, y: box.y + share * box.height, height: 10 }, isPink)) > 50);
  }

  await page.click("#players [value=dqn]");
  await page.reload();
  await page.locator("#players [value=dqn][aria-pressed=true]").waitFor();
  seen.machine = undefined;
  await until("a machine starts", () => seen.machine?.bins.length === 3 || seen.frame.tick < 300);
  await until("the DQN has dropped a claw", () => seen.frame.claws.some((claw) => claw.cable[3] > 25));
  assert.deepEqual([errors, seen.frame.claws.length], [[], 3]);
});
