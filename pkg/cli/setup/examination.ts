// Tries each piece of a user's setup in an agent.
import { dirname, join } from "node:path";
import { nativeProgram, withoutNative } from "../native.js";
import type { Agent } from "./agent.js";
import { check, note, SAMPLE } from "./checks.js";
import { Installation, NEW_FOLDER } from "./installation.js";
import { tryHook, tryLauncher, tryServer } from "./trials.js";
import { namesOf } from "./wrapping.js";

/** `alias` is that of the sample, if it could be stored in the home that the agent uses. */
export async function examine(
  agent: Agent,
  aliasIn: (home: string | undefined) => Promise<number | undefined>,
): Promise<void> {
  const [fix, piece] = [`Run "toolweir setup ${agent.name}".`, (name: string): string => `${agent.title}: ${name}`];
  const installation = await check(piece("files"), `Mend that, and then: ${fix}`, () => {
    const found = new Installation(agent);
    if (!found.isThere) throw new Error("it is not set up");
    const due = found.addition({}).filter(({ changes }) => changes.length > 0 && changes[0] !== NEW_FOLDER);
    if (due.length > 0) throw new Error(`missing or out of date: ${due.map(({ path }) => path).join(", ")}`);
    return found;
  });
  if (!installation) return;
  const { launcher: command, servers, site, stored } = installation;
  const program = nativeProgram();
  if (!program) note(withoutNative(agent.name));

  await check(piece("hook"), fix, () => tryHook({ command, args: ["result"] }, {}, agent.trial));
  if (agent.tryPrefix && site.user?.prefix && program)
    await check(piece("shell prefix"), fix, () => agent.tryPrefix?.(site));
  const alias = await aliasIn(stored.home);
  const ours = Object.entries(process.env).filter(([name]) => /^(TOOLWEIR_|XDG_)/.test(name));
  if (alias)
    await check(piece("get tool"), fix, () =>
      tryServer({ command, args: ["mcp"] }, Object(Object.fromEntries(ours)), alias, SAMPLE),
    );

  const [wrapped, bare, remote] = [namesOf(servers, "wrapped"), namesOf(servers, "bare"), namesOf(servers, "remote")];
  if (wrapped) {
    await check(piece("proxy"), fix, () => {
      if (!tryLauncher(join(dirname(command), "mcp-proxy")).hasProxy)
        throw new Error(`it does not start for ${wrapped}`);
    });
  }
  const why = installation.obstacleToWrapping ?? `"toolweir setup ${agent.name}" puts them there`;
  if (bare) note(piece(`not behind the proxy, so their errors are not masked: ${bare}; ${why}`));
  if (remote) note(piece(`out of the proxy's reach, so their errors are not masked: ${remote}`));

  await check(piece("nothing keeps it from working"), "Change that in the agent.", () => {
    const found = agent.obstacles?.(site) ?? [];
    if (found.length > 0) throw new Error(found.join("; "));
  });
}
