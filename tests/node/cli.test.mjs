import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { text as collect } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  CLI,
  cli,
  fakePassword,
  fakeToken,
  hookEvent,
  isolated,
  ROOT,
  sample,
  scratch,
  serviceLog,
} from "../support/index.mjs";

const aliasIn = (text) => /\d{9,15}/.exec(text.split("\n").at(-1))[0];
const filesUnder = (home) => fs.readdirSync(home, { recursive: true }).map((name) => join(home, name));

test("--version and --help", () => {
  assert.equal(cli(["--version"]).stdout.trim(), JSON.parse(fs.readFileSync(join(ROOT, "package.json"))).version);
  assert.match(cli(["--help"]).stdout, /compress.*redact.*expand.*run.*get.*hook.*serve/s);
});

test("compress, get and purge, with private files that hold no secret", () => {
  const [home, password] = [scratch(), fakePassword()];
  const input = `${serviceLog(300)}2026-01-05T01:00:00Z ERROR password=${password}\n`;
  const { status, stdout, stderr } = cli(["compress"], { home, input });
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(stdout, /toolweir get \d+/);
  const alias = aliasIn(stdout);
  assert.equal(cli(["get", alias], { home }).stdout, cli(["redact"], { input }).stdout);
  assert.equal(cli(["get", alias, "--lines", "1-2"], { home }).stdout, serviceLog(2));
  assert.match(cli(["get", alias, "--grep", "ERROR"], { home }).stdout, /^301:.*\[REDACTED:/m);
  for (const path of filesUnder(home)) {
    const stats = fs.statSync(path);
    assert.equal(stats.mode & 0o077, 0, path);
    assert.ok(stats.isDirectory() || !fs.readFileSync(path, "utf8").includes(password), path);
  }
  assert.equal(cli(["purge", alias], { home }).status, 0);
  assert.match(cli(["get", alias], { home }).stderr, /no original has the alias/);
  cli(["compress"], { home, input });
  assert.equal(cli(["purge"], { home }).status, 0);
  assert.deepEqual(
    filesUnder(home).filter((path) => fs.statSync(path).isFile() && fs.statSync(path).size > 0),
    [],
  );
});

test("purge works in spite of broken settings", () => {
  const home = scratch();
  const alias = aliasIn(cli(["compress"], { home, input: serviceLog(300) }).stdout);
  fs.writeFileSync(join(home, "settings.json"), "{");
  const { status, stderr } = cli(["purge"], { home });
  assert.equal(status, 0);
  assert.match(stderr, /settings\.json: not valid JSON/);
  assert.ok(!filesUnder(home).some((path) => path.endsWith(alias)));
});

test("compress takes a file and its flags, and expand reverses it", () => {
  const file = (name) => join(ROOT, "tests/corpus", name);
  const result = (...words) => JSON.parse(cli(["compress", "--json", ...words]).stdout);
  assert.ok(result("--max-tokens", "200", file("log/postgres.txt")).compressed_tokens <= 200);
  assert.equal(result("--lossless", file("log/postgres.txt")).alias, null);
  assert.equal(cli(["compress", file("keep/stock-py.txt")]).stdout, sample("keep/stock-py.txt"));
  const expanded = cli(["expand"], { input: result(file("json/npm-ls.json")).compressed }).stdout;
  assert.deepEqual(JSON.parse(expanded), JSON.parse(sample("json/npm-ls.json")));
});

test("bad input gets a message on stderr and a failing exit code", () => {
  const huge = join(scratch(), "huge");
  fs.writeFileSync(huge, "");
  fs.truncateSync(huge, 2 ** 33);
  for (const [words, message, input] of [
    [["compress", huge], /larger than the limit/],
    [["compress"], /larger than the limit/, Buffer.alloc(2 ** 25 + 1)],
    [["compress", "missing.txt"], /no such file.*missing\.txt/],
    [["redact", "missing.txt"], /no such file.*missing\.txt/],
    [["compress", "--max-tokens", "many"], /whole number/],
    [["expand"], /not valid JSON/, "{"],
    [["get", "abc"], /alias: expected/],
    [["purge", "0x10"], /alias: expected/],
    [["purge", ""], /alias: expected/],
    [["get", "1", "--lines", "9-2"], /lines: expected/],
    [["compres"], /unknown command/],
  ]) {
    const { status, stdout, stderr } = cli(words, { input });
    assert.deepEqual([status, stdout], [1, ""], words.join(" "));
    assert.match(stderr, message);
  }
});

test("bytes that are not UTF-8 are decoded lossily, and still masked", () => {
  const input = Buffer.concat([Buffer.from([0x63, 0xe9, 0x20]), Buffer.from(fakeToken())]);
  for (const command of ["compress", "redact"]) assert.match(cli([command], { input }).stdout, /^c\ufffd \[REDACTED:/);
});

test("explain says why, and prints no value", () => {
  const password = fakePassword();
  const input = `DB_PASSWORD=${password}\ntoken: $CI_TOKEN\n`;
  const { status, stdout } = cli(["explain"], { input });
  assert.equal(status, 0);
  assert.match(stdout, /^1:13 masked \(password\): .*dotenv.*\n2:8 left \(token\): it refers to a variable.*\n$/);
  const json = cli(["explain", "--json"], { input }).stdout;
  assert.deepEqual(
    JSON.parse(json).map(({ masked }) => masked),
    [true, false],
  );
  assert.ok(!(stdout + json).includes(password));
  assert.match(cli(["explain"], { input: "hello\n" }).stdout, /^Nothing here/);
});

test("a store that cannot be written means lossless steps only", () => {
  const home = scratch();
  fs.writeFileSync(join(home, "store"), "a file in the way");
  assert.equal(cli(["compress"], { home, input: serviceLog(300) }).stdout, serviceLog(300));
});

test("redact prints each line as it comes, and masks the environment's secrets", async () => {
  const secret = fakePassword();
  const child = spawn(process.execPath, [CLI, "redact"], { env: isolated(scratch(), { SHOP_API_KEY: secret }) });
  child.stdin.write(`sent ${secret}\n`);
  assert.match(String((await once(child.stdout, "data"))[0]), /^sent \[REDACTED:[\w-]+\]\n$/);
  child.stdin.end();
  assert.deepEqual(await once(child, "exit"), [0, null]);
});

test("run merges the streams in order, masks them, and keeps the exit code and stdin", () => {
  const script = 'echo one; echo two >/dev/stderr; cat; echo "$1" >&2; exit 7';
  const { status, stdout } = cli(["run", "--", "sh", "-c", script, "sh", fakeToken()], { input: "three\n" });
  assert.equal(status, 7);
  assert.match(stdout, /^one\ntwo\nthree\n\[REDACTED:[\w-]+\]\n$/);
  assert.equal(cli(["run", "echo", "$HOME; --help", "--lossless"]).stdout, "$HOME; --help --lossless\n");
  assert.equal(cli(["run", "--", "sh", "-c", "kill -9 $$"]).status, 137);
  const missing = cli(["run", "--", "no-such-program"]);
  assert.deepEqual([missing.status, missing.stderr], [127, "toolweir: no-such-program: command not found\n"]);
});

test("run forwards a signal, and prints the output so far", async () => {
  const home = scratch();
  const script = "trap 'echo stopped; exit 9' TERM; echo started; touch ready; while :; do sleep 0.05; done";
  const child = spawn(process.execPath, [CLI, "run", "--", "sh", "-c", script], { cwd: home, env: isolated(home) });
  const ended = Promise.all([collect(child.stdout), once(child, "exit")]);
  while (!fs.existsSync(join(home, "ready"))) await sleep(20);
  child.kill("SIGTERM");
  assert.deepEqual(await ended, ["started\nstopped\n", [9, null]]);
});

test("run returns when the command does, and what that left running lives on", async () => {
  const home = scratch();
  const script = "(while [ ! -e go ]; do sleep 0.05; done; echo late; touch lived) & echo now";
  assert.equal(cli(["run", "--", "sh", "-c", script], { home }).stdout, "now\n");
  fs.writeFileSync(join(home, "go"), "");
  for (let tries = 0; tries < 600 && !fs.existsSync(join(home, "lived")); tries++) await sleep(50);
  assert.ok(fs.existsSync(join(home, "lived")));
});

test("run gives the redacted ends of an output past the limit, and records the call", () => {
  const home = scratch();
  const script = 'echo "first $1"; yes a line | head -c 40000000; echo; echo "last $1"; exit 3';
  const { status, stdout } = cli(["run", "--", "sh", "-c", script, "sh", fakeToken()], { home });
  assert.equal(status, 3);
  assert.equal(JSON.parse(cli(["stats", "--json"], { home }).stdout).calls, 1);
  assert.match(stdout, /^first \[REDACTED:.*too large for toolweir.*\nlast \[REDACTED:[\w#-]+\]\n$/s);
  assert.ok(stdout.length < 10_000);
});

test("hook never fails a tool call", () => {
  for (const input of ["", "not json", "[]", '{"tool_response":', Buffer.from([0xff, 0xfe, 0])]) {
    assert.deepEqual(cli(["hook"], { input }), { status: 0, stdout: "", stderr: "" });
  }
});

/** A persisted-output event whose file is real. */
function persisted(write) {
  const event = JSON.parse(JSON.stringify(hookEvent("post-bash-persisted")).replaceAll("/home/dev", scratch()));
  const path = event.tool_response.persistedOutputPath;
  fs.mkdirSync(join(path, ".."), { recursive: true });
  write(path);
  return JSON.stringify(event);
}

const stdoutOf = ({ stdout }) => JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.stdout;

test("hook compresses the whole of a persisted output, and get brings it back", () => {
  const [home, whole] = [scratch(), `${serviceLog(3000)}2026-01-05T01:00:00Z FATAL the end\n`];
  const shown = stdoutOf(cli(["hook"], { home, input: persisted((path) => fs.writeFileSync(path, whole)) }));
  assert.match(shown, /FATAL the end/);
  assert.equal(cli(["get", aliasIn(shown)], { home }).stdout, whole);
});

test("hook gives the redacted ends of a file or an event past the limit", () => {
  const huge = `first ${fakeToken()}\n${"a line\n".repeat(5e6)}last ${fakeToken()}\n`;
  const event = hookEvent("post-bash-small");
  event.tool_response.stdout = huge;
  for (const input of [persisted((path) => fs.writeFileSync(path, huge)), JSON.stringify(event)]) {
    const shown = stdoutOf(cli(["hook"], { input }));
    assert.match(shown, /^first \[REDACTED:.*too large for toolweir.*\nlast \[REDACTED:[\w#-]+\]\n$/s);
    assert.ok(shown.length < 10_000);
  }
});
