import { fail, messageOf } from "../../errors.js";
import { Installation } from "../claude/install.js";
import { overrides } from "../claude/overrides.js";
import { specialHome } from "../claude/places.js";
import { addition, removal, type Step } from "../claude/plan.js";
import { update } from "../claude/update.js";
import { print, warn } from "../io.js";
import { nativeProgram, WITHOUT_NATIVE } from "../native.js";

interface Flags {
  dryRun?: boolean;
  remove?: boolean;
  update?: boolean;
  context?: boolean;
  prefix: boolean;
  proxy: boolean;
}

export function setup(agent: string, flags: Flags): void {
  if (!/^claude([- ]?code)?$/i.test(agent)) {
    const others = 'Any other MCP client can run "toolweir proxy" and "toolweir mcp".';
    throw fail("invalid_option", `there is no setup for "${agent}", only for "claude". ${others}`);
  }
  const installation = new Installation();
  const due = plan(installation, flags).filter((step) => step.changes.length > 0);
  for (const step of due) {
    if (!flags.dryRun) step.make();
    print(`${step.path}\n${step.changes.map((change) => `  ${change}\n`).join("")}`);
  }
  if (!flags.remove) shortfalls(installation).forEach(warn);
  if (due.length === 0)
    warn(flags.remove ? "it is not set up: nothing to remove" : "already set up: nothing to change");
  else if (flags.dryRun) warn("this was a dry run: nothing was changed");
  else if (flags.remove) warn("removed; sessions that start from now on are without it");
  else warn('set up; start a new Claude Code session, and run "toolweir doctor" to try each piece');
}

function plan(installation: Installation, flags: Flags): Step[] {
  if (flags.remove) return removal(installation);
  if (flags.update) return update(installation);
  return addition(installation, {
    home: specialHome(),
    prefix: flags.prefix,
    proxy: flags.proxy,
    context: flags.context,
  });
}

/** What the setup cannot give here. */
function shortfalls(installation: Installation): string[] {
  const missing = nativeProgram() ? [] : [WITHOUT_NATIVE];
  try {
    return [...missing, ...overrides(installation)];
  } catch (error) {
    return [...missing, messageOf(error)];
  }
}
