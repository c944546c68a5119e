// Thirty trivial commands in each real client, with toolweir and without. The runs take turns, so noise hits both alike.
import { join } from "node:path";
import { TOOLS } from "../tests/support/agent-tools.mjs";
import { agentHome, driveAgent, NAMES } from "../tests/support/agents.mjs";
import { claudeHome } from "../tests/support/claude-home.mjs";
import { drive } from "../tests/support/client.mjs";
import { scratch } from "../tests/support/index.mjs";
import { median, timed } from "./lib/measure.mjs";

const ROUNDS = 5;
const COMMANDS = Array.from({ length: 30 }, (_, number) => `echo ${number}`);

/** @param {boolean} withToolweir */
function timeClaude(withToolweir) {
  const calls = COMMANDS.map((command) => ({ name: "Bash", input: { command } }));
  const folder = join(scratch(), "claude");
  const user = claudeHome({ env: { CLAUDE_CONFIG_DIR: folder } });
  if (withToolweir && user.toolweir(["setup", "claude"]).status !== 0) throw new Error("the setup failed");
  return timed(() => drive({ calls, around: `CLAUDE_CONFIG_DIR='${folder}' exec "$CLIENT" "$@"` }));
}

/**
 * @param {import("../tests/support/agents.mjs").Name} name
 * @param {boolean} withToolweir
 */
function timeOther(name, withToolweir) {
  // Gemini CLI would ask the scripted model whether it is in a loop, and wait for a better answer.
  const user = agentHome({ ".gemini/settings.json": { model: { disableLoopDetection: true } } });
  if (withToolweir && user.toolweir(["setup", name]).status !== 0) throw new Error("the setup failed");
  return timed(() => driveAgent(name, { home: user.home, calls: COMMANDS.map(TOOLS[name].run) }));
}

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  for (const name of /** @type {const} */ (["claude", ...NAMES])) {
    const time = (/** @type {boolean} */ isOurs) => (name === "claude" ? timeClaude(isOurs) : timeOther(name, isOurs));
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) rounds.push({ bare: await time(false), ours: await time(true) });
    const [bare, ours] = [median(rounds.map((it) => it.bare)), median(rounds.map((it) => it.ours))];
    const ratio = median(rounds.map((it) => it.ours / it.bare));
    report(name, `${bare.toFixed(0)} ms bare, ${ours.toFixed(0)} ms with toolweir, ${ratio.toFixed(2)}x`);
  }
}
