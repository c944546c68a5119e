//! One line of a journal. This is a stored format.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::activity::{Diff, Event, InvocationId, Phase};
use crate::agent::{Claude, Dialect};
use crate::alias::Alias;
use crate::compress::Repeat;
use crate::json::read;
use crate::limits::{MAX_RECORD_TEXT_BYTES, MAX_SUMMARY_BYTES, RECORD_VERSIONS};
use crate::redact::{Redactor, Sighting};
use crate::text::bounded_text;

/// One line of a journal. Every text in it is masked and bounded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "JournalRecord", optional_fields))]
pub struct Record {
    /// The format's version.
    pub(crate) v: u32,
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
    /// The prompt at a turn's start, the answer at its end, what the user was told of a leak, or a `<context>` block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// At a turn's start or end: the snapshot of the session's context.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(type = "Record<string, unknown>", optional))]
    pub context: Option<Value>,
    /// Beside an event: the model's own id for the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    /// Beside a start: the arguments, up to 16 KiB, if the event's detail is too short for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<String>,
    /// The credentials in a start's arguments, a terminal's result, a leak or an attachment.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Sighting>>"))]
    pub secrets: Vec<Sighting>,
    /// Beside a terminal: the texts that `received` joins, unless it is one that starts at line 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Part>>"))]
    pub parts: Vec<Part>,
    /// Beside a terminal: the earlier outputs that its markers name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Repeat>>"))]
    pub repeats: Vec<Repeat>,
    /// Beside a terminal: what a call of toolweir itself is known by, both in its own record and in a hook's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>"))]
    pub prints: Vec<String>,
    /// Beside those in a hook's record: the command has sent what toolweir printed down a pipe or into a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_piped: Option<bool>,
    /// The call that a leak is of. Beside an event: the call that was given up on, and whose result has now come.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub call: Option<InvocationId>,
    /// Where a leak or an attachment came from, such as a path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// One text of a result that has several, or that starts in the middle of a file.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Part {
    /// `stderr`, or `fields` for a response of unknown shape, which is written as a line for each value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// How many lines of `received` it takes.
    pub lines: usize,
    /// The number of its first line in its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_line: Option<usize>,
    /// The alias of its original.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alias: Option<Alias>,
    /// Or the beginning of that original, if it differs by more than masks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
}

/// What a record records.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    /// An edge of a call.
    #[default]
    Event,
    /// The user's prompt.
    TurnStart,
    /// The model's answer, or the turn's interruption.
    TurnEnd,
    /// A credential that went to the model unmasked.
    Leak,
    /// A text that the client has attached, in which credentials were masked.
    Attachment,
    /// The model's history has begun anew. If it was given a `<context>` block, that is the message.
    Context,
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
    pub(crate) fn new(kind: RecordKind, at: u64) -> Self {
        Self { v: *RECORD_VERSIONS.end(), kind, at, ..Self::default() }
    }

    /// The record of an event, in no session.
    pub fn of(event: Event) -> Self {
        let at = event.observed_at;
        Self { event: Some(event), ..Self::new(RecordKind::Event, at) }
    }

    /// Says in which session it was made, and whose hook made it.
    pub(crate) fn place(&mut self, session: &str, agent: &dyn Dialect) {
        self.session = Some(session.to_owned()).filter(|session| !session.is_empty());
        self.agent = Some(agent.name()).filter(|name| *name != Claude.name()).map(Into::into);
    }

    /// The id of the call that its event is of, as a timeline knows it.
    pub(crate) fn invocation_id(&self) -> Option<InvocationId> {
        self.call.or(self.event.as_ref().map(|event| event.invocation.invocation_id))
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
        if keep == Keep::Full || matches!(self.kind, RecordKind::Leak | RecordKind::Context) {
            return self;
        }
        (self.received, self.original, self.message, self.arguments) = (None, None, None, None);
        self.parts.iter_mut().for_each(|part| part.original = None);
        self.repeats.clear();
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

/// Records as lines of a journal.
pub(crate) fn lines_of(records: &[Record]) -> String {
    records.iter().map(Record::to_line).collect()
}

/// What a record keeps of a text that is already masked.
pub(crate) fn kept_text(masked: &str) -> Option<String> {
    (!masked.is_empty()).then(|| bounded_text(masked, MAX_RECORD_TEXT_BYTES).into_owned())
}
