import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { createClient } from "redis";
import { createWeir } from "toolweir";
import { redisStore } from "toolweir/server";
import { serviceLog } from "../support/index.mjs";
import { startRedis } from "../support/redis.mjs";
import { storeContract } from "../support/store-contract.mjs";

/** Each client as it comes, with its offline queue and endless retries. */
const CLIENTS = {
  async "node-redis"(url) {
    const client = await createClient({ url })
      .on("error", () => {})
      .connect();
    return { client, close: () => client.destroy() };
  },
  async ioredis(url) {
    const client = new Redis(url).on("error", () => {});
    await once(client, "ready");
    return { client, close: () => client.disconnect() };
  },
};

/** The budget forces an omission, so a result has an alias whenever the store works. */
const compress = (weir, lines) => weir.compress(serviceLog(lines), { maxTokens: 200 });

async function untilStored(weir, lines) {
  for (let tries = 0; tries < 300; tries++, await sleep(100)) {
    const { alias } = await compress(weir, lines);
    if (alias) return alias;
  }
  assert.fail("the store did not come back");
}

const shared = await startRedis();
const connected = await Promise.all(Object.values(CLIENTS).map((connect) => connect(shared.url)));
after(() => connected.map(({ close }) => close()));

for (const [index, [name, connect]] of Object.entries(CLIENTS).entries()) {
  let made = 0;
  const make = (options) => redisStore(connected[index].client, { prefix: `${name}-${++made}:`, ...options });
  storeContract(`Redis with ${name}`, make, { cap: false, clear: false });

  async function setUp(t, options) {
    const redis = await startRedis();
    const { client, close } = await connect(redis.url);
    t.after(close);
    return { redis, client, weir: await createWeir({ store: redisStore(client, options) }) };
  }

  test(`${name}: neither a timeout of Infinity nor a busy event loop makes a call fail`, async () => {
    assert.equal(await make({ timeoutMs: Infinity }).put(1, "x".repeat(8 << 20)), "stored");
    const pending = make({ timeoutMs: 1000 }).put(1, "text");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
    assert.equal(await pending, "stored");
  });

  test(`${name}: calls of one session on two servers at once lose nothing of each other's`, async () => {
    const prefix = `${name}-race:`;
    const weirs = await Promise.all(
      connected.map(({ client }) => createWeir({ store: redisStore(client, { prefix }) })),
    );
    const options = { session: "one", maxTokens: 200, repeats: false };
    const calls = Array.from({ length: 8 }, (_, n) => weirs[n % 2].compress(serviceLog(300 + n), options));
    const aliases = (await Promise.all(calls)).map(({ alias }) => alias);
    const session = weirs[0].session({ id: "one" });
    await session.sync();
    assert.deepEqual(new Set(session.snapshot().originals.stored.map(({ alias }) => alias)), new Set(aliases));
  });

  test(`${name}: while Redis is away, steps are lossless, and afterwards all is as before`, async (t) => {
    // With so long a timeout, a call that waited in the client's queue would fail the test.
    const { redis, client, weir } = await setUp(t, { timeoutMs: 600_000 });
    const before = await untilStored(weir, 300);
    const noticed = new Promise((resolve) => client.once("reconnecting", resolve));
    await redis.stop();
    await noticed;
    const meanwhile = await compress(weir, 301);
    assert.deepEqual([meanwhile.lossless, meanwhile.alias], [true, null]);
    await redis.start();
    assert.equal(await weir.get(await untilStored(weir, 301)), serviceLog(301));
    assert.equal(await weir.get(before), serviceLog(300));
  });

  test(`${name}: a Redis that stops answering costs one call its timeout`, async (t) => {
    const { redis, weir } = await setUp(t, { timeoutMs: 500 });
    const before = await untilStored(weir, 300);
    redis.signal("SIGSTOP");
    await assert.rejects(weir.get(before), { code: "store_failed", message: /no answer within 500 ms/ });
    await assert.rejects(weir.get(before), { code: "store_failed", message: /still unanswered/ });
    assert.equal((await compress(weir, 301)).lossless, true);
    redis.signal("SIGCONT");
    assert.equal(await weir.get(await untilStored(weir, 301)), serviceLog(301));
  });

  test(`${name}: a Redis that is out of memory gives no alias, and still serves`, async (t) => {
    const { client, weir } = await setUp(t);
    const before = await untilStored(weir, 300);
    await (client.configSet?.("maxmemory", "1") ?? client.config("SET", "maxmemory", "1"));
    assert.equal((await compress(weir, 301)).alias, null);
    assert.equal(await weir.get(before), serviceLog(300));
  });
}

test("both clients use the same keys", async () => {
  const [first, second] = connected.map(({ client }) => client);
  await redisStore(first).put(42, "text");
  assert.equal(await redisStore(second).get(42), "text");
  assert.equal(await second.get("toolweir:v1:42"), "text");
  assert.ok((await second.pttl("toolweir:v1:42")) > 6.9 * 86_400_000);
});
