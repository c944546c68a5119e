// Sessions' state in Workers KV, which has no lock, takes one write a second to a key, and may read a minute behind.
import type { SessionStore } from "../types.js";
import type { KvNamespace } from "./kv.js";
import { sessionKeyMaker } from "./options.js";

/** An isolate has 128 MB, and a usual state under 64 KiB. */
const REMEMBERED_STATES = 128;

interface Known {
  state: string;
  /** How many times the session has changed. */
  revision: number;
}

/**
 * An isolate keeps what it last wrote, and goes on from that or from KV's, whichever has seen more calls. A write that
 * KV refuses is not waited for, since every hook event makes one: the session's next write carries it along.
 */
export function kvSessions(namespace: KvNamespace, prefix: string | undefined, expirationTtl: number): SessionStore {
  const [known, keyOf] = [new Map<string, Known>(), sessionKeyMaker(prefix)];

  /** KV's keys have at most 512 bytes, and an id may have as many. */
  async function nameOf(key: string): Promise<string> {
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(key)));
    return keyOf(Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  }

  function remember(key: string, latest: Known): void {
    known.delete(key);
    known.set(key, latest);
    if (known.size > REMEMBERED_STATES) known.delete(known.keys().next().value as string);
  }

  return {
    async get(key) {
      const found = await namespace.getWithMetadata(await nameOf(key)).catch(() => undefined);
      const revision = Number(Object(found?.metadata).revision);
      if (found?.value && revision > (known.get(key)?.revision ?? 0)) remember(key, { state: found.value, revision });
      if (!found && !known.has(key)) throw new Error("KV could not be read");
      return known.get(key)?.state;
    },
    async set(key, state) {
      const revision = (known.get(key)?.revision ?? 0) + 1;
      remember(key, { state, revision });
      await namespace.put(await nameOf(key), state, { expirationTtl, metadata: { revision } });
    },
  };
}
