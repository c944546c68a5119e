//! Plain-text tools that every other stage uses.

mod bounded;
mod spans;
pub(crate) mod terminal;
mod tokens;

pub use bounded::bounded_text;
pub(crate) use bounded::exceeds_chars;
pub(crate) use spans::{push_span, split_line};
pub use tokens::estimate_tokens;
