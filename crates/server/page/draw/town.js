// A horde on screen: the map, the agents over it, and on top the flow field, the bullets and the goal.

import { blank } from "../dom.js";
import { mix } from "../timeline.js";
import { Agents } from "./agents.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {import("../horde-frame.js").Frame} Frame
 * @typedef {import("../horde-frame.js").Layout} Layout
 * @typedef {{from: Frame, to: Frame, blend: number}} Moment
 */

const [GROUND, WALL] = [
  [9, 22, 38, 255],
  [78, 99, 128, 255],
];
/** The arrows of the flow field are at least this many pixels apart. */
const ARROW_SPACING = 20;

export class Town extends Viewport {
  #agents = new Agents(this.layers[1]);
  /** A pixel for each tile. */
  #map = document.createElement("canvas");

  /** @param {Layout} layout @param {Uint8Array} walls A bit for each tile. */
  setWalls({ size: [width, height] }, walls) {
    const picture = new ImageData(width, height);
    const [pixels, colours] = [picture.data, new Uint8Array([...GROUND, ...WALL])].map(
      ({ buffer }) => new Uint32Array(buffer),
    );
    for (let nth = 0; nth < pixels.length; nth++) pixels[nth] = colours[(walls[nth >> 3] >> (nth & 7)) & 1];
    Object.assign(this.#map, { width, height }).getContext("2d")?.putImageData(picture, 0, 0);
  }

  /**
   * Returns a pen for the top layer.
   * @param {Layout} layout @param {Moment} moment @param {Uint8Array | undefined} flow
   */
  draw(layout, moment, flow) {
    const [ground, pen, { scale }] = [blank(this.layers[0]), blank(this.layers[2]), this.camera];
    const [left, top] = this.toScreen([0, 0]);
    ground.imageSmoothingEnabled = scale < 3;
    ground.drawImage(this.#map, left, top, layout.size[0] * scale, layout.size[1] * scale);
    this.#agents.draw(moment, 1 / layout.steps_a_tile, this.camera);
    if (flow) this.#drawFlow(pen, layout, flow);
    this.#drawBullets(pen, layout, moment);
    const [x, y] = this.toScreen([0, 1].map((axis) => mix(moment.from.goal[axis], moment.to.goal[axis], moment.blend)));
    Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#04182c", lineWidth: 3 });
    pen.beginPath();
    pen.arc(x, y, 8, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
    return pen;
  }

  /** @param {CanvasRenderingContext2D} pen @param {Layout} layout @param {Uint8Array} flow */
  #drawFlow(pen, { size, flow_spacing: spacing }, flow) {
    const [columns, rows] = size.map((side) => side / spacing);
    const [[left, top], [width, height], apart] = [this.toScreen([0, 0]), this.size, spacing * this.camera.scale];
    const stride = Math.ceil(ARROW_SPACING / apart);
    pen.beginPath();
    for (let row = stride >> 1; row < rows; row += stride) {
      for (let column = stride >> 1; column < columns; column += stride) {
        const [x, y, way] = [left + (column + 0.5) * apart, top + (row + 0.5) * apart, flow[row * columns + column]];
        if (way === 0 || x < 0 || y < 0 || x > width || y > height) continue;
        const angle = ((way - 1) * 2 * Math.PI) / 63;
        const [dx, dy] = [6 * Math.cos(angle), 6 * Math.sin(angle)];
        pen.moveTo(x - dx, y - dy);
        pen.lineTo(x + dx, y + dy);
        pen.moveTo(x + 0.3 * dx - 0.45 * dy, y + 0.3 * dy + 0.45 * dx);
        pen.lineTo(x + dx, y + dy);
        pen.lineTo(x + 0.3 * dx + 0.45 * dy, y + 0.3 * dy - 0.45 * dx);
      }
    }
    Object.assign(pen, { strokeStyle: "#ffffffb0", lineWidth: 1.25 });
    pen.stroke();
  }

  /** A bullet flies straight, so one frame says where it has been. @param {CanvasRenderingContext2D} pen @param {Layout} layout @param {Moment} moment */
  #drawBullets(pen, layout, { from, to, blend }) {
    const [[left, top], scale] = [this.toScreen([0, 0]), this.camera.scale / layout.steps_a_tile];
    const early = (1 - blend) * Math.min(to.tick - from.tick, 4);
    pen.beginPath();
    for (let at = 0; at < to.bullets.length; at += 4) {
      const [lastX, lastY, x, y] = to.bullets.subarray(at, at + 4);
      pen.moveTo(left + mix(x, lastX, early) * scale, top + mix(y, lastY, early) * scale);
      pen.lineTo(left + mix(x, lastX, early - 1.5) * scale, top + mix(y, lastY, early - 1.5) * scale);
    }
    Object.assign(pen, { strokeStyle: "#fff6c8", lineWidth: 1.5 });
    pen.stroke();
  }
}
