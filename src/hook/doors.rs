//! The ways to the model that lead past a result: closes those that a reply can close, and finds what went through.

use std::ops::RangeInclusive;

use crate::agent::{Attached, Call, CallResult, Decision, Dialect, Event, EventKind, Reach, Tool};
use crate::host::{Answer, Link, Need};
use crate::limits::MAX_SUMMARY_BYTES;
use crate::masks::{Masking, absolute};
use crate::redact::masks_in;
use crate::session::Doors;

/// More files than a person names in a prompt. Any others are left to the search of the transcript.
const MAX_MENTIONS: usize = 64;

/// A file with one of these in its name may be given a credential at any time.
const TELLING_NAMES: [&str; 4] = [".env", "secret", "credential", "npmrc"];

const ALL: RangeInclusive<usize> = 1..=usize::MAX;

/// Watches one event of a session that is remembered.
pub(super) struct Doorkeeper<'a> {
    pub masking: &'a Masking,
    pub link: &'a Link<'static>,
    pub dialect: &'a dyn Dialect,
    pub event: &'a Event,
    pub doors: &'a mut Doors,
    /// What the user has to be told, and the journal.
    pub leaks: Vec<String>,
}

/// The credentials in a text.
struct Exposed {
    /// The rules that found them, as a list for a person.
    kinds: String,
    /// Their masks, which tell them from others.
    masks: String,
}

impl Doorkeeper<'_> {
    /// A refusal of the prompt, or of the client's wish to watch a file.
    pub async fn look(&mut self) -> Option<Decision> {
        let mut refusal = None;
        match &self.event.kind {
            EventKind::Reach(reach) => self.doors.reach = *reach,
            EventKind::SessionEnd => self.doors.reach = Reach::Nothing,
            EventKind::Prompt { text: Some(text), is_notification } => {
                refusal = self.prompt(text, *is_notification).await
            }
            EventKind::Watch { path } if self.may_hold_credential(path).await => refusal = Some(String::new()),
            EventKind::CallEnd(call, result) if self.doors.reach == Reach::Nothing => self.ended(call, result).await,
            _ => {}
        }
        // A transcript is long, so it is read in the middle of a turn only when there is cause to.
        let is_due = match self.event.kind {
            EventKind::TurnEnd { .. } => true,
            EventKind::Prompt { .. } => self.doors.reach < Reach::Attachments,
            EventKind::CallStart(_) => self.doors.is_watching,
            _ => false,
        };
        if is_due {
            self.search_transcript().await;
        }
        refusal.map(Decision::Deny)
    }

    /// The reason to hold a prompt back, once: it names a file whose credentials would be attached as they are.
    async fn prompt(&mut self, text: &str, is_notification: bool) -> Option<String> {
        let mut files = Vec::new();
        if self.doors.reach < Reach::Attachments && !is_notification {
            for mention in self.dialect.mentions(self.event).into_iter().take(MAX_MENTIONS) {
                let path = absolute(&mention.path, self.event.cwd.as_deref());
                let Some(file) = self.read(&path).await else { continue };
                self.masking.shown.redactor().study(&file, self.masking.standing(&path, self.event.cwd.as_deref()));
                files.extend(self.exposed("", &file, mention.lines).map(|exposed| (mention.written, path, exposed)));
            }
        }
        let masked = (!files.is_empty()).then(|| self.masking.kept.redactor().text(text).text);
        if !is_notification && self.doors.holds_back(masked.as_deref()) {
            let names: Vec<_> =
                files.iter().map(|(name, _, it)| format!("@{} ({})", self.name(name), it.kinds)).collect();
            return Some(format!(
                "toolweir held this prompt back: it would send credentials to the model unmasked, in {}. Name the file \
                 without the @, and the model reads it masked. Or send the same prompt again to let it through.",
                names.join(", ")
            ));
        }
        files.into_iter().for_each(|(_, path, exposed)| self.leak(&path, Some(exposed)));
        let place = if is_notification { "the result of a background task" } else { "your prompt" };
        self.leak(place, self.exposed("", text, ALL));
        None
    }

    /// A call has ended, and only hooks stand between it and the model.
    async fn ended(&mut self, call: &Call, result: &CallResult) {
        if !result.is_replaceable {
            let place = format!("the error of {}", call.name.as_deref().unwrap_or("a call"));
            for text in result.outputs.iter().flat_map(|output| &output.content.texts) {
                self.leak(&place, self.exposed(call.command.as_deref().unwrap_or_default(), text, ALL));
            }
        } else if let Some(path) = call.path.as_ref().filter(|_| call.tool == Tool::Edit && !self.doors.is_watching) {
            self.doors.is_watching = self.may_hold_credential(path).await;
        }
    }

    /// Whether a file has a credential, or a place for one: a user often fills in what the model has left open.
    async fn may_hold_credential(&self, path: &str) -> bool {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
        if TELLING_NAMES.iter().any(|word| name.contains(word)) {
            return true;
        }
        let file = self.read(&absolute(path, self.event.cwd.as_deref())).await;
        file.is_some_and(|file| !self.masking.kept.redactor().explain(&file).is_empty())
    }

    /// Goes through what the client has attached since the last search.
    async fn search_transcript(&mut self) {
        let Some(path) = &self.event.transcript else { return };
        let (text, size) = match self.link.ask(Need::ReadFile(path.clone())).await {
            Answer::Text(text) => (text, 0),
            Answer::Ends(ends) => (ends.tail, ends.size),
            _ => return,
        };
        let start = size.saturating_sub(text.len() as u64);
        let known = usize::try_from(self.doors.searched.saturating_sub(start)).ok().and_then(|known| text.get(known..));
        // The last row may still be on its way to the disk.
        let end = text.rfind('\n').map_or(0, |at| at + 1);
        for Attached { path, text } in known.unwrap_or(&text).lines().filter_map(|row| self.dialect.attached(row)) {
            self.leak(path.as_deref().unwrap_or("a text that the client attached"), self.exposed("", &text, ALL));
        }
        self.doors.searched = start + end as u64;
    }

    async fn read(&self, path: &str) -> Option<String> {
        match self.link.ask(Need::ReadFile(path.into())).await {
            Answer::Text(text) => Some(text),
            Answer::Ends(ends) => Some(ends.head),
            _ => None,
        }
    }

    /// What would be masked on these `lines` of a text, which `command` printed.
    fn exposed(&self, command: &str, text: &str, lines: RangeInclusive<usize>) -> Option<Exposed> {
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
    fn leak(&mut self, place: &str, exposed: Option<Exposed>) {
        let Some(Exposed { kinds, masks }) = exposed else { return };
        let place = self.name(place);
        if self.doors.leaks.is_first(&format!("{place} {masks}")) {
            self.leaks.push(format!("A credential ({kinds}) went to the model unmasked, from {place}. Rotate it."));
        }
    }

    fn name(&self, name: &str) -> String {
        self.masking.kept.redactor().bounded(name, MAX_SUMMARY_BYTES)
    }
}
