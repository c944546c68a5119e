import assert from "node:assert/strict";
import { test } from "node:test";
import { createWeir } from "toolweir";
import { fakePassword, fakeToken } from "../support/index.mjs";

const [password, token] = [fakePassword(), fakeToken()];
const ENV = `PORT=80\nDB_PASSWORD=${password}\nGITHUB_TOKEN=${token}\n`;
const MASK = "[REDACTED:credential]";
const cell = (id, source) => ({ id, cell_type: "code", source: source.split(/(?<=\n)/) });
const FILES = {
  "/app/.env": ENV,
  "/app/crlf.env": ENV.replaceAll("\n", "\r\n"),
  "/app/utf16.env": Buffer.from(`\ufeff${ENV}`, "utf16le"),
  "/app/latin1.env": Buffer.from(`# café\nDB_PASSWORD=é${password}\n`, "latin1"),
  "/app/twice.env": `A_TOKEN=${token}\nB_TOKEN=${token}\n`,
  "/app/notes.md": `A mask looks like ${MASK}.\n${ENV}`,
  "/app/book.ipynb": JSON.stringify({ cells: [cell("a", "print(1)"), cell("b", `x = 1\nkey = "${token}"`)] }),
};
const weir = await createWeir({ readFile: (path) => FILES[path] });
const seen = (text) => weir.redactText(text).text;

async function answer(tool_name, tool_input, by = weir) {
  const reply = await by.hook(JSON.stringify({ hook_event_name: "PreToolUse", cwd: "/app", tool_name, tool_input }));
  if (reply === undefined) return { verdict: "silent" };
  assert.ok(!reply.includes(password) && !reply.includes(token));
  const { hookEventName, permissionDecision, permissionDecisionReason, additionalContext, ...rest } =
    JSON.parse(reply).hookSpecificOutput;
  assert.deepEqual([hookEventName, rest], ["PreToolUse", {}]);
  return { verdict: permissionDecision ?? "warn", text: permissionDecisionReason ?? additionalContext };
}

const write = (file_path, content) => ["Write", { file_path, content }];
const edit = (file_path, old_string, new_string, replace_all) => [
  "Edit",
  { file_path, old_string, new_string, replace_all },
];
const notebook = (cell_id, edit_mode) => [
  "NotebookEdit",
  { notebook_path: "/app/book.ipynb", cell_id, edit_mode, new_source: `key = "${MASK}"` },
];

const CASES = {
  deny: {
    "writing back what was read": write("/app/.env", seen(ENV).replace("80", "81")),
    "by a relative path": write(".env", seen(ENV)),
    "over a file with CRLF": write("/app/crlf.env", seen(ENV)),
    "over a file in UTF-16": write("/app/utf16.env", seen(ENV)),
    "over a file in Latin-1": write("/app/latin1.env", `# café\nDB_PASSWORD=${MASK}\n`),
    "a bare mask over one secret": write("/app/.env", ENV.replace(token, "[REDACTED]")),
    "over one of two copies": write("/app/twice.env", `A_TOKEN=${token}\nB_TOKEN=${MASK}\n`),
    "trading a mention for a real mask": write("/app/notes.md", ENV.replace(token, MASK)),
    "an edit over a secret": edit("/app/crlf.env", `80\nDB_PASSWORD=${password}`, `81\nDB_PASSWORD=${MASK}`),
    "an edit into a secret": edit("/app/.env", token.slice(0, 4), MASK, true),
    "the second of several edits": [
      "MultiEdit",
      {
        file_path: "/app/.env",
        edits: [
          { old_string: "80", new_string: "81" },
          { old_string: token, new_string: MASK },
        ],
      },
    ],
    "a cell by id": notebook("b"),
    "a cell by number": notebook("cell-1", "replace"),
  },
  warn: {
    "a new file": write("/app/copy.env", seen(ENV)),
    "a mention, with the secrets kept": write("/app/.env", `# logs show ${MASK}\n${ENV}`),
    "a mention, with a secret under another name": write("/app/.env", `# ${MASK}\n${ENV.replace("DB_PASSWORD", "DB")}`),
    "an edit that adds a mention": edit("/app/.env", "PORT=80", `# ${MASK}\nPORT=80`),
    "another cell": notebook("a"),
    "a new cell": notebook("b", "insert"),
    "a command": ["Bash", { command: `curl -H 'Authorization: Bearer ${MASK}' localhost` }],
    "an MCP tool": ["mcp__files__write", { text: MASK }],
  },
  silent: {
    "editing around a secret": edit("/app/.env", "PORT=80", "PORT=81"),
    "removing a secret on purpose": write("/app/.env", "PORT=80\n"),
    "keeping a mention that was there": write("/app/notes.md", `A mask looks like ${MASK}.\nPORT=80\n`),
    "taking a mention out": edit("/app/notes.md", MASK, "this"),
    "a mask in a description": ["Bash", { command: "ls", description: MASK }],
    "a search": ["Grep", { pattern: MASK }],
    "a fetch": ["mcp__toolweir__toolweir_get", { id: 1, grep: MASK }],
    "input of the wrong type": ["Write", { file_path: 7, content: [MASK] }],
  },
};

for (const [verdict, cases] of Object.entries(CASES)) {
  for (const [name, call] of Object.entries(cases)) {
    test(`${verdict}: ${name}`, async () => assert.equal((await answer(...call)).verdict, verdict));
  }
}

test("a refusal names the line and the way around", async () => {
  assert.match((await answer(...write("/app/.env", seen(ENV)))).text, /line 2\b.*Edit.*old_string/);
});

test("with no way to read files it only warns, and with redaction off it says nothing", async () => {
  const [blind, off] = [await createWeir(), await createWeir({ redaction: false, readFile: (path) => FILES[path] })];
  for (const call of Object.values(CASES.deny)) {
    assert.equal((await answer(...call, blind)).verdict, "warn");
    assert.equal((await answer(...call, off)).verdict, "silent");
  }
});
