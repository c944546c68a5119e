//! OpenCode's dialect, as toolweir's plugin hands it over: `hook` names the event, beside the hook's `input` and `output`.

use super::common::{known_call, mcp_tool};
use super::{Call, CallResult, ClientLimits, Dialect, Event, EventKind, Extraction, Form, Output, Reply, SideDoors};
use super::{Subagent, Tool, Vocabulary, plugin};
use crate::Limits;
use crate::activity::Outcome;
use crate::json::{Members, Node};

/// After the hook, the client keeps 51,200 bytes of an MCP tool's text.
const MCP_CHARS: usize = 50_000;

/// What the client puts after the output of a command that it has stopped.
const STOPPED: &str = "\n\n<shell_metadata>\n";

pub(super) struct OpenCode;

impl Dialect for OpenCode {
    fn name(&self) -> &'static str {
        "opencode"
    }

    fn decode(&self, json: &str) -> Option<Event> {
        let event = Node(json).members()?;
        let [input, output] = ["input", "output"].map(|key| event.get(key).and_then(Node::members).unwrap_or_default());
        let text = || event.get("text").map(|text| in_file_frame(Extraction::of_content(text)));
        let kind = match event.text("hook")?.as_str() {
            "start" => EventKind::SessionStart,
            "removed" => EventKind::Compaction,
            "prompt" => EventKind::Prompt { text: event.text("text"), is_notification: false },
            "before" => EventKind::CallStart(call(&input, output.get("args")).into()),
            "after" => {
                let call = call(&input, input.get("args"));
                let result = result(&output, &call.tool)?;
                EventKind::CallEnd(call.into(), result)
            }
            // A tool that throws has no `after`. The plugin finds its error on the way to the model.
            "error" => {
                let call = call(&input, input.get("args"));
                let output = Output::of(&call.tool, text()?);
                EventKind::CallEnd(call.into(), CallResult::new(Outcome::Failed, vec![output]))
            }
            "text" => plugin::passage(&event, text()?),
            "idle" if event.get("subagent").is_some() => EventKind::SubagentEnd,
            "idle" => EventKind::TurnEnd { answer: event.text("text") },
            _ => EventKind::Other,
        };
        let subagent = event.text("subagent").map(|id| Subagent { id, kind: event.text("kind") });
        Some(Event { session: event.text("session"), cwd: event.text("cwd"), subagent, kind, ..Event::default() })
    }

    fn encode(&self, _: &Event, reply: &Reply) -> String {
        plugin::encode(reply)
    }

    fn limits(&self, _: &Limits) -> ClientLimits {
        ClientLimits { mcp_chars: Some(MCP_CHARS), ..ClientLimits::CUT_BEFORE }
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary {
            edit_tool: "edit",
            old_text: "oldString",
            new_text: "newString",
            shape_keys: &["type", "mimeType"],
        }
    }

    fn reports_contexts(&self) -> bool {
        true
    }
}

impl SideDoors for OpenCode {}

fn call(input: &Members, arguments: Option<Node>) -> Call {
    let name = input.text("tool");
    let tool = match name.as_deref().unwrap_or_default() {
        "bash" => Tool::Command,
        "read" => Tool::Read,
        "grep" | "webfetch" | "websearch" => Tool::Search,
        "glob" | "list" => Tool::List,
        "edit" | "write" | "apply_patch" => Tool::Edit,
        "task" => {
            Tool::Subagent { kind: arguments.and_then(|all| all.get("subagent_type")?.text()).unwrap_or_default() }
        }
        "todowrite" | "skill" | "question" | "lsp" | "invalid" => Tool::Other,
        other => mcp_tool(other, "_"),
    };
    known_call(input.text("callID"), name, tool, arguments)
}

fn result(output: &Members, tool: &Tool) -> Option<CallResult> {
    let Some(text) = output.get("output").filter(|_| output.get("content").is_none()) else {
        let content = Extraction::of_content(output.get("content")?);
        return Some(CallResult::new(Outcome::Succeeded, vec![Output::of(tool, content)]));
    };
    let (metadata, content) =
        (output.get("metadata").and_then(Node::members).unwrap_or_default(), Extraction::of_content(text));
    let mut output = match tool {
        Tool::Command => Output::of(tool, content.unframed(|text| 0..text.rfind(STOPPED).unwrap_or(text.len()))),
        Tool::Read => Output::of(tool, in_file_frame(content)),
        // Instructions and reports are for the model to read as they are.
        Tool::Other | Tool::Subagent { .. } => Output { content, form: Form::File },
        _ => Output::of(tool, content),
    };
    if let (Some(whole), Form::Plain) = (metadata.text("outputPath"), &output.form) {
        // The client keeps the end of a command's output, and may still be writing the file.
        let end = output.content.texts.first().filter(|_| *tool == Tool::Command).and_then(|text| text.lines().last());
        output.form = Form::Cut { whole, holds: end.unwrap_or_default().into(), inline: output.content.clone() };
    }
    let exit = metadata.get("exit").filter(|_| *tool == Tool::Command);
    let outcome = if exit.is_some_and(|code| code.0 != "0") { Outcome::Failed } else { Outcome::Succeeded };
    Some(CallResult {
        exit_code: exit.and_then(|code| code.0.parse().ok()),
        subagent: metadata.text("sessionId").filter(|_| matches!(tool, Tool::Subagent { .. })),
        ..CallResult::new(outcome, vec![output])
    })
}

/// A file's own lines, out of the client's tags and numbers. Any other text stays whole.
fn in_file_frame(content: Extraction) -> Extraction {
    let own = |text: &str| {
        let (_, rest) = text.strip_prefix("<path>")?.split_once("\n<content>\n")?;
        Some(Node(rest.split_once("\n\n(")?.0).range_in(text))
    };
    let is_file = content.texts.iter().all(|text| own(text).is_some());
    if is_file { content.unframed(|text| own(text).unwrap_or_default()).unnumbered() } else { content }
}
