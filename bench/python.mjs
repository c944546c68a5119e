// The Python package, from its wheel, against Node over the corpus. They take turns; every text differs.
import { join } from "node:path";
import { createWeir } from "toolweir";
import { ROOT } from "../tests/support/index.mjs";
import { installWheel } from "../tests/support/python.mjs";
import { median, samples, sum, timed } from "./lib/measure.mjs";

const [TURNS, WARM_UP, ROUNDS] = [5, 5, 15];

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const [{ python }, texts] = [installWheel(), samples().map(({ text }) => text)];
  const words = [join(ROOT, "bench/lib/corpus.py"), String(WARM_UP + ROUNDS)];
  /** @type {(times: number[][]) => number} */
  const total = (times) => sum(times.map((file) => median(file.slice(WARM_UP))));

  const turns = [];
  for (let turn = 0; turn < TURNS; turn++) {
    const [weir, times] = [await createWeir(), texts.map(() => /** @type {number[]} */ ([]))];
    for (let round = 0; round < WARM_UP + ROUNDS; round++) {
      for (const [at, text] of texts.entries()) {
        times[at]?.push(await timed(() => weir.compress(text + " ".repeat(round), { minTokens: 0 })));
      }
    }
    turns.push({ node: total(times), ours: total(JSON.parse(python(words, { input: JSON.stringify(texts) }))) });
  }
  report("Node", `${median(turns.map(({ node }) => node)).toFixed(1)} ms for ${texts.length} files`);
  const ratio = median(turns.map(({ node, ours }) => ours / node));
  report("Python", `${median(turns.map(({ ours }) => ours)).toFixed(1)} ms, ${ratio.toFixed(2)}x`);
}
