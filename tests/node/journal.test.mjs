import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { createWeir, fileJournal, memoryJournal } from "toolweir/node";
import { createHandler } from "toolweir/server";
import { CLI, cli, fakeToken, hookEvent, isolated, scratch, serve, serviceLog } from "../support/index.mjs";

const weir = await createWeir();

function all(journal) {
  const pages = [journal.read()];
  while (pages.at(-1).more) pages.push(journal.read(pages.at(-1).next));
  return pages.flatMap((page) => page.records);
}

const recordsIn = (home) => all(fileJournal(join(home, "journal")));
const eventsIn = (home) => recordsIn(home).flatMap((record) => record.event ?? []);
const pathsIn = (home) => fs.readdirSync(home, { recursive: true }).map((name) => join(home, name));
const textIn = (home) =>
  pathsIn(home)
    .filter((path) => fs.statSync(path).isFile())
    .map((path) => fs.readFileSync(path, "utf8"))
    .join();
const statsOf = (home) => JSON.parse(cli(["stats", "--json"], { home }).stdout);

function result(id, stdout, command = "make") {
  const event = hookEvent("post-bash-small");
  return JSON.stringify({
    ...event,
    tool_use_id: id,
    tool_input: { command },
    tool_response: { ...event.tool_response, stdout },
  });
}

test("hooks that run at the same time lose and garble nothing, and are numbered in the journal's order", async () => {
  const home = scratch();
  const hooks = Array.from({ length: 12 }, (_, n) => {
    const child = spawn(process.execPath, [CLI, "hook"], {
      env: isolated(home),
      cwd: home,
      stdio: ["pipe", "ignore", "inherit"],
    });
    child.stdin.end(result(`call ${n}`, `${n} `.repeat(9000)));
    return once(child, "close");
  });
  await Promise.all(hooks);
  const events = eventsIn(home);
  events.forEach(weir.collector().accept);
  assert.deepEqual(
    events.map((event) => event.event_sequence),
    Array.from({ length: 24 }, (_, n) => n + 1),
  );
});

test("a hook that was killed, with the session's file and half a line, costs the next one nothing", () => {
  const home = scratch();
  cli(["hook"], { home, input: result("one", "a") });
  const tracker = pathsIn(home).find((path) => path.endsWith("tracker.json"));
  fs.renameSync(tracker, join(tracker, `../${Date.now()}-${spawnSync(process.execPath, ["-e", "0"]).pid}-0-0`));
  fs.appendFileSync(join(home, "journal/000000.ndjson"), '{"v":1,"type":"ev');
  assert.equal(eventsIn(home).length, 2);
  cli(["hook"], { home, input: result("two", "b") });
  assert.deepEqual(
    eventsIn(home).map((event) => event.event_sequence),
    [1, 2, 3, 4],
  );
});

test("no file holds a secret, and each is its owner's alone", () => {
  const [home, token] = [scratch(), fakeToken()];
  const inputs = [
    JSON.stringify({ ...hookEvent("user-prompt-submit"), prompt: `Use ${token}` }),
    result("one", `${token}\n${serviceLog(200)}`, `deploy ${token}`),
    JSON.stringify({
      ...hookEvent("failure-bash"),
      error: `Exit code 1\n${token}`,
      cwd: `/${token}`,
      session_id: token,
    }),
    JSON.stringify({ ...hookEvent("stop"), last_assistant_message: token }),
  ];
  for (const input of inputs) cli(["hook"], { home, input });
  cli(["compress"], { home, input: JSON.stringify(Array(40).fill({ note: token, n: 1 }), null, 2) });
  assert.match(recordsIn(home).at(-1).original, /"note": "\[REDACTED/);
  assert.ok(!textIn(home).includes(token) && !pathsIn(home).join().includes(token.slice(4, 12).toLowerCase()));
  if (process.platform !== "win32")
    for (const path of pathsIn(home)) assert.equal(fs.statSync(path).mode & 0o077, 0, path);
});

test("metadata keeps counts and no text; off keeps nothing", () => {
  const [metadata, off] = ["metadata", "off"].map((mode) => {
    const [home, env] = [scratch(), { TOOLWEIR_JOURNAL: mode }];
    const said = [hookEvent("user-prompt-submit"), hookEvent("post-edit"), hookEvent("stop")].map((event) =>
      JSON.stringify({ ...event, prompt: "private", last_assistant_message: "private" }),
    );
    for (const input of [result("one", `private\n${serviceLog(200)}`, "private"), ...said])
      cli(["hook"], { home, env, input });
    return home;
  });
  assert.doesNotMatch(textIn(join(metadata, "journal")), /private|percent/);
  assert.ok(statsOf(metadata).tokens_saved > 0);
  assert.ok(!fs.existsSync(join(off, "journal")));
});

test("a journal that cannot be written changes no reply and no exit code", () => {
  const [home, input] = [scratch(), result("one", serviceLog(200))];
  fs.writeFileSync(join(home, "journal"), "in the way");
  assert.deepEqual(cli(["hook"], { home, input }), cli(["hook"], { input }));
  assert.equal(cli(["run", "--", process.execPath, "-e", "process.exit(3)"], { home }).status, 3);
});

test("stats counts run, compress and get, and purge forgets them", () => {
  const home = scratch();
  const { alias, original_tokens, compressed_tokens } = JSON.parse(
    cli(["compress", "--json"], { home, input: serviceLog(300) }).stdout,
  );
  const fetched = weir.estimateTokens(cli(["get", `${alias}`, "--lines", "1-9"], { home }).stdout);
  cli(["run", "--", process.execPath, "-e", "process.exit(1)"], { home });
  const stats = statsOf(home);
  assert.deepEqual(
    [stats.calls, stats.by_tool.run.failed, stats.tokens_saved],
    [3, 1, original_tokens - compressed_tokens - fetched],
  );
  assert.match(cli(["stats"], { home }).stdout, /^total +3 +1 /m);
  cli(["purge"], { home });
  assert.deepEqual([statsOf(home).calls, textIn(join(home, "journal"))], [0, ""]);
});

for (const [name, make] of Object.entries({
  memory: memoryJournal,
  file: (options) => fileJournal(scratch(), options),
})) {
  test(`the ${name} journal is bounded, and tells a reader who fell behind`, async () => {
    const journal = make({ maxBytes: 100_000 });
    const tool = (await createWeir({ journal })).wrap("tool", (n) => n);
    tool(0);
    const { next, gap } = journal.read();
    assert.deepEqual([gap, journal.read(next)], [false, { records: [], next, gap: false, more: false }]);
    for (let n = 1; n <= 1000; n++) tool(n);
    const records = all(journal);
    assert.equal(journal.read(next).gap, true);
    assert.ok(records.length > 200 && records.length < 500, `${records.length}`);
    assert.ok(records.every(({ event }, at) => event.event_sequence === 2003 - records.length + at));

    journal.clear();
    tool(0);
    const page = journal.read(records.at(-2).seq);
    assert.deepEqual([page.gap, page.records.length, page.records[0].seq > records.at(-1).seq], [true, 2, true]);
  });
}

test("a reader who resumes from another process's journal in memory is told of the gap, and misses nothing", async () => {
  const journals = [memoryJournal(), memoryJournal()];
  for (const [index, journal] of journals.entries()) {
    const tool = (await createWeir({ journal })).wrap("tool", (n) => n);
    for (let n = 0; n <= index * 3; n++) tool(n);
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
  const { gap, records } = journals[1].read(journals[0].read().next);
  assert.deepEqual([gap, records.length], [true, 8]);
});

test("old records go, and damage of any length is skipped", async () => {
  const directory = scratch();
  const tool = (await createWeir({ journal: fileJournal(directory) })).wrap("tool", (n) => n);
  tool("old");
  const longAgo = new Date(Date.now() - 31 * 24 * 3600_000);
  fs.utimesSync(join(directory, "000000.ndjson"), longAgo, longAgo);
  tool("one");
  fs.appendFileSync(join(directory, "000001.ndjson"), `null\n{"v":99}\n${"x".repeat(3 << 20)}`);
  tool("two");
  assert.deepEqual(fs.readdirSync(directory), ["000001.ndjson"]);
  assert.deepEqual(
    all(fileJournal(directory)).flatMap(({ event }) => event.result_summary ?? []),
    ["one", "two"],
  );
});

function foreignCall() {
  const activity = weir.activity();
  const call = activity.invocation();
  return [
    activity.startEvent(call, { operation: "far" }),
    activity.terminalEvent(call, { operation: "far", outcome: "succeeded" }),
  ];
}

/** Reads server-sent events until `count` have come. */
async function messages(response, count) {
  let text = "";
  const found = () =>
    text
      .split("\n\n")
      .slice(0, -1)
      .filter((message) => message.includes("data: "));
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    text += piece;
    if (found().length >= count) break;
  }
  return found().map((message) => Object.fromEntries(message.split("\n").map((line) => line.split(/: (.*)/, 2))));
}

test("the server streams and pages what other processes record, and resumes", async () => {
  const { url, home, child } = await serve();
  const stream = await fetch(`${url}/events`);
  cli(["hook"], { home, input: result("one", "hello") });
  await fetch(`${url}/v1/events`, { method: "POST", body: JSON.stringify({ session: "s", events: foreignCall() }) });
  const streamed = await messages(stream, 5);
  const { records, next } = await (await fetch(`${url}/poll?after=0`)).json();
  assert.deepEqual(
    streamed.map(({ data }) => JSON.parse(data)),
    records,
  );
  assert.deepEqual([records[2].received, records[4].session, next], ["hello", "s", Number(streamed[4].id)]);

  const resumed = await messages(await fetch(`${url}/events`, { headers: { "last-event-id": streamed[2].id } }), 2);
  assert.deepEqual(resumed, streamed.slice(3));
  assert.equal((await fetch(`${url}/poll?after=x`)).status, 400);

  const open = await fetch(`${url}/events?after=${next}`);
  child.kill("SIGTERM");
  assert.doesNotMatch(await open.text(), /data/);
});

test("posted events are checked by a collector and masked again", async () => {
  const handler = createHandler(await createWeir());
  const post = (body) =>
    handler(new Request("http://localhost/v1/events", { method: "POST", body: JSON.stringify(body) }));
  const [[start, terminal], token] = [foreignCall(), fakeToken()];
  const diff = { path: "a", additions: 1, deletions: 0, modifications: 0, is_truncated: false, is_redacted: false };
  const leaking = [
    { ...start, label: token },
    { ...terminal, diffs: [{ ...diff, lines: [{ kind: "addition", text: `a ${token}` }] }] },
  ];
  for (const [body, code] of [
    [terminal, "orphan_terminal"],
    [7, "invalid_event"],
    [{ events: 1 }, "invalid_option"],
  ]) {
    const response = await post(body);
    assert.deepEqual([response.status, (await response.json()).code], [400, code]);
  }
  assert.deepEqual(await (await post(leaking)).json(), { accepted: 2, rejected: [] });
  assert.equal((await (await post(start)).json()).code, "duplicate_start");
  const { records } = await (await handler(new Request("http://localhost/poll"))).json();
  assert.deepEqual(
    [records.length, records[1].event.diffs[0].is_redacted, JSON.stringify(records).includes(token)],
    [2, true, false],
  );
});

test("nothing is queued for a reader who does not read, and it is told of the gap", async () => {
  const journal = memoryJournal({ maxBytes: 10_000 });
  let reads = 0;
  const served = await createWeir({ journal: { ...journal, read: (after) => ++reads && journal.read(after) } });
  const stream = await createHandler(served)(new Request("http://localhost/events"));
  for (let n = 0; n < 100; n++) await served.compress(`call ${n}`);
  await new Promise((resolve) => setTimeout(resolve, 300));
  assert.equal(reads, 0);
  assert.equal((await messages(stream, 1))[0].event, "gap");
});
