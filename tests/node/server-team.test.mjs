// A server that several people share: its figures, its tenants, and its limits under load.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { serve as listen } from "@hono/node-server";
import { createWeir } from "toolweir";
import { createHandler } from "toolweir/server";
import { begin, send } from "../support/http.mjs";
import { bashEvent, cli, fakePassword, fakeToken, serve, serviceLog, textsUnder } from "../support/index.mjs";

const json = async (url, options) => JSON.parse((await send(url, options)).body);

test("/v1/redact gives the text and the findings, and a session remembers values on both routes", async () => {
  const [{ url }, password] = [await serve(), fakePassword()];
  const content = `ok\nDB_PASSWORD=${password}\n`;
  assert.deepEqual(await json(`${url}/v1/redact`, { body: { content } }), {
    text: "ok\nDB_PASSWORD=[REDACTED:password]\n",
    findings: [{ rule: "password", line: 2 }],
  });
  const [mask] = /\[REDACTED:password#\w{4}\]/.exec(
    (await json(`${url}/v1/redact`, { body: { content, session: "a" } })).text,
  );
  const bare = (session) => ({ body: { content: `it is ${password}`, session } });
  assert.equal((await json(`${url}/v1/compress`, bare("a"))).compressed, `it is ${mask}`);
  assert.equal((await json(`${url}/v1/redact`, bare("a"))).text, `it is ${mask}`);
  assert.equal((await json(`${url}/v1/redact`, bare("b"))).text, `it is ${password}`);
  assert.equal((await send(`${url}/v1/redact`, { body: { content: 1 } })).status, 400);
});

test("/stats is the command's, and /metrics counts the same", async () => {
  const { url, home } = await serve();
  const result = await json(`${url}/v1/compress`, { body: { content: `${serviceLog(300)}${fakeToken()}\n` } });
  await send(`${url}/get?id=${result.alias}&lines=1-5`);
  await send(`${url}/get?id=1`);
  const stats = await json(`${url}/stats`);
  assert.deepEqual(stats, JSON.parse(cli(["stats", "--json"], { home }).stdout));
  assert.deepEqual([stats.calls, stats.masks, stats.leaks], [2, 1, []]);
  assert.equal((await send(`${url}/stats?days=x`)).status, 400);

  const { body, headers } = await send(`${url}/metrics`);
  assert.match(headers["content-type"], /^text\/plain; version=0\.0\.4/);
  const lines = body.trimEnd().split("\n");
  for (const line of lines)
    assert.match(line, /^(# (HELP|TYPE) \w+ .+|\w+(\{\w+="[^"]*"(,\w+="[^"]*")*\})? [\d.e+-]+)$/);
  for (const expected of [
    'toolweir_requests_total{route="/get",status="404"} 1',
    'toolweir_request_duration_seconds_bucket{route="/get",le="+Inf"} 2',
    `toolweir_tokens_before_total ${stats.tokens_before}`,
    `toolweir_tokens_fetched_total ${stats.tokens_fetched}`,
    "toolweir_masks_total 1",
  ]) {
    assert.ok(lines.includes(expected), `${expected} in\n${body}`);
  }
});

test("no token reaches another's original, session, records or figures, whatever the body's size", async () => {
  const tokens = { own: fakePassword(), red: fakePassword(), blue: fakePassword() };
  const env = { TOOLWEIR_TOKEN: tokens.own, TOOLWEIR_TENANTS: `red:${tokens.red}, blue:${tokens.blue}` };
  const { url, home } = await serve({ env });
  const as = (name, path, body) => send(url + path, { body, headers: { authorization: `Bearer ${tokens[name]}` } });
  const password = fakePassword();
  for (const lines of [300, 6000]) {
    const content = `${serviceLog(lines)}DB_PASSWORD=${password}\n`;
    const { alias } = JSON.parse((await as("red", "/v1/compress", { content, session: "same" })).body);
    assert.match((await as("red", `/get?id=${alias}`)).body, /orders/);
    assert.ok((await as("red", "/get?session=same")).body.includes(alias));
    for (const other of ["blue", "own"]) {
      assert.equal((await as(other, `/get?id=${alias}`)).status, 404);
      assert.ok(!(await as(other, "/get?session=same")).body.includes(alias));
    }
  }
  const bare = { content: password, session: "same" };
  assert.match((await as("red", "/v1/redact", bare)).body, /REDACTED/);
  assert.equal(JSON.parse((await as("red", "/stats")).body).calls, 4);
  for (const other of ["blue", "own"]) {
    assert.equal(JSON.parse((await as(other, "/v1/redact", bare)).body).text, password);
    assert.deepEqual(JSON.parse((await as(other, "/poll")).body).records, []);
    assert.equal(JSON.parse((await as(other, "/stats")).body).calls, 0);
  }
  assert.doesNotMatch((await as("blue", "/metrics")).body, /"red"/);
  assert.match((await as("own", "/metrics")).body, /toolweir_masks_total\{tenant="red"\} 2/);
  assert.equal((await send(`${url}/stats`)).status, 401);

  cli(["purge"], { home, env });
  assert.ok(!textsUnder(home).some(([, content]) => content.includes("orders")));
});

test("tenants that could be mistaken for each other are refused", async () => {
  const [weir, token] = [await createWeir(), fakePassword()];
  const tenant = { namespace: "red", token };
  for (const options of [
    { token, tenants: [tenant] },
    { tenants: [tenant, { ...tenant, namespace: "blue" }] },
    { tenants: [{ ...tenant, namespace: "" }] },
    { tenants: [tenant], noAuth: true },
  ]) {
    assert.throws(() => createHandler(weir, options), { code: "invalid_option" });
  }
});

test("a large body, which another thread answers, gets what the library gives", async () => {
  const [{ url }, weir] = [await serve(), await createWeir()];
  const content = `${serviceLog(20_000)}ERROR ${fakeToken()} é\n`;
  const served = await json(`${url}/v1/compress`, { body: { content, max_tokens: 400 } });
  assert.equal(served.compressed, (await weir.compress(content, { maxTokens: 400 })).compressed);
  assert.deepEqual(await json(`${url}/v1/redact`, { body: { content } }), weir.redactText(content));
  assert.equal((await json(`${url}/stats`)).calls, 1);
  // After one of this size the thread ends, and the next body gets another.
  const heavy = content.repeat(8);
  assert.equal((await json(`${url}/v1/redact`, { body: { content: heavy } })).findings.length, 8);
  assert.equal((await send(`${url}/v1/compress`, { body: `{"content": ${content}` })).status, 400);
});

async function limited(t, options) {
  const server = listen({ fetch: createHandler(await createWeir(), options), hostname: "127.0.0.1", port: 0 });
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function stalled(url, length) {
  const upload = begin(url, { method: "POST", headers: { "content-length": length } });
  upload.outgoing.write('{"content": "');
  return upload;
}

test("past the cap a large body gets 503, a small one its answer, and /hook a masked one", async (t) => {
  const url = await limited(t, { maxBytesInFlight: 1 << 20 });
  const holder = stalled(`${url}/v1/compress`, 1 << 20);
  const inFlight = async () => /^toolweir_bytes_in_flight (\d+)/m.exec((await send(`${url}/metrics`)).body)[1];
  while ((await inFlight()) === "0") await sleep(10);

  const refused = await stalled(`${url}/v1/compress`, 1 << 20).answer;
  assert.deepEqual([refused.status, JSON.parse(refused.body).code], [503, "busy"]);
  assert.match(refused.headers["retry-after"], /^\d+$/);
  assert.equal((await send(`${url}/v1/compress`, { body: { content: "ok" } })).status, 200);

  const token = fakeToken();
  const hook = await send(`${url}/hook`, { body: bashEvent(`${token}\n${serviceLog(6000)}${token}\n`) });
  assert.equal(hook.status, 200);
  assert.match(JSON.parse(hook.body).hookSpecificOutput.updatedToolOutput.stdout, /REDACTED/);
  assert.ok(!hook.body.includes(token));

  holder.answer.catch(() => {});
  holder.outgoing.destroy();
  while ((await inFlight()) !== "0") await sleep(10);
  assert.equal((await send(`${url}/v1/compress`, { body: { content: serviceLog(6000) } })).status, 200);
});

test("a body that stalls gets 408, and on /hook the agent is told to stop", async (t) => {
  const url = await limited(t, { bodyTimeoutMs: 100 });
  for (const length of [1000, 1 << 20]) {
    assert.equal((await stalled(`${url}/v1/compress`, length).answer).status, 408);
    const { status, body } = await stalled(`${url}/hook`, length).answer;
    assert.deepEqual([status, JSON.parse(body).continue], [200, false]);
  }
});
