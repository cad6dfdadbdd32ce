// Lets the mouse, the wheel and one or two fingers move a viewport's camera, or use a tool on what it shows.

/**
 * @typedef {import("./draw/viewport.js").Viewport} Viewport
 * @typedef {(from: number[], to: number[], isFirst: boolean) => void} Tool Gets each stretch of a stroke, in pixels.
 * @typedef {object} Options
 * @property {number} closest The largest scale.
 * @property {number} farthest The smallest.
 * @property {(pixel: number[]) => void} [onClick]
 * @property {() => void} [onDrag] For a drag of one pointer, which is no pinch.
 * @property {() => Tool | undefined} [tool] While there is one, it gets a single finger and the left button.
 */

/** A press that moves no more pixels than this is a click. */
const WOBBLE = 6;
/** A held tool is used this many ms apart. The first use waits too, in case a second finger comes. */
const REPEAT = 70;

/**
 * Returns a function that zooms by a factor.
 * @param {Viewport} view
 * @param {AbortSignal} signal
 * @param {Options} options
 */
export function panning(view, signal, { closest, farthest, onClick, onDrag, tool }) {
  const { stage } = view;
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let [travelled, isPinch] = [0, false];
  /** @type {{use: Tool, from: number[], isFirst: boolean, timer: number} | undefined} */
  let stroke;

  /** @param {number} factor @param {number[]} pixel It stays put. */
  function zoom(factor, pixel = view.size.map((side) => side / 2)) {
    const [x, y] = view.toWorld(pixel);
    view.camera.scale = Math.min(Math.max(view.camera.scale * factor, farthest), closest);
    const [movedX, movedY] = view.toWorld(pixel);
    view.camera.x += x - movedX;
    view.camera.y += y - movedY;
  }

  /** @param {MouseEvent} event */
  function pixelOf({ clientX, clientY }) {
    const { left, top } = stage.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** The middle of the pointers, and how far apart they are. */
  function grip() {
    const [a, b = a] = pointers.values();
    return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, Math.hypot(a[0] - b[0], a[1] - b[1]) || 1];
  }

  function extendStroke() {
    const [to] = pointers.values();
    if (!stroke) return;
    stroke.use(stroke.from, to, stroke.isFirst);
    Object.assign(stroke, { from: to, isFirst: false });
  }

  function endStroke() {
    clearInterval(stroke?.timer);
    stroke = undefined;
  }

  /** @param {PointerEvent} event */
  function press(event) {
    stage.setPointerCapture(event.pointerId);
    [travelled, isPinch] = [0, pointers.size > 0];
    pointers.set(event.pointerId, pixelOf(event));
    endStroke();
    const use = !isPinch && event.button === 0 && tool?.();
    if (use) stroke = { use, from: pixelOf(event), isFirst: true, timer: setInterval(extendStroke, REPEAT) };
  }

  /** @param {PointerEvent} event */
  function drag(event) {
    if (!pointers.has(event.pointerId)) return;
    const [fromX, fromY, fromSpread] = grip();
    pointers.set(event.pointerId, pixelOf(event));
    if (stroke) return;
    const [x, y, spread] = grip();
    view.camera.x -= (x - fromX) / view.camera.scale;
    view.camera.y -= (y - fromY) / view.camera.scale;
    zoom(spread / fromSpread, [x, y]);
    travelled += Math.hypot(x - fromX, y - fromY);
    if (travelled > WOBBLE && !isPinch) onDrag?.();
  }

  /** @param {PointerEvent} event */
  function release(event) {
    if (!pointers.has(event.pointerId)) return;
    if (event.type === "pointerup") {
      if (stroke) extendStroke();
      else if (travelled <= WOBBLE && !isPinch) onClick?.(pixelOf(event));
    }
    endStroke();
    pointers.delete(event.pointerId);
  }

  /** @param {WheelEvent} event */
  function scroll(event) {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.06)), pixelOf(event));
  }

  stage.addEventListener("pointerdown", press, { signal });
  stage.addEventListener("pointermove", drag, { signal });
  stage.addEventListener("pointerup", release, { signal });
  stage.addEventListener("pointercancel", release, { signal });
  stage.addEventListener("wheel", scroll, { signal, passive: false });
  stage.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  signal.addEventListener("abort", endStroke);
  return zoom;
}
