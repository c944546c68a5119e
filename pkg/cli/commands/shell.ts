import { agentOf } from "../../agents/api.js";
import { codeOf, messageOf } from "../../errors.js";
import { FORWARDED, runChild } from "../child.js";
import { writeOut } from "../io.js";
import { AGENT_HINT, openAnyway } from "../open.js";
import { stdoutFileSize } from "../prefix/live.js";
import { leaveNote, takeNote } from "../prefix/notes.js";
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
  let command: string | undefined;
  let wasBackground = false;
  const isBackground = (): boolean => command !== undefined && takeNote(command) === "background";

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
    .then(({ weir }) => {
      command = agentOf(weir).commandInScript(words.at(-1) ?? "");
      wasBackground = isBackground();
      if (wasBackground) output.leaveAsShown();
      output.filterWith(weir);
      return agentOf(weir);
    })
    .catch(() => output.leaveUnfiltered());

  const exitCode = await ended.catch((error: unknown) => {
    if (codeOf(error) === "cannot_run") writeOut(`toolweir: ${messageOf(error)}\n`);
    throw error;
  });
  process.exitCode = exitCode;
  const agent = await ready;
  if (!agent) return;

  // By now the client may have moved it to the background.
  if (exitCode === TERMINATED || isBackground()) output.leaveAsShown();
  const compressed = await output.end((text) => {
    const maxChars = agent.commandBudget(command ?? "", exitCode, text);
    return { toolName: "Bash", command, exitCode, maxChars, beforeHook: { sentChars: maxChars ?? text.length } };
  });
  if (compressed && command !== undefined) leaveNote(command, compressed.includes("[REDACTED") ? "masked" : "filtered");
}
