//! The seam between toolweir and the agents that it serves.
//!
//! A [`Dialect`] decodes what its agent sends into an [`Event`], and encodes a [`Reply`] as that agent takes it. Each
//! dialect has a folder here, and no code outside it knows the agent's field or tool names.

mod allowance;
pub(crate) mod claude;
pub(crate) mod common;
mod doors;
mod edit;
mod event;
mod extraction;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) mod gemini;
pub(crate) mod mcp;
mod reply;
pub(crate) mod response;

#[doc(hidden)]
pub use allowance::Allowance;
pub use claude::Claude;
pub use doors::{Attached, Mention, Reach, SideDoors};
pub use edit::{FileEdit, Replacement};
pub use event::{Call, CallResult, Event, EventKind, Form, Output, Subagent, Tool};
pub use extraction::Extraction;
pub use reply::{Decision, Reply};

pub(crate) use edit::{Change, unix_lines};

use crate::Limits;

/// One agent's hook protocol.
pub trait Dialect: Sync {
    /// Reads an event. A field of the wrong type counts as missing, and `None` means that `json` is no event at all.
    fn decode(&self, json: &str) -> Option<Event>;

    /// The JSON text that answers `event` with `reply`, which is not empty.
    fn encode(&self, event: &Event, reply: &Reply) -> String;

    /// How much the client takes, given what the user has `set`.
    fn limits(&self, set: &Limits) -> ClientLimits;

    /// The client's own names that toolweir has to use.
    fn vocabulary(&self) -> &'static Vocabulary;

    /// Whether the agent names the subagent in each of its events, and sends [`EventKind::SessionStart`] whenever a
    /// history is compacted or cleared. If not, nothing is left out for having been shown before.
    fn reports_contexts(&self) -> bool {
        false
    }

    /// What the client sends by itself, if that is known. Without it, nothing is held back or reported as a leak.
    fn side_doors(&self) -> Option<&dyn SideDoors> {
        None
    }
}

/// How much a client takes, in UTF-16 units.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClientLimits {
    /// Of a command's output.
    pub command_chars: usize,
    /// Of a passing command's output that is longer than that, if the client then shows only a preview.
    pub preview_chars: Option<usize>,
    /// Of a failing command's output.
    pub failed_command_chars: usize,
    /// Of what a reply tells the model beside a result.
    pub context_chars: usize,
}

/// A client's own names, for advice to its model and for replies that must keep a shape.
#[derive(Debug)]
pub struct Vocabulary {
    /// The tool that replaces a part of a file.
    pub edit_tool: &'static str,
    /// That tool's argument for the text to replace.
    pub old_text: &'static str,
    /// That tool's argument for the text to put there.
    pub new_text: &'static str,
    /// The keys whose strings choose a result's shape, and so stay when all of its text is withheld.
    pub shape_keys: &'static [&'static str],
}
