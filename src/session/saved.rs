//! A session as JSON text. This is a stored format, with samples in `tests/formats`.
//!
//! Version 1 has the context and the turn state. Version 2 adds `memory`, and is written once there is any.

use serde::{Deserialize, Serialize};

use super::memory::Memory;
use super::{Context, Session, TurnState, view};
use crate::Error;
use crate::json::{Node, read};
use crate::limits::MAX_SESSION_BYTES;
use crate::redact::Redactor;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    context: Context,
    turn_state: TurnState,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory: Option<Memory>,
}

impl Session {
    /// Goes on from what [`Session::save`] gave.
    pub fn resume(saved: &str) -> Result<Self, Error> {
        match read(saved) {
            Ok(Saved { version: 1, context, turn_state, .. }) => Ok(Self { context, turn_state, ..Self::new("") }),
            Ok(Saved { version: 2, context, turn_state, memory: Some(memory) }) => {
                Ok(Self { context, turn_state, memory })
            }
            _ => Err(Error::option("saved", "expected a saved session of version 1 or 2")),
        }
    }

    /// The session as JSON text, with every secret masked. What enrichment adds is not part of it.
    pub fn save(&self, redactor: &Redactor) -> String {
        let memory = Some(&self.memory).filter(|memory| **memory != Memory::default()).cloned();
        let (context, turn_state) = (view::redacted(redactor, &self.context), self.turn_state.redacted(redactor));
        let version = if memory.is_some() { 2 } else { 1 };
        serde_json::to_string(&Saved { version, context, turn_state, memory }).unwrap_or_default()
    }

    /// Reads the state that a host has kept. `None` means that it is missing, damaged or of a later version.
    pub(crate) fn from_state(state: &str) -> Option<Self> {
        let state = Some(state.trim_end()).filter(|state| state.len() <= MAX_SESSION_BYTES)?;
        Self::resume(state).ok().or_else(|| Self::from_tracker(state))
    }

    /// The state for a host to keep. If that would be too large, the host's own texts are left out, and then all.
    pub(crate) fn into_state(self, redactor: &Redactor) -> String {
        let fitting = |session: &Self| Some(session.save(redactor)).filter(|state| state.len() <= MAX_SESSION_BYTES);
        fitting(&self).or_else(|| fitting(&self.without_texts())).unwrap_or_default()
    }

    /// The session without what the user and the model have said.
    pub(crate) fn without_texts(mut self) -> Self {
        let TurnState { user_request, answer, best_answer, .. } = &mut self.turn_state;
        (*user_request, *answer, *best_answer) = (None, None, None);
        self.context.shift_remove("engine_turns");
        self
    }

    /// Version 1 of a hook's state, a "tracker": the memory's members, with a saved session among them.
    fn from_tracker(state: &str) -> Option<Self> {
        let tracker = Node(state).members().filter(|tracker| tracker.get("v").is_some_and(|v| v.0 == "1"))?;
        Some(Self { memory: read(state).ok()?, ..Self::resume(tracker.get("session")?.0).ok()? })
    }
}
