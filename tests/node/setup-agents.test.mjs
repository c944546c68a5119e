// What `setup` does to the files of the agents besides Claude Code, and to a project's.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { agentHome, fakeKey, NAMES } from "../support/agents.mjs";
import { copyOfPackage } from "../support/claude-home.mjs";
import { CLI, ROOT, textsUnder } from "../support/index.mjs";

const filesOf = (folder) =>
  Object.fromEntries(textsUnder(folder).map(([path, text]) => [relative(folder, path), text]));
const withoutOurs = (files) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !path.includes("/toolweir/")));
const toml = (text) => getStaticTOMLValue(parseTOML(text.replace(/^\ufeff/, "")));

const GEMINI = `// Mine.
{
	"theme": "dark", // at night
	"hooks": {
		/* none yet */
	},
	"mcpServers": { "db": { "command": "db" } } // last
}
`;

/** The same settings, as people write them. */
const CODEX = {
  tables: `# Mine.
model = "gpt" # the best

[shell_environment_policy]
inherit = "core"

[shell_environment_policy.set]
BASH_ENV = "/srv/env" # mine

[sandbox_workspace_write]
writable_roots = [
  "/srv", # data
]

[mcp_servers.db]
command = "db"
args = ["--ro"]

[mcp_servers.db.env]
A = "1"
`,
  inline: `shell_environment_policy = { set = { BASH_ENV = "/srv/env" } }
sandbox_workspace_write = { writable_roots = ["/srv"] }
mcp_servers = { db = { command = "db", args = ["--ro"] } }`,
  dotted: `\ufeffshell_environment_policy.set.BASH_ENV = "/srv/env"\r
sandbox_workspace_write.writable_roots = ["/srv"]\r
[mcp_servers]\r
db.command = "db"\r
db.args = ["--ro"]\r
`,
};

for (const name of NAMES) {
  test(`${name}: a dry run changes nothing, a second run has nothing to do, and --remove gives the home back`, () => {
    const servers = {
      mcpServers: {
        db: { type: "local", command: "db", args: ["--ro"] },
        far: { type: "http", url: "http://localhost" },
      },
    };
    const user = agentHome({
      ".gemini/settings.json": GEMINI,
      ".codex/config.toml": CODEX.tables,
      ".copilot/mcp-config.json": servers,
    });
    const before = filesOf(user.home);
    const dry = user.toolweir(["setup", name, "--dry-run"]);
    assert.deepEqual(filesOf(user.home), before);
    assert.equal(user.toolweir(["setup", name]).stdout, dry.stdout);
    assert.match(user.toolweir(["setup", name]).stderr, /nothing to change/);
    assert.match(user.toolweir(["setup", name, "--update"]).stderr, /nothing to change/);
    assert.match(user.toolweir(["setup"]).stdout, new RegExp(`toolweir setup ${name} +\\(already set up\\)`));
    assert.equal(user.toolweir(["setup", name, "--remove"]).status, 0);
    assert.deepEqual(withoutOurs(filesOf(user.home)), before);
    assert.match(user.toolweir(["setup", name, "--remove"]).stderr, /nothing to remove/);
  });

  test(`${name}: doctor names a piece that has gone, and setup mends it`, () => {
    const user = agentHome();
    const [launcher] = user.toolweir(["setup", name]).stdout.match(/^.*\/toolweir\/run$/m);
    fs.rmSync(launcher);
    assert.match(user.toolweir(["doctor"]).stdout, /FAIL .*missing or out of date: .*\/run$/m);
    user.toolweir(["setup", name]);
    assert.doesNotMatch(user.toolweir(["doctor", name]).stdout, /FAIL(?!.*not trusted)/);
    user.toolweir(["setup", name, "--remove"]);
    assert.deepEqual(withoutOurs(filesOf(user.home)), {});
  });
}

for (const name of ["claude", ...NAMES]) {
  test(`${name}: a project's files name no machine, and tell a teammate without toolweir once`, () => {
    const user = agentHome({ "project/.git/HEAD": "" });
    const [launcher] = user.toolweir(["setup", name, "--project"]).stdout.match(/^.*\/toolweir\/run$/m);
    for (const [path, text] of textsUnder(user.project))
      assert.ok(![user.home, ROOT, process.execPath].some((it) => text.includes(it)), path);
    const say = (mode) =>
      spawnSync("/bin/sh", [launcher, mode], { env: { HOME: user.home, PATH: "/bin" }, input: "{}", encoding: "utf8" });
    assert.match(
      JSON.stringify(JSON.parse(say("start").stdout)),
      new RegExp(`not installed here.*toolweir setup ${name}`),
    );
    assert.deepEqual(
      ["hook", "result"].map(say).map(({ status, stdout, stderr }) => status + stdout + stderr),
      ["0", "0"],
    );

    // The user's own setup then has the events to itself.
    user.toolweir(["setup", name]);
    assert.equal(say("start").stdout, "");
    user.toolweir(["setup", name, "--project", "--remove"]);
    assert.deepEqual(fs.readdirSync(user.project), [".git"]);
  });
}

for (const [form, text] of Object.entries(CODEX)) {
  test(`Codex's settings as ${form} keep their values, and their bytes come back`, () => {
    const user = agentHome({ ".codex/config.toml": text });
    assert.equal(user.toolweir(["setup", "codex"]).status, 0);
    const { shell_environment_policy, sandbox_workspace_write, mcp_servers } = toml(user.read(".codex/config.toml"));
    assert.match(shell_environment_policy.set.BASH_ENV, /toolweir\/bash-env$/);
    assert.match(user.read(".codex/toolweir/bash-env"), /export BASH_ENV='\/srv\/env'/);
    assert.deepEqual(
      [sandbox_workspace_write.writable_roots.length, mcp_servers.db.args, mcp_servers.toolweir.args],
      [4, ["db", "--ro"], ["mcp"]],
    );
    assert.match(user.toolweir(["setup", "codex"]).stderr, /nothing to change/);
    user.toolweir(["setup", "codex", "--no-prefix", "--no-proxy"]);
    assert.doesNotMatch(user.read(".codex/config.toml"), /bash-env|mcp-proxy|journal/);
    user.toolweir(["setup", "codex", "--remove"]);
    assert.equal(user.read(".codex/config.toml"), text);
  });
}

test("what the user has added since stays, comments too", () => {
  const user = agentHome();
  user.toolweir(["setup", "gemini"]);
  const own = '{ "type": "command", "command": "mine" }, // mine\n';
  user.write(
    ".gemini/settings.json",
    user.read(".gemini/settings.json").replace(/"AfterTool": \[\s*{\s*"hooks": \[/, (start) => start + own),
  );
  user.toolweir(["setup", "gemini", "--remove"]);
  const left = user.read(".gemini/settings.json");
  assert.deepEqual(JSON.parse(left.replace("// mine", "")), {
    hooks: { AfterTool: [{ hooks: [{ type: "command", command: "mine" }] }] },
  });
  assert.match(left, /\/\/ mine/);
});

test("Codex's setup takes no file of its own for the user's, and moves none of the user's hooks", () => {
  const user = agentHome();
  user.toolweir(["setup", "codex"]);
  Object.assign(user.env, toml(user.read(".codex/config.toml")).shell_environment_policy.set);
  assert.match(user.toolweir(["setup", "codex"]).stderr, /nothing to change/);

  const [{ hooks }, own] = [
    JSON.parse(user.read(".codex/hooks.json")),
    { hooks: [{ type: "command", command: "mine" }] },
  ];
  hooks.PreToolUse.push(own);
  user.write(".codex/hooks.json", { hooks });
  user.toolweir(["setup", "codex", "--remove"]);
  assert.deepEqual(JSON.parse(user.read(".codex/hooks.json")), { hooks: { PreToolUse: [{ hooks: [] }, own] } });
});

test("a file that cannot be parsed stops everything, and is not quoted", () => {
  const key = fakeKey();
  const broken = {
    gemini: [".gemini/settings.json", `{ "a": ${key} }`],
    codex: [".codex/config.toml", `a = ${key}`],
    copilot: [".copilot/mcp-config.json", "[]"],
  };
  for (const [name, [file, text]] of Object.entries(broken)) {
    const user = agentHome({ [file]: text });
    const { status, stderr } = user.toolweir(["setup", name]);
    assert.deepEqual([status, filesOf(user.home)], [1, { [file]: text }]);
    assert.ok(stderr.includes(file) && stderr.includes("left as it is") && !stderr.includes(key), stderr);
  }
});

test("a project's root is its repository's, which is neither the home nor an empty .git", () => {
  const user = agentHome({ ".git/HEAD": "", "project/.git/info/exclude": "", "project/app/a": "" });
  const options = { env: user.env, cwd: join(user.project, "app"), encoding: "utf8" };
  const first = () =>
    spawnSync(process.execPath, [CLI, "setup", "pi", "--project", "--dry-run"], options).stdout.split("\n")[0];
  assert.equal(first(), join(user.project, "app/.pi/toolweir/run"));
  user.write("project/.git/HEAD", "");
  assert.equal(first(), join(user.project, ".pi/toolweir/run"));
});

test("a bare setup lists the agents that it finds, and an unknown one is refused", () => {
  const user = agentHome({ ".pi/agent/settings.json": {}, "bin/codex": "" });
  user.env.PATH = join(user.home, "bin");
  assert.deepEqual(user.toolweir(["setup"]).stdout.match(/toolweir setup \w+/g), [
    "toolweir setup pi",
    "toolweir setup codex",
  ]);
  assert.match(user.toolweir(["setup", "vim"]).stderr, /no setup for "vim", only for claude, opencode/);
});

test("without its program the launcher uses Node, a session's start takes an upgrade, and with nothing left it says so", () => {
  const [user, cli, key] = [agentHome(), copyOfPackage(), fakeKey()];
  spawnSync(process.execPath, [cli, "setup", "pi"], { env: user.env });
  const [launcher, program] = ["run", "bin/toolweir"].map((name) => join(user.home, ".pi/agent/toolweir", name));
  const event = JSON.stringify({ type: "tool_result", toolName: "bash", content: [{ type: "text", text: key }] });
  const say = (mode, input = "{}") => spawnSync(launcher, [mode], { env: user.env, input, encoding: "utf8" }).stdout;
  const whole = fs.readFileSync(program);
  fs.writeFileSync(program, "");
  assert.match(say("result", event), /\[REDACTED:/);
  assert.deepEqual([say("start"), fs.readFileSync(program).equals(whole)], ["", true]);
  for (const path of [program, cli]) fs.rmSync(path);
  assert.match(JSON.parse(say("start")).notice, /has gone.*toolweir setup pi/);
});

test("version 1 of a setup's record is undone", () => {
  const user = agentHome();
  fs.cpSync(join(ROOT, "tests/formats/agent-setup-v1"), join(user.home, ".codex"), { recursive: true });
  assert.equal(user.toolweir(["setup", "codex", "--remove"]).status, 0);
  assert.deepEqual(withoutOurs(filesOf(user.home)), {
    ".codex/config.toml": '[shell_environment_policy.set]\nBASH_ENV = "/srv/env"\n',
  });
});
