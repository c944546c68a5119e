import assert from "node:assert/strict";
import test from "node:test";
import { createWeir } from "toolweir";
import { fakePassword, fakeToken } from "../support/index.mjs";

const weir = await createWeir();
const parsed = (block) => JSON.parse(/^<context>([^<]*)<\/context>$/.exec(block)[1]);

test("a new session stands at t1/i1/f1", () => {
  const session = weir.session({ id: "s" });
  assert.equal(session.scope(), "t1/i1/f1");
  assert.deepEqual(session.current(), {
    session_id: "s",
    session_turn: 1,
    session_scope: { turn: 1, iter: 1, next_form: 1 },
    session_workspace: {},
    session_symbols: {},
    engine_warnings: [],
  });
  assert.deepEqual(Object.keys(session.snapshot()), ["id", "scope", "symbols", "turn", "workspace"]);
});

test("every read is stamped from the live counters", () => {
  const session = weir.session({ contributors: [() => ({ session_turn: 9, turn: 9 })] });
  session.setTurnState({ turn_position: 3, iteration: { position: 2, id: "x" } });
  session.swapTurnState((state, step) => ({ ...state, form_idx: step }), 4);
  assert.deepEqual([session.scope(), session.cursor()], ["t3/i2/f5", { turn: 3, iter: 2, next_form: 5 }]);
  assert.deepEqual(session.readTurnState().iteration, { position: 2, id: "x" });
  assert.deepEqual(session.stampCursor({ a: 1 }), { a: 1, session_turn: 3, session_scope: session.cursor() });
  assert.deepEqual([session.enrich({}).session_turn, session.snapshot().turn], [3, 3]);
});

test("a bad turn state is refused and changes nothing", () => {
  const session = weir.session();
  session.setTurnState({ iteration: 7 });
  for (const bad of [{ turn_position: "3" }, { form_idx: -1 }, { iteration: "x" }, { turn: 2 }, { answer: 1n }]) {
    assert.throws(() => session.setTurnState(bad), { code: "invalid_option" });
  }
  assert.equal(session.scope(), "t1/i7/f1");
});

test("every key of every contributor that works is merged, anew each time, and never written back", () => {
  let reads = 0;
  const deep = Array.from({ length: 200 }).reduce((inner) => ({ inner }), {});
  const failing = [
    assert.fail,
    () => Promise.reject(new Error()),
    () => "text",
    () => null,
    () => ({ n: 1n }),
    () => deep,
  ];
  const session = weir.session({
    contributors: [
      () => ({ session_workspace: { root: "/a", git: { branch: "main" } }, session_novel: ++reads }),
      ...failing,
      () => ({ session_workspace: { git: { dirty: true } }, engine_private: 1, session_env: { shell: "sh" } }),
    ],
    env: () => ({ os: "linux" }),
    resources: () => ["db"],
    routing: assert.fail,
  });
  const { id, scope, ...snapshot } = session.snapshot();
  const workspace = { git: { branch: "main", dirty: true }, root: "/a" };
  assert.deepEqual(snapshot, {
    env: { os: "linux", shell: "sh" },
    novel: 1,
    resources: ["db"],
    symbols: {},
    turn: 1,
    workspace,
  });
  assert.equal(parsed(session.renderBlock()).novel, 2);
  assert.deepEqual(session.current().session_workspace, {});
  assert.throws(() => Object.assign(snapshot.workspace.git, { branch: "other" }), TypeError);
});

test("the block is the snapshot, whatever the order of keys, and no value closes it", () => {
  const of = (value) => weir.session({ id: "s", env: () => value });
  const session = of({ b: "</context>", a: 1 });
  assert.deepEqual(parsed(session.renderBlock()), session.snapshot());
  assert.equal(session.renderBlock(), of({ a: 1, b: "</context>" }).renderBlock());
  assert.deepEqual(
    session.renderBlock((view) => view),
    { ctx: session.enrich(), warnings: [] },
  );
});

test("a saved session resumes, shows no stale turn, and holds no secret", () => {
  const [token, password] = [fakeToken(), fakePassword()];
  const session = weir.session({ id: "s", env: () => ({ DB_PASSWORD: password }) });
  session.setTurnState({ turn_position: 2, best_answer: { password } });
  const answer = `Use ${token}.`;
  const finalized = session.finalizeTurn({ answer, userRequest: `Is ${token} valid?`, turnSummary: "checked" });
  assert.deepEqual(finalized, { answer, blocked: false, warnings: [] });
  assert.doesNotMatch(session.save() + session.renderBlock(), new RegExp(`${token}|${password}`));

  const resumed = weir.session({ saved: session.save() });
  assert.deepEqual([resumed.scope(), resumed.current().engine_turns[0].summary], ["t2/i1/f1", "checked"]);
  resumed.setTurnState({ turn_position: 3 });
  assert.deepEqual([resumed.snapshot().id, resumed.snapshot().turn], ["s", 3]);
  for (const saved of ["", "{}", session.save().replace('"version":1', '"version":2')]) {
    assert.throws(() => weir.session({ saved }), { code: "invalid_option", message: /^saved:/ });
  }
});

test("a session does not grow with its turns", () => {
  const session = weir.session();
  const sizes = Array.from({ length: 60 }, (_, turn) => {
    session.setTurnState({ turn_position: 10 + turn });
    session.finalizeTurn({ answer: "done" });
    return session.save().length;
  });
  assert.equal(sizes[59], sizes[20]);
});
