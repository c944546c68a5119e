import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { claudeHome, clientScript } from "../support/claude-home.mjs";
import { CLI, fakePassword, fakeToken, hookEvent, NATIVE, sample, scratch, serviceLog } from "../support/index.mjs";

const token = fakeToken();

function setUp(options) {
  const user = claudeHome(options);
  assert.equal(user.toolweir(["setup", "claude"]).status, 0);
  fs.writeFileSync(join(user.home, "log"), `${serviceLog(2000)}ERROR login failed for ${token}\n`);
  return user;
}

const user = setUp();
const run = (command, who = user) => who.start(command).ended;
const aliasIn = (text) => /id=(\d+)/.exec(text)[1];

function hook(name, input, more) {
  const event = { ...hookEvent(name), tool_input: input, ...more };
  return spawnSync(NATIVE, ["hook"], { env: user.env, input: JSON.stringify(event), encoding: "utf8" }).stdout;
}

async function until(condition) {
  for (let tries = 0; !condition(); tries++) {
    assert.ok(tries < 600, `it never happened: ${condition}`);
    await sleep(50);
  }
}

/** A command that goes on only when the test lets it. */
function gate() {
  const file = join(scratch(), "open");
  return { wait: `until [ -e ${file} ]; do sleep 0.05; done`, open: () => fs.writeFileSync(file, "") };
}

test("a failing command is masked and compressed, keeps its code, and its original can be fetched", async () => {
  for (const pause of ["", "sleep 0.5;"]) {
    const { status, output } = await run(`tee < log >&2; ${pause} exit 7`);
    assert.equal(status, 7);
    assert.ok(output.length < 2000 && !output.includes(token), output);
    assert.match(output, /ERROR login failed for \[REDACTED/);
    assert.ok(user.toolweir(["get", aliasIn(output)]).stdout.startsWith(serviceLog(2000)));
  }
});

test("output is fitted to what the client keeps, its end included", async () => {
  const words = Array.from({ length: 3000 }, () => `${fakePassword(9)} ${fakePassword(9)}`.replace(/\d/g, "q"));
  fs.writeFileSync(join(user.home, "noise"), `${words.join("\n")}\nthe last words\n`);
  const [failed, passed] = [(await run("tee < noise; false")).output, (await run("tee < noise")).output];
  assert.ok(
    failed.length <= 9900 && failed.length > 9000 && passed.length <= 2200 && passed.length > 2000,
    `${failed.length} ${passed.length}`,
  );
  for (const output of [failed, passed]) assert.match(output, /the last words\n.*\[original: /s);
});

test("the real command is the hint: a file read and an exempt command stay identical", async () => {
  const json = sample("json/npm-ls.json");
  fs.writeFileSync(join(user.home, "it's.json"), json);
  assert.equal((await run(`cat "it's.json"`)).output, json);
  assert.notEqual((await run(`tee < "it's.json"`)).output, json);
  fs.writeFileSync(join(user.home, ".toolweir.json"), JSON.stringify({ exempt: { commands: ["tee -a"] } }));
  assert.equal((await run(`tee -a < "it's.json"`)).output, json);
});

test("the shell, the directory, pipes and the order of the streams are as without it", async () => {
  const { output, cwdFile } = await run(
    `cd /; echo ${token} | wc -c | tr -d ' '; echo a > /dev/stderr; [[ $BASH ]] && echo b; echo c >&2; trap -p INT`,
  );
  assert.equal(output, `${token.length + 1}\na\nb\nc\n`);
  assert.equal(fs.readFileSync(cwdFile, "utf8"), "/\n");
});

test("stdin reaches the command, and a pipe gets the compressed form too", () => {
  const script = clientScript("tee", "/dev/null").replace(" < /dev/null &&", " &&");
  const { stdout } = spawnSync(user.prefix, [script], { env: user.env, input: serviceLog(500), encoding: "utf8" });
  assert.equal(user.toolweir(["get", aliasIn(stdout)]).stdout, serviceLog(500));
});

test("a picture is not cut", async () => {
  const picture = `data:image/png;base64,${Buffer.from(serviceLog(1000)).toString("base64")}`;
  fs.writeFileSync(join(user.home, "picture"), picture);
  assert.ok((await run("tee < picture")).output === picture);
});

test("it returns when the shell does, and what was left running lives on", async () => {
  const { wait, open } = gate();
  const { status, output } = await run(`(${wait}; echo late; echo later; touch survived) & echo done`);
  assert.deepEqual([status, output], [0, "done\n"]);
  open();
  await until(() => fs.existsSync(join(user.home, "survived")));
});

test("output so far is there, masked, without warning; a prompt too, but not the start of a secret", async () => {
  const { wait, open } = gate();
  const command = user.start(
    `echo ${token}; printf 'Go on with ${token.slice(0, 20)}'; ${wait}; echo ${token.slice(20)}`,
  );
  await until(() => command.read().includes("Go on with"));
  assert.match(command.read(), /^\[REDACTED:[^\]]+\]\nGo on with $/);
  open();
  assert.match((await command.ended).output, /^(\[REDACTED:[^\]]+\])\nGo on with \1\n$/);
});

test("a signal to the prefix reaches the command, which decides the exit code", async () => {
  for (const signal of ["TERM", "INT", "HUP"]) {
    const command = user.start(`trap 'echo caught; exit 9' ${signal}; echo ready; ${gate().wait}`);
    await until(() => command.read().includes("ready"));
    command.child.kill(`SIG${signal}`);
    const { status, output } = await command.ended;
    assert.deepEqual([status, output], [9, "ready\ncaught\n"]);
  }
  assert.equal((await run("kill -9 $$")).status, 137);
});

test("a background command's output is never replaced, whether it began there or was moved", async () => {
  for (const isMoved of [false, true]) {
    const { wait, open } = gate();
    const command = `tee < log; ${wait}; printf end`;
    if (!isMoved) hook("pre-bash-background", { command, run_in_background: true });
    const running = user.start(command);
    await until(() => running.read().includes("login failed for [REDACTED"));
    if (isMoved) hook("post-bash-background", { command });
    const before = running.read();
    open();
    assert.ok((await running.ended).output === `${before}end`);
  }
});

test("what a background command leaves running is still heard, masked", async () => {
  const { wait, open } = gate();
  const command = `(${wait}; echo late ${token}) &`;
  hook("pre-bash-background", { command, run_in_background: true });
  const running = user.start(command);
  await running.ended;
  open();
  await until(() => /^late \[REDACTED/.test(running.read()));
});

test("the hook does not compress again, explains the mask, and the savings count once", async () => {
  const fresh = setUp();
  const command = "tee < log";
  const { output } = await run(command, fresh);
  const event = { ...hookEvent("post-bash-small"), tool_input: { command } };
  event.tool_response.stdout = output.trim();
  const { hookSpecificOutput } = JSON.parse(fresh.toolweir(["hook"], JSON.stringify(event)).stdout);
  assert.deepEqual(Object.keys(hookSpecificOutput), ["hookEventName", "additionalContext"]);
  const total = JSON.parse(fresh.toolweir(["stats", "--json"]).stdout);
  assert.deepEqual([total.calls, total.masks], [1, 1]);
  assert.ok(total.tokens_before > 2 * total.tokens_after && total.tokens_before < 2200 / 1.5, JSON.stringify(total));
});

test("a long fetch comes in pages that join up", async () => {
  const alias = aliasIn((await run("tee < log")).output);
  fs.symlinkSync(CLI, join(user.home, "toolweir"));
  let [whole, flags, pages] = ["", "", 0];
  while (flags !== undefined) {
    const { output } = await run(`./toolweir get ${alias} ${flags}`);
    assert.ok(output.length <= 30_000 && ++pages < 9);
    const [note = "", lines] = /\[… the page ends here: fetch lines (\S+) to go on\]$/.exec(output) ?? [];
    whole += output.slice(0, output.length - note.length);
    flags = lines && `--lines ${lines}`;
  }
  assert.ok(pages > 2 && whole === user.toolweir(["get", alias]).stdout);
});

test("hooks and MCP servers pass through untouched", () => {
  const options = { env: user.env, input: `${token}\n${serviceLog(300)}`, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(user.prefix, ["cat; echo apart >&2; exit 2"], options);
  assert.deepEqual([status, stdout, stderr], [2, options.input, "apart\n"]);
});

test("whatever has become of toolweir, the command runs, and once", async () => {
  const broken = setUp();
  const [script, file] = [fs.readFileSync(broken.prefix, "utf8"), join(broken.home, "broken")];
  fs.writeFileSync(broken.prefix, script.replace(/^weir_program=.*/m, `weir_program=${file}`));
  for (const content of [undefined, "", fs.readFileSync(NATIVE).subarray(0, 5000)]) {
    if (content !== undefined) fs.writeFileSync(file, content, { mode: 0o755 });
    const { status, output } = await run("echo x >> runs; cat runs; rm runs; exit 5", broken);
    assert.deepEqual([status, output], [5, "x\n"]);
  }

  fs.writeFileSync(broken.prefix, script);
  await run("echo x >> runs; kill -9 $PPID", broken);
  assert.equal(fs.readFileSync(join(broken.home, "runs"), "utf8"), "x\n");
});

test("it masks with no Node, no temporary folder, little memory or a deleted working directory", () => {
  const script = clientScript(`echo ${token}; yes "a line" | head -c $SIZE; exit 3`, "/dev/null");
  for (const before of [
    "export PATH=/usr/bin:/bin NODE_OPTIONS=--no-such-option",
    "export TMPDIR=/no/such/folder",
    "ulimit -v 100000; SIZE=20000000",
    "ulimit -n 20",
    'mkdir gone; cd gone; rmdir "$PWD"',
    "export ODD=$(printf '\\351')",
    "unset HOME TOOLWEIR_HOME; export XDG_STATE_HOME=/dev/null/state",
  ]) {
    const words = ["-c", `export SIZE=7; ${before}; exec "$@" > "$0"`, join(scratch(), "output"), user.prefix, script];
    const { status } = spawnSync("bash", words, { env: user.env, cwd: scratch() });
    const output = fs.readFileSync(words[2], "utf8");
    assert.equal(status, 3, before);
    assert.ok(/^\[REDACTED.*\na line\n/m.test(output) && !output.includes(token) && output.length < 9900, before);
  }
});

test("no Node stands between the client and its command, so killing Node harms none", async () => {
  const { output } = await run(
    `p=$$; while [ $p != ${process.pid} ]; do cat /proc/$p/comm; p=$(cut -d' ' -f4 /proc/$p/stat); done`,
  );
  assert.equal(output, "bash\ntoolweir\n");
});

test("output past the input limit becomes its masked ends, with a notice", async () => {
  const { status, output } = await run(
    `echo first ${token}; yes "a line of output" | head -c 34000000; echo last ${token}; exit 2`,
  );
  assert.equal(status, 2);
  assert.ok(output.length <= 9900);
  assert.match(output, /^first \[REDACTED.*last \[REDACTED[^\n]*\n?/s);
});

test("with bad settings and a home that cannot be written, output is still masked", async () => {
  const odd = setUp({ env: { TOOLWEIR_STORE_DAYS: "soon", TOOLWEIR_HOME: "/dev/null/home" } });
  const { status, output } = await run(`echo ${token}; exit 4`, odd);
  assert.equal(status, 4);
  assert.match(output, /^\[REDACTED:[^\]]+\]\n$/);
});

test("an earlier prefix still runs each script, with its flags, also after removal", async () => {
  const home = scratch();
  const earlier = join(home, "my prefix");
  fs.writeFileSync(earlier, '#!/bin/sh\necho "earlier $1"; exec bash -c "$2"\n', { mode: 0o755 });
  fs.mkdirSync(join(home, ".claude"));
  const settings = { env: { CLAUDE_CODE_SHELL_PREFIX: `${earlier} --audit` } };
  fs.writeFileSync(join(home, ".claude/settings.json"), JSON.stringify(settings));
  const chained = setUp({ home });
  assert.match((await run(`echo ${token}`, chained)).output, /^earlier --audit\n\[REDACTED/);
  assert.equal(spawnSync(chained.prefix, ["echo hook"], { encoding: "utf8" }).stdout, "earlier --audit\nhook\n");
  chained.toolweir(["setup", "claude", "--remove"]);
  assert.equal((await run("echo on", chained)).output, "earlier --audit\non\n");
});
