// Draws a horde in one call, straight from the bytes of two frames. Each agent is a point.

import { Surface } from "./gl.js";

const VERTEX = `#version 300 es
layout(location = 0) in vec2 start;
layout(location = 1) in vec2 end;
uniform vec3 camera;
uniform vec2 size;
uniform float blend, unit, seconds;
flat out vec3 ink;
flat out float radius;

const vec3 JAMMED = vec3(0.93, 0.25, 0.36), WALKING = vec3(1.0, 0.74, 0.3), RUNNING = vec3(0.4, 0.92, 0.78);

void main() {
  float speed = distance(start, end) * unit / seconds;
  // One that is this fast was killed, and has come back at the edge.
  vec2 place = (speed > 90.0 ? end : mix(start, end, blend)) * unit;
  gl_Position = vec4((place - camera.xy) * camera.z / size * vec2(2.0, -2.0), 0.0, 1.0);
  radius = max(0.42 * camera.z, 0.6);
  gl_PointSize = 2.0 * radius + 1.0;
  ink = mix(mix(JAMMED, WALKING, smoothstep(0.5, 3.5, speed)), RUNNING, smoothstep(3.5, 7.0, speed));
  ink *= 0.75 + 0.25 * fract(float(gl_VertexID % 1024) * 0.618);
}`;

const FRAGMENT = `#version 300 es
precision highp float;
flat in vec3 ink;
flat in float radius;
out vec4 colour;

void main() {
  float cover = clamp(radius + 0.5 - length(gl_PointCoord - 0.5) * (2.0 * radius + 1.0), 0.0, 1.0);
  colour = vec4(ink, 1.0) * cover;
}`;

export class Agents {
  #surface;
  /** For the start and the end of a blend. @type {{buffer: WebGLBuffer, places?: Uint16Array}[]} */
  #slots = [];

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#surface = new Surface(canvas, [VERTEX, FRAGMENT], (gl) => {
      this.#slots = [0, 1].map((location) => {
        const buffer = gl.createBuffer();
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        gl.enableVertexAttribArray(location);
        gl.vertexAttribPointer(location, 2, gl.UNSIGNED_SHORT, false, 0, 0);
        return { buffer };
      });
      gl.enable(gl.BLEND);
      gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    });
  }

  /**
   * @param {import("./town.js").Moment} moment
   * @param {number} unit The tiles in one step of a place.
   * @param {import("./viewport.js").Camera} camera
   */
  draw({ from, to, blend }, unit, camera) {
    if (!this.#surface.begin(camera, { blend, unit, seconds: Math.max(to.tick - from.tick, 1) / 60 })) return;
    const { gl } = this.#surface;
    [from.agents, to.agents].forEach((places, nth) => {
      const slot = this.#slots[nth];
      if (slot.places === places) return;
      slot.places = places;
      gl.bindBuffer(gl.ARRAY_BUFFER, slot.buffer);
      gl.bufferData(gl.ARRAY_BUFFER, places, gl.STREAM_DRAW);
    });
    gl.drawArrays(gl.POINTS, 0, to.agents.length / 2);
  }
}
