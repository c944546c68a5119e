import fs from "node:fs";
import { messageOf } from "../../errors.js";
import type { HookOptions } from "../../types.js";
import { updateIfOutdated } from "../claude/update.js";
import { readFileOrEnds, warn } from "../io.js";
import { openAnyway } from "../open.js";
import { fetchHint } from "../settings.js";

/** Never fails the tool call: whatever happens, the exit code is 0 and stdout holds a reply or nothing. */
export async function hook(agent: HookOptions["agent"]): Promise<void> {
  try {
    const { weir, settings, notice } = await openAnyway({
      fetchHint: fetchHint("agent"),
      readFile: readFileOrEnds,
      leaveFile,
    });
    const notices = [notice, updateNotice()].filter((text) => text !== undefined);
    const reply = await weir.hook(process.stdin, { agent, context: settings.context, notices });
    if (reply !== undefined) process.stdout.on("error", () => {}).write(`${reply}\n`);
  } catch (error) {
    warn(error);
  }
}

function leaveFile(path: string, text: string | null): void {
  if (text === null) fs.rmSync(path);
  else fs.writeFileSync(path, text, { flag: "wx", mode: 0o600 });
}

function updateNotice(): string | undefined {
  try {
    return updateIfOutdated();
  } catch (error) {
    return `toolweir could not bring its setup up to date (${messageOf(error)}). Run "toolweir doctor".`;
  }
}
