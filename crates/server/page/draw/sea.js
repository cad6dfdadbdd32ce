// An ocean on screen: the water, the fish over it, and a layer to write on.

import { blank } from "../dom.js";
import { mix } from "../timeline.js";
import { RADIUS, Shoal, START, STRIDE, X, Y } from "./shoal.js";
import { Viewport } from "./viewport.js";
import { drawWater, nameZones } from "./water.js";

export class Sea extends Viewport {
  #shoal = new Shoal(this.layers[1]);

  /**
   * Returns a pen for the top layer.
   * @param {import("./water.js").Waters} waters
   * @param {Float32Array} fish
   * @param {number} blend
   * @param {number} now
   */
  draw(waters, fish, blend, now) {
    drawWater(blank(this.layers[0]), waters, this.camera, now);
    this.#shoal.draw(fish, blend, this.camera, now);
    const pen = blank(this.layers[2]);
    nameZones(pen, waters, this.camera);
    return pen;
  }
}

/**
 * The x, y and radius of one fish, as it is drawn.
 * @param {Float32Array} fish
 * @param {number} nth
 * @param {number} blend
 */
export function poseOf(fish, nth, blend) {
  return [X, Y, RADIUS].map((field) => mix(fish[nth * STRIDE + START + field], fish[nth * STRIDE + field], blend));
}
