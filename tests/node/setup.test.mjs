import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claudeHome, copyOfPackage } from "../support/claude-home.mjs";
import { fakeToken, NATIVE, scratch } from "../support/index.mjs";

const OWN = {
  model: "opus",
  sandbox: { filesystem: { allowWrite: ["/mine"] } },
  env: { API_TOKEN: fakeToken(), CLAUDE_CODE_SHELL_PREFIX: "/usr/bin/env" },
  permissions: { allow: ["Bash(npm test)"], deny: ["Read(.env)"] },
  hooks: { PostToolUse: [{ matcher: "Edit", hooks: [{ type: "command", command: "prettier" }] }], Stop: [] },
};

function userWith(text, options) {
  const user = claudeHome(options);
  const [settings, servers] = [join(user.home, ".claude/settings.json"), join(user.home, ".claude.json")];
  if (text !== undefined) {
    fs.mkdirSync(join(user.home, ".claude"), { recursive: true });
    fs.writeFileSync(settings, text);
  }
  return { ...user, settings, servers, setup: (...flags) => user.toolweir(["setup", "claude", ...flags]) };
}

const read = (path) => fs.readFileSync(path, "utf8");
const json = (path) => JSON.parse(read(path).trim());

test("it adds hooks in exec form, the prefix, one approval and the server, and keeps all else", () => {
  const user = userWith(JSON.stringify(OWN, null, 2));
  fs.writeFileSync(user.servers, '{\n  "id": 12345678901234567890,\n  "mcpServers": {"other": {"command": "x"}}\n}');
  const { status, stdout } = user.setup();
  assert.equal(status, 0);
  assert.ok(!stdout.includes(OWN.env.API_TOKEN));
  const { model, env, permissions, hooks } = json(user.settings);
  assert.ok(fs.readFileSync(user.program).equals(fs.readFileSync(NATIVE)));
  assert.equal(model, "opus");
  assert.deepEqual(hooks.PostToolUse, [
    ...OWN.hooks.PostToolUse,
    { hooks: [{ type: "command", command: user.program, args: ["hook"] }] },
  ]);
  assert.deepEqual(permissions, { ...OWN.permissions, allow: ["Bash(npm test)", "mcp__toolweir__toolweir_get"] });
  const { TOOLWEIR_HOME } = user.env;
  const added = { CLAUDE_CODE_SHELL_PREFIX: user.prefix, CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: "0", TOOLWEIR_HOME };
  assert.deepEqual(json(user.settings).sandbox.filesystem.allowWrite, ["/mine", TOOLWEIR_HOME]);
  assert.deepEqual(env, { ...OWN.env, ...added });
  assert.deepEqual(json(user.servers).mcpServers, {
    other: { command: join(user.home, ".claude/toolweir/mcp-proxy"), args: ["x"] },
    toolweir: { type: "stdio", command: user.program, args: ["mcp"], env: { TOOLWEIR_HOME } },
  });
  assert.match(read(user.servers), /12345678901234567890/);
});

test("in any style of file, a second run changes nothing and --remove gives back the very bytes", () => {
  const styles = [
    `\ufeff${JSON.stringify(OWN, null, "\t").replaceAll("\n", "\r\n")}\r\n`,
    JSON.stringify(OWN),
    '{\n    "permissions": { "allow": ["a", "mcp__toolweir__toolweir_get"] },\n\n    "env": {}\n}\n',
    "{}",
  ];
  for (const text of styles) {
    const user = userWith(text);
    assert.equal(user.setup("--context").status, 0);
    const once = read(user.settings);
    assert.equal(json(user.settings).env.TOOLWEIR_CONTEXT, "true");
    if (text.includes("\r"))
      assert.equal(once, `\ufeff${JSON.stringify(json(user.settings), null, "\t").replaceAll("\n", "\r\n")}\r\n`);
    assert.match(user.setup().stderr, /nothing to change/);
    assert.equal(read(user.settings), once);
    assert.equal(user.setup("--remove").status, 0);
    assert.equal(read(user.settings), text);
    assert.ok(!fs.existsSync(user.servers));
    assert.match(user.setup("--remove").stderr, /nothing to remove/);
  }
});

test("the user's own time for moving MCP calls to the background stays, and doctor says what it costs", () => {
  const user = userWith(JSON.stringify({ env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: "60000" } }));
  user.setup();
  assert.equal(json(user.settings).env.CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS, "60000");
  assert.match(user.toolweir(["doctor"]).stdout, /^note .*slow MCP call is not filtered/m);
});

test("--remove keeps what was added since", () => {
  const user = userWith(undefined, { env: { TOOLWEIR_HOME: "" } });
  user.setup();
  const settings = json(user.settings);
  assert.deepEqual(Object.keys(settings.env), ["CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS", "CLAUDE_CODE_SHELL_PREFIX"]);
  const mine = { type: "command", command: "mine" };
  settings.hooks.Stop[0].hooks.push(mine);
  settings.env.CLAUDE_CODE_SHELL_PREFIX = "/newer";
  fs.writeFileSync(user.settings, JSON.stringify(settings, null, 2));
  user.setup("--remove");
  assert.deepEqual(json(user.settings), {
    hooks: { Stop: [{ hooks: [mine] }] },
    env: { CLAUDE_CODE_SHELL_PREFIX: "/newer" },
  });
});

test("--dry-run shows the changes and makes none", () => {
  const user = userWith();
  const { stdout } = user.setup("--dry-run");
  assert.match(stdout, /\+ hooks\.PostToolUse\[0\] = .*"hook"/);
  assert.deepEqual(fs.readdirSync(user.home), []);
  assert.equal(user.setup().stdout, stdout);
});

test("a file that it cannot use is left alone, and so is everything else", () => {
  for (const [text, problem] of [
    [`{"env": {"A": "${OWN.env.API_TOKEN}",}}`, /not valid JSON/],
    ["// mine\n{}", /not valid JSON/],
    ["[]", /expected a JSON object/],
    ['{"hooks": {"Stop": "x"}}', /hooks\.Stop: expected a list/],
  ]) {
    const user = userWith(text);
    const { status, stderr } = user.setup();
    assert.equal(status, 1);
    assert.match(stderr, problem);
    assert.ok(stderr.includes(user.settings) && !stderr.includes("ghp_"));
    assert.equal(read(user.settings), text);
    assert.deepEqual(fs.readdirSync(user.home, { recursive: true }), [".claude", ".claude/settings.json"]);
  }
  assert.match(userWith().toolweir(["setup", "cursor"]).stderr, /only for claude/);
});

test("it follows CLAUDE_CONFIG_DIR and a link, and keeps the file's mode", () => {
  const [folder, real] = [scratch(), join(scratch(), "dotfiles.json")];
  fs.writeFileSync(real, "{}\n", { mode: 0o640 });
  fs.symlinkSync(real, join(folder, "settings.json"));
  const user = userWith(undefined, { env: { CLAUDE_CONFIG_DIR: folder } });
  user.setup();
  assert.ok(fs.lstatSync(join(folder, "settings.json")).isSymbolicLink());
  assert.equal(fs.statSync(real).mode & 0o777, 0o640);
  assert.ok(json(real).hooks && json(join(folder, ".claude.json")).mcpServers.toolweir);
  assert.deepEqual(fs.readdirSync(user.home), []);
});

test("run from an npx cache into an awkward home, it outlives the cache", async () => {
  const home = join(scratch(), `O'Neil "the" $user`);
  const cache = join(home, ".npm/_npx");
  const packages = join(cache, "0123abcd/node_modules");
  const user = userWith(undefined, { home, file: copyOfPackage(packages) });
  assert.equal(user.setup().status, 0);
  assert.match(user.setup().stderr, /nothing to change/);
  fs.rmSync(cache, { recursive: true });
  for (const file of [user.settings, user.servers, user.prefix, user.sessionStart])
    assert.doesNotMatch(read(file), /_npx/);
  const { status, stdout } = claudeHome({ home }).toolweir(["doctor"]);
  assert.equal(status, 0, stdout);
  assert.match(stdout, /ok +shell prefix/);
});

test("doctor names each broken piece, and setup mends them", () => {
  const user = userWith();
  const failures = () => {
    const { status, stdout } = user.toolweir(["doctor"]);
    const names = [...stdout.matchAll(/^FAIL +([^:]+)/gm)].map(([, name]) => name);
    assert.equal(status, names.length > 0 ? 1 : 0);
    return names;
  };
  assert.deepEqual(failures(), ["hooks", "MCP server", "approval of the get tool"]);
  user.setup();
  fs.rmSync(user.program);
  assert.deepEqual(failures(), ["hooks", "native program", "shell prefix", "MCP server"]);
  user.setup();
  fs.writeFileSync(user.servers, read(user.servers).replace(user.env.TOOLWEIR_HOME, scratch()));
  fs.writeFileSync(user.settings, JSON.stringify({ ...json(user.settings), sandbox: {} }));
  assert.deepEqual(failures(), ["store in the sandbox", "MCP server"]);
  user.setup();
  assert.deepEqual(failures(), []);
  assert.equal(JSON.parse(user.toolweir(["stats", "--json"]).stdout).calls, 0);
  fs.writeFileSync(user.settings, JSON.stringify({ ...json(user.settings), bashOutputMaxChars: 8000 }));
  assert.deepEqual(failures(), ["budget for a command's output"]);
  user.setup();
  assert.deepEqual(failures(), []);
  fs.writeFileSync(user.settings, JSON.stringify({ ...json(user.settings), disableAllHooks: true }));
  assert.deepEqual(failures(), ["nothing overrides the setup"]);
});
