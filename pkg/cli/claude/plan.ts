// The changes to the disk that set toolweir up in Claude Code, or take it out.
import fs from "node:fs";
import { warn } from "../io.js";
import { nativeProgram } from "../native.js";
import { homeDirectory } from "../settings.js";
import { Doors } from "./doors.js";
import type { Installation } from "./install.js";
import { writeAtomically } from "./json-file.js";
import { copyPackages, lastingCli, lastingNode, THIS_CLI } from "./places.js";
import { passThroughScript, prefixScript, sessionStartScript } from "./scripts.js";

/** One change to the disk. All are planned before any is made, so a file that cannot be used stops everything. */
export interface Step {
  path: string;
  /** None if it is as it should be. */
  changes: string[];
  make(): void;
}

export interface Choices {
  /** toolweir's home, if the agent has to be told of it. */
  home: string | undefined;
  prefix: boolean;
  /** Whether the user's MCP servers run behind the proxy. Missing means as each does. */
  proxy: boolean | undefined;
  /** Missing means as it is. */
  context: boolean | undefined;
}

/** In this order, the client never sees a path before its file is there. */
export function addition(installation: Installation, choices: Choices): Step[] {
  const { places, before, settings, servers } = installation;
  const [node, { cli, copy }, source] = [lastingNode(), lastingCli(), nativeProgram()];
  const hasScripts = source !== undefined && process.platform !== "win32";
  const prefix = choices.prefix && source !== undefined && canUsePrefix(places.prefix);
  const told = choices.home ?? settings.get(["env", "TOOLWEIR_HOME"]);
  const launcher = source ? { command: places.program, args: [] } : { command: node, args: [cli] };
  installation.add({
    ...choices,
    prefix,
    launcher,
    sessionStart: hasScripts,
    writable: typeof told === "string" ? told : homeDirectory({ ...process.env, TOOLWEIR_HOME: "" }),
  });

  const steps: Step[] = [];
  if (copy && !(fs.existsSync(cli) && fs.readFileSync(cli).equals(fs.readFileSync(THIS_CLI)))) {
    steps.push({ path: copy.to, changes: [`+ a lasting copy of ${copy.from}`], make: () => copyPackages(copy) });
  }
  if (source) steps.push(fileStep(places.program, fs.readFileSync(source), 0o755, "the native program"));
  if (hasScripts) {
    const lasting = copy && source.startsWith(copy.from) ? copy.to + source.slice(copy.from.length) : source;
    const script = sessionStartScript({ program: places.program, source: lasting, node, cli });
    steps.push(fileStep(places.sessionStart, script, 0o755, "the check at a session's start"));
  }
  if (prefix) {
    const script = prefixScript({ program: places.program, chained: before.chained });
    steps.push(fileStep(places.prefix, script, 0o755, "the shell prefix"));
  } else steps.push(...prefixRetirement(installation));
  const target = { node, cli, home: typeof told === "string" ? told : undefined };
  const doors = new Doors(installation).add([launcher.command, ...launcher.args, "hook"], target, choices.proxy);
  return [
    ...steps,
    ...doors.map((file) => fileStep(...file)),
    fileStep(places.record, `${JSON.stringify(before, null, 2)}\n`, 0o600, "what --remove restores"),
    ...[servers, settings].map((file) => ({ path: file.path, changes: file.changes, make: () => file.save() })),
  ];
}

export function removal(installation: Installation): Step[] {
  const { record } = installation.places;
  const doors = new Doors(installation);
  const leftBehind = doors.remove();
  installation.remove();
  const steps = (["settings", "servers"] as const).map((name): Step => {
    const file = installation[name];
    const make = (): void => (installation.isLeftOver(name) ? fs.rmSync(file.path) : file.save());
    return { path: file.path, changes: file.changes, make };
  });
  steps.push(...leftBehind.map((file) => fileStep(...file)));
  if (fs.existsSync(doors.modFolder)) {
    steps.push({ path: doors.modFolder, changes: ["- the whole folder"], make: () => doors.deleteMod() });
  }
  if (!fs.existsSync(record)) return steps;
  const forget = { path: record, changes: ["- the whole file"], make: () => fs.rmSync(record) };
  return [...steps, ...prefixRetirement(installation), forget];
}

/** A session that is running goes on calling the prefix that it began with. */
function prefixRetirement({ places, before }: Installation): Step[] {
  const what = "now runs commands unfiltered; delete it once running sessions have ended";
  return fs.existsSync(places.prefix) ? [fileStep(places.prefix, passThroughScript(before.chained), 0o755, what)] : [];
}

function fileStep(path: string, content: string | Buffer, mode: number, what: string): Step {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  const isRunnable = process.platform === "win32" || ((stats?.mode ?? 0) & mode & 0o100) === (mode & 0o100);
  const isSame = stats && isRunnable && fs.readFileSync(path).equals(Buffer.from(content));
  const make = (): void => {
    // Windows lets a program that is running be renamed, but not replaced.
    if (stats && path.endsWith(".exe")) fs.renameSync(path, `${path}.old`);
    writeAtomically(path, content, mode);
    fs.chmodSync(path, mode);
  };
  return { path, changes: isSame ? [] : [`${stats ? "~" : "+"} ${what}`], make };
}

function canUsePrefix(path: string): boolean {
  const problem =
    (process.platform === "win32" && "Windows has no shell prefix") ||
    (path.includes(" -") && `Claude Code would take the " -" in ${path} for a flag, so there is no shell prefix`);
  if (problem) warn(`${problem}: the output of failing commands is not compressed`);
  return !problem;
}
