// Time and memory at 3 MB and 30 MB. The memory is a fresh process's peak, less what it used before it read the input.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "../tests/support/index.mjs";
import { LARGE } from "./lib/large.mjs";

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const file = join(scratch(), "input");
  for (const [name, make] of Object.entries(LARGE)) {
    /** @type {(bytes: number) => { ms: number, peakBytes: number }} */
    const cost = (bytes) => {
      writeFileSync(file, make(bytes));
      // Through a shell, since a process that Node starts itself inherits Node's own peak.
      const words = ["-c", '"$@"; exit', "sh", process.execPath, join(ROOT, "bench/lib/one-large.mjs"), file];
      return JSON.parse(execFileSync("sh", words, { encoding: "utf8" }));
    };
    const [small, large] = [cost(3e6), cost(30e6)];
    const time = `${large.ms.toFixed(0)} ms, ${(large.ms / small.ms).toFixed(1)}x the time of 3 MB`;
    report(`30 MB: ${name}`, `${time}; peak ${(large.peakBytes / 30e6).toFixed(1)}x the input`);
  }
}
