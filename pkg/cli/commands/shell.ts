import { agentOf } from "../../agents/api.js";
import { codeOf, messageOf } from "../../errors.js";
import { FORWARDED, runChild } from "../child.js";
import { AGENT_HINT, openAnyway } from "../open.js";
import { stdoutFileSize, writeOut } from "../prefix/live.js";
import { leaveNote, takeNote } from "../prefix/notes.js";
import { CommandOutput } from "../prefix/output.js";

/** The exit code of a shell that SIGTERM has ended, which is how the client stops a command. */
const TERMINATED = 143;

/**
 * The shell prefix's filter. `words` are the shell and its arguments, the client's script last. If this ends before it
 * has sent SIGUSR1 to the prefix, the prefix runs them itself.
 */
export async function shell([prefixPid, ...words]: string[]): Promise<void> {
  if (!(Number(prefixPid) > 1) || words.length === 0) throw new Error("only the shell prefix runs this command");
  const { weir } = await openAnyway({ fetchHint: AGENT_HINT });
  const agent = agentOf(weir);
  const command = agent.commandInScript(words.at(-1) ?? "");
  const isBackground = (): boolean => command !== undefined && takeNote(command) === "background";
  const wasBackground = isBackground();

  const output = new CommandOutput(weir);
  if (wasBackground) output.leaveAsShown();
  // The client reads the output as it sends the signal, so it must not be caught half replaced.
  for (const signal of FORWARDED) process.on(signal, () => output.leaveAsShown());
  const keepsTalking = wasBackground && stdoutFileSize() !== undefined;
  const exitCode = await runChild(words, (chunk) => output.add(chunk), {
    beforeStart: () => process.kill(Number(prefixPid), "SIGUSR1"),
    heir: keepsTalking ? [process.execPath, process.argv[1] ?? "", "redact"] : undefined,
  }).catch((error: unknown) => {
    if (codeOf(error) === "cannot_run") writeOut(`toolweir: ${messageOf(error)}\n`);
    throw error;
  });
  process.exitCode = exitCode;

  // By now the client may have moved it to the background.
  if (exitCode === TERMINATED || isBackground()) output.leaveAsShown();
  const compressed = await output.end((text) => {
    const maxChars = agent.commandBudget(command ?? "", exitCode, text);
    return { toolName: "Bash", command, exitCode, maxChars, beforeHook: { sentChars: maxChars ?? text.length } };
  });
  if (compressed && command !== undefined) leaveNote(command, compressed.includes("[REDACTED") ? "masked" : "filtered");
}
