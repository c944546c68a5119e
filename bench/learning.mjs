// What a session's learned values add to the time that masking takes.
import { createWeir } from "toolweir";
import { fakePassword } from "../tests/support/index.mjs";
import { percent, samples } from "./lib/measure.mjs";

const VALUES = 1000;
const ROUNDS = 15;

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const weir = await createWeir({ maskKey: fakePassword(32) });
  // A tenth are too short for the quicker of the two searches.
  const values = Array.from({ length: VALUES }, (_, at) => fakePassword(at % 10 ? 12 + (at % 30) : 9));
  weir.redactText(values.map((value) => `DB_PASSWORD=${value}\n`).join(""), { session: "learned" });
  const found = weir.redactText(values.join(" "), { session: "learned" }).findings.length;
  report(`of ${VALUES} values, found again`, found);
  report("the session's state, KB", Math.round(weir.session({ id: "learned" }).save().length / 1000));

  const corpus = samples()
    .map(({ text }) => text)
    .join("\n");
  for (const [name, length] of Object.entries({ "4 MB": 4e6, "1 MB": 1e6, "30 KB": 30e3 })) {
    const text = corpus.repeat(Math.ceil(length / corpus.length)).slice(0, length);
    const least = { fresh: Infinity, learned: Infinity };
    // In turns, and the least of each, so that other work on the machine does not count.
    for (let round = 0; round < ROUNDS; round++) {
      for (const session of /** @type {const} */ (["fresh", "learned"])) {
        const began = performance.now();
        weir.redactText(text, { session });
        least[session] = Math.min(least[session], performance.now() - began);
      }
    }
    const times = `${least.fresh.toFixed(2)} ms, ${least.learned.toFixed(2)} ms`;
    report(`redactText on ${name}: without and with them`, `${times} (+${percent(least.learned / least.fresh - 1)})`);
  }
}
