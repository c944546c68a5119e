import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fail, messageOf } from "../../errors.js";
import { Installation as ClaudeInstallation } from "../claude/install.js";
import { overrides } from "../claude/overrides.js";
import { addition, removal } from "../claude/plan.js";
import { update } from "../claude/update.js";
import { print, warn } from "../io.js";
import { nativeProgram, withoutNative } from "../native.js";
import type { Agent } from "../setup/agent.js";
import { claude } from "../setup/agents/claude.js";
import { AGENTS, agentNamed, isOnMachine, isSetUp } from "../setup/agents/index.js";
import { Installation } from "../setup/installation.js";
import { specialHome } from "../setup/lasting.js";
import type { Step } from "../setup/steps.js";

interface Flags {
  dryRun?: boolean;
  remove?: boolean;
  update?: boolean;
  project?: boolean;
  context?: boolean;
  prefix: boolean;
  proxy: boolean;
}

interface Plan {
  steps: Step[];
  /** What the setup cannot give here, or the user still has to do. */
  remarks(): string[];
}

export function setup(name: string | undefined, flags: Flags): void {
  if (name === undefined) {
    list();
    return;
  }
  const agent = agentNamed(name);
  const { steps, remarks } = agent === claude && !flags.project ? planForClaude(flags) : plan(agent, flags);
  const due = steps.filter((step) => step.changes.length > 0);
  for (const step of due) {
    if (!flags.dryRun) step.make();
    print(`${step.path}\n${step.changes.map((change) => `  ${change}\n`).join("")}`);
  }
  if (!flags.remove) remarks().forEach(warn);
  if (due.length === 0)
    warn(flags.remove ? "it is not set up: nothing to remove" : "already set up: nothing to change");
  else if (flags.dryRun) warn("this was a dry run: nothing was changed");
  else if (flags.remove) warn("removed; sessions that start from now on are without it");
  else if (flags.project) warn(`set up; commit these files, and start a new ${agent.title} session`);
  else warn(`set up; start a new ${agent.title} session, and run "toolweir doctor" to try each piece`);
}

function list(): void {
  const found = AGENTS.filter(isOnMachine);
  const width = Math.max(...AGENTS.map(({ title }) => title.length));
  const line = (agent: Agent): string =>
    `${agent.title.padEnd(width)}  toolweir setup ${agent.name}${isSetUp(agent) ? "  (already set up)" : ""}\n`;
  if (found.length === 0) warn("found no agent on this machine; these are the ones that toolweir knows:");
  print((found.length > 0 ? found : AGENTS).map(line).join(""));
}

function planForClaude(flags: Flags): Plan {
  const installation = new ClaudeInstallation();
  const { prefix, proxy, context } = flags;
  const steps = flags.remove
    ? removal(installation)
    : flags.update
      ? update(installation)
      : addition(installation, { home: specialHome(), prefix, proxy, context });
  const remarks = (): string[] => {
    const missing = nativeProgram() ? [] : [withoutNative("claude")];
    try {
      return [...missing, ...overrides(installation)];
    } catch (error) {
      return [...missing, messageOf(error)];
    }
  };
  return { steps, remarks };
}

function plan(agent: Agent, flags: Flags): Plan {
  if (process.platform === "win32") {
    throw fail("invalid_option", `this setup needs a POSIX shell: on Windows, run ${agent.title} and toolweir in WSL`);
  }
  const installation = new Installation(agent, flags.project ? projectRoot(process.cwd()) : undefined);
  const { prefix, proxy, context } = flags;
  const choices = flags.update ? {} : { home: specialHome(), prefix, proxy, context };
  const steps = flags.remove
    ? installation.removal()
    : flags.update && !installation.isThere
      ? []
      : installation.addition(choices);
  const lack =
    agent.lackInProject &&
    `with this alone, ${agent.lackInProject}: each user should also run "toolweir setup ${agent.name}"`;
  const remarks = (): string[] =>
    [
      flags.project ? lack : nativeProgram() ? undefined : withoutNative(agent.name),
      installation.obstacleToWrapping,
      ...(agent.advice?.(installation.site) ?? []),
    ].filter((remark) => remark !== undefined);
  return { steps, remarks };
}

/**
 * The root of the repository that `folder` is in, or else the working directory. One that holds the user's whole home is
 * no project, and a sandbox may have left an empty `.git` anywhere.
 */
function projectRoot(folder: string): string {
  if (folder === homedir() || folder === dirname(folder)) return process.cwd();
  const git = join(folder, ".git");
  const isRoot = fs.statSync(git, { throwIfNoEntry: false })?.isFile() || fs.existsSync(join(git, "HEAD"));
  return isRoot ? folder : projectRoot(dirname(folder));
}
