// The viewer's recorded example: the tests' recorded session, and then turns made of outputs from the corpus.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./tools.mjs";

/** @typedef {Record<string, unknown>} HookEvent */

/** @param {string} path */
const read = (path) => readFileSync(join(ROOT, "tests", path), "utf8");

/** The page makes up the two credentials. */
const ENVIRONMENT = `APP_ENV=staging
DATABASE_URL=postgres://stock:{{password}}@db.example.com/stock
GITHUB_TOKEN={{token}}
MAX_TOKENS=4096
WORKER_THREADS=8
`;

/**
 * A prompt, then batches of calls that run at once: each a file of the corpus, and how many milliseconds it took.
 * @type {[string, ...Record<string, number>[]][]}
 */
const TURNS = [
  [
    "The order worker keeps dying overnight. Find out why.",
    { "log/python-worker.txt": 9400 },
    { "log/postgres.txt": 310, "json/psql-orders.json": 1250, "table/psql-customers.txt": 840 },
    { "search/grep-rn.txt": 220, "keep/runbook-md.txt": 40 },
  ],
  [
    "Run the inventory tests and fix what fails.",
    { "test/pytest-verbose-fail.txt": 7600 },
    { "keep/stock-py.txt": 60, environment: 90, "table/pip-list.txt": 1900 },
    { "terminal/tqdm-reindex.txt": 14200 },
    { "test/pytest-verbose-green.txt": 5300 },
  ],
];

/** In the last turn, the history is compacted, and an MCP tool fails where no mod masks its error. */
const MISHAPS = [
  { hook_event_name: "SessionStart", source: "compact" },
  {
    hook_event_name: "PostToolUseFailure",
    tool_name: "mcp__github__create_pull_request",
    tool_input: { title: "Fix the inventory tests" },
    tool_use_id: "pull request",
    error: "401 Bad credentials for {{token}}",
    duration_ms: 420,
  },
];

/** Made-up pauses: the model's before a batch of calls, and the user's before a prompt. */
const [THINKING_MS, TYPING_MS] = [2200, 6 * 60_000];

/** @type {{ file: string, command: string, exit_code: number }[]} */
const MANIFEST = JSON.parse(read("corpus/manifest.json"));

/**
 * @param {Record<string, number>} batch
 * @returns {HookEvent[]}
 */
function batchEvents(batch) {
  const calls = Object.entries(batch).map(([file, duration_ms]) => {
    const { command = "env | sort", exit_code = 0 } = MANIFEST.find((sample) => sample.file === file) ?? {};
    const stdout = file === "environment" ? ENVIRONMENT : read(`corpus/${file}`);
    const call = { tool_name: "Bash", tool_input: { command }, tool_use_id: file };
    const end = exit_code
      ? { hook_event_name: "PostToolUseFailure", error: `Exit code ${exit_code}\n${stdout}` }
      : { hook_event_name: "PostToolUse", tool_response: { stdout, stderr: "" } };
    return { start: { ...call, hook_event_name: "PreToolUse" }, end: { ...call, ...end, duration_ms } };
  });
  return [...calls.map(({ start }) => start), ...calls.map(({ end }) => end), { hook_event_name: "PostToolBatch" }];
}

/** One event a line, each with a `timestamp` in milliseconds from the first. */
export function exampleEvents() {
  const lines = read("host/events/session.ndjson").replaceAll("not-a-real-password", "{{password}}").trim().split("\n");
  /** @type {HookEvent[]} */
  const recorded = lines.map((line) => JSON.parse(line)).filter((event) => event.hook_event_name !== "SessionEnd");
  const { session_id, cwd } = recorded[0] ?? {};
  const added = TURNS.flatMap(([prompt, ...batches], at) => [
    { hook_event_name: "UserPromptSubmit", prompt },
    ...batches.flatMap(batchEvents),
    ...(at === TURNS.length - 1 ? MISHAPS : []),
    { hook_event_name: "Stop" },
  ]);
  let [batchStart, now] = [0, 0];
  const timed = [...recorded, ...added].map((/** @type {HookEvent} */ { tool_calls: _, ...event }) => {
    if (event.hook_event_name === "UserPromptSubmit") batchStart = now += TYPING_MS;
    if (event.hook_event_name === "PostToolBatch") batchStart = now += THINKING_MS;
    const timestamp = batchStart + Number(event.duration_ms ?? 0);
    now = Math.max(now, timestamp);
    return JSON.stringify({ ...event, session_id, cwd, timestamp });
  });
  return timed.join("\n");
}
