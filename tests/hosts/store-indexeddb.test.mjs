import assert from "node:assert/strict";
import { after, test } from "node:test";
import { bundle, launchChromium, servePage } from "../support/chromium.mjs";
import { serviceLog } from "../support/index.mjs";
import { remoteStore, storeContract } from "../support/store-contract.mjs";

const url = await servePage({
  "/": '<script type="module" src="/main.js"></script>',
  "/main.js": bundle('import * as toolweir from "toolweir/browser"; Object.assign(globalThis, toolweir);'),
});
const browser = await launchChromium();
after(() => browser.close());

async function openTab(context) {
  const page = await (context ?? (await browser.newContext())).newPage();
  await page.goto(url);
  return page;
}

const shared = await openTab();
const callInPage = (...call) =>
  shared.evaluate(async ([id, options, method, words]) => {
    try {
      globalThis[id] ??= indexedDbStore(id, options);
      return { value: await globalThis[id][method](...words) };
    } catch ({ code, message }) {
      return { error: { code, message } };
    }
  }, call);
storeContract("IndexedDB", remoteStore(callInPage));

test("an alias outlives its page", async () => {
  const [page, text] = [await openTab(), serviceLog(100)];
  const alias = await page.evaluate(async (text) => (await createWeir({ store: indexedDbStore("a") })).put(text), text);
  await page.reload();
  const get = async (alias) => (await createWeir({ store: indexedDbStore("a") })).get(alias);
  assert.equal(await page.evaluate(get, alias), text);
});

test("tabs that write at once keep one cap between them", async () => {
  const first = await openTab();
  const fill = (from) => {
    const store = indexedDbStore("a", { maxBytes: 2000 });
    return Promise.all(Array.from({ length: 50 }, (_, n) => store.put(from + n, "x".repeat(100))));
  };
  const tabs = [first, await openTab(first.context())];
  await Promise.all(tabs.map((tab, index) => tab.evaluate(fill, 1 + index * 50)));
  const texts = await first.evaluate(() => {
    const store = indexedDbStore("a", { maxBytes: 2000 });
    return Promise.all(Array.from({ length: 100 }, (_, n) => store.get(1 + n)));
  });
  assert.equal(texts.filter(Boolean).length, 20);
});

test("an open store lets another tab delete or upgrade the database", async () => {
  const page = await openTab();
  const seen = await page.evaluate(async () => {
    const done = (request) => new Promise((onsuccess, onblocked) => Object.assign(request, { onsuccess, onblocked }));
    const store = indexedDbStore("a");
    await store.put(1, "before");
    await done(indexedDB.deleteDatabase("a"));
    const afterDelete = await store.put(1, "after");
    await done(indexedDB.open("a", 99));
    return [afterDelete, await store.get(1).catch(({ code, message }) => `${code}: ${message}`)];
  });
  assert.equal(seen[0], "stored");
  assert.match(seen[1], /^store_failed: .*newer format/);
});

test("a full quota is reported, and loses nothing that is stored", async () => {
  const page = await openTab();
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: url, quotaSize: 500_000 });
  const seen = await page.evaluate(async () => {
    // Random, since the browser compresses what it stores. To fit the cap, it would evict the first entry.
    const noise = Array.from({ length: 200_000 }, () => Math.random().toString(36).slice(2, 10)).join("");
    const store = indexedDbStore("a", { maxBytes: noise.length + 1 });
    await store.put(1, "kept");
    const code = await store.put(2, noise).catch((error) => error.code);
    return [code, await store.get(1), await store.get(2)];
  });
  assert.deepEqual(seen, ["quota_exceeded", "kept", undefined]);
  await session.send("Storage.overrideQuotaForOrigin", { origin: url });
  assert.equal(await page.evaluate(() => indexedDbStore("a").put(2, "with room again")), "stored");
});

test("entries can be deleted and cleared when the quota has no room at all", async () => {
  const page = await openTab();
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: url, quotaSize: 100_000 });
  const seen = await page.evaluate(async () => {
    const store = indexedDbStore("brim");
    let alias = 1;
    for (const words of [1000, 100, 1]) {
      const noise = () => Array.from({ length: words }, () => Math.random().toString(36).slice(2)).join("");
      while (await store.put(alias, noise()).catch(() => false)) alias++;
    }
    await store.delete(1);
    const afterDelete = [await store.get(1), typeof (await store.get(2))];
    await store.clear();
    return [...afterDelete, await store.get(2)];
  });
  assert.deepEqual(seen, [undefined, "string", undefined]);
});
