// The real client as people run it: in its sandbox, under managed settings, after an upgrade, and with pieces gone.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { firstSetup } from "../support/claude-home.mjs";
import { drive } from "../support/client.mjs";
import { CLI, fakeToken, scratch, serviceLog } from "../support/index.mjs";

const token = fakeToken();
const SETUP = `node '${CLI}' setup claude`;
const CLIENT = '"$CLIENT" "$@"';
const KEEP_TRANSCRIPT = 'cat "$HOME/.claude"/projects/*/*.jsonl > transcript';

/** Runs commands in a folder with a long log, and gives what the model read for each. */
function session(around, commands, settings) {
  const cwd = scratch();
  fs.writeFileSync(join(cwd, "log"), `${serviceLog(3000)}ERROR login failed for ${token}\n`);
  const calls = commands.map((command) => ({ name: "Bash", input: { command } }));
  const { results, requests } = drive({ settings, cwd, calls, around: around.join("\n") });
  const read = (file) => fs.readFileSync(join(cwd, file), "utf8");
  return { got: results.map(({ content }) => content), requests, read };
}

const FAILING = "tee < log; exit 3";
const FILTERED = /^Exit code 3\n.*ERROR login failed for \[REDACTED.*\[original: /s;

test("in the sandbox a failing log keeps its end and can be fetched, and the settings cannot be changed", () => {
  const home = '"$HOME/.local/state/toolweir"';
  const { got, requests, read } = session(
    [SETUP, CLIENT, `cat ${home}/settings.json > settings || true`],
    [
      'touch "$HOME/outside"',
      FAILING,
      `toolweir get "$(ls ${home}/store/v1)" --lines 2`,
      `echo '{"redaction":false}' > ${home}/settings.json`,
      "tail -1 log; false",
    ],
    { sandbox: { enabled: true, enableWeakerNestedSandbox: true, failIfUnavailable: true } },
  );
  assert.match(got[0], /Read-only file system/);
  assert.match(got[1], FILTERED);
  assert.equal(got[2], serviceLog(2).split("\n")[1]);
  assert.doesNotMatch(read("settings"), /redaction/);
  assert.ok(!requests.includes(token));
});

test("a setup of version 1 filters from the first command after an upgrade", () => {
  const { got, requests } = session([`export CLAUDE_CONFIG_DIR='${firstSetup()}'`, CLIENT], [FAILING]);
  assert.match(got[0], FILTERED);
  assert.ok(!requests.includes(token));
});

test("a command may kill every Node, and the get tool is there from the start", () => {
  const { got, requests } = session(
    [SETUP, `NODE_OPTIONS=--no-such-option ENABLE_TOOL_SEARCH=true ${CLIENT}`],
    // The driver's own Node is the oldest.
    [`for pid in $(pgrep -x node | tail -n +2); do kill -9 $pid; done; ${FAILING}`],
  );
  assert.match(got[0], FILTERED);
  const { tools } = JSON.parse(requests.split("\n")[0]);
  assert.ok(tools.some(({ name }) => name === "ToolSearch"));
  assert.ok(tools.some(({ name, defer_loading }) => name === "mcp__toolweir__toolweir_get" && !defer_loading));
});

test("when the program has gone, commands run and the user is told", () => {
  const { got, read } = session(
    [SETUP, 'rm "$HOME/.claude/toolweir/bin/toolweir"', CLIENT, KEEP_TRANSCRIPT],
    ["echo ran"],
  );
  assert.equal(got[0], "ran");
  assert.match(read("transcript"), /hook_system_message.*nothing is masked/);
});

for (const [file, policy] of [
  ["managed-settings.json", { allowManagedHooksOnly: true }],
  ["managed-settings.d/10-hooks.json", { strictPluginOnlyCustomization: ["hooks"] }],
]) {
  const [key] = Object.keys(policy);
  test(`${key} does switch the hooks off, and doctor says so`, () => {
    // The driver's mounts are its own, so this /etc is seen by nothing else.
    const { read } = session(
      [
        'mkdir -p "$HOME/etc/claude-code/managed-settings.d"',
        `echo '${JSON.stringify(policy)}' > "$HOME/etc/claude-code/${file}"`,
        'mount -t overlay overlay -o "lowerdir=$HOME/etc:/etc" /etc',
        SETUP,
        CLIENT,
        `node '${CLI}' stats --json > stats`,
        `node '${CLI}' doctor > doctor || echo failed >> doctor`,
      ],
      ["echo ran"],
    );
    assert.equal(JSON.parse(read("stats")).calls, 0);
    assert.match(
      read("doctor"),
      new RegExp(`^FAIL .*${file} sets ${key}, so toolweir's hooks do not run.*failed\n$`, "ms"),
    );
  });
}
