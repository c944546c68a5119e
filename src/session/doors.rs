//! What a session remembers of the ways past its hooks.

use serde::{Deserialize, Serialize};

use super::memory::{Mentions, short_digest};
use crate::agent::Reach;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Doors {
    /// What is masked beside results, as the client last said.
    pub reach: Reach,
    /// Whether the client watches a file that may hold a credential, and will attach its changes unmasked.
    pub is_watching: bool,
    /// How many bytes of the transcript have been searched for leaks.
    pub searched: u64,
    /// The leaks that the user has been told of.
    pub leaks: Mentions,
    /// A digest of the last prompt, masked, if it was held back.
    held_back: Option<String>,
}

impl Doors {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Whether to hold back a prompt that would leak, given masked: yes, unless it is the one that just was.
    pub fn holds_back(&mut self, leaking_prompt: Option<&str>) -> bool {
        let digest = leaking_prompt.map(|prompt| short_digest(prompt.trim()));
        self.held_back = digest.filter(|digest| self.held_back.as_ref() != Some(digest));
        self.held_back.is_some()
    }
}
