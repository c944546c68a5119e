// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.
import type { SkipReason } from "./compress.js";

/**
 * One call's result, as it was and as it would have been. Its texts are masked.
 */
export type ReplayedCall = { 
/**
 * The client's id. A resumed conversation repeats the calls before it.
 */
id: string | null, tool: string, 
/**
 * For a command, its main program, such as `git diff`.
 */
command: string | null, 
/**
 * The command line, path or pattern.
 */
label: string, tokens_before: number, 
/**
 * With whatever the hook would have added.
 */
tokens_after: number, 
/**
 * The rule of each mask.
 */
masks: Array<string>, 
/**
 * Why it would not have been made smaller, if that is known.
 */
skip_reason: SkipReason | null, 
/**
 * Whether toolweir had already shortened it.
 */
was_filtered: boolean, };
