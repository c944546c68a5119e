/** Keeps imports in IndexedDB. This is a stored format: its version is the database's. */
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { indexedDbStore } from "../../pkg/stores/indexeddb.js";
import type { Alias } from "../../pkg/types.js";
import type { Import } from "../protocol.js";

const VERSION = 1;

interface Shelved extends Import {
  /** The originals that it has in the alias store. */
  aliases: Alias[];
}

interface Schema extends DBSchema {
  imports: { key: string; value: Shelved };
  /** An import's journal records, in pieces of whole lines. */
  records: { key: string; value: Blob[] };
}

/** Nothing is evicted: an import stays whole until it is removed. */
const store = indexedDbStore("toolweir-viewer-originals", {
  maxBytes: Number.MAX_SAFE_INTEGER,
  ttlMs: Number.MAX_SAFE_INTEGER,
});

async function using<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  const database = await openDB<Schema>("toolweir-viewer", VERSION, {
    upgrade(empty) {
      empty.createObjectStore("imports", { keyPath: "id" });
      empty.createObjectStore("records");
    },
  });
  return work(database).finally(() => database.close());
}

/** Imports share originals, so no tab may drop one while another is about to name it. */
function exclusively<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  // A page that came over plain HTTP from another machine has no locks.
  return navigator.locks ? navigator.locks.request("toolweir-viewer", () => using(work)) : using(work);
}

export async function list(): Promise<Import[]> {
  const all = await using((database) => database.getAll("imports"));
  return all.map(({ aliases: _, ...listed }) => listed).sort((one, other) => one.addedAt - other.addedAt);
}

export const records = (id: string): Promise<Blob[] | undefined> => using((database) => database.get("records", id));

export const original = async (alias: Alias): Promise<string | undefined> => (await store.get(alias)) ?? undefined;

/** Stores all of an import, or throws and leaves everything as it was. */
export function save(listed: Import, pieces: Blob[], originals: Map<Alias, string>): Promise<void> {
  return exclusively(async (database) => {
    const aliases: Alias[] = [];
    try {
      for (const [alias, text] of originals) {
        await store.put(alias, text);
        aliases.push(alias);
      }
      const transaction = database.transaction(["imports", "records"], "readwrite");
      await Promise.all([
        transaction.objectStore("records").put(pieces, listed.id),
        transaction.objectStore("imports").put({ ...listed, aliases }),
        transaction.done,
      ]);
    } catch (error) {
      await dropUnnamed(database, aliases);
      throw error;
    }
  });
}

export function remove(id: string): Promise<void> {
  return exclusively(async (database) => {
    const removed = await database.get("imports", id);
    await database.delete("imports", id);
    await database.delete("records", id);
    await dropUnnamed(database, removed?.aliases ?? []);
  });
}

export function clear(): Promise<void> {
  return exclusively(async (database) => {
    await database.clear("imports");
    await database.clear("records");
    await store.clear();
  });
}

async function dropUnnamed(database: IDBPDatabase<Schema>, aliases: Alias[]): Promise<void> {
  const named = new Set((await database.getAll("imports")).flatMap((kept) => kept.aliases));
  for (const alias of aliases) if (!named.has(alias)) await store.delete(alias);
}
