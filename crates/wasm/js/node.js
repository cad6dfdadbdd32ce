// Node cannot fetch a file, so here the engine is ready as soon as it is imported.

import { readFileSync } from "node:fs";
import { initSync } from "./clawfin.js";

initSync({ module: readFileSync(new URL("clawfin_bg.wasm", import.meta.url)) });

export * from "./clawfin.js";
export { default } from "./clawfin.js";
