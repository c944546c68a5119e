// What the real providers' packages put on the wire, with the middleware and with the wrapped tools.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createWeir } from "toolweir";
import { getTool, toolweirMiddleware, withToolweir } from "toolweir/ai";
import { z } from "zod";
import { SDKS } from "../support/ai-providers.mjs";
import { fakePassword, fakeToken, sample, serviceLog } from "../support/index.mjs";

const [token, password] = [fakeToken(), fakePassword()];
const LOG = `${serviceLog(500)}ERROR bad login with ${token}\n`;
const env = (value) => `DB_PASSWORD=${value}\nPORT=80\n`;
const MASKED_ENV = env("[REDACTED:password]");
const base64 = (text) => Buffer.from(text).toString("base64");
const PICTURE = Buffer.concat([Buffer.from("89504e470d0a1a0a0000000d", "hex"), Buffer.from(` ${token} `)]);
globalThis.AI_SDK_LOG_WARNINGS = false;

const assertClean = (requests) => assert.doesNotMatch(JSON.stringify(requests), new RegExp(`${token}|${password}`));
const assertShrunk = (text) =>
  assert.ok(text.length < 2000 && /bad login with \[REDACTED/.test(text), text.slice(0, 200));
/** The tool results in one of Anthropic's requests. */
const results = ({ messages }) =>
  messages.flatMap(({ content }) => content.filter(({ type }) => type === "tool_result").map(({ content }) => content));

for (const [version, { ai, anthropic, openai }] of Object.entries(SDKS)) {
  const giving = (execute, more) => ai.tool({ inputSchema: z.looseObject({}), execute, ...more });
  const wrapped = (weir, model, options) =>
    ai.wrapLanguageModel({ model, middleware: toolweirMiddleware(weir, options) });
  const generate = (settings) =>
    ai.generateText({ stopWhen: ai.stepCountIs(9), ...(settings.messages ? {} : { prompt: "Go." }), ...settings });
  const WAYS = {
    middleware: (weir, model, tools) => ({
      model: wrapped(weir, model),
      tools: { ...tools, toolweir_get: getTool(weir) },
    }),
    withToolweir: (weir, model, tools) => ({ model, tools: withToolweir(weir, tools) }),
    both: (weir, model, tools) => ({ model: wrapped(weir, model), tools: withToolweir(weir, tools) }),
  };

  for (const [way, filtering] of Object.entries(WAYS)) {
    describe(`${version}, ${way}`, () => {
      test("Anthropic's bash is shrunk, its editor is only masked, and its own search goes back as it came", async () => {
        const found = {
          type: "web_search_result",
          url: "https://example.com",
          title: "a",
          page_age: null,
          encrypted_content: fakeToken(),
        };
        const { model, requests, defined } = anthropic([
          [
            { type: "server_tool_use", id: "s", name: "web_search", input: { query: "a" } },
            { type: "web_search_tool_result", tool_use_id: "s", content: [found] },
            { type: "tool_use", id: "b", name: "bash", input: { command: "./serve" } },
          ],
          ["str_replace_based_edit_tool", { command: "view", path: "fixture.txt" }],
        ]);
        const tools = {
          bash: defined.bash_20250124({ execute: async () => LOG }),
          str_replace_based_edit_tool: defined.textEditor_20250728({
            execute: async () => serviceLog(100) + env(password),
          }),
          search: defined.webSearch_20250305(),
        };
        const { steps } = await generate(filtering(await createWeir(), model, tools));
        const [bash, editor] = results(requests[2]);
        assertShrunk(bash);
        assert.equal(editor, serviceLog(100) + MASKED_ENV);
        assert.deepEqual(requests[2].messages[1].content[1].content, [found]);
        assert.equal(steps[0].toolResults.find(({ toolName }) => toolName === "bash").output, LOG);
      });

      test("OpenAI's shells and patches are filtered in the shapes that it has fixed", async () => {
        const item = (type, more) => ({ type, id: type, call_id: type, status: "completed", ...more });
        const { model, requests, defined } = openai([
          item("shell_call", { action: { commands: ["./serve", "cat a.txt"] } }),
          item("local_shell_call", { action: { type: "exec", command: ["./serve"] } }),
          item("apply_patch_call", { operation: { type: "delete_file", path: "a" } }),
        ]);
        const ran = (stdout, stderr, exitCode) => ({ stdout, stderr, outcome: { type: "exit", exitCode } });
        const tools = {
          shell: defined.shell({ execute: async () => ({ output: [ran(LOG, LOG, 1), ran(serviceLog(100), "", 0)] }) }),
          local_shell: defined.localShell({ execute: async () => ({ output: LOG }) }),
          apply_patch: defined.applyPatch({ execute: async () => ({ status: "failed", output: env(password) }) }),
        };
        await generate(filtering(await createWeir(), model, tools));
        assertClean(requests);
        const sent = (type) => requests[3].input.find((item) => item.type === `${type}_call_output`).output;
        const [served, read] = sent("shell");
        for (const text of [served.stdout, served.stderr, sent("local_shell")]) assertShrunk(text);
        assert.deepEqual(
          [served.outcome.exit_code, read.stdout, sent("apply_patch")],
          [1, serviceLog(100), MASKED_ENV],
        );
      });

      test("a file's text is masked, and a picture stays", async () => {
        const file = (data, mediaType) => ({ type: "file-data", data, mediaType });
        const value = [
          file(base64(env(password)), "text/plain"),
          file(base64(env(password)), "application/octet-stream"),
          { type: "image-data", data: base64(PICTURE), mediaType: "image/png" },
        ];
        if (version === "ai 7") {
          const tagged = (data) => ({ type: "file", mediaType: "text/plain", data });
          value.push(tagged({ type: "data", data: Buffer.from(env(password)) }));
        }
        const { model, requests } = openai([
          { type: "function_call", id: "f", call_id: "f", name: "files", arguments: "{}" },
        ]);
        const files = giving(() => "", { toModelOutput: () => ({ type: "content", value }) });
        await generate(filtering(await createWeir(), model, { files }));
        const sent = requests[1].input.at(-1).output.map((part) => (part.file_data ?? part.image_url).split(",")[1]);
        assert.deepEqual(
          sent,
          value.map(({ type }) => base64(type === "image-data" ? PICTURE : MASKED_ENV)),
        );
      });

      test("an error is masked, whatever it says of itself", async () => {
        const throwing = (error) => giving(async () => Promise.reject(error));
        const tools = {
          own: throwing(Object.assign(new Error("refused"), { toString: () => `refused: ${token}` })),
          quiet: throwing(Object.assign(new Error(`refused: ${token}`), { toString: () => "refused" })),
          named: throwing(Object.assign(new Error("refused"), { name: `Bad ${token}` })),
          plain: throwing({ refused: { password } }),
        };
        const { model, requests } = anthropic(Object.keys(tools).map((name) => [name]));
        await generate(filtering(await createWeir(), model, tools));
        assertClean(requests);
        assert.equal(results(requests.at(-1)).filter((text) => text.includes("refused")).length, 4);
      });

      test("a result keeps its bytes on later turns and is recorded once, though a prose service varies", async () => {
        const events = [];
        let asked = 0;
        const weir = await createWeir({
          prose: async () => `Summary ${++asked}.`,
          sink: (event) => events.push(event),
        });
        const prose =
          "The team met on the hill and talked for a long while about what they would do in the spring. ".repeat(40);
        const tools = {
          logs: giving(() => LOG),
          notes: giving(() => prose),
          table: giving(() => JSON.parse(sample("json/psql-orders.json"))),
        };
        const { model, requests } = anthropic([["notes"], ["logs"], ["table"], ["logs"]]);
        await generate(filtering(weir, model, tools));
        const last = results(requests.at(-1));
        assert.match(last[0], /Summary 1\./);
        for (const [turn, request] of requests.entries()) assert.deepEqual(results(request), last.slice(0, turn));
        // A start and an end for each call.
        assert.deepEqual([asked, events.length], [1, 8]);
      });
    });
  }

  describe(`${version}, what only the middleware sees`, () => {
    const called = (name, more) => ({ type: `tool-${name}`, toolCallId: name, input: {}, ...more });
    const chat = [
      {
        role: "user",
        parts: [
          { type: "text", text: `Try ${token}` },
          { type: "file", mediaType: "text/plain", url: `data:text/plain;base64,${base64(env(password))}` },
        ],
      },
      {
        role: "assistant",
        parts: [
          called("logs", { state: "output-available", output: LOG }),
          called("login", { state: "output-error", errorText: `refused ${token}` }),
          called("account", { state: "output-available", output: { user: "ada", password } }),
        ],
      },
    ];
    async function send(weir, { options, tools = { toolweir_get: getTool(weir) } } = {}) {
      const { model, requests } = anthropic();
      const messages = await ai.convertToModelMessages(chat);
      await generate({ model: wrapped(weir, model, options), tools, messages, system: env(password) });
      return requests[0];
    }

    test("saved messages, a browser's error, the user's file and the system prompt", async () => {
      const weir = await createWeir();
      const request = await send(weir);
      assertClean(request);
      const [logs, login, account] = results(request);
      assertShrunk(logs);
      assert.match(login, /refused \[REDACTED/);
      assert.deepEqual(JSON.parse(account), { user: "ada", password: "[REDACTED]" });
      assert.deepEqual([request.system[0].text, request.messages[0].content[1].source.data], [MASKED_ENV, MASKED_ENV]);
      assert.equal(await weir.get(/id=(\d+)/.exec(logs)[1], { lines: "1-3" }), serviceLog(3));
      // As in another process, and on a last turn without tools.
      assert.deepEqual(await send(await createWeir()), request);
      assert.deepEqual(results(await send(weir, { tools: {} })), results(request));
    });

    test("nothing is left out that the model could not fetch", async () => {
      const weir = await createWeir();
      assert.equal(results(await send(weir, { tools: {} }))[0], weir.redactText(LOG).text);
    });

    test("maskMessages: false leaves the user's words, and still filters results", async () => {
      const request = await send(await createWeir(), { options: { maskMessages: false } });
      assert.equal(request.messages[0].content[0].text, `Try ${token}`);
      assertClean(results(request));
    });

    test("what is past the input limit is an excerpt or a notice", async () => {
      const { model, requests } = anthropic([["logs"]]);
      const weir = await createWeir({ limits: { maxInputBytes: 20_000 } });
      const content = [{ type: "file", mediaType: "text/plain", data: Buffer.from(LOG) }];
      await generate({
        model: wrapped(weir, model),
        tools: { logs: giving(() => LOG) },
        messages: [{ role: "user", content }],
      });
      assertClean(requests);
      assert.match(requests[1].messages[0].content[0].text, /withheld a file/);
      assert.match(results(requests[1])[0], /too large for toolweir/);
    });

    test("a stream is filtered too", async () => {
      const { model, requests } = anthropic();
      const messages = await ai.convertToModelMessages(chat);
      await ai.streamText({ model: wrapped(await createWeir(), model), messages, onError() {} }).consumeStream();
      assert.equal(results(requests[0]).length, 3);
      assertClean(requests);
    });
  });
}
