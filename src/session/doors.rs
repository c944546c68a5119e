//! What a session remembers of the ways past its hooks.

use serde::{Deserialize, Serialize};

use super::memory::{Mentions, push_recent, short_digest};
use crate::agent::Reach;

/// More files than subagents edit between two commands.
const UNREAD: usize = 16;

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
    /// The files that a subagent has to read again: a digest of its id, and the path, masked.
    unread: Vec<(String, String)>,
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

    /// Whether it is news that `subagent` has to read `path`.
    pub fn note_unread(&mut self, subagent: &str, path: &str) -> bool {
        let is_new = self.forget_unread(Some(subagent), Some(path)).is_empty();
        push_recent(&mut self.unread, (short_digest(subagent), path.into()), UNREAD);
        is_new
    }

    /// Takes out the files that `subagent` has to read, or only `path`.
    pub fn forget_unread(&mut self, subagent: Option<&str>, path: Option<&str>) -> Vec<String> {
        let subagent = subagent.map(short_digest);
        let is_meant = |(agent, file): &mut (String, String)| {
            subagent.as_ref() == Some(agent) && path.is_none_or(|path| path == file)
        };
        self.unread.extract_if(.., is_meant).map(|(_, file)| file).collect()
    }
}
