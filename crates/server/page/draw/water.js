// Draws the water: its zones, its walls, and specks that show motion where there are no fish.

/**
 * @typedef {[number, number, number, number]} Box Left, top, right and bottom.
 * @typedef {{name: string, area: Box, cap: number}} Zone
 * @typedef {{bounds: Box, zones: Zone[]}} Waters
 */

const BEYOND = "#020c18";
const SHADES = [
  ["#1583a3", "#0f648c"],
  ["#0d5485", "#093765"],
  ["#08264f", "#040f2b"],
  ["#33307a", "#1b1a4d"],
];
/** Larger caps are no caps. */
const HUGE = 1e9;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Waters} waters
 * @param {import("./viewport.js").Camera} camera
 */
export function drawZones(pen, { bounds, zones }, camera) {
  const { clientWidth: width, clientHeight: height } = pen.canvas;
  pen.fillStyle = BEYOND;
  pen.fillRect(0, 0, width, height);
  [bounds, ...zones.map((zone) => zone.area)].forEach((area, nth) => {
    const [left, top, right, bottom] = onScreen(area, camera, pen.canvas);
    const [[light, dark], shade] = [
      SHADES[nth === 0 ? 1 : (nth - 1) % SHADES.length],
      pen.createLinearGradient(0, top, 0, bottom),
    ];
    shade.addColorStop(0, light);
    shade.addColorStop(1, dark);
    pen.fillStyle = shade;
    const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
    pen.fillRect(x, y, Math.max(Math.min(right, width) - x, 0), Math.max(Math.min(bottom, height) - y, 0));
  });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Waters} waters
 * @param {import("./viewport.js").Camera} camera
 * @param {number} now
 */
export function drawWater(pen, waters, camera, now) {
  drawZones(pen, waters, camera);
  // Both are for a view among the fish, and fade from a distant one.
  const nearness = Math.min(camera.scale * 3 - 0.9, 1);
  if (nearness > 0) {
    pen.globalAlpha = nearness;
    drawLight(pen, camera, now);
    drawSpecks(pen, camera, now);
    pen.globalAlpha = 1;
  }
}

/**
 * Names each zone under its upper edge, and over its lower one too if that is all that shows.
 * @param {CanvasRenderingContext2D} pen
 * @param {Waters} waters
 * @param {import("./viewport.js").Camera} camera
 */
export function nameZones(pen, { zones }, camera) {
  for (const zone of zones) {
    const [left, top, right, bottom] = onScreen(zone.area, camera, pen.canvas);
    const middle = (Math.max(left, 0) + Math.min(right, pen.canvas.clientWidth)) / 2;
    const y = top > -20 ? top + 20 : bottom - 10;
    if (bottom - top > 40 && left < middle && y < pen.canvas.clientHeight + 20)
      label(pen, describe(zone), middle, y, "#eaf6ff");
  }
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y @param {string} colour */
export function label(pen, text, x, y, colour) {
  Object.assign(pen, { font: "600 13px system-ui, sans-serif", textAlign: "center", lineWidth: 4, lineJoin: "round" });
  Object.assign(pen, { strokeStyle: "#04182cb0", fillStyle: colour });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * Shafts of light from above, and gloom below.
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./viewport.js").Camera} camera
 * @param {number} now
 */
function drawLight(pen, camera, now) {
  const { clientWidth: width, clientHeight: height } = pen.canvas;
  const [glow, shaft] = [0, 1].map(() => pen.createLinearGradient(0, 0, 0, height));
  glow.addColorStop(0, "#5fd4ff2e");
  glow.addColorStop(1, "#01081855");
  shaft.addColorStop(0, "#bff0ff12");
  shaft.addColorStop(0.9, "#bff0ff00");
  pen.fillStyle = glow;
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = shaft;
  const [spacing, shift] = [260, camera.x * 0.2];
  for (let nth = Math.floor(shift / spacing) - 3; nth * spacing < shift + width; nth++) {
    const [x, wide] = [
      nth * spacing - shift + 60 * Math.sin(nth * 2.4 + now / 5000),
      45 + 30 * Math.sin(nth * 4.1 + now / 3100),
    ];
    pen.fill(new Path2D(`M${x} 0 h${wide} l${0.3 * height + wide} ${height} h${-2.5 * wide} z`));
  }
}

/** @param {Zone} zone */
export function describe({ name, cap }) {
  return `${name.charAt(0).toUpperCase()}${name.slice(1)}${cap < HUGE ? ` · up to size ${cap}` : ""}`;
}

/**
 * @param {Box} box
 * @param {import("./viewport.js").Camera} camera
 * @param {HTMLElement} screen
 */
export function onScreen(box, { x, y, scale }, screen) {
  return box.map((edge, nth) =>
    nth % 2 === 0 ? (edge - x) * scale + screen.clientWidth / 2 : (edge - y) * scale + screen.clientHeight / 2,
  );
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./viewport.js").Camera} camera
 * @param {number} now
 */
function drawSpecks(pen, { x, y, scale }, now) {
  const { clientWidth: width, clientHeight: height } = pen.canvas;
  // The farther layer moves less, and both rise slowly.
  for (const [depth, alpha] of [
    [0.5, 0.09],
    [1, 0.16],
  ]) {
    const [cell, originX, originY] = [
      150 * scale,
      x * depth * scale - width / 2,
      (y * depth + now / 120) * scale - height / 2,
    ];
    pen.fillStyle = `rgb(200 240 255 / ${alpha})`;
    pen.beginPath();
    for (let row = Math.floor(originY / cell); row * cell < originY + height; row++) {
      for (let column = Math.floor(originX / cell); column * cell < originX + width; column++) {
        const [across, down, size] = [1, 2, 3].map(
          (salt) => Math.abs(Math.sin(column * 127.1 + row * 311.7 + salt * depth * 74.7) * 43758.5) % 1,
        );
        const [atX, atY] = [(column + across) * cell - originX, (row + down) * cell - originY];
        pen.moveTo(atX, atY);
        pen.arc(atX, atY, (0.6 + 1.6 * size) * Math.min(scale, 1.5), 0, 2 * Math.PI);
      }
    }
    pen.fill();
  }
}
