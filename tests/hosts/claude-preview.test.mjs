// The real client shows only a preview of a long output. What toolweir sends, and what it books, is held against that.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drive } from "../support/client.mjs";
import { cli, NATIVE, scratch } from "../support/index.mjs";

const cwd = scratch();
const entry = (n) => `package-${n}@^1.${n}.0:\n  version "1.${n}.2"\n\n`;
const lock = Array.from({ length: 3000 }, (_, n) => entry(n)).join("");
fs.writeFileSync(join(cwd, "yarn.lock"), lock);
fs.symlinkSync(NATIVE, join(cwd, "toolweir"));

function session(commands, hooks) {
  const home = scratch();
  const calls = commands.map((command) => ({ name: "Bash", input: { command } }));
  const { results } = drive({ settings: { env: { TOOLWEIR_HOME: home }, hooks }, calls, cwd });
  return { got: results.map(({ content }) => content), stats: JSON.parse(cli(["stats", "--json"], { home }).stdout) };
}

const bare = session(["cat yarn.lock", "./toolweir run -- cat yarn.lock", "./toolweir run -- cat yarn.lock | wc -c"]);
const [preview, ran, piped] = bare.got;

test("a long file costs no more through the hook than the client's preview, and books no saving to speak of", () => {
  const hook = [{ matcher: "*", hooks: [{ type: "command", command: `${NATIVE} hook` }] }];
  const { got, stats } = session(["cat yarn.lock"], { PostToolUse: hook });
  assert.match(preview, /Preview \(first 2KB\)/);
  assert.ok(got[0].length <= preview.length && got[0].startsWith(entry(0)), got[0]);
  assert.match(got[0], /package-2999.*\[original: /s);
  assert.ok(Math.abs(stats.tokens_saved) < stats.tokens_after / 4, JSON.stringify(stats));
});

test("so does it through run, which cuts nothing that goes into a pipe", () => {
  assert.ok(ran.length <= preview.length && ran.includes("[original: "), ran);
  assert.equal(Number(piped), lock.length);
  const { calls, tokens_after, tokens_saved } = bare.stats;
  assert.ok(
    calls === 2 && tokens_after < 4400 && Math.abs(tokens_saved) < tokens_after / 4,
    JSON.stringify(bare.stats),
  );
});
