import fs from "node:fs";
import { join, resolve } from "node:path";
import { codeOf, fail } from "../errors.js";
import type { Alias, PutOutcome, StoreOptions } from "../types.js";
import { Sweeper } from "./file-sweep.js";
import type { SyncStore } from "./memory.js";
import { checkFits, storeLimits } from "./options.js";

/** Another process may add a file while the folder is being emptied. */
const CLEAR_RETRIES = 3;

/**
 * Keeps each original as the file `DIR/v1/ALIAS`, in UTF-8, whose modification time is its last use. Files are for
 * their owner alone and appear whole or not at all. There is no lock, so any number of processes can share it, and
 * any of them can be killed.
 */
export function fileStore(dir: string, options?: StoreOptions): SyncStore {
  const { maxBytes, ttlMs } = storeLimits(options);
  const root = resolve(dir, "v1");
  const sweeper = new Sweeper(root, maxBytes, ttlMs);

  function pathOf(alias: Alias): string {
    if (!/^\d{1,15}$/.test(String(alias))) throw fail("invalid_option", "alias: expected at most 15 digits");
    return join(root, String(alias));
  }

  function read(path: string): Buffer | undefined {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (Date.now() - stats.mtimeMs <= ttlMs) return unless("ENOENT", () => fs.readFileSync(path));
    ifWritable(() => fs.unlinkSync(path));
    return undefined;
  }

  /** Whether this made the file. A link, unlike a rename, never replaces another process's. */
  function create(path: string, text: string, size: number): boolean {
    const draft = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
    // Room comes first: on a full disk, what has expired may be all that is in the way.
    sweeper.makeRoom(size);
    try {
      fs.writeFileSync(draft, text, { mode: 0o600, flag: "wx" });
      touch(draft);
      return unless("EEXIST", () => fs.linkSync(draft, path) ?? true) ?? false;
    } finally {
      unless("ENOENT", () => fs.unlinkSync(draft));
    }
  }

  return {
    get(alias) {
      const path = pathOf(alias);
      const bytes = read(path);
      if (bytes) ifWritable(() => touch(path));
      return bytes?.toString();
    },

    put(alias, text): PutOutcome {
      const path = pathOf(alias);
      const size = Buffer.byteLength(text);
      checkFits(size, maxBytes);
      const found = read(path);
      if (!found && create(path, text, size)) return "stored";
      if (!(found ?? fs.readFileSync(path)).equals(Buffer.from(text))) return "conflict";
      touch(path);
      return "exists";
    },

    delete: (alias) => unless("ENOENT", () => fs.unlinkSync(pathOf(alias)) ?? true) ?? false,
    clear: () => fs.rmSync(root, { recursive: true, force: true, maxRetries: CLEAR_RETRIES }),
  };
}

let lastUse = 0;

/** Marks a file as used now. Uses within one millisecond keep their order. */
function touch(path: string): void {
  const now = Date.now();
  lastUse = Math.floor(lastUse) === now ? lastUse + 0.005 : now;
  fs.utimesSync(path, lastUse / 1000, lastUse / 1000);
}

/** For housekeeping on the way to a read: what is on a read-only disk can still be fetched. */
function ifWritable(work: () => void): void {
  try {
    work();
  } catch {}
}

function unless<T>(code: string, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (codeOf(error) !== code) throw error;
    return undefined;
  }
}
