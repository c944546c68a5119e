// A scratch user who has run `toolweir setup claude`.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, cpSync, mkdirSync, openSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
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

/**
 * Puts the built package in a folder, as an install would, and gives the path of its CLI.
 * @param {string} [packages]
 */
export function copyOfPackage(packages = join(scratch(), "node_modules")) {
  cpSync(join(ROOT, "dist"), join(packages, "toolweir/dist"), { recursive: true });
  for (const name of Object.keys(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).dependencies)) {
    mkdirSync(join(packages, name, ".."), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), join(packages, name));
  }
  return join(packages, "toolweir/dist/cli/toolweir.cjs");
}

/** @param {{ home?: string, env?: Record<string, string>, file?: string }} [options] */
export function claudeHome({ home = scratch(), env: more, file = CLI } = {}) {
  const env = isolated(home, { SHELL: "/bin/bash", TOOLWEIR_HOME: join(home, "state"), ...more });
  const prefix = join(home, ".claude/toolweir/shell-prefix");
  return {
    home,
    env,
    prefix,
    program: join(home, ".claude/toolweir/bin/toolweir"),
    sessionStart: join(home, ".claude/toolweir/session-start"),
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

/**
 * Writes the setup that the release without a native program made, and gives the client's folder for `CLAUDE_CONFIG_DIR`.
 * @param {string} [cli]
 */
export function firstSetup(cli = CLI) {
  const folder = scratch();
  cpSync(join(ROOT, "tests/formats/setup-v1"), folder, { recursive: true });
  /** @type {Record<string, string>} */
  const values = { node: process.execPath, cli, folder };
  for (const file of ["settings.json", "toolweir/shell-prefix"].map((name) => join(folder, name))) {
    writeFileSync(
      file,
      readFileSync(file, "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => values[name] ?? ""),
    );
  }
  return folder;
}
