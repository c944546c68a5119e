// What a put costs in a full store of 100 entries and of 50,000, evictions included.
import { fileStore, memoryStore } from "toolweir/node";
import { scratch } from "../tests/support/index.mjs";

const SIZES = [100, 50_000];
const TEXT = "x".repeat(4096);

/** Enough for several sweeps of the larger file store. */
const PUTS = 25_000;

/** @type {Record<string, (maxBytes: number) => ReturnType<typeof memoryStore>>} */
const STORES = {
  memory: (maxBytes) => memoryStore({ maxBytes }),
  file: (maxBytes) => fileStore(scratch(), { maxBytes }),
};

/**
 * @param {ReturnType<typeof memoryStore>} store
 * @param {number} entries
 */
function measure(store, entries) {
  for (let alias = 1; alias <= entries; alias++) store.put(alias, TEXT);
  const before = process.cpuUsage();
  let slowestMs = 0;
  for (let put = 1; put <= PUTS; put++) {
    const began = performance.now();
    store.put(entries + put, TEXT);
    slowestMs = Math.max(slowestMs, performance.now() - began);
  }
  const { user, system } = process.cpuUsage(before);
  store.clear();
  return `${((user + system) / PUTS).toFixed(1)} µs of CPU, the slowest ${slowestMs.toFixed(0)} ms`;
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  for (const [name, make] of Object.entries(STORES)) {
    for (const entries of SIZES) {
      report(`${name} store of ${entries} entries: a put`, measure(make(entries * TEXT.length), entries));
    }
  }
}
