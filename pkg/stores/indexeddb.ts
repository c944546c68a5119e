import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { fail, messageOf } from "../errors.js";
import type { Alias, PutOutcome, Store, StoreOptions } from "../types.js";
import { checkFits, storeLimits, utf8Length } from "./options.js";

/** The stored format. A release that changes `Schema` raises it, and migrates in `upgrade`. */
const VERSION = 1;

/** A store whose every answer is a promise. */
export interface AsyncStore extends Store {
  get(alias: Alias): Promise<string | undefined>;
  put(alias: Alias, text: string): Promise<PutOutcome>;
  delete(alias: Alias): Promise<void>;
  clear(): Promise<void>;
}

interface Use {
  bytes: number;
  usedAt: number;
  /** Orders uses, which the clock cannot do within a millisecond. */
  turn: number;
}

interface Totals {
  bytes: number;
  turn: number;
}

/** Uses are kept apart from texts, so that neither a read nor an eviction copies a text. */
interface Schema extends DBSchema {
  texts: { key: Alias; value: string };
  uses: { key: Alias; value: Use; indexes: { turn: number } };
  totals: { key: "totals"; value: Totals };
}

type Tables = ["texts", "uses", "totals"];
const TABLES: Tables = ["texts", "uses", "totals"];

/**
 * Keeps originals in the IndexedDB database `name`. Each change is one transaction, so any number of tabs can share it.
 * When the browser's quota is full, `put` fails with the code `quota_exceeded`, and what is stored stays.
 */
export function indexedDbStore(name: string, options?: StoreOptions): AsyncStore {
  if (typeof name !== "string" || !name) throw fail("invalid_option", "name: expected the name of a database");
  const { maxBytes, ttlMs } = storeLimits(options);
  const database = connector(name);
  const isLive = (use: Use | undefined): use is Use => use !== undefined && Date.now() - use.usedAt <= ttlMs;

  async function change<T>(work: (entries: Entries) => Promise<T>): Promise<T> {
    const transaction = (await database()).transaction(TABLES, "readwrite");
    const changed = Entries.within(transaction, work);
    // A failed request aborts the transaction, whose own error is the cause.
    const [result] = await Promise.all([changed, transaction.done]).catch((error) =>
      rethrow(transaction.error ?? error),
    );
    return result;
  }

  /** A full quota refuses any transaction that writes, so this drops the totals, and the next change counts again. */
  async function erase(keys: Alias | IDBKeyRange): Promise<void> {
    const transaction = (await database()).transaction(TABLES, "readwrite");
    const deleted = TABLES.map((table) => transaction.objectStore(table).delete(table === "totals" ? table : keys));
    await Promise.all([...deleted, transaction.done]).catch(rethrow);
  }

  return {
    async get(alias) {
      const transaction = (await database()).transaction(["texts", "uses"]);
      const reads = [transaction.objectStore("texts").get(alias), transaction.objectStore("uses").get(alias)] as const;
      const [text, use] = await Promise.all([...reads, transaction.done]).catch(rethrow);
      if (!use) return undefined;
      const wasLive = isLive(use);
      // With a full quota this fails, and what is stored can still be fetched.
      await change(async (entries) => {
        const current = await entries.uses.get(alias);
        await (isLive(current) ? entries.touch(alias, current.bytes) : entries.remove(alias));
      }).catch(() => undefined);
      return wasLive ? text : undefined;
    },

    async put(alias, text) {
      const bytes = utf8Length(text);
      checkFits(bytes, maxBytes);
      return change(async (entries) => {
        if (isLive(await entries.uses.get(alias))) {
          if ((await entries.texts.get(alias)) !== text) return "conflict";
          await entries.touch(alias, bytes);
          return "exists";
        }
        await entries.remove(alias);
        await entries.evictWhile((oldest, total) => total + bytes > maxBytes || !isLive(oldest));
        await entries.add(alias, text, bytes);
        return "stored";
      });
    },

    delete: erase,
    clear: () => erase(IDBKeyRange.lowerBound(0)),
  };
}

type Transaction = IDBPTransaction<Schema, Tables, "readwrite">;

async function count(transaction: Transaction): Promise<Totals> {
  const uses = await transaction.objectStore("uses").index("turn").getAll();
  return { bytes: uses.reduce((sum, use) => sum + use.bytes, 0), turn: uses.at(-1)?.turn ?? 0 };
}

/** The entries as one transaction sees them, with their totals kept in step. */
class Entries {
  readonly texts;
  readonly uses;
  readonly #totals: Totals;

  static async within<T>(transaction: Transaction, work: (entries: Entries) => Promise<T>): Promise<T> {
    const totals = (await transaction.objectStore("totals").get("totals")) ?? (await count(transaction));
    const result = await work(new Entries(transaction, totals));
    await transaction.objectStore("totals").put(totals, "totals");
    return result;
  }

  private constructor(transaction: Transaction, totals: Totals) {
    this.texts = transaction.objectStore("texts");
    this.uses = transaction.objectStore("uses");
    this.#totals = totals;
  }

  async touch(alias: Alias, bytes: number): Promise<void> {
    await this.uses.put({ bytes, usedAt: Date.now(), turn: ++this.#totals.turn }, alias);
  }

  async add(alias: Alias, text: string, bytes: number): Promise<void> {
    this.#totals.bytes += bytes;
    await Promise.all([this.texts.put(text, alias), this.touch(alias, bytes)]);
  }

  async remove(alias: Alias): Promise<void> {
    const use = await this.uses.get(alias);
    if (!use) return;
    this.#totals.bytes -= use.bytes;
    await Promise.all([this.texts.delete(alias), this.uses.delete(alias)]);
  }

  async evictWhile(isDue: (oldest: Use, totalBytes: number) => boolean): Promise<void> {
    let oldest = await this.uses.index("turn").openCursor();
    for (; oldest && isDue(oldest.value, this.#totals.bytes); oldest = await oldest.continue()) {
      await this.remove(oldest.primaryKey);
    }
  }
}

/** Opens the database on first use, and again after it was closed or could not be opened. */
function connector(name: string): () => Promise<IDBPDatabase<Schema>> {
  let opening: Promise<IDBPDatabase<Schema>> | undefined;
  const forget = (): void => {
    opening = undefined;
  };
  const open = async (): Promise<IDBPDatabase<Schema>> =>
    openDB<Schema>(name, VERSION, {
      upgrade(database) {
        database.createObjectStore("texts");
        database.createObjectStore("uses").createIndex("turn", "turn");
        database.createObjectStore("totals");
      },
      // Another tab wants to upgrade or delete the database, and waits for this one to let go.
      blocking(_current, _wanted, event) {
        (event.target as IDBDatabase).close();
        forget();
      },
      terminated: forget,
    });
  return () => {
    opening ??= open().catch((error) => {
      forget();
      return rethrow(error);
    });
    return opening;
  };
}

function rethrow(error: unknown): never {
  const name = error instanceof Error ? error.name : undefined;
  if (name === "QuotaExceededError") throw fail("quota_exceeded", "the browser's storage quota is full", error);
  if (name === "VersionError")
    throw fail("store_failed", "the database is in a newer format than this release's", error);
  throw fail("store_failed", `IndexedDB: ${messageOf(error)}`, error);
}
