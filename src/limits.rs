//! Every limit that a user can run into, with its reason.

/// The largest input, in bytes. Work takes a few times the input in memory, and wasm never gives memory back.
pub const MAX_INPUT_BYTES: usize = 32 << 20;

/// The most that `expand` writes. No input gives a form that stands for more, but a few crafted bytes could.
pub const MAX_EXPANDED_BYTES: usize = 2 * MAX_INPUT_BYTES;

/// Text of fewer tokens is only masked: a marker and a footer would cost more than they save.
pub const MIN_TOKENS: usize = 64;

/// Longer prose is not sent to a prose service, whose time grows with the text.
pub const MAX_PROSE_CHARS: usize = 100_000;

/// Claude Code shows a command's output whole up to this many characters.
pub const COMMAND_CHARS: usize = 30_000;

/// How much of each end of an oversized text is redacted. Far less is shown, so that a credential which begins
/// outside the part shown is still recognised.
pub const END_BYTES: usize = 64 << 10;

/// How much of each end of an oversized text is shown. Both fit what Claude Code keeps of a failing command.
pub const SHOWN_END_BYTES: usize = 4_000;

/// One page of an original that a model fetches: under what agents keep of a tool's result.
pub const PAGE_BYTES: usize = 24_000;
