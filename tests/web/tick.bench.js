// A tick under Node against a native one on one thread, in turns. It needs `cargo build --release`.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { Ocean } from "clawfin";

const BINARY = process.env.CLAWFIN ?? fileURLToPath(new URL("../../target/release/clawfin", import.meta.url));
const [COUNT, TICKS, ROUNDS] = [100_000, 120, 7];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function round(preset, crowding) {
  const flags = ["--count", COUNT, "--ticks", TICKS, "--rules", preset, "--crowding", crowding, "--threads", 1];
  const native = JSON.parse(execFileSync(BINARY, ["fish", "--json", ...flags.map(String)]));
  const ocean = new Ocean({ count: COUNT, preset, crowding });
  const times = Array.from({ length: TICKS }, () => {
    const start = performance.now();
    ocean.step();
    return performance.now() - start;
  });
  if (ocean.hash() !== BigInt(`0x${native.hash}`)) throw new Error("the two played different games");
  ocean.free();
  return [native.tick_ms.median, median(times)];
}

console.log("| ocean | native, ms | wasm, ms | ratio |\n| --- | --- | --- | --- |");
for (const preset of ["default", "classic"]) {
  for (const crowding of [1, 10]) {
    const rounds = Array.from({ length: ROUNDS }, () => round(preset, crowding));
    const figures = [([native]) => native, ([, wasm]) => wasm, ([native, wasm]) => wasm / native];
    const row = figures.map((figure) => median(rounds.map(figure)).toFixed(2));
    console.log(`| ${preset}, crowding ${crowding} | ${row.join(" | ")} |`);
  }
}
