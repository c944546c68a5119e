// Generated from the Rust types: `UPDATE_RECORDS=1 cargo test --lib records`.

/**
 * What changes as a turn goes on.
 */
export type TurnState = { 
/**
 * The turn, from 1.
 */
turn_position: number | null, 
/**
 * The model's step within the turn, from 1.
 */
iteration: Iteration | null, 
/**
 * How many calls the iteration has made.
 */
form_idx: number | null, 
/**
 * The host's id for the iteration.
 */
iteration_id: unknown, 
/**
 * The host's id for the turn.
 */
session_turn_id: unknown, 
/**
 * What the user asked.
 */
user_request: unknown, 
/**
 * The turn's answer.
 */
answer: unknown, 
/**
 * The best answer so far.
 */
best_answer: unknown, };

/**
 * An iteration: its position, or a host's record that has one.
 */
export type Iteration = number | { position?: number; [key: string]: unknown };

/**
 * The live counters. It prints as the scope, `tN/iM/fK`.
 */
export type Cursor = { 
/**
 * The turn, from 1.
 */
turn: number, 
/**
 * The iteration within it, from 1.
 */
iter: number, 
/**
 * The call that comes next within that, from 1.
 */
next_form: number, };
