// Hook events as the client sent them, and with results that need an answer.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fakePassword, fakeToken, hookEvent, ROOT, serviceLog } from "../support/index.mjs";

const hook = (event) => ({ op: "hook", event: JSON.stringify(event) });

/** `value` with `text` after each of its strings that is more than a word or a path. */
const withText = (value, text) =>
  JSON.parse(JSON.stringify(value), (_, leaf) => (typeof leaf === "string" && /\s/.test(leaf) ? leaf + text : leaf));

export function hookCases() {
  const files = readdirSync(join(ROOT, "tests/host/events")).filter((file) => file.endsWith(".json"));
  const noisy = `\n${serviceLog(150)}${fakeToken()}\n`;
  const recorded = files.map((file) => {
    const event = hookEvent(file.replace(".json", ""));
    const response = JSON.stringify(event.tool_response ?? null);
    const steps = [
      hook(event),
      hook(withText(event, noisy)),
      { op: "extract", response, toolOutput: "older", replacement: 'short "é"\nlines' },
      { op: "hookReply", updated: response },
    ];
    return { name: file, steps };
  });

  const [persisted, small, write] = ["post-bash-persisted", "post-bash-small", "pre-write"].map(hookEvent);
  const printing = (stdout) => ({ ...small, tool_response: { ...small.tool_response, stdout } });
  const junk = ["", "null", "[1]", '{"tool_response":', `{"tool_response":${"[".repeat(50_000)}${"]".repeat(50_000)}}`];
  const [known, learned, read] = [fakePassword(), fakePassword(), hookEvent("post-read-offset")];
  const part = { ...read, tool_response: { type: "text", file: { content: `2,${learned}\n` } } };
  return [
    ...recorded,
    {
      name: "values that a session learns from the project and from a part of a file",
      files: {
        [`${small.cwd}/.env`]: `DB_PASSWORD=${known}\n`,
        [read.tool_input.file_path]: `id,password\n2,${learned}\n`,
      },
      steps: [hook(part), hook(printing(`${known} ${learned} ${btoa(learned)}`))],
    },
    {
      name: "a persisted output that can be read",
      files: { [persisted.tool_response.persistedOutputPath]: serviceLog(2000) + noisy },
      steps: [hook(persisted)],
    },
    {
      name: "an event past the limit",
      config: { limits: { maxInputBytes: 200_000 } },
      steps: [hook(printing(noisy.repeat(40)))],
    },
    {
      name: "a write that would put a mask in a key's place",
      files: { [write.tool_input.file_path]: `TOKEN=${fakeToken()}\n` },
      steps: [hook({ ...write, tool_input: { ...write.tool_input, content: "TOKEN=[REDACTED:github-token]\n" } })],
    },
    { name: "a smaller budget", config: { limits: { commandChars: 400 } }, steps: [hook(printing(noisy))] },
    { name: "a failing store", storeFails: true, steps: [hook(printing(noisy))] },
    {
      name: "what is no event",
      steps: [
        ...junk.map((event) => ({ op: "hook", event })),
        { op: "extract", response: "{oops", replacement: "" },
        { op: "hookReply", updated: "{oops", fails: "invalid_json" },
      ],
    },
  ];
}
