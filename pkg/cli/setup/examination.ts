// Tries each piece of a user's setup in an agent.
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { nativeProgram, withoutNative } from "../native.js";
import type { Agent } from "./agent.js";
import { check, note, SAMPLE } from "./checks.js";
import { Installation, NEW_FOLDER } from "./installation.js";
import { NO_PROXY } from "./proxy-launcher.js";
import { tryHook, tryServer } from "./trials.js";

const TIMEOUT_MS = 30_000;

/** `alias` is that of the sample, if it could be stored in the home that the agent uses. */
export async function examine(
  agent: Agent,
  aliasIn: (home: string | undefined) => Promise<number | undefined>,
): Promise<void> {
  const [fix, piece] = [`Run "toolweir setup ${agent.name}".`, (name: string): string => `${agent.title}: ${name}`];
  const installation = await check(piece("files"), `Mend that, and then: ${fix}`, () => {
    const found = new Installation(agent);
    if (!found.isThere) throw new Error("it is not set up");
    const due = new Installation(agent)
      .addition({})
      .filter(({ changes }) => changes.length > 0 && changes[0] !== NEW_FOLDER);
    if (due.length > 0) throw new Error(`missing or out of date: ${due.map(({ path }) => path).join(", ")}`);
    return found;
  });
  if (!installation) return;
  const { launcher: command, servers, site, stored } = installation;
  if (!nativeProgram()) note(withoutNative(agent.name));

  await check(piece("hook"), fix, () => tryHook({ command, args: ["result"] }, {}, agent.trial));
  if (agent.tryPrefix && site.user?.prefix && nativeProgram())
    await check(piece("shell prefix"), fix, () => agent.tryPrefix?.(site));
  const alias = await aliasIn(stored.home);
  const ours = Object.entries(process.env).filter(([name]) => /^(TOOLWEIR_|XDG_)/.test(name));
  if (alias)
    await check(piece("get tool"), fix, () =>
      tryServer({ command, args: ["mcp"] }, Object(Object.fromEntries(ours)), alias, SAMPLE),
    );

  const names = (kind: string): string =>
    servers
      .filter((it) => it.kind === kind)
      .map(({ name }) => JSON.stringify(name))
      .join(", ");
  if (names("wrapped")) {
    await check(piece("proxy"), fix, () => {
      const options = { encoding: "utf8", input: "", timeout: TIMEOUT_MS } as const;
      const { status, stderr } = spawnSync(join(dirname(command), "mcp-proxy"), ["true"], options);
      if (status !== 0 || stderr.includes(NO_PROXY)) throw new Error(`it does not start for ${names("wrapped")}`);
    });
  }
  const why = installation.obstacleToWrapping ?? `"toolweir setup ${agent.name}" puts them there`;
  if (names("bare")) note(piece(`not behind the proxy, so their errors are not masked: ${names("bare")}; ${why}`));
  if (names("remote")) note(piece(`out of the proxy's reach, so their errors are not masked: ${names("remote")}`));

  await check(piece("nothing keeps it from working"), "Change that in the agent.", () => {
    const found = agent.obstacles?.(site) ?? [];
    if (found.length > 0) throw new Error(found.join("; "));
  });
}
