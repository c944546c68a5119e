import fs from "node:fs";
import { fail } from "../../errors.js";
import { Installation } from "../claude/install.js";
import { writeAtomically } from "../claude/json-file.js";
import { copyPackages, lastingCli, lastingNode, specialHome } from "../claude/places.js";
import { print, warn } from "../io.js";
import { nativeProgram } from "../native.js";
import { passThroughScript, prefixScript } from "../prefix/script.js";

interface Flags {
  dryRun?: boolean;
  remove?: boolean;
  context?: boolean;
  prefix: boolean;
}

/** One change to the disk. All are planned before any is made, so a file that cannot be used stops everything. */
interface Step {
  path: string;
  changes: string[];
  make(): void;
}

export function setup(agent: string, flags: Flags): void {
  if (!/^claude([- ]?code)?$/i.test(agent)) {
    const others = 'Any other MCP client can run "toolweir proxy" and "toolweir mcp".';
    throw fail("invalid_option", `there is no setup for "${agent}", only for "claude". ${others}`);
  }
  const installation = new Installation();
  const steps = flags.remove ? removal(installation) : addition(installation, flags);
  const due = steps.filter((step) => step.changes.length > 0);
  for (const step of due) {
    if (!flags.dryRun) step.make();
    print(`${step.path}\n${step.changes.map((change) => `  ${change}\n`).join("")}`);
  }
  if (due.length === 0)
    warn(flags.remove ? "it is not set up: nothing to remove" : "already set up: nothing to change");
  else if (flags.dryRun) warn("this was a dry run: nothing was changed");
  else if (flags.remove) warn("removed; sessions that start from now on are without it");
  else warn('set up; start a new Claude Code session, and run "toolweir doctor" to try each piece');
}

/** In this order, the client never sees a path before its file is there. */
function addition(installation: Installation, flags: Flags): Step[] {
  const { places, before, settings, servers } = installation;
  const [node, { cli, copy }] = [lastingNode(), lastingCli()];
  const program = nativeProgram();
  const prefix = flags.prefix && program !== undefined && canUsePrefix(places.prefix);
  installation.add({ node, cli, home: specialHome(), prefix, context: flags.context });

  const steps = [fileStep(places.record, `${JSON.stringify(before, null, 2)}\n`, 0o600, "what --remove restores")];
  if (copy && !(fs.existsSync(cli) && fs.readFileSync(cli).equals(fs.readFileSync(process.argv[1] ?? "")))) {
    steps.unshift({ path: copy.to, changes: [`+ a lasting copy of ${copy.from}`], make: () => copyPackages(copy) });
  }
  if (prefix)
    steps.push(
      fileStep(places.prefix, prefixScript({ program, chained: before.chained }), 0o755, "the shell prefix"),
    );
  return [
    ...steps,
    ...[servers, settings].map((file) => ({ path: file.path, changes: file.changes, make: () => file.save() })),
  ];
}

function removal(installation: Installation): Step[] {
  const { places, before } = installation;
  installation.remove();
  const steps = (["settings", "servers"] as const).map((name): Step => {
    const file = installation[name];
    const make = (): void => (installation.isLeftOver(name) ? fs.rmSync(file.path) : file.save());
    return { path: file.path, changes: file.changes, make };
  });
  if (!fs.existsSync(places.record)) return steps;
  if (fs.existsSync(places.prefix)) {
    const what = "now runs commands unfiltered; delete it once running sessions have ended";
    steps.push(fileStep(places.prefix, passThroughScript(before.chained), 0o755, what));
  }
  return [...steps, { path: places.record, changes: ["- the whole file"], make: () => fs.rmSync(places.record) }];
}

function fileStep(path: string, text: string, mode: number, what: string): Step {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  const isRunnable = process.platform === "win32" || ((stats?.mode ?? 0) & mode & 0o100) === (mode & 0o100);
  const isSame = stats && isRunnable && fs.readFileSync(path, "utf8") === text;
  const make = (): void => {
    writeAtomically(path, text, mode);
    fs.chmodSync(path, mode);
  };
  return { path, changes: isSame ? [] : [`${stats ? "~" : "+"} ${what}`], make };
}

function canUsePrefix(path: string): boolean {
  const problem =
    (process.platform === "win32" && "Windows has no shell prefix") ||
    (path.includes(" -") && `Claude Code would take the " -" in ${path} for a flag, so there is no shell prefix`);
  if (problem) warn(`${problem}: the output of failing commands is not filtered`);
  return !problem;
}
