import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fakeToken, ROOT } from "../support/index.mjs";

/** Runs `body` where wasm may have 16 MiB, so that the core really traps on `huge`, for want of memory. */
function underMemoryLimit(body) {
  const script = `
    import { createWeir } from "toolweir";
    const [weir, secret] = [await createWeir(), process.env.FAKE];
    const huge = (secret + "\\n" + "words ".repeat(100)).repeat(26_000);
    const outcome = await (${body})({ weir, secret, huge });
    console.log(JSON.stringify({ outcome, next: (await weir.compress("then " + secret)).compressed }));`;
  const flags = ["--wasm-max-mem-pages=256", "--input-type=module", "-e", script];
  const secret = fakeToken();
  const printed = execFileSync(process.execPath, flags, { cwd: ROOT, env: { FAKE: secret }, encoding: "utf8" });
  assert.ok(!printed.includes(secret));
  const { outcome, next } = JSON.parse(printed);
  assert.match(next, /^then \[REDACTED:/, "the next call works");
  return outcome;
}

const WITHHELD = /^\[toolweir withheld this output/;

test("after a trap, compress and redactText withhold that text", () => {
  const [result, redaction] = underMemoryLimit(async ({ weir, huge }) => [
    await weir.compress(huge),
    weir.redactText(huge),
  ]);
  assert.match(result.compressed, WITHHELD);
  assert.deepEqual([result.action, result.skip_reason], ["compressed", "error"]);
  assert.match(redaction.text, WITHHELD);
});

test("after a trap, a hook still replaces the output", () => {
  const reply = underMemoryLimit(({ weir, huge }) =>
    weir.hook(JSON.stringify({ tool_response: { stdout: huge, interrupted: false } })),
  );
  const { stdout, interrupted } = JSON.parse(reply).hookSpecificOutput.updatedToolOutput;
  assert.match(stdout, WITHHELD);
  assert.equal(interrupted, false);
});

test("after a trap, other calls fail with a code, and what was stored is still there", () => {
  const outcome = underMemoryLimit(async ({ weir, huge }) => {
    const alias = await weir.put("stored before");
    return [await weir.put(huge).catch((error) => error.code), await weir.get(alias)];
  });
  assert.deepEqual(outcome, ["core_failed", "stored before"]);
});
