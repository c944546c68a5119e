//! Where a conversation stands, and the one view of it that both the model and code are given.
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

mod turn;
mod view;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use turn::{Cursor, Finalized, Iteration, TurnEnding, TurnState};
pub use view::{Context, Enrichment, View};

pub(crate) use view::render_block;

use crate::Error;
use crate::json::read;
use crate::limits::MAX_DETAIL_BYTES;
use crate::redact::Redactor;

/// The version of a saved session.
const VERSION: u32 = 1;

/// How many finished turns a session remembers, so that it does not grow with the conversation.
const REMEMBERED_TURNS: usize = 8;

/// A session's stable context, and apart from it the live counters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Session {
    version: u32,
    context: Context,
    /// The live counters, which a host reads and sets as it goes.
    pub turn_state: TurnState,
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
        Self { version: VERSION, context, turn_state }
    }

    /// Goes on from what [`Session::save`] gave.
    pub fn resume(saved: &str) -> Result<Self, Error> {
        match read::<Self>(saved) {
            Ok(session) if session.version == VERSION => Ok(session),
            _ => Err(Error::option("saved", format!("expected a saved session of version {VERSION}"))),
        }
    }

    /// The session as JSON text, with every secret masked. What enrichment adds is not part of it.
    pub fn save(&self, redactor: &Redactor) -> String {
        let context = view::redacted(redactor, &self.context);
        let masked = Self { version: VERSION, context, turn_state: self.turn_state.redacted(redactor) };
        serde_json::to_string(&masked).unwrap_or_default()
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

    /// The one path to what a model or code is shown: `context` plus `enrichment`, masked and stamped.
    pub fn enrich(&self, redactor: &Redactor, mut context: Context, enrichment: &Enrichment) -> View {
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
        Finalized { answer, blocked: false, warnings: self.drain_warnings() }
    }

    /// The warnings since the last call. Nothing raises one, so there are none.
    pub fn drain_warnings(&mut self) -> Vec<String> {
        Vec::new()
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
