import assert from "node:assert/strict";
import test from "node:test";
import { setImmediate as tick } from "node:timers/promises";
import { SpanKind, SpanStatusCode } from "@opentelemetry/api";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { createWeir } from "toolweir";
import { otelSink } from "toolweir/otel";
import { fakeToken, hookEvent, serviceLog } from "../support/index.mjs";

async function observed() {
  const events = [];
  return { events, weir: await createWeir({ sink: (event) => events.push(event) }) };
}

const raise = (error) => {
  throw error;
};

const SINKS = {
  works: () => {},
  throws: () => raise(new Error("sink")),
  rejects: () => Promise.reject(new Error("sink")),
  hangs: () => new Promise(() => {}),
};

for (const [name, sink] of Object.entries(SINKS)) {
  test(`the caller gets the very same value or exception from a sink that ${name}`, async () => {
    const weir = await createWeir({ sink });
    const [value, error] = [{}, new Error("tool")];
    const [fulfilled, rejected] = [Promise.resolve(value), Promise.reject(error)];
    for (const result of [value, fulfilled, rejected]) assert.equal(weir.wrap("t", () => result)(), result);
    await assert.rejects(rejected, (thrown) => thrown === error);
    assert.throws(
      weir.wrap("t", () => raise(error)),
      (thrown) => thrown === error,
    );
    assert.equal((await weir.compress("text")).compressed, "text");
    assert.equal(await weir.hook(JSON.stringify(hookEvent("post-bash-small"))), undefined);
    await tick();
  });
}

test("wrap passes this and the arguments, and reports both", async () => {
  const { weir, events } = await observed();
  function add(a, b) {
    return this.base + a + b;
  }
  const tools = { base: 1, add: weir.wrap("add", add, { label: (a) => `from ${a}` }) };
  assert.deepEqual([tools.add(2, 3), tools.add.name, tools.add.length], [6, "add", 2]);
  assert.deepEqual([events[0].label, events[0].argument_summary, events[1].result_summary], ["from 2", "[2,3]", "6"]);
});

test("a mistake in the options shows at once, and a failing label never", async () => {
  const { weir, events } = await observed();
  assert.throws(() => weir.wrap("t", () => {}, { presenter: "fancy" }), { code: "invalid_event" });
  assert.equal(weir.wrap("t", () => 1, { label: () => raise(new Error()) })(), 1);
  assert.equal(events.length, 2);
});

test("a lazy thenable is not run", async () => {
  const { weir, events } = await observed();
  // biome-ignore lint/suspicious/noThenProperty: a thenable is what is tested
  const query = { then: assert.fail };
  assert.equal(weir.wrap("t", () => query)(), query);
  assert.equal(events[1].succeeded, true);
});

test("an abort is cancelled, whatever its reason", async () => {
  const { weir, events } = await observed();
  const tool = weir.wrap("t", async ({ signal }) => signal.throwIfAborted() ?? raise(new Error("other")));
  for (const signal of [AbortSignal.abort(), AbortSignal.abort("enough"), new AbortController().signal]) {
    await assert.rejects(tool({ signal }));
  }
  assert.deepEqual(
    weir.rows(events).rows.map((row) => row.state),
    ["cancelled", "cancelled", "failed"],
  );
});

test("concurrent calls each get their own children", async () => {
  const { weir, events } = await observed();
  const inner = weir.wrap("inner", (name) => name);
  const outer = weir.wrap("outer", async (name) => inner(await tick(name)));
  await Promise.all([outer("a"), outer("b")]);
  events.forEach(weir.collector().accept);
  const names = weir.rows(events).rows.map((row) => [row, ...row.children].map((each) => each.argument_summary));
  assert.deepEqual(names, [
    ["a", "a"],
    ["b", "b"],
  ]);
});

test("compress reports the kind, tokens, alias and findings, and a failing command as failed", async () => {
  const { weir, events } = await observed();
  const token = fakeToken();
  const result = await weir.compress(`using ${token}\n${serviceLog(400)}`, { command: `serve ${token}`, exitCode: 2 });
  const [{ operation, state, report }] = weir.rows(events).rows;
  assert.deepEqual([operation, state], ["compress", "failed"]);
  assert.deepEqual(
    [report.kind, report.tokens_before, report.tokens_after, report.alias, report.findings],
    [result.detected, result.original_tokens, result.compressed_tokens, result.alias, result.redactions],
  );
  assert.ok(!JSON.stringify(events).includes(token));
});

async function traced(options) {
  const exporter = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  return { exporter, weir: await createWeir({ sink: otelSink(provider.getTracer("test"), options) }) };
}

test("calls become execute_tool spans, nested, with no content unless it is asked for", async () => {
  const { weir, exporter } = await traced();
  const inner = weir.wrap("inner", () => raise(new Error("private")));
  weir.wrap("outer", () => assert.throws(inner))("private");
  const event = hookEvent("failure-bash");
  await weir.hook(JSON.stringify(event));

  const [child, parent, bash] = exporter.getFinishedSpans();
  assert.deepEqual(
    [parent.name, parent.kind, parent.status.code],
    ["execute_tool outer", SpanKind.INTERNAL, SpanStatusCode.UNSET],
  );
  assert.equal(parent.attributes["gen_ai.operation.name"], "execute_tool");
  assert.equal(child.parentSpanContext.spanId, parent.spanContext().spanId);
  assert.deepEqual([child.status.code, child.attributes["error.type"]], [SpanStatusCode.ERROR, "tool_error"]);
  assert.deepEqual(
    [bash.attributes["gen_ai.tool.name"], bash.attributes["gen_ai.conversation.id"]],
    ["Bash", event.session_id],
  );
  assert.equal(bash.attributes["gen_ai.tool.call.id"], event.tool_use_id);
  assert.equal(Math.round(bash.duration[1] / 1e6), event.duration_ms);
  assert.doesNotMatch(JSON.stringify([child, parent].map((span) => [span.attributes, span.status])), /private/);
});

test("captured content is masked", async () => {
  const { weir, exporter } = await traced({ captureContent: true });
  weir.wrap("echo", (text) => text)(`use ${fakeToken()}`);
  const [{ attributes }] = exporter.getFinishedSpans();
  for (const part of ["arguments", "result"]) {
    assert.match(JSON.parse(attributes[`gen_ai.tool.call.${part}`]), /^use \[REDACTED:/);
  }
});
