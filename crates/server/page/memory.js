// What the page keeps across a reload.

/** A secret lasts only as long as its tab. @param {string} key */
function shelf(key) {
  return key === "token" ? sessionStorage : localStorage;
}

/** @param {string} key */
export function recall(key) {
  try {
    return shelf(key).getItem(`clawfin.${key}`) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} key @param {string} value */
export function remember(key, value) {
  try {
    shelf(key).setItem(`clawfin.${key}`, value);
  } catch {
    // A browser may forbid storage. The page then works as before, and forgets.
  }
}

/** Fills a field with what it last held, and keeps what is typed into it. @param {HTMLInputElement} field */
export function persist(field) {
  field.value = recall(field.id);
  field.addEventListener("input", () => remember(field.id, field.value));
}
