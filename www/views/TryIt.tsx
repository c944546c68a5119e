import type { JSX } from "preact";
import { core } from "../app/client.js";
import { useAnswer } from "../app/useAnswer.js";
import type { Connection, Trial, TrialSettings } from "../protocol.js";
import { Compare } from "../text/Compare.js";
import { Verdict } from "../text/Verdict.js";
import { Split } from "../ui/Split.js";
import { Editor } from "./Editor.js";

/** As typed. It lives as long as the page, and is never stored. */
export const BLANK_TRIAL = { text: "", command: "", exitCode: "", maxTokens: "", lossless: false };

type Input = typeof BLANK_TRIAL;

function run({ text, command, exitCode, maxTokens, lossless }: Input): Promise<Trial> {
  const number = (typed: string): number | undefined => (typed === "" ? undefined : Math.trunc(Number(typed)));
  const hints = { command: command || undefined, exitCode: number(exitCode) };
  return core.tryIt(text, { ...hints, maxTokens: number(maxTokens), lossless });
}

function Outcome({ trial: { result, comparison } }: { trial: Trial }): JSX.Element {
  const { detected: kind, original_tokens: tokens_before, compressed_tokens: tokens_after } = result;
  const rules = [...new Set(result.redactions.map(({ rule }) => rule))];
  return (
    <>
      <Verdict report={{ ...result, kind, tokens_before, tokens_after, alias: null }} />
      <Compare comparison={comparison} secrets={rules.map((rule) => ({ rule, exposure: "masked", count: 1 }))} />
    </>
  );
}

function settingsText({ areTheUsers, leftOut }: TrialSettings): string {
  if (!areTheUsers) return "With the default settings: your own rules, secrets and filters do not apply here.";
  const list = new Intl.ListFormat("en").format(leftOut);
  return `With the server's settings${list && `, but without ${list}, which this page is not given`}.`;
}

interface Props {
  input: Input;
  connection: Connection;
  onChange(input: Input): void;
}

export function TryIt({ input, connection, onChange }: Props): JSX.Element {
  const settings = useAnswer(() => core.trialSettings(), [connection]).value;
  const {
    value: trial,
    error,
    isStale,
  } = useAnswer(async () => (input.text ? run(input) : undefined), [input, settings]);

  const field = (name: "command" | "exitCode" | "maxTokens", label: string): JSX.Element => (
    <label>
      {label}
      <input
        {...(name === "command" ? { type: "text", placeholder: "optional" } : { type: "number" })}
        value={input[name]}
        onInput={({ currentTarget }) => onChange({ ...input, [name]: currentTarget.value })}
      />
    </label>
  );

  const idle = input.text
    ? "Working…"
    : "The result appears here as you type. To see a whole session, drop a transcript or a journal on this page.";
  return (
    <>
      <div class="bar filters">
        {field("command", "Command")}
        {field("exitCode", "Exit code")}
        {field("maxTokens", "Max tokens")}
        <label>
          <input
            type="checkbox"
            checked={input.lossless}
            onChange={() => onChange({ ...input, lossless: !input.lossless })}
          />
          Lossless
        </label>
        <span class="dim settings">{settings && settingsText(settings)}</span>
        <button type="button" class="sums" disabled={!input.text} onClick={() => onChange({ ...input, text: "" })}>
          Clear
        </button>
      </div>
      <Split
        share={28}
        upper={<Editor text={input.text} onChange={(text) => onChange({ ...input, text })} />}
        lower={
          <section class="panel" aria-label="Result" aria-busy={isStale}>
            {trial ? <Outcome trial={trial} /> : <p class="empty">{error ? `Refused: ${error}.` : idle}</p>}
          </section>
        }
      />
    </>
  );
}
