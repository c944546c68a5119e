//! One line of a journal. This is a stored format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::activity::{Diff, Event, Phase};
use crate::agent::{Claude, Dialect};
use crate::json::read;
use crate::limits::{MAX_RECORD_TEXT_BYTES, MAX_SUMMARY_BYTES, RECORD_VERSIONS};
use crate::redact::Redactor;
use crate::text::bounded_text;

/// One line of a journal. Every text in it is masked and bounded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "JournalRecord", optional_fields))]
pub struct Record {
    /// The format's version: 2 if it has an `agent`, and else 1.
    v: u32,
    /// What it records.
    #[serde(rename = "type")]
    pub kind: RecordKind,
    /// When it was made, in epoch milliseconds.
    pub at: u64,
    /// The agent's session. A call made outside any, such as `toolweir compress`, has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// The agent whose session that is, such as `codex`. Claude Code's records have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The place in that session, as `tN/iM/fK`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// The event, if its type is `event`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<crate::activity::WireEvent>"))]
    pub event: Option<Event>,
    /// Beside a terminal: what the model received, up to 64 KiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub received: Option<String>,
    /// Beside a terminal: the original, up to 64 KiB, when it differs by more than masks and no alias holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
    /// The prompt at a turn's start, the answer at its end, or what the user was told of a leak.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// At a turn's start or end: the snapshot of the session's context.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(type = "Record<string, unknown>", optional))]
    pub context: Option<Value>,
}

/// What a record records.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    /// An edge of a call.
    Event,
    /// The user's prompt.
    TurnStart,
    /// The model's answer, or the turn's interruption.
    TurnEnd,
    /// A credential that went to the model unmasked.
    Leak,
}

/// How much a journal keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "snake_case"))]
pub enum Keep {
    /// Names, paths, times and counts: no argument, output, prompt or answer.
    Metadata,
    /// Those texts too.
    Full,
}

impl Record {
    pub(super) fn new(kind: RecordKind, at: u64) -> Self {
        let (session, scope, received, original, message) = (None, None, None, None, None);
        Self {
            v: *RECORD_VERSIONS.start(),
            kind,
            at,
            session,
            agent: None,
            scope,
            event: None,
            received,
            original,
            message,
            context: None,
        }
    }

    /// The record of an event, in no session.
    pub fn of(event: Event) -> Self {
        let at = event.observed_at;
        Self { event: Some(event), ..Self::new(RecordKind::Event, at) }
    }

    /// The record of a leak. `message` says what kind of credential it was and where from, and never holds it.
    pub(crate) fn leak(session: &str, at: u64, message: String) -> Self {
        let session = Some(session.to_owned()).filter(|session| !session.is_empty());
        Self { session, message: Some(message), ..Self::new(RecordKind::Leak, at) }
    }

    /// Says whose hook has made it. Claude Code's stay in version 1, so that what read that goes on reading them.
    pub(crate) fn set_agent(&mut self, agent: &dyn Dialect) {
        if agent.name() != Claude.name() {
            (self.v, self.agent) = (*RECORD_VERSIONS.end(), Some(agent.name().into()));
        }
    }

    /// The record of an event that another process made, which is masked again.
    pub fn foreign(redactor: &Redactor, mut event: Event, session: Option<&str>, scope: Option<&str>) -> Self {
        event.redact(redactor);
        let [session, scope] = [session, scope].map(|name| Some(redactor.bounded(name?, MAX_SUMMARY_BYTES)));
        Self { session, scope, ..Self::of(event) }
    }

    /// Reads a line. One that is torn, damaged or of another version gives `None`.
    pub fn parse(line: &str) -> Option<Self> {
        let record: Self = read(line).ok()?;
        let is_whole = record.event.is_some() == (record.kind == RecordKind::Event);
        (RECORD_VERSIONS.contains(&record.v) && is_whole && record.event.iter().all(|event| event.validate().is_ok()))
            .then_some(record)
    }

    /// The record as one line of JSON, with its line feed.
    pub fn to_line(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }

    /// The record with no more than `keep` allows.
    pub fn kept(mut self, keep: Keep) -> Self {
        if keep == Keep::Full || self.kind == RecordKind::Leak {
            return self;
        }
        (self.received, self.original, self.message) = (None, None, None);
        match self.event.as_mut().map(|event| &mut event.phase) {
            Some(Phase::Start(start)) => {
                (start.label, start.phrase, start.argument_summary, start.detail) = (None, None, None, None);
                start.group_head.iter_mut().for_each(String::clear);
            }
            Some(Phase::Content(blocks)) => blocks.clear(),
            Some(Phase::Terminal(terminal)) => {
                (terminal.summary, terminal.detail) = (None, None);
                terminal.diffs.iter_mut().for_each(Diff::drop_body);
            }
            None => {}
        }
        self
    }
}

/// What a record keeps of a text that is already masked.
pub(crate) fn kept_text(masked: &str) -> Option<String> {
    (!masked.is_empty()).then(|| bounded_text(masked, MAX_RECORD_TEXT_BYTES).into_owned())
}
