//! Plain-text tools that every other stage uses.

mod bounded;
pub(crate) mod terminal;
mod tokens;

pub use bounded::bounded_text;
pub(crate) use bounded::exceeds_chars;
pub use tokens::estimate_tokens;
