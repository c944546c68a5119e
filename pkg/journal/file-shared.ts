/**
 * What hook processes share beside the records: each session's tracker, and the notes of a shell prefix.
 *
 * A session's folder holds one file, which is passed on like a baton: a process takes it by renaming it to its own
 * name, which only one can do. That name says who has it and since when, so the next process takes it at once from
 * one that was killed. There is no lock to go stale.
 */
import * as fs from "node:fs";
import { join } from "node:path";
import { codeOf } from "../errors.js";
import { ifPresent, list, OWNER_DIRECTORY, OWNER_FILE } from "./file-system.js";
import type { Shared } from "./types.js";

const FREE = "tracker.json";

/** A process needs the file for milliseconds. One that has had it this long is stopped, and loses it. */
const HOLD_MS = 5000;

/** After this, a call is recorded as if it were the session's first, rather than keep the agent waiting. */
const WAIT_MS = 10_000;

/** Waiting processes look less and less often, to leave the processor to the one that works. */
const MAX_RETRY_MS = 32;

/** A note is taken as soon as its command has ended, or never. */
const NOTE_MS = 60_000;

/** Within the 255 bytes of a file's name. */
const NAME_LENGTH = 160;

/** A name that no other process or thread makes. */
const ownName = (): string => `${Date.now()}-${process.pid}-${Math.random().toString(36).slice(2)}`;

export function sharedFiles(directory: string): Shared & { sweep(before: number): void } {
  const [sessions, notes] = [join(directory, "sessions"), join(directory, "notes")];
  return {
    async withSession(id, update) {
      const folder = join(sessions, folderName(id));
      const deadline = Date.now() + WAIT_MS;
      for (let pause = 2; Date.now() < deadline; pause = Math.min(2 * pause, MAX_RETRY_MS)) {
        const held = take(folder);
        if (held) return use(held, join(folder, FREE), update);
        await new Promise((resolve) => setTimeout(resolve, pause * (1 + Math.random())));
      }
      update("");
    },

    leaveNote(note) {
      fs.mkdirSync(notes, { recursive: true, mode: OWNER_DIRECTORY });
      sweepFolder(notes, Date.now() - NOTE_MS);
      fs.writeFileSync(join(notes, ownName()), note, { mode: OWNER_FILE });
    },

    takeNote(fit) {
      const found = list(notes).map((name) => {
        const note = ifPresent(() => fs.readFileSync(join(notes, name), "utf8")) ?? "";
        return { name, note, score: fit(note) };
      });
      // Only one process succeeds in deleting a file, so a note counts once.
      const fitting = found.filter(({ score }) => score > 0).sort((one, other) => other.score - one.score);
      return fitting.find(({ name }) => ifPresent(() => [fs.unlinkSync(join(notes, name))]))?.note;
    },

    sweep(before) {
      sweepFolder(sessions, before);
      sweepFolder(notes, Math.max(before, Date.now() - NOTE_MS));
    },
  };
}

/** An id may hold anything, and a file system may ignore case. */
function folderName(id: string): string {
  const plain = id.replace(/[^a-z0-9-]/g, (unit) => `_${unit.charCodeAt(0).toString(16)}_`);
  return `s${plain.length > NAME_LENGTH ? plain.slice(0, NAME_LENGTH / 2) + plain.slice(-NAME_LENGTH / 2) : plain}`;
}

/** The path of the session's file under our own name, unless another process has it. */
function take(folder: string): string | undefined {
  const held = join(folder, ownName());
  const takeFrom = (name: string): boolean => ifPresent(() => [fs.renameSync(join(folder, name), held)]) !== undefined;
  if (takeFrom(FREE)) return held;
  const names = list(folder).filter((name) => !name.startsWith("."));
  if (names.length === 0) create(folder);
  return (names.length === 0 ? [FREE] : names.filter(isAbandoned)).some(takeFrom) ? held : undefined;
}

/** The folder appears with its file in it, and only for one of the processes that try. */
function create(folder: string): void {
  const draft = `${folder}.${ownName()}`;
  fs.mkdirSync(draft, { recursive: true, mode: OWNER_DIRECTORY });
  try {
    fs.writeFileSync(join(draft, FREE), "", { mode: OWNER_FILE });
    fs.renameSync(draft, folder);
  } catch (error) {
    fs.rmSync(draft, { recursive: true, force: true });
    if (!fs.existsSync(folder)) throw error;
  }
}

function isAbandoned(name: string): boolean {
  const [since = 0, pid = 0] = name.split("-").map(Number);
  if (!(pid > 0 && Math.abs(Date.now() - since) < HOLD_MS)) return true;
  try {
    // Signal 0 only asks whether the process exists.
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

function use(held: string, free: string, update: (saved: string) => string): void {
  const file = fs.openSync(held, "r+");
  try {
    const before = fs.readFileSync(file);
    const after = Buffer.from(update(before.toString()));
    // One write that covers all of the old text: being killed leaves the old tracker or the new.
    const padded = Buffer.alloc(Math.max(before.length, after.length), " ");
    after.copy(padded);
    fs.writeSync(file, padded, 0, padded.length, 0);
  } finally {
    fs.closeSync(file);
    ifPresent(() => fs.renameSync(held, free));
  }
}

function sweepFolder(folder: string, before: number): void {
  for (const path of list(folder).map((name) => join(folder, name))) {
    const isOld = (fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? before) < before;
    if (isOld) fs.rmSync(path, { recursive: true, force: true });
  }
}
