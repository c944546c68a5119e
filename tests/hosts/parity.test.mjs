// One table of cases gives the same bytes in every host. The native outputs are the measure, once they are shown to
// be real answers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, test } from "node:test";
import { runInWasmtime } from "../cases/hosts/component.mjs";
import { runInJavaScript } from "../cases/hosts/javascript.mjs";
import { runInProgram } from "../cases/hosts/program.mjs";
import { table } from "../cases/index.mjs";
import { bundle, launchChromium, servePage } from "../support/chromium.mjs";
import { ROOT, sample } from "../support/index.mjs";
import { installWheel } from "../support/python.mjs";
import { startWorker } from "../support/workerd.mjs";

const IMPORT = 'import { runInJavaScript } from "./tests/cases/hosts/javascript.mjs";';

/** Every host reads this one text, so none gets what another could not. */
const TABLE = JSON.stringify(
  Object.entries(table()).flatMap(([group, cases]) => cases.map((each) => ({ group, ...each }))),
);
const cases = JSON.parse(TABLE);

const HOSTS = {
  Node: () => runInJavaScript(JSON.parse(TABLE)),
  wasmtime: () => runInWasmtime(JSON.parse(TABLE)),

  async Chromium() {
    const script = bundle(
      `${IMPORT} globalThis.run = async (json) => JSON.stringify(await runInJavaScript(JSON.parse(json)));`,
    );
    const url = await servePage({ "/": '<script type="module" src="main.js"></script>', "/main.js": script });
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      await page.goto(url);
      return JSON.parse(await page.evaluate((json) => globalThis.run(json), TABLE));
    } finally {
      await browser.close();
    }
  },

  async workerd() {
    const handler = "async (request) => Response.json(await runInJavaScript(await request.json()))";
    const { url, child } = await startWorker(`${IMPORT} export default { fetch: ${handler} };`);
    try {
      return await (await fetch(url, { method: "POST", body: TABLE })).json();
    } finally {
      child.kill();
    }
  },
};

const native = JSON.parse(
  execFileSync("cargo", ["run", "--quiet", "--locked", "--example", "cases"], {
    cwd: ROOT,
    input: TABLE,
    maxBuffer: 2 ** 28,
    stdio: ["pipe", "pipe", "inherit"],
  }),
);

/** A line for each output of `results` whose JSON text is not the native one's. */
function differences(results) {
  return cases.flatMap(({ group, name, steps }, at) =>
    Array.from({ length: Math.max(native[at].length, results[at]?.length ?? 0) }).flatMap((_, step) => {
      const [expected, found] = [native, results].map((host) => JSON.stringify(host[at]?.[step]) ?? "");
      if (found === expected) return [];
      let same = 0;
      while (found[same] === expected[same]) same++;
      const near = (text) => text.slice(Math.max(0, same - 60), same + 100);
      return `${group}: ${name}: step ${step}, ${steps[step]?.op}\n  native: ${near(expected)}\n  here:   ${near(found)}`;
    }),
  );
}

/** The steps of a group that do `op`, each with its native output. */
const played = (group, op) =>
  cases.flatMap((each, at) =>
    each.group === group
      ? each.steps.flatMap((step, n) => (step.op === op ? { ...step, output: native[at][n] } : []))
      : [],
  );
const count = (steps, holds) => steps.filter(({ output }) => holds(output)).length;

describe("the native outputs", () => {
  test("answer every step, and refuse just those that have to fail", () => {
    assert.equal(native.length, cases.length);
    cases.forEach(({ group, name, steps, fails }, at) => {
      const refusals = native[at].map((output) => output?.refused);
      assert.deepEqual(refusals, fails ? [fails] : steps.map((step) => step.fails), `${group}: ${name}`);
    });
  });

  test("keep what the corpus needs, and bring each original back", () => {
    for (const { file, must_keep: needed = [] } of JSON.parse(sample("manifest.json"))) {
      const outputs = native[cases.findIndex(({ name }) => name === file)];
      for (const text of needed) assert.ok(outputs[1].compressed.includes(text), `${file}: ${text}`);
      if (outputs[0].redactions.length === 0) assert.equal(outputs[3], sample(file), file);
    }
  });

  test("show every stage at work", () => {
    const results = played("corpus", "compress");
    assert.ok(count(results, ({ alias, lossless }) => alias > 0 && !lossless) > 50);
    assert.ok(count(results, ({ action, lossless }) => action === "compressed" && lossless) > 10);
    assert.ok(count(played("redaction", "redactText"), ({ findings }) => findings.length > 0) > 200);
    assert.ok(count(played("hooks", "hook"), (reply) => reply?.includes("[REDACTED")) > 10);
    assert.ok(count(played("hooks", "hook"), (reply) => reply?.includes('"deny"')) > 0);
    assert.ok(count(played("events", "rows"), ({ omitted }) => omitted > 0) > 0);
    assert.ok(count(played("events", "eventError"), (violation) => violation !== null) > 3);
    assert.ok(count(played("context", "renderBlock"), (block) => block.includes("[REDACTED")) > 0);
  });

  test("differ from a host that is off by one character, or that gives nothing", () => {
    const off = structuredClone(native);
    off[0][0].compressed += " ";
    assert.equal(differences(off).length, 1);
    assert.equal(differences([]).length, native.flat().length);
  });
});

for (const [host, run] of Object.entries(HOSTS)) {
  test(`${host} gives the native outputs`, async (t) => {
    const found = differences(await run());
    assert.equal(found.length, 0, `${found.length} outputs differ:\n${found.slice(0, 12).join("\n")}`);
    t.diagnostic(`${native.flat().length} outputs of ${cases.length} cases`);
  });
}

test("the Python package gives the native outputs, for the steps that it offers", (t) => {
  const isPlayed = ({ group, files }) => !files && !["events", "context"].includes(group);
  const script = join(ROOT, "tests/cases/hosts/python.py");
  const own = JSON.parse(installWheel().python([script], { input: JSON.stringify(cases.filter(isPlayed)) }));
  const compared = own.flat().filter((output) => !output?.skipped).length;
  const filled = (outputs, at) => outputs.map((output, step) => (output?.skipped ? native[at][step] : output));
  const found = differences(cases.map((each, at) => (isPlayed(each) ? filled(own.shift(), at) : native[at])));
  assert.equal(found.length, 0, `${found.length} outputs differ:\n${found.slice(0, 12).join("\n")}`);
  assert.ok(compared > 1500, `only ${compared} outputs`);
  t.diagnostic(`${compared} outputs`);
});

test("the native program gives the native outputs, for the cases that its commands can play", async () => {
  const own = await runInProgram(cases.filter(({ group }) => group === "program"));
  const found = differences(cases.map(({ group }, at) => (group === "program" ? own.shift() : native[at])));
  assert.equal(found.length, 0, `${found.length} outputs differ:\n${found.slice(0, 12).join("\n")}`);
  assert.ok(count(played("program", "compress"), ({ alias }) => alias > 0) > 20);
  assert.ok(count(played("program", "hook"), (reply) => reply?.includes("[REDACTED")) > 10);
});
