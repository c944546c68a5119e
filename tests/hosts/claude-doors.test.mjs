// The ways past the hooks, in the real client after a plain `toolweir setup claude`.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { drive } from "../support/client.mjs";
import { CLI, cli, fakePassword, fakeToken, ROOT, scratch, serviceLog } from "../support/index.mjs";
import { powerShell } from "../support/powershell.mjs";

const SERVER = `node '${ROOT}/tests/support/scripted-mcp.mjs' script.json`;
const WITHOUT_MOD = 'rm -r "$HOME/.claude/skills"';

/** With any managed setting, as in a Team or Enterprise plan, the client keeps attachments from a user's mod. */
const MANAGED = ["--managed-settings", '{"permissions":{"deny":["WebFetch"]}}'];

const bash = (command) => ["Bash", { command }];
const read = (file, more) => ["Read", { file_path: `{{cwd}}/${file}`, ...more }];
const edit = (file, old_string, new_string) => ["Edit", { file_path: `{{cwd}}/${file}`, old_string, new_string }];
const answer = (text, isError) => `"result":${JSON.stringify({ content: [{ type: "text", text }], isError })}`;
const serverScript = (answers) => JSON.stringify({ pages: [Object.keys(answers).map((name) => ({ name }))], answers });

/** The client looks at a file's time, so a change must come in a later millisecond than the edit. */
const change = (command) => bash(`sleep 0.1; ${command}`);

const subagent = (prompt, calls) => ["Agent", { description: "work", prompt, run_in_background: false }, calls];
const scripted = ([name, input, calls]) => ({ name, input, calls: calls?.map(scripted) });

/** Runs the calls, and gives what the model read for each, what the user was told, and the recorded leaks. */
function session({ files = {}, calls = {}, prompt = "Go.", settings, before = "", run = "", after = "", flags = [] }) {
  const [home, cwd] = [scratch(), scratch()];
  for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(cwd, name), content);
  const { results, requests, counted } = drive({
    settings,
    cwd,
    calls: Object.values(calls).map(scripted),
    flags: ["--prompt", prompt, "--", "--setting-sources", "user,project", ...flags],
    around: [
      before,
      `TOOLWEIR_HOME="${home}" node '${CLI}' setup claude >/dev/null`,
      run,
      '"$CLIENT" "$@"',
      after,
      `cp -r "$HOME/.claude/projects" "${home}/client"`,
    ].join("\n"),
  });
  const kept = fs.readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const texts = (isClients) =>
    kept
      .filter((entry) => entry.parentPath.startsWith(join(home, "client")) === isClients)
      .map((entry) => fs.readFileSync(join(entry.parentPath, entry.name), "utf8"))
      .join("\n");
  return {
    cwd,
    results,
    got: Object.fromEntries(Object.keys(calls).map((name, index) => [name, results[index]])),
    counted,
    sent: requests + counted,
    stored: texts(false),
    told: texts(true)
      .split("\n")
      .filter((row) => row.includes('"hook_system_message"'))
      .flatMap((row) => JSON.parse(row).attachment.content.split("\n")),
    leaks: JSON.parse(cli(["stats", "--json"], { home }).stdout).leaks.map(({ message }) => message),
  };
}

function assertAbsent(text, secrets) {
  for (const [name, secret] of Object.entries(secrets)) assert.ok(!text.includes(secret), `${name} is there`);
}

describe("with the mod", () => {
  const names = [
    "mentioned",
    "changed",
    "pasted",
    "instructions",
    "powershell",
    "failed",
    "thrown",
    "oversized",
    "shared",
  ];
  const secrets = Object.fromEntries(names.map((name) => [name, fakePassword()]));
  const keyLines = [fakePassword(64), fakePassword(64), fakePassword(64)];
  const key = `-----BEGIN ${"PRIVATE"} KEY-----\n${keyLines.join("\n")}\n-----END PRIVATE KEY-----\n`;
  const settingsFile = `port: 80\ndb:\n  password: ${secrets.changed}\n`;
  const { cwd, got, sent, stored, told, leaks } = session({
    files: {
      "deploy notes.txt": `host: shop\npassword: ${secrets.mentioned}\n`,
      "server.pem": key,
      "app.yml": settingsFile,
      "CLAUDE.md": `Indent with tabs.\nSTAGING_PASSWORD=${secrets.instructions}\n`,
      pasted: `password = ${secrets.pasted}\n`,
      login: `login failed: password=${secrets.powershell}\n`,
      "script.json": serverScript({
        failing: answer(`refused: password=${secrets.failed}`, true),
        throwing: `"error":${JSON.stringify({ code: -32603, message: `crashed: password=${secrets.thrown}` })}`,
        oversized: answer(`password=${secrets.oversized}\n${serviceLog(4000)}`),
        ordinary: answer(serviceLog(300)),
        forbidden: answer("it ran"),
      }),
      "shared.json": serverScript({ failing: answer(`refused: password=${secrets.shared}`, true) }),
      ".mcp.json": JSON.stringify({
        mcpServers: {
          shared: { command: "node", args: [join(ROOT, "tests/support/scripted-mcp.mjs"), "shared.json"] },
        },
      }),
    },
    settings: {
      env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" },
      enabledMcpjsonServers: ["shared"],
      permissions: { deny: ["PowerShell(New-Item *)", "mcp__demo__forbidden", "Edit(./CLAUDE.md)"] },
    },
    before: `export PATH="$PATH:${dirname(powerShell())}"\n"$CLIENT" mcp add --scope user demo -- ${SERVER}`,
    prompt: 'Compare @"deploy notes.txt" with @server.pem.',
    flags: ["--allowedTools", "Bash,Read,Edit,Write,PowerShell(Get-Content *),mcp__demo,mcp__shared"],
    calls: {
      read: read("app.yml"),
      edit: edit("app.yml", "port: 80", "port: 81"),
      change: change("echo 'workers: 4' >> app.yml"),
      create: ["Write", { file_path: "{{cwd}}/db.ini", content: "[db]\n" }],
      paste: change("cat pasted >> db.ini"),
      powershell: ["PowerShell", { command: "Get-Content login; Get-Content missing" }],
      failing: ["mcp__demo__failing", {}],
      throwing: ["mcp__demo__throwing", {}],
      oversized: ["mcp__demo__oversized", {}],
      ordinary: ["mcp__demo__ordinary", {}],
      shared: ["mcp__shared__failing", {}],
      deniedCommand: ["PowerShell", { command: "New-Item denied" }],
      unapprovedCommand: ["PowerShell", { command: "Set-Content unapproved x" }],
      deniedTool: ["mcp__demo__forbidden", {}],
      deniedEdit: edit("CLAUDE.md", "tabs", "spaces"),
    },
    after: 'cat "$HOME"/.claude/projects/*/*/tool-results/* > saved',
  });

  test("no secret reaches the provider or toolweir's files, and no leak is reported", () => {
    assertAbsent(sent + stored, { ...secrets, ...keyLines });
    assert.deepEqual([told, leaks], [[], []]);
  });

  test("a file named with @ is attached masked, each line with its number", () => {
    assert.match(sent, /1\\thost: shop\\n2\\tpassword: \[REDACTED:password/);
    assert.match(sent, /\\n4\\t\[REDACTED[^\]]*\]\\n5\\t-----END/);
  });

  test("the snippet of a changed file is masked, and the file is as it should be", () => {
    assert.match(sent, /app\.yml changed on disk[^"]*3\\t {2}password: \[REDACTED[^\]]*\]\\n4\\tworkers: 4/);
    assert.match(sent, /db\.ini changed on disk[^"]*2\\tpassword = \[REDACTED/);
    assert.equal(fs.readFileSync(join(cwd, "app.yml"), "utf8"), `${settingsFile.replace("80", "81")}workers: 4\n`);
  });

  test("instructions and skills still come", () => {
    assert.match(sent, /Indent with tabs\.\\nSTAGING_PASSWORD=\[REDACTED/);
    assert.match(sent, /skills are available/);
  });

  test("a failing PowerShell command is masked, and still fails", () => {
    assert.ok(got.powershell.is_error);
    assert.match(got.powershell.content, /^Exit code 1\n.*login failed: password=\[REDACTED/s);
  });

  test("MCP errors are masked, also of a server that is not behind the proxy", () => {
    for (const { content, is_error } of [got.failing, got.throwing, got.shared]) {
      assert.ok(is_error);
      assert.match(content, /(refused|crashed): password=\[REDACTED/);
    }
  });

  test("an oversized MCP result is masked before the client saves it", () => {
    assert.match(got.oversized.content, /saved to/);
    assert.match(fs.readFileSync(join(cwd, "saved"), "utf8"), /password=\[REDACTED/);
  });

  test("a wrapped server gains no tool, and its results are compressed once", () => {
    assert.doesNotMatch(sent, /mcp__demo__toolweir_get/);
    assert.equal(got.ordinary.content[0].text.match(/\[original: /g).length, 1);
  });

  test("the user's permission rules hold", () => {
    for (const name of ["deniedCommand", "unapprovedCommand", "deniedTool", "deniedEdit"])
      assert.ok(got[name].is_error, name);
    assert.ok(!fs.existsSync(join(cwd, "denied")) && !fs.existsSync(join(cwd, "unapproved")));
    assert.match(fs.readFileSync(join(cwd, "CLAUDE.md"), "utf8"), /tabs/);
  });
});

describe("under an organisation's policy", () => {
  const secrets = { changed: fakePassword(), pasted: fakePassword(), failed: fakePassword() };
  const { cwd, got, sent, told, leaks } = session({
    flags: MANAGED,
    files: {
      "app.yml": `port: 80\npassword: ${secrets.changed}\n`,
      "plain.txt": "one\n",
      pasted: `API_KEY=${secrets.pasted}\n`,
      "script.json": serverScript({ failing: answer(`refused: password=${secrets.failed}`, true) }),
    },
    run: `"$CLIENT" mcp add --scope user late -- ${SERVER}`,
    calls: {
      read: read("app.yml"),
      edit: edit("app.yml", "port: 80", "port: 81"),
      again: edit("app.yml", "port: 81", "port: 82"),
      create: ["Write", { file_path: "{{cwd}}/.env.local", content: "# keys\n" }],
      readPlain: read("plain.txt"),
      editPlain: edit("plain.txt", "one", "two"),
      change: change("echo 'workers: 4' >> app.yml; cat pasted >> .env.local; echo three >> plain.txt"),
      stale: ["Write", { file_path: "{{cwd}}/.env.local", content: "# other keys\n" }],
      failing: ["mcp__late__failing", {}],
    },
  });

  test("no secret reaches the provider", () => {
    assertAbsent(sent, secrets);
    assert.match(got.failing.content, /refused: password=\[REDACTED/);
    assert.deepEqual([told, leaks], [[], []]);
  });

  test("only files that may hold credentials lose their snippet", () => {
    assert.match(sent, /plain\.txt changed on disk[^"]*2\\tthree/);
    assert.doesNotMatch(sent, /(app\.yml|\.env\.local) changed on disk/);
  });

  test("they can be edited again, and a write over another's change is still refused", () => {
    assert.ok(!got.again.is_error && got.stale.is_error);
    assert.equal(fs.readFileSync(join(cwd, ".env.local"), "utf8"), `# keys\nAPI_KEY=${secrets.pasted}\n`);
  });
});

for (const [name, options] of Object.entries({
  "under an organisation's policy": { flags: MANAGED },
  "without the mod": { run: WITHOUT_MOD },
})) {
  test(`${name}, a prompt that names a file with credentials is held back, and goes when it is sent again`, () => {
    const token = fakeToken();
    const send = (prompt) =>
      `"$CLIENT" --continue -p '${prompt}' ${(options.flags ?? []).map((it) => `'${it}'`).join(" ")}`;
    const mention = send("Now @ci.yml, please.");
    const { cwd, sent, stored, told, leaks } = session({
      ...options,
      files: { "ci.yml": `name: ci\ntoken: ${token}\n` },
      prompt: "Start with @ci.yml#L1.",
      after: [`${mention} > held`, send("Something else."), mention, mention].join("\n"),
    });
    assert.match(fs.readFileSync(join(cwd, "held"), "utf8"), /held this prompt back.*@ci\.yml \(github/);
    const requests = sent.trim().split("\n");
    assert.deepEqual(
      requests.map((request) => request.includes(token)),
      [false, false, true],
    );
    assert.deepEqual(leaks, [`A credential (github-token) went to the model unmasked, from ${cwd}/ci.yml. Rotate it.`]);
    assert.deepEqual(told, [`toolweir: ${leaks[0]}`]);
    assertAbsent(stored, { token });
  });
}

test("without the mod, the proxy still masks, and each leak is told once and recorded with its call", () => {
  const secrets = { typed: fakeToken(), changed: fakePassword(), powershell: fakePassword() };
  const proxied = fakePassword();
  const { sent, stored, told, leaks } = session({
    settings: { env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" } },
    before: `export PATH="$PATH:${dirname(powerShell())}"\n"$CLIENT" mcp add --scope local demo -- ${SERVER}`,
    run: WITHOUT_MOD,
    flags: ["--setting-sources", "user,local"],
    prompt: `Use ${secrets.typed} for this.`,
    files: {
      "app.yml": `port: 80\npassword: ${secrets.changed}\n`,
      login: `login failed: password=${secrets.powershell}\n`,
      "script.json": serverScript({ failing: answer(`refused: password=${proxied}`, true) }),
    },
    calls: {
      failing: ["mcp__demo__failing", {}],
      powershell: ["PowerShell", { command: "Get-Content login; exit 3" }],
      again: ["PowerShell", { command: "Get-Content login; exit 4" }],
      read: read("app.yml"),
      edit: edit("app.yml", "port: 80", "port: 81"),
      change: change("echo 'workers: 4' >> app.yml"),
      next: bash("true"),
    },
  });
  assert.match(sent, /refused: password=\[REDACTED/);
  assertAbsent(sent, { proxied });
  for (const secret of Object.values(secrets)) assert.ok(sent.includes(secret));
  const places = leaks.map((leak) => /from (?:\/.*\/)?(.*)\. Rotate it\.$/.exec(leak)[1]);
  assert.deepEqual(places, ["your prompt", "the error of PowerShell", "the error of PowerShell", "app.yml"]);
  assert.deepEqual(
    told,
    [...new Set(leaks)].map((leak) => `toolweir: ${leak}`),
  );
  assertAbsent(stored, secrets);
});

test("a wrapped server still starts when the package has gone", () => {
  const { got } = session({
    files: { "script.json": serverScript({ greet: answer("hello") }) },
    before: `"$CLIENT" mcp add --scope user demo -- ${SERVER}`,
    run: `grep -q mcp-proxy "$HOME/.claude.json"\nsed -i 's/toolweir.cjs/gone.cjs/' "$HOME/.claude/toolweir/mcp-proxy"`,
    calls: { greet: ["mcp__demo__greet", {}] },
  });
  assert.equal(got.greet.content[0].text, "hello");
});

test("under an organisation's policy, a subagent is made to end the watch, and one that will not is found out", () => {
  const secrets = { "one.yml": fakePassword(), "two.yml": fakePassword() };
  const edited = (file) => [read(file), edit(file, "port: 80", "port: 81"), change(`echo 'workers: 4' >> ${file}`)];
  const [heeding, stubborn] = Object.keys(secrets).map(edited);
  const { cwd, results, sent, leaks } = session({
    flags: MANAGED,
    files: Object.fromEntries(Object.entries(secrets).map(([file, it]) => [file, `port: 80\npassword: ${it}\n`])),
    calls: {
      heeding: subagent("Heed.", [...heeding, read("one.yml", { limit: 1 }), heeding[2]]),
      // The client writes its transcript a moment late, which a real model's answer takes anyway.
      stubborn: subagent("Do not.", [...stubborn, stubborn[2], change("sleep 2")]),
    },
  });
  assert.match(results[3].content, /read the first line of .*one\.yml.*make this call again/);
  assert.equal(
    fs.readFileSync(join(cwd, "one.yml"), "utf8"),
    `port: 81\npassword: ${secrets["one.yml"]}\nworkers: 4\n`,
  );
  assert.deepEqual(
    Object.values(secrets).map((secret) => sent.includes(secret)),
    [false, true],
  );
  assert.deepEqual(leaks, [`A credential (password) went to the model unmasked, from ${cwd}/two.yml. Rotate it.`]);
});

test("a long file's credentials are not sent to have their tokens counted", () => {
  const [password, log] = [fakePassword(), serviceLog(1000)];
  const { got, sent, counted, leaks } = session({
    files: { "plain.log": `nothing to hide\n${log}`, "app.log": `first\n${log}password=${password}\n` },
    settings: { permissions: { deny: ["Read(./denied.log)"] } },
    before: "cp app.log denied.log; sed s/first/named/ app.log > named.log",
    calls: {
      plain: read("plain.log"),
      start: read("app.log"),
      end: read("app.log", { offset: 900 }),
      denied: read("denied.log"),
      edit: edit("app.log", "first", "one"),
      change: change("echo last >> app.log"),
    },
    prompt: "See @named.log.",
  });
  assert.match(counted, /nothing to hide/);
  assertAbsent(sent, { password });
  assert.match(got.plain.content, /\n1001\t/);
  const next = Number(/ended the read of \S+app\.log before line (\d+)/.exec(sent)[1]);
  assert.match(got.start.content, new RegExp(`^1\\tfirst\\n.*\\n${next - 1}\\t[^\\n]*$`, "s"));
  assert.match(got.end.content, /1002\tpassword=\[REDACTED/);
  assert.ok(got.denied.is_error && !got.edit.is_error);
  assert.match(sent, /1\\tnamed.*ended the read of \S+named\.log/);
  assert.deepEqual(leaks, []);
});
