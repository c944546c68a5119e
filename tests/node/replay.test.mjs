// `toolweir replay` on transcripts in the form that Claude Code writes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { CLI, cli, fakeToken, isolated, sample, scratch } from "../support/index.mjs";

const token = fakeToken();
const RUN = sample("test/pytest-verbose-fail.txt");
const SOURCE = Array.from({ length: 900 }, (_, n) => `export const rate${n} = ${n} * base;`).join("\n");

/** The two rows of a call. */
function call(id, name, input, shown, response) {
  const result = { type: "tool_result", tool_use_id: id, content: shown, is_error: !response };
  return [
    { type: "assistant", message: { content: [{ type: "tool_use", id, name, input }] } },
    { type: "user", message: { content: [result] }, toolUseResult: response },
  ];
}
const passing = (id, command, stdout) => call(id, "Bash", { command }, stdout, { stdout, stderr: "" });
const failing = (id) => call(id, "Bash", { command: "cd api && python -m pytest -v" }, `Exit code 1\n${RUN}`);
const text = (rows, sessionId = "s") => rows.map((row) => `${JSON.stringify({ ...row, sessionId })}\n`).join("");

const ROWS = [
  { type: "user", message: { content: "Mend the tests." } },
  ...failing("a"),
  ...passing("b", `deploy --key ${token} \x1b[2J`, `signed in with ${fakeToken()}`),
  ...call("c", "Read", { file_path: "/srv/rates.js" }, SOURCE, { type: "text", file: { content: SOURCE } }),
  ...call("d", "Edit", { file_path: "/srv/.env" }, "Updated.", { originalFile: `KEY=${token}` }),
];

function written(files, folder = scratch()) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), content);
  }
  return folder;
}

const figures = (files) => JSON.parse(cli(["replay", "--json", written(files)]).stdout);

test("it reads the client's own transcripts, shows no credential and changes nothing", () => {
  const home = written({ ".claude/projects/-srv/s.jsonl": text(ROWS), ".claude/projects/-srv/notes.md": "no" });
  const listing = () =>
    fs.readdirSync(home, { recursive: true }).map((name) => [name, fs.statSync(join(home, name)).mtimeMs]);
  const before = listing();
  const { status, stdout, stderr } = cli(["replay"], { home });
  assert.deepEqual([status, stderr, listing()], [0, "", before]);
  assert.match(
    stdout,
    /^In 4 calls of 1 transcript, toolweir would have saved [\d,]+ tokens \([\d.]+%\) and put 1 mask /,
  );
  assert.match(stdout, /^Bash +2 .*% {2,}1$/m);
  assert.match(stdout, /^pytest +1 .* [5-9]\d\.\d% +0$/m);
  assert.match(stdout, /leaves alone, in tokens:\n +[\d,]+ {2}Read \/srv\/rates\.js\n/);
  assert.ok(!stdout.includes(token.slice(4, 20)) && !stdout.includes("\x1b"), stdout);
});

test("a repeat saves more, unless the history was compacted in between", () => {
  const saved = (between) => figures({ "s.jsonl": text([...failing("a"), ...between, ...failing("b")]) }).tokens_saved;
  const once = figures({ "s.jsonl": text(failing("a")) }).tokens_saved;
  assert.ok(saved([]) > 2 * once);
  assert.equal(saved([{ type: "system", subtype: "compact_boundary" }]), 2 * once);
});

test("a call counts once, though a resumed conversation holds it again", () => {
  const found = figures({ "s.jsonl": text(ROWS), "t.jsonl": text([...ROWS, ...failing("e")], "t") });
  assert.deepEqual([found.transcripts, found.calls, found.by_command.pytest.calls], [2, 5, 2]);
});

test("a byte order mark, CRLF and blank lines change nothing, and a cut line is counted", () => {
  const saved = `\ufeff${text(ROWS).replaceAll("\n", "\r\n\r\n")}{"type":"user","sessionId":"s","mess`;
  assert.deepEqual(figures({ "s.jsonl": saved }), { ...figures({ "s.jsonl": text(ROWS) }), lines_skipped: 1 });
});

test("what is no transcript is named with the cause", () => {
  const folder = written({ "a.jsonl": "hello\n", "b.jsonl": Buffer.from(text(ROWS), "utf16le") });
  const { status, stderr } = cli(["replay", folder]);
  assert.equal(status, 1);
  assert.match(stderr, /a\.jsonl: it is not an agent's transcript/);
  assert.match(stderr, /b\.jsonl: it is not UTF-8/);
  assert.match(cli(["replay"]).stderr, /there is no transcript .* in .*\.claude.projects, /);
  assert.match(cli(["replay", "missing"]).stderr, /no such file.*missing/);
});

test("the user's own filters count", () => {
  const noise = Array.from({ length: 50 }, (_, n) => `~ crate ${"abcdefghij"[n % 10].repeat(n)} is in step\n`).join("");
  const home = written({ "s.jsonl": text(passing("a", "depot sync", `${noise}done`)) });
  const saved = () => JSON.parse(cli(["replay", "--json", "s.jsonl"], { home }).stdout).tokens_saved;
  assert.equal(saved(), 0);
  written({ ".toolweir.json": JSON.stringify({ filters: [{ commands: ["depot"], fold: ["^~ "] }] }) }, home);
  assert.ok(saved() > 300);
});

test("a terminal gets a progress bar, which is gone before the figures", () => {
  const home = written({ "s.jsonl": text(ROWS) });
  const inTerminal = ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", process.execPath, CLI, "replay", "s.jsonl"];
  const { stdout } = spawnSync("python3", inTerminal, { cwd: home, env: isolated(home), encoding: "utf8" });
  assert.match(stdout, /\[[#-]{30}\] \d+% {2}transcript 1 of 1\r.\[KIn 4 calls/);
});
