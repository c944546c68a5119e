// The real client with nothing but `toolweir hook`. It ignores a reply of the wrong shape, so each shape is tried.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drive } from "../support/client.mjs";
import { CLI, cli, fakePassword, fakeToken, ROOT, scratch, serviceLog } from "../support/index.mjs";

const [password, token] = [fakePassword(), fakeToken()];
const [home, cwd] = [scratch(), scratch()];
const logOf = (lines) => `${serviceLog(lines)}ERROR login failed: password=${password}\n`;
const masked = (text) => cli(["redact"], { input: text }).stdout;
const ENV = `PORT=80\nDB_PASSWORD=${password}\n`;
const cells = [
  { id: "a", cell_type: "code", metadata: {}, outputs: [], execution_count: 1, source: [`key = "${token}"`] },
];
const text = (text) => ({ type: "text", text });
const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

const RESULTS = {
  text: { content: [text(logOf(300))] },
  blocks: { content: [text(`a ${token}`), { type: "image", mimeType: "image/png", data: pixel }, text(logOf(300))] },
  structured: { content: [text("see the data")], structuredContent: { user: "ada", password, note: token } },
  resource: { content: [{ type: "resource", resource: { uri: "file:///a.env", text: ENV } }] },
  oversized: { content: [text(`${token}\n${logOf(6000)}`)] },
};
const answers = Object.fromEntries(
  Object.entries(RESULTS).map(([name, value]) => [name, `"result":${JSON.stringify(value)}`]),
);
const server = {
  command: process.execPath,
  args: [join(ROOT, "tests/support/scripted-mcp.mjs"), join(home, "script.json")],
};
fs.writeFileSync(
  join(home, "script.json"),
  JSON.stringify({ pages: [Object.keys(RESULTS).map((name) => ({ name }))], answers }),
);
fs.writeFileSync(join(home, "mcp.json"), JSON.stringify({ mcpServers: { demo: server } }));

const names = Array.from({ length: 40 }, (_, n) => `packages/checkout/src/components/part-${n}.txt`);
const files = {
  short: logOf(300),
  long: logOf(3000),
  "app.cfg": ENV,
  "other.cfg": ENV,
  "book.ipynb": JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 }),
  ...Object.fromEntries([...names, `packages/${token}.txt`].map((name) => [name, `needle ${token}\n`])),
};
fs.mkdirSync(join(cwd, "packages/checkout/src/components"), { recursive: true });
for (const [name, content] of Object.entries(files)) fs.writeFileSync(join(cwd, name), content);
fs.symlinkSync(CLI, join(cwd, "toolweir"));
const stored = /get (\d+)/.exec(cli(["compress"], { home, input: serviceLog(2500) }).stdout)[1];

const grep = (output_mode) => ["Grep", { pattern: "needle", path: "packages", output_mode }];
const at = (name) => join(cwd, name);
const CALLS = {
  short: ["Bash", { command: "tee < short" }],
  long: ["Bash", { command: "tee < long" }],
  fetch: ["Bash", { command: `./toolweir get ${stored}` }],
  read: ["Read", { file_path: at("app.cfg") }],
  readOther: ["Read", { file_path: at("other.cfg") }],
  readBook: ["Read", { file_path: at("book.ipynb") }],
  matches: grep("content"),
  matchingFiles: grep("files_with_matches"),
  counts: grep("count"),
  glob: ["Glob", { pattern: "packages/**/*.txt" }],
  overwrite: ["Write", { file_path: at("app.cfg"), content: masked(ENV).replace("80", "81") }],
  overwriteCell: [
    "NotebookEdit",
    { notebook_path: at("book.ipynb"), cell_id: "a", new_source: masked(cells[0].source[0]) },
  ],
  editAround: ["Edit", { file_path: at("app.cfg"), old_string: "PORT=80", new_string: "PORT=81" }],
  rewrite: ["Write", { file_path: at("other.cfg"), content: "PORT=82\n" }],
  copy: ["Write", { file_path: at("copy.cfg"), content: masked(ENV) }],
  useMask: ["Bash", { command: "echo '[REDACTED:credential]' | wc -l" }],
  ...Object.fromEntries(Object.keys(RESULTS).map((name) => [name, [`mcp__demo__${name}`, {}]])),
};

const hook = [{ hooks: [{ type: "command", command: process.execPath, args: [CLI, "hook"] }] }];
const { results, requests } = drive({
  settings: { env: { TOOLWEIR_HOME: home }, hooks: { PreToolUse: hook, PostToolUse: hook } },
  calls: Object.values(CALLS).map(([name, input]) => ({ name, input })),
  cwd,
  flags: ["--mcp-config", join(home, "mcp.json")],
});
const asText = (content) =>
  typeof content === "string" ? content : content.map((block) => block.text ?? `<${block.type}>`).join("\n");
const got = Object.fromEntries(Object.keys(CALLS).map((name, index) => [name, asText(results[index].content)]));

test("no secret reaches the model, which is told what a mask is", () => {
  for (const [name, text] of Object.entries(got)) assert.ok(!text.includes(password) && !text.includes(token), name);
  assert.ok(!requests.includes(password) && !requests.includes(token));
  assert.match(requests, /masks a credential; the real value is still in its source/);
});

test("a long log arrives short and masked, and `get` prints the masked original, also past the client's own limit", () => {
  for (const name of ["short", "long"]) {
    assert.ok(got[name].length < 2000, got[name]);
    assert.match(got[name], /ERROR login failed: password=\[REDACTED/);
    const original = cli(["get", /id=(\d+)/.exec(got[name])[1]], { home }).stdout;
    assert.ok(original.trim().replace(/#\w{4}\]/, "]") === masked(files[name]).trim());
  }
});

test("a fetch past the client's limit is a page that says how to go on", () => {
  const [note, next] = /\[… the page ends here: fetch lines (\d+)-2500 to go on\]$/.exec(got.fetch);
  assert.ok(got.fetch === serviceLog(next - 1) + note && next > 400);
});

test("reads keep their lines, and searches every file", () => {
  assert.match(got.read, /1\tPORT=80\n *2\tDB_PASSWORD=\[REDACTED/);
  assert.match(got.readBook, /key = "\[REDACTED/);
  for (const name of ["matches", "matchingFiles", "counts", "glob"]) {
    assert.match(got[name], /\[REDACTED/, name);
    for (const file of names) assert.ok(got[name].includes(file.split("/").at(-1)), `${name} ${file}`);
  }
});

test("each shape of MCP result is replaced", () => {
  assert.ok(got.text.length < 2000 && got.blocks.length < 2000);
  assert.match(got.blocks, /^a \[REDACTED.*<image>.*login failed/s);
  assert.match(got.structured, /"user":"ada","password":"\[REDACTED/);
  assert.match(got.resource, /DB_PASSWORD=\[REDACTED/);
});

test("a mask over a secret is refused, and the edit that the reason suggests works", () => {
  assert.match(got.overwrite, /refused this Write.*line 2.*old_string/s);
  assert.match(got.overwriteCell, /refused this NotebookEdit/);
  assert.equal(fs.readFileSync(at("app.cfg"), "utf8"), ENV.replace("80", "81"));
  assert.equal(fs.readFileSync(at("book.ipynb"), "utf8"), files["book.ipynb"]);
  assert.equal(fs.readFileSync(at("other.cfg"), "utf8"), "PORT=82\n");
});

test("a mask without a tag in a new file or a command goes through, with a warning", () => {
  assert.equal(fs.readFileSync(at("copy.cfg"), "utf8"), masked(ENV));
  assert.equal(got.useMask, "1");
  assert.match(requests, /this puts a mask such as/);
  assert.match(requests, /this call holds a mask such as/);
});
