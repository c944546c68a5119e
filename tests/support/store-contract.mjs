// What every store has to do.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createWeir } from "toolweir";
import { serviceLog } from "./index.mjs";

/** Long enough that a busy machine still gets each step done within its share. */
const TTL_MS = 3000;

/**
 * `make(options)` gives a new, empty store. `has` says what is optional: `cap` (a size cap), `clear`, and `atomicPut`
 * (of puts at the same time, one wins).
 */
export function storeContract(name, make, { cap = true, clear = true, atomicPut = true } = {}) {
  const missing = async (store, alias) => (await store.get(alias)) == null;

  describe(`the store contract: ${name}`, () => {
    test("gives back exactly what was put", async () => {
      const store = await make();
      const texts = ["plain", "", "\ufeffa BOM\r\n", "nul\0 é 漢 🦀", "123", '{"a":1}', "long line ".repeat(200_000)];
      for (const [index, text] of texts.entries()) {
        const alias = 999_999_999_999_999 - index;
        assert.equal(await store.put(alias, text), "stored");
        assert.ok((await store.get(alias)) === text, `text ${index}`);
        assert.equal(await store.put(alias, text), "exists");
      }
      assert.ok(await missing(store, 1));
    });

    test("keeps the first content of an alias", async () => {
      const store = await make();
      await store.put(1, "first");
      assert.equal(await store.put(1, "other"), "conflict");
      assert.equal(await store.get(1), "first");
    });

    test("takes the same content from many at once", async () => {
      const store = await make();
      const outcomes = await Promise.all(Array.from({ length: 8 }, () => store.put(1, "same")));
      assert.deepEqual(outcomes.toSorted(), [...Array(7).fill("exists"), "stored"]);
      assert.equal(await store.get(1), "same");
    });

    if (atomicPut) {
      test("lets one of many different puts win", async () => {
        const store = await make();
        const outcomes = await Promise.all(Array.from({ length: 8 }, (_, n) => store.put(1, `text ${n}`)));
        assert.deepEqual(outcomes.toSorted(), [...Array(7).fill("conflict"), "stored"]);
        assert.equal(await store.get(1), `text ${outcomes.indexOf("stored")}`);
      });
    }

    test("forgets an entry after its time, which a get or an equal put starts again", async () => {
      const store = await make({ ttlMs: TTL_MS });
      for (const alias of [1, 2, 3, 4]) await store.put(alias, "text");
      const stored = Date.now();
      await sleep(TTL_MS * 0.5);
      await Promise.all([store.get(2), store.put(3, "text"), store.put(4, "other")]);
      await sleep(stored + TTL_MS * 1.15 - Date.now());
      const gone = await Promise.all([1, 2, 3, 4].map((alias) => missing(store, alias)));
      assert.deepEqual(gone, [true, false, false, true]);
      assert.equal(await store.put(1, "other"), "stored");
    });

    test("deletes one entry, and one that is not there", async () => {
      const store = await make();
      await Promise.all([store.put(1, "one"), store.put(2, "two")]);
      await store.delete(1);
      await store.delete(3);
      assert.ok(await missing(store, 1));
      assert.equal(await store.get(2), "two");
    });

    test("never serves damaged content, and heals it at the next put", async () => {
      const text = serviceLog(50);
      const alias = await (await createWeir()).put(text);
      for (const damaged of [text.slice(0, -1), text.replace("200", "500"), ""]) {
        const store = await make();
        const weir = await createWeir({ store });
        await store.put(alias, damaged);
        assert.equal(await weir.get(alias), undefined);
        assert.equal(await weir.put(text), alias);
        assert.equal(await weir.get(alias), text);
      }
    });

    test("refuses options that make no sense", async () => {
      for (const ttlMs of [0, -1, "7d"]) await assert.rejects(async () => make({ ttlMs }), { code: "invalid_option" });
    });

    if (clear) {
      test("clears, and has all its room again", async () => {
        const store = await make({ maxBytes: 1000 });
        await store.put(1, "a".repeat(900));
        await store.clear();
        assert.ok(await missing(store, 1));
        for (const alias of [2, 3]) await store.put(alias, "b".repeat(450));
        assert.ok(!(await missing(store, 2)));
      });
    }

    if (cap) {
      test("evicts the least recently used past its cap, counted in UTF-8", async () => {
        const store = await make({ maxBytes: 1000 });
        const text = "é".repeat(120);
        for (const alias of [1, 2, 3, 4]) await store.put(alias, text);
        await store.get(1);
        await store.put(2, text);
        for (const alias of [5, 6]) await store.put(alias, text);
        const gone = await Promise.all([1, 2, 3, 4, 5, 6].map((alias) => missing(store, alias)));
        assert.deepEqual(gone, [false, false, true, true, false, false]);
      });

      test("refuses a text larger than the whole store, and evicts nothing for it", async () => {
        const store = await make({ maxBytes: 1000 });
        await store.put(1, "kept");
        await assert.rejects(async () => store.put(2, "x".repeat(1001)), { code: "too_large" });
        assert.equal(await store.get(1), "kept");
      });
    }
  });
}

/**
 * A store in another runtime. There, `call(id, options, method, words)` makes the store `id` if need be, calls it, and
 * answers `{ value }` or `{ error: { code, message } }`.
 */
export function remoteStore(call) {
  let made = 0;
  return async (options = {}) => {
    const id = `store-${++made}`;
    const method =
      (name) =>
      async (...words) => {
        const { value, error } = await call(id, options, name, words);
        if (error) throw Object.assign(new Error(error.message), error);
        return value;
      };
    await method("get")(1);
    return { get: method("get"), put: method("put"), delete: method("delete"), clear: method("clear") };
  };
}
