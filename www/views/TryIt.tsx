import type { JSX } from "preact";
import { core } from "../app/client.js";
import { useAnswer } from "../app/useAnswer.js";
import type { Trial } from "../protocol.js";
import { Compare } from "../text/Compare.js";
import { Verdict } from "../text/Verdict.js";
import { whole } from "../ui/format.js";
import { Split } from "../ui/Split.js";

/** A browser lays out all of a text box, which for megabytes takes seconds. A longer text is held outside it. */
const EDITABLE_LENGTH = 100_000;

/** A text box turns a lone carriage return into a line break, which would undo a progress bar. This stands for one. */
const RETURN = "\u240d";
const LONE_RETURNS = /\r(?!\n)/g;

/** As typed. It lives as long as the page, and is never stored. */
export const BLANK_TRIAL = { text: "", command: "", exitCode: "", maxTokens: "", lossless: false };

type Input = typeof BLANK_TRIAL;

function run({ text, command, exitCode, maxTokens, lossless }: Input): Promise<Trial> {
  const number = (typed: string): number | undefined => (typed === "" ? undefined : Math.trunc(Number(typed)));
  const hints = { command: command || undefined, exitCode: number(exitCode) };
  return core.tryIt(text.replaceAll(RETURN, "\r"), { ...hints, maxTokens: number(maxTokens), lossless });
}

function Editor({ text, onChange }: { text: string; onChange(text: string): void }): JSX.Element {
  function divert(event: Event, inserted: string | null | undefined): void {
    const box = event.currentTarget as HTMLTextAreaElement;
    const { value, selectionStart: start, selectionEnd: end } = box;
    if (!inserted) return;
    if (value.length + inserted.length > EDITABLE_LENGTH) {
      event.preventDefault();
      onChange(value.slice(0, start) + inserted + value.slice(end));
    } else if (inserted.search(LONE_RETURNS) >= 0) {
      event.preventDefault();
      box.setRangeText(inserted.replace(LONE_RETURNS, RETURN), start, end, "end");
      onChange(box.value);
    }
  }

  if (text.length > EDITABLE_LENGTH) {
    return <p class="empty">{whole(text.length)} characters: too many to edit here. Clear them to start again.</p>;
  }
  return (
    <textarea
      aria-label="Tool output"
      placeholder="Paste a test run, a build, a log, JSON or any other output. It never leaves this page."
      spellcheck={false}
      autocomplete="off"
      wrap="off"
      value={text}
      onPaste={(event) => divert(event, event.clipboardData?.getData("text/plain"))}
      onBeforeInput={(event) => divert(event, event.data)}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

function Outcome({ trial: { result, ...shown } }: { trial: Trial }): JSX.Element {
  const { detected: kind, original_tokens: tokens_before, compressed_tokens: tokens_after } = result;
  return (
    <>
      <Verdict report={{ ...result, kind, tokens_before, tokens_after, alias: null }} />
      <Compare {...shown} />
    </>
  );
}

export function TryIt({ input, onChange }: { input: Input; onChange(input: Input): void }): JSX.Element {
  const { value: trial, error, isStale } = useAnswer(async () => (input.text ? run(input) : undefined), [input]);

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
