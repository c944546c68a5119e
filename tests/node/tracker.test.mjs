import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { createWeir, fileJournal, memoryJournal, memoryStore } from "toolweir/node";
import { fakePassword, fakeToken, hookEvent, ROOT, scratch, serviceLog } from "../support/index.mjs";

async function following({ journal = memoryJournal(), store } = {}) {
  const events = [];
  const weir = await createWeir({ journal, store, sink: (event) => events.push(event) });
  return {
    weir,
    events,
    async send(...hooks) {
      for (const hook of hooks)
        await weir.hook(typeof hook === "string" ? hook : JSON.stringify({ session_id: "s", ...hook }));
      events.forEach(weir.collector().accept);
      const timeline = weir.timeline();
      assert.equal(timeline.add(journal.read().records).skipped, 0);
      return timeline;
    },
  };
}

const named = (hook_event_name, more) => ({ hook_event_name, ...more });
const bash = (id, command) => ({ tool_name: "Bash", tool_use_id: id, tool_input: { command } });
const pre = (id, more) => named("PreToolUse", { ...bash(id, id), ...more });
const post = (id, stdout = "", more = {}) =>
  named("PostToolUse", { ...bash(id, id), tool_response: { stdout, stderr: "", interrupted: false }, ...more });
const read = (timeline) =>
  timeline.rows().rows.map((row) => `${"  ".repeat(row.depth)}${row.scope} ${row.state} ${row.label ?? row.symbol}`);

const SESSION = readFileSync(join(ROOT, "tests/host/events/session.ndjson"), "utf8").trim().split("\n");

test("a recorded session reads as a person would tell it", async () => {
  const password = fakePassword();
  const { weir, events, send } = await following();
  const timeline = await send(...SESSION.map((line) => line.replace("not-a-real-password", password)));
  assert.deepEqual(read(timeline), [
    "t1/i1/f1 succeeded text",
    "t1/i2/f1 succeeded git log --oneline && ls",
    "t1/i2/f2 succeeded **/*.js",
    "t1/i2/f3 succeeded package.json",
    "t1/i3/f1 succeeded applyDiscount",
    "t1/i4/f1 succeeded src/cart.js",
    "t1/i4/f2 succeeded test/cart.test.js",
    "t1/i5/f1 failed npm test",
    "t1/i6/f1 succeeded .env",
    "t1/i7/f1 succeeded tail -n 120 logs/server.log",
    "t1/i8/f1 succeeded src/cart.js",
    "t1/i9/f1 succeeded npm test",
    "t1/i10/f1 succeeded structured",
    "t1/i11/f1 succeeded CHANGELOG.md",
    "t1/i12/f1 succeeded git diff",
  ]);
  const { rows } = weir.rows(events);
  assert.deepEqual([rows[7].presenter, rows[7].duration_ms, rows[8].report.masks], ["tests", 4641, 1]);
  const changed = rows[10].diffs[0].lines.filter((line) => /addition|deletion/.test(line.kind));
  assert.deepEqual(
    changed.map((line) => line.text),
    ["  return amount - percent;", "  return amount - (amount * percent) / 100;"],
  );
  assert.deepEqual([rows[13].diffs[0].path, rows[13].diffs[0].additions], ["CHANGELOG.md", 3]);
  assert.match(timeline.call(rows[9].invocation_id).received, new RegExp(rows[9].report.alias));
  assert.deepEqual(
    timeline.rows({ masked: true }).rows.map((row) => row.label),
    [".env"],
  );
  assert.equal(timeline.rows({ search: "NPM TEST", failed: true }).total, 1);

  const [{ turns }] = timeline.sessions();
  assert.deepEqual(
    turns.map((turn) => [turn.prompt.slice(0, 7), turn.answer]),
    [["Fix the", "Done."]],
  );
  assert.deepEqual(turns[0].context.workspace.changed_files, ["src/cart.js", "CHANGELOG.md"]);
  assert.doesNotMatch(JSON.stringify(events), new RegExp(`${password}|"scope"|"session"`));
});

test("the same rows come without PreToolUse, and the same scopes without PostToolBatch", async () => {
  const replay = async (without) =>
    read(await (await following()).send(...SESSION.filter((line) => !line.includes(without))));
  const whole = await replay("\0");
  assert.deepEqual(await replay('"PostToolBatch"'), whole);
  const unordered = (rows) => rows.map((row) => row.replace(/\/f\d+/, "")).sort();
  assert.deepEqual(unordered(await replay('"PreToolUse"')), unordered(whole));
});

test("Stop settles what never ended, an interrupted turn ends with the next prompt, and nothing counts twice", async () => {
  const prompt = (text) => named("UserPromptSubmit", { prompt: text });
  const timeline = await (await following()).send(
    ...[prompt("one"), pre("denied"), named("Stop")],
    ...[prompt("two"), pre("interrupted"), prompt("three"), prompt("<task-notification>…")],
    ...[pre("twice"), pre("twice"), post("twice"), post("twice")],
  );
  assert.deepEqual(read(timeline), [
    "t1/i1/f1 cancelled denied",
    "t2/i1/f1 cancelled interrupted",
    "t3/i1/f1 succeeded twice",
  ]);
  assert.deepEqual(
    timeline.sessions()[0].turns.map((turn) => turn.ended_at !== null),
    [true, true, false],
  );
});

const agent = (id) => ({ tool_name: "Agent", tool_input: { description: id } });
const agentEnds = (id, agentId) => post(id, "", { ...agent(id), tool_response: { agentId } });

test("subagents' calls hang under the right Agent call, even if they started in the other order", async () => {
  const timeline = await (await following()).send(
    ...[pre("A", agent("A")), pre("B", agent("B"))],
    ...[post("of B", "", { agent_id: "b" }), post("of A", "", { agent_id: "a" })],
    ...[agentEnds("A", "a"), agentEnds("B", "b")],
  );
  assert.deepEqual(
    timeline.rows().rows.map((row) => [row.depth, row.label]),
    [
      [0, "A"],
      [1, "of A"],
      [0, "B"],
      [1, "of B"],
    ],
  );
});

test("they do with results alone, too", async () => {
  const { weir, events, send } = await following();
  await send(hookEvent("post-bash-in-subagent"), hookEvent("post-agent"));
  assert.deepEqual(
    weir.rows(events).rows.map((row) => [row.operation, row.children[0].operation]),
    [["Agent", "Bash"]],
  );
});

test("a background subagent's call outlasts the turn, but not the session", async () => {
  const { send } = await following();
  const turn = await send(agentEnds("A", "a"), pre("slow", { agent_id: "a" }), named("Stop"));
  assert.deepEqual(read(turn), ["t1/i1/f1 succeeded A", "  t1/i1/f1 running slow"]);
  assert.equal(read(await send(named("SessionEnd")))[1], "  t1/i1/f1 cancelled slow");
});

test("an edit of a secret shows in no argument, though only its file gives it away", async () => {
  const [before, after, { events, send }] = [fakePassword(), fakePassword(), await following()];
  const tool_input = { file_path: "/app/.env", old_string: before, new_string: after };
  await send(
    post("e", "", { tool_name: "Edit", tool_input, tool_response: { originalFile: `DB_PASSWORD=${before}\r\n` } }),
  );
  assert.deepEqual([events[1].diffs[0].modifications, events[1].diffs[0].is_redacted], [1, true]);
  assert.doesNotMatch(JSON.stringify(events), new RegExp(`${before}|${after}`));
});

test("odd events are recorded or ignored, and calls that never end are bounded", async () => {
  const odd = [
    post("a", "", { tool_name: 7, tool_input: [], duration_ms: -1 }),
    { tool_response: "x" },
    { tool_response: "x" },
    named(3),
    "[]",
  ];
  const { send } = await following();
  assert.equal((await send(...odd)).rows().total, 4);
  const { counts } = (await send(...Array.from({ length: 300 }, (_, n) => pre(`c${n}`)))).rows();
  assert.deepEqual([counts.running, counts.cancelled], [256, 44]);
});

test("savings are net of a fetch, which counts once and against the tool that was cut", async () => {
  const { weir, send } = await following();
  const { report, invocation_id } = (await send(post("logs", serviceLog(300)))).rows().rows[0];
  const text = await weir.get(report.alias, { lines: "1-20" });
  weir.recordFetch(report.alias, text);
  const tokens = weir.estimateTokens(text);
  assert.equal((await send()).stats().total.tokens_fetched, tokens);

  const fetch = {
    tool_name: "mcp__toolweir__toolweir_get",
    tool_input: { id: `${report.alias}` },
    tool_response: [{ type: "text", text }],
  };
  const timeline = await send(post("fetch", "", fetch));
  const { total, by_tool } = timeline.stats();
  assert.deepEqual([total.calls, total.tokens_saved], [2, report.tokens_before - report.tokens_after - tokens]);
  assert.deepEqual([by_tool[0].key, by_tool[0].totals.tokens_fetched], ["Bash", tokens]);
  assert.equal(timeline.call(invocation_id).row.tokens_fetched, tokens);
});

test("days are the reader's own", async () => {
  const { weir, send } = await following();
  for (const hour of [1, 23])
    await weir.hook(JSON.stringify(post(`c${hour}`, "x")), { at: Date.UTC(2026, 1, 28, hour) });
  const timeline = await send();
  const days = (utcOffsetMinutes) => timeline.stats({ utcOffsetMinutes }).by_day.map((day) => day.key);
  assert.deepEqual([days(0), days(120)], [["2026-02-28"], ["2026-02-28", "2026-03-01"]]);
  assert.equal(timeline.stats().over_time.length, 2);
});

test("a shell prefix's savings and masks count once, on the call that the hook reports", async () => {
  const directory = scratch();
  const prefix = await createWeir({ journal: fileJournal(directory) });
  const text = `using ${fakeToken()}\n${serviceLog(900)}FAILED\n`;
  const { compressed, alias } = await prefix.compress(text, {
    command: "rewritten",
    exitCode: 1,
    beforeHook: { sentChars: 10_000 },
  });
  const failure = (id) =>
    named("PostToolUseFailure", { ...bash(id, "make"), error: `Exit code 1\n${compressed.trim()}` });
  const timeline = await (await following({ journal: fileJournal(directory) })).send(
    post("other", "ok"),
    failure("a"),
    failure("b"),
  );
  const reports = timeline.rows().rows.map(({ report }) => report);
  assert.deepEqual(
    reports.map((report) => [report.alias, report.masks]),
    [
      [null, 0],
      [alias, 1],
      [null, 0],
    ],
  );
  assert.equal(reports[1].tokens_before, prefix.estimateTokens(text.slice(0, 10_000)));
});

test("the context lists the session's aliases that can still be fetched, within the client's budget", async () => {
  const store = memoryStore();
  const { weir, send } = await following({ store, journal: fileJournal(scratch()) });
  const calls = Array.from({ length: 40 }, (_, n) => post(`${n} ${"x".repeat(200)}`, serviceLog(100 + n)));
  const timeline = await send(...calls, post("elsewhere", serviceLog(99), { session_id: "other" }));
  const aliases = timeline.rows({ session: "s" }).rows.map((row) => row.report.alias);
  store.delete(aliases.at(-1));
  const block = await weir.hookContext("s");
  assert.ok(block.length < 10_000);
  assert.deepEqual(
    JSON.parse(block.split("\n")[1]).originals.stored.map(({ alias }) => alias),
    aliases.slice(8, -1),
  );
});
