import assert from "node:assert/strict";
import { test } from "node:test";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { buildSync } from "esbuild";
import { createWeir } from "toolweir";
import { getTool, toModelOutput, withToolweir } from "toolweir/ai";
import { z } from "zod";
import { fakePassword, fakeToken, ROOT, sample, serviceLog } from "../support/index.mjs";

const [token, password] = [fakeToken(), fakePassword()];
const LOG = `${serviceLog(500)}ERROR bad login with ${token}\n`;
const weir = await createWeir();
const giving = (execute, more) => tool({ inputSchema: z.looseObject({}), execute, ...more });

/** Each turn is a function of what the model has read so far, and gives `[toolName, input]`. */
async function converse(tools, turns) {
  let read = [];
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      read = prompt.filter(({ role }) => role === "tool").map(({ content }) => content[0].output);
      const [toolName, input = {}] = turns[read.length]?.(read) ?? [];
      const call = { type: "tool-call", toolCallId: `call-${read.length}`, toolName, input: JSON.stringify(input) };
      return {
        content: [toolName ? call : { type: "text", text: "Done." }],
        finishReason: { unified: toolName ? "tool-calls" : "stop" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
  const { steps } = await generateText({ model, tools, prompt: "Go.", stopWhen: stepCountIs(turns.length + 1) });
  const sent = JSON.stringify(model.doGenerateCalls);
  assert.ok(!sent.includes(token) && !sent.includes(password));
  return { read, steps, offered: model.doGenerateCalls[0].tools };
}

const each = (tools) => Object.keys(tools).map((name) => () => [name]);
const fetchLines = (lines) => (read) => ["toolweir_get", { id: /id=(\d+)/.exec(read[0].value)[1], lines }];

test("the model reads the short form and can fetch the rest; the application gets the original", async () => {
  const tools = withToolweir(weir, { logs: giving(async () => LOG) });
  const { read, steps, offered } = await converse(tools, [
    () => ["logs"],
    fetchLines("1-3"),
    () => ["toolweir_get", { id: 1 }],
  ]);
  assert.ok(read[0].value.length < 2000);
  assert.match(read[0].value, /bad login with \[REDACTED/);
  assert.deepEqual(read[1], { type: "text", value: serviceLog(3) });
  assert.equal(read[2].type, "error-text");
  assert.equal(steps[0].toolResults[0].output, LOG);
  assert.deepEqual(offered[1].inputSchema.required, ["id"]);
});

test("one tool can be given toModelOutput alone", async () => {
  const logs = giving(() => LOG, { toModelOutput: toModelOutput(weir) });
  const { read } = await converse({ logs, toolweir_get: getTool(weir) }, [() => ["logs"], fetchLines("1")]);
  assert.equal(read[1].value, serviceLog(1));
});

test("values, commands and a tool's own conversion are filtered, each in its shape", async () => {
  const orders = JSON.parse(sample("json/psql-orders.json"));
  const picture = { type: "image-data", data: "AAAA", mediaType: "image/png" };
  const tools = {
    small: giving(() => ({ user: "ada", password })),
    table: giving(() => orders),
    shell: giving(() => ({ stdout: LOG, stderr: LOG, exitCode: 1 })),
    nothing: giving(() => undefined),
    own: giving(() => LOG, {
      toModelOutput: ({ output }) => ({ type: "content", value: [picture, { type: "text", text: output }] }),
    }),
  };
  const [small, table, shell, nothing, own] = (await converse(withToolweir(weir, tools), each(tools))).read;
  assert.deepEqual(small, { type: "json", value: { user: "ada", password: "[REDACTED]" } });
  assert.ok(table.value.length < JSON.stringify(orders).length);
  assert.deepEqual(JSON.parse(weir.expand(table.value)), orders);
  assert.ok(shell.value.exitCode === 1 && JSON.stringify(shell).length < 4000);
  assert.deepEqual(nothing, { type: "json", value: null });
  assert.deepEqual(own.value[0], picture);
  assert.ok(own.value[1].text.length < 2000);
});

test("a thrown error is masked, however the tool throws it", async () => {
  const fail = () => {
    throw new Error(`refused ${token}`);
  };
  const tools = {
    now: giving(fail),
    later: giving(async () => fail()),
    streaming: giving(async function* () {
      yield "working";
      fail();
    }),
  };
  const { read } = await converse(withToolweir(weir, tools), each(tools));
  assert.equal(read.length, 3);
  for (const { type, value } of read) assert.match(`${type} ${value}`, /^error-text refused \[REDACTED/);
});

test("neither the library nor this helper loads another package", () => {
  const options = {
    absWorkingDir: ROOT,
    bundle: true,
    platform: "node",
    format: "esm",
    outdir: "unused",
    write: false,
  };
  const { metafile } = buildSync({ ...options, entryPoints: ["dist/entry/node.js", "dist/ai.js"], metafile: true });
  assert.deepEqual(
    Object.keys(metafile.inputs).filter((path) => !path.startsWith("dist/")),
    [],
  );
});
