import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs, { readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createWeir, fileStore, memoryStore } from "toolweir/node";
import { ROOT, scratch, serviceLog } from "../support/index.mjs";
import { storeContract } from "../support/store-contract.mjs";

storeContract("memory", memoryStore);
storeContract("files", (options) => fileStore(scratch(), options));

const textOf = (alias, lines) => `the text of ${alias}\n`.repeat(lines);
const filesIn = (folder) => readdirSync(join(folder, "v1")).map((name) => join(folder, "v1", name));
const entriesIn = (folder) => filesIn(folder).filter((path) => /\/\d+$/.test(path));

/** A process that puts `count` texts, and prints each alias once its put has returned. */
function writer(folder, { from, count, lines, maxBytes }) {
  const script = `
    import { writeSync } from "node:fs";
    import { fileStore } from "./dist/stores/file.js";
    const store = fileStore(${JSON.stringify(folder)}, ${JSON.stringify({ maxBytes })});
    for (let alias = ${from}; alias < ${from + count}; alias++) {
      const outcome = store.put(alias, (${textOf})(alias, ${lines}));
      writeSync(1, alias + " " + outcome + "\\n");
    }`;
  return spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: ROOT, stdio: ["ignore", "pipe", 2] });
}

test("a writer killed 200 times leaves whole entries only, and every one that it reported", async () => {
  const [folder, lines] = [scratch(), 5000];
  const store = fileStore(folder);
  async function killOne(round) {
    const from = 1 + round * 1_000_000;
    const child = writer(folder, { from, count: 100_000, lines });
    let said = "";
    child.stdout.on("data", (chunk) => (said += chunk));
    const closed = once(child, "close");
    await Promise.race([once(child.stdout, "data"), closed]);
    await sleep(round % 4);
    child.kill("SIGKILL");
    assert.deepEqual(await closed, [null, "SIGKILL"]);
    const next = from + said.split("\n").length - 1;
    for (let alias = from; alias <= next; alias++) {
      // The last put was cut short: it is there whole or not at all, and does not block another try.
      if (alias === next) assert.notEqual(store.put(alias, textOf(alias, lines)), "conflict");
      assert.ok(store.get(alias) === textOf(alias, lines), `entry ${alias}`);
      store.delete(alias);
    }
  }
  for (let round = 0; round < 200; round += 4) await Promise.all([0, 1, 2, 3].map((n) => killOne(round + n)));

  assert.ok(
    filesIn(folder).some((path) => path.endsWith(".tmp")),
    "no kill landed inside a write",
  );
  for (const path of filesIn(folder)) utimesSync(path, 1, 1);
  store.put(1, "starts a sweep");
  assert.deepEqual(
    filesIn(folder).filter((path) => path.endsWith(".tmp")),
    [],
  );
});

test("of 32 processes that put the same texts, exactly one stores each", async () => {
  const folder = scratch();
  const writers = Array.from({ length: 32 }, () => writer(folder, { from: 1, count: 100, lines: 100 }));
  const outcomes = (await Promise.all(writers.map((child) => readAll(child.stdout)))).join("");
  assert.deepEqual([outcomes.match(/stored/g).length, outcomes.match(/exists/g).length], [100, 3100]);
  for (let alias = 1; alias <= 100; alias++) assert.equal(fileStore(folder).get(alias), textOf(alias, 100));
});

test("32 processes that evict each other's entries keep the store near its cap, and all content right", async () => {
  const [folder, maxBytes] = [scratch(), 400_000];
  const start = (_, n) => writer(folder, { from: 1000 + n * 100, count: 100, lines: 100, maxBytes });
  const outcomes = await Promise.all(Array.from({ length: 32 }, start).map((child) => readAll(child.stdout)));
  assert.equal(outcomes.join("").match(/stored/g).length, 3200);
  const bytes = entriesIn(folder).reduce((sum, path) => sum + statSync(path).size, 0);
  assert.ok(bytes > maxBytes * 0.5 && bytes < maxBytes * 1.5, `${bytes} bytes`);
  const store = fileStore(folder, { maxBytes });
  for (const alias of entriesIn(folder).map((path) => Number(path.split("/").pop()))) {
    assert.equal(store.get(alias), textOf(alias, 100));
  }
});

test("all that it makes is its owner's alone, whatever the umask", (t) => {
  const umask = process.umask(0);
  t.after(() => process.umask(umask));
  const folder = join(scratch(), "new");
  fileStore(folder).put(1, "text");
  const paths = [folder, join(folder, "v1"), ...filesIn(folder)];
  assert.deepEqual(
    paths.filter((path) => statSync(path).mode & 0o077),
    [],
  );
});

test("a file with bytes that are no text is not served, and is healed", async () => {
  const [folder, text] = [scratch(), serviceLog(50)];
  const weir = await createWeir({ store: fileStore(folder) });
  const alias = await weir.put(text);
  writeFileSync(entriesIn(folder)[0], Buffer.alloc(text.length, 0xff));
  assert.equal(await weir.get(alias), undefined);
  assert.equal(await weir.get(await weir.put(text)), text);
});

test("a process whose clock is in the past expires nothing that it reads or writes", (t) => {
  const [folder, past] = [scratch(), Date.UTC(2001, 0, 1)];
  fileStore(folder).put(1, "text");
  const clock = t.mock.method(Date, "now", () => past);
  const behind = fileStore(folder);
  assert.deepEqual([behind.get(1), behind.put(2, "text"), behind.put(3, "text")], ["text", "stored", "stored"]);
  clock.mock.restore();
  assert.deepEqual([1, 2, 3].map(fileStore(folder).get), ["text", "text", "text"]);
});

test("a file that is in use is waited for, and any other failure has the system's code", (t) => {
  const folder = scratch();
  const busy = () => {
    throw Object.assign(new Error("EBUSY: resource busy or locked"), { code: "EBUSY" });
  };
  t.mock.method(fs, "linkSync", fs.linkSync).mock.mockImplementationOnce(busy);
  assert.equal(fileStore(folder).put(1, "text"), "stored");
  assert.equal(fs.linkSync.mock.callCount(), 2);
  assert.throws(() => fileStore(entriesIn(folder)[0]).put(1, "text"), { code: "ENOTDIR" });
});

test("an alias cannot name a file outside the store", () => {
  assert.throws(() => fileStore(scratch()).get("../1"), { code: "invalid_option" });
});
