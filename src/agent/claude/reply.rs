//! The one definition of what a hook answers to Claude Code.

use crate::Error;
use crate::activity::Outcome;
use crate::agent::{Decision, Event, EventKind, Reply};
use crate::json::{Node, quote};

/// The reply that replaces a tool's output with `updated`, JSON text shaped like the tool's response.
pub fn hook_reply(updated: &str) -> Result<String, Error> {
    Ok(envelope("PostToolUse", &Decision::Replace(Node::parse(updated)?.0.into()).into()))
}

pub(super) fn encode(event: &Event, reply: &Reply) -> String {
    let name = match &event.kind {
        EventKind::SessionStart => "SessionStart",
        EventKind::Passage(..) | EventKind::Reading(_) | EventKind::Watch { .. } => {
            return super::module::encode(reply);
        }
        EventKind::Prompt { .. } => match &reply.decision {
            Decision::Deny(reason) => {
                let all: Vec<_> = reply.for_user.iter().chain([reason]).map(String::as_str).collect();
                return [r#"{"decision":"block","reason":"#, &quote(&all.join("\n")), "}"].concat();
            }
            _ => "UserPromptSubmit",
        },
        EventKind::CallStart(_) => "PreToolUse",
        EventKind::CallEnd(_, result) if result.outcome != Outcome::Succeeded => "PostToolUseFailure",
        _ => "PostToolUse",
    };
    envelope(name, reply)
}

fn envelope(event_name: &str, reply: &Reply) -> String {
    let mut json = String::from("{");
    if !reply.for_user.is_empty() {
        json.extend([r#""systemMessage":"#, &quote(&reply.for_user.join("\n"))]);
    }
    if reply.decision == Decision::Leave && reply.for_model.is_empty() {
        return json + "}";
    }
    let comma = if reply.for_user.is_empty() { "" } else { "," };
    json.extend([comma, r#""hookSpecificOutput":{"hookEventName":"#, &quote(event_name)]);
    match &reply.decision {
        Decision::Leave | Decision::Collect(_) => {}
        Decision::Replace(output) => json.extend([r#","updatedToolOutput":"#, output]),
        Decision::Deny(reason) => {
            json.extend([r#","permissionDecision":"deny","permissionDecisionReason":"#, &quote(reason)]);
        }
        // With a `permissionDecision` beside it, this would get past the user's deny rules.
        Decision::Rewrite(input) => json.extend([r#","updatedInput":"#, input]),
    }
    if !reply.for_model.is_empty() {
        json.extend([r#","additionalContext":"#, &quote(&reply.for_model.join("\n"))]);
    }
    json + "}}"
}

#[test]
fn a_rewrite_approves_nothing_and_a_message_is_for_the_user() {
    let reply = Reply { for_user: vec!["one".into(), "two".into()], ..Decision::Rewrite("{}".into()).into() };
    let expected =
        r#"{"systemMessage":"one\ntwo","hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{}}}"#;
    assert_eq!(envelope("PreToolUse", &reply), expected);
}
