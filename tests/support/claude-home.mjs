// A scratch user who has run `toolweir setup claude`.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, isolated, ROOT, scratch } from "./index.mjs";

const RECORDED = readFileSync(join(ROOT, "tests/host/events/shell-prefix-argument.txt"), "utf8");

/**
 * The script that the client would give a prefix for `command`.
 * @param {string} command
 * @param {string} cwdFile
 */
export function clientScript(command, cwdFile) {
  const word = `'${command.replaceAll("'", `'"'"'`)}'`;
  return RECORDED.replace("'npm test'", () => word).replace(/\S+$/, () => `'${cwdFile}'`);
}

/** @param {{ home?: string, env?: Record<string, string>, file?: string }} [options] */
export function claudeHome({ home = scratch(), env: more, file = CLI } = {}) {
  const env = isolated(home, { SHELL: "/bin/bash", TOOLWEIR_HOME: join(home, "state"), ...more });
  const prefix = join(home, ".claude/toolweir/shell-prefix");
  return {
    home,
    env,
    prefix,
    /**
     * @param {string[]} words
     * @param {string} [input]
     */
    toolweir: (words, input) =>
      spawnSync(process.execPath, [file, ...words], { env, input, cwd: home, encoding: "utf8" }),
    /**
     * Starts a command as the client does: in its own process group, with both streams appended to one file.
     * @param {string} command
     */
    start(command) {
      const folder = scratch();
      const [outputFile, cwdFile] = [join(folder, "output"), join(folder, "cwd")];
      const output = openSync(outputFile, "a");
      const script = clientScript(command, cwdFile);
      const child = spawn(prefix, [script], { env, cwd: home, detached: true, stdio: ["ignore", output, output] });
      closeSync(output);
      const read = () => readFileSync(outputFile, "utf8");
      const ended = once(child, "exit").then(([status]) => ({ status, output: read(), cwdFile }));
      return { child, read, ended };
    },
  };
}
