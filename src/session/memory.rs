//! What toolweir remembers of a session's calls. Every list in it is bounded, and every text masked.

use serde::{Deserialize, Serialize};

use super::recap::Recap;
use super::windows::Windows;
use super::{Calls, Doors, Enrichment, History};

/// Far more things than a user is told in one session. Past it, the oldest may be said again.
const MENTIONS: usize = 64;

/// A digest of this many hex digits stands for a thing that was said, or for a name.
const DIGEST_DIGITS: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub calls: Calls,
    pub recap: Recap,
    pub in_turn: bool,
    #[serde(default, skip_serializing_if = "Doors::is_default")]
    pub doors: Doors,
    /// Whether the client says where each batch of calls ends. If not, that is inferred.
    pub sees_batches: bool,
    /// How many masks the model has been shown.
    #[serde(default)]
    masks: u64,
    /// What the user has been told.
    #[serde(default)]
    pub mentions: Mentions,
    /// What each agent's model has been told.
    #[serde(default)]
    pub windows: Windows,
    #[serde(default, skip_serializing_if = "Values::is_empty")]
    pub values: Values,
    #[serde(default, skip_serializing_if = "Parcels::is_default")]
    pub parcels: Parcels,
    #[serde(default, skip_serializing_if = "History::is_default")]
    pub history: History,
}

/// The replacements that have been left in files for the client to read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Parcels {
    pub waiting: Vec<String>,
    /// Whether one has not arrived, so that no more are left.
    pub are_lost: bool,
}

impl Parcels {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// What is remembered of the values that were masked, and of the model's own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Values {
    /// Their fingerprints, which only the mask key opens.
    pub sealed: String,
    /// That key, if the host keeps none of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Whether the project has been searched for `.env` files.
    pub knows_project: bool,
}

impl Values {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// The topics that have come up.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Mentions(Vec<String>);

impl Mentions {
    /// Whether `topic` has not come up yet. From now on it has.
    pub fn is_first(&mut self, topic: &str) -> bool {
        let digest = short_digest(topic);
        let is_first = !self.0.contains(&digest);
        if is_first {
            push_recent(&mut self.0, digest, MENTIONS);
        }
        is_first
    }
}

impl Memory {
    pub fn count_masks(&mut self, masks: usize) {
        self.masks = self.masks.saturating_add(masks as u64);
    }

    /// What the session's context gains from its calls. Without any, that is nothing.
    pub(super) fn enrichment(&self) -> Enrichment {
        let mut contribution = self.recap.contribution();
        if self.masks > 0 {
            contribution.insert("engine_masks".into(), self.masks.into());
        }
        Enrichment { contributions: vec![contribution], ..Enrichment::default() }
    }
}

/// Appends `item`, and forgets the oldest past `limit`.
pub(super) fn push_recent<T>(items: &mut Vec<T>, item: T, limit: usize) {
    items.push(item);
    items.drain(..items.len().saturating_sub(limit));
}

pub(crate) fn short_digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..DIGEST_DIGITS].into()
}
