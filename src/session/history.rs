//! What a session remembers of the messages that a program sends its own model. No event tells of a history that was
//! trimmed, summarised or taken back, so each request is compared with the last.

use serde::{Deserialize, Serialize};

use super::memory::{push_recent, short_digest};
use crate::alias::Alias;

/// More folded results than a model's window holds. An older one is sent unfolded, if it is sent at all.
const FOLDED: usize = 256;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct History {
    /// How many results the last request held, and a digest of them.
    results: Option<(usize, String)>,
    /// A digest of the last prompt and its place, since a request may be made twice.
    prompt: String,
    /// The `<context>` block, which has to stand where it first did, or no prompt cache would hold.
    pub context: Option<Placed>,
    /// A digest of each result that refers to earlier ones, and where the bytes are that it was sent with.
    folded: Vec<(String, Alias)>,
}

/// A text that goes after one of the user's messages.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placed {
    /// Which of them, from 0.
    pub message: usize,
    pub text: String,
}

impl History {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Takes what names each result in a request, and says whether those of the last one still stand first, unless this
    /// is the first.
    pub fn goes_on_with(&mut self, results: &[String]) -> Option<bool> {
        let digest = |results: &[String]| short_digest(&results.join("\n"));
        let (count, known) = self.results.replace((results.len(), digest(results)))?;
        Some(results.get(..count).is_some_and(|first| digest(first) == known))
    }

    /// Whether the prompt, masked, is not the one of the last request.
    pub fn is_new_prompt(&mut self, masked: &str, place: usize) -> bool {
        let digest = short_digest(&format!("{place} {masked}"));
        std::mem::replace(&mut self.prompt, digest) != self.prompt
    }

    pub fn note_folded(&mut self, result: String, sent: Alias) {
        push_recent(&mut self.folded, (result, sent), FOLDED);
    }

    /// Naming a result takes a scan of it, which a session with none folded is spared.
    pub fn folded(&self, name: &dyn Fn() -> String) -> Option<Alias> {
        let result = self.folded.first().map(|_| name())?;
        self.folded.iter().rfind(|(known, _)| *known == result).map(|(_, sent)| *sent)
    }
}
