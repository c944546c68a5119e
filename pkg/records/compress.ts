// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.

/**
 * The text for the model, and how it came about.
 */
export type CompressResult = { 
/**
 * What the model should read, footer included. Always redacted.
 */
compressed: string, 
/**
 * Whether `compressed` differs from the input, if only by a mask.
 */
action: Action, 
/**
 * Why the text was not made smaller, if it was not.
 */
skip_reason: SkipReason | null, 
/**
 * The kind of content.
 */
detected: Kind, 
/**
 * The steps applied, joined by `+`.
 */
strategy: string, 
/**
 * Why the text was routed as it was.
 */
gate: Gate, 
/**
 * Whether nothing but presentation was removed.
 */
lossless: boolean, 
/**
 * The original's alias. Never missing when something was removed.
 */
alias: number | null, 
/**
 * An estimate of the input's tokens.
 */
original_tokens: number, 
/**
 * An estimate of the tokens in `compressed`.
 */
compressed_tokens: number, 
/**
 * The share of tokens saved, from 0 to 1.
 */
reduction: number, 
/**
 * The credentials that were masked.
 */
redactions: Array<Finding>, };

/**
 * Whether the text changed.
 */
export type Action = "compressed" | "skipped";

/**
 * Why a text was not made smaller.
 */
export type SkipReason = "too_short" | "too_large" | "too_large_prose" | "code_structured" | "no_compressor" | "guardrail_expansion" | "empty_output" | "prose_budget" | "error";

/**
 * A kind of content.
 */
export type Kind = "json" | "test" | "build" | "log" | "search" | "table" | "terminal" | "mixed" | "code" | "diff" | "config" | "markdown" | "base64" | "prose" | "unknown";

/**
 * Why a text was routed as it was.
 */
export type Gate = { 
/**
 * `prose`, which a prose service may reword, or `code_structured`, which it may not.
 */
klass: string, 
/**
 * What decided the kind, such as `content`, `command`, `tool_name`, `mime` or `override`.
 */
signal: string, };

/**
 * One masked credential. It never holds the secret.
 */
export type Finding = { 
/**
 * The id of the rule that matched.
 */
rule: string, 
/**
 * The line that it is on, from 1.
 */
line: number, };
