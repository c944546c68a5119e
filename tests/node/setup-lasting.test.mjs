// What becomes of a setup when Node, the package or the native program changes or goes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claudeHome, copyOfPackage, firstSetup } from "../support/claude-home.mjs";
import { fakeToken, hookEvent, NATIVE, scratch } from "../support/index.mjs";

const token = fakeToken();
const START = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", source: "startup" });
const json = (path) => JSON.parse(fs.readFileSync(path, "utf8"));
const nativeIn = (cli) => join(cli, `../../native/${process.platform}-${process.arch}/toolweir`);
const startSession = (user, env) =>
  spawnSync(user.sessionStart, { env: { ...user.env, ...env }, input: START, encoding: "utf8" }).stdout;

function setUp(flags = []) {
  const file = copyOfPackage();
  const user = claudeHome({ file, home: fs.mkdtempSync(join(scratch(), "it's $HOME ")) });
  assert.equal(user.toolweir(["setup", "claude", ...flags]).status, 0);
  return { ...user, file, settings: join(user.home, ".claude/settings.json") };
}

test("it outlives the package, and puts the program on the agent's PATH", async () => {
  const user = setUp();
  fs.rmSync(join(user.file, "../../.."), { recursive: true });
  const CLAUDE_ENV_FILE = join(scratch(), "env");
  assert.equal(startSession(user, { CLAUDE_ENV_FILE }), "");
  const { output } = await user.start(`PATH=/usr/bin; . ${CLAUDE_ENV_FILE}; command -v toolweir; echo ${token}; false`)
    .ended;
  assert.equal(output.replace(/\[REDACTED.*\]/, "#"), `${user.program}\n#\n`);
});

test("a session's start says when the program has gone or is damaged", () => {
  const user = setUp();
  fs.rmSync(user.program);
  assert.match(JSON.parse(startSession(user)).systemMessage, /nothing is masked.*toolweir setup claude/);
  fs.rmSync(nativeIn(user.file));
  fs.writeFileSync(user.program, "", { mode: 0o755 });
  assert.match(JSON.parse(startSession(user)).systemMessage, /nothing is masked/);
});

test("a session's start takes over an upgraded program, and keeps the user's choices", () => {
  const user = setUp(["--no-prefix", "--context"]);
  const before = fs.readFileSync(user.settings, "utf8");
  fs.appendFileSync(nativeIn(user.file), "a later release");
  assert.equal(startSession(user), "");
  assert.ok(fs.readFileSync(user.program).equals(fs.readFileSync(nativeIn(user.file))));
  assert.equal(fs.readFileSync(user.settings, "utf8"), before);
});

test("a setup of version 1 is brought up to date by its next hook event, once, and can be removed", () => {
  for (const event of [START, JSON.stringify(hookEvent("pre-bash"))]) {
    const folder = firstSetup();
    const user = claudeHome({ env: { CLAUDE_CONFIG_DIR: folder, TOOLWEIR_HOME: "" } });
    assert.match(JSON.parse(user.toolweir(["hook"], event).stdout).systemMessage, /up to date\.$/);
    assert.equal(user.toolweir(["hook"], event).stdout, "");
    const { status, stdout } = user.toolweir(["doctor"]);
    assert.ok(status === 0 && /ok +native program\nok +shell prefix/.test(stdout), stdout);
    user.toolweir(["setup", "claude", "--remove"]);
    assert.deepEqual(json(join(folder, "settings.json")), { model: "opus" });
  }
});

test("a hook leaves alone a setup that runs another copy of the package", () => {
  const folder = firstSetup(copyOfPackage());
  assert.equal(claudeHome({ env: { CLAUDE_CONFIG_DIR: folder } }).toolweir(["hook"], START).stdout, "");
  assert.equal(json(join(folder, "toolweir/setup.json")).version, 1);
});

test("with no program for the platform, Node serves, setup and doctor say what is missing, and cargo's is found", () => {
  const file = copyOfPackage();
  fs.rmSync(nativeIn(file));
  const user = claudeHome({ file });
  const lack = /no shell prefix.*cargo install/;
  assert.match(user.toolweir(["setup", "claude"]).stderr, lack);
  const settings = () => json(join(user.home, ".claude/settings.json"));
  assert.deepEqual(
    settings().hooks.SessionStart.flatMap(({ hooks }) => hooks[0].args),
    [file, "hook"],
  );
  assert.equal(settings().env.CLAUDE_CODE_SHELL_PREFIX, undefined);
  const { status, stdout } = user.toolweir(["doctor"]);
  assert.ok(status === 0 && lack.test(stdout), stdout);
  const ran = user.toolweir(["run", "--", "sh", "-c", `echo ${token} >&2; exit 3`]);
  assert.deepEqual([ran.status, ran.stdout.slice(0, 9)], [3, "[REDACTED"]);

  fs.cpSync(NATIVE, join(user.home, ".cargo/bin/toolweir"));
  assert.doesNotMatch(user.toolweir(["setup", "claude"]).stderr, lack);
  assert.deepEqual(settings().hooks.PostToolUse, [
    { hooks: [{ type: "command", command: user.program, args: ["hook"] }] },
  ]);
  assert.equal(settings().env.CLAUDE_CODE_SHELL_PREFIX, user.prefix);
});
