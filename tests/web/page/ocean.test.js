import assert from "node:assert/strict";
import { test } from "node:test";
import { FOOD, KIND, PELLET, RADIUS, STRIDE, THREAT, X, Y } from "../../../crates/server/page/draw/shoal.js";
import { readFrame } from "../../../crates/server/page/frame.js";
import { Timeline } from "../../../crates/server/page/timeline.js";
import { countPixels, PHONE, POND, relay, serve, touchscreen, until, visit } from "../stage.js";

/** So wide that nobody reaches a wall. */
const OPEN_SEA = "count = 0\nbounds = { min = [0, 0], max = [90000, 90000] }";

/** The fish in a page's last frame, with its own first. */
function fishOf({ seen }) {
  const frame = seen.bytes && readFrame(seen.bytes, undefined);
  return Array.from(frame?.hasSubject ? frame.ids : [], (_, nth) => {
    const [x, y, radius, kind] = [X, Y, RADIUS, KIND].map((field) => frame.fish[nth * STRIDE + field]);
    return { x, y, radius, kind, id: frame.ids[nth], name: frame.names.get(nth) };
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

/** Waits until the page's own fish swims along these signs of x and y. */
async function swims(visitor, signs) {
  let last = fishOf(visitor)[0];
  await until(
    `it swims along ${signs}`,
    async () => {
      await visitor.page.waitForTimeout(150);
      const [from, to] = [last, fishOf(visitor)[0]];
      last = to;
      return [to.x - from.x, to.y - from.y].every(
        (way, axis) => (Math.abs(way) < 3 ? 0 : Math.sign(way)) === signs[axis],
      );
    },
    20,
  );
}

test("two pages see each other, and one steers to eat the other, who respawns", async (t) => {
  const { address } = await serve(t, POND);
  // A pointer on a fish keeps it still. Otherwise Ann would swim on, and feed, while Bob's page loads.
  const joinAndRest = async (name) => {
    const visitor = await join(t, address, name);
    const { x, y, width, height } = await visitor.page.locator("#ocean-sea").boundingBox();
    await visitor.page.mouse.move(x + width / 2, y + height / 2);
    return visitor;
  };
  const [ann, bob] = [await joinAndRest("Ann"), await joinAndRest("Bob")];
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
  await bob.page.evaluate(() => [1, 2].map(() => document.getElementById("respawn").click()));
  await bob.page.locator("text=You are 1 of 1").waitFor({ timeout: 20_000 });
  assert.equal(bob.seen.refused, undefined);
  assert.deepEqual([...ann.errors, ...bob.errors], []);
});

test("keys and the first finger steer, and the fish is drawn with its grace", async (t) => {
  const phone = await join(t, (await serve(t, OPEN_SEA)).address, "Cy", PHONE);
  await phone.page.locator("#grace", { hasText: /Safe for \d+ s/ }).waitFor();
  await phone.page.keyboard.down("ArrowLeft");
  await swims(phone, [-1, 0]);
  await phone.page.keyboard.up("ArrowLeft");
  const [touch, below] = [await touchscreen(phone.page), [195, 520]];
  await touch(below);
  await swims(phone, [0, 1]);
  await touch(below, [350, 374]);
  await touch(below);
  await phone.page.waitForTimeout(400);
  await swims(phone, [0, 1]);
  await touch();
  await swims(phone, [0, 0]);

  const isGold = (red, green, blue) => red > 190 && green > 140 && blue < 190;
  assert.ok((await countPixels(phone.page, { x: 180, y: 368, width: 30, height: 20 }, isGold)) > 40);
  await phone.page.locator("#grace").waitFor({ state: "hidden" });
});

test("the name has the focus and is kept, a fish follows the present pointer, and its own tab does nothing", async (t) => {
  const visitor = await visit(t, (await serve(t, OPEN_SEA)).address);
  const { page, seen } = visitor;
  await page.locator("#name:focus").waitFor();
  await page.keyboard.type("Eve");
  await page.reload();
  await page.mouse.move(20, 80);
  await page.click("text=Dive in");
  await until("it has a fish", () => seen.alive?.name === "Eve" && fishOf(visitor).length > 0);
  await swims(visitor, [1, 1]);
  const { id } = fishOf(visitor)[0];
  await page.click("nav >> text=Ocean");
  await swims(visitor, [-1, -1]);
  assert.deepEqual([fishOf(visitor)[0].id, await page.isVisible("#tally")], [id, true]);
});

test("a name made of HTML shows as text", async (t) => {
  const [{ address }, name] = [await serve(t, POND), "<img src=x onerror=f()>"];
  await join(t, address, name);
  const { page, errors } = await visit(t, address);
  assert.equal(await page.locator("#leaders bdi").textContent(), name);
  assert.equal(await page.locator("main img").count(), 0);
  assert.deepEqual(errors, []);
});

test("a fish is given back after a dropped connection, and a paused server is noticed", async (t) => {
  const server = await serve(t, OPEN_SEA);
  const network = await relay(t, server.address);
  const visitor = await join(t, network.address, "Dee");
  const [{ page, seen }, { id }] = [visitor, fishOf(visitor)[0]];
  network.cut();
  await until("it is back", () => seen.alive.resumed && fishOf(visitor)[0]?.id === id);
  await page.locator("#status").waitFor({ state: "hidden" });

  server.signal("SIGSTOP");
  await page.locator("#status", { hasText: "not answering" }).waitFor();
  server.signal("SIGCONT");
  await page.locator("#status").waitFor({ state: "hidden" });
  await until("it has the same fish", () => fishOf(visitor)[0]?.id === id);
});

test("the page says when the server has gone, and what was lost when it is back", async (t) => {
  const first = await serve(t, POND);
  const { page, seen } = await join(t, first.address, "Dee");
  assert.deepEqual(await first.stop(), [0, null]);
  await page.locator("#status", { hasText: "Reconnecting" }).waitFor();
  seen.alive = undefined;
  await serve(t, POND, new URL(first.address).port);
  assert.equal((await until("it has joined again", () => seen.alive)).name, "Dee");
  await page.locator("#status", { hasText: /lost, and with it your fish of size \d+ and your score/ }).waitFor();
});

test("the page keeps its seat while nobody has joined", async (t) => {
  const { page, seen } = await visit(t, (await serve(t, POND)).address);
  const hello = await until("it is greeted", () => seen.hello);
  const tick = () => (seen.bytes ? new DataView(seen.bytes).getUint32(4, true) : 0);
  const start = await until("it sees the ocean", tick);
  await until("a silent client would have been dropped", () => tick() > start + 24 * 60);
  assert.ok(seen.hello === hello && (await page.locator("#status").isHidden()));
});

test("without WebGL 2 the page says so, and offers no button", async (t) => {
  const before = () => {
    HTMLCanvasElement.prototype.getContext = () => null;
  };
  const { page } = await visit(t, (await serve(t, POND)).address, { before });
  await page.locator("#failure", { hasText: "WebGL 2" }).waitFor();
  assert.equal(await page.locator("button:visible").count(), 0);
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
