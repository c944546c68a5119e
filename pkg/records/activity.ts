// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.
import type { Finding, Gate, Kind, SkipReason } from "./compress.js";
import type { Sighting } from "./redact.js";

/**
 * One edge in the life of a tool call. It names no turn, iteration or form.
 */
export type ActivityEvent = { 
/**
 * The call's UUID.
 */
invocation_id: string, 
/**
 * The call's place among the calls of its activity, from 1.
 */
invocation_sequence: number, 
/**
 * The call that made this one.
 */
parent_invocation_id?: string, 
/**
 * The event's place among the events of its activity, from 1.
 */
event_sequence: number, 
/**
 * The tool's name.
 */
operation: string, 
/**
 * How the call is best shown.
 */
presenter: Presenter, 
/**
 * Which edge of the call this is.
 */
phase: "start" | "content" | "terminal", 
/**
 * When it happened, in epoch milliseconds.
 */
observed_at: number, 
/**
 * What the call does to the world.
 */
classification?: Classification, 
/**
 * Neighbouring calls with the same token are shown as one group.
 */
group_token?: string, 
/**
 * Whether the call stays out of sight until it ends.
 */
end_only?: boolean, 
/**
 * Start: the plug-in or server that provides the tool.
 */
extension?: string, 
/**
 * Start: the tool's name within its extension.
 */
symbol?: string, 
/**
 * Start: what the call is about, such as a command or a path.
 */
label?: string, 
/**
 * Start: what it is for, in words.
 */
phrase?: string, 
/**
 * Start: the beginning of the arguments.
 */
argument_summary?: string, 
/**
 * Start: how the label and phrase are written.
 */
summary_format?: Format, 
/**
 * Start: the title of the group that this call heads.
 */
group_head?: string, 
/**
 * Start: the files and addresses that the arguments name.
 */
resources?: Array<string>, 
/**
 * Start: the subagent that made the call.
 */
agent_id?: string, 
/**
 * Content: the call's whole presentation.
 */
presentation?: Array<Block>, 
/**
 * Terminal: `true` if it gave a result.
 */
succeeded?: boolean, 
/**
 * Terminal: `true` if it gave an error.
 */
failed?: boolean, 
/**
 * Terminal: `true` if it was aborted, denied or never finished.
 */
cancelled?: boolean, 
/**
 * Terminal: how long it took.
 */
duration_ms?: number, 
/**
 * Terminal: the beginning of the result, if it succeeded.
 */
result_summary?: string, 
/**
 * Terminal: the beginning of the error, if it did not.
 */
error_summary?: string, 
/**
 * Terminal: how the summary is written.
 */
result_format?: Format, 
/**
 * Terminal: the files that it changed.
 */
diffs?: Array<Diff>, 
/**
 * Terminal: how many more files it changed than the event has room to name.
 */
omitted_diffs?: number, 
/**
 * Terminal: what became of its output on the way to the model.
 */
report?: Report, 
/**
 * Terminal: the subagent that it ran. Calls with this `agent_id` are its children.
 */
subagent_id?: string, 
/**
 * Start or terminal: more of the arguments, result or error, when their summary was cut.
 */
detail?: string, };

/**
 * The identity of one call, and its place among the calls of its activity.
 */
export type Invocation = { 
/**
 * The call's UUID.
 */
invocation_id: string, 
/**
 * From 1, in the order in which the calls began.
 */
invocation_sequence: number, 
/**
 * The call that made this one.
 */
parent_invocation_id?: string, };

/**
 * How a call ended.
 */
export type Outcome = "succeeded" | "failed" | "cancelled";

/**
 * How a call is best shown.
 */
export type Presenter = "generic" | "shell" | "tests" | "patch" | "observation" | "lint" | "repl" | "format" | "list";

/**
 * What a call does to the world.
 */
export type Classification = "generic" | "observation" | "mutation" | "verification";

/**
 * How a summary is written.
 */
export type Format = "inline" | "markdown";

/**
 * One part of a call's presentation.
 */
export type Block = { "type": "heading", 
/**
 * The title.
 */
text: string, } | { "type": "text", 
/**
 * The text.
 */
text: string, } | { "type": "markdown", 
/**
 * Its source.
 */
text: string, } | { "type": "code", 
/**
 * The code.
 */
text: string, 
/**
 * Its language.
 */
language?: string, } | { "type": "diff", 
/**
 * The diff.
 */
text: string, } | { "type": "table", 
/**
 * The titles of its columns.
 */
columns: Array<string>, 
/**
 * Its rows, none wider than the titles.
 */
rows: Array<Array<string>>, };

/**
 * The evidence for one file.
 */
export type Diff = { 
/**
 * The file's path.
 */
path: string, 
/**
 * Lines added, as `git diff` counts them.
 */
additions: number, 
/**
 * Lines deleted, likewise.
 */
deletions: number, 
/**
 * How many of the added lines took the place of a deleted one.
 */
modifications: number, 
/**
 * Whether the whole body was dropped. A body is never cut in the middle.
 */
is_truncated: boolean, 
/**
 * Whether a secret was masked in the body.
 */
is_redacted: boolean, 
/**
 * The body.
 */
lines: Array<DiffLine>, };

/**
 * One line of a diff.
 */
export type DiffLine = { 
/**
 * Its part in the diff.
 */
kind: LineKind, 
/**
 * Its text. A line of the file comes without a leading `+`, `-` or space.
 */
text: string, };

/**
 * A line's part in a diff.
 */
export type LineKind = "header" | "hunk" | "context" | "addition" | "deletion";

/**
 * What became of a call's output on its way to the model.
 */
export type Report = { 
/**
 * The kind of content.
 */
kind: Kind, 
/**
 * The steps applied, joined by `+`.
 */
strategy: string, 
/**
 * Why the text was not made smaller, if it was not.
 */
skip_reason: SkipReason | null, 
/**
 * Why the text was routed as it was.
 */
gate: Gate, 
/**
 * Whether nothing but presentation was removed.
 */
lossless: boolean, 
/**
 * The original's alias, if it was stored.
 */
alias: number | null, 
/**
 * An estimate of the tokens that the host would have sent, after any cut of its own.
 */
tokens_before: number, 
/**
 * An estimate of the tokens that the model received.
 */
tokens_after: number, 
/**
 * How many credentials were masked.
 */
masks: number, 
/**
 * The first 64 of them.
 */
findings: Array<Finding>, 
/**
 * Set when the call fetched an original back.
 */
fetched?: Fetched, };

/**
 * A fetch of an original, which takes back some of what was saved.
 */
export type Fetched = { 
/**
 * The original's alias.
 */
alias: number, 
/**
 * An estimate of the tokens that came back.
 */
tokens: number, };

/**
 * One call, as a person reads it.
 */
export type Row = { 
/**
 * The call's UUID.
 */
invocation_id: string, 
/**
 * Its place among the calls of its activity.
 */
invocation_sequence: number, 
/**
 * The call that made it.
 */
parent_invocation_id?: string, 
/**
 * How many rows it stands under. Those under it follow it directly.
 */
depth: number, 
/**
 * The tool's name.
 */
operation: string, 
/**
 * How it is best shown.
 */
presenter: Presenter, 
/**
 * What it does to the world.
 */
classification: Classification, 
/**
 * Where it stands.
 */
state: State, 
/**
 * When it began, in epoch milliseconds.
 */
started_at: number, 
/**
 * How long it took.
 */
duration_ms?: number, 
/**
 * The plug-in or server that provides the tool.
 */
extension?: string, 
/**
 * The tool's name within its extension.
 */
symbol?: string, 
/**
 * What it is about.
 */
label?: string, 
/**
 * What it is for.
 */
phrase?: string, 
/**
 * How the label and phrase are written.
 */
summary_format?: Format, 
/**
 * The beginning of its arguments.
 */
argument_summary?: string, 
/**
 * More of them.
 */
argument_detail?: string, 
/**
 * The beginning of its result.
 */
result_summary?: string, 
/**
 * The beginning of its error.
 */
error_summary?: string, 
/**
 * More of the result or error.
 */
result_detail?: string, 
/**
 * How the result is written.
 */
result_format?: Format, 
/**
 * What it shares with the neighbours in its group.
 */
group_token?: string, 
/**
 * The title of the group that it heads.
 */
group_head?: string, 
/**
 * The subagent that made it.
 */
agent_id?: string, 
/**
 * What became of its output on the way to the model.
 */
report?: Report, 
/**
 * The files and addresses that it names.
 */
resources?: Array<string>, 
/**
 * The files that it changed.
 */
diffs?: Array<Diff>, 
/**
 * How many more files it changed.
 */
omitted_diffs?: number, 
/**
 * Its latest presentation.
 */
presentation?: Array<Block>, 
/**
 * Whether details, diff bodies or the presentation were left out.
 */
is_truncated?: boolean, 
/**
 * Its session, if it comes from a journal.
 */
session?: string, 
/**
 * Its place in that session, as `tN/iM/fK`.
 */
scope?: string, 
/**
 * An estimate of the tokens that later calls fetched back of its original, if it comes from a journal.
 */
tokens_fetched?: number, 
/**
 * The credentials in it, and whether the model has them, if it comes from a journal.
 */
secrets?: Array<Sighting>, };

/**
 * Where a call stands.
 */
export type State = "running" | "succeeded" | "failed" | "cancelled";

/**
 * How many calls are in each state.
 */
export type Counts = { 
/**
 * Calls that have not ended.
 */
running: number, 
/**
 * Calls that gave a result.
 */
succeeded: number, 
/**
 * Calls that gave an error.
 */
failed: number, 
/**
 * Calls that were aborted, denied or never finished.
 */
cancelled: number, };
