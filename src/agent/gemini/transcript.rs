//! Gemini CLI's chats. It writes a message again whenever that changes.

use super::result::{result, texts_of};
use super::{Gemini, call};
use crate::agent::transcript::{OpenCalls, Rows};
use crate::agent::{Dialect, Event, EventKind};
use crate::json::{Members, Node};

#[derive(Default)]
struct Reader {
    /// The messages and calls that have been read.
    known: OpenCalls<()>,
    /// What the model said last. Only the next prompt shows that it was the answer.
    said: Option<String>,
}

pub(in crate::agent) fn open(row: &Members) -> Option<(Box<dyn Rows>, Event)> {
    let start = Event { session: row.text("sessionId"), time: row.text("startTime"), ..Event::default() };
    row.get("projectHash").map(|_| (Box::<Reader>::default() as _, start))
}

impl Rows for Reader {
    fn dialect(&self) -> &'static dyn Dialect {
        &Gemini
    }

    fn read(&mut self, row: &Members) -> Option<Vec<Event>> {
        let Some((id, kind)) = row.text("id").zip(row.text("type")) else {
            return row.0.iter().all(|(key, _)| key.starts_with('$')).then(Vec::new).filter(|_| !row.0.is_empty());
        };
        let texts = row.get("content").map(texts_of).unwrap_or_default();
        let text = Some(texts.into_iter().filter_map(Node::text).collect::<String>()).filter(|text| !text.is_empty());
        if kind == "gemini" {
            self.said = text.or(self.said.take());
            let calls = row.get("toolCalls").map(Node::children).unwrap_or_default();
            return Some(calls.into_iter().filter_map(|each| self.ending(&each.members()?)).collect());
        }
        let text = text.filter(|text| kind == "user" && !text.starts_with("<session_context>") && self.is_new(id));
        let Some(text) = text else { return Some(Vec::new()) };
        let end = self.said.take().map(|answer| EventKind::TurnEnd { answer: Some(answer) });
        Some(
            end.into_iter()
                .chain([EventKind::Prompt { text: Some(text), is_notification: false }])
                .map(Event::from)
                .collect(),
        )
    }
}

impl Reader {
    fn is_new(&mut self, id: String) -> bool {
        (!self.known.has(&id)).then(|| self.known.start(id, ())).is_some()
    }

    fn ending(&mut self, made: &Members) -> Option<Event> {
        let response = made
            .get("result")?
            .children()
            .into_iter()
            .find_map(|part| part.get("functionResponse")?.get("response"))?;
        let (error, call) = (response.get("error"), call(made.text("id"), made.text("name"), made.get("args"), None));
        let result = result(&call.tool, error.or(response.get("output"))?, error.is_some());
        let is_new = self.is_new(call.id.clone()?);
        is_new.then(|| Event { time: made.text("timestamp"), ..EventKind::CallEnd(call.into(), result).into() })
    }
}
