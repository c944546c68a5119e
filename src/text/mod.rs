//! Plain-text tools that every other stage uses.

mod bounded;
mod decode;
mod spans;
pub(crate) mod terminal;
mod tokens;

pub use bounded::bounded_text;
pub(crate) use bounded::{exceeds_chars, first_chars};
#[doc(hidden)]
pub use decode::decode;
pub(crate) use spans::{lines, push_span, split_line};
pub use tokens::estimate_tokens;
