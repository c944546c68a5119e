// Side doors and leaks, event by event. tests/hosts/claude-doors.test.mjs has them in the real client.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createWeir, memoryJournal } from "toolweir/node";
import { cases } from "../secrets/cases.mjs";
import { leaked } from "../secrets/score.mjs";
import { cli, fakePassword, fakeToken, scratch, serviceLog } from "../support/index.mjs";

const token = fakeToken();
const HEAD = "Note: /app/notes changed on disk since you last read it. Here are the relevant changes:\n";
const numbered = (text) =>
  text
    .split("\n")
    .map((line, at) => `${at + 1}\t${line}`)
    .join("\n");
const withoutMasks = (text) => text.replace(/\[REDACTED:[^\]]*\]/g, "#");
const withoutNotice = (text) => text.replace(/\n\n\[REDACTED:[^\n]* masks a credential.*$/s, "");

/** One session, whose files are in a map. */
async function session(files = {}, options = {}) {
  const journal = memoryJournal();
  const weir = await createWeir({ journal, readFile: (path) => files[path], ...options });
  const shared = { session_id: "s", cwd: "/app", transcript_path: "/home/ada/.claude/projects/app/s.jsonl" };
  const send = async (hook_event_name, fields) =>
    JSON.parse((await weir.hook(JSON.stringify({ ...shared, hook_event_name, ...fields }))) ?? "{}");
  return {
    send,
    prompt: (prompt) => send("UserPromptSubmit", { prompt }),
    fail: (error) => send("PostToolUseFailure", { tool_name: "mcp__db__query", error }),
    attach: (row) => {
      files[shared.transcript_path] = (files[shared.transcript_path] ?? "") + row;
    },
    types: () => journal.read(0).records.map(({ type }) => type),
  };
}

const row = (type, filename, text) =>
  `${JSON.stringify({ attachment: { type, filename }, rendered: [{ content: HEAD + numbered(text) }] })}\n`;

test("no planted secret survives in an attachment or an error, and each line keeps its number", async () => {
  for (const { id, text, secrets, random } of cases(77).filter(({ secrets }) => secrets.length > 0)) {
    const { send } = await session();
    const attached = await send("ModAttachment", { type: "edited_text_file", text: HEAD + numbered(text) });
    const failed = await send("ModFailure", { tool_name: "PowerShell", text: `Exit code 1\n${text}` });
    for (const [at, secret] of secrets.entries()) {
      for (const reply of [attached, failed]) assert.ok(reply.text && !leaked(reply.text, secret, random[at]), id);
    }
    const numbers = (all) => all.split("\n").map((line) => line.split("\t")[0]);
    assert.deepEqual(numbers(withoutNotice(attached.text)), numbers(HEAD + numbered(text)), id);
  }
});

test("an attachment changes only by its masks, and a prompt sent in the middle of a turn not at all", async () => {
  const { send } = await session();
  const text = `${HEAD}  9→7\tcolumn\r\n 10→token: ${token}\n...\n40→\n`;
  const reply = await send("ModAttachment", { type: "edited_text_file", text });
  assert.equal(withoutMasks(withoutNotice(reply.text)), text.replace(token, "#"));
  assert.deepEqual(await send("ModAttachment", { type: "file", text: numbered(serviceLog(900)) }), {});
  assert.deepEqual(await send("ModAttachment", { type: "queued_command", text: token }), {});
  assert.match((await send("ModAttachment", { type: "a later kind", text: token })).text, /^\[REDACTED/);
  for (const name of ["ModAttachment", "ModFailure", "ModEdit"]) assert.deepEqual(await send(name, { text: 7 }), {});
});

test("an attachment past the input limit is masked too", async () => {
  const { send } = await session({}, { limits: { maxInputBytes: 200_000 } });
  const { text } = await send("ModAttachment", { type: "file", text: `${token}\n${serviceLog(9000)}${token}` });
  assert.ok(text.includes("[REDACTED") && !text.includes(token));
});

test("a prompt is held back for the lines that it names, starts no turn, and passes when it comes again", async () => {
  const file = `name: ci\ntoken: ${token}\n`;
  const { prompt, types } = await session({ "/app/ci.yml": file, "/home/ada/ci.yml": file, "/app/a.md": "fine" });
  for (const named of ["@ci.yml", "See @./x and @/app/ci.yml.", '@"ci.yml"', "@~/ci.yml#L2", "@ci.yml#L1-2"]) {
    const { decision, reason } = await prompt(named);
    assert.ok(decision === "block" && !reason.includes(token), named);
  }
  assert.deepEqual(types(), []);
  assert.match((await prompt("@ci.yml#L1-2")).systemMessage, /\(github-token\).*from \/app\/ci\.yml\./);
  for (const harmless of ["@a.md", "@ci.yml#L1", "me@ci.yml", "@missing"]) assert.deepEqual(await prompt(harmless), {});
  assert.equal((await prompt("@ci.yml#L1-2")).decision, "block");
});

test("what the mod masks is no leak, until its client has ended", async () => {
  const { send, prompt, fail } = await session({ "/app/ci.yml": token });
  await send("ModPrompt", { attachments: true });
  assert.deepEqual([await prompt("@ci.yml"), await fail(token)], [{}, {}]);
  await send("ModPrompt");
  assert.deepEqual([(await prompt("@ci.yml")).decision, await fail(token)], ["block", {}]);
  await send("SessionEnd");
  assert.match((await fail(token)).systemMessage, /from the error of mcp__db__query\./);
});

test("each credential's leak is told once, and recorded for each call", async () => {
  const { fail, types } = await session();
  const told = [];
  for (const secret of [token, token, fakeToken()]) told.push("systemMessage" in (await fail(`bad ${secret}`)));
  assert.deepEqual(told, [true, false, true]);
  assert.equal(types().filter((type) => type === "leak").length, 3);
});

test("the transcript is searched from where it was left, whatever the mod has said", async () => {
  const { send, attach } = await session();
  await send("ModPrompt", { attachments: true });
  const late = row("edited_text_file", "/app/db.ini", `password = ${fakePassword()}`);
  attach(`not JSON "attachment":{\n${row("file", "/app/a", "token: [REDACTED:github-token]")}${late.slice(0, 90)}`);
  assert.deepEqual(await send("Stop"), {});
  attach(late.slice(90));
  assert.match(
    (await send("Stop")).systemMessage,
    /^toolweir: A credential \(password\) .* from \/app\/db\.ini\. Rotate it\.$/,
  );
  assert.deepEqual(await send("Stop"), {});
});

test("with redaction off nothing is held back or reported", async () => {
  const { prompt, fail } = await session({ "/app/ci.yml": token }, { redaction: false });
  assert.deepEqual([await prompt(`@ci.yml ${token}`), await fail(token)], [{}, {}]);
});

test("a UTF-16 file is seen through, and neither state nor journal holds what was held back or leaked", () => {
  const [home, cwd, password] = [scratch(), scratch(), fakePassword()];
  fs.writeFileSync(join(cwd, "app.ini"), `\ufeffpassword=${password}\r\n`, "utf16le");
  const event = { hook_event_name: "UserPromptSubmit", session_id: "s", cwd, prompt: `@app.ini and ${token}` };
  const [first, second] = [1, 2].map(() => JSON.parse(cli(["hook"], { home, input: JSON.stringify(event) }).stdout));
  assert.equal(first.decision, "block");
  assert.equal(second.systemMessage.split("\n").length, 2);
  const files = fs.readdirSync(home, { recursive: true }).map((name) => join(home, name));
  const kept = files.filter((path) => fs.statSync(path).isFile()).map((path) => fs.readFileSync(path, "utf8"));
  for (const secret of [token, password]) assert.ok(!JSON.stringify([kept, first, second]).includes(secret));
});

test("a fixture's made-up password is no reason to hold a prompt back, and no leak", async () => {
  const fixture = 'login({ password: "password1" });\n';
  const { send, prompt, attach } = await session({ "/app/tests/login.test.js": fixture });
  attach(row("file", "/app/tests/login.test.js", fixture));
  assert.deepEqual([await prompt("@tests/login.test.js"), await send("Stop")], [{}, {}]);
});

test("only a long read with a credential in its lines is cut short, and that approves nothing", async () => {
  const log = serviceLog(1000);
  const files = {
    "/app/a.log": `${token}\n${log}`,
    "/app/a.ipynb": token + log,
    "/app/a.min.js": `${token} ${"x ".repeat(20_000)}`,
  };
  const { send } = await session(files);
  const read = async (tool_input) => (await send("PreToolUse", { tool_name: "Read", tool_input })).hookSpecificOutput;
  const { updatedInput, permissionDecision } = await read({ file_path: "/app/a.log", offset: 1, limit: 900 });
  assert.deepEqual(
    [{ ...updatedInput, limit: 0 }, permissionDecision],
    [{ file_path: "/app/a.log", offset: 1, limit: 0 }, undefined],
  );
  const chars = (lines) => files["/app/a.log"].split("\n", lines).join("\n").length + 1;
  assert.ok(chars(updatedInput.limit) <= 24_000 && chars(updatedInput.limit + 1) > 24_000);
  for (const more of [
    { offset: 2 },
    { limit: 100 },
    { limit: 0 },
    { offset: 1e15, limit: -1 },
    { file_path: "/app/a.ipynb" },
  ]) {
    assert.equal(await read({ file_path: "/app/a.log", ...more }), undefined, JSON.stringify(more));
  }
  assert.match((await read({ file_path: "/app/a.min.js" })).permissionDecisionReason, /line 1 is very long/);
});
