//! Finds the credentials that have gone out unmasked.

use std::ops::RangeInclusive;

use super::{ALL, Doorkeeper};
use crate::activity::InvocationId;
use crate::agent::{Attached, Call, CallResult, EventKind, Reach};
use crate::host::{Answer, Need};
use crate::journal::{Record, RecordKind};
use crate::redact::{Exposure, Finding, Sighting};

/// Of a larger file only the lines in question are scanned, which keeps paging through a log to milliseconds.
const MAX_SCANNED_BYTES: usize = 1 << 20;

/// The credentials in a text.
pub(super) struct Exposed(Vec<Finding>);

impl Exposed {
    /// The rules that found them, as a list for a person.
    pub fn kinds(&self) -> String {
        let mut kinds = Vec::new();
        for finding in &self.0 {
            kinds.extend(Some(finding.rule.as_str()).filter(|rule| !kinds.contains(rule)));
        }
        kinds.join(", ")
    }
}

impl Doorkeeper<'_> {
    /// A call has ended with an error that no reply can replace.
    pub(super) fn failed(&mut self, call: &Call, result: &CallResult) {
        let (mut found, redactor) = (Vec::new(), self.masking.shown.redactor());
        for text in result.outputs.iter().flat_map(|output| &output.content.texts) {
            let masked = redactor.output(call.command.as_deref().unwrap_or_default(), text.as_str());
            if redactor.has_left_any() {
                let left = self.masking.kept.redactor().text(&*masked.text).findings;
                self.passed.secrets.extend(Sighting::all(&left, Exposure::Known));
            }
            found.extend(masked.findings);
        }
        if self.doors.reach > Reach::Nothing {
            self.passed.secrets.extend(Sighting::all(&found, Exposure::Masked));
        } else if !found.is_empty() {
            let place = format!("the error of {}", call.name.as_deref().unwrap_or("a call"));
            let (record, _) = self.told(&place, Exposed(found));
            // Only the journal knows the call's id.
            self.passed.leaks.push(Record { call: Some(InvocationId::default()), ..record });
        }
    }

    /// A transcript is long, so it is read in the middle of a turn only when there is cause to.
    pub(super) async fn search_transcripts(&mut self) {
        let Some(main) = self.event.transcript.as_ref().filter(|_| self.client.keeps_attachments()) else { return };
        let (is_open, own) = (self.doors.reach < Reach::Attachments, self.event.subagent_id());
        let subagent = match &self.event.kind {
            EventKind::TurnEnd { .. } => None,
            EventKind::Prompt { .. } if is_open => None,
            EventKind::CallStart(_) if is_open && self.doors.is_watching => own,
            EventKind::CallEnd(_, CallResult { subagent: Some(id), .. }) if is_open => Some(id.as_str()),
            _ => return,
        };
        match subagent {
            Some(id) => drop(self.search(self.client.subagent_transcript(main, id), 0).await),
            None => self.doors.searched = self.search(main.clone(), self.doors.searched).await,
        }
    }

    /// Goes through what the client has attached past `searched` bytes of a transcript, and says how far that was.
    async fn search(&mut self, transcript: String, searched: u64) -> u64 {
        let (text, size) = match self.link.ask(Need::ReadFile(transcript)).await {
            Answer::Text(text) => (text, 0),
            Answer::Ends(ends) => (ends.tail, ends.size),
            _ => return searched,
        };
        let start = size.saturating_sub(text.len() as u64);
        let rest = usize::try_from(searched.saturating_sub(start)).ok().and_then(|known| text.get(known..));
        for Attached { path, text } in rest.unwrap_or(&text).lines().filter_map(|row| self.client.attached(row)) {
            match path {
                Some(path) => self.leak(&path, self.exposed_in(&path, &text, ALL)),
                None => self.leak("a text that the client attached", self.exposed("", &text, ALL)),
            }
        }
        // The last row may still be on its way to the disk.
        start + text.rfind('\n').map_or(0, |at| at + 1) as u64
    }

    /// What would be masked on these `lines` of the file at `path`.
    pub(super) fn exposed_in(&self, path: &str, file: &str, mut lines: RangeInclusive<usize>) -> Option<Exposed> {
        let part: String;
        let mut text = file;
        if file.len() > MAX_SCANNED_BYTES {
            part = file.split_inclusive('\n').take(*lines.end()).skip(lines.start().saturating_sub(1)).collect();
            (text, lines) = (&part, ALL);
        }
        self.masking.shown.redactor().study(text, self.masking.standing(path, self.event.cwd.as_deref()));
        self.exposed("", text, lines)
    }

    /// What would be masked on these `lines` of a text, which `command` printed.
    pub(super) fn exposed(&self, command: &str, text: &str, lines: RangeInclusive<usize>) -> Option<Exposed> {
        let done = self.masking.shown.redactor().output(command, text);
        let (mut found, mut taken) = (Vec::new(), 0);
        for ((number, before), after) in (1..).zip(text.lines()).zip(done.text.lines()) {
            if before == after || !lines.contains(&number) {
                continue;
            }
            // A credential of several lines has its finding on the first.
            let (earlier, through) =
                [number, number + 1].map(|line| done.findings.partition_point(|it| it.line < line)).into();
            found.extend_from_slice(&done.findings[earlier.min(through.saturating_sub(1)).max(taken)..through]);
            taken = through;
        }
        (!found.is_empty()).then_some(Exposed(found))
    }

    /// Notes that credentials have gone out from `place`, unless that is known: a transcript may show them again.
    pub(super) fn leak(&mut self, place: &str, exposed: Option<Exposed>) {
        let told = exposed.map(|exposed| self.told(place, exposed));
        self.passed.leaks.extend(told.filter(|(_, is_news)| *is_news).map(|(record, _)| record));
    }

    /// The same where each event is another time that they have.
    pub(super) fn leak_again(&mut self, place: &str, exposed: Option<Exposed>) {
        let told = exposed.map(|exposed| self.told(place, exposed));
        self.passed.leaks.extend(told.map(|(record, _)| record));
    }

    /// The record of a leak, and whether it is news. The user is told of each once.
    fn told(&mut self, place: &str, exposed: Exposed) -> (Record, bool) {
        let (place, secrets) = (self.name(place), Sighting::all(&exposed.0, Exposure::Leaked));
        let message =
            format!("A credential ({}) went to the model unmasked, from {place}. Rotate it.", exposed.kinds());
        let tags: String = secrets.iter().filter_map(|secret| secret.tag.as_deref()).collect();
        let is_news = self.doors.leaks.is_first(&format!("{message} {tags}"));
        self.passed.news.extend(is_news.then(|| format!("toolweir: {message}")));
        (Record { message: Some(message), source: Some(place), secrets, ..Record::new(RecordKind::Leak, 0) }, is_news)
    }
}
