// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.
import type { Diff, Row } from "./activity.js";
import type { Leak, SessionInfo, Totals } from "./journal.js";
import type { Exposure } from "./redact.js";

/**
 * What came of a piece of a file. Every text in it is masked.
 */
export type ImportBatch = { 
/**
 * Journal records, one a line.
 */
records: string, 
/**
 * The originals that they name, by alias.
 */
originals: Array<[number, string]>, 
/**
 * What the file is, as far as it has been read.
 */
format: string, 
/**
 * How many lines of the piece could not be read.
 */
skipped: number, };

/**
 * What a reader should know of all the files together.
 */
export type ImportRemarks = { 
/**
 * How many subagents were started whose own transcripts are not among them.
 */
absent_subagents: number, 
/**
 * How many results toolweir had already shortened or masked when they were recorded.
 */
filtered: number, };

export type ContextView = { at: number, 
/**
 * The place that the session had come to, as `tN/iM/fK`.
 */
scope: string | null, 
/**
 * As it was sent.
 */
block: string, 
/**
 * The same with its JSON indented.
 */
indented: string, 
/**
 * How that differs from the block before.
 */
change: Diff, 
/**
 * The originals that it lists.
 */
aliases: Array<number>, };

/**
 * One credential, or all of a rule that have no tag.
 */
export type Secret = { 
/**
 * The rule that found it.
 */
rule: string, tag: string | null, 
/**
 * How often it was masked, how often the model wrote it or was left it, and how often it leaked.
 */
masked: number, known: number, leaked: number, last_at: number, 
/**
 * The first few of each exposure, in order.
 */
places: Array<SecretPlace>, 
/**
 * How many more there are.
 */
omitted: number, };

/**
 * Where a credential stood.
 */
export type SecretPlace = { at: number, session: string, 
/**
 * The call, if it was in one.
 */
call: string | null, 
/**
 * That call's tool and label, or else a path or such words as `your prompt`.
 */
source: string, exposure: Exposure, };

/**
 * One line of the tree: a call if it has a `row`, else a turn if it has a `turn`, else a session.
 */
export type OutlineLine = { 
/**
 * Names the line for as long as the timeline lives. A call's is its invocation id.
 */
key: string, 
/**
 * How many lines it stands under.
 */
depth: number, 
/**
 * The position of the line that it stands directly under.
 */
parent: number | null, 
/**
 * Whether the lines under it are shown, if it has any.
 */
expanded: boolean | null, 
/**
 * The id of its session.
 */
session: string, 
/**
 * That session's agent, unless it is Claude Code or none.
 */
agent: string | null, 
/**
 * The place of its turn among the session's turns, from 0.
 */
turn: number | null, 
/**
 * That turn's scope, `tN`.
 */
scope: string | null, 
/**
 * That turn's prompt, on the turn's own line.
 */
prompt: string | null, 
/**
 * The sums over the calls that match, in its turn or session.
 */
totals: Totals, 
/**
 * When the first of those calls began, and when the last ended.
 */
span: [number, number], 
/**
 * How many leaks its turn or session has had, in calls or beside them.
 */
leaks: number, 
/**
 * The call, without its large parts.
 */
row: Row | null, };

/**
 * A stretch of the tree.
 */
export type OutlinePage = { 
/**
 * The position of the first of `lines`.
 */
offset: number, 
/**
 * The lines that were asked for.
 */
lines: Array<OutlineLine>, 
/**
 * How many lines the tree has.
 */
count: number, 
/**
 * The sums over all calls that match.
 */
totals: Totals, };

/**
 * What there is to choose from.
 */
export type Catalogue = { 
/**
 * The sessions that have a turn or a call, each with its first turn and its last context alone.
 */
sessions: Array<SessionInfo>, 
/**
 * The names of the tools, in order.
 */
tools: Array<string>, 
/**
 * Every leak, the oldest first.
 */
leaks: Array<Leak>, };
