//! All that the journal is told of one event: its calls and turns, and what went to the model beside them.

use crate::Weir;
use crate::agent::{Event, EventKind, Tool};
use crate::compress::fetch;
use crate::host::Link;
use crate::journal::{self, Handling, Observation, Record, RecordKind};
use crate::limits::MAX_SUMMARY_BYTES;
use crate::masks::Masking;
use crate::redact::{Exposure, Sighting};
use crate::session::Held;

pub(super) struct Account<'a> {
    pub masking: &'a Masking,
    pub event: &'a Event,
    pub handling: Handling<'a>,
    /// Records that know only what has leaked, and from where. One that names a call is of the event's own.
    pub leaks: Vec<Record>,
    /// The `<context>` block that the model is given.
    pub block: Option<String>,
    /// Whether the prompt or the call is held back, and may come again.
    pub is_refused: bool,
}

impl Account<'_> {
    /// Moves the session on, and gives the records.
    pub fn records(self, held: &mut Held, observation: Observation) -> Vec<Record> {
        let mut others: Vec<_> = self.attachment().into_iter().collect();
        let concealed = self.handling.report.and_then(|report| self.masking.for_journal(report));
        let Self { masking, event, leaks, block, is_refused, .. } = self;
        let mut handling = Handling { ..self.handling };
        if let Some((report, left)) = &concealed {
            handling.report = Some(report);
            handling.secrets.extend(Sighting::all(left, Exposure::Known));
        }
        let mut records = match is_refused {
            true => Vec::new(),
            false => journal::observe(&masking.kept, held, event, handling, observation),
        };

        let (ended, cursor) =
            (records.last().filter(|_| matches!(event.kind, EventKind::CallEnd(..))), held.session.cursor());
        for leak in leaks {
            match (leak.call, ended) {
                (None, _) => others.push(leak),
                (Some(_), Some(end)) => {
                    others.push(Record { call: end.invocation_id(), scope: end.scope.clone(), ..leak })
                }
                // The same result has come before, through a hook that is installed twice.
                (Some(_), None) => {}
            }
        }
        let has_past = held.session.memory.calls.activity.events > 0;
        if block.is_some() || (has_past && matches!(event.kind, EventKind::SessionStart | EventKind::Compaction)) {
            others.push(Record { message: block, ..Record::new(RecordKind::Context, 0) });
        }
        let placed =
            |record: Record| Record { at: observation.now, scope: record.scope.or(Some(cursor.to_string())), ..record };
        records.extend(others.into_iter().map(placed));
        records
    }

    /// The record of a text that the client attaches, if anything is masked in it. An error counts with its call.
    fn attachment(&self) -> Option<Record> {
        let EventKind::Passage(call, _) = &self.event.kind else { return None };
        let findings = &self.handling.report?.result.redactions;
        let other =
            if call.tool == Tool::Command { "a command that you ran" } else { "a text that the client attached" };
        let source = call.path.as_deref().or(call.purpose.as_deref()).unwrap_or(other);
        (call.name.is_none() && call.tool != Tool::Other && !findings.is_empty()).then(|| Record {
            source: Some(self.masking.kept.redactor().bounded(source, MAX_SUMMARY_BYTES)),
            secrets: Sighting::all(findings, Exposure::Masked),
            ..Record::new(RecordKind::Attachment, 0)
        })
    }
}

/// How much of a failed command's output it has fetched, if it has printed other things too.
pub(super) async fn fetched_tokens(weir: &Weir, link: &Link<'_>, event: &Event) -> Option<usize> {
    let EventKind::CallEnd(call, result) = &event.kind else { return None };
    let output = result.outputs.first().filter(|_| !result.is_replaceable)?.content.texts.first()?;
    Some(fetch::among(weir, link, call.command.as_ref()?, output).await?.1)
}
