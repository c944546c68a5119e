import assert from "node:assert/strict";
import { test } from "node:test";
import { remoteStore, storeContract } from "../support/store-contract.mjs";
import { kvService, startWorker } from "../support/workerd.mjs";

const WORKER = `
  import { kvStore } from "toolweir/server";
  export default {
    async fetch(request, env) {
      const [id, options, method, words] = await request.json();
      try {
        return Response.json({ value: await kvStore(env.KV, { prefix: id, ...options })[method](...words) });
      } catch ({ code, message }) {
        return Response.json({ error: { code, message } });
      }
    },
  };`;

async function inWorkerd() {
  const kv = await kvService();
  const { url } = await startWorker(WORKER, { kv: { KV: kv } });
  const post = (...call) => fetch(url, { method: "POST", body: JSON.stringify(call) }).then((reply) => reply.json());
  return { kv, make: remoteStore(post) };
}

storeContract("Workers KV", (await inWorkerd()).make, { cap: false, clear: false, atomicPut: false });

test("an entry in use is written once, and KV itself expires it", async () => {
  const { kv, make } = await inWorkerd();
  const store = await make({ prefix: undefined });
  for (let round = 0; round < 5; round++) {
    await store.put(7, "text");
    await store.get(7);
  }
  assert.deepEqual([kv.writes, kv.refused], [1, 0]);
  const [{ expiresAt }] = kv.entries.values();
  const days = (expiresAt - Date.now()) / 86_400_000;
  assert.ok(days > 7 && days < 8, `${days} days`);
});

test("a second write to a key within a second waits for its turn", async () => {
  const { kv, make } = await inWorkerd();
  const store = await make();
  await store.put(1, "first");
  await store.delete(1);
  assert.equal(await store.put(1, "second"), "stored");
  assert.equal(await store.get(1), "second");
  assert.ok(kv.refused > 0);
});

test("a text past KV's value size is refused before it is sent", async () => {
  const { kv, make } = await inWorkerd();
  await assert.rejects((await make()).put(1, "x".repeat(25 * 2 ** 20 + 1)), { code: "too_large" });
  assert.equal(kv.writes, 0);
});
