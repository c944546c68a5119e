// What an agent waits for on each call: a whole hook process, in a new home and in one that has seen much.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createWeir, fileJournal, fileStore } from "toolweir/node";
import { CLI, hookEvent, isolated, NATIVE, ROOT, sample, scratch, serviceLog } from "../tests/support/index.mjs";
import { median, timed } from "./lib/measure.mjs";

const ROUNDS = 201;
const [CALLS, ORIGINALS] = [5000, 50_000];

/** @type {(id: string, stdout: string) => string} */
function ending(id, stdout) {
  const event = hookEvent("post-bash-small");
  const response = { ...event.tool_response, stdout };
  return JSON.stringify({
    ...event,
    tool_use_id: id,
    tool_input: { command: "python worker.py" },
    tool_response: response,
  });
}

/** A home with a long session, a journal at its cap and a store at its cap. */
async function usedHome() {
  const home = scratch();
  const [store, journal] = [fileStore(join(home, "store")), fileJournal(join(home, "journal"))];
  // Each is a fifty-thousandth of the cap or more, so the last ones evict.
  for (let number = 1; number <= ORIGINALS; number++) store.put(number * 7919, "x".repeat(number % 3 ? 4000 : 8000));
  const weir = await createWeir({ store, journal });
  // The journal holds results that have no original in the store.
  const prose = sample("keep/stock-py.txt").repeat(20).slice(0, 28_000);
  for (let call = 0; call < CALLS; call++) {
    await weir.hook(ending(`early_${call}`, call % 50 ? `${call}\n${prose}` : serviceLog(200 + call / 50)));
  }
  return home;
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const contenders = Object.entries({
    "node -e 0": [scratch(), process.execPath, "-e", "0"],
    "native hook on a 30 KB log": [scratch(), NATIVE, "hook"],
    "the same after 5,000 calls, with a full journal and store": [await usedHome(), NATIVE, "hook"],
    "the hook in Node, where there is no native program": [scratch(), process.execPath, CLI, "hook"],
  }).map(([name, words]) => ({ name, words, times: /** @type {number[]} */ ([]) }));

  for (let round = 0; round < ROUNDS; round++) {
    const input = ending(`toolu_${round}`, sample("log/python-worker.txt").slice(0, 30_000 - round));
    for (const { words, times } of contenders) {
      const [home = "", program = "", ...rest] = words;
      times.push(await timed(() => spawnSync(program, rest, { input, cwd: home, env: isolated(home) })));
    }
  }
  const node = median(contenders[0]?.times ?? []);
  for (const { name, times } of contenders) {
    const [usual, slowest] = [median(times), Math.max(...times)];
    report(
      name,
      `${usual.toFixed(1)} ms, ${(usual / node).toFixed(2)}x node -e 0; the slowest ${slowest.toFixed(0)} ms`,
    );
  }

  for (const [name, path] of Object.entries({
    "module for Node": join(ROOT, "dist/generated/node/toolweir.wasm"),
    "module for pages and workers": join(ROOT, "dist/generated/toolweir.wasm"),
    "native program": NATIVE,
  })) {
    const bytes = readFileSync(path);
    report(
      `the ${name}`,
      `${Math.round(bytes.length / 1000)} KB, ${Math.round(gzipSync(bytes).length / 1000)} KB gzipped`,
    );
  }
}
