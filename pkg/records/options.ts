// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.

/**
 * What a weir is made from.
 */
export type Config = { 
/**
 * Keeps one tenant's aliases apart from another's in a shared store.
 */
namespace: string, 
/**
 * The footer's wording; `{alias}` stands for the alias. The default names `toolweir_get`.
 */
fetchHint?: string, 
/**
 * Values that are masked wherever they appear, also when base64- or URL-encoded.
 */
secrets: Array<string>, 
/**
 * The user's own credential formats.
 */
rules: Array<UserRule>, 
/**
 * What is never masked.
 */
allow: Array<string>, 
/**
 * In a session, the project's files whose values the model may see, such as `seeds/*.sql`.
 */
allowPaths: Array<string>, 
/**
 * Whether credentials are masked. By default they are.
 */
redaction: boolean, 
/**
 * Whether text is made smaller. By default it is.
 */
compression: boolean, 
/**
 * Whether, in a session, a command's output folds what earlier ones have shown. By default it does.
 */
repeats: boolean, 
/**
 * What is masked but never made smaller.
 */
exempt: Exempt, 
/**
 * What to fold and to keep in the output of the user's own tools.
 */
filters: Array<Filter>, 
/**
 * Whether the host has a prose service, and so answers `Need::Prose`.
 */
prose: boolean, 
/**
 * Sizes.
 */
limits: Limits, };

/**
 * A credential format of the user's own.
 */
export type UserRule = { 
/**
 * The name in the mask.
 */
id: string, 
/**
 * A regular expression. If it has a group named `secret`, only that is masked.
 */
pattern: string, 
/**
 * Words, in any case, of which one must be on a line for the pattern to be tried there.
 */
triggers: Array<string>, };

/**
 * Calls whose output is never made smaller. In each pattern, `*` stands for any text.
 */
export type Exempt = { 
/**
 * Tool names, such as `mcp__billing__*`.
 */
tools: Array<string>, 
/**
 * How a command starts, such as `terraform plan`. Each command of a list or pipeline counts.
 */
commands: Array<string>, 
/**
 * Files or folders that a call names, such as `fixtures/*.json`.
 */
paths: Array<string>, };

/**
 * What to fold and to keep in the output of some commands or tools.
 */
export type Filter = { 
/**
 * How a command starts, such as `deployctl sync`. `*` stands for any text.
 */
commands: Array<string>, 
/**
 * Tool names, such as `mcp__ci__*`.
 */
tools: Array<string>, 
/**
 * Regular expressions. A line that holds a match is left out under a marker.
 */
fold: Array<string>, 
/**
 * Regular expressions. A line that holds a match stays, whatever else would fold it.
 */
keep: Array<string>, 
/**
 * Whether `fold` also takes errors, the names of failures and summaries. By default those stay.
 */
foldErrors: boolean, };

/**
 * The sizes that a host can set.
 */
export type Limits = { 
/**
 * Larger input is refused. At most, and by default, 32 MiB; in a worker 8 MiB.
 */
maxInputBytes: number, 
/**
 * Longer text is masked, and skipped as `too_large`. By default there is no such ceiling.
 */
maxChars?: number, 
/**
 * Longer prose is skipped as `too_large_prose`. By default 100,000.
 */
proseMaxChars: number, 
/**
 * Where the agent cuts a command's output, which a hook's reply has to fit. By default 30,000.
 */
commandChars: number, };

/**
 * Hints and wishes for one text. Hints may be missing: formats are recognised by their content.
 */
export type CompressOptions = { 
/**
 * The tool that made the text. A read tool's or a fetch's text is never rewritten.
 */
toolName?: string, 
/**
 * The command that printed the text.
 */
command?: string, 
/**
 * The file or folder that the call names.
 */
path?: string, 
/**
 * The command's exit code. When it is not 0 and no failure is recognised, the tail stays.
 */
exitCode?: number, 
/**
 * The text's media type, such as `text/x-python`.
 */
contentType?: string, 
/**
 * `prose` or `code_structured`: overrides detection's choice between the two.
 */
contentClass?: string, 
/**
 * What the reader is after. Lines that hold its words weigh more under a budget.
 */
intent?: string, 
/**
 * The share of prose that a prose service should keep: 0.1 to 1, by default 0.6.
 */
rate?: number, 
/**
 * Cuts any kind of text to this many tokens, footer included.
 */
maxTokens?: number, 
/**
 * Cuts any kind of text to this many UTF-16 units, footer included: the measure that agent hosts cut by.
 */
maxChars?: number, 
/**
 * Text of fewer tokens is only masked. By default 64.
 */
minTokens?: number, 
/**
 * Removes nothing but presentation, even if the text then misses its budget.
 */
lossless: boolean, 
/**
 * The conversation that the text is shown in. The call takes its place there, and its alias is remembered.
 */
session?: string, 
/**
 * The model's own id for the call, for its records and spans.
 */
callId?: string, 
/**
 * In a session, the call's working directory. With it, a host that reads files has the text masked as the files
 * that it comes from would be, and the values in the project's `.env` files too.
 */
cwd?: string, 
/**
 * In a session, whether a command's output folds what earlier ones have shown. By default it does. With `false`,
 * the text is not remembered either: say so if it may be dropped from the conversation, or compressed twice.
 */
repeats?: boolean, };

/**
 * Which part of an original to fetch. The default is all of it, byte for byte.
 */
export type GetOptions = { 
/**
 * A range as markers give it, counted from 1: `40-80`, `40` or `40-`. Several are joined by commas.
 */
lines?: string, 
/**
 * Literal text in any case, or several joined by `|`: gives the lines that hold it, numbered, with some context.
 */
grep?: string, 
/**
 * For a model: ends the answer within this many bytes, with a line that says how to go on.
 */
pageBytes?: number, 
/**
 * Bytes of the answer to leave out, as the page before said.
 */
offset?: number, };
