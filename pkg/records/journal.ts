// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.
import type { ActivityEvent, Counts, Diff, Row } from "./activity.js";
import type { Sighting } from "./redact.js";

/**
 * One line of a journal. Every text in it is masked and bounded.
 */
export type JournalRecord = { 
/**
 * The format's version.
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
 * The prompt at a turn's start, the answer at its end, what the user was told of a leak, or a `<context>` block.
 */
message?: string, 
/**
 * At a turn's start or end: the snapshot of the session's context.
 */
context?: Record<string, unknown>, 
/**
 * Beside an event: the model's own id for the call.
 */
call_id?: string, 
/**
 * Beside a start: the arguments, up to 16 KiB, if the event's detail is too short for them.
 */
arguments?: string, 
/**
 * The credentials in a start's arguments, a terminal's result, a leak or an attachment.
 */
secrets?: Array<Sighting>, 
/**
 * Beside a terminal: the texts that `received` joins, unless it is one that starts at line 1.
 */
parts?: Array<Part>, 
/**
 * Beside a terminal: the earlier outputs that its markers name.
 */
repeats?: Array<Repeat>, 
/**
 * Beside a terminal: what a call of toolweir itself is known by, both in its own record and in a hook's.
 */
prints?: Array<string>, 
/**
 * Beside those in a hook's record: the command has sent what toolweir printed down a pipe or into a file.
 */
is_piped?: boolean, 
/**
 * The call that a leak is of. Beside an event: the call that was given up on, and whose result has now come.
 */
call?: string, 
/**
 * Where a leak or an attachment came from, such as a path.
 */
source?: string, };

/**
 * What a record records.
 */
export type RecordKind = "event" | "turn_start" | "turn_end" | "leak" | "attachment" | "context";

/**
 * One text of a result that has several, or that starts in the middle of a file.
 */
export type Part = { 
/**
 * `stderr`, or `fields` for a response of unknown shape, which is written as a line for each value.
 */
title?: string, 
/**
 * How many lines of `received` it takes.
 */
lines: number, 
/**
 * The number of its first line in its file.
 */
first_line?: number, 
/**
 * The alias of its original.
 */
alias?: number, 
/**
 * Or the beginning of that original, if it differs by more than masks.
 */
original?: string, };

/**
 * An earlier output that a marker refers to.
 */
export type Repeat = { 
/**
 * What the marker calls it.
 */
name: string, 
/**
 * In a record, a digest of the model's id for the call that printed it. From a timeline, that call's invocation id.
 */
call: string, };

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
 * Only those with this text, in any case, in their name, arguments, paths, changes or output.
 */
search?: string, 
/**
 * Beside `search`: the aliases of the originals that hold it, which only their store can tell.
 */
aliases?: Array<number>, 
/**
 * Only failures.
 */
failed?: boolean, 
/**
 * Only those with a credential, whatever became of it.
 */
masked?: boolean, 
/**
 * Only those in which one leaked.
 */
leaked?: boolean, 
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
original: string | null, 
/**
 * The texts that `received` joins, unless it is one that starts at line 1.
 */
parts: Array<Part>, 
/**
 * The earlier calls that its markers name.
 */
repeats: Array<Repeat>, 
/**
 * Its arguments, if the row has only their beginning.
 */
arguments: string | null, 
/**
 * The model's own id for it.
 */
call_id: string | null, 
/**
 * The version of its record. Before 3, none says which credentials reached the model.
 */
version: number, };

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
 * The folder that it began in.
 */
project: string | null, 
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
turns: Array<Turn>, 
/**
 * Each time that its model's history began anew, in order.
 */
contexts: Array<SentContext>, };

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
 * That snapshot as a `<context>` block. Those that the model was given are in its session's `contexts`.
 */
context_block: string, 
/**
 * How the snapshot differs from the turn before's, as a diff of indented JSON.
 */
context_change: Diff, };

/**
 * The start of a history: a session has begun or resumed, or has been compacted or cleared.
 */
export type SentContext = { 
/**
 * When that was.
 */
at: number, 
/**
 * The place that the session had come to, as `tN/iM/fK`.
 */
scope: string | null, 
/**
 * The `<context>` block that the model was given, if any.
 */
block: string | null, };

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
 * How far the reader's clock is ahead of UTC, all year round.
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
 * By the folder that a session began in. The empty key stands for calls of which that is not known.
 */
by_project: Array<Group>, 
/**
 * By agent, such as `claude` or `codex`. The empty key stands for calls that no agent has reported.
 */
by_agent: Array<Group>, 
/**
 * Commands alone, by their main program, such as `git diff`.
 */
by_command: Array<Group>, 
/**
 * What the savings come to on a provider's bill.
 */
bill: Bill, 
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
 * Costs and savings, in input tokens at their list price.
 */
export type Bill = { 
/**
 * What the results would have cost without toolweir.
 */
without: number, 
/**
 * What was saved of that, before any fetch.
 */
saved: number, 
/**
 * What fetches have cost: their text, and a step of the model for each.
 */
fetches: number, 
/**
 * What toolweir adds: its get tool's definition, and `<context>` blocks.
 */
added: number, 
/**
 * Saved, less fetches, less added. It may be negative.
 */
net: number, };

/**
 * Credentials that went to the model by a way that toolweir could see and not close.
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
message: string, 
/**
 * Its place in the session, as `tN/iM/fK`.
 */
scope: string | null, 
/**
 * The call whose result it was in, if any.
 */
call: string | null, 
/**
 * Where it was from, such as a path.
 */
source: string | null, 
/**
 * The credentials.
 */
secrets: Array<Sighting>, };
