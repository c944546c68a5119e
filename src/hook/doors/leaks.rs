//! Finds the credentials that have gone out unmasked.

use std::ops::RangeInclusive;

use super::{ALL, Doorkeeper};
use crate::agent::{Attached, Call, CallResult, EventKind, Reach};
use crate::host::{Answer, Need};
use crate::redact::masks_in;

/// Of a larger file only the lines in question are scanned, which keeps paging through a log to milliseconds.
const MAX_SCANNED_BYTES: usize = 1 << 20;

/// The credentials in a text.
pub(super) struct Exposed {
    /// The rules that found them, as a list for a person.
    pub kinds: String,
    /// Their masks, whose tags tell them from others.
    masks: String,
}

impl Doorkeeper<'_> {
    /// A call has ended with an error that no reply can replace.
    pub(super) fn failed(&mut self, call: &Call, result: &CallResult) {
        let place = format!("the error of {}", call.name.as_deref().unwrap_or("a call"));
        for text in result.outputs.iter().flat_map(|output| &output.content.texts) {
            if self.doors.reach == Reach::Nothing {
                self.leak(&place, self.exposed(call.command.as_deref().unwrap_or_default(), text, ALL));
            }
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
        let (mut kinds, mut masks) = (Vec::new(), String::new());
        for ((number, before), after) in (1..).zip(text.lines()).zip(done.text.lines()) {
            if before == after || !lines.contains(&number) {
                continue;
            }
            masks.extend(masks_in(after).into_iter().map(|mask| &after[mask]));
            // A credential of several lines has its finding on the first.
            let (earlier, through) =
                [number, number + 1].map(|line| done.findings.partition_point(|it| it.line < line)).into();
            for finding in &done.findings[earlier.min(through.saturating_sub(1))..through] {
                kinds.extend(Some(finding.rule.as_str()).filter(|rule| !kinds.contains(rule)));
            }
        }
        (!kinds.is_empty()).then(|| Exposed { kinds: kinds.join(", "), masks })
    }

    /// Notes that credentials have gone out from `place`, unless that is known.
    pub(super) fn leak(&mut self, place: &str, exposed: Option<Exposed>) {
        let Some(Exposed { kinds, masks }) = exposed else { return };
        let place = self.name(place);
        if self.doors.leaks.is_first(&format!("{place} {masks}")) {
            self.leaks.push(format!("A credential ({kinds}) went to the model unmasked, from {place}. Rotate it."));
        }
    }
}
