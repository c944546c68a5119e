//! Gemini CLI's dialect. No command offers it: it is built for the tests, which hold the seam to a second agent.

mod tests;

use std::ops::Range;

use super::{Call, CallResult, ClientLimits, Decision, Dialect, Event, EventKind, Extraction, FileEdit, Form, Output};
use super::{Replacement, Reply, Tool, Vocabulary};
use crate::Limits;
use crate::activity::Outcome;
use crate::json::{Members, Node, quote};

/// Past this, the client keeps only the two ends of a command's output, whether it failed or not.
const COMMAND_CHARS: usize = 40_000;

/// The lines that the client puts after a command's output.
const STATUS_LINES: [&str; 2] = ["Exit Code: ", "Process Group PGID: "];

pub(crate) struct Gemini;

impl Dialect for Gemini {
    fn decode(&self, json: &str) -> Option<Event> {
        let event = Node(json).members()?;
        let kind = match event.text("hook_event_name")?.as_str() {
            "SessionStart" => EventKind::SessionStart,
            "BeforeAgent" => EventKind::Prompt { text: event.text("prompt"), is_notification: false },
            "BeforeTool" => EventKind::CallStart(call(&event).into()),
            // A tail call only delivers what a hook has already answered.
            "AfterTool" if event.get("original_request_name").is_none() => {
                let call = call(&event);
                let result = result(&event.get("tool_response")?.members()?, &call.tool)?;
                EventKind::CallEnd(call.into(), result)
            }
            "AfterAgent" => EventKind::TurnEnd { answer: event.text("prompt_response") },
            "SessionEnd" => EventKind::SessionEnd,
            _ => EventKind::Other,
        };
        let [session, cwd, time] = ["session_id", "cwd", "timestamp"].map(|key| event.text(key));
        Some(Event { session, cwd, time, kind, ..Event::default() })
    }

    /// The one way to replace a result without a second call is to deny it, with the new text as the reason.
    fn encode(&self, _: &Event, reply: &Reply) -> String {
        let denial = |reason: &str| format!(r#""decision":"deny","reason":{}"#, quote(reason));
        let (mut members, mut own) = (Vec::new(), Vec::new());
        match &reply.decision {
            Decision::Leave => {}
            Decision::Replace(content) => {
                let content = Node(content);
                members.push(denial(&Extraction::new(content, &texts_of(content)).framed_text()));
            }
            Decision::Deny(reason) => members.push(denial(reason)),
            Decision::Rewrite(input) => own.push(format!(r#""tool_input":{input}"#)),
        }
        let joined =
            |key: &str, texts: &[String]| texts.first().map(|_| format!("\"{key}\":{}", quote(&texts.join("\n"))));
        own.extend(joined("additionalContext", &reply.for_model));
        members.extend(joined("systemMessage", &reply.for_user));
        members.extend(own.first().map(|_| format!(r#""hookSpecificOutput":{{{}}}"#, own.join(","))));
        format!("{{{}}}", members.join(","))
    }

    fn limits(&self, _: &Limits) -> ClientLimits {
        ClientLimits {
            command_chars: COMMAND_CHARS,
            preview_chars: None,
            failed_command_chars: COMMAND_CHARS,
            context_chars: COMMAND_CHARS,
        }
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary { edit_tool: "replace", old_text: "old_string", new_text: "new_string", shape_keys: &[] }
    }
}

fn call(event: &Members) -> Call {
    let (name, input) = (event.text("tool_name"), event.get("tool_input").and_then(Node::members).unwrap_or_default());
    let mcp = event.get("mcp_context").and_then(Node::members).unwrap_or_default();
    let replacement =
        || Some(Replacement { old: input.text("old_string")?, new: input.text("new_string")?, everywhere: false });
    let (tool, edit) = match (name.as_deref().unwrap_or_default(), mcp.text("server_name").zip(mcp.text("tool_name"))) {
        (_, Some((server, tool))) => (Tool::Mcp { server, tool }, None),
        ("run_shell_command", _) => (Tool::Command, None),
        ("read_file", _) => (Tool::Read, None),
        ("replace", _) => (Tool::Edit, replacement().map(|only| FileEdit::Replace(vec![only]))),
        ("write_file", _) => (Tool::Edit, input.text("content").map(FileEdit::Write)),
        _ => (Tool::Other, None),
    };
    let (command, path) = (input.text("command"), input.text("file_path"));
    let arguments = Some(input.without(if edit.is_some() { &["old_string", "new_string", "content"] } else { &[] }));
    let edit_arguments = edit.as_ref().map(|_| input.without(&[]));
    Call {
        label: command.clone().or(path.clone()),
        name,
        tool,
        arguments,
        edit_arguments,
        command,
        path,
        edit,
        ..Call::default()
    }
}

fn result(response: &Members, tool: &Tool) -> Option<CallResult> {
    let shown = response.get("llmContent")?;
    let content = Extraction::new(shown, &texts_of(shown));
    let status = content.texts.first().filter(|_| *tool == Tool::Command).map(|text| &text[own_part(text, tool).end..]);
    let exit_code =
        status.and_then(|status| status.lines().find_map(|line| line.strip_prefix(STATUS_LINES[0])?.parse().ok()));
    let has_failed = exit_code.is_some() || response.get("error").is_some();
    // An edit echoes the file's new text.
    let form = if matches!(tool, Tool::Read | Tool::Edit) { Form::File } else { Form::Plain };
    let output = Output { content: content.unframed(|text| own_part(text, tool)), form };
    Some(CallResult {
        exit_code,
        file_before: response.get("returnDisplay").and_then(|display| display.get("originalContent")?.text()),
        ..CallResult::new(if has_failed { Outcome::Failed } else { Outcome::Succeeded }, vec![output])
    })
}

/// `llmContent` is a string, or a list of parts.
fn texts_of(content: Node) -> Vec<Node> {
    content.items().map_or_else(|| vec![content], |parts| parts.iter().filter_map(|part| part.get("text")).collect())
}

/// The tool's own text, inside the client's tags and a command's status lines.
fn own_part(text: &str, tool: &Tool) -> Range<usize> {
    let inside =
        text.strip_prefix("<untrusted_context>\n").and_then(|rest| rest.strip_suffix("\n</untrusted_context>"));
    let Some(mut own) = inside else { return 0..text.len() };
    if *tool == Tool::Command {
        own = own.strip_prefix("Output: ").unwrap_or(own);
        for status in STATUS_LINES.iter().rev() {
            own = own.rsplit_once('\n').filter(|(_, last)| last.starts_with(status)).map_or(own, |(rest, _)| rest);
        }
    }
    Node(own).range_in(text)
}
