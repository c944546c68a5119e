// The changes to the disk that set toolweir up in Claude Code, or take it out.
import fs from "node:fs";
import { warn } from "../io.js";
import { homeDirectory } from "../settings.js";
import { lasting } from "../setup/lasting.js";
import { fileStep, type Step } from "../setup/steps.js";
import { Doors } from "./doors.js";
import type { Installation } from "./install.js";
import { passThroughScript, prefixScript, sessionStartScript } from "./scripts.js";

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
  const { node, cli, source, steps } = lasting(places);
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

  if (hasScripts) {
    const script = sessionStartScript({ program: places.program, source, node, cli });
    steps.push(fileStep(places.sessionStart, script, 0o755, "the check at a session's start"));
  }
  if (prefix) {
    const script = prefixScript({ program: places.program, chained: before.chained });
    steps.push(fileStep(places.prefix, script, 0o755, "the shell prefix"));
  } else steps.push(...prefixRetirement(installation));
  const target = { agent: "claude", besideHook: true, node, cli, home: typeof told === "string" ? told : undefined };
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

function canUsePrefix(path: string): boolean {
  const problem =
    (process.platform === "win32" && "Windows has no shell prefix") ||
    (path.includes(" -") && `Claude Code would take the " -" in ${path} for a flag, so there is no shell prefix`);
  if (problem) warn(`${problem}: the output of failing commands is not compressed`);
  return !problem;
}
