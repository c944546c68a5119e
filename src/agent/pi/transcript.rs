//! pi's session files.

use super::{Pi, call, ending, text_of};
use crate::agent::transcript::{OpenCalls, Rows};
use crate::agent::{Call, Dialect, Event, EventKind};
use crate::json::{Members, Node};

#[derive(Default)]
struct Reader(OpenCalls<Call>);

pub(in crate::agent) fn open(row: &Members) -> Option<(Box<dyn Rows>, Event)> {
    let (session, cwd) = (row.text("id"), row.text("cwd"));
    (row.text("type")? == "session" && cwd.is_some())
        .then(|| (Box::<Reader>::default() as _, Event { session, cwd, ..Event::default() }))
}

impl Rows for Reader {
    fn dialect(&self) -> &'static dyn Dialect {
        &Pi
    }

    fn read(&mut self, row: &Members) -> Option<Vec<Event>> {
        let (kind, message) = (row.text("type")?, row.get("message").and_then(Node::members).unwrap_or_default());
        let content = message.get("content").unwrap_or(Node("[]"));
        let kinds = match message.text("role").unwrap_or(kind).as_str() {
            "compaction" | "branch_summary" => vec![EventKind::Compaction],
            "user" => vec![EventKind::Prompt { text: Some(text_of(content)), is_notification: false }],
            "assistant" if message.text("stopReason").as_deref() == Some("stop") => {
                vec![EventKind::TurnEnd { answer: Some(text_of(content)) }]
            }
            "assistant" => content.children().into_iter().filter_map(|block| self.start(&block.members()?)).collect(),
            "toolResult" => {
                let id = message.text("toolCallId")?;
                let call = self.0.end(&id).unwrap_or_else(|| call(Some(id), message.text("toolName"), None));
                vec![ending(call, &message)?]
            }
            _ => Vec::new(),
        };
        Some(kinds.into_iter().map(Event::from).collect())
    }
}

impl Reader {
    fn start(&mut self, block: &Members) -> Option<EventKind> {
        let call = call(block.text("id"), block.text("name"), Some(block.get("arguments")?));
        self.0.start(call.id.clone()?, call.clone());
        Some(EventKind::CallStart(call.into()))
    }
}
