// Small helpers for the document. Text only ever goes in as text.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

/** @param {string} id @param {string} text */
export function write(id, text) {
  const found = byId(id, HTMLElement);
  if (found.textContent !== text) found.textContent = text;
}

/** @param {string} id @param {boolean} isShown */
export function show(id, isShown) {
  byId(id, HTMLElement).hidden = !isShown;
}

/** @param {string} tag @param {...(string | Node)} children */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** The buttons of a row of choices. @param {string} id */
export function choices(id) {
  return [...byId(id, HTMLElement).querySelectorAll("button")];
}

/** @param {string} id @param {string} value */
export function choose(id, value) {
  for (const button of choices(id)) button.ariaPressed = String(button.value === value);
}

/**
 * Calls `onChoice` when a choice other than the present one is clicked.
 * @param {string} id @param {AbortSignal} signal @param {(value: string) => void} onChoice
 */
export function onChoose(id, signal, onChoice) {
  for (const button of choices(id)) {
    button.addEventListener("click", () => button.ariaPressed === "true" || onChoice(button.value), { signal });
  }
}

let fading = 0;

/** Shows a line over the view, for this many ms or until the next. @param {string} text */
export function notify(text, ms = 0) {
  write("status", text);
  show("status", text !== "");
  clearTimeout(fading);
  if (ms > 0) fading = setTimeout(() => notify(""), ms);
}

/** @param {number} number */
export function grouped(number) {
  return Math.round(number).toLocaleString("en");
}

/** Gives a canvas as many pixels as it shows, and returns how many that is to a CSS pixel. @param {HTMLCanvasElement} canvas */
export function fit(canvas) {
  const density = Math.min(devicePixelRatio, 2);
  const [width, height] = [Math.round(canvas.clientWidth * density), Math.round(canvas.clientHeight * density)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return density;
}

/** A canvas's context, cleared and in CSS pixels. @param {HTMLCanvasElement} canvas */
export function blank(canvas) {
  const [density, pen] = [fit(canvas), canvas.getContext("2d")];
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return pen;
}
