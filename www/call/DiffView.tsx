import type { JSX } from "preact";
import type { Diff, DiffLine, LineKind } from "../../pkg/records/activity.js";
import { visible } from "../text/layout.js";

const SIGNS: Partial<Record<LineKind, string>> = { addition: "+", deletion: "-", context: " " };

/** The colours of a unified diff's lines, by how each starts. */
const STARTS: [RegExp, LineKind][] = [
  [/^(diff |index |--- |\+\+\+ )/, "header"],
  [/^@@/, "hunk"],
  [/^\+/, "addition"],
  [/^-/, "deletion"],
];

function Lines({ lines }: { lines: DiffLine[] }): JSX.Element {
  return (
    <div class="diff">
      {lines.map(({ kind, text }) => (
        <div class={kind}>{visible(text) || " "}</div>
      ))}
    </div>
  );
}

export function UnifiedDiff({ text }: { text: string }): JSX.Element {
  const kindOf = (line: string): LineKind => STARTS.find(([start]) => start.test(line))?.[1] ?? "context";
  const lines = text.replace(/\n$/, "").split(/\r?\n/);
  return <Lines lines={lines.map((text) => ({ kind: kindOf(text), text }))} />;
}

export function Changed({ diffs }: { diffs: Diff[] }): JSX.Element {
  const sum = (key: "additions" | "deletions"): number => diffs.reduce((sum, diff) => sum + diff[key], 0);
  return (
    <span class="changed">
      <span class="good">+{sum("additions")}</span> <span class="bad">−{sum("deletions")}</span>
    </span>
  );
}

export function DiffBody({ diff: { is_truncated, lines } }: { diff: Diff }): JSX.Element {
  if (is_truncated) {
    return <p class="dropped">The body of this diff was dropped: it was too large, or only metadata is kept.</p>;
  }
  const body = lines.filter(({ kind }) => kind !== "header");
  return <Lines lines={body.map(({ kind, text }) => ({ kind, text: (SIGNS[kind] ?? "") + text }))} />;
}

export function FileDiff({ diff }: { diff: Diff }): JSX.Element {
  return (
    <div class="file">
      <div class="pane-title">
        <h3>{visible(diff.path)}</h3>
        <Changed diffs={[diff]} />
        {diff.is_redacted && <mark>a credential is masked</mark>}
      </div>
      <DiffBody diff={diff} />
    </div>
  );
}
