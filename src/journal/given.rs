//! What the model got of a call, put together from all who had a hand in it.

use super::record::kept_text;
use super::{Part, Record};
use crate::activity::{Report, count};
use crate::agent::CallResult;
use crate::agent::response::{CallReport, Piece};
use crate::compress::Repeat;
use crate::limits::{MAX_RECORD_PARTS, MAX_RECORD_TEXT_BYTES};
use crate::redact::{Exposure, Redactor, Sighting};
use crate::session::Note;
use crate::text::{bounded_text, estimate_tokens};

/// What is known of a call's result beside its event.
#[derive(Default)]
pub(crate) struct Handling<'a> {
    /// What the hook made of it.
    pub report: Option<&'a CallReport>,
    /// What a shell prefix did before that.
    pub note: Option<Note>,
    /// The earlier outputs that the hook's markers name.
    pub repeats: Vec<Repeat>,
    /// The credentials that neither has masked: those that the client will, and those that the model may see.
    pub secrets: Vec<Sighting>,
    /// Of an output that no hook can replace: how many tokens were fetched back, if only some were.
    pub fetched_tokens: Option<usize>,
}

/// The same, as a terminal and its record hold it.
#[derive(Default)]
pub(super) struct Given {
    pub report: Option<Report>,
    /// How many of its tokens were fetched back, if only some were.
    pub fetched_tokens: Option<usize>,
    /// Only its texts, parts, repeats and secrets are filled in.
    pub record: Record,
}

impl Handling<'_> {
    pub(super) fn given(self, redactor: &Redactor, result: &CallResult) -> Given {
        let mut given = match self.report {
            Some(report) => Given::changed(report),
            None if result.is_replaceable => Given::default(),
            None => Given { fetched_tokens: self.fetched_tokens, ..Given::unchanged(redactor, result) },
        };
        let (record, mut secrets) = (&mut given.record, self.secrets);
        record.repeats = self.repeats;
        if let Some(report) = &mut given.report {
            let masked = secrets.iter().filter(|secret| secret.exposure == Exposure::Masked);
            report.masks = masked.fold(report.masks, |masks, secret| masks.saturating_add(secret.count));
        }
        if let Some(note) = self.note {
            let merged = note.merged(given.report.take());
            let report = given.report.insert(merged);
            match record.parts.first_mut().filter(|part| part.title.is_none()) {
                Some(part) => (part.alias, part.original) = (report.alias, note.original),
                None => record.original = note.original,
            }
            given.fetched_tokens = given.fetched_tokens.or(note.fetched_tokens);
            record.repeats.extend(note.repeats);
            secrets.extend(note.secrets);
        }
        secrets.into_iter().for_each(|secret| secret.add_to(&mut record.secrets));
        given
    }
}

impl Given {
    /// A result that no hook can replace went on as it was. Only our copy is masked.
    fn unchanged(redactor: &Redactor, result: &CallResult) -> Self {
        let text = result.outputs.first().map(|output| output.content.framed_text()).unwrap_or_default();
        let record =
            Record { received: kept_text(&redactor.bounded(&text, MAX_RECORD_TEXT_BYTES)), ..Record::default() };
        Self { report: Some(Report::untouched(estimate_tokens(&text), "failure")), fetched_tokens: None, record }
    }

    pub fn changed(CallReport { result, originals, pieces, aside, fetched_tokens }: &CallReport) -> Self {
        let pieces = &pieces[..pieces.len().min(MAX_RECORD_PARTS)];
        let part = |&Piece { lines, first_line, alias, original }: &Piece| {
            let unstored = original.filter(|_| alias.is_none()).map(|at| &originals[at]);
            let original = unstored.map(|text| bounded_text(text, MAX_RECORD_TEXT_BYTES / pieces.len()).into_owned());
            Part { title: None, lines, first_line, alias, original }
        };
        let (mut report, mut record) = (Report::from(result), Record::default());
        (record.parts, record.received) = (pieces.iter().map(part).collect(), kept_text(&result.compressed));
        record.secrets = Sighting::all(&result.redactions, Exposure::Masked);
        if let Some(aside) = aside {
            let tokens = count(estimate_tokens(&aside.text));
            report.tokens_before = report.tokens_before.saturating_add(tokens);
            report.tokens_after = report.tokens_after.saturating_add(tokens);
            let lines = aside.text.split('\n').count();
            record.parts.push(Part { title: Some(aside.title.into()), lines, ..Part::default() });
            let before = record.received.take().map(|text| text + "\n").unwrap_or_default();
            record.received = kept_text(&(before + &bounded_text(&aside.text, MAX_RECORD_TEXT_BYTES)));
        }
        if let [Part { title: None, first_line: None, .. }] = record.parts[..] {
            record.original = record.parts.pop().and_then(|only| only.original);
        }
        Self { report: Some(report), fetched_tokens: *fetched_tokens, record }
    }
}
