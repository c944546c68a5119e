// The native program beside the npm package, in one home.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json, text as readAll } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createWeir, fileJournal, fileStore } from "toolweir/node";
import { cli, fakeToken, hookEvent, isolated, NATIVE, scratch, serviceLog } from "../support/index.mjs";
import { PROSE } from "../support/prose.mjs";

const token = fakeToken();
const aliasIn = (text) => Number(/(?:get |id=)(\d+)/.exec(text)[1]);

function native(words, { home = scratch(), input = "", env } = {}) {
  const { status, stdout, stderr } = spawnSync(NATIVE, words, { input, cwd: home, env: isolated(home, env) });
  return { status, stdout: stdout.toString(), stderr: stderr.toString() };
}

/** Starts it, and gives the process and a promise of what it prints. */
function start(words, home, input, env) {
  const child = spawn(NATIVE, words, { cwd: home, env: isolated(home, env), stdio: ["pipe", "pipe", "ignore"] });
  child.stdin.on("error", () => {}).end(input);
  return { child, said: readAll(child.stdout) };
}

/** A call's end, whose output is a log like no other call's. */
function ending(name) {
  const event = hookEvent("post-bash-small");
  const log = serviceLog(200).replaceAll("orders", name);
  event.tool_response.stdout = log;
  return { log, event: JSON.stringify({ ...event, tool_use_id: name, tool_input: { command: `./serve ${name}` } }) };
}

const libraryIn = (home) =>
  createWeir({ store: fileStore(join(home, "store")), journal: fileJournal(join(home, "journal")) });
const callsIn = (home) => JSON.parse(cli(["stats", "--json"], { home }).stdout).calls;

test("its commands print what the npm package's do, and each fetches the other's originals", () => {
  const input = `${serviceLog(300)}ERROR rejected ${token}\n`;
  const [home, other] = [scratch(), scratch()];
  const compressed = native(["compress"], { home, input });
  assert.deepEqual(compressed, cli(["compress"], { home: other, input }));
  const alias = String(aliasIn(compressed.stdout));
  for (const flags of [[], ["--lines", "2-3"], ["--grep", "rejected"]]) {
    assert.deepEqual(native(["get", alias, ...flags], { home: other }), cli(["get", alias, ...flags], { home }));
  }
  const utf16 = Buffer.from(`\ufeffkey ${token}\r\n`, "utf16le");
  for (const command of ["redact", "compress"]) {
    assert.deepEqual(native([command], { input: utf16 }), cli([command], { input: utf16 }));
  }
  assert.equal(callsIn(home), callsIn(other));
});

test("a mistake gives one line and the code 1, and a command of the package's is pointed to", () => {
  for (const [words, said] of [
    [["get", "7"], /no original has the alias 7/],
    [["compress", "missing"], /missing: No such file/],
    [["compress", "--max-tokens", "0"], /--max-tokens/],
    [["run", "--what"], /--what/],
    [["setup"], /npx toolweir setup/],
  ]) {
    const { status, stdout, stderr } = native(words);
    assert.deepEqual([status, stdout, stderr.split("\n").length], [1, "", 2]);
    assert.match(stderr, said);
  }
});

test("who came through npx is told to fetch through it", () => {
  for (const run of [native, cli]) {
    const { stdout } = run(["compress"], { input: serviceLog(300), env: { npm_command: "exec" } });
    assert.match(stdout, /\[original: npx toolweir get \d+/);
  }
});

test("it asks a prose service, with masked text, and goes on without one that is down", async (t) => {
  const asked = [];
  const server = createServer(async (request, response) => {
    const { content } = await json(request);
    asked.push([request.url, content]);
    response.end(
      JSON.stringify({ action: "compressed", compressed: content.replace(/ (the|a|that|of|to|is) /g, " ") }),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  const env = { TOOLWEIR_MODEL_URL: `http://127.0.0.1:${server.address().port}/` };
  const input = `${PROSE}\nThe "café" has the key ${token} in a back\\slash drawer.\n`;
  const { stdout: masked } = native(["redact"], { input });
  assert.ok((await start(["compress"], scratch(), input, env).said).length < masked.length);
  assert.ok(asked.length === 1 && asked[0][0] === "/v1/compress" && !asked[0][1].includes(token));
  assert.match(asked[0][1], /"café" has the key .* back\\slash/);
  await once(server.close(), "close");
  assert.equal(await start(["compress"], scratch(), input, env).said, masked);
});

test("it and the library write one session at once, and no call or original is lost", async () => {
  const home = scratch();
  const weir = await libraryIn(home);
  const calls = Array.from({ length: 40 }, (_, n) => ending(`shop${n}`));
  const replies = await Promise.all(
    calls.map(({ event }, n) =>
      n % 2 ? start(["hook"], home, event).said : sleep(n * 5).then(() => weir.hook(event)),
    ),
  );
  for (const [n, reply] of replies.entries()) assert.equal(await weir.get(aliasIn(reply)), calls[n].log);
  assert.equal(callsIn(home), calls.length);
  const records = fs.readFileSync(join(home, "journal/000000.ndjson"), "utf8").trim().split("\n").map(JSON.parse);
  const numbers = records.filter(({ event }) => event?.phase === "start").map(({ event }) => event.invocation_sequence);
  assert.deepEqual(
    numbers,
    [...calls.keys()].map((n) => n + 1),
  );
});

test("killed at any moment while the library writes too, it leaves a home that both go on with", async () => {
  const home = scratch();
  const weir = await libraryIn(home);
  const began = performance.now();
  await start(["hook"], home, ending("first").event).said;
  const [lifetime, answered] = [performance.now() - began, []];
  for (let round = 0; round < 60; round++) {
    const [doomed, beside] = [ending(`doomed${round}`), ending(`beside${round}`)];
    const { child, said } = start(["hook"], home, doomed.event);
    await sleep((lifetime * round) / 50);
    child.kill("SIGKILL");
    answered.push([await weir.hook(beside.event), beside.log], [await said, doomed.log]);
  }
  const last = ending("last");
  answered.push([await start(["hook"], home, last.event).said, last.log]);
  const whole = answered.filter(([reply]) => reply.trimEnd().endsWith("}"));
  assert.ok(whole.length > 60 && whole.length < answered.length);
  for (const [reply, log] of whole) assert.equal(await weir.get(aliasIn(reply)), log);
  assert.ok(callsIn(home) > whole.length);
});
