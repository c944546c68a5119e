import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { CLI, cli, fakePassword, fakeToken, isolated, ROOT, scratch, serviceLog } from "../support/index.mjs";

const [token, password] = [fakeToken(), fakePassword()];
const LOG = `${serviceLog(2000)}ERROR bad login with ${token}\n`;
const text = (text) => ({ type: "text", text });
const result = (value) => `"result":${JSON.stringify(value)}`;
/** `value` with plain masks: each proxy has a key of its own. */
const untagged = (value) => JSON.parse(JSON.stringify(value).replace(/(?::credential)?#[0-9a-f]{4}\]/g, "]"));
const aliasIn = (text) => Number(/(?:id=|get )(\d+)/.exec(text)[1]);

async function connect(t, words, home = scratch()) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, ...words], env: isolated(home) }),
  );
  t.after(() => client.close());
  return client;
}

function proxied(t, pages, answers, home) {
  const file = join(scratch(), "script.json");
  writeFileSync(file, JSON.stringify({ pages, answers }));
  return connect(t, ["proxy", "--", process.execPath, join(ROOT, "tests/support/scripted-mcp.mjs"), file], home);
}

test("mcp fetches by lines, text and page, under both names, and explains a mistake", async (t) => {
  const home = scratch();
  const id = aliasIn(cli(["compress"], { home, input: LOG }).stdout);
  const client = await connect(t, ["mcp"], home);
  const call = (input, name = "toolweir_get") => client.callTool({ name, arguments: input });
  const get = async (...words) => (await call(...words)).content[0].text;

  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name),
    ["toolweir_get"],
  );
  assert.equal(await get({ id, lines: "1-2", grep: null }), serviceLog(2));
  assert.equal(await get({ id: String(id), lines: 1 }, "whittle_get"), serviceLog(1));
  assert.match(await get({ id, grep: "ERROR" }), /^2001:ERROR bad login with \[REDACTED/m);

  let [whole, lines] = ["", "1-"];
  while (lines) {
    const page = await get({ id, lines });
    const [note = "", next] = /\[… the page ends here: fetch lines (\S+) to go on\]$/.exec(page) ?? [];
    assert.ok(page.length <= 24_000);
    [whole, lines] = [whole + page.slice(0, page.length - note.length), next];
  }
  assert.ok(whole === cli(["get", String(id)], { home }).stdout);

  for (const [input, problem] of [
    [{ id: 5 }, /expired/],
    [{ id: "abc" }, /^id: expected/],
    [{}, /^id: expected/],
    [{ id, lines: "z" }, /^lines:/],
  ]) {
    const { isError, content } = await call(input);
    assert.ok(isError);
    assert.match(content[0].text, problem);
  }
  await assert.rejects(call({}, "other"), /Unknown tool/);
});

test("the proxy filters results, errors and resources, and adds the get tool once", async (t) => {
  const image = { type: "image", mimeType: "image/png", data: Buffer.from(LOG.slice(0, 900)).toString("base64") };
  const resource = { type: "resource", resource: { uri: "file:///a.env", text: `TOKEN=${token}\nPORT=80\n` } };
  const home = scratch();
  const client = await proxied(
    t,
    [[{ name: "logs" }], [{ name: "failing" }]],
    {
      logs: result({ content: [image, text(LOG), resource], _meta: { note: token } }),
      failing: result({ content: [text(LOG)], isError: true }),
      thrown: `"error":${JSON.stringify({ code: -32000, message: `refused ${token}`, data: { password } })}`,
    },
    home,
  );

  const first = await client.listTools();
  const names = [first, await client.listTools({ cursor: first.nextCursor })].map(({ tools }) =>
    tools.map(({ name }) => name),
  );
  assert.deepEqual(names, [["logs", "toolweir_get"], ["failing"]]);

  const [logs, failing] = await Promise.all(["logs", "failing"].map((name) => client.callTool({ name })));
  assert.ok(!JSON.stringify([logs, failing]).includes(token));
  assert.deepEqual(logs.content[0], image);
  assert.match(logs.content[2].resource.text, /^TOKEN=\[REDACTED[^\n]*\nPORT=80\n$/);
  assert.ok(failing.isError && failing.content[0].text.length < 2000);
  const fetched = await client.callTool({
    name: "toolweir_get",
    arguments: { id: aliasIn(logs.content[1].text), lines: "1-3" },
  });
  assert.deepEqual(fetched.content, [text(serviceLog(3))]);

  const error = await client.callTool({ name: "thrown" }).catch((error) => error);
  assert.deepEqual([error.code, untagged(error.data)], [-32000, { password: "[REDACTED]" }]);
  assert.match(error.message, /refused \[REDACTED/);
  await client.close();
  assert.ok(JSON.parse(cli(["stats", "--json"], { home }).stdout).masks >= 2);
});

test("structured content is masked and stays valid for its schema", async (t) => {
  const uuid = randomUUID();
  const fields = {
    password: [{ type: "string" }, password, "[REDACTED]"],
    issued: [{ type: "string", pattern: "^ghp_[A-Za-z0-9]{36}$" }, token, `ghp_${"0".repeat(36)}`],
    url: [{ type: "string", format: "uri" }, `https://me:${token}@db/x`, `https://me:000_${"0".repeat(36)}@db/x`],
    secret: [{ anyOf: [{ type: "null" }, { $ref: "#/$defs/id" }] }, uuid, uuid.replace(/\w/g, "0")],
    otp: [{ type: "integer", minimum: 100_000 }, 493_817, 100_000],
    token: [{ enum: ["bearer", "basic"] }, "bearer", "bearer"],
    cookie: [{ type: "boolean" }, true, true],
    users: [
      { type: "array", items: { additionalProperties: { type: "string", maxLength: 8 } } },
      [{ name: "ada", password: "k7Pq2xZ" }],
      [{ name: "ada", password: "0000000" }],
    ],
  };
  const column = (index) => Object.fromEntries(Object.entries(fields).map(([name, row]) => [name, row[index]]));
  const outputSchema = { type: "object", properties: column(0), $defs: { id: { type: "string", format: "uuid" } } };
  const strict = { type: "object", properties: { password: { pattern: "^[A-Z]{4}[1-9]{8}$" } } };
  const client = await proxied(
    t,
    [
      [
        { name: "account", outputSchema },
        { name: "strict", outputSchema: strict },
      ],
    ],
    {
      account: result({ content: [text(JSON.stringify(column(1)))], structuredContent: column(1) }),
      strict: result({ content: [], structuredContent: { user: "ada", password: `QWZX${73_914_628}` } }),
    },
  );
  await client.listTools();

  // The official client throws on a result that does not fit.
  const account = await client.callTool({ name: "account" });
  assert.deepEqual(untagged(account.structuredContent), column(2));
  assert.doesNotMatch(account.content[0].text, /493817|k7Pq2xZ/);
  assert.match(account.content[1].text, /masked credentials/);

  const unfit = await client.callTool({ name: "strict" });
  assert.equal(unfit.structuredContent, undefined);
  assert.match(unfit.content[0].text, /call succeeded.*"user":"ada"/s);
  assert.doesNotMatch(JSON.stringify(unfit), /QWZX/);
});

test("the official client reads resources and prompts masked, and can still ask for a masked address", async (t) => {
  const env = (value, encoding) => Buffer.from(`\ufeff# café\r\nDB_PASSWORD=${value}\r\n`, encoding).toString("base64");
  const picture = Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff", "latin1"),
    Buffer.from(` ${token} `),
  ]);
  const contents = (value) => [
    { uri: "file:///a", text: `user,password\nada,${value}\n` },
    ...["utf8", "utf16le"].map((encoding) => ({ uri: "file:///b", blob: env(value, encoding) })),
    { uri: "file:///c", blob: Buffer.from(`# café\nDB_PASSWORD=${value}`, "latin1").toString("base64") },
    { uri: "file:///d", mimeType: "image/png", blob: picture.toString("base64") },
  ];
  const blocks = (value) => contents(value).map((resource) => ({ type: "resource", resource }));
  const messages = (value) => blocks(value).map((content) => ({ role: "user", content }));
  const database = `postgres://app:${password}@db`;
  const client = await proxied(t, [[]], {
    "resources/list": result({ resources: [{ name: "orders", uri: `${database}/orders`, description: token }] }),
    "resources/templates/list": result({ resourceTemplates: [{ name: "any", uriTemplate: `${database}/t/{name}` }] }),
    [`${database}/orders`]: result({ contents: contents(password) }),
    [`${database}/t/users`]: result({ contents: [] }),
    [`${database}.example.org/`]: result({ contents: [] }),
    "prompts/get": result({ messages: messages(password) }),
    attach: result({ content: [text("done"), ...blocks(password)] }),
  });
  const [mask] = /\[REDACTED:password#\w{4}\]/.exec(
    (await client.callTool({ name: "attach" })).content[1].resource.text,
  );

  const [{ resources }, { resourceTemplates }] = [await client.listResources(), await client.listResourceTemplates()];
  assert.doesNotMatch(JSON.stringify([resources, resourceTemplates]), new RegExp(`${token}|${password}`));
  for (const uri of [resources[0].uri, new URL(resources[0].uri).href]) {
    assert.deepEqual((await client.readResource({ uri })).contents, contents(mask));
  }
  const expanded = resourceTemplates[0].uriTemplate.replace("{name}", "users");
  assert.deepEqual(await client.readResource({ uri: expanded }), { contents: [] });
  await assert.rejects(client.readResource({ uri: resources[0].uri.replace("/orders", ".example.org/") }), /unknown/);
  assert.deepEqual((await client.getPrompt({ name: "review" })).messages, messages(mask));
  assert.deepEqual((await client.callTool({ name: "attach" })).content.slice(1), blocks(mask));
});

/** What a client gets of these messages from a server: `cat` sends them back as its own. */
function relayed(messages) {
  const input = messages.map((message) => `${JSON.stringify(message)}\n`).join("");
  return cli(["proxy", "--", "cat"], { input }).stdout.trim().split("\n").map(JSON.parse);
}

test("every message that a model could read is masked, and nothing else in it changes", () => {
  const messages = (secret, value = secret) => {
    const said = `use ${secret} now`;
    const sampling = {
      method: "sampling/createMessage",
      params: {
        systemPrompt: said,
        maxTokens: 100,
        messages: [
          { role: "user", content: text(said) },
          { role: "assistant", content: [{ type: "tool_use", id: token, name: "login", input: { said } }] },
          { role: "user", content: [{ type: "tool_result", toolUseId: token, content: [text(said)] }] },
        ],
      },
    };
    const properties = {
      password: { type: "string", description: "The account's password", minLength: 8 },
      description: { type: "string", description: said, default: secret },
      token: { enum: ["a1B2c3D4e5F6g7H8"], pattern: "^token=[a-z0-9]{16}$" },
    };
    const tools = [{ name: "login", description: said, inputSchema: { type: "object", properties } }];
    return [
      { method: "notifications/message", params: { level: "info", data: said } },
      { method: "notifications/message", params: { level: "error", logger: "db", data: { db: { password: value } } } },
      { method: "notifications/progress", params: { progressToken: token, progress: 1, message: said } },
      { method: "notifications/cancelled", params: { requestId: token, reason: said } },
      { method: "vendor/news", params: { items: [{ said }] } },
      { id: token, ...sampling },
      { id: 1, result: { resultType: "input_required", inputRequests: { ask: sampling }, requestState: token } },
      { id: 2, result: { instructions: said, capabilities: {}, _meta: { said, progressToken: token } } },
      { id: 3, result: { tools, nextCursor: token } },
      { id: 4, result: { tasks: [{ taskId: token, status: "failed", statusMessage: said }] } },
      { id: 5, result: { content: [{ type: "image", mimeType: "image/svg+xml", data: btoa(`<a>${said}</a>`) }] } },
      { id: 6, result: { contents: [{ uri: "file:///a", blob: said }] } },
      { id: null, error: { code: -32603, message: said, data: { password: value } } },
    ];
  };
  assert.deepEqual(
    untagged(relayed(messages(token, password))).filter(({ id }) => id !== 5),
    messages(cli(["redact"], { input: token }).stdout, "[REDACTED]").filter(({ id }) => id !== 5),
  );
  const [{ result }] = relayed(messages(token).filter(({ id }) => id === 5));
  assert.equal(untagged(atob(result.content[0].data)), "<a>use [REDACTED:github-token] now</a>");
});

test("what is for the user stays as it is, in each form of an elicitation", () => {
  const url = `https://example.com/connect?access_token=${token}`;
  const params = { mode: "url", elicitationId: token, url, message: `Open ${url}` };
  const messages = [
    { id: 1, method: "elicitation/create", params },
    { id: 2, error: { code: -32042, message: "Sign in first", data: { elicitations: [params] } } },
    { id: 3, result: { resultType: "input_required", inputRequests: { a: { method: "elicitation/create", params } } } },
    { id: 4, result: { taskId: "t", inputRequests: { a: { method: "elicitation/create", params } } } },
    { method: "notifications/elicitation/complete", params: { elicitationId: token } },
    { id: 5, result: { completion: { values: [url] } } },
  ];
  assert.deepEqual(relayed(messages), messages);
});

test("the get tool is listed once when a cursor is empty", async (t) => {
  const names = async (client, params) => (await client.listTools(params)).tools.map(({ name }) => name);
  const script = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method, params } = JSON.parse(line);
    const page = (name) => ({ tools: [{ name, inputSchema: { type: "object" } }] });
    const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } };
    const result = method === "initialize" ? hello : params?.cursor === "" ? page("b") : { ...page("a"), nextCursor: "" };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  })`;
  const paged = await connect(t, ["proxy", "--", process.execPath, "-e", script]);
  assert.deepEqual([await names(paged), await names(paged, { cursor: "" })], [["a", "toolweir_get"], ["b"]]);
  // This client starts with an empty cursor, which no server gave it.
  const eager = await connect(t, ["proxy", "--", process.execPath, "-e", script]);
  assert.deepEqual(await names(eager, { cursor: "" }), ["b", "toolweir_get"]);
});

test("a message past the input limit is withheld, and whoever waits for it is told", () => {
  const long = token.padEnd(33 << 20);
  const answers = relayed([
    { id: 1, method: "tools/call", params: { name: "logs" } },
    { id: 1, result: { content: [text(long)] } },
    { method: "notifications/message", params: { data: long } },
    { id: 2, result: { contents: [{ text: long }] } },
  ]);
  assert.equal(answers.length, 3);
  assert.match(answers[1].result.content[0].text, /withheld its result/);
  assert.match(answers[2].error.message, /withheld the answer: .*larger than the limit/);
});

test("all else passes through byte for byte, in both directions", () => {
  const lines = [
    '{"jsonrpc":"2.0", "id":12345678901234567890, "method":"resources/read", "params":{"n":1.50e3,"s":"\\u00e9"}}\r\n',
    '{"jsonrpc":"2.0","id":12345678901234567890,"result":{"contents":[{"n":0.10}]}}\n',
    '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"abc123def456"}}\n',
    '[{"jsonrpc":"2.0","id":"a","method":"ping"} , null]\n',
    "not JSON\n\n",
  ].join("");
  // What `cat` is sent comes back as the server's own requests and responses.
  assert.deepEqual(cli(["proxy", "--", "cat"], { input: lines }), { status: 0, stdout: lines, stderr: "" });
});

test("a filtered result and an answer of its own keep big numbers and ids, in a batch too", () => {
  const big = "12345678901234567891";
  const response = (note) =>
    `{"id":${big},"result":{"content":[],"structuredContent":{"n":${big}, "x":1.0,"note":"${note}"}}}`;
  const fetch = `{"id":${big},"method":"tools/call","params":{"name":"toolweir_get","arguments":{"id":1}}}`;
  const { stdout } = cli(["proxy", "--", "cat"], { input: `[${fetch},${response(token)}]\n` });
  const [answer, filtered] = stdout.split("\n");
  assert.ok(answer.startsWith(`[{"jsonrpc":"2.0","id":${big},"result":`), answer);
  assert.equal(filtered.replace(/\[REDACTED.*?\]/, "MASK"), `[${response("MASK")}]`);
});

test("a task's result is masked however it comes, and the server's handles stay", () => {
  const done = { taskId: token, status: "completed", result: { content: [text(`key ${token}`)] } };
  const messages = [
    { id: 1, method: "tasks/get", params: { taskId: "t" } },
    { id: 1, result: done },
    { method: "notifications/tasks", params: { ...done, taskId: "t" } },
    { id: 2, result: { resultType: "input_required", requestState: token } },
    { id: 3, method: "tools/call", params: { name: "toolweir_get", arguments: { id: 1 } } },
  ];
  const input = messages.map((message) => `${JSON.stringify(message)}\n`).join("");
  const answers = cli(["proxy", "--", "cat"], { input }).stdout.trim().split("\n").map(JSON.parse);
  const resultOf = (id) => answers.find((message) => message.id === id && message.result).result;
  for (const task of [resultOf(1), answers.find(({ method }) => method === "notifications/tasks").params]) {
    assert.match(task.result.content[0].text, /^key \[REDACTED/);
  }
  assert.deepEqual([resultOf(1).taskId, resultOf(2).requestState], [token, token]);
  assert.equal(resultOf(3).resultType, "complete");
});

test("the server's stderr, exit code and signals are its own", async () => {
  assert.deepEqual(cli(["proxy", "--", "sh", "-c", "echo oops >&2; echo last; exit 3"]), {
    status: 3,
    stdout: "last\n",
    stderr: "oops\n",
  });
  assert.equal(cli(["proxy", "--", "no-such-server"]).status, 127);

  const script = "trap 'exit 42' TERM; sleep 5 & echo ready; while :; do sleep 0.05; done";
  const child = spawn(process.execPath, [CLI, "proxy", "--", "sh", "-c", script], { env: isolated(scratch()) });
  await once(child.stdout, "data");
  child.kill("SIGTERM");
  assert.deepEqual(await once(child, "exit"), [42, null]);
});
