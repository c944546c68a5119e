//! Plain-text tools that every other stage uses.

mod bounded;
mod line;
pub(crate) mod terminal;
mod tokens;

pub use bounded::bounded_text;
pub(crate) use bounded::exceeds_chars;
pub(crate) use line::split_line;
pub use tokens::estimate_tokens;
