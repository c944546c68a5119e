// Plays cases on a host that is driven from JavaScript. It uses nothing of any one runtime.

/** As in `native/text.rs`. */
export const MASK_KEY = "7".repeat(64);

/** One list of outputs for each case. `open` makes a case's weir, and gives a function for each `op`. */
export async function runCases(cases, open) {
  const results = [];
  for (const each of cases) results.push(await runCase(each, open).catch((error) => [refusal(error)]));
  return results;
}

async function runCase(each, open) {
  const [operations, outputs] = [await open(each), []];
  for (const step of each.steps) {
    const perform = async () => (await operations[step.op](resolved(step, outputs))) ?? null;
    outputs.push(await perform().catch(refusal));
  }
  return outputs;
}

/** Only a typed error is an output. Anything else is the host's failure. */
function refusal(error) {
  if (typeof error.code !== "string") throw error;
  return { refused: error.code, message: error.message };
}

function resolved(value, outputs) {
  if (Array.isArray(value)) return value.map((item) => resolved(item, outputs));
  if (typeof value !== "object" || value === null) return value;
  if ("$output" in value)
    return value.$output
      .split("/")
      .slice(1)
      .reduce((found, key) => found[key], outputs);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, resolved(member, outputs)]));
}
