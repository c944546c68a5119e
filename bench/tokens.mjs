// Tokens saved and needed strings lost, on the corpus and over a recorded run. Counted with o200k_base.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { createWeir } from "toolweir";
import { ROOT } from "../tests/support/index.mjs";
import { percent, samples, sum } from "./lib/measure.mjs";
import { postCompress } from "./lib/post.mjs";

/** @typedef {import("./lib/measure.mjs").Sample} Sample */

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report, peer }) {
  const weir = await createWeir();
  /** @type {Record<string, (sample: Sample) => Promise<string>>} */
  const contenders = {
    toolweir: async ({ text, command, exit_code }) =>
      (await weir.compress(text, { command, exitCode: exit_code })).compressed,
    "toolweir, no hints": async ({ text }) => (await weir.compress(text)).compressed,
  };
  if (peer) {
    contenders.peer = async ({ text }) =>
      JSON.parse(await postCompress(peer, JSON.stringify({ content: text, min_tokens: 0 }))).compressed;
  }
  for (const manifest of ["manifest.json", "more.json"]) {
    const all = samples(manifest);
    for (const [name, compress] of Object.entries(contenders))
      report(`${manifest}: ${name}`, await score(all, compress));
    const errors = all.map(({ text }) => Math.abs(weir.estimateTokens(text) / countTokens(text) - 1));
    report(`${manifest}: mean error of the token estimate`, percent(sum(errors) / errors.length));
  }
  const calls = (await recordedRun(weir)).sort((a, b) => b.tokens - a.tokens);
  report("a whole recorded run", savingOf(calls));
  report("the same without its largest result", savingOf(calls.slice(1)));
}

/**
 * @param {Sample[]} all
 * @param {(sample: Sample) => Promise<string>} compress
 */
async function score(all, compress) {
  /** @type {{ kind: string, before: number, after: number, lost: number }[]} */
  const rows = [];
  for (const sample of all) {
    const compressed = await compress(sample);
    const visible = stripVTControlCharacters(compressed);
    const lost = sample.must_keep.filter((needed) => !visible.includes(needed)).length;
    rows.push({ kind: sample.class, before: countTokens(sample.text), after: countTokens(compressed), lost });
  }
  /** @param {typeof rows} some */
  const saved = (some) => percent(1 - sum(some.map((row) => row.after)) / sum(some.map((row) => row.before)));
  const kinds = [...new Set(rows.map((row) => row.kind))];
  const byKind = kinds.map((kind) => `${kind} ${saved(rows.filter((row) => row.kind === kind))}`);
  const needed = sum(all.map((sample) => sample.must_keep.length));
  return `${saved(rows)} saved, ${sum(rows.map((row) => row.lost))} of ${needed} needed strings lost (${byKind.join(", ")})`;
}

/**
 * Each `PostToolBatch` event holds its calls' results as the model received them. A call that the hook answers gets
 * the hook's change in tokens, its note included; a failing command gets what the shell prefix would make of it.
 * @param {import("toolweir").Weir} weir
 */
async function recordedRun(weir) {
  const lines = readFileSync(join(ROOT, "tests/host/events/session.ndjson"), "utf8").trim().split("\n");
  /** @param {unknown} response */
  const tokensOf = (response) => countTokens(weir.extractToolText(JSON.stringify(response))?.texts.join("\n") ?? "");
  const [before, saved] = /** @type {[Map<string, number>, Map<string, number>]} */ ([new Map(), new Map()]);
  for (const line of lines) {
    const event = JSON.parse(line);
    for (const call of event.tool_calls ?? []) before.set(call.tool_use_id, tokensOf(call.tool_response));
    if (event.hook_event_name === "PostToolUseFailure" && event.tool_name === "Bash") {
      const { compressed } = await weir.compress(event.error, { command: event.tool_input.command, exitCode: 1 });
      saved.set(event.tool_use_id, countTokens(event.error) - countTokens(compressed));
    }
    const { updatedToolOutput, additionalContext = "" } =
      JSON.parse((await weir.hook(line)) ?? "{}").hookSpecificOutput ?? {};
    if (!updatedToolOutput) continue;
    const after = tokensOf(updatedToolOutput) + countTokens(additionalContext);
    saved.set(event.tool_use_id, tokensOf(event.tool_response) - after);
  }
  return [...before].map(([id, tokens]) => ({ tokens, saved: saved.get(id) ?? 0 }));
}

/** @param {{ tokens: number, saved: number }[]} calls */
function savingOf(calls) {
  const tokens = sum(calls.map((call) => call.tokens));
  return `${percent(sum(calls.map((call) => call.saved)) / tokens)} of the ${tokens} tokens in ${calls.length} calls' results`;
}
