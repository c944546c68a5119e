//! Every limit that a user can run into, with its reason.

/// The largest input, in bytes. Work takes a few times the input in memory, and wasm never gives memory back.
pub const MAX_INPUT_BYTES: usize = 32 << 20;

/// The most that `expand` writes. No input gives a form that stands for more, but a few crafted bytes could.
pub const MAX_EXPANDED_BYTES: usize = 2 * MAX_INPUT_BYTES;

/// Text of fewer tokens is only masked: a marker and a footer would cost more than they save.
pub const MIN_TOKENS: usize = 64;

/// Longer prose is not sent to a prose service, whose time grows with the text.
pub const MAX_PROSE_CHARS: usize = 100_000;
