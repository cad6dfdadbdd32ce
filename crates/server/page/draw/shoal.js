// Draws any number of fish in one instanced call. Each is a quad, and the shader paints the fish on it.

import { Surface } from "./gl.js";

// A fish is this many floats: its pose now, its pose at the start of the blend, its kind, and any number of its own.
export const STRIDE = 10;
export const [X, Y, RADIUS, ANGLE, START, KIND, SEED] = [0, 1, 2, 3, 4, 8, 9];
export const [RIVAL, FOOD, THREAT, PELLET, OWN] = [0, 1, 2, 3, 4];

const VERTEX = `#version 300 es
layout(location = 0) in vec4 end;
layout(location = 1) in vec4 start;
layout(location = 2) in vec2 traits;
uniform vec3 camera;
uniform vec2 size;
uniform float blend, seconds;
out vec2 place;
flat out vec3 fish;

void main() {
  vec4 pose = mix(start, end, blend);
  // A fish too small to show is drawn as a speck.
  float radius = max(pose.z * camera.z, min(end.z * camera.z * 2.0 + 0.55, 1.3));
  place = vec2(gl_VertexID % 2 == 0 ? -1.9 : 1.4, gl_VertexID < 2 ? -1.5 : 1.5) * max(0.7 / radius, 1.0);
  vec2 forward = vec2(cos(pose.w), sin(pose.w));
  // Its back stays up whichever way it swims.
  vec2 down = vec2(-forward.y, forward.x) * (forward.x < 0.0 ? -1.0 : 1.0);
  vec2 pixel = (pose.xy - camera.xy) * camera.z + (forward * place.x + down * place.y) * radius;
  gl_Position = vec4(pixel / size * vec2(2.0, -2.0), 0.0, 1.0);
  fish = vec3(traits.x, radius, mod(traits.y * 1.7 + seconds * (4.0 + 50.0 / (end.z + 3.0)), 6.2832));
}`;

const FRAGMENT = `#version 300 es
precision highp float;
in vec2 place;
flat in vec3 fish;
out vec4 colour;

const vec3 SKINS[5] = vec3[](vec3(0.56, 0.7, 1.0), vec3(0.42, 0.93, 0.72), vec3(0.98, 0.36, 0.4), vec3(0.8, 1.0, 0.5), vec3(1.0, 0.76, 0.26));
const vec3 DARK = vec3(0.02, 0.07, 0.14);

// How much of this pixel is where a signed distance is negative.
float inside(float distance) { return clamp(0.5 - distance * fish.y, 0.0, 1.0); }
float zigzag(float x) { return abs(fract(x) - 0.5) * 2.0; }
void paint(vec3 ink, float cover) { colour = mix(colour, vec4(ink, 1.0), cover); }

void main() {
  int kind = int(fish.x);
  vec3 skin = SKINS[kind];
  colour = vec4(0.0);
  if (kind == ${PELLET} || fish.y < 2.0) {
    paint(skin, inside(length(place) - 1.0) * min(0.3 + 0.6 * fish.y, 1.0));
    return;
  }
  bool threat = kind == ${THREAT};
  vec2 p = place;
  p.y += sin(fish.z + p.x * 2.2) * 0.17 * (1.0 - smoothstep(-1.7, 0.2, p.x));
  float height = kind == ${FOOD} ? 0.62 : 0.8;

  float tail = max(abs(p.y) * 0.8 + (p.x + 0.68) * 0.55, (-1.42 - 0.5 * abs(p.y) - p.x) * 0.9);
  float spines = max(abs(p.x + 0.12) - 0.62, (-p.y - 1.18 - 0.2 * p.x + 0.52 * zigzag(p.x * 2.4 + 0.8 - p.y * 0.8)) * 0.4);
  float fin = (length((p - vec2(-0.15 + 0.5 * (p.y + height), -height * 0.8)) / vec2(0.5, 0.36)) - 1.0) * 0.36;
  paint(skin * vec3(0.8, 0.72, 0.78), inside(min(tail, threat ? max(spines, p.y) : fin)));

  float body = (length(p / vec2(1.05, height * (0.95 + 0.16 * clamp(p.x, -1.1, 1.1)))) - 1.0) * height;
  vec3 scales = mix(skin * 0.82, mix(skin, vec3(1.0), 0.55), smoothstep(-0.7, 0.9, p.y / height));
  if (kind == ${RIVAL}) {
    scales = mix(scales, DARK + skin * 0.22, inside(max((zigzag((p.x - 0.25 * p.y * p.y) * 2.3 + 0.45) - 0.42) * 0.22, p.x - 0.28)));
  }
  scales = mix(scales, skin * 0.62, inside((length((p - vec2(-0.02, 0.25 + 0.3 * -p.x)) / vec2(0.26, 0.12)) - 1.0) * 0.12));
  if (threat) {
    float jaw = abs(p.y - 0.2) - (p.x - 0.3) * 0.42;
    scales = mix(scales, mix(vec3(1.0), DARK, inside((jaw + 0.2 * zigzag(p.x * 5.0)) * 0.6)), inside(jaw));
  }
  vec2 eye = p - vec2(threat ? 0.48 : 0.58, threat ? -0.3 : -0.16);
  float brow = threat ? inside(0.5 * eye.x - eye.y - 0.07) : 1.0;
  scales = mix(scales, vec3(1.0), inside(length(eye) - 0.2) * brow);
  scales = mix(scales, DARK, inside(length(eye - vec2(0.05, 0.01)) - 0.11) * brow);
  paint(scales, inside(body));
}`;

export class Shoal {
  #surface;
  /** @type {Float32Array | undefined} */
  #uploaded;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#surface = new Surface(canvas, [VERTEX, FRAGMENT], (gl) => {
      this.#uploaded = undefined;
      prepare(gl);
    });
  }

  /**
   * @param {Float32Array} fish
   * @param {number} blend From 0 at their starts to 1 at their ends.
   * @param {import("./viewport.js").Camera} camera
   * @param {number} now In ms.
   */
  draw(fish, blend, camera, now) {
    if (!this.#surface.begin(camera, { blend, seconds: (now / 1000) % 3600 })) return;
    const { gl } = this.#surface;
    if (fish !== this.#uploaded) gl.bufferData(gl.ARRAY_BUFFER, fish, gl.STREAM_DRAW);
    this.#uploaded = fish;
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, fish.length / STRIDE);
  }
}

/** @param {WebGL2RenderingContext} gl */
function prepare(gl) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  [X, START, KIND].forEach((offset, location) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, offset === KIND ? 2 : 4, gl.FLOAT, false, 4 * STRIDE, 4 * offset);
    gl.vertexAttribDivisor(location, 1);
  });
  // Each fish goes behind those before it, so the first is on top.
  gl.enable(gl.BLEND);
  gl.blendFunc(gl.ONE_MINUS_DST_ALPHA, gl.ONE);
}
