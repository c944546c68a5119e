//! Where a conversation stands, what it has been shown, and the one view of it that both the model and code are given.
//!
//! Hook events, and calls with the `session` option, load their session from the host and save it again.
//! [`Weir::session`](crate::Weir::session) gives the same one.
//!
//! ```
//! use toolweir::redact::Redactor;
//! use toolweir::session::{Enrichment, Session};
//!
//! let mut session = Session::new("demo");
//! session.turn_state.turn_position = Some(3);
//! assert_eq!(session.cursor().to_string(), "t3/i1/f1");
//!
//! let view = session.view(&Redactor::default(), &Enrichment::default());
//! assert_eq!(view.snapshot()["turn"], 3);
//! assert!(view.render_block().starts_with("<context>"));
//! ```

mod calls;
mod doors;
mod handoff;
mod held;
mod history;
mod memory;
mod recap;
mod repeats;
mod saved;
mod turn;
mod view;
mod windows;

use serde_json::Value;

pub use turn::{Cursor, Finalized, Iteration, TurnEnding, TurnState};
pub use view::{Context, Enrichment, View};

pub(crate) use calls::{Calls, Running};
pub(crate) use doors::Doors;
pub(crate) use handoff::{Address, Mailbox, Note};
pub(crate) use held::{Held, context_block};
pub(crate) use history::{History, Placed};
pub(crate) use memory::short_digest;
pub(crate) use repeats::Showing;
pub(crate) use view::render_block;

use crate::limits::MAX_DETAIL_BYTES;
use crate::redact::Redactor;
use memory::Memory;

/// How many finished turns a session remembers, so that it does not grow with the conversation.
const REMEMBERED_TURNS: usize = 8;

/// A session's stable context, apart from it the live counters, and what toolweir remembers of its calls.
#[derive(Debug, Clone, PartialEq)]
pub struct Session {
    context: Context,
    /// The live counters, which a host reads and sets as it goes.
    pub turn_state: TurnState,
    pub(crate) memory: Memory,
}

impl Session {
    /// A session at `t1/i1/f1`, with an empty context.
    pub fn new(id: &str) -> Self {
        let turn_state = TurnState::default();
        let mut context = Context::new();
        context.insert("session_id".into(), id.into());
        turn_state.cursor().stamp(&mut context);
        context.insert("session_workspace".into(), Context::new().into());
        context.insert("session_symbols".into(), Context::new().into());
        context.insert("engine_warnings".into(), Value::Array(Vec::new()));
        Self { context, turn_state, memory: Memory::default() }
    }

    /// The id that it was made with, and that the `session` option takes.
    pub fn id(&self) -> &str {
        self.context.get("session_id").and_then(Value::as_str).unwrap_or_default()
    }

    /// Takes the context and the turn state of `other` under `id`, and its memory only if this one has none.
    pub(crate) fn follow(&mut self, mut other: Self, id: &str) {
        other.context.insert("session_id".into(), id.into());
        let own = Some(std::mem::take(&mut self.memory)).filter(|memory| *memory != Memory::default());
        *self = Self { memory: own.unwrap_or(other.memory), ..other };
    }

    /// Takes what has become of the session in `state`, which a host has kept. What is masked there and was not
    /// changed keeps its own value.
    #[cfg(any(feature = "js", feature = "component"))]
    pub(crate) fn catch_up(&mut self, redactor: &Redactor, state: &str, only_memory: bool) {
        let Some(newer) = Self::from_state(state) else { return };
        self.memory = newer.memory;
        if !only_memory {
            self.context = newer.context;
            self.turn_state.catch_up(redactor, newer.turn_state);
        }
    }

    /// Gives the next call its place.
    pub(crate) fn next_call(&mut self) -> Cursor {
        let cursor = self.cursor();
        self.turn_state.form_idx = Some(cursor.next_form);
        cursor
    }

    /// The live counters. Printed, they are the scope.
    pub fn cursor(&self) -> Cursor {
        self.turn_state.cursor()
    }

    /// `context` with `session_turn` and `session_scope` taken from the live counters.
    pub fn stamp_cursor(&self, mut context: Context) -> Context {
        self.cursor().stamp(&mut context);
        context
    }

    /// The stable context, stamped.
    pub fn current(&self) -> Context {
        self.stamp_cursor(self.context.clone())
    }

    /// The one path to what a model or code is shown: `context`, what the calls have left and `enrichment`, masked
    /// and stamped.
    pub fn enrich(&self, redactor: &Redactor, mut context: Context, enrichment: &Enrichment) -> View {
        self.memory.enrichment().merge_into(&mut context);
        enrichment.merge_into(&mut context);
        View::new(self.stamp_cursor(view::redacted(redactor, &context)))
    }

    /// [`Session::enrich`] of the session's own context. Nothing is written back.
    pub fn view(&self, redactor: &Redactor, enrichment: &Enrichment) -> View {
        self.enrich(redactor, self.context.clone(), enrichment)
    }

    /// Records how the turn ended: in the turn state, and among the last turns under `engine_turns`.
    pub fn finalize_turn(&mut self, redactor: &Redactor, ending: TurnEnding) -> Finalized {
        let TurnEnding { answer, user_request, turn_summary } = ending;
        self.turn_state.user_request = user_request.or(self.turn_state.user_request.take());
        self.turn_state.answer.clone_from(&answer);

        let turn = self.cursor().turn;
        let mut record = Context::new();
        record.insert("turn".into(), turn.into());
        for (key, value) in
            [("user_request", &self.turn_state.user_request), ("answer", &answer), ("summary", &turn_summary)]
        {
            record.extend(value.as_ref().map(|value| (key.into(), remembered(redactor, value))));
        }
        if let Value::Array(turns) = self.context.entry("engine_turns").or_insert(Value::Array(Vec::new())) {
            turns.retain(|earlier| earlier["turn"] != turn);
            turns.drain(..turns.len().saturating_sub(REMEMBERED_TURNS - 1));
            turns.push(record.into());
        }
        self.cursor().stamp(&mut self.context);
        Finalized { answer, blocked: false, warnings: Vec::new() }
    }
}

/// A masked copy of `value`, or the beginning of its text if it is long.
fn remembered(redactor: &Redactor, value: &Value) -> Value {
    if let Value::String(text) = value {
        return redactor.bounded(text, MAX_DETAIL_BYTES).into();
    }
    let masked = redactor.value(value);
    let json = serde_json::to_string(&masked).unwrap_or_default();
    if json.len() <= MAX_DETAIL_BYTES { masked } else { crate::text::bounded_text(&json, MAX_DETAIL_BYTES).into() }
}

#[test]
fn session_records() {
    crate::records::check_records!("session", "", TurnState, Iteration, Cursor);
}
