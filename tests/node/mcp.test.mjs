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
  assert.deepEqual([error.code, error.data], [-32000, { password: "[REDACTED]" }]);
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
  assert.deepEqual(account.structuredContent, column(2));
  assert.doesNotMatch(account.content[0].text, /493817|k7Pq2xZ/);
  assert.match(account.content[1].text, /masked credentials/);

  const unfit = await client.callTool({ name: "strict" });
  assert.equal(unfit.structuredContent, undefined);
  assert.match(unfit.content[0].text, /call succeeded.*"user":"ada"/s);
  assert.doesNotMatch(JSON.stringify(unfit), /QWZX/);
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
