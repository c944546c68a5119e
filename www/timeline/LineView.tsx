import type { JSX } from "preact";
import type { Report, Row } from "../../pkg/records/activity.js";
import type { Exposure } from "../../pkg/records/redact.js";
import type { OutlineLine } from "../../pkg/records/viewer.js";
import { Changed } from "../call/DiffView.js";
import { visible } from "../text/layout.js";
import {
  clock,
  compact,
  counted,
  dateTime,
  duration,
  percent,
  sessionName,
  toneOf,
  toolName,
  turnName,
} from "../ui/format.js";
import { StateIcon } from "../ui/Icon.js";

/** A prompt may be pages long, and a row shows its start. */
const TITLE_LENGTH = 300;

export const COLUMNS = {
  name: "Name",
  start: "Start",
  before: "Tokens",
  after: "Sent",
  saved: "Saved",
  masks: "Masks",
  time: "Time",
  waterfall: "Waterfall",
};

function CallName({ row }: { row: Row }): JSX.Element {
  const label = visible(row.label ?? row.group_head ?? row.phrase ?? row.argument_summary ?? "");
  const has = (exposure: Exposure): boolean => row.secrets?.some((secret) => secret.exposure === exposure) === true;
  return (
    <>
      <StateIcon state={row.state} />
      <b title={toolName(row)}>{visible(toolName(row))}</b>
      {has("leaked") && <mark class="leaked">leak</mark>}
      {has("known") && (
        <mark class="known" title="The model wrote this credential, or was shown it">
          seen
        </mark>
      )}
      <code title={label}>{label}</code>
      {row.diffs && <Changed diffs={row.diffs} />}
    </>
  );
}

function GroupName({
  line: { session, agent, scope, prompt, totals, span, leaks },
}: {
  line: OutlineLine;
}): JSX.Element {
  return (
    <>
      <b>{scope === null ? sessionName(session, agent) : turnName(scope)}</b>
      {leaks > 0 && <mark class="leaked">{counted(leaks, "leak")}</mark>}
      <span class="title">{scope === null ? dateTime(span[0]) : visible(prompt?.slice(0, TITLE_LENGTH) ?? "")}</span>
      <span class="dim count">
        {counted(totals.calls, "call")}
        {totals.failed > 0 && `, ${totals.failed} failed`}
      </span>
    </>
  );
}

/** A call's time, on the scale of its turn. */
function Bar({ row, span: [from, to] }: { row: Row; span: [number, number] }): JSX.Element {
  const scaled = (ms: number): string => `${(100 * ms) / (to - from || 1)}%`;
  const width = scaled(row.duration_ms ?? to - row.started_at);
  return <div class={`span ${row.state}`} style={{ marginLeft: scaled(row.started_at - from), width }} />;
}

/** The share saved, net of what was fetched back. A fetch counts on the row of the call whose original it was. */
function Saved({ line: { row, totals } }: { line: OutlineLine }): JSX.Element | null {
  const {
    tokens_before: before = 0,
    tokens_after: after = 0,
    fetched,
  } = (row ? (row.report ?? {}) : totals) as Partial<Report>;
  if (fetched && fetched.tokens >= after) return <>fetch</>;
  const saved = row ? before - after - (row.tokens_fetched ?? 0) : totals.tokens_saved;
  return saved === 0 ? null : (
    <span class={toneOf(saved)}>{before > 0 ? percent(saved / before) : compact(saved)}</span>
  );
}

/** The cells of a session, a turn or a call. */
export function LineView({ line }: { line: OutlineLine }): JSX.Element {
  const { row, totals, span, depth, expanded } = line;
  const sums = row ? row.report : totals;
  const [before, after] = [sums?.tokens_before ?? 0, (sums?.tokens_after ?? 0) + (row ? 0 : totals.tokens_fetched)];
  const fetched = row?.report?.fetched?.tokens ?? 0;
  const masks = sums?.masks || (row?.diffs?.some((diff) => diff.is_redacted) && "diff");
  const ms = row ? row.duration_ms : span[1] - span[0];
  const cells: Record<keyof typeof COLUMNS, JSX.Element | string | false | undefined | null> = {
    name: (
      <>
        <span class={expanded === null ? "twisty none" : "twisty"} style={{ marginLeft: `${depth * 14}px` }} />
        {row ? <CallName row={row} /> : <GroupName line={line} />}
      </>
    ),
    start: clock(row?.started_at ?? span[0]),
    before: before > fetched && compact(before - fetched),
    after: after > 0 && compact(after),
    saved: <Saved line={line} />,
    masks: masks ? <mark>{masks}</mark> : "",
    time: ms === undefined ? "running" : totals.calls > 0 && duration(ms),
    waterfall: row && <Bar row={row} span={span} />,
  };
  return (
    <>
      {Object.entries(cells).map(([column, content]) => (
        <div role="gridcell" class={`c-${column}`}>
          {content}
        </div>
      ))}
    </>
  );
}
