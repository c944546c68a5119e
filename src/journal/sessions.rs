//! A journal's sessions and their turns.

use serde::Serialize;
use serde_json::Value;

use super::{Keep, Record, RecordKind};
use crate::activity::Diff;
use crate::redact::Redactor;
use crate::session::render_block;

/// One session.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionInfo {
    /// Its id, which is empty for the calls outside any session.
    pub id: String,
    /// Its agent, unless that is Claude Code or none.
    pub agent: Option<String>,
    /// The folder that it began in.
    pub project: Option<String>,
    /// The time of its first record.
    pub first_at: u64,
    /// The time of its last.
    pub last_at: u64,
    /// How many calls it has.
    pub calls: usize,
    /// Its turns, in order.
    pub turns: Vec<Turn>,
    /// Each time that its model's history began anew, in order.
    pub contexts: Vec<SentContext>,
}

/// The start of a history: a session has begun or resumed, or has been compacted or cleared.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SentContext {
    /// When that was.
    pub at: u64,
    /// The place that the session had come to, as `tN/iM/fK`.
    pub scope: Option<String>,
    /// The `<context>` block that the model was given, if any.
    pub block: Option<String>,
}

/// One turn. Its calls are those whose scope starts with its `scope` and a slash.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    /// `tN`.
    pub scope: String,
    /// When it began.
    pub started_at: u64,
    /// When it ended.
    pub ended_at: Option<u64>,
    /// What the user asked.
    pub prompt: Option<String>,
    /// What the model answered.
    pub answer: Option<String>,
    /// The snapshot of the context at its end, or at its start while it runs.
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub context: Value,
    /// That snapshot as a `<context>` block. Those that the model was given are in its session's `contexts`.
    pub context_block: String,
    /// How the snapshot differs from the turn before's, as a diff of indented JSON.
    pub context_change: Diff,
}

impl SessionInfo {
    pub(super) fn add_context(&mut self, Record { at, scope, message, .. }: Record) {
        let sent = SentContext { at, scope, block: message };
        self.contexts.extend(Some(sent).filter(|sent| !self.contexts.contains(sent)));
    }

    pub(super) fn add_turn(&mut self, record: Record, keep: Keep) {
        let scope = record.scope.as_deref().and_then(|scope| scope.split('/').next()).unwrap_or_default();
        let is_start = record.kind == RecordKind::TurnStart;
        let known = if is_start {
            self.turns.iter().rposition(|turn| turn.started_at == record.at && turn.scope == scope)
        } else {
            self.turns.iter().rposition(|turn| turn.started_at <= record.at && turn.scope == scope)
        };
        if known.is_none() {
            self.turns.push(Turn { scope: scope.into(), started_at: record.at, ..Turn::default() });
        } else if is_start {
            return;
        }
        let at = known.unwrap_or(self.turns.len() - 1);
        let context = record.context.unwrap_or_else(|| Value::Object(serde_json::Map::new()));
        self.project = self.project.take().or_else(|| context["workspace"]["root"].as_str().map(Into::into));
        if keep == Keep::Full {
            let before = at.checked_sub(1).map(|before| format!("{:#}\n", self.turns[before].context));
            let (before, after) = (before.unwrap_or_default(), format!("{context:#}\n"));
            self.turns[at].context_change = Diff::between(&Redactor::disabled(), "context".into(), &before, &after);
        }
        let turn = &mut self.turns[at];
        (turn.context_block, turn.context) = (render_block(&context), context);
        if is_start {
            turn.prompt = record.message;
        } else {
            (turn.ended_at, turn.answer) = (Some(record.at), record.message);
        }
    }
}
