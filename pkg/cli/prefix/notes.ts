// What the hook and the shell prefix tell each other about a command. They share nothing but its text and the session.
import fs from "node:fs";
import { join } from "node:path";
import { homeDirectory } from "../settings.js";

/**
 * - `background`, from the hook: someone reads this command's output as it comes.
 * - `filtered`, from the prefix: the output has been compressed.
 * - `masked`: the same, and it holds a mask.
 */
export type Note = "background" | "filtered" | "masked";

/** A note that is this old belongs to a call that was denied, or to a process that was killed. */
const STALE_MS = 24 * 3600_000;

const folder = (): string => join(homeDirectory(), "commands", "v1");

/** FNV-1a, since loading `node:crypto` would slow every command. A clash only costs one command its compression. */
function pathOf(command: string): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(`${process.env.CLAUDE_CODE_SESSION_ID}\n${command.trim()}`)) {
    hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return join(folder(), `${(hash >>> 0).toString(16)}-${command.trim().length}`);
}

/** Notes only refine what happens, so a failure to keep one is no error. */
function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function leaveNote(command: string, note: Note): void {
  quietly(() => {
    fs.mkdirSync(folder(), { recursive: true, mode: 0o700 });
    fs.writeFileSync(pathOf(command), note, { mode: 0o600 });
  });
}

/** Gives the note about `command`, once. */
export function takeNote(command: string): string | undefined {
  return quietly(() => {
    const path = pathOf(command);
    const note = fs.readFileSync(path, "utf8");
    fs.unlinkSync(path);
    return note;
  });
}

export function sweepNotes(): void {
  for (const name of quietly(() => fs.readdirSync(folder())) ?? []) {
    const path = join(folder(), name);
    quietly(() => Date.now() - fs.statSync(path).mtimeMs > STALE_MS && fs.unlinkSync(path));
  }
}
