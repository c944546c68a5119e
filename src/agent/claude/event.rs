//! Reads Claude Code's hook events.

use super::{module, result, tools};
use crate::agent::{Event, EventKind, Subagent};
use crate::json::Node;

/// The client reports a background task's end as a prompt, in the middle of a turn.
const NOTIFICATION: &str = "<task-notification>";

pub(super) fn decode(json: &str) -> Option<Event> {
    let event = Node(json.trim_start_matches('\u{feff}')).members()?;
    let kind = match event.text("hook_event_name").unwrap_or_default().as_str() {
        "SessionStart" => EventKind::SessionStart,
        "UserPromptSubmit" => {
            let text = event.text("prompt");
            EventKind::Prompt { is_notification: text.as_ref().is_some_and(|it| it.starts_with(NOTIFICATION)), text }
        }
        "PreToolUse" => EventKind::CallStart(tools::call(&event).into()),
        // Producers that send only results leave the name out.
        "PostToolUse" | "" => {
            let mut call = tools::call(&event);
            let result = result::success(&event, &mut call);
            EventKind::CallEnd(call.into(), result)
        }
        "PostToolUseFailure" => EventKind::CallEnd(tools::call(&event).into(), result::failure(&event)),
        "PostToolBatch" => EventKind::BatchEnd,
        "SubagentStart" => EventKind::SubagentStart,
        "SubagentStop" => EventKind::SubagentEnd,
        "Stop" | "StopFailure" => EventKind::TurnEnd { answer: event.text("last_assistant_message") },
        "SessionEnd" => EventKind::SessionEnd,
        other => module::decode(other, &event).unwrap_or_default(),
    };
    Some(Event {
        session: event.text("session_id"),
        turn: event.text("prompt_id"),
        subagent: event.text("agent_id").map(|id| Subagent { id, kind: event.text("agent_type") }),
        cwd: event.text("cwd"),
        transcript: event.text("transcript_path"),
        time: event.text("timestamp"),
        kind,
    })
}
