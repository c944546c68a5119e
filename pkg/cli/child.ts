import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { codeOf, fail, messageOf } from "../errors.js";

const FORWARDED: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** How long after a program's end its output may be silent and still open: something that it started holds it. */
export const LINGER_MS = 500;

/** Calls `start`, and passes this process's signals on to what it has started. */
export function withSignals<Child extends ChildProcess>(start: () => Child): Child {
  // First, so that no signal ends this process and leaves the other running. A handler runs only after `start`.
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  const child = start();
  return child;
}

/** Waits for its end, and gives the exit code as a shell would. Rejects with the code `cannot_run` if it never started. */
export async function exitCode(child: ChildProcess, program: string): Promise<number> {
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    throw fail("cannot_run", codeOf(error) === "ENOENT" ? `${program}: command not found` : messageOf(error), error);
  }
}

/** As a shell has it: not found, or found and not runnable. */
export const codeOfFailure = (error: unknown): number => (codeOf((error as Error).cause) === "ENOENT" ? 127 : 126);
