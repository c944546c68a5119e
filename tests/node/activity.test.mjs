import assert from "node:assert/strict";
import { createRequire } from "node:module";
import test from "node:test";
import { Ajv } from "ajv";
import { createWeir } from "toolweir";
import { fakePassword, fakeToken } from "../support/index.mjs";

const weir = await createWeir();
const grep = { operation: "grep", presenter: "observation" };

function lifecycle({ start, end, parent, activity = weir.activity() } = {}) {
  const call = activity.invocation(parent);
  return [
    activity.startEvent(call, { ...grep, ...start }),
    activity.contentEvent(call, grep, [{ type: "text", text: "searching" }]),
    activity.terminalEvent(call, { ...grep, outcome: "succeeded", result: "3 matches", ...end }),
  ];
}

const summaryOf = (result) => lifecycle({ end: { result } })[2].result_summary;

test("a call's events have the documented shape", () => {
  const [start, content, terminal] = lifecycle({
    start: { args: { path: "/app/src/a.js", other: "/app2/b /x/app/c" }, workspaceRoot: "/app/" },
    end: { startedAtMs: Date.now() - 12.4 },
  });
  assert.equal(start.argument_summary, '{"path":"src/a.js","other":"/app2/b /x/app/c"}');
  assert.deepEqual(start.resources, ["src/a.js"]);
  assert.deepEqual(content.presentation, [{ type: "text", text: "searching" }]);
  const { invocation_id, observed_at, duration_ms, ...rest } = terminal;
  assert.match(invocation_id, /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
  assert.ok(duration_ms >= 12 && observed_at >= start.observed_at);
  const expected = { invocation_sequence: 1, event_sequence: 3, phase: "terminal", succeeded: true };
  assert.deepEqual(rest, { ...grep, ...expected, result_summary: "3 matches" });
});

test("eventError and the published schema agree", () => {
  const valid = new Ajv({ strictTypes: false }).compile(createRequire(import.meta.url)("toolweir/event.schema.json"));
  const [start, content, terminal] = lifecycle({ end: { changes: [{ path: "a", after: "x\n" }] } });
  for (const event of [start, content, terminal, lifecycle({ end: { outcome: "failed", error: "no" } })[2]]) {
    assert.equal(weir.eventError(event), undefined);
    assert.ok(valid(event), JSON.stringify(valid.errors));
  }
  const invalid = [
    null,
    "start",
    {},
    { ...start, invocation_id: "1" },
    { ...start, invocation_sequence: 0 },
    { ...start, event_sequence: 1.5 },
    { ...start, operation: "" },
    { ...start, presenter: "fancy" },
    { ...start, turn: 3 },
    { ...start, succeeded: true },
    { ...start, duration_ms: 1 },
    { ...start, label: "x".repeat(513) },
    { ...start, resources: Array(9).fill("a") },
    { ...content, presentation: undefined },
    { ...content, presentation: [{ type: "text", text: "a", succeeded: true }] },
    { ...terminal, failed: true },
    { ...terminal, succeeded: false },
    { ...terminal, succeeded: undefined },
    { ...terminal, duration_ms: undefined },
    { ...terminal, duration_ms: -1 },
    { ...terminal, label: "of a start" },
  ];
  for (const event of invalid) {
    assert.equal(typeof weir.eventError(event), "string", JSON.stringify(event));
    assert.equal(valid(event), false, JSON.stringify(event));
  }
});

test("a violation never quotes the event", () => {
  const [[start], secret] = [lifecycle(), fakePassword()];
  for (const change of [{ [secret]: 1 }, { presenter: secret }, { observed_at: secret }, { invocation_id: secret }]) {
    assert.ok(!weir.eventError({ ...start, ...change }).includes(secret));
  }
});

test("the collector rejects with a code, and a rejected event changes nothing", () => {
  const [[start, content, terminal], collector] = [lifecycle(), weir.collector()];
  const rejects = (event, code) => assert.throws(() => collector.accept(event), { name: "Error", code });
  const cyclic = { ...start };
  cyclic.label = cyclic;
  for (const event of [undefined, cyclic, { ...start, event_sequence: 0 }]) rejects(event, "invalid_event");
  rejects(content, "orphan_content");
  rejects(terminal, "orphan_terminal");
  assert.equal(collector.accept(start), start);
  rejects(start, "duplicate_start");
  rejects({ ...terminal, cancelled: true }, "invalid_event");
  for (const event of [content, terminal]) assert.equal(collector.accept(event), event);
  rejects(terminal, "duplicate_terminal");
  rejects(content, "orphan_content");
});

test("an end-only call shows nothing before its terminal", () => {
  const events = lifecycle({ start: { endOnly: true } });
  assert.deepEqual(events.map(weir.isVisibleEvent), [false, false, true]);
  assert.deepEqual(
    [events.slice(0, 2), events].map((some) => weir.rows(some).rows.length),
    [0, 1],
  );
});

test("any value has a summary, and looking at it runs none of its code", () => {
  const cyclic = { name: "a" };
  cyclic.self = cyclic;
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const watched = Object.defineProperty({ toJSON: assert.fail }, "lazy", { get: assert.fail, enumerable: true });
  const deep = Array.from({ length: 100_000 }).reduce((inner) => [inner], []);
  assert.equal(summaryOf(cyclic), '{"name":"a","self":"[Circular]"}');
  assert.equal(summaryOf([1n, new Set([2]), Buffer.alloc(3), proxy]), '["1",[2],"[3 bytes]","[Unreadable]"]');
  assert.equal(summaryOf(watched), '{"toJSON":"[Function]","lazy":"[Getter]"}');
  assert.equal(summaryOf(new Map([["password", "x"]])), '{"password":"[REDACTED]"}');
  assert.equal(summaryOf(new TypeError("bad")), "TypeError: bad");
  assert.equal(summaryOf("half \ud83d, \\ud83d"), "half \ufffd, \\ud83d");
  assert.equal(summaryOf(undefined), undefined);
  for (const huge of [deep, new Array(2 ** 31), "é".repeat(4_000_000)]) {
    assert.ok(Buffer.byteLength(summaryOf(huge)) <= 512 && summaryOf(huge).includes("…"));
  }
});

test("no secret reaches an event, wherever it is put", () => {
  const [token, password, activity] = [fakeToken(), fakePassword(), weir.activity()];
  const call = activity.invocation();
  const texts = ["extension", "symbol", "label", "phrase", "groupToken", "groupHead", "operation"];
  const events = [
    activity.startEvent(call, { ...Object.fromEntries(texts.map((key) => [key, token])), args: [{ password }, token] }),
    activity.contentEvent(call, grep, {
      blocks: [
        { type: "code", text: token, language: token },
        { type: "table", columns: ["user", "password", "note"], rows: [["ann", password, token]] },
        { type: "table", columns: ["name", "value"], rows: [["API_KEY", password]] },
      ],
    }),
    activity.terminalEvent(call, { ...grep, outcome: "failed", error: new Error(`${"a ".repeat(245)}${token}`) }),
    lifecycle({ end: { presenter: "patch", result: { path: ".env", after: `DB_PASSWORD=${password}\n` } } })[2],
  ];
  assert.doesNotMatch(JSON.stringify(events), new RegExp(`${token.slice(0, 8)}|${password}`));
  assert.match(events[3].diffs[0].lines.at(-1).text, /^DB_PASSWORD=\[REDACTED/);
});

test("a presentation past a limit, or with a say in the lifecycle, is refused", () => {
  const activity = weir.activity();
  const text = (length) => ({ type: "text", text: "a".repeat(length) });
  const table = (columns, rows) => ({
    type: "table",
    columns: Array(columns).fill("c"),
    rows: Array(rows).fill(["1"]),
  });
  const content = (presentation) => activity.contentEvent(activity.invocation(), grep, presentation);
  const refused = [
    Array(33).fill(text(1)),
    [text(16_385)],
    [table(17, 1)],
    [table(1, 201)],
    Array(17).fill(text(16_384)),
  ];
  for (const presentation of [...refused, { blocks: [], succeeded: true }, [{ type: "html", text: "" }]]) {
    assert.throws(() => content(presentation), { code: "invalid_event" });
  }
  assert.equal(content([...Array(30).fill(text(1)), text(16_384), table(16, 200)]).event_sequence, 1);
});

test("fitEvent drops the heaviest body whole, in a copy", () => {
  const [, , event] = lifecycle({ end: { changes: ["small", "large"].map((path) => ({ path, after: "x\n" })) } });
  event.diffs[1].lines = Array(9000).fill({ kind: "addition", text: "a line of text" });
  assert.match(weir.eventError(event), /262144/);
  const { diffs } = weir.fitEvent(event);
  assert.deepEqual(diffs, [event.diffs[0], { ...event.diffs[1], is_truncated: true, lines: [] }]);
  assert.equal(event.diffs[1].lines.length, 9000);
});

test("rows nest children and groups, count by state, and settle on closing", () => {
  const activity = weir.activity();
  const call = (label, more = {}) => lifecycle({ ...more, activity, start: { label, ...more.start } });
  const parent = call("parent");
  const events = [
    parent[0],
    ...call("child", { parent: parent[0].invocation_id, end: { outcome: "failed" } }),
    ...call("a", { start: { groupToken: "g" } }),
    ...call("head", { start: { groupToken: "g", groupHead: true } }),
    ...call("b", { start: { groupToken: "g" } }),
    ...call("between"),
    ...call("apart", { start: { groupToken: "g" } }),
  ];
  const shape = ({ label, children }) => (children.length > 0 ? { [label]: children.map(shape) } : label);
  const { rows, counts, omitted } = weir.rows(events);
  assert.deepEqual(rows.map(shape), [{ parent: ["child"] }, { head: ["a", "b"] }, "between", "apart"]);
  assert.deepEqual([counts, omitted], [{ running: 1, succeeded: 5, failed: 1, cancelled: 0 }, 0]);
  assert.deepEqual(weir.rows([...events, ...events]), weir.rows(events));
  assert.equal(weir.rows(events, { close: true }).rows[0].state, "cancelled");
});

test("a receipt says how many rows went, and keeps the failure", () => {
  const outcomes = ["failed", ...Array(299).fill("succeeded")];
  const events = outcomes.flatMap((outcome) => lifecycle({ end: { outcome, result: "r".repeat(3000) } }));
  const receipt = weir.rows(events);
  assert.ok(Buffer.byteLength(JSON.stringify(receipt)) <= 65_536);
  assert.deepEqual([receipt.rows[0].state, receipt.rows.length + receipt.omitted], ["failed", 300]);
  assert.equal(weir.rows(events, { bounded: false }).rows.length, 300);
});
