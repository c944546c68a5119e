import type { JSX } from "preact";
import type { Report } from "../../pkg/records/activity.js";
import type { SkipReason } from "../../pkg/records/compress.js";
import { counted, percent, toneOf, whole } from "../ui/format.js";

const SKIP_REASONS: Record<SkipReason, string> = {
  too_short: "too short to be worth it",
  too_large: "longer than the set limit",
  too_large_prose: "too long for the prose service",
  code_structured: "the model may edit or quote it, so every byte stays",
  no_compressor: "nothing in it is safe to remove",
  guardrail_expansion: "the result would not have been smaller",
  empty_output: "there is no output",
  prose_budget: "the prose service took too long",
  error: "compression failed",
};

/** Signals that say more than the reason does. */
const SIGNALS: Record<string, string> = {
  fetch: "it is an original that was fetched back",
  failure: "no hook can replace a failing call's output",
  shape: "the response has a shape that toolweir only masks",
  settings: "your settings exempt it, or compression was switched off",
};

export type Judged = Omit<Report, "masks" | "findings" | "fetched">;

export function whySkipped({ skip_reason, gate }: Judged): string | undefined {
  if (!skip_reason) return undefined;
  return Object.hasOwn(SIGNALS, gate.signal) ? SIGNALS[gate.signal] : SKIP_REASONS[skip_reason];
}

/** Why a text was compressed or skipped, and what that saved. */
export function Verdict({ report, fetched }: { report: Judged; fetched?: number }): JSX.Element {
  const { kind, gate, strategy, lossless, alias, tokens_before, tokens_after } = report;
  const [why, saved] = [whySkipped(report), tokens_before - tokens_after - (fetched ?? 0)];
  return (
    <p class="verdict">
      {why ? (
        <span title={report.skip_reason ?? ""}>
          <b>Not compressed:</b> {why}
        </span>
      ) : (
        <span>
          <b class={toneOf(saved)}>
            {saved < 0 ? `Cost ${counted(-saved, "token")} more` : `Saved ${percent(saved / tokens_before)}`}
          </b>
          {lossless && saved > 0 && " losslessly"}
        </span>
      )}
      <span>
        {tokens_before !== tokens_after && `${whole(tokens_before)} → `}
        {whole(tokens_after)} tokens
        {fetched ? `, ${whole(fetched)} fetched back` : ""}
      </span>
      {kind !== "unknown" && <Fact name="Kind" value={`${kind}, by its ${gate.signal.replaceAll("_", " ")}`} />}
      {!why && <Fact name="Steps" value={strategy.replaceAll("+", ", ")} />}
      {alias !== null && <Fact name="Alias" value={String(alias)} />}
    </p>
  );
}

function Fact({ name, value }: { name: string; value: string }): JSX.Element {
  return (
    <span>
      <span class="dim">{name}</span> {value}
    </span>
  );
}
