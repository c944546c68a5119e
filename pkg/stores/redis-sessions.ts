// Sessions' state in Redis: a hash with the state, and who has its turn until when.
import type { SessionStore } from "../types.js";

export type Send = (script: string, key: string, ...values: string[]) => Promise<unknown>;

/** A turn ends by itself after this long, so that a server which was killed holds no session for good. */
const LEASE_MS = 10_000;

/** How long a server waits before it asks again, at first and at most. */
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [2, 50];

// Redis's own clock decides, since the servers' may differ.
const LOCK = `
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if tonumber(redis.call('HGET', KEYS[1], 'until') or 0) > now then return 0 end
redis.call('HSET', KEYS[1], 'owner', ARGV[2], 'until', string.format('%d', now + ${LEASE_MS}))
redis.call('PEXPIRE', KEYS[1], ARGV[1])
return 1`;

const GET = "return redis.call('HGET', KEYS[1], 'state')";

// A server whose turn has run out must not write over what the next has made of the session.
const SET = `
if (redis.call('HGET', KEYS[1], 'owner') or '') ~= ARGV[2] then return 0 end
redis.call('HSET', KEYS[1], 'state', ARGV[3])
return redis.call('PEXPIRE', KEYS[1], ARGV[1])`;

const UNLOCK = `
if redis.call('HGET', KEYS[1], 'owner') ~= ARGV[1] then return 0 end
return redis.call('HDEL', KEYS[1], 'owner', 'until')`;

export function redisSessions(send: Send, keyOf: (key: string) => string, ttl: string): SessionStore {
  const owners = new Map<string, string>();
  return {
    get: async (key) => (await send(GET, keyOf(key)))?.toString(),
    set: (key, state) => send(SET, keyOf(key), ttl, owners.get(key) ?? "", state),
    async lock(key) {
      const owner = crypto.randomUUID();
      const unlock = (): Promise<unknown> => {
        if (owners.get(key) === owner) owners.delete(key);
        return send(UNLOCK, keyOf(key), owner);
      };
      for (let pause = FIRST_PAUSE_MS; !Number(await send(LOCK, keyOf(key), ttl, owner)); ) {
        await new Promise((resolve) => setTimeout(resolve, pause * (0.5 + Math.random())));
        pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
      }
      owners.set(key, owner);
      return unlock;
    },
  };
}
