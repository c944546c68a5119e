import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { describe, test } from "node:test";
import { createWeir } from "toolweir";
import { send } from "../support/http.mjs";
import { fakePassword, fakeToken, serve, serviceLog } from "../support/index.mjs";
import { PROSE } from "../support/prose.mjs";

const answer = (body) => (response) => response.end(JSON.stringify(body));
const shortens = answer({ action: "compressed", compressed: "move put off" });

/** A prose service on loopback, and the requests that it got. */
async function mock(t, respond = shortens) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, authorization: request.headers.authorization, ...(await json(request)) });
    respond(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

test("prose goes out redacted, comes back as lossy, and its original can be fetched", async (t) => {
  const [{ url, requests }, token] = [await mock(t), fakeToken()];
  const weir = await createWeir({ prose: `${url}/` });
  const text = `${PROSE}The key to the door is ${token} for now.\n`;
  const result = await weir.compress(text);
  const content = weir.redactText(text).text;
  assert.ok(!content.includes(token));
  assert.deepEqual(requests, [
    { path: "/v1/compress", authorization: undefined, content, content_class: "prose", rate: 0.6 },
  ]);
  assert.match(result.compressed, /move put off/);
  assert.equal(result.lossless, false);
  assert.equal(await weir.get(result.alias), content);
});

test("the rate is clamped, and the URL's path, query and password are used", async (t) => {
  const [{ url, requests }, password] = [await mock(t), fakePassword()];
  const prose = Object.assign(new URL(`${url}/base?a=1`), { username: "me", password: `${password}@` }).href;
  const weir = await createWeir({ prose });
  for (const rate of [0, 0.3, 5]) await weir.compress(PROSE, { rate });
  assert.deepEqual(
    requests.map(({ rate }) => rate),
    [0.1, 0.3, 1],
  );
  assert.equal(requests[0].path, "/base/v1/compress?a=1");
  assert.equal(requests[0].authorization, `Basic ${btoa(`me:${password}@`)}`);
});

test("a credential in the service's reply is masked", async (t) => {
  const token = fakeToken();
  const { url } = await mock(t, answer({ action: "compressed", compressed: `move put off ${token}` }));
  const { compressed } = await (await createWeir({ prose: url })).compress(PROSE);
  assert.ok(compressed.includes("move put off") && !compressed.includes(token));
});

test("the service is not asked about logs, for lossless steps, without a store or past the ceiling", async (t) => {
  const { url, requests } = await mock(t);
  const weir = await createWeir({ prose: url });
  await weir.compress(serviceLog(100));
  await weir.compress(PROSE, { lossless: true });
  await (await createWeir({ prose: url, store: null })).compress(PROSE);
  assert.equal(weir.limits.proseMaxChars, 100_000);
  const capped = await createWeir({ prose: url, limits: { proseMaxChars: 500 } });
  assert.equal((await capped.compress(PROSE)).skip_reason, "too_large_prose");
  assert.deepEqual(requests, []);
});

function* endless() {
  for (;;) yield "x".repeat(65_536);
}

const FAULTS = {
  "never answers": [() => {}, "prose_budget"],
  "stops in the middle of its reply": [(response) => response.write("{"), "prose_budget"],
  "answers 500": [(response) => shortens(response.writeHead(500)), "error"],
  "hangs up": [(response) => response.destroy(), "error"],
  redirects: [(response) => response.writeHead(307, { location: "/elsewhere" }).end(), "error"],
  "answers with no JSON": [(response) => response.end("<html>"), "error"],
  "answers null": [answer(null), "error"],
  "answers without end": [(response) => Readable.from(endless()).pipe(response), "error"],
  skips: [answer({ action: "skipped", compressed: "short" }), "no_compressor"],
  "answers with no text": [answer({ action: "compressed", compressed: 1 }), "no_compressor"],
  "leaves nothing": [answer({ action: "compressed", compressed: " \n" }), "empty_output"],
  "makes it longer": [answer({ action: "compressed", compressed: PROSE + PROSE }), "guardrail_expansion"],
};

describe("prose passes as it is when the service", { concurrency: true }, () => {
  for (const [fault, [respond, reason]] of Object.entries(FAULTS)) {
    test(fault, async (t) => {
      const { url, requests } = await mock(t, respond);
      const { compressed, skip_reason, alias } = await (await createWeir({ prose: url })).compress(PROSE);
      assert.deepEqual([compressed, skip_reason, alias, requests.length], [PROSE, reason, null, 1]);
    });
  }
});

test("whittle's variables are honoured, with 0 for no ceiling, and ours come first", async (t) => {
  const { url: WHITTLE_MODEL_URL } = await mock(t);
  for (const [env, reason] of [
    [{ WHITTLE_MAX_CHARS: "0", WHITTLE_PROSE_MAX_CHARS: "0" }, null],
    [{ WHITTLE_MAX_CHARS: "500" }, "too_large"],
    [{ WHITTLE_PROSE_MAX_CHARS: "500" }, "too_large_prose"],
    [{ WHITTLE_MAX_CHARS: "500", TOOLWEIR_MAX_CHARS: "5000" }, null],
  ]) {
    const { url } = await serve({ env: { WHITTLE_MODEL_URL, ...env } });
    const { body } = await send(`${url}/v1/compress`, { body: { content: PROSE } });
    assert.equal(JSON.parse(body).skip_reason, reason, JSON.stringify(env));
  }
});
