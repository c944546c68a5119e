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
}

/** Keeps originals for as long as the process lives. */
export function memoryStore(options?: StoreOptions): SyncStore {
  const { maxBytes, ttlMs } = storeLimits(options);
  /** Least recently used first. */
  const entries = new Map<Alias, Entry>();
  let total = 0;

  function remove(alias: Alias): boolean {
    total -= entries.get(alias)?.bytes ?? 0;
    return entries.delete(alias);
  }

  function use(alias: Alias, { text, bytes }: Omit<Entry, "usedAt">): void {
    remove(alias);
    entries.set(alias, { text, bytes, usedAt: Date.now() });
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
      for (const [oldest, candidate] of entries) {
        if (total <= maxBytes && !isExpired(candidate)) break;
        remove(oldest);
      }
      return found ? "exists" : "stored";
    },
    delete: remove,
    clear() {
      entries.clear();
      total = 0;
    },
  };
}
