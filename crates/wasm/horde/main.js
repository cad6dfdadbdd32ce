// 50,000 agents chase the pointer through a town.

import init, { Crowd, FixedStep, TileMap } from "clawfin";
import { Application, Graphics, Particle, ParticleContainer } from "pixi.js";

const [AGENTS, WIDTH, HEIGHT, RADIUS] = [50_000, 480, 270, 0.4];
const WALL = 0;

/** A map with blocks of houses, which it also draws. @param {Graphics} picture */
function buildTown(picture) {
  const map = new TileMap(WIDTH, HEIGHT);
  for (let x = 10; x < WIDTH - 24; x += 26) {
    for (let y = 10; y < HEIGHT - 24; y += 26) {
      const [across, down] = [4 + ((x * 7 + y * 3) % 13), 4 + ((x * 5 + y * 11) % 17)];
      map.fill([x, y], [x + across - 1, y + down - 1], WALL);
      picture.rect(x, y, across, down);
    }
  }
  picture.fill(0x4d5466);
  return map;
}

async function play() {
  const app = new Application();
  await Promise.all([init(), app.init({ resizeTo: window, background: 0x11141a })]);
  document.body.append(app.canvas);

  const map = buildTown(app.stage.addChild(new Graphics()));
  const crowd = new Crowd(map);
  const field = crowd.addField([WIDTH / 2, HEIGHT / 2]);
  crowd.order(crowd.spawnMany(map.scatter(AGENTS, RADIUS, 1), { radius: RADIUS, speed: 10 }), { follow: field });
  crowd.finishPlanning();

  const texture = app.renderer.generateTexture(new Graphics().circle(8, 8, 8).fill(0x73cc59));
  const look = { texture, anchorX: 0.5, anchorY: 0.5, scaleX: RADIUS / 8, scaleY: RADIUS / 8 };
  const particles = Array.from({ length: AGENTS }, () => new Particle(look));
  const sprites = app.stage.addChild(new ParticleContainer({ texture, particles }));
  sprites.update();

  /** @param {PointerEvent} event */
  function place(event) {
    const { x, y } = app.stage.toLocal({ x: event.offsetX, y: event.offsetY });
    return [Math.min(x, WIDTH - 1), Math.min(y, HEIGHT - 1)];
  }
  app.canvas.addEventListener("pointermove", (event) => crowd.setGoal(field, place(event)));
  app.canvas.addEventListener("pointerdown", (event) => crowd.blast(place(event), 16));

  const [clock, score] = [new FixedStep(60, 2), /** @type {HTMLElement} */ (document.querySelector("#score"))];
  let tickMs = 0;
  app.ticker.add(({ elapsedMS }) => {
    // A slow machine plays in slow motion, and does not fall ever further behind.
    for (let due = clock.advance(elapsedMS / 1000); due > 0; due--) {
      const start = performance.now();
      crowd.step();
      crowd.despawnMany(crowd.events().blasted.agent);
      tickMs += (performance.now() - start - tickMs) / Math.min(crowd.ticks, 30);
    }
    const [count, { blend }] = [crowd.length, clock];
    score.textContent = `${count} left · tick ${crowd.ticks} · ${tickMs.toFixed(1)} ms`;
    app.stage.scale.set(Math.min(app.screen.width / WIDTH, app.screen.height / HEIGHT));
    if (particles.length > count) {
      particles.length = count;
      sprites.update();
    }
    // These are the engine's own memory, so nothing calls the engine until they have been read.
    const { xs, ys, previousPositions: from } = crowd.views();
    for (let row = 0; row < count; row++) {
      particles[row].x = from[2 * row] + (xs[row] - from[2 * row]) * blend;
      particles[row].y = from[2 * row + 1] + (ys[row] - from[2 * row + 1]) * blend;
    }
  });
}

play();
