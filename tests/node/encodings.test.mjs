// The command line reads files as people save them.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI, cli, fakePassword, fakeToken, isolated, scratch, serviceLog } from "../support/index.mjs";

const [token, password] = [fakeToken(), fakePassword()];
const MASK = "[REDACTED:password]";
const env = (value) => `DB_PASSWORD=${value}\r\n# clé du café\r\nPORT=80`;

const SAVED_AS = {
  "UTF-8 with a byte order mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

function saved(bytes) {
  const path = join(scratch(), "saved.txt");
  writeFileSync(path, bytes);
  return path;
}

/** What `redact` makes of `input`, which is the same from a file and from a pipe. */
function redacted(input) {
  const run = (words, input) =>
    execFileSync(process.execPath, [CLI, "redact", ...words], { input, env: isolated(scratch()), maxBuffer: 2 ** 26 });
  const output = run([], input);
  assert.ok(output.equals(run([saved(input)])));
  return output;
}

test("redact changes only what it masks, in Latin-1 and among any other bytes", () => {
  const noise = Buffer.from(Array.from({ length: 300_000 }, (_, index) => (index * index + (index >> 8)) % 256));
  const file = (value) => Buffer.concat([Buffer.from(`${env(value)}\n`, "latin1"), noise, Buffer.from([0xe2, 0x82])]);
  assert.ok(redacted(file(`é${password}`)).equals(file(MASK)));
});

test("redact writes a line as soon as it has it", async () => {
  const child = spawn(process.execPath, [CLI, "redact"], { env: isolated(scratch()) });
  child.stdin.write(Buffer.from("é\nDB_PASS", "latin1"));
  assert.deepEqual((await once(child.stdout, "data"))[0], Buffer.from("é\n", "latin1"));
  child.stdin.end();
});

for (const [name, save] of Object.entries(SAVED_AS)) {
  test(`redact writes ${name} back, and masks UTF-8 that follows it`, () => {
    assert.deepEqual(redacted(save(env(password))), save(env(MASK)));
    const joined = (value) => Buffer.concat([save(`${env(value)}\r\n`), Buffer.from(`PORT=1\n${env(value)}\n`)]);
    assert.deepEqual(redacted(joined(password)), joined(MASK));
  });

  test(`compress and run give the same for ${name} as for a clean file`, () => {
    const log = `${serviceLog(300)}ERROR café refused ${token}\n`;
    const [clean, other] = [saved(log), saved(save(log))];
    for (const words of [["compress"], ["run", "--", "sh", "-c", 'dd status=none <"$0"']]) {
      const { stdout } = cli([...words, other]);
      assert.match(stdout, /café refused \[REDACTED/);
      assert.equal(stdout, cli([...words, clean]).stdout);
    }
  });
}

test("what a command prints after a UTF-16 file stays readable", () => {
  const script = 'cat "$0"; echo "3 tests failed"';
  assert.match(
    cli(["run", "--", "sh", "-c", script, saved(SAVED_AS["UTF-16LE"]("notes\r\n"))]).stdout,
    /3 tests failed/,
  );
});
