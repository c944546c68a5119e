// The Python package, from its wheel. Its own tests are in tests/python.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { blocks } from "../support/docs.mjs";
import { CLI, ROOT, scratch, textsUnder } from "../support/index.mjs";
import { installWheel } from "../support/python.mjs";

const { python, wheel } = installWheel({ extras: "[langchain]" });

for (const name of ["weir", "langchain"]) {
  test(`its tests pass: ${name}`, () => {
    const words = ["-m", "unittest", "discover", "-s", join(ROOT, "tests/python"), "-p", `test_${name}.py`];
    assert.equal(python(words, { env: { TOOLWEIR_CLI: CLI } }), "");
  });
}

test("the wheel is for any platform, and has the package's version", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  assert.ok(wheel.endsWith(`toolweir-${version}-py3-none-any.whl`), wheel);
});

test("the manual's programs run", () => {
  const programs = blocks("docs/python.md", "python");
  assert.ok(programs.length >= 2);
  for (const program of programs) assert.notEqual(python(["-c", program]), "");
});

test("the compiled component is cached, and a cache that cannot be written stops nothing", () => {
  const program = 'import toolweir; print(toolweir.Weir().compress("ok").compressed)';
  const cache = scratch();
  assert.equal(python(["-c", program], { env: { XDG_CACHE_HOME: cache } }), "ok\n");
  assert.ok(textsUnder(cache).some(([, content]) => content.length > 100_000));
  assert.equal(python(["-c", program], { env: { XDG_CACHE_HOME: join(CLI, "no folder") } }), "ok\n");
});
