import { checkClaude } from "../claude/checks.js";
import { Installation } from "../claude/install.js";
import { type Opened, open, openAnyway } from "../open.js";
import { claude } from "../setup/agents/claude.js";
import { AGENTS, agentNamed, isSetUp } from "../setup/agents/index.js";
import { check, note, SAMPLE } from "../setup/checks.js";
import { examine } from "../setup/examination.js";
import type { Variables } from "../setup/trials.js";

/** toolweir's own settings and store, as one agent sees them. */
interface Home {
  opened: Opened;
  /** Of the sample, if it could be stored. */
  alias: number | undefined;
}

/** Without a name, each agent that is set up. */
export async function doctor(name: string | undefined): Promise<void> {
  const chosen = name === undefined ? AGENTS.filter(isSetUp) : [agentNamed(name)];
  const homes = new Map<string | undefined, Home>();
  const homeNow = async (): Promise<Home> => {
    const home = homes.get(process.env.TOOLWEIR_HOME) ?? (await checkHome());
    homes.set(process.env.TOOLWEIR_HOME, home);
    return home;
  };

  if (chosen.length === 0 || chosen.includes(claude)) {
    const installation = await check("Claude Code's files", "Mend that file.", () => new Installation());
    const variables = Object(installation?.settings.get(["env"])) as Variables;
    // What counts is what the agent's processes see.
    for (const [key, value] of Object.entries(variables)) if (key.startsWith("TOOLWEIR_")) process.env[key] = value;
    const { opened, alias } = await homeNow();
    if (installation) await checkClaude(installation, variables, opened.home, alias);
  }
  for (const agent of chosen.filter((each) => each !== claude)) {
    await examine(agent, async (home) => {
      if (home) process.env.TOOLWEIR_HOME = home;
      else delete process.env.TOOLWEIR_HOME;
      return (await homeNow()).alias;
    });
  }
  for (const { opened, alias } of homes.values()) if (alias) opened.store.delete(alias);
}

async function checkHome(): Promise<Home> {
  const opened =
    (await check("toolweir's settings", "Mend that setting; until then it is ignored.", open)) ?? (await openAnyway());
  if (opened.settings.config.redaction === false) note("redaction is switched off");
  if (opened.settings.config.compression === false) note("compression is switched off");
  const fix = "Make that folder writable, or set TOOLWEIR_HOME; until then only lossless steps are applied.";
  return { opened, alias: await check(`store in ${opened.home}`, fix, () => roundTrip(opened)) };
}

async function roundTrip({ weir }: Opened): Promise<number> {
  const alias = await weir.put(SAMPLE);
  if ((await weir.get(alias)) !== SAMPLE) throw new Error("what was stored did not come back");
  return alias;
}
