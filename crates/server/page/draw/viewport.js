// A part of a world on screen, as three canvases: a backdrop, one for WebGL, and one to write on.

/** @typedef {{x: number, y: number, scale: number}} Camera The middle of the view, and CSS pixels to a unit. */

export class Viewport {
  layers = [0, 1, 2].map(() => document.createElement("canvas"));
  /** @type {Camera} */
  camera = { x: 0, y: 0, scale: 1 };
  stage;

  /** @param {HTMLElement} stage */
  constructor(stage) {
    this.stage = stage;
    stage.replaceChildren(...this.layers);
  }

  /** @param {number[]} place */
  toScreen([x, y]) {
    const { camera, size } = this;
    return [(x - camera.x) * camera.scale + size[0] / 2, (y - camera.y) * camera.scale + size[1] / 2];
  }

  /** @param {number[]} pixel */
  toWorld([x, y]) {
    const { camera, size } = this;
    return [camera.x + (x - size[0] / 2) / camera.scale, camera.y + (y - size[1] / 2) / camera.scale];
  }

  get size() {
    return [this.stage.clientWidth, this.stage.clientHeight];
  }
}
