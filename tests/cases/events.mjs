// Scripts of tool calls, with a fixed clock and fixed ids.
import { fakePassword, fakeToken, serviceLog } from "../support/index.mjs";

const EPOCH = 1_798_212_771_000;
const PRESENTERS = ["generic", "shell", "tests", "patch", "observation", "lint", "repl", "format", "list"];
const CLASSIFICATIONS = ["generic", "observation", "mutation", "verification"];

const id = (n) => `00000000-0000-4000-8000-${String(n).padStart(12, "0")}`;
const call = (n, parent) => ({
  invocation_id: id(n),
  invocation_sequence: n,
  parent_invocation_id: parent && id(parent),
});
const output = (step) => ({ $output: `/${step}` });
const tool = (operation, presenter, more) => ({ operation, presenter, ...more });

const start = (call, operation, opening = {}) => ({ op: "startEvent", call, operation, opening });
const content = (call, operation, blocks) => ({ op: "contentEvent", call, operation, blocks });
const end = (call, operation, outcome, more) => {
  return { op: "terminalEvent", call, operation, ending: { outcome, startedAtMs: EPOCH, ...more } };
};
const timed = (steps) => steps.map((step, n) => ({ ...step, now: EPOCH + 7 * n }));

/** Makes the events, then checks, collects and folds them. */
function script(name, making) {
  const events = making.map((_, n) => output(n));
  const checks = ["eventError", "isVisibleEvent", "accept"].flatMap((op) => events.map((event) => ({ op, event })));
  const folds = [false, true].map((close) => ({ op: "rows", events, close, bounded: !close }));
  return { name, steps: [...timed(making), ...checks, ...folds] };
}

function everyField() {
  const token = fakeToken();
  const shell = tool("bash", "shell", { classification: "verification", workspaceRoot: "/srv/app" });
  const [grep, edit] = [
    tool("grep", "observation", { groupToken: "search" }),
    tool("edit", "patch", { endOnly: true }),
  ];
  const args = { path: "/srv/app/src/é.rs", password: fakePassword(), script: `${"x ".repeat(250)}${token}`, n: 1.5 };
  const opening = { extension: "core", symbol: "run", label: `curl ${token}`, phrase: "*checks*", args };
  const blocks = [
    ...["heading", "text", "markdown", "diff"].map((type) => ({ type, text: `${type} ${token}` })),
    { type: "code", text: "let x;", language: "rust" },
    { type: "code", text: "plain" },
    { type: "table", columns: ["name", "value"], rows: [["a", token], ["b"]] },
  ];
  const changes = [
    { path: "/srv/app/.env", before: `A=1\nB=2\n${serviceLog(20)}`, after: `A=1\nB=${token}\n${serviceLog(19)}` },
    { path: "new.txt", before: "", after: "é\r\nno line break" },
    { path: "heavy.log", before: "", after: serviceLog(5000) },
  ];
  return script("every field", [
    start(call(1), shell, { ...opening, summaryFormat: "markdown", resources: ["https://example.com/a"] }),
    start(call(2, 1), grep, { groupHead: "Searches" }),
    start(call(3, 1), grep, { args: ["needle"] }),
    start(call(4), edit),
    content(call(1), shell, blocks),
    end(call(2, 1), grep, "cancelled", { error: "aborted" }),
    end(call(4), edit, "succeeded", { result: { files: 3 }, resultFormat: "inline", changes }),
    end(call(1), shell, "failed", { error: `${token}\n${serviceLog(100)}` }),
  ]);
}

function moreThanAReceiptHolds() {
  const making = Array.from({ length: 140 }, (_, n) => {
    const operation = tool(`tool ${n}`, PRESENTERS[n % 9], { classification: CLASSIFICATIONS[n % 4] });
    const ending = n % 10 ? ["succeeded", { result: serviceLog(12) }] : ["failed", { error: `exit ${n}` }];
    return end(call(n + 1), operation, ...ending);
  });
  const events = making.map((_, n) => output(n));
  return { name: "more calls than a receipt holds", steps: [...timed(making), { op: "rows", events, bounded: true }] };
}

function brokenOrder() {
  const grep = tool("grep", "observation");
  const making = [start(call(1), grep), content(call(1), grep, []), end(call(1), grep, "succeeded")];
  const order = [
    [2, "orphan_terminal"],
    [1, "orphan_content"],
    [0],
    [0, "duplicate_start"],
    [1],
    [2],
    [2, "duplicate_terminal"],
  ];
  const accepts = order.map(([step, fails]) => ({ op: "accept", event: output(step), fails }));
  const identities = [{ op: "invocation" }, { op: "invocation", parent: id(1) }];
  return { name: "broken order", steps: [...timed(making), ...accepts, ...identities] };
}

function pastTheLimits() {
  const grep = tool("grep", "observation");
  const event = { ...call(1), event_sequence: 1, ...grep, phase: "start", observed_at: EPOCH };
  const flaws = [{ invocation_id: "7" }, { event_sequence: 0 }, { operation: " " }, { label: "é".repeat(257) }];
  const diff = (path, count) => {
    const lines = Array.from({ length: count }, (_, n) => ({ kind: "addition", text: `${n} ${"x".repeat(400)}` }));
    return { path, additions: count, deletions: 0, modifications: 0, is_truncated: false, is_redacted: false, lines };
  };
  const diffs = [diff("light", 3), diff("heavy", 500), diff("middling", 200)];
  const heavy = { ...event, phase: "terminal", succeeded: true, duration_ms: 1, diffs };
  const refused = [
    start(call(1), tool("", "generic")),
    start(call(1, 1), grep),
    content(call(1), grep, Array(33).fill({ type: "text", text: "a" })),
    content(call(1), grep, [{ type: "text", text: "a".repeat(16_385) }]),
    { op: "accept", event: heavy },
    { op: "rows", events: [heavy] },
  ];
  const steps = [
    ...timed(refused).map((step) => ({ ...step, fails: "invalid_event" })),
    ...flaws.map((flaw) => ({ op: "eventError", event: { ...event, ...flaw } })),
    { op: "fitEvent", event: heavy },
  ];
  return { name: "past the limits", steps };
}

export const eventCases = () => [everyField(), moreThanAReceiptHolds(), brokenOrder(), pastTheLimits()];
