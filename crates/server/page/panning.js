// Lets the mouse, the wheel and one or two fingers move a sea's camera.

/** A press that moves no more pixels than this is a click. */
const WOBBLE = 6;
const CLOSEST = 8;

/**
 * Zooms by `factor`, around a pixel that stays put.
 * @param {import("./draw/sea.js").Sea} sea
 * @param {number} factor
 * @param {number[]} pixel
 */
export function zoom(sea, factor, pixel = sea.size.map((side) => side / 2)) {
  const [x, y] = sea.toWorld(pixel);
  sea.camera.scale = Math.min(Math.max(sea.camera.scale * factor, 1e-13), CLOSEST);
  const [movedX, movedY] = sea.toWorld(pixel);
  sea.camera.x += x - movedX;
  sea.camera.y += y - movedY;
}

/**
 * @param {import("./draw/sea.js").Sea} sea
 * @param {HTMLElement} stage
 * @param {AbortSignal} signal
 * @param {{onClick: (pixel: number[]) => void, onDrag: () => void}} handlers
 */
export function panning(sea, stage, signal, { onClick, onDrag }) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  let travelled = 0;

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

  /** @param {PointerEvent} event */
  function press(event) {
    stage.setPointerCapture(event.pointerId);
    travelled = pointers.size === 0 ? 0 : Number.POSITIVE_INFINITY;
    pointers.set(event.pointerId, pixelOf(event));
  }

  /** @param {PointerEvent} event */
  function drag(event) {
    if (!pointers.has(event.pointerId)) return;
    const [fromX, fromY, fromSpread] = grip();
    pointers.set(event.pointerId, pixelOf(event));
    const [x, y, spread] = grip();
    sea.camera.x -= (x - fromX) / sea.camera.scale;
    sea.camera.y -= (y - fromY) / sea.camera.scale;
    zoom(sea, spread / fromSpread, [x, y]);
    travelled += Math.hypot(x - fromX, y - fromY);
    if (travelled > WOBBLE) onDrag();
  }

  /** @param {PointerEvent} event */
  function release(event) {
    if (pointers.delete(event.pointerId) && event.type === "pointerup" && travelled <= WOBBLE) onClick(pixelOf(event));
  }

  /** @param {WheelEvent} event */
  function scroll(event) {
    event.preventDefault();
    zoom(sea, Math.exp(-event.deltaY * (event.deltaMode === 0 ? 0.002 : 0.06)), pixelOf(event));
  }

  stage.addEventListener("pointerdown", press, { signal });
  stage.addEventListener("pointermove", drag, { signal });
  stage.addEventListener("pointerup", release, { signal });
  stage.addEventListener("pointercancel", release, { signal });
  stage.addEventListener("wheel", scroll, { signal, passive: false });
}
