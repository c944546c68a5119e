// The parts of toolweir that an agent is to run, at paths that outlast an upgrade of Node or the package.
import fs from "node:fs";
import { basename, delimiter, isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { version } from "../../generated/version.js";
import { nativeProgram } from "../native.js";
import { homeDirectory } from "../settings.js";
import { fileStep, type Step } from "./steps.js";

export const THIS_CLI: string = fileURLToPath(import.meta.url);

export interface Lasting {
  node: string;
  cli: string;
  /** The file that the native program is copied from, if there is one for this platform. */
  source: string | undefined;
  /** The copies that have to be made. */
  steps: Step[];
}

/** `runtime` is for a copy of the package, and `program` is where the native program goes. */
export function lasting({ runtime, program }: { runtime: string; program: string }): Lasting {
  const [{ cli, copy }, found] = [lastingCli(runtime), nativeProgram()];
  const steps: Step[] = [];
  if (copy && !(fs.existsSync(cli) && fs.readFileSync(cli).equals(fs.readFileSync(THIS_CLI)))) {
    steps.push({ path: copy.to, changes: [`+ a lasting copy of ${copy.from}`], make: () => copyPackages(copy) });
  }
  if (found) steps.push(fileStep(program, fs.readFileSync(found), 0o755, "the native program"));
  const source = copy && found?.startsWith(copy.from) ? copy.to + found.slice(copy.from.length) : found;
  return { node: lastingNode(), cli, source, steps };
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
function lastingNode(): string {
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const candidates = folders.map((folder) => join(folder, basename(process.execPath)));
  const isThis = (path: string): boolean => fs.existsSync(path) && fs.realpathSync(path) === process.execPath;
  return candidates.find((path) => !isTemporary(path) && isThis(path)) ?? process.execPath;
}

/** The CLI file that the agent is to run, and the copy that has to be made first in `runtime` if this one will not last. */
function lastingCli(runtime: string): { cli: string; copy?: { from: string; to: string } } {
  const cli = THIS_CLI;
  const names = cli.split(sep);
  const cache = names.findIndex((name) => TEMPORARY.test(name));
  const packages = names.indexOf("node_modules", cache);
  if (cache < 0 || packages < 0) return { cli };
  const from = names.slice(0, packages + 1).join(sep);
  const to = join(runtime, version, "node_modules");
  return { cli: join(to, relative(from, cli)), ...(from !== to && { copy: { from, to } }) };
}

/** Copies a package with its dependencies. The copy appears whole or not at all. */
function copyPackages({ from, to }: { from: string; to: string }): void {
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
