//! What compression reports.

use serde::{Deserialize, Serialize};

use super::route::{Class, Routing};
use crate::redact::Finding;
use crate::text::estimate_tokens;

/// What the model reads in place of a text that could not be redacted.
pub const WITHHELD: &str = "[toolweir withheld this output: it could not be checked for credentials]";

/// The text for the model, and how it came about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CompressResult {
    /// What the model should read, footer included. Always redacted.
    pub compressed: String,
    /// Whether `compressed` differs from the input, if only by a mask.
    pub action: Action,
    /// Why the text was not made smaller, if it was not.
    pub skip_reason: Option<SkipReason>,
    /// The kind of content.
    pub detected: Kind,
    /// The steps applied, joined by `+`.
    pub strategy: String,
    /// Why the text was routed as it was.
    pub gate: Gate,
    /// Whether nothing but presentation was removed.
    pub lossless: bool,
    /// The original's alias. Never missing when something was removed.
    #[cfg_attr(test, ts(type = "number | null"))]
    pub alias: Option<u64>,
    /// An estimate of the input's tokens.
    pub original_tokens: usize,
    /// An estimate of the tokens in `compressed`.
    pub compressed_tokens: usize,
    /// The share of tokens saved, from 0 to 1.
    pub reduction: f64,
    /// The credentials that were masked.
    pub redactions: Vec<Finding>,
}

impl CompressResult {
    /// What stands for a text that made the core fail, so that nothing unchecked reaches the model.
    pub fn withheld() -> Self {
        let compressed_tokens = estimate_tokens(WITHHELD);
        let result = Self::unexamined(WITHHELD.into(), "failure", SkipReason::Error);
        Self { action: Action::Compressed, lossless: false, compressed_tokens, ..result }
    }

    pub(crate) fn unexamined(compressed: String, signal: &str, reason: SkipReason) -> Self {
        Self {
            compressed,
            action: Action::Skipped,
            skip_reason: Some(reason),
            detected: Kind::Unknown,
            strategy: String::new(),
            gate: Gate { klass: Class::Structured.name().into(), signal: signal.into() },
            lossless: true,
            alias: None,
            original_tokens: 0,
            compressed_tokens: 0,
            reduction: 0.0,
            redactions: Vec::new(),
        }
    }
}

/// Whether the text changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// It differs from the input.
    Compressed,
    /// It is the input.
    Skipped,
}

/// Why a text was not made smaller.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum SkipReason {
    /// It has fewer tokens than the minimum.
    TooShort,
    /// It is longer than the configured ceiling.
    TooLarge,
    /// It is prose, and too long for the prose service.
    TooLargeProse,
    /// It is code, a diff, configuration or a file read, which are never rewritten.
    CodeStructured,
    /// Nothing applies to its kind.
    NoCompressor,
    /// The result would not have saved both bytes and tokens.
    GuardrailExpansion,
    /// The result would have been empty.
    EmptyOutput,
    /// The prose service did not answer in time.
    ProseBudget,
    /// A step failed.
    Error,
}

/// A kind of content.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// JSON or NDJSON.
    Json,
    /// A test run.
    Test,
    /// Output of a compiler, linter or installer.
    Build,
    /// A log.
    Log,
    /// Matches, paths or a git listing.
    Search,
    /// An aligned table, or CSV.
    Table,
    /// Terminal output of no other kind.
    Terminal,
    /// Stretches of several kinds.
    Mixed,
    /// Source code.
    Code,
    /// A diff.
    Diff,
    /// A configuration file.
    Config,
    /// Markdown.
    Markdown,
    /// Base64 data.
    Base64,
    /// Running text.
    Prose,
    /// None of these, or not looked at.
    Unknown,
}

/// Why a text was routed as it was.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Gate {
    /// `prose`, which a prose service may reword, or `code_structured`, which it may not.
    pub klass: String,
    /// What decided the kind, such as `content`, `command`, `tool_name`, `mime` or `override`.
    pub signal: String,
}

impl From<Routing> for Gate {
    fn from(routing: Routing) -> Self {
        Self { klass: routing.class.name().into(), signal: routing.signal.name().into() }
    }
}
