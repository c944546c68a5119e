// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.
import type { ActivityEvent, Counts, Diff, Row } from "./activity.js";

/**
 * One line of a journal. Every text in it is masked and bounded.
 */
export type JournalRecord = { 
/**
 * The format's version: 2 if it has an `agent`, and else 1.
 */
v: number, 
/**
 * What it records.
 */
type: RecordKind, 
/**
 * When it was made, in epoch milliseconds.
 */
at: number, 
/**
 * The agent's session. A call made outside any, such as `toolweir compress`, has none.
 */
session?: string, 
/**
 * The agent whose session that is, such as `codex`. Claude Code's records have none.
 */
agent?: string, 
/**
 * The place in that session, as `tN/iM/fK`.
 */
scope?: string, 
/**
 * The event, if its type is `event`.
 */
event?: ActivityEvent, 
/**
 * Beside a terminal: what the model received, up to 64 KiB.
 */
received?: string, 
/**
 * Beside a terminal: the original, up to 64 KiB, when it differs by more than masks and no alias holds it.
 */
original?: string, 
/**
 * The prompt at a turn's start, the answer at its end, or what the user was told of a leak.
 */
message?: string, 
/**
 * At a turn's start or end: the snapshot of the session's context.
 */
context?: Record<string, unknown>, };

/**
 * What a record records.
 */
export type RecordKind = "event" | "turn_start" | "turn_end" | "leak";

/**
 * How much a journal keeps.
 */
export type Keep = "metadata" | "full";

/**
 * Which rows to give. Every condition is optional.
 */
export type RowQuery = { 
/**
 * Only this session's. The empty id stands for the calls outside any session.
 */
session?: string, 
/**
 * Only this tool's.
 */
tool?: string, 
/**
 * Only those with this text, in any ASCII case, in their name, label, arguments, paths, summary or output.
 */
search?: string, 
/**
 * Only failures.
 */
failed?: boolean, 
/**
 * Only those in which something was masked.
 */
masked?: boolean, 
/**
 * How many to skip.
 */
offset?: number, 
/**
 * How many to give at most.
 */
limit?: number, 
/**
 * Asks for the position of this invocation id.
 */
locate?: string, };

/**
 * A stretch of the rows that match.
 */
export type RowPage = { 
/**
 * In reading order, without details, diff bodies and presentations.
 */
rows: Array<Row>, 
/**
 * How many match in all.
 */
total: number, 
/**
 * All that match, by state.
 */
counts: Counts, 
/**
 * The position among them of the call to locate.
 */
located: number | null, };

/**
 * All that is known of one call.
 */
export type CallDetail = { 
/**
 * Its whole row.
 */
row: Row, 
/**
 * What the model received.
 */
received: string | null, 
/**
 * The original, when it differs by more than masks and no alias holds it.
 */
original: string | null, };

/**
 * One session.
 */
export type SessionInfo = { 
/**
 * Its id, which is empty for the calls outside any session.
 */
id: string, 
/**
 * Its agent, unless that is Claude Code or none.
 */
agent: string | null, 
/**
 * The time of its first record.
 */
first_at: number, 
/**
 * The time of its last.
 */
last_at: number, 
/**
 * How many calls it has.
 */
calls: number, 
/**
 * Its turns, in order.
 */
turns: Array<Turn>, };

/**
 * One turn. Its calls are those whose scope starts with its `scope` and a slash.
 */
export type Turn = { 
/**
 * `tN`.
 */
scope: string, 
/**
 * When it began.
 */
started_at: number, 
/**
 * When it ended.
 */
ended_at: number | null, 
/**
 * What the user asked.
 */
prompt: string | null, 
/**
 * What the model answered.
 */
answer: string | null, 
/**
 * The snapshot of the context at its end, or at its start while it runs.
 */
context: Record<string, unknown>, 
/**
 * That snapshot as the `<context>` block.
 */
context_block: string, 
/**
 * How the snapshot differs from the turn before's, as a diff of indented JSON.
 */
context_change: Diff, };

/**
 * Which calls to count, and where a day begins.
 */
export type StatsQuery = { 
/**
 * Only this session's.
 */
session?: string, 
/**
 * Only those that began at or after this time, in epoch milliseconds.
 */
since?: number, 
/**
 * How far the reader's clock is ahead of UTC.
 */
utcOffsetMinutes?: number, };

/**
 * Savings, in all and in parts. Tokens are estimates.
 */
export type Stats = { 
/**
 * All calls together.
 */
total: Totals, 
/**
 * By the tool's name. A fetch's tokens count against the tool whose output it fetched.
 */
by_tool: Array<Group>, 
/**
 * By `YYYY-MM-DD`, in order.
 */
by_day: Array<Group>, 
/**
 * By stretches of `bucket_ms`, in order. The key is where one starts, in epoch milliseconds. None is empty.
 */
over_time: Array<Group>, 
/**
 * The length of those stretches.
 */
bucket_ms: number, 
/**
 * The 20 largest outputs that were not made smaller, largest first.
 */
largest_uncompressed: Array<Row>, 
/**
 * The credentials that went to the model unmasked, oldest first.
 */
leaks: Array<Leak>, };

/**
 * The totals of one tool, day or stretch of time.
 */
export type Group = { 
/**
 * Which one.
 */
key: string, 
/**
 * Its totals.
 */
totals: Totals, };

/**
 * Sums over some calls.
 */
export type Totals = { 
/**
 * How many there are.
 */
calls: number, 
/**
 * How many of them failed.
 */
failed: number, 
/**
 * What the host would have sent, fetches aside.
 */
tokens_before: number, 
/**
 * What the model received, fetches aside.
 */
tokens_after: number, 
/**
 * What it fetched back.
 */
tokens_fetched: number, 
/**
 * Before, less after, less fetched. It may be negative.
 */
tokens_saved: number, 
/**
 * How many credentials were masked.
 */
masks: number, };

/**
 * A credential that went to the model by a way that toolweir could see and not close.
 */
export type Leak = { 
/**
 * When it was found, in epoch milliseconds.
 */
at: number, 
/**
 * The session's id.
 */
session: string, 
/**
 * What the user was told: its kind, and where it was from.
 */
message: string, };
