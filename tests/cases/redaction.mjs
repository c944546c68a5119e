// Every generated credential case, as a text, as a stream and as a value.
import { cases } from "../secrets/cases.mjs";

/** Few enough that a failure is easy to find, and enough that making weirs is not most of the work. */
const TEXTS_IN_A_CASE = 25;

/** A prime, so that the cuts fall at other places in each line. */
const CHUNK = /.{1,37}/gsu;

export function redactionCases() {
  const all = cases();
  return Array.from({ length: Math.ceil(all.length / TEXTS_IN_A_CASE) }, (_, n) => {
    const batch = all.slice(n * TEXTS_IN_A_CASE, (n + 1) * TEXTS_IN_A_CASE);
    const texts = batch.map(({ text }) => text);
    const steps = [
      ...texts.map((text) => ({ op: "redactText", text })),
      { op: "redactStream", chunks: texts.join("\n").match(CHUNK) },
      { op: "redactValue", value: batch.map(({ text, json }) => (json ? JSON.parse(text) : { text })) },
      { op: "compress", text: texts.join("\n") },
    ];
    return { name: `from ${batch[0].id}`, steps };
  });
}
