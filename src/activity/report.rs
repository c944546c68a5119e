//! What became of a call's output on its way to the model.

use serde::{Deserialize, Serialize};

use super::EventError;
use super::error::{at_most, require};
use super::event::MAX_INTEGER;
use crate::compress::{CompressResult, Gate, Kind, SkipReason};
use crate::limits::{MAX_EVENT_FINDINGS, MAX_SUMMARY_BYTES};
use crate::redact::Finding;

/// What became of a call's output on its way to the model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Report {
    /// The kind of content.
    pub kind: Kind,
    /// The steps applied, joined by `+`.
    pub strategy: String,
    /// Why the text was not made smaller, if it was not.
    pub skip_reason: Option<SkipReason>,
    /// Why the text was routed as it was.
    pub gate: Gate,
    /// Whether nothing but presentation was removed.
    pub lossless: bool,
    /// The original's alias, if it was stored.
    pub alias: Option<u64>,
    /// An estimate of the tokens that the host would have sent, after any cut of its own.
    pub tokens_before: u32,
    /// An estimate of the tokens that the model received.
    pub tokens_after: u32,
    /// How many credentials were masked.
    pub masks: u32,
    /// The first 64 of them.
    pub findings: Vec<Finding>,
    /// Set when the call fetched an original back.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub fetched: Option<Fetched>,
}

/// A fetch of an original, which takes back some of what was saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Fetched {
    /// The original's alias.
    pub alias: u64,
    /// An estimate of the tokens that came back.
    pub tokens: u32,
}

impl From<&CompressResult> for Report {
    fn from(result: &CompressResult) -> Self {
        Self {
            kind: result.detected,
            strategy: result.strategy.clone(),
            skip_reason: result.skip_reason,
            gate: result.gate.clone(),
            lossless: result.lossless,
            alias: result.alias,
            tokens_before: count(result.original_tokens),
            tokens_after: count(result.compressed_tokens),
            masks: count(result.redactions.len()),
            findings: result
                .redactions
                .iter()
                .take(MAX_EVENT_FINDINGS)
                .map(|it| Finding { tag: None, ..it.clone() })
                .collect(),
            fetched: None,
        }
    }
}

pub(crate) fn count(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

impl Report {
    /// The report for a text that went to the model as it was, for the reason that `signal` names.
    pub(crate) fn untouched(tokens: usize, signal: &str) -> Self {
        let result = CompressResult::unexamined(String::new(), signal, SkipReason::NoCompressor);
        Self { tokens_before: count(tokens), tokens_after: count(tokens), ..Self::from(&result) }
    }

    pub(super) fn validate(&self) -> Result<(), EventError> {
        at_most("the report", self.findings.len(), MAX_EVENT_FINDINGS, "findings")?;
        let largest_alias = self.alias.max(self.fetched.map(|fetched| fetched.alias));
        require(largest_alias <= Some(MAX_INTEGER), "an alias is too large")?;
        let names = [&self.strategy, &self.gate.klass, &self.gate.signal];
        let mut names = names.into_iter().chain(self.findings.iter().map(|finding| &finding.rule));
        names.try_for_each(|name| at_most("a name in the report", name.len(), MAX_SUMMARY_BYTES, "bytes"))
    }
}
