// Work on files with credentials in the real client, after `toolweir setup claude`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { drive } from "../support/client.mjs";
import { CLI, fakePassword, isolated, NATIVE, scratch, textsUnder } from "../support/index.mjs";

const [home, cwd] = [scratch(), scratch()];
const NAMES = ["smtp", "jwt", "otherJwt", "unseen", "vault", "row", "manifest", "expected", "received"];
const secret = Object.fromEntries(NAMES.map((name) => [name, fakePassword()]));
const [own, weak, encoded] = [fakePassword(), ["lynx", "47"].join(""), btoa(secret.manifest)];

const ENV = `PORT=80\nSMTP_PASSWORD=${secret.smtp}\nJWT_SECRET=${secret.jwt}\n`;
const RULE_TEST = ["short1", "11111111"]
  .map((value) => `expect(check({ password: '${value}' })).toBe(false);\n`)
  .join("");
const OWN_TEST = `const password = "${own}";\nlogin("ada", password);\n`;
const FILES = {
  ".env": ENV,
  "worker/.env": `QUEUE_PASSWORD=${secret.unseen}\n`,
  "staging.cfg": `JWT_SECRET=${secret.otherJwt}\n`,
  "copy.cfg": `JWT_SECRET=${secret.jwt}\n`,
  "log.sh": '. ./.env; . worker/.env; echo "logging in with $SMTP_PASSWORD and $QUEUE_PASSWORD"\n',
  "vault.sh": `[ "$1" ] && echo "got ${secret.vault}" || echo "VAULT_PASSWORD=${secret.vault}"\n`,
  "assert.sh": `echo "AssertionError: { password: '${secret.expected}' } != { password: '${secret.received}' }"; exit 1\n`,
  "users.csv": `id,name,password\n1,ada,${fakePassword()}\n2,bob,${secret.row}\n3,eve,${weak}\n`,
  "grepped.csv": `id,name,password\n1,ann,${weak}\n2,joe,${fakePassword()}\n`,
  "app.yaml": `apiVersion: v1\nkind: Secret\nmetadata:\n  name: app\ndata:\n  smtp: ${encoded}\n`,
  "src/rule.test.js": RULE_TEST,
};
const at = (name) => join(cwd, name);
for (const [name, text] of Object.entries(FILES)) {
  fs.mkdirSync(dirname(at(name)), { recursive: true });
  fs.writeFileSync(at(name), text);
}

/** A script cannot read its results, so it has the masks from an earlier session, with the key in `from`. */
function seen(content, from = home) {
  const input = JSON.stringify({ session_id: "earlier", tool_name: "Read", tool_response: { file: { content } } });
  const { stdout } = spawnSync(NATIVE, ["hook"], { input, cwd: from, env: isolated(from) });
  return JSON.parse(stdout).hookSpecificOutput.updatedToolOutput.file.content;
}
const SEEN = seen(ENV);

const bash = (command, more) => ["Bash", { command, ...more }];
const read = (name, more) => ["Read", { file_path: at(name), ...more }];
const write = (name, content) => ["Write", { file_path: at(name), content }];
const edit = (name, old_string, new_string) => ["Edit", { file_path: at(name), old_string, new_string }];
const tasks = '"$TMPDIR"/claude-*/*/*/tasks';
const CALLS = {
  logged: bash("sh log.sh; exit 1"),
  cat: bash("cat .env"),
  cut: bash("grep SMTP_PASSWORD .env | cut -d= -f2"),
  named: bash("sh vault.sh"),
  bare: bash("sh vault.sh bare; sh vault.sh bare | base64; exit 1"),
  streamed: bash("sh vault.sh bare; until [ -e go ]; do sleep 0.1; done", { run_in_background: true }),
  rawStream: bash(`until grep -qs '^got ' ${tasks}/*; do sleep 0.1; done; cat ${tasks}/* > streamed; touch go`),
  grepManifest: ["Grep", { pattern: "smtp:", path: cwd, glob: "*.yaml", output_mode: "content" }],
  grepRows: ["Grep", { pattern: "ann", path: at("grepped.csv"), output_mode: "content" }],
  rows: read("users.csv", { offset: 3 }),
  manifest: read("app.yaml", { offset: 6 }),
  tail: bash("tail -1 users.csv; exit 1"),
  compare: bash("grep JWT_SECRET .env copy.cfg staging.cfg"),
  assertion: bash("sh assert.sh"),
  catFixture: bash("cat src/rule.test.js"),
  fixture: read("src/rule.test.js"),
  editFixture: edit("src/rule.test.js", "'short1' })).toBe(false)", "'short2' })).toBe(false)"),
  writeOwn: write("src/login.test.js", OWN_TEST),
  readOwn: bash("cat src/login.test.js"),
  rewriteOwn: write("src/login.test.js", OWN_TEST.replace("ada", "bob")),
  readEnv: read(".env"),
  rewrite: write(".env", SEEN.replace("PORT=80", "PORT=81")),
  keep: bash("cp .env rewritten"),
  editOverMask: edit(".env", SEEN.split("\n")[2], "JWT_SECRET=gone"),
  editAround: edit(".env", "PORT=81", `PORT=82\nOLD_${SEEN.split("\n")[2]}`),
  create: write("new/.env", SEEN),
  hereDocument: bash(`cat > .env <<'E'\n${SEEN}E`),
  foreign: write(".env", seen(ENV, scratch())),
  untagged: write(".env", SEEN.replace(/#\w{4}/g, "")),
  damage: bash(`for file in '${home}'/journal/sessions/*/tracker.json; do echo '{"ver' > "$file"; done`),
  afterDamage: write(".env", SEEN),
};
const { results, requests } = drive({
  cwd,
  calls: Object.values(CALLS).map(([name, input]) => ({ name, input })),
  around: `TOOLWEIR_HOME='${home}' node '${CLI}' setup claude\n"$CLIENT" "$@"\n"$CLIENT" -p --continue "Go on."`,
});
const got = Object.fromEntries(Object.keys(CALLS).map((name, index) => [name, results[index].content]));
const failed = Object.fromEntries(Object.keys(CALLS).map((name, index) => [name, results[index].is_error]));
const masksIn = (text) => text.match(/\[REDACTED:[\w-]+#\w{4}\]/g) ?? [];
const tagsIn = (text) => masksIn(text).map((mask) => mask.slice(-5, -1));
const onDisk = (name) => fs.readFileSync(at(name), "utf8");
const SECRETS = [...Object.values(secret), weak, encoded, btoa(`got ${secret.vault}`).slice(8, 28)];

test("no secret is in a request, and none is in toolweir's home, nor the model's own", () => {
  for (const value of SECRETS) assert.ok(!requests.includes(value), value);
  for (const [file, text] of textsUnder(home)) assert.ok(![...SECRETS, own].some((it) => text.includes(it)), file);
});

test("a value stays masked when it is cut out, logged, encoded or streamed", () => {
  const [smtp] = masksIn(SEEN);
  assert.deepEqual([got.cat, got.cut], [SEEN.trim(), smtp]);
  assert.deepEqual([masksIn(got.logged).length, masksIn(got.logged)[0]], [2, smtp]);
  assert.deepEqual([masksIn(got.bare).length, masksIn(got.bare)[0]], [2, masksIn(got.named)[0]]);
  assert.ok(onDisk("streamed").includes(`got ${masksIn(got.named)[0]}`));
});

test("a part of a table or of a Secret is masked as in a whole read", () => {
  assert.deepEqual(masksIn(got.rows), masksIn(seen(FILES["users.csv"])).slice(1));
  for (const part of [got.manifest, got.grepManifest])
    assert.deepEqual(masksIn(part), masksIn(seen(FILES["app.yaml"])));
  for (const part of [got.tail, got.grepRows]) assert.deepEqual(masksIn(part), masksIn(got.rows).slice(1));
});

test("values that differ look different, and equal ones equal", () => {
  const [[first, copy, other], [expected, received]] = [tagsIn(got.compare), tagsIn(got.assertion)];
  assert.ok(other && first === copy && first !== other, got.compare);
  assert.ok(received && expected !== received, got.assertion);
});

test("a password rule's test is read and edited as it is", () => {
  assert.equal(got.catFixture, RULE_TEST.trim());
  assert.match(got.fixture, /'short1'.*'11111111'/s);
  assert.equal(onDisk("src/rule.test.js"), RULE_TEST.replace("short1", "short2"));
});

test("the model reads back and rewrites what it wrote", () => {
  assert.equal(got.readOwn, OWN_TEST.trim());
  assert.equal(onDisk("src/login.test.js"), OWN_TEST.replace("ada", "bob"));
});

test("a rewritten file keeps its secrets, and the history its masks", () => {
  assert.equal(onDisk("rewritten"), ENV.replace("PORT=80", "PORT=81"));
  assert.ok(requests.trim().split("\n").at(-1).includes(JSON.stringify(CALLS.rewrite[1].content)));
});

test("an edit cannot match a mask, and the notice has said what works, once", () => {
  assert.ok(failed.editOverMask && !failed.editAround);
  const last = requests.trim().split("\n").at(-1);
  assert.match(last, /Go on\./);
  assert.equal(last.match(/A mask never matches in an old_string: edit around it, or write the whole file/g).length, 1);
});

test("every other use of a mask is refused, and no file is touched", () => {
  for (const name of ["create", "hereDocument", "foreign", "untagged", "afterDamage"]) {
    assert.ok(failed[name], name);
    assert.match(got[name], /toolweir refused this/, name);
  }
  assert.match(got.create, /cp its file.*sed.*source/);
  assert.ok(!fs.existsSync(at("new/.env")));
  assert.equal(onDisk(".env"), ENV.replace("PORT=80", `PORT=82\nOLD_JWT_SECRET=${secret.jwt}`));
});
