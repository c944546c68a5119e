//! What became of a credential, as a journal keeps it.

use serde::{Deserialize, Serialize};

use super::Finding;
use crate::limits::MAX_EVENT_FINDINGS;

/// One credential in one call, prompt or attachment. It never holds the secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Sighting {
    /// The id of the rule that found it.
    pub rule: String,
    /// The four digits of its mask. Without them, this stands for any credentials of that rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// Whether the model has it.
    pub exposure: Exposure,
    /// How often it stood there.
    pub count: u32,
}

/// Whether a model has a credential, and how it came by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Exposure {
    /// It got a mask in its place.
    Masked,
    /// It wrote the value itself, or was left a test's made-up one. Only the journal's copy is masked.
    Known,
    /// It got the value by a way that toolweir could see and not close.
    Leaked,
}

impl Sighting {
    /// One for each credential among `findings`.
    pub(crate) fn all(findings: &[Finding], exposure: Exposure) -> Vec<Self> {
        let mut all = Vec::new();
        for Finding { rule, tag, .. } in findings {
            Self { rule: rule.clone(), tag: tag.map(|tag| format!("{tag:04x}")), exposure, count: 1 }.add_to(&mut all);
        }
        all
    }

    /// Counts it among `all`. Once those are many, further credentials are only told apart by their rules.
    pub(crate) fn add_to(mut self, all: &mut Vec<Self>) {
        if all.len() >= MAX_EVENT_FINDINGS && !all.iter().any(|other| other.is_like(&self)) {
            self.tag = None;
        }
        match all.iter_mut().find(|other| other.is_like(&self)) {
            Some(same) => same.count = same.count.saturating_add(self.count),
            None => all.push(self),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.tag == other.tag && self.exposure == other.exposure && self.rule == other.rule
    }
}

#[test]
fn a_data_set_of_credentials_is_counted_whole_in_a_bounded_list() {
    let findings: Vec<_> = (0..1000).map(|n| Finding { rule: "jwt".into(), line: 1, tag: Some(n % 500) }).collect();
    let all = Sighting::all(&findings, Exposure::Masked);
    assert_eq!((all.len(), all[0].count), (MAX_EVENT_FINDINGS + 1, 2));
    assert_eq!(all.iter().map(|sighting| sighting.count).sum::<u32>(), 1000);
}
