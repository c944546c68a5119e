// What `setup` does to the user's MCP servers, and its mod.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claudeHome, copyOfPackage } from "../support/claude-home.mjs";
import { fakeToken, ROOT, scratch, serviceLog } from "../support/index.mjs";

const token = fakeToken();
const SERVERS = {
  mcpServers: {
    db: { type: "stdio", command: "npx", args: ["-y", "db-server", "--token", token], env: {} },
    bare: { command: "/opt/my server" },
    empty: { type: "stdio", command: "uvx", args: [], env: { A: "b" } },
    web: { type: "http", url: "https://example.com/mcp" },
    own: { command: "npx", args: ["toolweir@latest", "proxy", "--", "x"] },
    broken: { command: 7 },
  },
  projects: { "/srv/shop": { mcpServers: { local: { command: "node", args: ["server.js"] } } }, "/srv/other": null },
};

const read = (path) => fs.readFileSync(path, "utf8");

function userWith(text = JSON.stringify(SERVERS, null, 2), file = undefined) {
  const user = claudeHome({ file, home: fs.mkdtempSync(join(scratch(), "it's $HOME ")) });
  const [servers, launcher] = [".claude.json", ".claude/toolweir/mcp-proxy"].map((name) => join(user.home, name));
  fs.writeFileSync(servers, text);
  return {
    ...user,
    servers,
    launcher,
    setup: (...flags) => user.toolweir(["setup", "claude", ...flags]),
    doctor: () => user.toolweir(["doctor"]).stdout,
    wrapped: () => read(servers).split("mcp-proxy").length - 1,
  };
}

/** Calls each tool of a scripted server through the launcher. */
function call({ launcher, env }, answers, more = {}) {
  const script = join(scratch(), "script.json");
  fs.writeFileSync(script, JSON.stringify({ pages: [[]], answers }));
  const request = (name, id) => `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params: { name } })}\n`;
  const server = [process.execPath, join(ROOT, "tests/support/scripted-mcp.mjs"), script];
  const input = Object.keys(answers).map(request).join("");
  const { stdout, stderr } = spawnSync(launcher, server, { env: { ...env, ...more }, input, encoding: "utf8" });
  const texts = stdout.trim().split("\n");
  return { texts: texts.map((line) => JSON.parse(line).result.content[0].text), stderr };
}

const answer = (text, isError) => `"result":${JSON.stringify({ content: [{ type: "text", text }], isError })}`;

test("stdio servers go behind the proxy, without their arguments being shown, and come back byte for byte", () => {
  for (const text of [JSON.stringify(SERVERS, null, 2), JSON.stringify(SERVERS, null, "\t").replaceAll("\n", "\r\n")]) {
    const user = userWith(text);
    const { stdout } = user.setup();
    assert.match(stdout, /mcpServers\.db: now behind the proxy/);
    const { mcpServers, projects } = JSON.parse(read(user.servers));
    const { db, web, own, broken } = SERVERS.mcpServers;
    assert.deepEqual(mcpServers.db, { ...db, command: user.launcher, args: ["npx", ...db.args] });
    assert.deepEqual([mcpServers.web, mcpServers.own, mcpServers.broken], [web, own, broken]);
    assert.deepEqual(projects["/srv/shop"].mcpServers.local.args, ["node", "server.js"]);
    assert.equal(user.wrapped(), 4);
    assert.match(user.setup().stderr, /nothing to change/);
    assert.ok(!(stdout + user.setup("--remove").stdout).includes(token));
    assert.equal(read(user.servers), text);
    assert.ok(!fs.existsSync(join(user.home, ".claude/skills")));
    assert.deepEqual(call(user, { still: answer(token, true) }).texts, [token]);
  }
});

test("the launcher masks errors and oversized results, and leaves the rest to the hook", () => {
  const user = userWith();
  user.setup();
  const long = `${token}\n${serviceLog(2000)}`;
  const { texts } = call(user, { error: answer(token, true), long: answer(long), short: answer(token) });
  const unmasked = texts.map((text) => text.replace(/\[REDACTED[^\]]*\]/, "#"));
  assert.deepEqual(unmasked, ["#", long.replace(token, "#"), token]);
  assert.equal(JSON.parse(user.toolweir(["stats", "--json"]).stdout).calls, 0);
});

test("a server's NODE_OPTIONS reach it, and not the proxy", () => {
  const [user, preload] = [userWith(), join(scratch(), "preload.cjs")];
  user.setup();
  fs.writeFileSync(preload, 'console.error("loaded in " + require("node:path").basename(process.argv[1] ?? ""))');
  const { texts, stderr } = call(user, { error: answer(token, true) }, { NODE_OPTIONS: `--require ${preload}` });
  assert.match(texts[0], /^\[REDACTED/);
  assert.equal(stderr, "loaded in scripted-mcp.mjs\n");
});

test("when Node has moved another is used, and when the package has gone the server still starts", () => {
  const file = copyOfPackage();
  const user = userWith(undefined, file);
  user.setup();
  fs.writeFileSync(user.launcher, read(user.launcher).replace(/in '.*' node/, "in /gone/node node"));
  assert.match(call(user, { error: answer(token, true) }).texts[0], /^\[REDACTED/);
  fs.rmSync(file);
  const { texts, stderr } = call(user, { greet: answer("hello") });
  assert.deepEqual(texts, ["hello"]);
  assert.match(stderr, /runs without it.*toolweir setup claude/);
  const elsewhere = claudeHome({ home: user.home });
  assert.match(elsewhere.toolweir(["doctor"]).stdout, /FAIL +proxy: Node or toolweir has moved.*"db"/);
  elsewhere.toolweir(["setup", "claude"]);
  assert.equal(elsewhere.toolweir(["doctor"]).status, 0);
  fs.rmSync(user.launcher);
  assert.match(elsewhere.toolweir(["doctor"]).stdout, /FAIL +proxy: .*these cannot start: "db"/);
});

test("doctor names the servers that are not behind the proxy, and an update leaves them so", () => {
  const user = userWith();
  fs.writeFileSync(join(user.home, ".mcp.json"), JSON.stringify({ mcpServers: { team: { command: "x" } } }));
  user.setup();
  assert.match(
    user.doctor(),
    /^note +out of the proxy's reach: "web" \(not a stdio server\), "team" \(in .*\.mcp\.json/m,
  );
  assert.doesNotMatch(user.doctor(), /FAIL|not behind/);
  user.setup("--no-proxy");
  user.setup("--update");
  assert.equal(user.wrapped(), 0);
  assert.match(user.doctor(), /^note +not behind the proxy: "db", "bare", "empty", "local"\./m);
});

test("where a rule names servers by their command, none is wrapped", () => {
  const user = userWith();
  user.setup();
  const rules = { deniedMcpServers: [{ serverCommand: ["node", "server.js"] }] };
  fs.writeFileSync(join(user.home, ".claude/remote-settings.json"), JSON.stringify(rules));
  assert.match(user.doctor(), /FAIL +proxy: .*remote-settings\.json allows or denies servers by their command/);
  user.setup();
  assert.equal(user.wrapped(), 0);
  assert.doesNotMatch(user.doctor(), /FAIL/);
});

test("doctor finds a mod that has gone or is switched off, and --remove leaves the user's skills", () => {
  const user = userWith();
  const [skills, settings] = ["skills", "settings.json"].map((name) => join(user.home, ".claude", name));
  fs.mkdirSync(join(skills, "mine"), { recursive: true });
  user.setup();
  fs.rmSync(join(skills, "toolweir-mod/hooks/register.js"));
  assert.match(user.doctor(), /FAIL +mod: .*register\.js is missing/);
  user.setup();
  const enabledPlugins = { "toolweir-mod@skills-dir": false };
  fs.writeFileSync(settings, JSON.stringify({ ...JSON.parse(read(settings)), enabledPlugins }));
  assert.match(user.doctor(), /ok +mod\n.*FAIL +nothing overrides.*attached files and errors are not masked/s);
  user.setup("--remove");
  assert.deepEqual(fs.readdirSync(skills), ["mine"]);
});
