//! pi's dialect: an extension's events, as toolweir's hands them over.

#[cfg(any(feature = "node", all(test, not(target_arch = "wasm32"))))]
pub(super) mod transcript;

use super::common::{known_call, mcp_tool};
use super::{Call, CallResult, ClientLimits, Dialect, Event, EventKind, Extraction, Form, Output, Reply, SideDoors};
use super::{Tool, Vocabulary, plugin};
use crate::Limits;
use crate::activity::Outcome;
use crate::json::{Members, Node};

/// How the line begins that the client puts after the output of a command that has not passed.
const STATUS: &str = "\n\nCommand ";
const EXITED: &str = "exited with code ";

pub(super) struct Pi;

impl Dialect for Pi {
    fn name(&self) -> &'static str {
        "pi"
    }

    fn decode(&self, json: &str) -> Option<Event> {
        let event = Node(json).members()?;
        let call = || call(event.text("toolCallId"), event.text("toolName"), event.get("input"));
        let kind = match event.text("type")?.as_str() {
            "session_start" | "session_compact" | "session_tree" => EventKind::SessionStart,
            "before_agent_start" => EventKind::Prompt { text: event.text("prompt"), is_notification: false },
            "tool_call" => EventKind::CallStart(call().into()),
            "tool_result" => ending(call(), &event)?,
            "text" => plugin::passage(&event, Extraction::of_content(event.get("text")?)),
            // The files that the command line names with `@` stand before the prompt.
            "input" => {
                let files = |text: &str| 0..text.rfind("</file>").filter(|_| text.contains("<file name=")).unwrap_or(0);
                plugin::passage(&event, Extraction::of_content(event.get("text")?).unframed(files))
            }
            "agent_end" => EventKind::TurnEnd { answer: event.get("content").map(text_of) },
            "session_shutdown" => EventKind::SessionEnd,
            _ => EventKind::Other,
        };
        Some(Event { session: event.text("session"), cwd: event.text("cwd"), kind, ..Event::default() })
    }

    fn encode(&self, _: &Event, reply: &Reply) -> String {
        plugin::encode(reply)
    }

    fn limits(&self, _: &Limits) -> ClientLimits {
        ClientLimits::CUT_BEFORE
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary { edit_tool: "edit", old_text: "oldText", new_text: "newText", shape_keys: &["type", "mimeType"] }
    }

    fn reports_contexts(&self) -> bool {
        true
    }
}

impl SideDoors for Pi {}

fn call(id: Option<String>, name: Option<String>, arguments: Option<Node>) -> Call {
    let tool = match name.as_deref().unwrap_or_default() {
        "bash" | "powershell" => Tool::Command,
        "read" => Tool::Read,
        "grep" => Tool::Search,
        "find" | "ls" => Tool::List,
        "edit" | "write" => Tool::Edit,
        // Each call that a script makes is guarded by itself.
        "codemode" => Tool::Other,
        other => mcp_tool(other.strip_prefix("mcp__").unwrap_or(other), "__"),
    };
    known_call(id, name, tool, arguments)
}

/// The end of `call`, from an event or a transcript's message.
fn ending(mut call: Call, result: &Members) -> Option<EventKind> {
    let (has_failed, mut content) = (result.is_true("isError"), Extraction::of_content(result.get("content")?));
    let status = |text: &str| text.rfind(STATUS).filter(|_| has_failed && call.tool == Tool::Command);
    let code = |text: &String| text[status(text)? + STATUS.len()..].strip_prefix(EXITED)?.parse().ok();
    let exit_code = content.texts.first().and_then(code).or((!has_failed && call.tool == Tool::Command).then_some(0));
    content = content.unframed(|text| 0..status(text).unwrap_or(text.len()));

    let offset = call.arguments.as_deref().filter(|_| call.tool == Tool::Read).and_then(|all| Node(all).get("offset"));
    let mut output = Output::of(&call.tool, content.starting_at(offset));
    let whole = result.get("details").and_then(|details| details.get("fullOutputPath")?.text());
    if result.get("parentToolCallId").is_some() {
        // A script gets this as it is, and the model only what the script prints. Its credentials are learned.
        (call.tool, output.form) = (Tool::Other, Form::File);
    } else if let Some(whole) = whole.filter(|_| output.content.texts.len() == 1) {
        output.form = Form::Cut { whole, holds: String::new(), inline: output.content.clone() };
    }
    let outcome = if has_failed { Outcome::Failed } else { Outcome::Succeeded };
    Some(EventKind::CallEnd(call.into(), CallResult { exit_code, ..CallResult::new(outcome, vec![output]) }))
}

fn text_of(content: Node) -> String {
    Extraction::of_content(content).framed_text()
}
