import type { Alias, PutOutcome, Store, StoreOptions } from "../types.js";
import { checkFits, storeLimits, utf8Length } from "./options.js";

/** A store that answers at once. */
export interface SyncStore extends Store {
  get(alias: Alias): string | undefined;
  put(alias: Alias, text: string): PutOutcome;
  /** Whether there was such an entry. */
  delete(alias: Alias): boolean;
  clear(): void;
}

interface Entry {
  text: string;
  bytes: number;
  usedAt: number;
  alias: Alias;
  older?: Entry | undefined;
  newer?: Entry | undefined;
}

/** Keeps originals for as long as the process lives. */
export function memoryStore(options?: StoreOptions): SyncStore {
  const { maxBytes, ttlMs } = storeLimits(options);
  const entries = new Map<Alias, Entry>();
  // A Map keeps an order too, but finding its first entry takes longer with each one deleted before it.
  let oldest: Entry | undefined;
  let newest: Entry | undefined;
  let total = 0;

  function remove(alias: Alias): boolean {
    const entry = entries.get(alias);
    if (!entry) return false;
    if (entry.older) entry.older.newer = entry.newer;
    else oldest = entry.newer;
    if (entry.newer) entry.newer.older = entry.older;
    else newest = entry.older;
    total -= entry.bytes;
    return entries.delete(alias);
  }

  function use(alias: Alias, { text, bytes }: Pick<Entry, "text" | "bytes">): void {
    remove(alias);
    const entry: Entry = { text, bytes, usedAt: Date.now(), alias, older: newest, newer: undefined };
    if (newest) newest.newer = entry;
    else oldest = entry;
    newest = entry;
    entries.set(alias, entry);
    total += bytes;
  }

  const isExpired = (entry: Entry): boolean => Date.now() - entry.usedAt > ttlMs;

  function find(alias: Alias): Entry | undefined {
    const entry = entries.get(alias);
    if (entry && isExpired(entry)) remove(alias);
    return entries.get(alias);
  }

  return {
    get(alias) {
      const entry = find(alias);
      if (entry) use(alias, entry);
      return entry?.text;
    },
    put(alias, text) {
      const found = find(alias);
      if (found && found.text !== text) return "conflict";
      const entry = found ?? { text, bytes: utf8Length(text) };
      checkFits(entry.bytes, maxBytes);
      use(alias, entry);
      while (oldest && (total > maxBytes || isExpired(oldest))) remove(oldest.alias);
      return found ? "exists" : "stored";
    },
    delete: remove,
    clear() {
      entries.clear();
      [oldest, newest, total] = [undefined, undefined, 0];
    },
  };
}
