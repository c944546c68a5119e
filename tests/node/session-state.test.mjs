// One session behind `weir.session()`, the `session` option and hook events, wherever its state is kept.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { toModelOutput } from "toolweir/ai";
import { createWeir, fileJournal, memoryJournal } from "toolweir/node";
import { createHandler } from "toolweir/server";
import { cli, fakeToken, hookEvent, scratch, serviceLog } from "../support/index.mjs";

const contextOf = (block) => JSON.parse(block.split("\n")[1]);
const aliasesIn = (context) => context.originals?.stored.map(({ alias }) => alias) ?? [];

function printing(tool_use_id, stdout, command = "make logs") {
  const event = { ...hookEvent("post-bash-small"), session_id: "s", tool_use_id, tool_input: { command } };
  return JSON.stringify({ ...event, tool_response: { stdout, stderr: "" } });
}

/** A store that answers late, as one over a network does, and has a lock. */
function remoteStore() {
  const [states, held] = [new Map(), new Set()];
  return {
    states,
    held,
    get: (key) => sleep(1, states.get(key)),
    set: (key, state) => sleep(1).then(() => states.set(key, state)),
    async lock(key) {
      while (held.has(key)) await sleep(1);
      held.add(key);
      return () => held.delete(key);
    },
  };
}

const PLACES = {
  memory: () => ({}),
  "a Map": () => ({ sessions: new Map() }),
  "a remote store": () => ({ sessions: remoteStore() }),
  "a file journal": () => ({ journal: fileJournal(scratch()) }),
};

for (const [name, place] of Object.entries(PLACES)) {
  test(`calls, hook events and the context block meet: ${name}`, async () => {
    const [weir, token] = [await createWeir(place()), fakeToken()];
    const session = weir.session({ id: "s" });
    session.setTurnState({ turn_position: 3, user_request: `Is ${token} valid?` });
    const { alias } = await weir.compress(serviceLog(200), { session: session.id, command: "docker logs api" });
    assert.match(weir.redactText(token, { session: "s" }).text, /^\[REDACTED/);
    await weir.hook(printing("a", serviceLog(201)));
    await session.sync();

    assert.equal(session.scope(), "t3/i2/f2");
    assert.deepEqual(session.snapshot().originals.stored[0], { alias, from: "t3/i1/f1 compress docker logs api" });
    assert.equal(session.renderBlock(), await weir.hookContext("s"));
    assert.equal(session.enrich().engine_masks, 1);
    assert.equal(session.readTurnState().user_request, `Is ${token} valid?`);
    assert.equal(weir.session({ id: "other" }).snapshot().originals, undefined);

    const saved = session.save();
    assert.ok(!saved.includes(token));
    assert.equal((await createWeir()).session({ saved }).renderBlock(), session.renderBlock());
  });

  test(`parallel calls lose nothing: ${name}`, async () => {
    const [weir, token] = [await createWeir(place()), fakeToken()];
    const calls = Array.from({ length: 20 }, (_, n) => {
      weir.redactText(token, { session: "s" });
      return weir.compress(serviceLog(100 + n), { session: "s" });
    });
    const aliases = (await Promise.all(calls)).map(({ alias }) => alias);
    const session = weir.session({ id: "s" });
    await session.sync();
    assert.deepEqual(aliasesIn(session.snapshot()), aliases);
    assert.deepEqual([session.scope(), session.enrich().engine_masks], ["t1/i1/f21", 20]);
  });
}

test("weirs that share a store with a lock share its sessions", async () => {
  const sessions = remoteStore();
  const weirs = [await createWeir({ sessions }), await createWeir({ sessions })];
  await Promise.all(Array.from({ length: 12 }, (_, n) => weirs[n % 2].compress(serviceLog(100 + n), { session: "s" })));
  const session = (await createWeir({ sessions })).session({ id: "s" });
  await session.sync();
  assert.deepEqual([session.scope(), aliasesIn(session.snapshot()).length, sessions.held.size], ["t1/i1/f13", 12, 0]);
});

test("a store that fails or lies costs no result, and no change of the session's own", async () => {
  const expected = await (await createWeir()).compress(serviceLog(200));
  const broken = () => Promise.reject(new Error("down"));
  for (const fault of [{ get: broken }, { set: broken }, { lock: broken }, { get: () => "{oops" }, { get: () => 7 }]) {
    const sessions = { ...remoteStore(), ...fault };
    const weir = await createWeir({ sessions });
    const session = weir.session({ id: "s" });
    session.setTurnState({ turn_position: 2 });
    await sleep(20);
    assert.equal(session.cursor().turn, 2);
    assert.deepEqual(await weir.compress(serviceLog(200), { session: "s" }), expected);
    assert.equal(sessions.held.size, 0);
  }
  await assert.rejects(createWeir({ sessions: {} }), { code: "invalid_option", message: /^sessions:/ });
});

test("a call in a session is recorded there, once", async () => {
  const [journal, places] = [memoryJournal(), []];
  const weir = await createWeir({ journal, sink: (_event, place) => places.push(place) });
  await weir.compress(serviceLog(200), { session: "s", command: "make", exitCode: 2 });
  await weir.hook(printing("a", "ok"));
  const timeline = weir.timeline();
  timeline.add(journal.read().records);
  const { rows } = timeline.rows({ session: "s" });
  assert.deepEqual([rows[0].scope, rows[0].state, rows[0].label, rows.length], ["t1/i1/f1", "failed", "make", 2]);
  assert.deepEqual(places[0], { session: "s", scope: "t1/i1/f1" });
});

test("the AI SDK helper and /v1/compress take a session", async () => {
  const weir = await createWeir();
  await toModelOutput(weir, { session: "s" })({ output: serviceLog(200) });
  const body = JSON.stringify({ content: serviceLog(201), session: "s" });
  const answer = await createHandler(weir)(new Request("http://localhost/v1/compress", { method: "POST", body }));
  const aliases = aliasesIn(contextOf(await weir.hookContext("s")));
  assert.deepEqual([aliases.length, aliases[1]], [2, (await answer.json()).alias]);
});

test("with the journal off, hooks still share a session, which holds no prompt or command, until it is purged", () => {
  const [home, env] = [scratch(), { TOOLWEIR_JOURNAL: "off" }];
  fs.writeFileSync(join(home, "settings.json"), JSON.stringify({ context: true }));
  const hook = (event) => cli(["hook"], { home, env, input: JSON.stringify({ session_id: "s", ...event }) }).stdout;
  const block = () => JSON.parse(hook({ hook_event_name: "SessionStart" })).hookSpecificOutput.additionalContext;
  hook({ hook_event_name: "UserPromptSubmit", prompt: "private" });
  const [, alias] = /id=(\d+)/.exec(hook(JSON.parse(printing("a", serviceLog(200), "echo private"))));
  assert.deepEqual(aliasesIn(contextOf(block())), [Number(alias)]);
  assert.doesNotMatch(fs.readFileSync(join(home, "sessions/ss/tracker.json"), "utf8"), /private/);
  cli(["purge"], { home, env });
  assert.deepEqual(contextOf(block()).scope, { iter: 1, next_form: 1, turn: 1 });
});

test("a prefix's note is for its own session, and spares only the output that it made", async () => {
  const weir = await createWeir();
  const text = `${fakeToken()}\n${serviceLog(200)}`;
  const prefixed = async (session) =>
    (await weir.compress(text, { session, command: "make logs", beforeHook: { sentChars: 30_000 } })).compressed;
  const keysOf = (reply) => Object.keys(JSON.parse(reply).hookSpecificOutput).slice(1);

  const untagged = (await prefixed("other")).replace(/#\w{4}\]/, "]");
  assert.equal(await weir.hook(printing("a", untagged)), undefined);
  assert.deepEqual(keysOf(await weir.hook(printing("b", await prefixed("s")))), ["additionalContext"]);
  // The prefix could not put its result in place of what it had already shown.
  await prefixed("s");
  const reply = await weir.hook(printing("c", weir.redactText(text).text));
  assert.deepEqual(keysOf(reply), ["updatedToolOutput"]);
});
