//! Claude Code's dialect.

mod doors;
mod event;
mod module;
mod prefix;
mod reply;
mod result;
mod tools;
#[cfg(any(feature = "node", all(test, not(target_arch = "wasm32"))))]
pub(crate) mod transcript;

pub use reply::hook_reply;
pub use result::{extract_hook_text, extract_tool_text};

use super::{ClientLimits, Dialect, Event, Reply, ShellPrefix, Vocabulary};
use crate::Limits;
use crate::limits::{FAILED_COMMAND_CHARS, PREVIEW_CHARS};

/// The most that `additionalContext` holds.
const CONTEXT_CHARS: usize = 10_000;

/// Claude Code's hook protocol.
#[derive(Debug, Clone, Copy)]
pub struct Claude;

impl Dialect for Claude {
    fn name(&self) -> &'static str {
        "claude"
    }

    fn decode(&self, json: &str) -> Option<Event> {
        event::decode(json)
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        reply::encode(event, reply)
    }

    fn limits(&self, set: &Limits) -> ClientLimits {
        ClientLimits {
            command_chars: set.command_chars,
            preview_chars: Some(set.command_chars.min(PREVIEW_CHARS)),
            failed_command_chars: set.command_chars.min(FAILED_COMMAND_CHARS),
            mcp_chars: None,
            context_chars: CONTEXT_CHARS,
        }
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            edit_tool: "Edit",
            old_text: "old_string",
            new_text: "new_string",
            shape_keys: &["type", "mode", "status", "media_type", "mimeType"],
        }
    }

    fn reports_contexts(&self) -> bool {
        true
    }

    fn shell_prefix(&self) -> Option<&dyn ShellPrefix> {
        Some(self)
    }
}
