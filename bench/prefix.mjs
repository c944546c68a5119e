// What the shell prefix adds to a command, as a multiple of starting Node. The runs take turns, so noise hits all alike.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeHome, clientScript } from "../tests/support/claude-home.mjs";
import { sample, serviceLog } from "../tests/support/index.mjs";

const ROUNDS = 41;

const COMMANDS = {
  "one line": "echo done",
  "a failing test run": "tee < tests; false",
  "a 100 KB log": "tee < log",
};

/** @param {number[]} values */
const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1] ?? 0;

/** @param {import("./main.mjs").Bench} bench */
export async function run({ report }) {
  const { home, env, prefix, toolweir } = claudeHome();
  if (toolweir(["setup", "claude"]).status !== 0) throw new Error("the setup failed");
  writeFileSync(join(home, "tests"), sample("test/pytest-verbose-fail.txt"));
  writeFileSync(join(home, "log"), serviceLog(1800));

  /** @param {string} program @param {string[]} words */
  function milliseconds(program, words) {
    const output = openSync(join(home, "output"), "w");
    const start = performance.now();
    spawnSync(program, words, { env, cwd: home, stdio: ["ignore", output, output] });
    const taken = performance.now() - start;
    closeSync(output);
    return taken;
  }

  for (const [name, command] of Object.entries(COMMANDS)) {
    const script = clientScript(command, join(home, "cwd"));
    const rounds = Array.from({ length: ROUNDS }, () => ({
      node: milliseconds(process.execPath, ["-e", "0"]),
      added: milliseconds(prefix, [script]) - milliseconds("bash", ["-c", script]),
    }));
    const [node, added] = [median(rounds.map(({ node }) => node)), median(rounds.map(({ added }) => added))];
    report(
      `added to ${name}`,
      `${added.toFixed(0)} ms, ${(added / node).toFixed(2)} × node -e 0 (${node.toFixed(0)} ms)`,
    );
  }
}
