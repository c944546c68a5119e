// Stored data opens: tests/formats/ holds what each version of each format looks like. A sample is never rewritten.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createWeir, fileJournal } from "toolweir/node";
import { cli, ROOT, scratch, serviceLog } from "../support/index.mjs";

const FORMATS = join(ROOT, "tests/formats");
const read = (name) => fs.readFileSync(join(FORMATS, name), "utf8");

/** A `TOOLWEIR_HOME` after one turn, with two calls: `make logs` printed `serviceLog(100)`, and `make test` failed. */
function homeV1() {
  const home = scratch();
  fs.cpSync(join(FORMATS, "home-v1"), home, { recursive: true });
  return { home, alias: fs.readdirSync(join(home, "store/v1"))[0] };
}

test("version 1 of the file store and the settings", () => {
  const { home, alias } = homeV1();
  assert.equal(cli(["get", alias], { home }).stdout, serviceLog(100));
  assert.equal(cli(["redact"], { home, input: "badge-1234" }).stdout, "[REDACTED:badge]");
});

test("version 1 of the journal, whose session goes on", async () => {
  const { home, alias } = homeV1();
  const { calls, failed, tokens_saved } = JSON.parse(cli(["stats", "--json"], { home }).stdout);
  assert.deepEqual([calls, failed, tokens_saved > 2000], [2, 1, true]);

  const timeline = (await createWeir()).timeline();
  const lines = read("home-v1/journal/000000.ndjson");
  assert.deepEqual(timeline.add(lines), { read: lines.trim().split("\n").length, skipped: 0 });

  const hook = (event) => cli(["hook"], { home, input: JSON.stringify({ session_id: "sample", ...event }) }).stdout;
  hook({ hook_event_name: "UserPromptSubmit", prompt: "Again." });
  const { additionalContext } = JSON.parse(
    hook({ hook_event_name: "SessionStart", source: "compact" }),
  ).hookSpecificOutput;
  assert.match(additionalContext, /"turn":2/);
  assert.ok(additionalContext.includes(alias));
});

test("version 1 of a home that the CLI and the library shared, with most settings in use", () => {
  const home = scratch();
  fs.cpSync(join(FORMATS, "home-v1-in-use"), home, { recursive: true });
  const aliases = ["411777982797792", "517691360303320", "800366852498431"];
  for (const [n, alias] of aliases.entries())
    assert.deepEqual(cli(["get", alias], { home, env: { TOOLWEIR_JOURNAL: "off" } }), {
      status: 0,
      stdout: serviceLog(60 + n),
      stderr: "",
    });
  assert.equal(
    cli(["redact"], { home, input: "open sesame badge-1234 badge-0000" }).stdout,
    "[REDACTED:known] [REDACTED:badge] badge-0000",
  );

  const journal = fileJournal(join(home, "journal"));
  const first = journal.read();
  assert.deepEqual(
    [first, journal.read(first.next)].flatMap((page) => page.records.map(({ seq }) => seq)),
    [233, 608, 1729, 2112, 2389, 2786, 3929, 4356, 4294967534, 4294968569],
  );

  for (const [n, session_id] of ["Agent.1/é🦀", "e7482467-2f0b-4c1d-9a55-0d3c6b1f7e21"].entries()) {
    const input = JSON.stringify({ session_id, hook_event_name: "SessionStart", source: "compact" });
    assert.ok(cli(["hook"], { home, input }).stdout.includes(aliases[n]));
  }
});

test("version 1 of a saved session", async () => {
  const session = (await createWeir()).session({ saved: read("session-v1.json") });
  assert.equal(session.scope(), "t3/i2/f5");
  assert.equal(session.snapshot().id, "sample");
  assert.equal(session.readTurnState().answer, "It is fixed.");
});

test("version 2 of a saved session, which is also a hook's state", async () => {
  const saved = read("session-v2.json");
  const kept = await createWeir({ sessions: new Map([["sample", saved]]) });
  const sessions = [(await createWeir()).session({ saved }), kept.session({ id: "sample" })];
  for (const session of sessions) {
    await session.sync();
    const { originals, workspace } = session.snapshot();
    assert.equal(session.scope(), "t1/i3/f2");
    assert.deepEqual(originals.stored, [{ alias: 940988807175660, from: "t1/i1/f1 Bash make logs" }]);
    assert.deepEqual(workspace.changed_files, ["src/cart.js"]);
  }
});

test("version 1 of the values that a session remembers", async () => {
  const sessions = new Map([["sample", read("session-values-v1.json")]]);
  const weir = await createWeir({ sessions, maskKey: "the sample's own key" });
  const [learned, own] = ["Heron", "Plover"].map((bird) => `${bird}&4711`);
  const { compressed } = await weir.compress(`${learned}\nDB_PASSWORD=${own}`, { session: "sample" });
  assert.equal(compressed, `[REDACTED:password#e04a]\nDB_PASSWORD=${own}`);
});

test("version 1 of the lossless JSON form", async () => {
  const original = JSON.parse(fs.readFileSync(join(ROOT, "tests/corpus/json/psql-orders.json"), "utf8"));
  assert.equal((await createWeir()).expand(read("json-form-v1.json")), JSON.stringify(original.slice(0, 12)));
});

test("version 1 of a leak's record, which stats shows whatever the journal keeps", async () => {
  const { home } = homeV1();
  fs.appendFileSync(join(home, "journal/000000.ndjson"), read("leak-v1.ndjson"));
  assert.match(cli(["stats"], { home }).stdout, /\nLeaks\n\d{4}-.* UTC +A credential \(password\) .*PowerShell/);
  const timeline = (await createWeir()).timeline({ keep: "metadata" });
  timeline.add(read("leak-v1.ndjson").repeat(2));
  const counts = [{}, { session: "sample" }, { session: "other" }].map((query) => timeline.stats(query).leaks.length);
  assert.deepEqual([counts, timeline.sessions()[0].turns], [[1, 1, 0], []]);
});

test("version 2 of a record, which names its agent", async () => {
  const { home } = homeV1();
  const calls = () => JSON.parse(cli(["stats", "--json"], { home }).stdout).calls;
  const before = calls();
  fs.appendFileSync(join(home, "journal/000000.ndjson"), read("records-v2.ndjson"));
  const timeline = (await createWeir()).timeline();
  timeline.add(read("records-v2.ndjson"));
  assert.deepEqual([calls() - before, timeline.sessions().map(({ agent }) => agent)], [1, ["codex"]]);
});

test("version 3 of the records, which say what reached the model", async () => {
  const weir = await createWeir();
  const timeline = weir.timeline();
  assert.equal(timeline.add(read("records-v3.ndjson")).skipped, 0);
  const { rows } = timeline.rows({});
  assert.deepEqual(
    rows.map(({ secrets }) => secrets.map(({ exposure }) => exposure)),
    [["masked"], ["leaked"]],
  );
  assert.deepEqual(
    timeline.stats().leaks.map(({ call }) => call),
    [rows[1].invocation_id],
  );
  assert.equal(timeline.call(rows[0].invocation_id).parts.at(-1).title, "stderr");
  assert.match(timeline.sessions()[0].contexts[0].block, /^<context>/);
});
