import assert from "node:assert/strict";
import { text as collect } from "node:stream/consumers";
import { test } from "node:test";
import { createWeir, memoryStore } from "toolweir";
import { fakePassword, fakeToken, hookEvent, sample, serviceLog } from "../support/index.mjs";

const weir = await createWeir();
const withCode =
  (code, pattern = /./) =>
  (error) =>
    error instanceof Error && error.code === code && pattern.test(error.message);

test("a log comes out masked and smaller, and its original comes back", async () => {
  const password = fakePassword();
  const text = `${serviceLog(300)}2026-01-05T01:00:00Z ERROR login failed password=${password}\n`;
  const result = await weir.compress(text);
  assert.deepEqual(Object.keys(result).sort(), [
    ...["action", "alias", "compressed", "compressed_tokens", "detected", "gate", "lossless", "original_tokens"],
    ...["redactions", "reduction", "skip_reason", "strategy"],
  ]);
  assert.ok(
    result.reduction > 0.8 && result.compressed.includes("login failed") && !result.compressed.includes(password),
  );
  assert.equal(await weir.get(result.alias), weir.redactText(text).text);
  assert.match(await weir.get(String(result.alias), { lines: "301" }), /^\S+ ERROR login failed password=\[REDACTED:/);
  assert.match(await weir.get(result.alias, { grep: "login failed" }), /^301:/m);
  assert.equal(await weir.get(result.alias + 1), undefined);
});

test("text that does not change is the caller's own, lone surrogates and all", async () => {
  const text = "half a pair: \ud83d, a BOM: \ufeff, é 日本語 😀";
  assert.equal((await weir.compress(text)).compressed, text);
  assert.deepEqual(weir.redactText(text), { text, findings: [] });
  assert.equal(weir.boundedText(text, 500), text);
});

test("text of any script, and its BOM, crosses unharmed", async () => {
  for (const text of ["", "\ufeffa", "é".repeat(5000), `${"a".repeat(4999)}😀`, "😀a日é".repeat(3000)]) {
    assert.equal(await weir.get(await weir.put(text)), text);
  }
});

test("a store may answer later, fail, answer nonsense or be missing", async () => {
  const inner = memoryStore();
  const later = await createWeir({ store: { get: async (a) => inner.get(a), put: async (a, t) => inner.put(a, t) } });
  const logs = [100, 200, 300].map(serviceLog);
  const results = await Promise.all(logs.map((log) => later.compress(log)));
  assert.deepEqual(await Promise.all(results.map(({ alias }) => later.get(alias))), logs);

  const broken = () => assert.fail("no disk");
  const puts = [broken, async () => broken(), () => "conflict", () => undefined];
  for (const store of [null, ...puts.map((put) => ({ get: () => undefined, put }))]) {
    const without = await createWeir({ store });
    const { compressed, lossless, alias } = await without.compress(logs[2]);
    assert.deepEqual([compressed, lossless, alias], [logs[2], true, null]);
    await assert.rejects(without.put("text"), withCode("store_failed"));
  }
});

test("a mistake in the options names its key and quotes no value", async () => {
  const secret = fakePassword();
  for (const [options, key] of [
    [{ secrets: secret }, /secrets/],
    [{ rules: [{ id: "a", pattern: "(" }] }, /rules\[0\]/],
    [{ rules: [{ id: "a", pattern: "b", triggers: secret }] }, /triggers/],
    [{ limits: { maxChars: secret } }, /maxChars/],
    [{ limits: { maxInputBytes: 2 ** 30 } }, /maxInputBytes/],
    [{ store: {} }, /store/],
    [{ prose: "file:///x" }, /prose/],
  ]) {
    await assert.rejects(createWeir(options), (e) => withCode("invalid_option", key)(e) && !e.message.includes(secret));
  }
  await assert.rejects(weir.compress("text", { maxTokens: -1 }), withCode("invalid_option", /maxTokens/));
  await assert.rejects(weir.compress(Buffer.from("text")), withCode("invalid_option", /string/));
  await assert.rejects(weir.get("../1"), withCode("invalid_option", /alias/));
  assert.throws(() => weir.expand("{"), withCode("invalid_json"));
});

test("an option that is null or undefined counts as not given", async () => {
  const log = serviceLog(300);
  const unset = await createWeir({ namespace: null, secrets: null, prose: null, limits: { maxChars: undefined } });
  assert.deepEqual(await unset.compress(log, { exitCode: null, lossless: null }), await weir.compress(log));
});

test("input past the limit is refused, counted in bytes", async () => {
  for (const text of ["a".repeat(2 ** 25 + 1), "é".repeat(2 ** 24 + 1)]) {
    await assert.rejects(weir.compress(text), withCode("too_large"));
    await assert.rejects(weir.put(text), withCode("too_large"));
    assert.throws(() => weir.redactText(text), withCode("too_large"));
  }
});

test("boundedText cuts once, on a code point, within the limit", () => {
  assert.deepEqual(
    [0, 2, 3, 6, 7, 11, 12].map((limit) => weir.boundedText("😀😀😀", limit)),
    ["", "", "…", "…", "😀…", "😀😀…", "😀😀😀"],
  );
  assert.equal(weir.boundedText("abcdef", 2), "ab");
  assert.equal(weir.boundedText("x".repeat(2 ** 26), 8), "xxxxx…");
});

test("the lossless JSON form expands without the store", async () => {
  const json = sample("json/psql-orders.json");
  const { compressed, alias } = await weir.compress(json);
  assert.equal(alias, null);
  assert.deepEqual(JSON.parse((await createWeir({ store: null })).expand(compressed)), JSON.parse(json));
});

test("redact copies a value, whatever is in it", () => {
  const value = { password: "x", big: 1n, map: new Map([["api_key", { a: [1] }]]), note: fakeToken(), max_tokens: 5 };
  value.self = value;
  value.twice = [value.map, value.map];
  const map = { api_key: { a: ["[REDACTED]"] } };
  const { note, ...rest } = weir.redact(value);
  assert.deepEqual(rest, {
    password: "[REDACTED]",
    big: "1",
    map,
    max_tokens: 5,
    self: "[Circular]",
    twice: [map, map],
  });
  assert.match(note, /^\[REDACTED:[\w-]+\]$/);
  assert.equal(value.password, "x");
  assert.equal(weir.redact(undefined), undefined);
});

test("a stream gives what the whole text gives, cut anywhere", async () => {
  const text = `😀 one\nkey ${fakeToken()} 😀\nno line break at the end`;
  const masked = ReadableStream.from(text.split("")).pipeThrough(weir.redactStream());
  assert.equal(await collect(masked), weir.redactText(text).text);
});

test("known values, rules and allow-lists are honoured", async () => {
  const [known, inEnvironment, allowed] = [fakePassword(), fakePassword(), fakeToken()];
  const own = await createWeir({
    secrets: [known],
    env: { DEPLOY_TOKEN: inEnvironment, DB_PASSWORD: "postgres", UNSET: undefined },
    rules: [{ id: "badge", pattern: /badge-\d{6}/i }],
    allow: [allowed],
  });
  const { text, findings } = own.redactText(`${known} ${inEnvironment} postgres\nBADGE-123456 ${allowed}`);
  assert.match(text, new RegExp(`^(\\[REDACTED:[\\w-]+\\] ){2}postgres\\n\\[REDACTED:badge\\] ${allowed}$`));
  assert.deepEqual(findings.at(-1), { rule: "badge", line: 2 });
});

test("the pieces of a hook compose to the hook", async () => {
  const event = hookEvent("post-bash-small");
  event.tool_response.stdout = serviceLog(300);
  event.tool_input.command = "./serve";
  const { texts, rebuild } = weir.extractHookText(JSON.stringify(event.tool_response), "older");
  const reply = weir.hookReply(rebuild([(await weir.compress(texts[0])).compressed]));
  assert.equal(await weir.hook(JSON.stringify(event)), reply);
  assert.equal(await weir.hook(Buffer.from(JSON.stringify(event))), reply);
  assert.deepEqual(weir.extractHookText(undefined, "older").texts, ["older"]);
  assert.equal(weir.extractToolText('{"unknown":"shape"}'), undefined);
  for (const malformed of ["", "{", "null", undefined, 7]) assert.equal(await weir.hook(malformed), undefined);
});
