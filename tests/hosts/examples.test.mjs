import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "jsonc-parser";
import { createWeir } from "toolweir";
import { send } from "../support/http.mjs";
import { fakePassword, fakeToken, hookEvent, outputMatching, ROOT, serviceLog } from "../support/index.mjs";
import { PROSE } from "../support/prose.mjs";
import { startRedis } from "../support/redis.mjs";
import { kvService, startWorker } from "../support/workerd.mjs";

const TOKEN = fakePassword();
const headers = { authorization: `Bearer ${TOKEN}`, host: "public.example" };

async function start(example, command, words, env) {
  const options = {
    cwd: join(ROOT, "examples", example),
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", 2],
  };
  const child = spawn(command, words, options);
  return (await outputMatching(child, child.stdout, /(http:\S+)\n/))[1];
}

function startWorkerExample(kv, vars) {
  const from = join(ROOT, "examples/worker");
  const config = parse(readFileSync(join(from, "wrangler.jsonc"), "utf8"));
  const options = {
    from,
    vars,
    kv: { [config.kv_namespaces[0].binding]: kv },
    compatibilityDate: config.compatibility_date,
  };
  return startWorker(readFileSync(join(from, config.main), "utf8"), options).then(({ url }) => url);
}

/** One server compresses as the library does, and the other gives the original back and goes on with its session. */
async function checkPair([first, second]) {
  const secret = fakeToken();
  const content = `${serviceLog(300)}${secret}\n`;
  const weir = await createWeir();
  const expected = await weir.compress(content, { maxTokens: 200 });
  const result = JSON.parse((await send(`${first}/v1/compress`, { headers, body: { content, max_tokens: 200 } })).body);
  assert.equal(result.compressed, expected.compressed);
  assert.equal((await send(`${second}/get?id=${result.alias}`, { headers })).body, weir.redactText(content).text);
  assert.equal((await send(`${second}/get?id=${result.alias}`)).status, 401);

  const password = fakePassword();
  const inSession = async (url, content) =>
    JSON.parse((await send(`${url}/v1/compress`, { headers, body: { content, session: "shared" } })).body);
  const taught = await inSession(first, `${serviceLog(300)}DB_PASSWORD=${password}\n`);
  assert.equal(
    (await inSession(second, password)).compressed,
    /\[REDACTED:password#\w{4}\]/.exec(taught.compressed)[0],
  );
  assert.ok((await send(`${second}/get?session=shared`, { headers })).body.includes(taught.alias));

  const event = hookEvent("post-bash-small");
  event.tool_response.stdout = content;
  // Each has a key of its own, and so other tags and another alias.
  const untagged = (reply) => reply.replace(/#[0-9a-f]{4}\]|id=\d+/g, "");
  const { body } = await send(`${first}/hook`, { headers, body: event });
  assert.equal(untagged(body), untagged(await weir.hook(JSON.stringify(event))));
}

test("two of the Node example share their originals and sessions over Redis", async () => {
  const env = { PORT: "0", HOST: "127.0.0.1", TOKEN, REDIS_URL: (await startRedis()).url };
  await checkPair(await Promise.all([1, 2].map(() => start("node", process.execPath, ["server.mjs"], env))));
});

test("two of the worker example share theirs over KV, and take 8 MiB", async () => {
  const kv = await kvService();
  const urls = await Promise.all([1, 2].map(() => startWorkerExample(kv, { TOKEN })));
  await checkPair(urls);
  const tooLarge = Buffer.alloc(8 * 2 ** 20 + 1, " ");
  const post = (path) =>
    fetch(urls[0] + path, { method: "POST", headers: { authorization: headers.authorization }, body: tooLarge });
  assert.equal((await post("/hook")).status, 200);
  const chunked = { ...headers, "transfer-encoding": "chunked" };
  assert.equal((await send(`${urls[0]}/v1/compress`, { headers: chunked, body: tooLarge })).status, 413);
});

test("the worker example answers no public name until it has a token", async () => {
  const url = await startWorkerExample(await kvService());
  assert.equal((await send(`${url}/v1/info`, { headers })).status, 403);
  assert.equal((await send(`${url}/v1/info`)).status, 200);
});

test("the prose example speaks the protocol, with a stand-in for its 700 MB model", async () => {
  const script = "import service; service.serve(lambda text, rate: text[: int(len(text) * rate)], 0)";
  const prose = await start("prose", "python3", ["-B", "-c", script]);
  const { compressed, lossless } = await (await createWeir({ prose })).compress(PROSE, { rate: 0.25 });
  assert.ok(!lossless && compressed.includes(PROSE.slice(0, 200)) && !compressed.includes("treasurer"));
  assert.equal((await send(`${prose}/v1/compress`, { body: "[]" })).status, 400);
});
