// `conversation`: one call that gives a chat everything, with both majors of the SDK and their real providers.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { readUIMessageStream, simulateReadableStream } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createWeir, memoryJournal } from "toolweir";
import { conversation, withToolweir } from "toolweir/ai";
import { z } from "zod";
import { createChat } from "../../examples/chat/chat.mjs";
import { SDKS } from "../support/ai-providers.mjs";
import { fakePassword, fakeToken, scratch, serviceLog } from "../support/index.mjs";

const [token, password] = [fakeToken(), fakePassword()];
const LOG = `${serviceLog(500)}ERROR bad login with ${token}\n`;
const TAGGED = /\[REDACTED:[\w-]+#[0-9a-f]{4}\]/;

async function observed(options) {
  const journal = memoryJournal();
  const weir = await createWeir({ journal, ...options });
  const timeline = () => {
    const all = weir.timeline();
    all.add(journal.read().records);
    return all;
  };
  return { weir, timeline, rows: () => timeline().rows({}).rows };
}

const resultsIn = ({ messages }) =>
  messages.flatMap(({ content }) => content.filter(({ type }) => type === "tool_result"));

for (const [version, { ai, anthropic }] of Object.entries(SDKS)) {
  const giving = (execute) => ai.tool({ inputSchema: z.looseObject({}), execute });

  async function ask(weir, tools, turns, messages = [{ role: "user", content: "Go." }], more = {}) {
    const { model, requests } = anthropic(turns);
    const guarded = conversation(weir, { session: "chat-1", model, tools, ...more });
    const result = await ai.generateText({ ...guarded, messages, stopWhen: ai.stepCountIs(turns.length + 1) });
    const sent = JSON.stringify(requests);
    assert.ok(!sent.includes(token) && !sent.includes(password));
    return { requests, result, history: [...messages, ...(result.responseMessages ?? result.response.messages)] };
  }

  test(`${version}: tags, repeats, the get tool, the context block and events, under the caller's id`, async () => {
    const { weir, timeline } = await observed();
    const listing = Array.from({ length: 40 }, (_, n) => `${fakePassword(6)} stands in row ${n} of the yard`).join(
      "\n",
    );
    const tools = { logs: giving(() => LOG), list: giving(() => listing) };
    const turns = [["logs"], ...Array(2).fill(["list", { command: "yard list" }]), ["toolweir_get", { id: "list" }]];
    const { requests, result } = await ask(weir, tools, turns);
    const [log, first, again, list] = resultsIn(requests.at(-1)).map(({ content }) => content);
    assert.match(log, TAGGED);
    assert.ok(log.length < 2000 && again.length < first.length / 2, again);
    assert.ok(list.includes(/id=(\d+)/.exec(log)[1]), list);
    assert.match(JSON.stringify(requests[0]), /<context>/);
    assert.deepEqual(requests.at(-1).messages[0], requests[0].messages[0]);
    assert.equal(result.steps[0].toolResults[0].output, LOG);

    const [session] = timeline().sessions();
    assert.deepEqual([session.id, session.calls, session.turns.length], ["chat-1", 4, 1]);
    assert.deepEqual([session.turns[0].prompt, session.turns[0].answer], ["Go.", "Done."]);
    assert.equal(timeline().call(timeline().rows({}).rows[0].invocation_id).call_id, "call_1");
  });

  test(`${version}: a thrown error is compressed and recorded, with the tool's own duration`, async () => {
    const { weir, rows } = await observed();
    const failing = giving(async () => {
      await sleep(60);
      throw new Error(LOG);
    });
    const { requests } = await ask(weir, { failing }, [["failing"]]);
    const [{ content, is_error }] = resultsIn(requests.at(-1));
    assert.ok(is_error && content.length < 2000 && content.includes("bad login"), content);
    const [row, ...others] = rows();
    assert.deepEqual([row.state, row.report.masks, others], ["failed", 1, []]);
    assert.ok(row.duration_ms >= 55 && row.report.tokens_after < row.report.tokens_before);
  });

  test(`${version}: masks in an object are counted`, async () => {
    const { weir, rows } = await observed();
    await ask(weir, { user: giving(() => ({ name: "ada", password, note: `uses ${token}` })) }, [["user"]]);
    assert.equal(rows()[0].report.masks, 2);
  });

  test(`${version}: an old call keeps its bytes and its one record, also in another process`, async () => {
    const shared = { sessions: new Map(), maskKey: fakePassword(32) };
    const originals = new Map();
    shared.store = {
      get: (alias) => originals.get(alias),
      put: (alias, text) => originals.set(alias, text) && "stored",
    };
    const [one, other] = [await observed(shared), await observed(shared)];
    const tools = { logs: giving(() => LOG) };
    const first = await ask(one.weir, tools, [["logs"]]);
    const messages = [...first.history, { role: "user", content: "And now?" }];
    for (const { weir } of [one, other]) {
      const { requests } = await ask(weir, tools, [], messages);
      assert.deepEqual(requests[0].messages.slice(0, 3), first.requests.at(-1).messages);
    }
    assert.deepEqual([one.rows().length, other.rows().length], [1, 0]);
  });

  test(`${version}: a call that holds a mask does not run`, async () => {
    const { weir } = await observed();
    const { compressed } = await weir.compress(`key ${token}`, { session: "chat-1" });
    const deploy = giving(() => assert.fail("it ran"));
    const { requests } = await ask(weir, { deploy }, [["deploy", { command: `login ${TAGGED.exec(compressed)}` }]]);
    const [refusal] = resultsIn(requests.at(-1));
    assert.ok(refusal.is_error && /mask/.test(refusal.content), refusal.content);
  });

  test(`${version}: an attached file teaches its session, and is masked with what that knows`, async () => {
    const { weir } = await observed();
    const file = (data) => ({ type: "file", mediaType: "text/plain", data });
    const content = [file(btoa(`DB_PASSWORD=${password}\n`)), file(Buffer.from(`login ${password}`))];
    const { requests } = await ask(weir, { echo: giving(() => password) }, [["echo"]], [{ role: "user", content }]);
    const mask = resultsIn(requests.at(-1))[0].content;
    assert.deepEqual(
      requests[0].messages[0].content.slice(0, 2).map(({ source }) => source.data),
      [`DB_PASSWORD=${mask}\n`, `login ${mask}`],
    );
  });

  test(`${version}: what one session has let pass, another still masks`, async () => {
    const { weir } = await observed();
    const tools = { echo: giving(() => `login ${password}`) };
    const { model } = anthropic([["echo"]]);
    const unaware = conversation(weir, { session: "other", model, tools });
    await ai.generateText({ ...unaware, prompt: "Go.", stopWhen: ai.stepCountIs(2) });
    await weir.compress(`DB_PASSWORD=${password}`, { session: "chat-1" });
    const call = { toolCallId: "call_1", toolName: "echo" };
    const { requests } = await ask(
      weir,
      tools,
      [],
      [
        { role: "user", content: "Go." },
        { role: "assistant", content: [{ type: "tool-call", ...call, input: {} }] },
        {
          role: "tool",
          content: [{ type: "tool-result", ...call, output: { type: "text", value: `login ${password}` } }],
        },
      ],
    );
    assert.match(resultsIn(requests[0])[0].content, TAGGED);
  });

  test(`${version}: a model that repeats an id is not referred to a result that it lacks`, async () => {
    const { weir } = await observed();
    const listing = Array.from({ length: 40 }, (_, n) => `${fakePassword(6)} stands in row ${n} of the yard`).join(
      "\n",
    );
    const turns = ["a", "b", "b"].map((id) => [{ type: "tool_use", id, name: "list", input: { command: "yard" } }]);
    const { requests } = await ask(weir, { list: giving(() => listing) }, turns);
    assert.doesNotMatch(JSON.stringify(requests.at(-1)), /commands ago/);
    assert.equal(resultsIn(requests.at(-1))[0].content, listing);
  });

  test(`${version}: a function that returns a stream still streams`, async () => {
    const { weir } = await observed();
    const steps = async function* () {
      yield* [1, 2];
    };
    const { tools } = conversation(weir, {
      session: "one",
      model: anthropic().model,
      tools: { count: giving(() => steps()) },
    });
    const seen = [];
    for await (const step of tools.count.execute({}, { toolCallId: "1" })) seen.push(step);
    assert.deepEqual(seen, [1, 2]);
  });

  test(`${version}: without a session, an error is recorded once too`, async () => {
    const { weir, rows } = await observed();
    const tools = withToolweir(weir, { failing: giving(() => Promise.reject(new Error(LOG))) });
    const { model, requests } = anthropic([["failing"]]);
    await ai.generateText({ model, tools, prompt: "Go.", stopWhen: ai.stepCountIs(2) });
    assert.ok(resultsIn(requests.at(-1))[0].content.length < 2000);
    assert.deepEqual(
      rows().map(({ state }) => state),
      ["failed"],
    );
  });
}

test("wrap around compress is one call, with the savings", async () => {
  const { weir, rows } = await observed();
  await weir.wrap("logs", async () => (await weir.compress(LOG)).compressed)();
  const [row, ...others] = rows();
  assert.deepEqual([row.operation, row.report.masks, others], ["logs", 1, []]);
});

test("the chat example streams, and goes on from the messages that a browser sends back", async () => {
  const [{ weir, timeline }, logs] = [await observed(), scratch()];
  writeFileSync(join(logs, "api.log"), LOG);
  const usage = { inputTokens: {}, outputTokens: {} };
  const call = { type: "tool-call", toolCallId: "call-1", toolName: "read_log", input: '{"service":"api"}' };
  const text = ["start", "delta", "end"].map((edge) => ({ type: `text-${edge}`, id: "t", delta: "A login failed." }));
  const model = new MockLanguageModelV3({
    async doStream({ prompt }) {
      const calls = !prompt.some(({ role }) => role === "tool");
      const finish = { type: "finish", finishReason: { unified: calls ? "tool-calls" : "stop" }, usage };
      return { stream: simulateReadableStream({ chunks: [...(calls ? [call] : text), finish] }) };
    },
  });
  const chat = createChat(weir, model, logs);
  const messages = [];
  for (const question of ["What is wrong?", "Since when?"]) {
    messages.push({ id: question, role: "user", parts: [{ type: "text", text: question }] });
    const body = JSON.stringify({ id: "chat-7", messages });
    const events = await (await chat(new Request("http://localhost/", { method: "POST", body }))).text();
    const chunks = [...events.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));
    let answer;
    for await (answer of readUIMessageStream({ stream: simulateReadableStream({ chunks }) }));
    assert.equal(answer.parts.at(-1).text, "A login failed.");
    messages.push(answer);
  }
  const results = model.doStreamCalls.slice(1).map(({ prompt }) => prompt.find(({ role }) => role === "tool"));
  assert.match(results[0].content[0].output.value, TAGGED);
  assert.deepEqual(results[1].content[0].output, results[0].content[0].output);
  assert.ok(!JSON.stringify(model.doStreamCalls).includes(token));
  const [{ id, calls, turns }] = timeline().sessions();
  assert.deepEqual([id, calls, turns.map(({ answer }) => answer)], ["chat-7", 1, Array(2).fill("A login failed.")]);
});
