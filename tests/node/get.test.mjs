// Parts of an original, and the list of a session's, through each way of fetching.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { createWeir } from "toolweir";
import { getTool } from "toolweir/ai";
import { cli, hookEvent, isolated, NATIVE, scratch, serve, serviceLog } from "../support/index.mjs";

const LOG = serviceLog(300);
const line = (number) => `${LOG.split("\n")[number - 1]}\n`;
const PARTS = `[line 2]\n${line(2)}[lines 70-71]\n${line(70)}${line(71)}`;

const home = scratch();
const event = { ...hookEvent("post-bash-small"), session_id: "s", tool_input: { command: "docker logs api" } };
const reply = cli(["hook"], { home, input: JSON.stringify({ ...event, tool_response: { stdout: LOG, stderr: "" } }) });
const [, alias] = /id=(\d+)/.exec(reply.stdout);
const LISTED = RegExp(`^${alias} t1/i1/f1 Bash docker logs api$`, "m");

const native = (words, { env, input }) =>
  spawnSync(NATIVE, words, { env: isolated(home, env), input, encoding: "utf8" });

for (const [name, run] of Object.entries({ "the npm command": cli, "the native program": native })) {
  test(`${name} takes several ranges and alternatives, and lists a session`, () => {
    const get = (words, env) => run(["get", ...words], { home, env });
    assert.equal(get([alias, "--lines", "70-71,2"]).stdout, PARTS);
    assert.equal(get([alias, "--lines", "2", "--lines", "70-71"]).stdout, PARTS);
    assert.deepEqual(get([alias, "--grep", "ORDERS/1007|orders/1250"]).stdout.match(/^\d+(?=:)/gm), ["8", "251"]);
    assert.match(get(["--session", "s"]).stdout, LISTED);
    assert.match(get([], { CLAUDE_CODE_SESSION_ID: "s" }).stdout, LISTED);
    assert.match(get(["--session", "other"]).stdout, /^Nothing has been left out/);
    assert.match(get([]).stderr, /expected an alias/);

    const params = { name: "toolweir_get", arguments: { id: alias, lines: ["2", "70-71"] } };
    const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
    assert.equal(JSON.parse(run(["mcp"], { home, input }).stdout).result.content[0].text, PARTS);
  });
}

test("so does the server", async () => {
  const { url } = await serve({ home });
  const get = async (query) => (await fetch(`${url}/get?${query}`)).text();
  assert.equal(await get(`id=${alias}&lines=2&lines=70-71`), PARTS);
  assert.match(await get("session=s"), LISTED);
});

test("so does the AI SDK's tool, which lists no session but its own", async () => {
  const weir = await createWeir();
  const stored = await weir.compress(LOG, { session: "s", command: "docker logs api" });
  assert.equal(await getTool(weir).execute({ id: stored.alias, lines: "2,70-71" }), PARTS);
  assert.match(await getTool(weir, { session: "s" }).execute({ id: "list" }), RegExp(`^${stored.alias} `, "m"));
  assert.match(await getTool(weir).execute({ id: "list", session: "s" }), /^There is no list/);
});
