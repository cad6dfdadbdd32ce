// Turns the mouse, a finger or the keys into one direction.

/** Full speed is this many pixels from the middle, where the player's fish is. */
const FULL_SPEED = 70;
const KEYS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["KeyA", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["KeyD", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["KeyW", [0, -1]],
  ["ArrowDown", [0, 1]],
  ["KeyS", [0, 1]],
]);

/**
 * Returns a function that gives the direction of the arrows and WASD that are held.
 * @param {AbortSignal} signal
 * @param {() => void} [onChange]
 */
export function keyboard(signal, onChange) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @param {KeyboardEvent} event */
  function note(event) {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
    if (!KEYS.has(event.code) || (isTyping && event.type === "keydown")) return;
    if (event.type === "keydown") held.add(event.code);
    else held.delete(event.code);
    onChange?.();
  }
  addEventListener("keydown", note, { signal });
  addEventListener("keyup", note, { signal });
  addEventListener("blur", () => held.clear(), { signal });
  return () => [0, 1].map((axis) => Math.sign([...held].reduce((sum, code) => sum + (KEYS.get(code)?.[axis] ?? 0), 0)));
}

/**
 * Returns a function that gives the direction, whose length is the share of full speed. Whatever moved last steers.
 * @param {HTMLElement} stage
 * @param {AbortSignal} signal
 */
export function steering(stage, signal) {
  /** @type {number[] | undefined} */
  let pointed;
  const keys = keyboard(signal, () => {
    pointed = undefined;
  });
  /** @param {PointerEvent} event */
  function point({ type, pointerType, clientX, clientY }) {
    const { left, top, width, height } = stage.getBoundingClientRect();
    const offset = [clientX - left - width / 2, clientY - top - height / 2];
    const hasLetGo = pointerType === "touch" && (type === "pointerup" || type === "pointercancel");
    pointed = hasLetGo ? undefined : offset.map((part) => part / Math.max(Math.hypot(...offset), FULL_SPEED));
  }
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    stage.addEventListener(type, point, { signal });
  }
  return () => pointed ?? keys();
}
