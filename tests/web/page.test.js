import assert from "node:assert/strict";
import { test } from "node:test";
import { FOOD, KIND, PELLET, RADIUS, STRIDE, THREAT, X, Y } from "../../crates/server/page/draw/shoal.js";
import { readFrame } from "../../crates/server/page/frame.js";
import { Timeline } from "../../crates/server/page/timeline.js";
import { serve, until, visit } from "./stage.js";

/** Nothing but players, and rich food for whoever goes to get it. */
const POND = `count = 0
bounds = { min = [0, 0], max = [600, 450] }
rules.zones = []
rules.difficulty.enabled = false
rules.species = [{}, { count = 5, radius = 3, speed = 0, eats = false, food_value = 30 }]`;
const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

/** The fish in a page's last frame, with its own first. */
function fishOf({ seen }) {
  const frame = seen.bytes && readFrame(seen.bytes, undefined);
  return Array.from(frame?.hasSubject ? frame.ids : [], (_, nth) => {
    const [x, y, radius, kind] = [X, Y, RADIUS, KIND].map((field) => frame.fish[nth * STRIDE + field]);
    return { x, y, radius, kind, name: frame.names.get(nth) };
  });
}

async function join(t, address, name, options) {
  const visitor = await visit(t, address, options);
  await until("the ocean shows", () => visitor.seen.bytes);
  await visitor.page.fill("#name", name);
  await visitor.page.click("text=Dive in");
  await until("it has a fish", () => fishOf(visitor).length > 0);
  return visitor;
}

/** Points the mouse from the page's own fish at the nearest that it `wants`. */
async function hunt(visitor, wants) {
  const [own, ...others] = fishOf(visitor);
  const prey = others.find(wants);
  const { x, y, width, height } = await visitor.page.locator("#ocean-sea").boundingBox();
  const angle = prey ? Math.atan2(prey.y - own.y, prey.x - own.x) : 0;
  await visitor.page.mouse.move(x + width / 2 + 90 * Math.cos(angle), y + height / 2 + 90 * Math.sin(angle));
}

/** How many pixels of a part of the page pass a test of their colour. */
async function countPixels(page, clip, passes) {
  const picture = (await page.screenshot({ clip })).toString("base64");
  const blank = await page.context().browser().newPage();
  return blank.evaluate(`(async () => {
    const image = await createImageBitmap(await (await fetch("data:image/png;base64,${picture}")).blob());
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return data.filter((_, at) => at % 4 === 0 && (${passes})(data[at], data[at + 1], data[at + 2])).length;
  })()`);
}

test("two pages see each other, and one steers to eat the other, who respawns", async (t) => {
  const { address } = await serve(t, POND);
  const [ann, bob] = [await join(t, address, "Ann"), await join(t, address, "Bob")];
  // A pointer on a fish keeps it still.
  const { x, y, width, height } = await bob.page.locator("#ocean-sea").boundingBox();
  await bob.page.mouse.move(x + width / 2, y + height / 2);
  const sees = (visitor, name) => fishOf(visitor).find((fish) => fish.name === name);
  await until("each sees the other", () => sees(ann, "Bob") && sees(bob, "Ann"));
  await bob.page.locator("#leaders li", { hasText: "Ann" }).waitFor();

  await until(
    "Ann has outgrown Bob",
    async () => bob.seen.died || sees(ann, "Bob")?.kind === FOOD || hunt(ann, (fish) => fish.kind === PELLET),
  );
  await until("Bob sees her as a threat", () => bob.seen.died || sees(bob, "Ann")?.kind === THREAT);
  await until("Bob is eaten", async () => bob.seen.died || hunt(ann, (fish) => fish.name === "Bob"));
  await bob.page.locator("text=Ann ate you").waitFor();
  await until("Ann's score shows", async () => Number((await ann.page.textContent("#score")).replace(",", "")) > 300);

  await ann.page.goto("about:blank");
  await bob.page.click("text=Swim again");
  await bob.page.locator("text=You are 1 of 1").waitFor();
  assert.deepEqual([...ann.errors, ...bob.errors], []);
});

test("keys and touch steer, and the fish are drawn", async (t) => {
  const phone = await join(t, (await serve(t, POND)).address, "Cy", PHONE);
  await phone.page.keyboard.down("ArrowLeft");
  await until("it is at the left wall", () => fishOf(phone)[0].x < 40);
  await phone.page.keyboard.up("ArrowLeft");
  const screen = await phone.page.context().newCDPSession(phone.page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 195, y: 520 }] });
  await until("it is at the bottom", () => fishOf(phone)[0].y > 410);

  const isGold = (red, green, blue) => red > 190 && green > 140 && blue < 170;
  assert.ok((await countPixels(phone.page, { x: 180, y: 368, width: 30, height: 20 }, isGold)) > 40);
});

test("a name made of HTML shows as text", async (t) => {
  const [{ address }, name] = [await serve(t, POND), "<img src=x onerror=f()>"];
  await join(t, address, name);
  const { page, errors } = await visit(t, address);
  assert.equal(await page.locator("#leaders bdi").textContent(), name);
  assert.equal(await page.locator("main img").count(), 0);
  assert.deepEqual(errors, []);
});

test("a claw is played by hand, and then by greedy and the DQN with three claws", async (t) => {
  const { page, seen, errors } = await visit(t, `${(await serve(t, POND)).address}#claw`);
  const start = (await until("the machine shows", () => seen.frame)).claws[0].cable[0];
  await page.keyboard.down("ArrowRight");
  await until("the claw has moved", () => seen.frame.claws[0].cable[0] > start + 5);
  await page.keyboard.up("ArrowRight");
  const { x, y, width, height } = await page.locator("#cabinet").boundingBox();
  await page.mouse.click(x + 0.66 * width, y + height / 2);
  await page.click("#grab");
  await until("it has gone down", () => seen.frame.claws[0].cable[3] > 25);
  assert.ok(seen.frame.claws[0].cable[0] > start + 20, "it drops at the aim");
  await page.locator("#winnings", { hasText: "in 1 try" }).waitFor({ timeout: 60_000 });

  await page.click("#claws [value='3']");
  await until("three claws have targets", () => new Set(seen.frame.claws.map((claw) => claw.target ?? 0)).size === 3);
  assert.equal(await page.getAttribute("#players [value=greedy]", "aria-pressed"), "true");

  await page.click("#players [value=dqn]");
  await page.locator("#players [value=dqn][aria-pressed=true]").waitFor();
  await until("a new machine starts", () => seen.frame.claws.every((claw) => claw.cable[3] < 25));
  await until("the DQN has dropped a claw", () => seen.frame.claws.some((claw) => claw.cable[3] > 25));
  assert.deepEqual(errors, []);
});

test("the observatory thins a wide view, explains a fish, and lets only the operator switch backends", async (t) => {
  const { address, operator } = await serve(t, "count = 100000");
  const { page, seen, errors } = await visit(t, `${address}#observatory`);
  await page.click("text=R*-tree");
  await page.locator("#status", { hasText: "Only the operator" }).waitFor();
  assert.equal((await until("a report comes", () => seen.report)).backend, "grid");

  await page.goto(operator);
  await page.click("text=R*-tree");
  await page.locator("#backends [value=rtree][aria-pressed=true]").waitFor();
  assert.equal(new URL(page.url()).hash, "#observatory");
  await page.check("#show-index");
  await until("the index is overlaid", () => seen.index?.regions.length > 10);
  await until("a fish is explained", async () => {
    await page.mouse.click(400 + 150 * Math.random(), 350 + 80 * Math.random());
    await page.waitForTimeout(400);
    return page.locator("#why-facts", { hasText: "sees 200" }).isVisible();
  });

  await page.click("text=Whole ocean");
  await page.locator("#sampling", { hasText: /Thinned: showing [23]\d,\d\d\d of the 100,000/ }).waitFor();
  assert.deepEqual(errors, []);
});

test("the page says when the server has gone, and plays on when it is back", async (t) => {
  const first = await serve(t, POND);
  const { page, seen } = await join(t, first.address, "Dee");
  assert.deepEqual(await first.stop(), [0, null]);
  await page.locator("#status", { hasText: "Reconnecting" }).waitFor();
  seen.alive = undefined;
  await serve(t, POND, new URL(first.address).port);
  assert.equal((await until("it has joined again", () => seen.alive)).name, "Dee");
  await page.locator("#status").waitFor({ state: "hidden" });
});

test("the page keeps its seat while nobody has joined", async (t) => {
  const { page, seen } = await visit(t, (await serve(t, POND)).address);
  const hello = await until("it is greeted", () => seen.hello);
  const tick = () => (seen.bytes ? new DataView(seen.bytes).getUint32(4, true) : 0);
  const start = await until("it sees the ocean", tick);
  await until("a silent client would have been dropped", () => tick() > start + 24 * 60);
  assert.ok(seen.hello === hello && (await page.locator("#status").isHidden()));
});

test("motion is even at any frame rate, though frames arrive unevenly", () => {
  for (const rate of [30, 60, 144]) {
    const [timeline, places] = [new Timeline(), []];
    for (let [now, sent] = [0, 0]; now < 6000; now += 1000 / rate) {
      for (; 50 * sent + ((sent * 7) % 30) <= now; sent++)
        timeline.add({ tick: 3 * sent }, 50 * sent + ((sent * 7) % 30));
      const { from, to, blend } = timeline.at(now);
      if (now > 2000) places.push(from.tick + blend * (to.tick - from.tick));
    }
    const speeds = places.slice(1).map((place, nth) => ((place - places[nth]) * rate) / 60);
    assert.ok(
      Math.min(...speeds) > 0.85 && Math.max(...speeds) < 1.15,
      `${rate}: ${Math.min(...speeds)} to ${Math.max(...speeds)}`,
    );
  }
});
