import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { createWeir, version } from "toolweir";
import { createHandler } from "toolweir/server";
import { begin, send } from "../support/http.mjs";
import { bashEvent, cli, fakeToken, hookEvent, scratch, serve, serviceLog } from "../support/index.mjs";

const LIMIT = 32 * 2 ** 20;
const { url, home } = await serve();
const compress = async (body) => JSON.parse((await send(`${url}/v1/compress`, { body })).body);

test("/v1/compress answers with the fields that a client of whittle reads", async () => {
  const token = fakeToken();
  const blanks = { tool_name: "", content_type: "", content_class: "", intent: "", rate: null, min_tokens: null };
  const result = await compress({ content: `${serviceLog(300)}${token}\n`, ...blanks, unknown: [1] });
  const types = { compressed: "string", original_tokens: "number", compressed_tokens: "number", reduction: "number" };
  Object.assign(types, { detected: "string", strategy: "string", latency_ms: "number", model: "string" });
  for (const [field, type] of Object.entries(types)) assert.equal(typeof result[field], type, field);
  assert.deepEqual([result.action, result.skip_reason, result.version], ["compressed", null, version]);
  assert.deepEqual(Object.keys(result.gate), ["klass", "signal"]);
  assert.ok(!JSON.stringify(result).includes(token));
});

test("/v1/compress takes what whittle takes, and a BOM", async () => {
  const fields = [
    { rate: 7 },
    { rate: -1 },
    { min_tokens: -1 },
    { content_class: "unheard of" },
    { min_tokens: 2 ** 40 },
    { intent: "half a pair \ud83e" },
  ];
  for (const body of [
    ...fields.map((more) => ({ content: "é", ...more })),
    { Content: "é" },
    '\ufeff{"content":"é"}',
  ]) {
    const { compressed, action, skip_reason } = await compress(body);
    assert.deepEqual([compressed, action, skip_reason], ["é", "skipped", "too_short"], JSON.stringify(body));
  }
  assert.equal((await compress({})).compressed, "");
});

test("an alias is fetched whole, by lines and by grep, also by the CLI", async () => {
  const content = serviceLog(300);
  const { alias, compressed_tokens } = await compress({ content, max_tokens: 150 });
  assert.ok(compressed_tokens <= 150);
  const whole = await send(`${url}/get?id=${alias}`);
  assert.equal(whole.body, content);
  assert.match(whole.headers["content-type"], /^text\/plain/);
  assert.equal(whole.headers["x-content-type-options"], "nosniff");
  assert.deepEqual((await send(`${url}/get?id=${alias}&lines=2-3`)).body.match(/\/\d{4}/g), ["/1001", "/1002"]);
  assert.match((await send(`${url}/get?id=${alias}&grep=%2F1200+200`)).body, /201.*\/orders\/1200/);
  assert.equal(cli(["get", String(alias)], { home }).stdout, content);
});

test("each mistake has its status, and no answer quotes the body", async () => {
  const token = fakeToken();
  const bodies = ["", `{"content": ${token}`, "[]", { content: 1 }, { content: "a", rate: token }];
  const cases = [
    ...bodies.map((body) => [400, "/v1/compress", { body }]),
    ...["", "?id=abc", "?id=-1", "?id=1.5", "?id=1&lines=x"].map((query) => [400, `/get${query}`]),
    [404, "/get?id=1"],
    [404, "/nothing"],
    [405, "/v1/compress"],
    [405, "/v1/compress", { method: "PUT", body: {} }],
    [405, "/get?id=1", { body: {} }],
  ];
  for (const [expected, path, options] of cases) {
    const { status, body } = await send(url + path, options);
    assert.equal(status, expected, `${path} ${JSON.stringify(options)}`);
    assert.ok(JSON.parse(body).code && !body.includes(token), body);
  }
  assert.equal((await send(`${url}/v1/compress`)).headers.allow, "POST");
});

test("/health and /v1/info describe the server", async () => {
  assert.deepEqual(JSON.parse((await send(`${url}/health`)).body), { status: "ok", version });
  const info = JSON.parse((await send(`${url}/v1/info`)).body);
  assert.deepEqual([info.service, info.version, info.limits.max_input_bytes], ["toolweir", version, LIMIT]);
  assert.ok(info.model && info.method);
});

test("a body past the limit is refused before it has been sent, declared or chunked", async () => {
  for (const [headers, sent] of [
    [{ "content-length": LIMIT + 1 }, 1],
    [{ "transfer-encoding": "chunked" }, LIMIT + 1],
  ]) {
    const { outgoing, answer } = begin(`${url}/v1/compress`, { method: "POST", headers });
    outgoing.write(Buffer.alloc(sent, " "));
    const { status, body } = await answer;
    outgoing.destroy();
    assert.deepEqual([status, JSON.parse(body).code], [413, "too_large"]);
  }
});

test("/hook answers 200 for any body, and masks one past the limit too", async () => {
  for (const body of ["", "{", "null", {}, Buffer.from([0xff, 0, 0xfe]), bashEvent("nothing to do")]) {
    const answer = await send(`${url}/hook`, { body });
    assert.deepEqual([answer.status, answer.body], [200, ""]);
  }
  const token = fakeToken();
  for (const filler of ["", "a line of filler\n".repeat(LIMIT / 16)]) {
    const { status, body } = await send(`${url}/hook`, { body: bashEvent(`first ${token}\n${filler}last ${token}\n`) });
    assert.equal(status, 200);
    assert.match(JSON.parse(body).hookSpecificOutput.updatedToolOutput.stdout, /first .*last /s);
    assert.ok(!body.includes(token));
  }
});

test("/hook reads no file, even for a weir that can", async () => {
  const [event, project] = [hookEvent("post-bash-persisted"), scratch()];
  const path = join(project, event.session_id, "tool-results", "output.txt");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "only in the file\n");
  event.transcript_path = join(project, "transcript.jsonl");
  event.tool_response.persistedOutputPath = path;
  const body = JSON.stringify(event);
  assert.match(cli(["hook"], { input: body }).stdout, /only in the file/);
  assert.doesNotMatch((await send(`${url}/hook`, { body })).body, /only in the file/);

  const read = [];
  const weir = await createWeir({ readFile: (path) => void read.push(path) });
  const answer = await createHandler(weir)(new Request("http://localhost/hook", { method: "POST", body }));
  assert.deepEqual([answer.status, read], [200, []]);
  await weir.hook(body);
  assert.ok(read.includes(path));
});

test("a client that goes away in the middle of its body does no harm", async () => {
  for (const path of ["/v1/compress", "/hook"]) {
    const { outgoing, answer } = begin(url + path, { method: "POST", headers: { expect: "100-continue" } });
    outgoing.write("{");
    await once(outgoing, "continue");
    outgoing.destroy();
    await assert.rejects(answer);
  }
  assert.equal((await send(`${url}/health`)).status, 200);
});

test("a store that fails is a 503, not an unknown alias", async () => {
  const broken = () => Promise.reject(new Error("away"));
  const handler = createHandler(await createWeir({ store: { get: broken, put: broken } }));
  assert.equal((await handler(new Request("http://localhost/get?id=1"))).status, 503);
});

test("a port in use is named, with the way out", () => {
  const { port } = new URL(url);
  const { status, stderr } = cli(["serve", "--port", port]);
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`^toolweir: port ${port} .* in use.*--port\n$`));
});

test("SIGTERM ends event streams, finishes the request in flight, and exits with 0", async () => {
  const { url, child } = await serve();
  child.ref();
  const events = await fetch(`${url}/events`);
  const headers = { expect: "100-continue", connection: "keep-alive" };
  const { outgoing, answer } = begin(`${url}/v1/compress`, { method: "POST", headers });
  outgoing.write('{"content":');
  await once(outgoing, "continue");
  const exit = once(child, "exit");
  child.kill("SIGTERM");
  await events.text();
  await assert.rejects(send(`${url}/health`), { code: "ECONNREFUSED" });
  outgoing.end('"in flight"}');
  assert.equal(JSON.parse((await answer).body).compressed, "in flight");
  assert.deepEqual(await exit, [0, null]);
});
