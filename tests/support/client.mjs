// Runs the real Claude Code client against a scripted model; see tests/host/README.md.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "./index.mjs";

/** The release that tests/host/events were recorded with. */
const VERSION = "2.1.358";

/** Installs the project's own copy on first use. It is too large to be a dependency. */
function client() {
  const prefix = join(ROOT, "target/client");
  const binary = join(prefix, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`);
  const install = ["install", "--ignore-scripts", "--prefix", prefix, `@anthropic-ai/claude-code@${VERSION}`];
  if (!existsSync(binary)) execFileSync("npm", install, { stdio: ["ignore", 2, 2] });
  return binary;
}

/**
 * Gives what the model received for each call, and the text of every request that it was sent or whose tokens were
 * counted. `around` is a shell script that runs in the scratch home in place of the client, which it starts with
 * `"$CLIENT" "$@"`.
 * @param {{ settings?: object, calls: unknown[], cwd?: string, flags?: string[], around?: string }} options
 */
export function drive({ settings = {}, calls, cwd = scratch(), flags = [], around }) {
  const folder = scratch();
  const files = Object.entries({ settings, calls }).map(([name, value]) => {
    writeFileSync(join(folder, name), JSON.stringify(value));
    return join(folder, name);
  });
  const requests = join(folder, "requests");
  const program = around ? join(folder, "around") : client();
  if (around) writeFileSync(program, `#!/bin/sh -e\nCLIENT='${client()}'\n${around}\n`, { mode: 0o755 });
  const words = [program, ...files, "--cwd", cwd, "--requests", requests, "--timeout", "180", ...flags];
  const { status, stdout, stderr } = spawnSync(join(ROOT, "tests/host/drive"), words, { encoding: "utf8" });
  if (status !== 0) throw new Error(`the driver ended with ${status}: ${stderr}`);
  const [sent, counted] = [requests, `${requests}.counted`].map((file) => readFileSync(file, "utf8"));
  return { results: JSON.parse(stdout), requests: sent, counted };
}
