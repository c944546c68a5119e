// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.

/**
 * One candidate for a credential, and what became of it. It never holds the value.
 */
export type Explanation = { 
/**
 * The line that it starts on, from 1.
 */
line: number, 
/**
 * The character that it starts at, from 1.
 */
column: number, 
/**
 * Whether it is masked.
 */
masked: boolean, 
/**
 * The rule that weighed it. Empty if its name set off none.
 */
rule: string, 
/**
 * Why, in a few words.
 */
reason: string, 
/**
 * The kind of text that it was taken to stand in, if that counted.
 */
context: string | null, };

/**
 * One credential in one call, prompt or attachment. It never holds the secret.
 */
export type Sighting = { 
/**
 * The id of the rule that found it.
 */
rule: string, 
/**
 * The four digits of its mask. Without them, this stands for any credentials of that rule.
 */
tag?: string, 
/**
 * Whether the model has it.
 */
exposure: Exposure, 
/**
 * How often it stood there.
 */
count: number, };

/**
 * Whether a model has a credential, and how it came by it.
 */
export type Exposure = "masked" | "known" | "leaked";
