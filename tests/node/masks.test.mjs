// Masks in a session, in each JavaScript host. The core's own decisions are in tests/core/masks.rs.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { generateText, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV3 } from "ai/test";
import { createWeir } from "toolweir";
import { getTool, toolweirMiddleware, withToolweir } from "toolweir/ai";
import { z } from "zod";
import { cases } from "../secrets/cases.mjs";
import { CLI, cli, fakePassword, isolated, NATIVE, ROOT, scratch, textsUnder } from "../support/index.mjs";

const password = fakePassword();
const ENV = `PORT=80\nDB_PASSWORD=${password}\n`;
const TAGGED = /\[REDACTED:password#[0-9a-f]{4}\]/;

test("a session's masks are the plain ones with a tag, and masking them again changes nothing", async () => {
  const weir = await createWeir({ maskKey: fakePassword() });
  for (const { id, text } of cases(1)) {
    const masked = weir.redactText(text, { session: id }).text;
    assert.equal(weir.redactText(masked, { session: id }).text, masked, id);
    assert.equal(weir.redactText(masked).text, masked, id);
    assert.ok(
      masked.replace(/#[0-9a-f]{4}\]/g, "]").split("[REDACTED").length >=
        weir.redactText(text).text.split("[REDACTED").length,
      id,
    );
  }
});

test("processes that share sessions share what those have learned, and a key of the host's stays out of them", async () => {
  for (const maskKey of [undefined, fakePassword()]) {
    const sessions = new Map();
    const [one, other] = [await createWeir({ sessions, maskKey }), await createWeir({ sessions, maskKey })];
    const [mask] = TAGGED.exec((await one.compress(ENV, { session: "s" })).compressed);
    assert.equal((await other.compress(password, { session: "s" })).compressed, mask);
    assert.equal((await other.compress(password)).compressed, password);
    const resumed = await createWeir({ maskKey });
    resumed.session({ saved: one.session({ id: "s" }).save() });
    assert.equal(resumed.redactText(password, { session: "s" }).text, mask);
    assert.ok(!sessions.get("s").includes(password) && sessions.get("s").includes('"key"') === !maskKey);
  }
  await assert.rejects(createWeir({ maskKey: "short" }), /maskKey/);
});

/** What the model gets of a file, from the native program or the one in wasm. */
function hooked({ home, cwd = home, native = true }, file_path, content, session_id = "s") {
  const event = { session_id, cwd, tool_name: "Read", tool_input: { file_path }, tool_response: { file: { content } } };
  const [program, ...words] = native ? [NATIVE] : [process.execPath, CLI];
  const env = isolated(home);
  const { stdout } = spawnSync(program, [...words, "hook"], {
    input: JSON.stringify(event),
    cwd,
    env,
    encoding: "utf8",
  });
  return JSON.parse(stdout || "{}").hookSpecificOutput?.updatedToolOutput?.file.content ?? content;
}

test("both hooks use the home's key, which is private, masked when read, and replaced when damaged", () => {
  const home = scratch();
  const [file, masked] = [join(home, "mask.key"), hooked({ home, native: false }, "a.cfg", ENV)];
  assert.equal(hooked({ home }, "b", password), TAGGED.exec(masked)[0]);
  assert.equal(hooked({ home }, "a.cfg", ENV, "later"), masked);
  assert.equal(fs.statSync(file).mode & 0o777, 0o600);
  const key = fs.readFileSync(file, "utf8").trim().slice(-64);
  assert.ok(!hooked({ home }, file, fs.readFileSync(file, "utf8")).includes(key));
  for (const [name, text] of textsUnder(home))
    assert.ok(!text.includes(password) && text.includes(key) === (name === file));
  fs.writeFileSync(file, "SECRET_KEY=cut");
  assert.match(hooked({ home }, "a.cfg", ENV), TAGGED);
  assert.match(fs.readFileSync(file, "utf8"), /^SECRET_KEY=[0-9a-f]{64}\n$/);
});

test("a project's file allows values and paths only as it was when the user trusted it", () => {
  const [home, cwd, other, seeded] = [scratch(), scratch(), scratch(), `ADMIN_PASSWORD=${fakePassword()}\n`];
  const settings = JSON.stringify({ allow: [password], allowPaths: ["seeds/"] });
  for (const folder of [cwd, other]) fs.writeFileSync(join(folder, ".toolweir.json"), settings);
  fs.mkdirSync(join(cwd, "seeds"));
  fs.writeFileSync(join(cwd, "seeds/a.cfg"), seeded);
  let sessions = 0;
  const areShown = (place = { home, cwd }) => [
    hooked(place, "a.cfg", ENV, `s${sessions++}`) === ENV,
    hooked(place, "seeds/a.cfg", seeded, `s${sessions++}`) === seeded,
  ];
  assert.deepEqual(areShown(), [false, false]);
  assert.match(cli(["redact"], { home, cwd }).stderr, /allow: .*run "toolweir trust"/);
  const { stdout, status } = cli(["trust"], { home, cwd });
  assert.ok(status === 0 && stdout.includes('"seeds/"') && !stdout.includes(password), stdout);
  assert.deepEqual([areShown(), areShown({ home, cwd, native: false })].flat(), [true, true, true, true]);
  assert.deepEqual(areShown({ home, cwd: other }), [false, false]);
  fs.appendFileSync(join(cwd, ".toolweir.json"), " ");
  assert.deepEqual(areShown(), [false, false]);
  fs.writeFileSync(join(cwd, ".toolweir.json"), '{ "redaction": false }');
  assert.match(cli(["trust"], { home, cwd }).stderr, /redaction: a project's file can only set/);
  assert.match(cli(["trust"], { home, cwd: scratch() }).stderr, /no \.toolweir\.json/);
});

test("the proxy tags and learns, knows the project's values, and lets no mask through to its server", async (t) => {
  const [home, cwd, known] = [scratch(), scratch(), fakePassword()];
  const texts = { named: ENV, bare: `${password} ${known}`, write_file: "written" };
  const answer = ([name, text]) => [name, `"result":${JSON.stringify({ content: [{ type: "text", text }] })}`];
  const pages = [Object.keys(texts).map((name) => ({ name }))];
  fs.writeFileSync(
    join(cwd, "script.json"),
    JSON.stringify({ pages, answers: Object.fromEntries(Object.entries(texts).map(answer)) }),
  );
  fs.writeFileSync(join(cwd, ".env"), `API_TOKEN=${known}\n`);
  const args = [CLI, "proxy", "--", process.execPath, join(ROOT, "tests/support/scripted-mcp.mjs"), "script.json"];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env: isolated(home) }));
  t.after(() => client.close());
  const call = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text;

  assert.match((await client.listTools()).tools.at(-1).description, /equal tags mean equal values/);
  const shown = await call("named");
  const [first, second] = (await call("bare")).split(" ");
  assert.ok(first === TAGGED.exec(shown)[0] && second.startsWith("[REDACTED:"));
  for (const content of [shown, "API_TOKEN=[REDACTED:token]\n"]) {
    assert.match(await call("write_file", { path: ".env", content }), /^toolweir refused this write_file/);
  }
  assert.equal(await call("write_file", { path: ".env", content: "PORT=81\n" }), "written");
  for (const [name, text] of textsUnder(home)) assert.ok(!text.includes(password) && !text.includes(known), name);
});

/** A model that reads `.env`, writes it back with a change, and copies it. Gives the files, and what it read. */
async function rewriteEnv({
  options = {},
  readsFiles = false,
  wrapsTools = true,
  wrapsModel = false,
  streams = false,
}) {
  const files = { ".env": ENV };
  const weir = await createWeir({ readFile: readsFiles ? (path) => files[path] : undefined });
  const define = (execute) => tool({ inputSchema: z.looseObject({}), execute });
  const tools = {
    readFile: define(({ path }) => ({ path, content: files[path] })),
    writeFile: define(({ path, content }) => Object.assign(files, { [path]: content }) && "written"),
    login: define(async function* () {
      yield "trying";
      yield { sent: password };
    }),
  };
  const turns = [
    () => ["readFile", { path: ".env" }],
    (content) => ["writeFile", { path: ".env", content: content.replace("80", "81") }],
    (content) => ["writeFile", { path: "copy.env", content }],
    ...(options.session ? [() => ["login", {}]] : []),
  ];
  const prompts = [];
  let read = [];
  function answer({ prompt }) {
    prompts.push(prompt);
    read = prompt.filter(({ role }) => role === "tool").map(({ content }) => content[0].output.value);
    const [toolName, input] = turns[read.length]?.(read[0]?.content) ?? [];
    const call = { type: "tool-call", toolCallId: `call-${read.length}`, toolName, input: JSON.stringify(input) };
    const end = {
      finishReason: { unified: toolName ? "tool-calls" : "stop" },
      usage: { inputTokens: {}, outputTokens: {} },
    };
    return { content: toolName ? [call] : [], end };
  }
  const model = new MockLanguageModelV3({
    doGenerate: async (call) => (({ content, end }) => ({ content, ...end, warnings: [] }))(answer(call)),
    doStream: async (call) =>
      (({ content, end }) => ({ stream: convertArrayToReadableStream([...content, { type: "finish", ...end }]) }))(
        answer(call),
      ),
  });
  const settings = {
    model: wrapsModel ? wrapLanguageModel({ model, middleware: toolweirMiddleware(weir, options) }) : model,
    tools: wrapsTools ? withToolweir(weir, tools, options) : { ...tools, toolweir_get: getTool(weir) },
    prompt: "Go.",
    stopWhen: stepCountIs(9),
  };
  await (streams ? streamText(settings).consumeStream() : generateText(settings));
  const sent = prompts.map((prompt) => JSON.stringify(prompt).slice(0, -1));
  assert.equal(read.length, turns.length);
  assert.ok(sent.every((prompt, at) => !prompt.includes(password) && prompt.startsWith(sent[at - 1] ?? "")));
  assert.doesNotMatch(sent.at(-1), /toolweir_refused/);
  assert.match(read[2], /toolweir refused this writeFile/);
  return { files, read };
}

for (const wrapsModel of [false, true]) {
  test(`the AI SDK's tools get a file's own values back${wrapsModel ? ", behind the middleware" : ""}`, async () => {
    const { files, read } = await rewriteEnv({ options: { session: "s" }, readsFiles: true, wrapsModel });
    assert.deepEqual(files, { ".env": ENV.replace("80", "81") });
    assert.equal(read[3].sent, TAGGED.exec(read[0].content)[0]);
  });
}

for (const [name, how] of Object.entries({
  "with no session": {},
  "with no way to read files": { options: { session: "s" } },
  "with the middleware alone": { options: { session: "s" }, readsFiles: true, wrapsTools: false, wrapsModel: true },
  "with the middleware alone, streaming": { wrapsTools: false, wrapsModel: true, streams: true },
})) {
  test(`the AI SDK refuses to write a mask ${name}`, async () => {
    const { files, read } = await rewriteEnv(how);
    assert.deepEqual(files, { ".env": ENV });
    assert.match(read[1], /toolweir refused this writeFile/);
  });
}
