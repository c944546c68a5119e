// What an agent waits for on each call: a whole `toolweir hook` process, and the module that it loads.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { CLI, hookEvent, isolated, ROOT, sample, scratch } from "../tests/support/index.mjs";
import { median, timed } from "./lib/measure.mjs";

const ROUNDS = 41;

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const [home, event] = [scratch(), hookEvent("post-bash-small")];
  event.tool_input.command = "python worker.py";
  /** @type {(words: string[], input: string) => Promise<number>} */
  const timeNode = (words, input) => timed(() => spawnSync(process.execPath, words, { input, env: isolated(home) }));
  const [bare, hook] = /** @type {[number[], number[]]} */ ([[], []]);
  for (let round = 0; round < ROUNDS; round++) {
    event.tool_use_id = `toolu_${round}`;
    event.tool_response.stdout = sample("log/python-worker.txt").slice(0, 30_000 - round);
    bare.push(await timeNode(["-e", "0"], ""));
    hook.push(await timeNode([CLI, "hook"], JSON.stringify(event)));
  }
  const ratio = (median(hook) / median(bare)).toFixed(2);
  report("hook on a 30 KB log", `${median(hook).toFixed(1)} ms, ${ratio}x node -e 0 (${median(bare).toFixed(1)} ms)`);

  const wasm = readFileSync(join(ROOT, "dist/generated/toolweir.wasm"));
  report(
    "the wasm module",
    `${Math.round(wasm.length / 1000)} KB, ${Math.round(gzipSync(wasm).length / 1000)} KB gzipped`,
  );
}
