// Scripts of a session's turns.
import { fakePassword, fakeToken, hookEvent, serviceLog } from "../support/index.mjs";

const READS = ["readTurnState", "cursor", "scope", "current", "snapshot", "renderBlock", "save"];
const reads = READS.map((op) => ({ op }));

export function contextCases() {
  const token = fakeToken();
  const enrichment = {
    contributions: [
      { session_workspace: { root: "/srv/app", roots: ["a"] }, engine_secret: 1, turn: 99 },
      { session_workspace: { roots: ["b"], note: `</context> é ${token}` }, zeta: [0.1, 1e21, -3, null] },
    ],
    env: { HOME: "/srv", DB_PASSWORD: fakePassword() },
    resources: [{ name: "db" }],
    routing: "fast",
  };
  const turn = [
    { op: "session", id: "demo" },
    { op: "setTurnState", changes: { turn_position: 3, iteration: 2, form_idx: 4, user_request: `use ${token}` } },
    { op: "setTurnState", changes: { iteration: { position: 5, model: "m" }, iteration_id: 9, session_turn_id: "t" } },
    { op: "finalizeTurn", ending: { answer: { text: "done" }, turnSummary: "long ".repeat(600) } },
    { op: "save" },
    ...reads,
    { op: "stampCursor", context: { session_turn: 1, other: true } },
    { op: "enrich", context: { session_workspace: { own: 1 } } },
    { op: "session", saved: { $output: "/4" } },
    ...reads,
    { op: "swapTurnState", state: { turn_position: 4, form_idx: 2 ** 32 - 1, best_answer: [1] } },
    { op: "finalizeTurn", ending: { answer: "again", userRequest: "more" } },
    ...reads,
  ];
  const hook = (name, more) => ({
    op: "hook",
    event: JSON.stringify({ ...hookEvent(name), session_id: "s", ...more }),
  });
  const calls = [
    hook("user-prompt-submit"),
    hook("post-edit"),
    hook("post-bash-small", { tool_response: { stdout: `${serviceLog(150)}${token}` } }),
    { op: "openSession", id: "s" },
    { op: "compressInSession", text: serviceLog(200), options: { command: `deploy ${token}` } },
    { op: "redactInSession", text: token },
    { op: "setTurnState", changes: { turn_position: 7 } },
    { op: "save" },
    ...reads,
    { op: "session", saved: { $output: "/7" } },
    ...reads,
  ];
  const mistakes = ["", "{}", '{"version":99}'].map((saved) => ({ op: "session", saved, fails: "invalid_option" }));
  return [
    { name: "a new session", steps: [{ op: "session", id: "new" }, ...reads] },
    { name: "turns, saved and resumed", steps: turn },
    { name: "the same, enriched", enrichment, steps: turn },
    { name: "hook events and calls in one session", enrichment, steps: calls },
    { name: "what is no saved session", steps: mistakes },
  ];
}
