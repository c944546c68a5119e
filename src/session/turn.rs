//! The live counters of a session.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Context;
use crate::redact::Redactor;

/// What changes as a turn goes on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct TurnState {
    /// The turn, from 1.
    pub turn_position: Option<u32>,
    /// The model's step within the turn, from 1.
    pub iteration: Option<Iteration>,
    /// How many calls the iteration has made.
    pub form_idx: Option<u32>,
    /// The host's id for the iteration.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub iteration_id: Option<Value>,
    /// The host's id for the turn.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub session_turn_id: Option<Value>,
    /// What the user asked.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub user_request: Option<Value>,
    /// The turn's answer.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub answer: Option<Value>,
    /// The best answer so far.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub best_answer: Option<Value>,
}

/// An iteration: its position, or a host's record that has one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "number | { position?: number; [key: string]: unknown }"))]
#[serde(try_from = "Value")]
pub struct Iteration(Value);

/// The live counters. It prints as the scope, `tN/iM/fK`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cursor {
    /// The turn, from 1.
    pub turn: u32,
    /// The iteration within it, from 1.
    pub iter: u32,
    /// The call that comes next within that, from 1.
    pub next_form: u32,
}

/// How a turn ended.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TurnEnding {
    /// What the model answered.
    pub answer: Option<Value>,
    /// What the user asked, if the turn state does not hold it yet.
    pub user_request: Option<Value>,
    /// The turn in a few words.
    pub turn_summary: Option<Value>,
}

/// What finalising a turn gives.
#[derive(Debug, Clone, PartialEq)]
pub struct Finalized {
    /// The answer, as it was given.
    pub answer: Option<Value>,
    /// Always false: observation never controls.
    pub blocked: bool,
    /// The drained warnings.
    pub warnings: Vec<String>,
}

impl TurnState {
    pub(super) fn cursor(&self) -> Cursor {
        Cursor {
            turn: self.turn_position.unwrap_or(1),
            iter: self.iteration.as_ref().and_then(Iteration::position).unwrap_or(1),
            next_form: self.form_idx.unwrap_or(0).saturating_add(1),
        }
    }

    /// Becomes `newer`, except that a text which differs there only by its masks stays as it is.
    #[cfg(any(feature = "js", feature = "component"))]
    pub(super) fn catch_up(&mut self, redactor: &Redactor, newer: Self) {
        let own = std::mem::replace(self, newer);
        let Self { user_request, answer, best_answer, .. } = self;
        for (new, own) in [(user_request, own.user_request), (answer, own.answer), (best_answer, own.best_answer)] {
            if own.as_ref().map(|own| redactor.value(own)) == *new {
                *new = own;
            }
        }
    }

    pub(super) fn redacted(&self, redactor: &Redactor) -> Self {
        let mut copy = self.clone();
        let Self { iteration, iteration_id, session_turn_id, user_request, answer, best_answer, .. } = &mut copy;
        let values = [iteration_id, session_turn_id, user_request, answer, best_answer].into_iter().flatten();
        for value in values.chain(iteration.as_mut().map(|iteration| &mut iteration.0)) {
            *value = redactor.value(value);
        }
        copy
    }
}

impl Iteration {
    /// Its place in the turn, from 1.
    pub fn position(&self) -> Option<u32> {
        self.0.get("position").unwrap_or(&self.0).as_u64()?.try_into().ok()
    }
}

impl From<u32> for Iteration {
    fn from(position: u32) -> Self {
        Self(position.into())
    }
}

impl TryFrom<Value> for Iteration {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let unplaced = value.is_object() && value["position"].is_null();
        Some(Self(value)).filter(|it| unplaced || it.position().is_some()).ok_or("expected a number or { position }")
    }
}

impl Cursor {
    pub(super) fn stamp(self, context: &mut Context) {
        let counters = [("turn", self.turn), ("iter", self.iter), ("next_form", self.next_form)];
        let scope: Context = counters.into_iter().map(|(name, count)| (name.into(), count.into())).collect();
        context.insert("session_turn".into(), self.turn.into());
        context.insert("session_scope".into(), scope.into());
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "t{}/i{}/f{}", self.turn, self.iter, self.next_form)
    }
}
