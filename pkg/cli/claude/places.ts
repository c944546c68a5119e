import fs from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { version } from "../../generated/version.js";
import { NATIVE_FILE } from "../native.js";
import { homeDirectory } from "../settings.js";

export const THIS_CLI: string = fileURLToPath(import.meta.url);

/**
 * Claude Code's files, and ours among them. Ours are not in toolweir's home: that may be deleted, and a sandboxed
 * command may write to it, while these run outside the sandbox.
 */
export interface Places {
  settings: string;
  /** Where the client keeps its user's MCP servers. It reads none from the settings. */
  servers: string;
  /** A copy of the native program, which needs neither Node nor the package. */
  program: string;
  prefix: string;
  sessionStart: string;
  /** For copies of the package. */
  runtime: string;
  /** What `--remove` needs to know. */
  record: string;
}

export function places(): Places {
  const chosen = process.env.CLAUDE_CONFIG_DIR && resolve(process.env.CLAUDE_CONFIG_DIR);
  const folder = chosen || join(homedir(), ".claude");
  return {
    settings: join(folder, "settings.json"),
    servers: join(chosen || homedir(), ".claude.json"),
    program: join(folder, "toolweir", "bin", NATIVE_FILE),
    prefix: join(folder, "toolweir", "shell-prefix"),
    sessionStart: join(folder, "toolweir", "session-start"),
    runtime: join(folder, "toolweir", "runtime"),
    record: join(folder, "toolweir", "setup.json"),
  };
}

/** toolweir's home, unless it is where a process with an empty environment would look too. */
export function specialHome(): string | undefined {
  const usual = homeDirectory({ LOCALAPPDATA: process.env.LOCALAPPDATA });
  return homeDirectory() === usual ? undefined : homeDirectory();
}

/** The folders in which npx, pnpm, yarn and bun keep a package for one use, and fnm a Node for one shell. */
const TEMPORARY = /^(_npx|dlx|dlx-.+|xfs-.+|bunx-.+|fnm_multishells)$/;

const isTemporary = (path: string): boolean => path.split(sep).some((name) => TEMPORARY.test(name));

/** This Node, by a link on the PATH if there is one: Homebrew's and others' real paths change with each upgrade. */
export function lastingNode(): string {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const candidates = folders.map((folder) => join(folder, basename(process.execPath)));
  const isThis = (path: string): boolean => fs.existsSync(path) && fs.realpathSync(path) === process.execPath;
  return candidates.find((path) => !isTemporary(path) && isThis(path)) ?? process.execPath;
}

/** The CLI file that the agent is to run, and the copy that has to be made first if this one will not last. */
export function lastingCli(): { cli: string; copy?: { from: string; to: string } } {
  const cli = THIS_CLI;
  const names = cli.split(sep);
  const cache = names.findIndex((name) => TEMPORARY.test(name));
  const packages = names.indexOf("node_modules", cache);
  if (cache < 0 || packages < 0) return { cli };
  const from = names.slice(0, packages + 1).join(sep);
  const to = join(places().runtime, version, "node_modules");
  return { cli: join(to, relative(from, cli)), ...(from !== to && { copy: { from, to } }) };
}

/** Copies a package with its dependencies. The copy appears whole or not at all. */
export function copyPackages({ from, to }: { from: string; to: string }): void {
  const draft = `${to}.${process.pid}.tmp`;
  fs.mkdirSync(draft, { recursive: true, mode: 0o700 });
  try {
    fs.cpSync(from, draft, { recursive: true, verbatimSymlinks: true });
    fs.rmSync(to, { recursive: true, force: true });
    fs.renameSync(draft, to);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}
