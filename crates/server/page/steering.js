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
 * Returns a function that gives the direction of the arrows and WASD that are held. A tap that began and ended since
 * the last call counts once.
 * @param {AbortSignal} signal
 * @param {() => void} [onChange]
 */
export function keyboard(signal, onChange) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @type {Set<string>} */
  const unread = new Set();
  /** @param {KeyboardEvent} event */
  function note(event) {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
    if (!KEYS.has(event.code) || (isTyping && event.type === "keydown")) return;
    if (event.type === "keyup") held.delete(event.code);
    else held.add(event.code);
    if (event.type === "keydown" && !event.repeat) unread.add(event.code);
    if (event.type === "keydown") onChange?.();
  }
  addEventListener("keydown", note, { signal });
  addEventListener("keyup", note, { signal });
  addEventListener("blur", () => held.clear(), { signal });
  return () => {
    const codes = [...new Set([...held, ...unread])];
    unread.clear();
    return [0, 1].map((axis) => Math.sign(codes.reduce((sum, code) => sum + (KEYS.get(code)?.[axis] ?? 0), 0)));
  };
}

/**
 * Returns a function that gives the direction, whose length is the share of full speed. Whatever moved last steers.
 * @param {HTMLElement} stage
 * @param {AbortSignal} signal
 */
export function steering(stage, signal) {
  /** The mouse, unless a key or a finger came after it. @type {PointerEvent | undefined} */
  let mouse;
  /** In the order that they came down. @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  const keys = keyboard(signal, () => {
    mouse = undefined;
  });
  /** @param {PointerEvent} event */
  function point(event) {
    const { type, pointerId, pointerType, target } = event;
    mouse = pointerType === "touch" ? undefined : event;
    const isOnWater = type === "pointerdown" && target instanceof Node && stage.contains(target);
    if (type === "pointerup" || type === "pointercancel") fingers.delete(pointerId);
    else if (!mouse && (isOnWater || fingers.has(pointerId))) fingers.set(pointerId, event);
  }
  // On the window, so that the mouse is also followed over a card.
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    addEventListener(type, point, { signal });
  }
  return () => {
    const [pointer = mouse] = fingers.values();
    const pressed = keys();
    if (!pointer) return pressed;
    const { left, top, width, height } = stage.getBoundingClientRect();
    const offset = [pointer.clientX - left - width / 2, pointer.clientY - top - height / 2];
    return offset.map((part) => part / Math.max(Math.hypot(...offset), FULL_SPEED));
  };
}
