// A planted secret survives nowhere: every kind of it, by every way in, at every place where something is cut.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createWeir, memoryJournal } from "toolweir/node";
import { cases } from "../secrets/cases.mjs";
import { leaked } from "../secrets/score.mjs";
import { hookEvent, serviceLog } from "../support/index.mjs";

/** The start, a summary's end, a detail's, a failing command's, a passing one's, and a journal record's. */
const CUTS = [0, 512, 2048, 9900, 30_000, 65_536];
const PADDING = serviceLog(1400);

let calls = 0;
let turns = 0;
/** What a read of a log finds. */
let file;
const hooked = (name, fields) => (weir, text) =>
  weir.hook(
    JSON.stringify({ ...hookEvent(name), session_id: `s${turns}`, tool_use_id: `call ${calls++}`, ...fields(text) }),
  );

/** Each gives what the model would get, where toolweir decides that. */
const WAYS_IN = {
  compress: (weir, text) => weir.compress(text),
  "compress to a budget": (weir, text) => weir.compress(text, { maxTokens: 300, exitCode: 1 }),
  "a command's text": (weir, text) => weir.compress("done", { command: text }),
  "compress in a session": (weir, text) => weir.compress(text, { session: `s${calls++}`, maxTokens: 300 }),
  "a part of a file": (weir, text) => {
    file = `${text}\nthe end\n`;
    return hooked("post-read-offset", (content) => ({ tool_response: { file: { content } } }))(weir, text);
  },
  "what the model wrote, printed again": async (weir, text) => {
    await hooked("pre-write", (content) => ({ tool_input: { file_path: "/app/notes", content } }))(weir, text);
    await hooked("post-bash-small", (stdout) => ({ tool_response: { stdout, stderr: "" } }))(weir, text);
  },
  put: (weir, text) => weir.put(text),
  "a hook's stdout": hooked("post-bash-small", (stdout) => ({ tool_response: { stdout, stderr: "" } })),
  "a hook's MCP block": hooked("post-mcp-text", (text) => ({ tool_response: [{ type: "text", text }] })),
  "a hook's error": hooked("failure-bash", (error) => ({ error })),
  "a hook's arguments": hooked("pre-write", (content) => ({ tool_input: { file_path: "/app/notes", content } })),
  "a prompt": hooked("user-prompt-submit", (prompt) => ({ prompt })),
  "a wrapped call": (weir, text) => void weir.wrap("echo", (input) => input)({ text }),
  "a wrapped failure": (weir, text) =>
    weir
      .wrap("fail", async () => Promise.reject(new Error(text)))()
      .catch(() => {}),
};

for (const [index, [name, send]] of Object.entries(WAYS_IN).entries()) {
  test(name, async () => {
    let kept = [];
    const journal = memoryJournal();
    const store = { get: () => undefined, put: (_alias, text) => kept.push(text) && "stored" };
    const states = new Map();
    const sessions = { get: (key) => states.get(key), set: (key, state) => kept.push(state) && states.set(key, state) };
    const weir = await createWeir({
      store,
      journal,
      sessions,
      readFile: (path) => (path.endsWith(".log") ? file : undefined),
      sink: (event) => kept.push(event),
    });
    const planted = cases(index + 1).filter(({ secrets }) => secrets.length > 0);
    let after = 0;
    for (const [turn, { id, text, secrets, random }] of planted.entries()) {
      // The cut falls inside the secret, somewhere else each time.
      const cut = CUTS[(turn + index) % CUTS.length];
      const before = cut - text.indexOf(secrets[0]) - (turn % secrets[0].length);
      kept = [];
      turns++;
      kept.push(await send(weir, before > 0 ? `${PADDING.slice(0, before - 1)}\n${text}` : text));
      const page = journal.read(after);
      after = page.next;
      const everything = JSON.stringify([kept, page.records]);
      assert.ok(kept.length > 1 || page.records.length > 0, `${id} left no trace at all`);
      for (const [at, secret] of secrets.entries())
        assert.ok(!leaked(everything, secret, random[at]), `${id} at ${cut}`);
    }
  });
}
