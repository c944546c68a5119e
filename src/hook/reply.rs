//! The one definition of what a hook answers.

use crate::Error;
use crate::json::{Node, quote};

/// The reply that replaces a tool's output with `updated`, JSON text shaped like the tool's response.
pub fn hook_reply(updated: &str) -> Result<String, Error> {
    Ok(replacement(Node::parse(updated)?.0, &[]))
}

/// Replaces the output, and tells the model `notes` beside it.
pub(super) fn replacement(updated: &str, notes: &[&str]) -> String {
    let context = quote(&notes.join("\n"));
    let fields = [("updatedToolOutput", updated), ("additionalContext", &context)];
    envelope("PostToolUse", &fields[..if notes.is_empty() { 1 } else { 2 }])
}

/// A reply to the event `name`. Each field's value is JSON text.
pub(super) fn envelope(name: &str, fields: &[(&str, &str)]) -> String {
    let mut reply = format!(r#"{{"hookSpecificOutput":{{"hookEventName":{}"#, quote(name));
    for (key, value) in fields {
        reply.extend([",\"", key, "\":", value]);
    }
    reply + "}}"
}
