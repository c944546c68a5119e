// Files in and out of the viewer, and what it keeps of them.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { drive } from "../support/client.mjs";
import { fakeToken, scratch, serviceLog } from "../support/index.mjs";
import {
  callCount,
  commandEvent,
  exportedText,
  importFiles,
  region,
  row,
  SESSION,
  staticSite,
  storedText,
  tab,
  useBrowser,
} from "../support/viewer.mjs";

const open = useBrowser();
const site = await staticSite();

test("a real transcript shows what would have been saved and masked, and no secret is kept or exported", async () => {
  const [cwd, token] = [scratch(), fakeToken()];
  writeFileSync(join(cwd, "app.log"), `${serviceLog(200)}ERROR refused ${token}\n${fakeToken()}\n`);
  const bash = (command) => ({ name: "Bash", input: { command } });
  const delegated = { description: "Look around", prompt: "Look around", subagent_type: "general-purpose" };
  const calls = [
    [bash("tail -n 300 app.log"), { name: "Read", input: { file_path: join(cwd, "app.log") } }],
    bash(`echo ${token}; exit 3`),
    { name: "Write", input: { file_path: join(cwd, "ci.env"), content: `CI_TOKEN=${token}\n` } },
    { name: "Agent", input: delegated, calls: [bash("echo from the subagent")] },
    bash("sleep 3; cp -r $HOME/.claude/projects copied"),
  ];
  drive({ settings: {}, calls, cwd });
  const paths = readdirSync(join(cwd, "copied"), { recursive: true }).filter((path) => path.endsWith(".jsonl"));
  const files = paths.map((path) => [basename(path), readFileSync(join(cwd, "copied", path), "utf8")]);
  assert.ok(files.length === 2 && files.some(([, text]) => text.includes(token)));

  const page = await open(site);
  assert.match(await importFiles(page, Object.fromEntries(files)), /\(transcript\)\. [^.]*masked\.$/);
  await row(page, "Turn 1").filter({ hasText: "1 failed" }).waitFor();
  assert.equal(await row(page, "echo from the subagent").getAttribute("aria-level"), "4");
  await row(page, "ci.env").click();
  await page.locator(".addition", { hasText: "CI_TOKEN=[REDACTED" }).waitFor();
  await row(page, "tail -n 300").click();
  await page.getByText(/^Saved 9\d%/).waitFor();
  await page.getByRole("button", { name: "line 201" }).click();
  await region(page, "Original, masked").locator(".target mark").waitFor();

  const kept = [await page.locator("#app").innerHTML(), await storedText(page), await exportedText(page)];
  await tab(page, "Secrets").click();
  await page.getByText("Unless toolweir was set up in that run, the model saw each").waitFor();
  assert.equal(await page.getByText("Never leaked").count(), 0);
  for (const text of kept) assert.ok(text.includes("ERROR refused") && !text.includes(token.slice(4, 20)));
});

test("an exported session can be dropped into another browser, originals and all", async () => {
  const page = await open(site);
  await importFiles(page, { "events.ndjson": SESSION + commandEvent("make logs", serviceLog(300)) });
  await callCount(page, 16);
  await page.getByRole("combobox", { name: "Session" }).selectOption({ index: 1 });
  await callCount(page, 1);
  const text = await exportedText(page);
  assert.ok(text.startsWith('{"toolweir_export":1}\n'));

  const other = await open(site);
  await other.getByText("Connect an agent").waitFor();
  await other.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "session.ndjson"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, text);
  await callCount(other, 1);
  await row(other, "make logs").click();
  await region(other, "Original, masked").getByText("/orders/1010").waitFor();
  assert.equal(await exportedText(other), text);
});

test("a bad line is counted, and a file of another kind is refused with the cause", async () => {
  const page = await open(site);
  const refused = {
    "orders.csv": ["id,total\n1,2\n", /orders.csv was not imported: it has no JSON objects/],
    "package.json": ['{\n  "name": "shop"\n}\n', /it is JSON, but not that of a journal/],
    "events.gz": [gzipSync(SESSION), /not UTF-8/],
    "blank.jsonl": ["\r\n", /it is empty/],
    "later.ndjson": ['{"toolweir_export":2}\n', /newer toolweir/],
  };
  for (const [name, [content, cause]] of Object.entries(refused)) {
    assert.match(await importFiles(page, { [name]: content }), cause);
  }
  const saved = `\ufeff${SESSION.replaceAll("\n", "\r\n\r\n")}not json\r\n{"torn":`;
  const notice = await importFiles(page, { "events.txt": saved, "notes.txt": "hello" });
  assert.match(notice, /Imported events.txt \(hook events\).*Skipped 2 bad lines. notes.txt was not imported/);
  await callCount(page, 15);
});

test("imports survive a reload, and can be removed one by one or all at once, with undo", async () => {
  const page = await open(site);
  const shared = commandEvent("shared", serviceLog(300));
  await importFiles(page, { first: shared });
  await importFiles(page, { second: shared + commandEvent("second", serviceLog(400)) });
  await page.waitForURL(/source=/);
  await page.reload();
  await page.getByRole("combobox", { name: "Source" }).selectOption({ label: "second" });
  await callCount(page, 2);
  await page.getByLabel("Remove this import").dblclick({ delay: 80 });
  await callCount(page, 1);
  const stored = await storedText(page);
  assert.ok(stored.includes("/orders/1250") && !stored.includes("/orders/1350"));

  await importFiles(page, { third: SESSION });
  await page.getByLabel("Remove all imports").click();
  await page.getByText("Connect an agent").waitFor();
  assert.doesNotMatch(await storedText(page), /orders|first|third/);

  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByRole("combobox", { name: "Source" }).waitFor();
  await page.reload();
  await page.getByRole("combobox", { name: "Source" }).selectOption({ label: "first" });
  await row(page, "shared").click();
  await region(page, "Original, masked").getByText("/orders/1010").waitFor();
});

test("a dropped folder is read, and an export without its originals says so", async () => {
  const [page, folder] = [await open(site), scratch()];
  mkdirSync(join(folder, "deeper"));
  writeFileSync(join(folder, "deeper/events.ndjson"), commandEvent("make logs", serviceLog(300)));
  await page.getByText("Connect an agent").waitFor();
  const devtools = await page.context().newCDPSession(page);
  const drag = { x: 300, y: 300, data: { items: [], files: [folder], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devtools.send("Input.dispatchDragEvent", { type, ...drag });
  await callCount(page, 1);
  const withoutOriginals = (await exportedText(page)).replace(/^\{"alias".*\n/gm, "");
  assert.match(await importFiles(page, { "cut.ndjson": withoutOriginals }), /It lacks 1 original/);
});

test("a full quota is reported, and loses nothing that was stored", async () => {
  const page = await open(site);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site).origin, quotaSize: 300_000 });
  assert.doesNotMatch(await importFiles(page, { small: commandEvent("small", serviceLog(300)) }), /quota/);
  const before = await storedText(page);

  const noise = Array.from({ length: 60 }, (_, n) => commandEvent(`base64 ${n}`, randomBytes(20_000).toString("hex")));
  const notice = await importFiles(page, { large: commandEvent("more", serviceLog(400)) + noise.join("") });
  assert.match(notice, /will not survive a reload: this browser's storage quota is full/);
  await callCount(page, 61);
  const withoutCounters = (text) => text.replace(/\n{"bytes.*/g, "");
  assert.equal(withoutCounters(await storedText(page)), withoutCounters(before));
  await page.reload();
  await row(page, "small").click();
  await region(page, "Original, masked").getByText("/orders/1010").waitFor();
});
