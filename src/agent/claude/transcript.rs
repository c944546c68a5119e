//! Turns the rows of a Claude Code transcript into the hook events that the client would have sent.

use super::event::decode;
use crate::agent::transcript::OpenCalls;
use crate::agent::{Event, EventKind};
use crate::json::{Members, Node, quote};

/// The rows that say who the event belongs to, and what a hook calls them.
const SHARED: [(&str, &str); 4] =
    [("sessionId", "session_id"), ("agentId", "agent_id"), ("cwd", "cwd"), ("timestamp", "timestamp")];

/// User rows that the client wrote itself.
const NO_PROMPTS: [&str; 3] = ["isMeta", "isSidechain", "isCompactSummary"];

/// How the client's notes of what the user did in it begin.
const OWN_NOTES: [&str; 3] = ["<local-command-", "<bash-", "[Request interrupted by user"];

/// Remembers each call until its result, whose row names neither the tool nor the input.
#[derive(Default)]
pub(crate) struct Transcript {
    /// Each call's fields in an event.
    open: OpenCalls<String>,
    session: Option<String>,
    /// The last slash command, as it was typed. It is a prompt only if the model answers it.
    command: Option<String>,
}

impl Transcript {
    /// The events of one row, which are none for most kinds of row. `None` means that it is no transcript's row.
    pub fn events(&mut self, row: &Members) -> Option<Vec<Event>> {
        let (sent, session) = (self.hook_events(row)?, row.text("sessionId"));
        let start = session.filter(|id| starts_anew(row) || self.session.as_ref() != Some(id)).map(|id| {
            self.session = Some(id.clone());
            Event {
                session: Some(id),
                cwd: row.text("cwd"),
                time: row.text("timestamp"),
                ..EventKind::SessionStart.into()
            }
        });
        Some(start.into_iter().chain(sent.iter().filter_map(|json| decode(json))).collect())
    }

    fn hook_events(&mut self, row: &Members) -> Option<Vec<String>> {
        let kind = row.get("type")?.text()?;
        ["sessionId", "leafUuid", "messageId"].iter().find_map(|key| row.get(key))?;
        let message = row.get("message").filter(|_| kind == "user" || kind == "assistant").and_then(Node::members);
        let Some(message) = message else { return Some(Vec::new()) };
        let content = message.get("content")?;
        let blocks: Vec<_> = content.items().unwrap_or_default().into_iter().filter_map(Node::members).collect();
        let mut events: Vec<_> = blocks.iter().filter_map(|block| self.edge(row, block, blocks.len())).collect();

        let is_own = !NO_PROMPTS.iter().any(|key| row.is_true(key));
        let text = Some(text_of(content)).filter(|text| is_own && events.is_empty() && !text.is_empty());
        let ends_turn = message.get("stop_reason").is_some_and(|reason| reason.0 == "\"end_turn\"");
        let prompt = |text: &str| ("UserPromptSubmit", field("prompt", &quote(text)));
        match text {
            Some(text) if kind == "user" && OWN_NOTES.iter().any(|start| text.starts_with(start)) => {}
            Some(text) if kind == "user" => {
                self.command = slash_command(&text);
                events.extend(self.command.is_none().then(|| prompt(&text)));
            }
            Some(text) if ends_turn => events.push(("Stop", field("last_assistant_message", &quote(&text)))),
            _ => {}
        }
        if let Some(command) = self.command.take_if(|_| kind == "assistant" && !row.is_true("isSidechain")) {
            events.insert(0, prompt(&command));
        }
        let shared: String = SHARED.iter().filter_map(|(from, to)| Some(field(to, row.get(from)?.0))).collect();
        Some(events.iter().map(|(name, own)| format!(r#"{{"hook_event_name":"{name}"{shared}{own}}}"#)).collect())
    }

    /// The name and the fields of the event for a block that starts or ends a call.
    fn edge(&mut self, row: &Members, block: &Members, blocks: usize) -> Option<(&'static str, String)> {
        if block.get("type")?.0 == "\"tool_use\"" {
            let (id, name) = (block.get("id")?.0, block.get("name")?.0);
            let call =
                field("tool_use_id", id) + &field("tool_name", name) + &field("tool_input", block.get("input")?.0);
            self.open.start(id.into(), call.clone());
            return Some(("PreToolUse", call));
        }
        let id = block.get("tool_use_id")?.0;
        let call = self.open.end(id).unwrap_or_else(|| field("tool_use_id", id));
        let shown = block.get("content").unwrap_or(Node("\"\""));
        if block.is_true("is_error") {
            return Some(("PostToolUseFailure", call + &field("error", &quote(&text_of(shown)))));
        }
        // The rest of a persisted output is in a file that is out of reach, so the preview is all there is to count.
        let response = row.get("toolUseResult").filter(|it| blocks == 1 && it.get("persistedOutputPath").is_none());
        Some(("PostToolUse", call + &field("tool_response", response.unwrap_or(shown).0)))
    }
}

/// `/review 12`, of the tags in which the client writes that down.
fn slash_command(text: &str) -> Option<String> {
    let inside = |tag: &str| Some(text.split_once(&format!("<{tag}>"))?.1.rsplit_once(&format!("</{tag}>"))?.0.trim());
    let name = inside("command-name").filter(|_| text.trim_start().starts_with("<command-"))?;
    Some(format!("{name} {}", inside("command-args").unwrap_or_default()).trim_end().into())
}

/// Whether the row says that the history has been compacted.
fn starts_anew(row: &Members) -> bool {
    row.is_true("isCompactSummary") || row.text("subtype").is_some_and(|subtype| subtype == "compact_boundary")
}

/// The text that the model was sent for the call with this id, which ends in the row.
pub(crate) fn shown_text(row: &Members, id: Option<&str>) -> String {
    let blocks = row.get("message").and_then(|message| message.get("content")?.items()).unwrap_or_default();
    let block = blocks.iter().find(|block| block.get("tool_use_id").and_then(Node::text).as_deref() == id);
    block.and_then(|block| block.get("content")).map(text_of).unwrap_or_default()
}

/// Whether a line of a file is a hook event itself, and no transcript's row.
#[cfg(any(feature = "viewer", test))]
pub(crate) fn is_hook_event(line: &Members) -> bool {
    let has = |key| line.get(key).is_some();
    has("hook_event_name") || (has("tool_name") && (has("tool_response") || has("tool_output")))
}

fn field(key: &str, json: &str) -> String {
    [",\"", key, "\":", json].concat()
}

/// A message's content is a string, or blocks of which some have text.
fn text_of(content: Node) -> String {
    let blocks = content.items().unwrap_or_default();
    let texts: Vec<_> = blocks.iter().filter_map(|block| block.get("text")?.text()).collect();
    content.text().unwrap_or_else(|| texts.join("\n"))
}
