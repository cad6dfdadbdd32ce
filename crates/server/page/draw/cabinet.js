// Draws a claw machine.

/**
 * @typedef {import("./water.js").Box} Box
 * @typedef {{cabinet: Box, bins: Box[], walls: Box[], widest_opening: number}} Layout
 * @typedef {number[]} Doll Its id, x, y, radius, angle, weight and score.
 * @typedef {{phase: string, target: number | null, cable: number[], parts: number[][]}} Claw
 */

/** Around the inside of the cabinet, in its units. */
const RIM = 7;
/** In pixels. */
const LEAST_HEIGHT = 200;
const HUES = [28, 340, 48, 195, 270, 140];
const INK = "#35202a";

/**
 * The scale that fits a cabinet on a canvas, and the pixel of its origin.
 * @param {Layout} layout
 * @param {HTMLElement} canvas
 */
export function placement({ cabinet: [left, top, right, bottom] }, { clientWidth, clientHeight }) {
  const scale = Math.min(clientWidth / (right - left + 2 * RIM), clientHeight / (bottom - top + 2 * RIM + 2));
  return { scale, x: (clientWidth - (left + right) * scale) / 2, y: (clientHeight - (top + bottom) * scale) / 2 };
}

/**
 * How wide to draw a cabinet in a frame, in pixels. One that would be too small is wider than the frame, and scrolls.
 * @param {Layout} layout
 * @param {HTMLElement} frame
 */
export function bestWidth({ cabinet: [left, top, right, bottom], bins }, { clientWidth, clientHeight }) {
  const aspect = (right - left + 2 * RIM) / (bottom - top + 2 * RIM + 2);
  const largest = Math.min(clientHeight * aspect, clientWidth * bins.length);
  return clientWidth / aspect < LEAST_HEIGHT ? Math.max(Math.floor(largest), clientWidth) : clientWidth;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Layout} layout
 * @param {{dolls: Doll[], claws: Claw[], showsScores: boolean, aim: number | undefined, isWinning: boolean, now: number}} scene
 */
export function drawCabinet(pen, layout, { dolls, claws, showsScores, aim, isWinning, now }) {
  const [{ scale, x, y }, [left, top, right, bottom]] = [placement(layout, pen.canvas), layout.cabinet];
  pen.save();
  pen.transform(scale, 0, 0, scale, x, y);
  drawCase(pen, layout.cabinet, now / (isWinning ? 70 : 450));
  pen.beginPath();
  pen.roundRect(left, top - 3, right - left, bottom - top + 3, 2);
  pen.fillStyle = fade(pen, top, "#3b2a72", bottom, "#1b1240");
  pen.fill();
  pen.clip();

  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineCap: "round", lineJoin: "round" });
  layout.bins.forEach((bin, nth) => {
    const from = layout.bins[nth - 1]?.[2] ?? left;
    pen.fillStyle = fade(pen, bin[1], "#37e2c500", bottom, isWinning ? "#ffd76acc" : "#37e2c573");
    pen.fillRect(from, bin[1], bin[0] - from, bottom - bin[1]);
    Object.assign(pen, { fillStyle: "#d8fff8cc", font: "700 4.5px system-ui, sans-serif" });
    pen.fillText("PRIZE", (from + bin[0]) / 2, bottom - 8);
  });
  if (aim !== undefined) line(pen, [aim, top, aim, bottom], 0.4, "#ffc24b66");
  for (const doll of dolls)
    drawDoll(
      pen,
      doll,
      claws.some((claw) => claw.target === doll[0]),
    );
  pen.fillStyle = "#cfe6ff99";
  for (const wall of layout.walls) pen.fillRect(wall[0], wall[1], wall[2] - wall[0], wall[3] - wall[1]);
  line(pen, [left, top, right, top], 1.4, "#8f8cbc");
  for (const claw of claws) drawClaw(pen, claw);
  if (showsScores) drawScores(pen, dolls, scale);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {Box} inside @param {number} beat */
function drawCase(pen, [left, top, right, bottom], beat) {
  pen.beginPath();
  pen.roundRect(left - RIM, top - RIM - 1, right - left + 2 * RIM, bottom - top + 2 * RIM + 1, 6);
  pen.fillStyle = fade(pen, top, "#ff6b9d", bottom, "#c9356f");
  pen.fill();
  for (let nth = 0; nth <= 12; nth++) {
    const colour = (nth + Math.floor(beat)) % 3 === 0 ? "#fff6c8" : "#ffc24b80";
    for (const x of [left - RIM / 2, right + RIM / 2]) disc(pen, x, top + ((bottom - top) * nth) / 12, 1.3, colour);
  }
}

/** A bear, darker the heavier it is. @param {CanvasRenderingContext2D} pen @param {Doll} doll @param {boolean} isTarget */
function drawDoll(pen, [id, x, y, radius, angle, weight], isTarget) {
  const fur = (/** @type {number} */ lighter) => `hsl(${HUES[id % HUES.length]} 70% ${86 - 11 * weight + lighter}%)`;
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(radius, radius);
  if (isTarget) disc(pen, 0, 0, 1.22, "#ffe27a");
  for (const side of [-1, 1]) disc(pen, 0.62 * side, -0.66, 0.3, fur(-9));
  disc(pen, 0, 0, 0.97, fur(0));
  disc(pen, 0, 0.26, 0.34, fur(14));
  for (const side of [-1, 1]) disc(pen, 0.36 * side, -0.14, 0.09, INK);
  disc(pen, 0, 0.16, 0.11, INK);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {Claw} claw */
function drawClaw(pen, { cable, parts }) {
  line(pen, cable, 0.5, "#d6deec");
  for (const part of parts.toReversed()) line(pen, part, 2 * part[4] + 0.5, "#151030");
  for (const part of parts.toReversed()) line(pen, part, 2 * part[4], "#e6edf8");
  line(pen, [cable[0] - 4, cable[1], cable[0] + 4, cable[1]], 4, "#ffc24b");
}

/** The best is gold. Where the text would be too small, only the best few show. @param {CanvasRenderingContext2D} pen @param {Doll[]} dolls @param {number} scale */
function drawScores(pen, dolls, scale) {
  const [size, ranked] = [Math.max(2.2, 8 / scale), dolls.toSorted((a, b) => b[6] - a[6])];
  pen.font = `700 ${size}px system-ui, sans-serif`;
  for (const doll of ranked.slice(0, size > 3.8 ? 3 : undefined).reverse()) {
    const [[, x, y, radius, , , score], isBest] = [doll, doll === ranked[0]];
    line(
      pen,
      [x - 0.7 * size, y + 0.55 * radius, x + 0.7 * size, y + 0.55 * radius],
      1.3 * size,
      isBest ? "#ffc24b" : "#151030cc",
    );
    pen.fillStyle = isBest ? "#2b1a00" : "#fff";
    pen.fillText(score.toFixed(0).replace("-", "−"), x, y + 0.55 * radius + 0.05 * size);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {number} x @param {number} y @param {number} radius @param {string} colour */
function disc(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {number[]} ends @param {number} lineWidth @param {string} strokeStyle */
function line(pen, [x, y, toX, toY], lineWidth, strokeStyle) {
  Object.assign(pen, { lineWidth, strokeStyle });
  pen.beginPath();
  pen.moveTo(x, y);
  pen.lineTo(toX, toY);
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {number} top @param {string} above @param {number} bottom @param {string} below */
function fade(pen, top, above, bottom, below) {
  const gradient = pen.createLinearGradient(0, top, 0, bottom);
  gradient.addColorStop(0, above);
  gradient.addColorStop(1, below);
  return gradient;
}
