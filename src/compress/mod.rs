//! Detects what a text is, and shrinks it by its kind.

pub(crate) mod excerpt;
mod exempt;
pub(crate) mod footer;
mod json;
mod outcome;
pub(crate) mod pipeline;
mod request;

pub use footer::DEFAULT_FETCH_HINT;
pub use json::expand;
pub use outcome::{Action, CompressResult, Gate, Kind, SkipReason};
pub use request::CompressOptions;

use crate::redact::Redacted;

/// What [`shrink`] made of a text.
pub(crate) struct Draft {
    pub detected: Kind,
    pub gate: Gate,
    pub outcome: Result<Shrunk, SkipReason>,
}

/// A smaller text, without its footer.
pub(crate) struct Shrunk {
    pub text: String,
    pub steps: Vec<&'static str>,
    pub lossless: bool,
}

/// Shrinks `text`. A lossy result leaves room in the budget for a line break and `footer`, which the caller appends
/// once the original is stored.
pub(crate) fn shrink(text: &Redacted, _options: &CompressOptions, _footer: &str) -> Draft {
    let screen = crate::text::terminal::render(text);
    let outcome = screen.map(|screen| Shrunk { text: screen.text, steps: vec!["terminal"], lossless: true });
    Draft {
        detected: Kind::Unknown,
        gate: Gate { klass: "code_structured".into(), signal: "content".into() },
        outcome: outcome.ok_or(SkipReason::NoCompressor),
    }
}
