// Tries each piece of the setup in Claude Code.
import fs from "node:fs";
import { devNull } from "node:os";
import { nativeProgram, withoutNative } from "../native.js";
import { claude } from "../setup/agents/claude.js";
import { check, note, SAMPLE } from "../setup/checks.js";
import { type Hook, tryHook, tryPrefix, tryServer, type Variables } from "../setup/trials.js";
import { Doors } from "./doors.js";
import { APPROVAL, EVENTS, type Installation, MCP_BACKGROUND, SERVER, WRITABLE } from "./install.js";
import { overrides } from "./overrides.js";

const RUN_SETUP = 'Run "toolweir setup claude".';

export async function checkClaude(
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
    for (const hook of distinct.values()) tryHook(hook, variables, claude.trial);
  });

  const program = nativeProgram();
  if (!program) note(withoutNative("claude"));
  else if (installation.hooks("PostToolUse").length > 0) {
    await check("native program", RUN_SETUP, () => checkCopy(installation, program));
  }

  if (installation.hasPrefix) {
    await check("shell prefix", RUN_SETUP, () =>
      tryPrefix(variables, (command) => [places.prefix, `eval '${command}' < /dev/null && pwd -P >| ${devNull}`]),
    );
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
