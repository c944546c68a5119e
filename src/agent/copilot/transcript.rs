//! Copilot CLI's `events.jsonl`.

use super::{Copilot, call, failure, result};
use crate::agent::transcript::{OpenCalls, Rows};
use crate::agent::{Call, Dialect, Event, EventKind, Subagent};
use crate::json::{Members, Node};

#[derive(Default)]
struct Reader(OpenCalls<Call>);

pub(in crate::agent) fn open(row: &Members) -> Option<(Box<dyn Rows>, Event)> {
    let data = row.get("data").filter(|_| row.text("type").as_deref() == Some("session.start"))?;
    let (session, cwd) = (data.get("sessionId")?.text(), data.get("context").and_then(|it| it.get("cwd")?.text()));
    Some((Box::<Reader>::default(), Event { session, cwd, ..Event::default() }))
}

impl Rows for Reader {
    fn dialect(&self) -> &'static dyn Dialect {
        &Copilot
    }

    fn read(&mut self, row: &Members) -> Option<Vec<Event>> {
        let (data, subagent) = (row.get("data")?.members()?, row.text("agentId").map(|id| Subagent { id, kind: None }));
        let has_calls = data.get("toolRequests").and_then(Node::items).is_some_and(|calls| !calls.is_empty());
        let kind = match row.text("type")?.as_str() {
            "tool.execution_start" => {
                let call = call(data.text("toolCallId"), data.text("toolName"), data.get("arguments"));
                self.0.start(call.id.clone()?, call.clone());
                EventKind::CallStart(call.into())
            }
            "tool.execution_complete" => {
                let call = self.0.end(&data.text("toolCallId")?).unwrap_or_default();
                let result = match data.get("result").and_then(|result| result.get("content")) {
                    Some(text) => result(&call.tool, text),
                    None => failure(data.get("error")?.get("message")?),
                };
                EventKind::CallEnd(call.into(), result)
            }
            "session.compaction_start" => EventKind::Compaction,
            "user.message" if subagent.is_none() => {
                EventKind::Prompt { text: data.text("content"), is_notification: false }
            }
            "assistant.message" if subagent.is_none() && !has_calls => {
                EventKind::TurnEnd { answer: data.text("content") }
            }
            _ => return Some(Vec::new()),
        };
        Some(vec![Event { subagent, ..kind.into() }])
    }
}
