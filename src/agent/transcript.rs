//! Reads any agent's transcript as the events that its hook would have had.

use super::{Claude, Dialect, Event, EventKind, claude, codex, copilot, gemini, pi};
use crate::json::Members;
use crate::text::first_chars;

/// Far more calls than run at once. Older ones that never got a result are forgotten.
const OPEN_CALLS: usize = 256;

/// The rows of one agent's transcript, after the first.
pub(super) trait Rows {
    fn dialect(&self) -> &'static dyn Dialect;

    /// What the row says has happened, each with what the row knows beyond its session. `None` means that it is no row.
    fn read(&mut self, row: &Members) -> Option<Vec<Event>>;
}

/// One transcript, or several after each other. All but Claude Code's start with a row that says whose they are.
#[derive(Default)]
pub(crate) struct Transcript {
    claude: claude::transcript::Transcript,
    /// Another agent's rows, and the start of their session.
    other: Option<(Box<dyn Rows>, Event)>,
}

impl Transcript {
    /// Whose rows are being read.
    pub fn dialect(&self) -> &'static dyn Dialect {
        self.other.as_ref().map_or(&Claude, |(rows, _)| rows.dialect())
    }

    /// The events of the next row, which are none for most kinds of row. `None` means that it is no transcript's.
    pub fn events(&mut self, row: &Members) -> Option<Vec<Event>> {
        let openers =
            [pi::transcript::open, gemini::transcript::open, copilot::transcript::open, codex::transcript::open];
        if let Some((rows, start)) = openers.iter().find_map(|open| open(row)) {
            let start = Event { kind: EventKind::SessionStart, time: start.time.or(row.text("timestamp")), ..start };
            self.other = Some((rows, start.clone()));
            return Some(vec![start]);
        }
        if let Some(events) = self.claude.events(row) {
            self.other = None;
            return Some(events);
        }
        let (rows, start) = self.other.as_mut()?;
        let in_session = |event: Event| Event {
            subagent: event.subagent.or(start.subagent.clone()),
            time: event.time.or(row.text("timestamp")),
            kind: event.kind,
            ..start.clone()
        };
        Some(rows.read(row)?.into_iter().map(in_session).collect())
    }

    /// The text that the model was sent for the call that ends in `event`, which is one of `row`'s.
    pub fn shown_text(&self, row: &Members, event: &Event) -> String {
        let EventKind::CallEnd(call, result) = &event.kind else { return String::new() };
        if self.other.is_none() {
            return claude::transcript::shown_text(row, call.id.as_deref());
        }
        let text = result.outputs.first().map(|output| output.content.framed_text()).unwrap_or_default();
        // Codex keeps all that a command has printed.
        let most =
            if result.is_replaceable { text.len() } else { self.dialect().limits(&Default::default()).command_chars };
        first_chars(&text, most).into()
    }
}

/// What a reader keeps of each call until its result.
pub(super) struct OpenCalls<T>(Vec<(String, T)>);

impl<T> Default for OpenCalls<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> OpenCalls<T> {
    pub fn start(&mut self, id: String, call: T) {
        self.0.drain(..self.0.len().saturating_sub(OPEN_CALLS));
        self.0.push((id, call));
    }

    pub fn has(&self, id: &str) -> bool {
        self.0.iter().any(|(open, _)| open == id)
    }

    pub fn end(&mut self, id: &str) -> Option<T> {
        self.0.iter().rposition(|(open, _)| open == id).map(|at| self.0.remove(at).1)
    }
}

impl From<EventKind> for Event {
    fn from(kind: EventKind) -> Self {
        Self { kind, ..Self::default() }
    }
}
