// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.
import type { Row } from "./activity.js";
import type { SessionInfo, Totals } from "./journal.js";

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
 * The sessions, each with its first turn alone.
 */
sessions: Array<SessionInfo>, 
/**
 * The names of the tools, in order.
 */
tools: Array<string>, };
