import { agentOf } from "../../agents/api.js";
import { codeOf, messageOf } from "../../errors.js";
import { FORWARDED, runChild } from "../child.js";
import { writeOut } from "../io.js";
import { AGENT_HINT, openAnyway } from "../open.js";
import { stdoutFileSize } from "../prefix/live.js";
import { CommandOutput } from "../prefix/output.js";
import { startShortLived } from "../short-lived.js";

/** The exit code of a shell that SIGTERM has ended, which is how the client stops a command. */
const TERMINATED = 143;

/**
 * The shell prefix's filter. `fifo` is a named pipe that the prefix has made, or empty. `words` are the shell and its
 * arguments, the client's script last. If this ends before it has sent SIGUSR1 to the prefix, the prefix runs them itself.
 */
export async function shell([prefixPid, fifo, ...words]: string[]): Promise<void> {
  if (!(Number(prefixPid) > 1) || words.length === 0) throw new Error("only the shell prefix runs this command");
  startShortLived();
  const output = new CommandOutput();
  let wasBackground = false;

  // The client reads the output as it sends the signal, so it must not be caught half replaced.
  for (const signal of FORWARDED) process.on(signal, () => output.leaveAsShown());
  // The command goes first, so that loading the core costs it no time.
  const ended = runChild(words, (chunk) => output.add(chunk), {
    fifo,
    beforeStart: () => process.kill(Number(prefixPid), "SIGUSR1"),
    async heir() {
      await ready;
      const isHeard = wasBackground && stdoutFileSize() !== undefined;
      return isHeard ? [process.execPath, process.argv[1] ?? "", "redact"] : undefined;
    },
  });
  const ready = openAnyway({ fetchHint: AGENT_HINT })
    .then(async ({ weir }) => {
      const agent = agentOf(weir);
      const [[toolName, sessionVariable], command] = [agent.prefixNames(), agent.commandInScript(words.at(-1) ?? "")];
      const session = process.env[sessionVariable];
      const isBackground = async (): Promise<boolean> =>
        command !== undefined && agent.isInBackground(session, command).catch(() => false);
      wasBackground = await isBackground();
      if (wasBackground) output.leaveAsShown();
      output.filterWith(weir);
      return { agent, isBackground, call: { toolName, session, command } };
    })
    .catch(() => output.leaveUnfiltered());

  const exitCode = await ended.catch((error: unknown) => {
    if (codeOf(error) === "cannot_run") writeOut(`toolweir: ${messageOf(error)}\n`);
    throw error;
  });
  process.exitCode = exitCode;
  const filter = await ready;
  if (!filter) return;
  const { agent, isBackground, call } = filter;

  // By now the client may have moved it to the background.
  if (exitCode === TERMINATED || (await isBackground())) output.leaveAsShown();
  await output.end((text) => {
    const maxChars = agent.commandBudget(call.command ?? "", exitCode, text);
    return { ...call, exitCode, maxChars, beforeHook: { sentChars: maxChars ?? text.length } };
  });
}
