// A canvas that one WebGL program draws on.

import { fit } from "../dom.js";

export class Surface {
  gl;
  #canvas;
  #sources;
  #prepare;
  /** @type {WebGLProgram | undefined} */
  #program;

  /**
   * The vertex shader has the uniforms `camera` and `size`, in the canvas's pixels.
   * @param {HTMLCanvasElement} canvas
   * @param {[string, string]} sources Of the vertex shader and of the fragment shader.
   * @param {(gl: WebGL2RenderingContext) => void} prepare Makes the buffers, at first and after a lost context.
   */
  constructor(canvas, sources, prepare) {
    const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
    if (!gl) {
      throw new Error(
        "This view needs WebGL 2, which this browser lacks or has switched off. The claw machine works without it.",
      );
    }
    this.gl = gl;
    this.#canvas = canvas;
    this.#sources = sources;
    this.#prepare = prepare;
    // A phone takes the context away from a page in the background, and gives it back only if asked.
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.#program = undefined;
    });
  }

  /**
   * Clears the canvas and sets the uniforms. Returns whether it can be drawn on.
   * @param {import("./viewport.js").Camera} camera
   * @param {Record<string, number>} floats
   */
  begin(camera, floats) {
    const [gl, canvas, density] = [this.gl, this.#canvas, fit(this.#canvas)];
    if (gl.isContextLost()) return false;
    this.#program ??= this.#link();
    const program = this.#program;
    gl.viewport(0, 0, canvas.width, canvas.height);
    gl.uniform3f(gl.getUniformLocation(program, "camera"), camera.x, camera.y, camera.scale * density);
    gl.uniform2f(gl.getUniformLocation(program, "size"), canvas.width, canvas.height);
    for (const [name, value] of Object.entries(floats)) gl.uniform1f(gl.getUniformLocation(program, name), value);
    gl.clear(gl.COLOR_BUFFER_BIT);
    return true;
  }

  #link() {
    const [gl, program] = [this.gl, this.gl.createProgram()];
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((type, nth) => {
      const shader = gl.createShader(type);
      if (!shader) return;
      gl.shaderSource(shader, this.#sources[nth]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`WebGL: ${gl.getProgramInfoLog(program)}`);
    gl.useProgram(program);
    this.#prepare(gl);
    return program;
  }
}
