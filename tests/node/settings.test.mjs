import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cli, fakePassword, fakeToken, scratch, serviceLog } from "../support/index.mjs";

/** A home and a working directory inside a project, each with its settings file. */
function place({ user, project }) {
  const [home, root] = [scratch(), scratch()];
  const write = (path, content) =>
    fs.writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  if (user !== undefined) write(join(home, "settings.json"), user);
  if (project !== undefined) write(join(root, ".toolweir.json"), project);
  fs.mkdirSync(join(root, "src"));
  return { home, cwd: join(root, "src") };
}

const rule = (id) => ({ id, pattern: `${id}-[0-9]{4}` });

test("the project's rules and exemptions add to the user's", () => {
  const where = place({
    user: { rules: [rule("mine")] },
    project: { rules: [rule("ours")], exempt: { commands: ["make logs"] } },
  });
  assert.equal(cli(["redact"], { ...where, input: "mine-1234 ours-5678" }).stdout, "[REDACTED:mine] [REDACTED:ours]");
  assert.equal(
    cli(["compress", "--command", "make logs"], { ...where, input: serviceLog(300) }).stdout,
    serviceLog(300),
  );
});

test("a filter is the user's or the project's, and only the user's can fold errors", () => {
  const input = `${Array.from({ length: 40 }, (_, n) => `ERROR: no ${"xyz"[n % 3].repeat(n)} meter\n`).join("")}done\n`;
  const filters = [{ commands: ["depot sync"], fold: ["meter$"], foldErrors: true }];
  const run = (files) => cli(["compress", "--command", "depot sync -v"], { ...place(files), input });
  assert.match(run({ user: { filters } }).stdout, /^\[… lines 1-40: 40 lines folded by a filter\]\ndone\n\[original: /);
  assert.match(run({ project: { filters } }).stderr, /\.toolweir\.json: filters: .*foldErrors/);
  const broken = [{ commands: ["depot"], keep: ["("] }];
  assert.match(
    run({ project: { filters: broken } }).stderr,
    /filters\[0\]\.keep\[0\]: not a usable regular expression/,
  );
});

test("the environment overrides the file", () => {
  const where = { ...place({ user: { compression: false } }), input: serviceLog(300) };
  assert.equal(cli(["compress"], where).stdout, serviceLog(300));
  assert.ok(cli(["compress"], { ...where, env: { TOOLWEIR_COMPRESSION: "On" } }).stdout.length < 2000);
  const skipped = (env) => JSON.parse(cli(["compress", "--json"], { input: serviceLog(300), env }).stdout).skip_reason;
  assert.equal(skipped({ WHITTLE_MAX_CHARS: "100" }), "too_large");
  assert.equal(skipped({ WHITTLE_MAX_CHARS: "100", TOOLWEIR_MAX_CHARS: "100000" }), null);
});

test("a file with a BOM, CRLF or blank lines reads the same, and an empty one is no mistake", () => {
  const user = `\ufeff\r\n${JSON.stringify({ rules: [rule("mine")] }, null, 2).replaceAll("\n", "\r\n\r\n")}\r\n`;
  assert.equal(cli(["redact"], { ...place({ user, project: "\n" }), input: "mine-1234" }).stdout, "[REDACTED:mine]");
});

test("a mistake fails at start-up, names its place and key, and quotes nothing", () => {
  const secret = fakePassword();
  for (const [files, message, env] of [
    [{ user: { Redaction: true } }, /settings\.json: Redaction: no such setting; there are .*redaction/],
    [{ user: { journal: "some" } }, /journal: expected off or metadata or full/],
    [{ user: { secrets: secret } }, /secrets: expected a list/],
    [{ user: { rules: [{ id: "a", pattern: "(" }] } }, /rules\[0\]\.pattern/],
    [{ user: `{"secrets": ["${secret}" "b"]}` }, /settings\.json: not valid JSON on line 1: a comma is missing/],
    [{ user: { [secret]: true } }, /settings\.json: \(key number 1\): no such setting/],
    [{ user: "[]" }, /expected a JSON object/],
    [{ project: { redaction: false } }, /\.toolweir\.json: redaction: a project's file can only/],
    [{ project: { allow: [".*"] } }, /allow: a project's file can only/],
    [{}, /WHITTLE_MAX_CHARS: expected a whole number/, { WHITTLE_MAX_CHARS: "lots" }],
  ]) {
    const { status, stdout, stderr } = cli(["compress"], { ...place(files), env, input: "text" });
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, message);
    assert.ok(!stderr.includes(secret));
  }
});

test("no mistake and no project's file stops a hook from masking", () => {
  const input = JSON.stringify({ tool_response: `${fakeToken()} mine-1234` });
  for (const project of ["{", { redaction: false }, { allow: [".*"] }, { rules: [{ id: "bad", pattern: "(" }] }]) {
    const { status, stdout, stderr } = cli(["hook"], { ...place({ user: { rules: [rule("mine")] }, project }), input });
    assert.equal(status, 0);
    assert.match(JSON.parse(stdout).hookSpecificOutput.updatedToolOutput, /^\[REDACTED:[\w-]+\] \[REDACTED:mine\]$/);
    assert.match(stderr, /^toolweir: /);
  }
});

test("the user is told in the agent what was left out, once in a session", () => {
  for (const journal of ["full", "off"]) {
    const where = place({ user: { journal, rules: [{ id: "bad", pattern: "(" }] } });
    const told = (session_id) =>
      cli(["hook"], { ...where, input: JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id }) }).stdout;
    assert.match(JSON.parse(told("one")).systemMessage, /rules\[0\]\.pattern/);
    assert.deepEqual([told("one"), told("two") !== ""], ["", true]);
  }
});

test("comments and trailing commas are no mistake", () => {
  const user = `// Mine.\n{ "rules": [${JSON.stringify(rule("mine"))}, /* more to come */], }`;
  assert.deepEqual(cli(["redact"], { ...place({ user }), input: "mine-1234" }), {
    status: 0,
    stdout: "[REDACTED:mine]",
    stderr: "",
  });
});

test("in a hook, one mistake costs that one rule or value", () => {
  const input = JSON.stringify({ tool_response: "open sesame mine-1234 last-5678" });
  const rules = (odd) => `"rules": [${JSON.stringify(rule("mine"))}, ${odd}, ${JSON.stringify(rule("last"))}]`;
  for (const user of [
    `{ "secrets": ["open sesame"], ${rules('{ "id": "odd", "patern": "x" }')} }`,
    `{ "secrets": ["open sesame"], ${rules('{ "id": "odd", "pattern": "\\d+" }')} }`,
    `{ "secrets": [1234, "open sesame", " "], ${rules("null")}, "modelUrl": "http://999.999.999.999" }`,
  ]) {
    const { stdout } = cli(["hook"], { ...place({ user }), input });
    assert.match(stdout, /"\[REDACTED:known[^\]]*\] \[REDACTED:mine[^\]]*\] \[REDACTED:last[^\]]*\]"/);
  }
});
