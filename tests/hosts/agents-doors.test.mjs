// What is particular to one client: its own ways to the model, and its own ways to lose a result.
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { TOOLS } from "../support/agent-tools.mjs";
import { agentHome, driveAgent, fakeKey, MASK } from "../support/agents.mjs";
import { fakePassword, sample, serviceLog, textsUnder } from "../support/index.mjs";

function setUp(name, files) {
  const user = agentHome(files);
  assert.equal(user.toolweir(["setup", name]).status, 0);
  return { ...user, drive: (calls, more) => driveAgent(name, { home: user.home, calls, ...more }) };
}

const leaksOf = (user) => JSON.parse(user.toolweir(["stats", "--json"]).stdout).leaks.map(({ message }) => message);

for (const name of ["opencode", "pi"]) {
  test(`${name}: a file that the prompt names, and AGENTS.md, are masked`, () => {
    const [named, instructions] = [fakePassword(), fakeKey()];
    const user = setUp(name, {
      "project/users.csv": `name,password\nada,${named}\n`,
      "project/AGENTS.md": `Deploy with ${instructions}.\n`,
    });
    const { requests } = user.drive([TOOLS[name].run("true")], {
      flags: name === "pi" ? ["@users.csv"] : ["--file=users.csv", "--title=x"],
    });
    assert.ok(requests.includes("ada,[REDACTED:") && requests.includes("Deploy with [REDACTED:"));
    assert.ok(!requests.includes(named) && !requests.includes(instructions));
  });
}

for (const [name, tokens] of Object.entries({ opencode: 199_000, codex: 900_000 })) {
  test(`${name}: a compaction ends the folding of repeats`, () => {
    const [{ run }, user] = [
      TOOLS[name],
      setUp(name, { "project/run.txt": sample("test/pytest-verbose-fail.txt"), "project/t": "cat run.txt; exit 1" }),
    ];
    const { results } = user.drive([
      run("sh t"),
      run("sh t"),
      { ...run("echo full"), tokens, unanswered: true },
      run("sh t"),
    ]);
    assert.deepEqual(
      [0, 1, 3].map((at) => results[at].includes("same as")),
      [false, true, false],
    );
  });
}

test("opencode: a resumed session still has the masks that an edit was written with", () => {
  const [password, { read, edit, run }] = [fakePassword(), TOOLS.opencode];
  const config = `DB_PASSWORD=${password}\nDB_NAME=shop\n`;
  const permission = { edit: { "*": "allow", "*locked.conf": "deny" } };
  const user = setUp("opencode", {
    "project/app.conf": config,
    "project/locked.conf": config,
    ".config/opencode/opencode.json": { permission },
  });
  // The project's plugin has to keep out of it.
  user.toolweir(["setup", "opencode", "--project"]);
  const line = `DB_PASSWORD=${user.maskOf(password)}\nDB_NAME=`;
  const paths = ["app.conf", "locked.conf"].map((file) => join(user.project, file));
  user.drive(paths.flatMap((path) => [read(path), edit(path, `${line}shop`, `${line}store`)]));
  const { requests } = user.drive([{ ...run("true"), unanswered: true }], { flags: ["--continue"] });
  assert.ok(requests.includes("DB_NAME=store") && !requests.includes(password));
});

test("pi: a script gets a result as it is, and what it prints of a credential is masked", () => {
  const password = fakePassword();
  const user = setUp("pi", { "project/app.conf": `DB_PASSWORD=${password}\n` });
  const code = `const { output } = await tools.bash({ command: "cat app.conf" }); const value = output.trim().split("=")[1]; text(value.length + " " + value);`;
  const { results, requests } = user.drive([{ name: "codemode", input: { code } }], {
    flags: ["--tools", "bash,codemode"],
  });
  assert.match(results[0], /20 \[REDACTED:/);
  assert.ok(!requests.includes(password));
});

test("gemini: parallel, long and wide results arrive whole, and no file is left behind", () => {
  const [token, { run, read }] = [fakeKey(), TOOLS.gemini];
  const lines = Array.from({ length: 2500 }, (_, at) => `x${at}\n`).join("");
  const user = setUp("gemini", {
    "project/a.py": `KEY = "${token}"\n${lines}`,
    "project/wide.js": `const key = "${token}"; // ${"wide ".repeat(600)}end\n`,
  });
  const { results, requests } = user.drive([
    [run("head -1 a.py"), run("head -1 a.py")],
    read("a.py"),
    run("cat wide.js"),
    run("head -2 a.py"),
  ]);
  assert.ok(!requests.includes(token));
  assert.deepEqual(
    results.map((text) => [MASK.test(text), text.startsWith("ERROR")].join()),
    ["true,false", "true,false", "true,false", "true,true", "true,false"],
  );
  assert.match(results[2], /x1998$/m);
  assert.match(results[3], /The call succeeded.*wide end/s);
  assert.deepEqual(
    readdirSync(join(user.home, ".gemini/tmp/project")).filter((file) => file.startsWith("toolweir")),
    [],
  );
});

test("gemini: the hook in Node hands a result over as the native one does", () => {
  const [token, user] = [fakeKey(), setUp("gemini", {})];
  user.write("project/notes.txt", token);
  rmSync(join(user.home, ".gemini/toolweir/bin"), { recursive: true });
  assert.match(user.drive([TOOLS.gemini.run("cat notes.txt")]).results[0], /^<untrusted_context>\nOutput: \[REDACTED:/);
});

test("gemini: where read_file is denied, results come as errors after the first", () => {
  const [token, { run }] = [fakeKey(), TOOLS.gemini];
  const rule = '[[rule]]\ntoolName = "read_file"\ndecision = "deny"\npriority = 500\n';
  const user = setUp("gemini", { "project/notes.txt": token, ".gemini/policies/own.toml": rule });
  const { results, requests } = user.drive([run("cat notes.txt"), run("cat notes.txt")]);
  assert.match(results[1], /The call succeeded.*\[REDACTED:/s);
  assert.ok(!requests.includes(token));
});

test("gemini: a prompt that names a file with a credential is held back", () => {
  const [token, user] = [fakeKey(), setUp("gemini", {})];
  user.write("project/notes.txt", token);
  const { requests, printed } = user.drive([], { options: ["--prompt", "Explain @notes.txt"] });
  assert.match(printed, /toolweir held this prompt back/);
  assert.ok(!requests.includes(token));
});

test("copilot: a background command's output passes no hook, and is told as a leak", () => {
  const [token, user] = [fakeKey(), setUp("copilot", {})];
  user.write("project/notes.txt", token);
  const background = {
    name: "bash",
    input: { command: "sleep 1; cat notes.txt", description: "Run it", mode: "async" },
  };
  // The client writes its transcript a moment late, which a real model's answer takes anyway.
  const { requests } = user.drive([background, TOOLS.copilot.run("sleep 4"), TOOLS.copilot.run("sleep 4")]);
  assert.deepEqual([requests.includes(token), leaksOf(user).length], [true, 1]);
});

test("codex: a command that outlasts its call is masked as it comes, and its end is compressed", () => {
  const token = fakeKey();
  const user = setUp("codex", {
    ".codex/config.toml": '[shell_environment_policy]\ninclude_only = ["PATH", "HOME"]\n',
    "project/log.txt": serviceLog(400),
    "project/slow": `echo ${token}; sleep 3; cat log.txt; exit 4`,
  });
  const code = `const first = await tools.exec_command({ cmd: "sh slow", yield_time_ms: 2000 }); text(first.output);
    const last = await tools.write_stdin({ session_id: first.session_id, chars: "", yield_time_ms: 20000 }); text(last);`;
  const { results, requests } = user.drive([{ name: "exec", input: code }]);
  assert.match(results[0], /\[REDACTED:.*similar log lines/s);
  assert.match(results[0], /"exit_code":4/);
  assert.ok(!requests.includes(token));
});

test("codex: zsh is filtered too, a pipe inside a command sees the real bytes, and another shell is stopped", () => {
  const token = fakeKey();
  const user = setUp("codex", { "project/notes.txt": token, ".zshenv": "export OWN=kept\n" });
  const inShell = (shell, cmd, more) => ({
    name: "exec",
    input: `text((await tools.exec_command(${JSON.stringify({ shell, cmd, ...more })})).output)`,
  });
  const { results, requests } = user.drive([
    inShell("zsh", 'cat notes.txt; echo " $OWN"'),
    inShell("bash", "bash -c 'cat notes.txt' | wc -c; zsh -c 'cat notes.txt' | wc -c"),
    inShell("bash", "cat notes.txt", { tty: true, login: false }),
    inShell("sh", "cat notes.txt"),
  ]);
  assert.match(results[0], /^Script completed.*\[REDACTED:.*\] kept/s);
  assert.match(results[1], /\n40\n40\n/);
  assert.match(results[2], /^Script completed.*\[REDACTED:/s);
  assert.match(results[3], /\[REDACTED:/);
  assert.ok(
    !requests.includes(token) && textsUnder(join(user.home, ".local")).every(([, text]) => !text.includes(token)),
  );
});

test("codex: commands are masked before its hooks are trusted, and doctor says what is missing", () => {
  const [token, user] = [fakeKey(), setUp("codex", {})];
  user.write("project/notes.txt", token);
  // The sandbox does not start without the folders that it is to open.
  rmSync(join(user.home, ".local"), { recursive: true });
  assert.match(user.drive([TOOLS.codex.run("cat notes.txt")], { options: ["--untrusted"] }).results[0], /\[REDACTED:/);
  assert.match(user.toolweir(["doctor"]).stdout, /FAIL .*you have not trusted toolweir's hooks/);
});
