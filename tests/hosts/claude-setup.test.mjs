// The real client after `toolweir setup claude`, run in the driver's scratch home.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { drive } from "../support/client.mjs";
import { CLI, cli, fakeToken, ROOT, sample, scratch, serviceLog } from "../support/index.mjs";

const token = fakeToken();
const LOG = `${serviceLog(3000)}ERROR login failed for ${token}\n`;
const bash = (command, more) => ["Bash", { command, ...more }];

/** Sets toolweir up with an awkward home, runs the calls, and gives what the model read for each. */
function session({ settings, calls, allow = "Bash", before = "", afterSetup = "", after = "" }) {
  const [home, cwd] = [join(scratch(), "the user's state"), scratch()];
  const alias = Number(/get (\d+)/.exec(cli(["compress"], { home, cwd, input: serviceLog(400) }).stdout)[1]);
  fs.mkdirSync(join(cwd, "sub"));
  const failure = { content: [{ type: "text", text: LOG }], isError: true };
  const files = {
    log: LOG,
    token,
    "data.json": sample("json/npm-ls.json"),
    "script.json": JSON.stringify({
      pages: [[{ name: "failing" }]],
      answers: { failing: `"result":${JSON.stringify(failure)}` },
    }),
    ".toolweir.json": JSON.stringify({ exempt: { commands: ["tee -a"] } }),
  };
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(cwd, name), content);
  const named = calls(alias);
  const { results, requests } = drive({
    settings,
    cwd,
    calls: Object.values(named).map(([name, input]) => ({ name, input })),
    flags: ["--", "--allowedTools", allow],
    around: `${before}\nTOOLWEIR_HOME="${home}" node '${CLI}' setup claude --context\n${afterSetup}\n"$CLIENT" "$@"\n${after}`,
  });
  const got = Object.fromEntries(Object.keys(named).map((name, index) => [name, results[index]]));
  return { home, cwd, got, requests };
}

describe("a session", () => {
  const server = `node '${CLI}' proxy -- node '${ROOT}/tests/support/scripted-mcp.mjs' script.json`;
  const tasks = '"$TMPDIR"/claude-*/*/*/tasks';
  const wait = (file) => `until [ -e ${file} ]; do sleep 0.1; done`;
  const ownHook = { type: "command", command: `echo "my own hook saw $(wc -c < token) bytes"` };
  const { home, cwd, got, requests } = session({
    settings: { permissions: { deny: ["Bash(touch forbidden)"] }, hooks: { UserPromptSubmit: [{ hooks: [ownHook] }] } },
    allow: "Bash,Monitor,mcp__demo__failing",
    before: `"$CLIENT" mcp add --scope user demo -- ${server}`,
    after: `"$CLIENT" -p --continue /compact\n"$CLIENT" -p --continue "After the compaction."`,
    calls: (alias) => ({
      failing: bash("tee < log; sleep 0.5; (exit 3)"),
      passing: bash("tee -i < log"),
      read: bash("cat data.json"),
      exempt: bash("tee -a < data.json"),
      pipe: bash("cat token | wc -c"),
      denied: bash("touch forbidden"),
      lingering: bash(`(${wait("go")}; echo late; touch survived) & echo returned`),
      background: bash(`echo "streamed $(cat token)"; ${wait("go")}`, { run_in_background: true }),
      moved: bash(`echo "so far $(cat token)"; ${wait("go")}`, { timeout: 5000 }),
      monitor: [
        "Monitor",
        { command: `echo "watched $(cat token)"; ${wait("go")}`, description: "watch", timeout_ms: 60_000 },
      ],
      asItComes: bash(
        `until grep -qs '^streamed .REDACTED' ${tasks}/*; do sleep 0.1; done; grep -lFf token ${tasks}/* | wc -l`,
      ),
      fetch: ["mcp__toolweir__toolweir_get", { id: alias, lines: "1-2" }],
      proxied: ["mcp__demo__failing", {}],
      release: bash(`touch go; ${wait("survived")}; cd sub`),
      directory: bash("pwd"),
    }),
  });

  test("no secret reaches the model", () => assert.ok(!requests.includes(token)));

  test("a failing command is masked and compressed, with its end, its code and its original", () => {
    const { content, is_error } = got.failing;
    assert.ok(is_error && content.length < 2000, content);
    assert.match(content, /^Exit code 3\n.*ERROR login failed for \[REDACTED/s);
    assert.ok(cli(["get", /id=(\d+)/.exec(content)[1]], { home }).stdout.startsWith(serviceLog(3000)));
    assert.match(requests, /masks a credential/);
  });

  test("nothing is compressed or counted twice", () => {
    assert.equal(got.passing.content.match(/\[original: /g).length, 1);
    const stats = JSON.parse(cli(["stats", "--json"], { home }).stdout);
    const commands = stats.by_tool.Bash;
    assert.equal(commands.calls, Object.values(got).filter(({ name }) => name === "Bash").length);
    // The client would have sent 10,000 characters of the failing log, and a preview of the passing one.
    assert.ok(commands.tokens_saved > 4500 && commands.tokens_saved < 7000, JSON.stringify(commands));
  });

  test("file reads and exempt commands stay identical", () => {
    for (const name of ["read", "exempt"]) assert.equal(got[name].content, sample("json/npm-ls.json").trim());
  });

  test("pipes, deny rules, the directory and other hooks are as before", () => {
    assert.equal(got.pipe.content, String(token.length));
    assert.ok(got.denied.is_error && !fs.existsSync(join(cwd, "forbidden")));
    assert.equal(got.directory.content, join(cwd, "sub"));
    assert.ok(requests.includes(`my own hook saw ${token.length} bytes`));
  });

  test("a process that holds the pipe delays nothing, and lives on", () => {
    assert.equal(got.lingering.content, "returned");
    assert.ok(fs.existsSync(join(cwd, "survived")));
  });

  test("background, moved and watched commands are heard as they run, masked", () => {
    assert.equal(got.asItComes.content, "0");
    assert.match(got.moved.content, /^so far \[REDACTED.*moved to the background/s);
    assert.match(requests, /watched \[REDACTED/);
  });

  test("the get tool is registered, approved, and sees the same store", () => {
    assert.equal(got.fetch.content[0].text.trim(), serviceLog(2).trim());
  });

  test("the proxy filters an MCP error, which no hook can", () => {
    assert.ok(got.proxied.is_error);
    assert.match(got.proxied.content, /login failed for \[REDACTED.*\[original: /s);
  });

  test("the context block comes at the start, and after compaction with the aliases", () => {
    const sent = requests.trim().split("\n");
    assert.match(sent[0], /<context>/);
    assert.match(sent.at(-1), /After the compaction/);
    assert.match(sent.at(-1), /This session is being continued/);
    const alias = /id=(\d+)/.exec(got.failing.content)[1];
    assert.match(sent.at(-1), new RegExp(`<context>((?!</context>).)*${alias}`));
  });
});

test("with CLAUDE_CONFIG_DIR and an earlier prefix, a command that is killed keeps its output so far", () => {
  const earlier = join(scratch(), "earlier");
  fs.writeFileSync(earlier, '#!/bin/sh\nCHAINED=yes exec bash -c "$1"\n', { mode: 0o755 });
  const { got, requests } = session({
    settings: { env: { CLAUDE_CODE_SHELL_PREFIX: earlier, CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" } },
    before: `export CLAUDE_CONFIG_DIR="$HOME/my config"; mv "$HOME/.claude" "$CLAUDE_CONFIG_DIR"`,
    calls: (alias) => ({
      killed: bash(`echo "chained: $CHAINED $(cat token)"; printf 'Go on? '; sleep 60`, { timeout: 5000 }),
      fetch: ["mcp__toolweir__toolweir_get", { id: String(alias), lines: "1" }],
    }),
  });
  assert.match(got.killed.content, /timed out.*chained: yes \[REDACTED.*Go on\?/s);
  assert.equal(got.fetch.content[0].text.trim(), serviceLog(1).trim());
  assert.ok(!requests.includes(token));
});

for (const [name, settings] of Object.entries({
  "a lower bashOutputMaxChars": { bashOutputMaxChars: 8000 },
  "a higher BASH_MAX_OUTPUT_LENGTH": { env: { BASH_MAX_OUTPUT_LENGTH: "100000" } },
})) {
  test(`with ${name}, a long output keeps its end and its alias`, () => {
    const { got } = session({
      settings,
      calls: () => ({ long: bash("seq 20000 | base64 | tr A-M ' '; echo the end") }),
    });
    assert.match(got.long.content, /the end\n\[original: /);
  });
}

test("a mistake in the settings is shown to the user once, and not to the model", () => {
  const { cwd, requests } = session({
    calls: () => ({ first: bash("echo one"), second: bash("echo two") }),
    afterSetup: `echo '{ "misspelt": 1 }' > .toolweir.json`,
    after: 'cat "$HOME"/.claude/projects/*/*.jsonl > transcript',
  });
  const rows = fs.readFileSync(join(cwd, "transcript"), "utf8").split("\n");
  assert.equal(rows.filter((row) => /hook_system_message.*misspelt/.test(row)).length, 1);
  assert.doesNotMatch(requests, /misspelt/);
});
