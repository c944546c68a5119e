//! The seam between toolweir and the agents that it serves.
//!
//! A [`Dialect`] decodes what its agent sends into an [`Event`], and encodes a [`Reply`] as that agent takes it. Each
//! dialect has a folder here, and no code outside it knows the agent's field or tool names.

mod allowance;
pub(crate) mod aside;
pub(crate) mod claude;
mod codex;
pub(crate) mod common;
mod copilot;
mod doors;
mod edit;
mod event;
mod extraction;
mod gemini;
pub(crate) mod library;
pub(crate) mod mcp;
mod opencode;
mod patch;
mod pi;
mod plugin;
mod prefix;
mod reply;
pub(crate) mod response;
#[cfg(any(feature = "node", all(test, not(target_arch = "wasm32"))))]
pub(crate) mod transcript;

#[doc(hidden)]
pub use allowance::Allowance;
pub use claude::Claude;
pub use doors::{Attached, Mention, Reach, SideDoors};
pub use edit::{FileEdit, Replacement};
pub use event::{Call, CallResult, Event, EventKind, Form, Output, Subagent, Tool};
pub use extraction::Extraction;
pub use patch::Hunk;
pub use prefix::ShellPrefix;
pub use reply::{Decision, Parcel, Reply};

pub(crate) use edit::{Change, unix_lines};

use crate::{Error, Limits};

/// Every agent that toolweir serves.
pub const AGENTS: [&dyn Dialect; 6] =
    [&Claude, &opencode::OpenCode, &pi::Pi, &gemini::Gemini, &copilot::Copilot, &codex::Codex];

/// The agent that has this [name](Dialect::name).
pub fn named(name: &str) -> Result<&'static dyn Dialect, Error> {
    let known = || format!("expected one of {}", AGENTS.map(Dialect::name).join(", "));
    AGENTS.into_iter().find(|agent| agent.name() == name).ok_or_else(|| Error::option("agent", known()))
}

/// One agent's hook protocol, and what its client sends by itself.
pub trait Dialect: SideDoors {
    /// What commands and the journal call the agent.
    fn name(&self) -> &'static str;

    /// Reads an event. A field of the wrong type counts as missing, and `None` means that `json` is no event at all.
    fn decode(&self, json: &str) -> Option<Event>;

    /// The JSON text that answers `event` with `reply`, which is not empty.
    fn encode(&self, event: &Event, reply: &Reply) -> String;

    /// How much the client takes, given what the user has `set`.
    fn limits(&self, set: &Limits) -> ClientLimits;

    /// The client's own names that toolweir has to use.
    fn vocabulary(&self) -> &'static Vocabulary;

    /// Whether the agent names the subagent in each of its events, and sends [`EventKind::SessionStart`] or
    /// [`EventKind::Compaction`] whenever a history is compacted or cleared. If not, nothing is left out for having been
    /// shown before.
    fn reports_contexts(&self) -> bool {
        false
    }

    /// Whether a call's [rewritten](Decision::Rewrite) arguments stay out of the conversation. If not, no mask is turned
    /// back, since the model would be sent the credential.
    fn hides_rewrites(&self) -> bool {
        true
    }

    /// How the client runs a command, if a part of toolweir stands in front of that.
    fn shell_prefix(&self) -> Option<&dyn ShellPrefix> {
        None
    }

    /// The file in which the replacement in `reply` had best be handed over, if the client takes one that way.
    fn parcel(&self, _event: &Event, _reply: &Reply) -> Option<Parcel> {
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
    /// Of an MCP tool's text, if the client cuts that after the hook.
    pub mcp_chars: Option<usize>,
    /// Of what a reply tells the model beside a result.
    pub context_chars: usize,
}

impl ClientLimits {
    /// For a client that cuts a command's output before the hook, so that whatever arrives may stay.
    const CUT_BEFORE: Self = Self::of_commands(u32::MAX as usize >> 1);

    /// For one that takes so much of a command's output, whether it has failed or not.
    const fn of_commands(chars: usize) -> Self {
        let (command_chars, failed_command_chars) = (chars, chars);
        Self { command_chars, failed_command_chars, preview_chars: None, mcp_chars: None, context_chars: 10_000 }
    }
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
