import { fail, messageOf } from "../errors.js";
import type { Alias, PutOutcome, Store, StoreOptions } from "../types.js";
import { keyMaker, positive, sessionKeyMaker, storeLimits } from "./options.js";
import { redisSessions, type Send } from "./redis-sessions.js";

interface NodeRedis {
  isReady?: boolean;
  eval(script: string, options: { keys: string[]; arguments: string[] }): Promise<unknown>;
}

interface IoRedis {
  status: string;
  eval(script: string, keyCount: number, ...keysAndArguments: string[]): Promise<unknown>;
}

/** A client from the package `redis` or `ioredis`. Connecting, reconnecting and closing it are yours. */
export type RedisClient = NodeRedis | IoRedis;

/** There is no `maxBytes`: Redis has `maxmemory`. */
export interface RedisStoreOptions extends Pick<StoreOptions, "ttlMs"> {
  /** What each key starts with. By default `toolweir:`. */
  prefix?: string | undefined;
  /** How long a call waits for Redis before it fails. By default 2 s. */
  timeoutMs?: number | undefined;
  /** `false` keeps no session's state in Redis. By default it is kept beside the originals, and for as long. */
  sessions?: boolean | undefined;
}

/** An agent waits this long at most, and the largest original crosses a slow link within it. */
const TIMEOUT_MS = 2000;

/** After a command went unanswered, calls fail at once until it is answered, or for this many timeouts. */
const TIMEOUTS_TO_REST = 3;

const SLICES = 10;
const LONGEST_SLICE_MS = 200;

// Scripts are atomic, and the one kind of command that both clients route alike to a cluster.
const PUT = `
local found = redis.call('GET', KEYS[1])
if not found then
  redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[1])
  return 'stored'
end
if found ~= ARGV[2] then return 'conflict' end
redis.call('PEXPIRE', KEYS[1], ARGV[1])
return 'exists'`;

// A read-only replica refuses the refresh, and can still answer.
const GET = `
redis.pcall('PEXPIRE', KEYS[1], ARGV[1])
return redis.call('GET', KEYS[1])`;

const DELETE = "return redis.call('DEL', KEYS[1])";

/** Keeps each original as the string `PREFIXv1:ALIAS`, for any number of servers to share. */
export function redisStore(client: RedisClient, options: RedisStoreOptions = {}): Store {
  if (typeof client?.eval !== "function") throw fail("invalid_option", "client: expected one of redis or ioredis");
  const ttl = String(Math.ceil(Math.min(storeLimits(options).ttlMs, Number.MAX_SAFE_INTEGER)));
  const keyOf = keyMaker(options.prefix);
  const send = sender(client, positive("timeoutMs", options.timeoutMs ?? TIMEOUT_MS));
  return {
    get: async (alias: Alias) => (await send(GET, keyOf(alias), ttl))?.toString(),
    put: async (alias: Alias, text: string) => String(await send(PUT, keyOf(alias), ttl, text)) as PutOutcome,
    delete: async (alias: Alias) => send(DELETE, keyOf(alias)),
    sessions: options.sessions === false ? undefined : redisSessions(send, sessionKeyMaker(options.prefix), ttl),
  };
}

/** Both clients queue commands while Redis is away, without bound. No call may wait for that, or add to it. */
function sender(client: RedisClient, timeoutMs: number): Send {
  let restUntil = 0;
  return (script, key, ...values) =>
    new Promise((resolve, reject) => {
      const refuse = (why: string, cause?: unknown): void => reject(fail("store_failed", `Redis: ${why}`, cause));
      if (isOffline(client)) return refuse("the client is not connected");
      if (Date.now() < restUntil) return refuse("an earlier command is still unanswered");
      const answer =
        "status" in client
          ? client.eval(script, 1, key, ...values)
          : client.eval(script, { keys: [key], arguments: values });
      const cancel = afterWaiting(timeoutMs, () => {
        restUntil = Date.now() + TIMEOUTS_TO_REST * timeoutMs;
        refuse(`no answer within ${timeoutMs} ms`);
      });
      answer
        .finally(() => {
          cancel();
          restUntil = 0;
        })
        .then(resolve, (error) => refuse(messageOf(error), error));
    });
}

/**
 * Calls `giveUp` once this process has been free to hear an answer for `ms`. While its event loop is busy no command is
 * sent and no answer read, which must not count against Redis: however long that lasts, it uses up one slice.
 */
function afterWaiting(ms: number, giveUp: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const slice = Math.min(ms / SLICES, LONGEST_SLICE_MS);
  const wait = (left: number): void => {
    timer = setTimeout(() => (left > slice ? wait(left - slice) : giveUp()), slice);
  };
  if (Number.isFinite(ms)) wait(ms);
  return () => clearTimeout(timer);
}

/** ioredis connects by itself, so its first connection is worth waiting for. */
function isOffline(client: RedisClient): boolean {
  return "status" in client ? ["reconnecting", "close", "end"].includes(client.status) : client.isReady === false;
}
