import fs from "node:fs";
import { messageOf } from "../../errors.js";
import { Doors } from "../claude/doors.js";
import { APPROVAL, EVENTS, type Hook, Installation, MCP_BACKGROUND, SERVER, WRITABLE } from "../claude/install.js";
import { overrides } from "../claude/overrides.js";
import { tryHook, tryPrefix, tryServer, type Variables } from "../claude/trials.js";
import { print } from "../io.js";
import { nativeProgram, WITHOUT_NATIVE } from "../native.js";
import { type Opened, open, openAnyway } from "../open.js";

const RUN_SETUP = 'Run "toolweir setup claude".';
const SAMPLE = "toolweir doctor was here";

/** Prints a line for one piece, and gives the trial's value if it passed. */
async function check<T>(name: string, fix: string, trial: () => T | Promise<T>): Promise<T | undefined> {
  try {
    const value = await trial();
    print(`ok    ${name}\n`);
    return value;
  } catch (error) {
    print(`FAIL  ${name}: ${messageOf(error)}\n      ${fix}\n`);
    process.exitCode = 1;
    return undefined;
  }
}

const note = (text: string): void => print(`note  ${text}\n`);

export async function doctor(): Promise<void> {
  const installation = await check("Claude Code's files", "Mend that file.", () => new Installation());
  const variables = Object(installation?.settings.get(["env"])) as Variables;
  // What counts is what the agent's processes see.
  for (const [name, value] of Object.entries(variables)) if (name.startsWith("TOOLWEIR_")) process.env[name] = value;

  const opened =
    (await check("toolweir's settings", "Mend that setting; until then it is ignored.", open)) ?? (await openAnyway());
  if (opened.settings.config.redaction === false) note("redaction is switched off");
  if (opened.settings.config.compression === false) note("compression is switched off");
  const fix = "Make that folder writable, or set TOOLWEIR_HOME; until then only lossless steps are applied.";
  const alias = await check(`store in ${opened.home}`, fix, () => roundTrip(opened));
  if (installation) await checkClaude(installation, variables, opened.home, alias);
  if (alias) opened.store.delete(alias);
}

async function roundTrip({ weir }: Opened): Promise<number> {
  const alias = await weir.put(SAMPLE);
  if ((await weir.get(alias)) !== SAMPLE) throw new Error("what was stored did not come back");
  return alias;
}

async function checkClaude(
  installation: Installation,
  variables: Variables,
  home: string,
  alias: number | undefined,
): Promise<void> {
  const { settings, servers, places } = installation;
  await check("hooks", RUN_SETUP, () => {
    const missing = Object.entries(EVENTS).filter(([event]) => installation.hooks(event).length === 0);
    if (missing.length === Object.keys(EVENTS).length) throw new Error(`there are none in ${settings.path}`);
    if (missing.length > 0) throw new Error(missing.map(([event, loss]) => `none for ${event}, so ${loss}`).join("; "));
    const hooks = Object.keys(EVENTS).flatMap((event) => installation.hooks(event));
    const distinct = new Map(hooks.map((hook) => [[hook.command, ...hook.args].join("\n"), hook]));
    for (const hook of distinct.values()) tryHook(hook, variables);
  });

  const program = nativeProgram();
  if (!program) note(WITHOUT_NATIVE);
  else if (installation.hooks("PostToolUse").length > 0) {
    await check("native program", RUN_SETUP, () => checkCopy(installation, program));
  }

  if (installation.hasPrefix) {
    await check("shell prefix", RUN_SETUP, () => tryPrefix(places.prefix, variables));
    await check("store in the sandbox", RUN_SETUP, () => {
      if (!settings.items(WRITABLE).includes(home)) throw new Error(`${WRITABLE.join(".")} does not list ${home}`);
    });
  } else if (program) {
    const fix = process.platform === "win32" ? "" : ` ${RUN_SETUP}`;
    note(
      `there is no shell prefix, so the output of failing commands is not compressed, and only the mod masks it.${fix}`,
    );
  }

  await check("MCP server", RUN_SETUP, async () => {
    const server = servers.get(["mcpServers", SERVER]) as Hook | undefined;
    if (!server) throw new Error(`there is none called ${SERVER} in ${servers.path}`);
    const ours = Object.entries(process.env).filter(([name]) => name.startsWith("TOOLWEIR_"));
    if (alias) await tryServer(server, Object.fromEntries(ours) as Variables, alias, SAMPLE);
  });

  const [doors, [hook]] = [new Doors(installation), installation.hooks("PostToolUse")];
  if (hook) await check("mod", RUN_SETUP, () => doors.tryMod([hook.command, ...hook.args]));
  await check("proxy", RUN_SETUP, () => doors.tryProxy());
  doors.notes.forEach(note);

  if (String(variables[MCP_BACKGROUND]) !== "0") {
    note(`${MCP_BACKGROUND} is not 0, so the result of a slow MCP call is not filtered`);
  }

  await check("budget for a command's output", RUN_SETUP, () => {
    if (installation.hasStaleBudget)
      throw new Error("bashOutputMaxChars has changed, so Claude Code may cut the result");
  });

  await check("approval of the get tool", RUN_SETUP, () => {
    if (!settings.items(["permissions", "allow"]).includes(APPROVAL)) throw new Error(`${APPROVAL} is not allowed`);
  });

  await check("nothing overrides the setup", "Take that setting out, or ask whoever manages it.", () => {
    const found = overrides(installation);
    if (found.length > 0) throw new Error(found.join("; "));
  });
}

function checkCopy({ places, sessionChecks }: Installation, program: string): void {
  if (!fs.existsSync(places.program)) throw new Error(`${places.program} is not there`);
  if (!fs.readFileSync(places.program).equals(fs.readFileSync(program))) {
    throw new Error(`${places.program} is not that of this release`);
  }
  if (process.platform !== "win32" && !sessionChecks.some(({ command }) => fs.existsSync(command))) {
    throw new Error("nothing checks at a session's start that it is there");
  }
}
