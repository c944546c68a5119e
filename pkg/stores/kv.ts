import { fail, messageOf } from "../errors.js";
import type { PutOutcome, Store, StoreOptions } from "../types.js";
import { kvSessions } from "./kv-sessions.js";
import { keyMaker, storeLimits, utf8Length } from "./options.js";

/** What is used of a Workers KV binding. */
export interface KvNamespace {
  getWithMetadata(key: string): Promise<{ value: string | null; metadata: unknown }>;
  put(key: string, value: string, options: { expirationTtl: number; metadata: unknown }): Promise<void>;
  delete(key: string): Promise<void>;
}

/** There is no `maxBytes`: KV cannot count its entries without listing them. */
export interface KvStoreOptions extends Pick<StoreOptions, "ttlMs"> {
  /** What each key starts with. By default `toolweir:`. */
  prefix?: string | undefined;
  /** `false` keeps no session's state in KV. By default it is kept beside the originals, and for as long. */
  sessions?: boolean | undefined;
}

// KV's own limits.
const MAX_VALUE_BYTES = 25 * 2 ** 20;
const MIN_TTL_SECONDS = 60;
const MAX_TTL_SECONDS = 2 ** 31 - 1;
const SAME_KEY_INTERVAL_MS = 1000;

/**
 * An expiry can only be refreshed by writing the value again, and writes are scarce. So an entry is written to last
 * this share of `ttlMs` longer, and is left alone until that is used up.
 */
const SLACK = 0.1;

/**
 * Keeps each original as the value `PREFIXv1:ALIAS`. KV has no transactions, and any location may need a minute to
 * see a write: `get` can then find nothing, but what it finds is checked against the alias as always.
 */
export function kvStore(namespace: KvNamespace, options: KvStoreOptions = {}): Store {
  if (typeof namespace?.getWithMetadata !== "function")
    throw fail("invalid_option", "namespace: expected a KV binding");
  const { ttlMs } = storeLimits(options);
  const keyOf = keyMaker(options.prefix);
  const lifeMs = Math.min(ttlMs * (1 + SLACK), MAX_TTL_SECONDS * 1000);
  const expirationTtl = Math.max(MIN_TTL_SECONDS, Math.ceil(lifeMs / 1000));

  /** The expiry is in the metadata too, since KV's own cannot be read, nor be as short as `ttlMs` can. */
  async function read(key: string): Promise<{ text: string; isFresh: boolean } | undefined> {
    const { value, metadata } = await namespace.getWithMetadata(key);
    const leftMs = Number((metadata as { expiresAt?: unknown } | null)?.expiresAt) - Date.now();
    return value !== null && leftMs >= 0 ? { text: value, isFresh: leftMs >= lifeMs / (1 + SLACK) } : undefined;
  }

  const write = (key: string, text: string): Promise<void> =>
    namespace.put(key, text, { expirationTtl, metadata: { expiresAt: Math.ceil(Date.now() + lifeMs) } });

  async function put(key: string, text: string): Promise<PutOutcome> {
    const found = await read(key);
    if (found && found.text !== text) return "conflict";
    if (!found?.isFresh) await write(key, text);
    return found ? "exists" : "stored";
  }

  return {
    async get(alias) {
      const found = await read(keyOf(alias));
      // Out of writes, the text can still be served.
      if (found && !found.isFresh) await write(keyOf(alias), found.text).catch(() => undefined);
      return found?.text;
    },
    async put(alias, text) {
      if (utf8Length(text) > MAX_VALUE_BYTES) throw fail("too_large", "the text is larger than a KV value (25 MiB)");
      return inTurn(() => put(keyOf(alias), text));
    },
    delete: (alias) => inTurn(() => namespace.delete(keyOf(alias))),
    sessions: options.sessions === false ? undefined : kvSessions(namespace, options.prefix, expirationTtl),
  };
}

/** KV takes one write a second to a key, and answers 429 to the next. That one is tried once more. */
async function inTurn<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!/\b429\b/.test(messageOf(error))) throw error;
    await new Promise((resolve) => setTimeout(resolve, SAME_KEY_INTERVAL_MS));
    return work();
  }
}
