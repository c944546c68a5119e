import { codeOf } from "../../errors.js";
import type { CompressOptions } from "../../types.js";
import { Capture } from "../capture.js";
import { runChild } from "../child.js";
import { print, warn } from "../io.js";
import { open, SHELL_HINT } from "../open.js";

export async function run(words: string[], options: CompressOptions): Promise<void> {
  const { weir } = await open({ fetchHint: SHELL_HINT });
  const capture = new Capture(weir);
  const startedAtMs = Date.now();
  try {
    const exitCode = await runChild(words, (chunk) => capture.add(chunk));
    process.exitCode = exitCode;
    print(await capture.filtered({ ...options, toolName: "run", command: asTyped(words), exitCode, startedAtMs }));
  } catch (error) {
    if (codeOf(error) !== "cannot_run") throw error;
    warn(error);
    // As a shell has it: not found, or found and not runnable.
    process.exitCode = codeOf((error as Error).cause) === "ENOENT" ? 127 : 126;
  }
}

/** The command as a person would type it, for hints and records. It is never run. */
function asTyped(words: string[]): string {
  const [program = "", flag = "", script] = words;
  if (/(^|\/)(ba|z|da)?sh$/.test(program) && /^-l?c$/.test(flag) && script !== undefined) return script;
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(" ");
}
