// Thirty trivial commands in the real client, with toolweir and without. The runs take turns, so noise hits both alike.
import { join } from "node:path";
import { claudeHome } from "../tests/support/claude-home.mjs";
import { drive } from "../tests/support/client.mjs";
import { scratch } from "../tests/support/index.mjs";
import { median, timed } from "./lib/measure.mjs";

const ROUNDS = 9;
const calls = Array.from({ length: 30 }, (_, number) => ({ name: "Bash", input: { command: `echo ${number}` } }));

/** @param {boolean} withToolweir */
function timeRun(withToolweir) {
  const folder = join(scratch(), "claude");
  const user = claudeHome({ env: { CLAUDE_CONFIG_DIR: folder } });
  if (withToolweir && user.toolweir(["setup", "claude"]).status !== 0) throw new Error("the setup failed");
  return timed(() => drive({ calls, around: `CLAUDE_CONFIG_DIR='${folder}' exec "$CLIENT" "$@"` }));
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push({ bare: await timeRun(false), ours: await timeRun(true) });
  const ratio = median(rounds.map(({ bare, ours }) => ours / bare)).toFixed(2);
  report("the bare client", `${median(rounds.map(({ bare }) => bare)).toFixed(0)} ms`);
  report("with toolweir", `${median(rounds.map(({ ours }) => ours)).toFixed(0)} ms, ${ratio}x`);
}
