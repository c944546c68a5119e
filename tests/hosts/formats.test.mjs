// Stored data opens, in the browser: see tests/node/formats.test.mjs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bundle, servePage } from "../support/chromium.mjs";
import { ROOT, serviceLog } from "../support/index.mjs";
import { callCount, exportedText, importFiles, PAGE, row, useBrowser } from "../support/viewer.mjs";

const open = useBrowser();
const read = (name) => readFileSync(join(ROOT, "tests/formats", name), "utf8");

const script = bundle(`
  import { openDB } from "idb";
  import * as toolweir from "toolweir/browser";
  Object.assign(window, { openDB, toolweir });`);
const site = await servePage({
  "/": '<script type="module" src="/a.js"></script>',
  "/a.js": script,
  "/viewer/": readFileSync(PAGE),
});

/** Writes databases as a sample lists them. A `{ blob }` in it stands for a Blob. */
async function restore(sample) {
  const revive = (_, value) => (value?.blob === undefined ? value : new Blob([value.blob]));
  for (const { name, version, tables } of JSON.parse(sample, revive)) {
    const upgrade = (empty) => {
      for (const { name, keyPath, indexes, rows } of tables) {
        const table = empty.createObjectStore(name, { keyPath });
        for (const index of indexes) table.createIndex(index.name, index.keyPath);
        for (const [key, value] of rows) table.put(value, keyPath ? undefined : key);
      }
    };
    (await openDB(name, version, { upgrade })).close();
  }
}

async function assertSampleSession(page) {
  await callCount(page, 2);
  await row(page, "make test").waitFor();
  assert.ok((await exportedText(page)).includes(JSON.stringify(serviceLog(100))), "the original is there");
}

test("version 1 of an export", async () => {
  const page = await open(`${site}/viewer/`);
  await importFiles(page, { "session.ndjson": read("export-v1.ndjson") });
  await assertSampleSession(page);
});

test("version 1 of the IndexedDB store, and of the viewer's imports", async () => {
  const page = await open(site);
  await page.evaluate(restore, read("indexeddb-v1.json"));
  const original = await page.evaluate(
    async (alias) => {
      const store = toolweir.indexedDbStore("toolweir-viewer-originals", { ttlMs: Number.MAX_SAFE_INTEGER });
      return (await toolweir.createWeir({ store })).get(alias);
    },
    /"alias":(\d+)/.exec(read("export-v1.ndjson"))[1],
  );
  assert.equal(original, serviceLog(100));
  await page.goto(`${site}/viewer/`);
  await assertSampleSession(page);
});
