// What only the component has, in wasmtime. What it shares with the other hosts is in parity.test.mjs.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, beforeEach, test } from "node:test";
import { fakePassword, fakeToken, hookEvent, ROOT, serviceLog } from "../support/index.mjs";
import { COMPONENT, startComponent } from "../support/wasmtime.mjs";

const { call, request, close } = startComponent();
const weir = await call("settings#[constructor]weir");
const log = serviceLog(400);
const compress = (text, options) => call("compression#compress", weir, text, options);
const grep = { name: "grep", presenter: "observation" };

beforeEach(() => request("reset"));
after(close);

test("the package offers the component, and its WIT beside it", () => {
  const { resolve } = createRequire(import.meta.url);
  assert.equal(resolve("toolweir/component.wasm"), COMPONENT);
  for (const file of readdirSync(join(ROOT, "wit"))) {
    assert.deepEqual(readFileSync(resolve(`toolweir/wit/${file}`)), readFileSync(join(ROOT, "wit", file)));
  }
});

test("it imports a store, a clock and randomness, and nothing else", async () => {
  const { imports } = await request("world");
  assert.deepEqual(
    imports.sort(),
    ["clock", "random", "store"].map((name) => `toolweir:core/${name}@0.1.0`),
  );
});

test("the store gets the redacted original, and get brings it back", async () => {
  const { alias, compressed } = await compress(`${log}${fakeToken()}\n`);
  assert.ok(compressed.length < log.length / 4 && compressed.includes(`id=${alias}`));
  const original = await call("compression#get", weir, alias);
  assert.match(original.slice(log.length), /^\S*\[REDACTED[^\]]*\]\n$/);
  assert.ok(original.startsWith(log));
});

test("while the store fails, nothing but presentation is removed", async () => {
  await request("reset", { store_fails: true });
  const result = await compress(`\x1b[31m${log}\x1b[0m`, { max_tokens: 100 });
  assert.deepEqual([result.lossless, result.alias], [true, null]);
  for (let order = 1000; order < 1400; order++) assert.ok(result.compressed.includes(`/orders/${order}`));
});

test("a damaged original is never served, and is replaced", async () => {
  const alias = await call("compression#put", weir, log);
  await request("reset", { originals: { [alias]: "damaged" } });
  assert.equal(await call("compression#get", weir, alias), null);
  assert.equal((await compress(log)).alias, alias);
  assert.equal(await call("compression#get", weir, alias), log);
});

test("an event takes its time and id from the host, and its report from a result", async () => {
  await request("reset", { now: 5000, random: 0xa0 });
  const activity = await call("activities#[constructor]activity", weir);
  const invocation = await call("activities#[method]activity.invocation", activity);
  assert.equal(invocation.invocation_id, "00000000-0000-40a1-8000-0000000000a2");

  const output = await compress(log);
  const ending = { outcome: "succeeded", started_at_ms: 4000, output };
  const event = await call("activities#[method]activity.terminal-event", activity, invocation, grep, ending);
  const { duration_ms, report } = event.phase.payload;
  assert.deepEqual([event.observed_at, duration_ms], [5000, 1000]);
  assert.deepEqual([report.alias, report.kind, report.tokens_after], [output.alias, "log", output.compressed_tokens]);
  assert.deepEqual(await call("events#parse-event", await call("events#event-to-json", event)), event);
});

test("hook reports what the model gets, and withhold hides all of it", async () => {
  const small = hookEvent("post-bash-small");
  const event = JSON.stringify({ ...small, tool_response: { ...small.tool_response, stdout: log } });
  const stdoutOf = (reply) => JSON.parse(reply).hookSpecificOutput.updatedToolOutput.stdout;
  const { reply, output } = await call("hooks#hook", weir, event);
  assert.equal(stdoutOf(reply), output.compressed);
  assert.equal(stdoutOf(await call("hooks#withhold", event)), (await call("compression#withheld")).compressed);
  assert.deepEqual(await call("hooks#hook", weir, "no event"), { reply: null, output: null });
});

test("a hook task asks for a persisted output, takes its ends, and refuses a step too many", async () => {
  const event = hookEvent("post-bash-persisted");
  const task = await call("hooks#[constructor]hook-task", weir, JSON.stringify(event));
  const step = (file) => call("hooks#[method]hook-task.step", task, file);
  let asked = await step();
  while (asked.payload.startsWith(`${event.cwd}/`)) asked = await step();
  assert.deepEqual(asked, { tag: "read_file", payload: event.tool_response.persistedOutputPath });
  const done = await step({ tag: "ends", payload: { head: log, tail: `${log}the last line\n`, size: 2 ** 33 } });
  assert.match(done.payload.reply, /8589934592 bytes.*the last line/);
  await assert.rejects(step(), { code: "invalid_option" });
});

test("a clipper takes an event in pieces, for an answer or for withholding", async () => {
  const token = fakeToken();
  const event = JSON.stringify({ tool_name: "Bash", tool_response: { stdout: `${log.repeat(20)}${token}\nthe end` } });
  const clipper = await call("hooks#[constructor]clipper", weir);
  for (const piece of event.match(/.{1,50000}/g)) await call("hooks#[method]clipper.push", clipper, piece);
  assert.equal(await call("hooks#[method]clipper.withhold", clipper), await call("hooks#withhold", event));
  const { reply } = await call("hooks#hook-clipped", weir, clipper);
  assert.match(reply, /too large for toolweir.*\[REDACTED.*the end/);
  assert.ok(reply.length < log.length && !reply.includes(token));
});

test("an MCP response has its text blocks fitted to a budget", async () => {
  const message = JSON.stringify({ jsonrpc: "2.0", id: 4, result: { content: [{ type: "text", text: log }] } });
  const { id, result } = JSON.parse(await call("hooks#mcp-response", weir, message, { max_tokens: 100 }));
  assert.deepEqual([id, result.content[0].text], [4, (await compress(log, { max_tokens: 100 })).compressed]);
  await assert.rejects(call("hooks#mcp-response", weir, "{oops"), { code: "invalid_json" });
});

test("a stream masks the environment's secrets, and outlives its weir", async () => {
  const password = fakePassword();
  const secrets = await call("redaction#secrets-from-env", [
    ["DB_PASSWORD", password],
    ["HOME", "/srv/app"],
  ]);
  assert.deepEqual(secrets, [password]);
  const own = await call("settings#[static]weir.configured", { secrets });
  const stream = await call("redaction#[constructor]redact-stream", own);
  await request("drop", { handle: own });

  const method = (name, ...values) => call(`redaction#[method]redact-stream.${name}`, stream, ...values);
  const pieces = [await method("push", `a\nsaw ${password.slice(0, 9)}`), await method("push", password.slice(9))];
  assert.match(pieces.join("") + (await method("finish")), /^a\nsaw \[REDACTED[^\]]*\]$/);
  assert.deepEqual(
    (await method("findings")).map(({ line }) => line),
    [2],
  );
  assert.equal(await method("finish"), "");
});

test("an extraction takes as many texts as it gave", async () => {
  const found = await call("hooks#extract-tool-text", '{"stdout":"long","id":12345678901234567890}');
  const rebuild = (texts) => call("hooks#[method]extraction.rebuild", found, texts);
  await assert.rejects(rebuild([]), { code: "invalid_option" });
  assert.equal(await rebuild(["short"]), '{"stdout":"short","id":12345678901234567890}');
});

test("bad input is a typed error that does not quote it, and the instance lives on", async () => {
  const token = fakeToken();
  const [broken, deep] = [`{"a":"${token}`, `${"[".repeat(100_000)}${"]".repeat(100_000)}`];
  const activity = await call("activities#[constructor]activity", weir);
  const invocation = await call("activities#[method]activity.invocation", activity);
  const session = await call("sessions#[constructor]session", weir, "demo");
  const mistakes = [
    ["too_large", "compression#compress", weir, "a".repeat(2 ** 25 + 1)],
    ["invalid_json", "redaction#redact-value", weir, broken],
    ["invalid_event", "events#parse-event", broken],
    ["invalid_event", "events#parse-event", deep],
    ["invalid_event", "activities#[method]activity.invocation", activity, token],
    ["invalid_json", "activities#[method]activity.start-event", activity, invocation, grep, { args: broken }],
    ["invalid_json", "activities#[method]activity.start-event", activity, invocation, grep, { args: deep }],
    ["invalid_option", "sessions#[static]session.resume", weir, deep],
    ["invalid_option", "sessions#[method]session.stamp-cursor", session, `"${token}"`],
    ["invalid_json", "sessions#[method]session.snapshot", session, { contributions: [broken] }],
    ["invalid_json", "sessions#[method]session.finalize-turn", session, { answer: token }],
    ["invalid_json", "sessions#[method]session.set-turn-state", session, { turn_position: 9, answer: broken }],
    [
      "invalid_option",
      "sessions#[method]session.swap-turn-state",
      session,
      { iteration: { tag: "described", payload: "[]" } },
    ],
  ];
  for (const [code, path, ...values] of mistakes) {
    await assert.rejects(call(path, ...values), (error) => error.code === code && !error.message.includes(token), path);
  }
  assert.equal(await call("sessions#[method]session.scope", session), "t1/i1/f1");
  assert.equal(typeof (await call("redaction#redact-value", weir, deep)), "string");
});

test("a session tags and learns in an MCP server's messages, and refuses a call with a mask", async () => {
  const [password, session] = [fakePassword(), await call("sessions#[constructor]session", weir, "masks")];
  const method = (name, ...values) => call(`sessions#[method]session.${name}`, session, ...values);
  const message = JSON.stringify({ id: 1, result: { content: [{ type: "text", text: `DB_PASSWORD=${password}` }] } });
  const [mask] = /\[REDACTED:password#\w{4}\]/.exec(await method("mcp-response", message, undefined));
  assert.equal((await method("redact-text", password)).text, mask);
  assert.match(
    await method("guard", "write_file", JSON.stringify({ path: "a", content: mask })),
    /refused this write_file/,
  );
  assert.equal(await method("guard", "write_file", JSON.stringify({ path: "a", content: "b" })), null);
  assert.ok(!(await method("save")).includes(password));
});
