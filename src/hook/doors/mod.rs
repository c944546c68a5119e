//! The ways to the model that lead past a result: closes those that a reply can close, and finds what went through.

mod files;
mod leaks;

use std::ops::RangeInclusive;

use crate::agent::{Decision, Event, EventKind, Reach, Reply, SideDoors, Tool};
use crate::host::{Answer, Link, Need};
use crate::journal::Record;
use crate::limits::MAX_SUMMARY_BYTES;
use crate::masks::{Masking, absolute};
use crate::redact::Sighting;
use crate::session::Doors;

/// More files than a person names in a prompt. Any others are left to the search of the transcript.
const MAX_MENTIONS: usize = 64;

const ALL: RangeInclusive<usize> = 1..=usize::MAX;

/// Watches one event of a session that is remembered.
pub(super) struct Doorkeeper<'a> {
    pub masking: &'a Masking,
    pub link: &'a Link<'static>,
    pub client: &'a dyn SideDoors,
    pub event: &'a Event,
    pub doors: &'a mut Doors,
    pub passed: Passed,
}

/// The credentials that were found at a side door.
#[derive(Default)]
pub(super) struct Passed {
    /// The records of those that went out.
    pub leaks: Vec<Record>,
    /// What the user has to be told of them.
    pub news: Vec<String>,
    /// Those in a call's error that the client will mask, or that the model may see.
    pub secrets: Vec<Sighting>,
}

impl Doorkeeper<'_> {
    /// What has to become of a prompt, a call, or the client's wish to watch a file.
    pub async fn look(&mut self) -> Reply {
        let mut reply = Reply::default();
        match &self.event.kind {
            EventKind::Reach(reach) => self.doors.reach = *reach,
            EventKind::SessionEnd => self.doors.reach = Reach::Nothing,
            EventKind::Prompt { text: Some(text), is_notification: true } => {
                self.leak_again("the result of a background task", self.exposed("", text, ALL));
            }
            EventKind::Prompt { text: Some(text), .. } => reply.decision = self.prompt(text).await,
            EventKind::Watch { path } if self.must_not_watch(path).await => {
                reply.decision = Decision::Deny("it may hold a credential".into());
            }
            EventKind::Reading(call) => reply = self.before_read(call).await,
            EventKind::CallStart(call) if call.tool == Tool::Read => reply = self.before_read(call).await,
            EventKind::CallStart(call) => reply.decision = self.before_change(call),
            EventKind::CallEnd(call, result) if !result.is_replaceable => self.failed(call, result),
            EventKind::CallEnd(call, _) if call.tool == Tool::Edit && self.client.watches_edits() => {
                reply.for_model.extend(self.edited(call).await);
            }
            _ => {}
        }
        self.search_transcripts().await;
        reply
    }

    /// Holds a prompt back, once, if it names a file whose credentials would go out as they are.
    async fn prompt(&mut self, text: &str) -> Decision {
        let most = if self.doors.reach == Reach::Attachments { 0 } else { MAX_MENTIONS };
        let mut files = Vec::new();
        for mention in self.client.mentions(self.event).into_iter().take(most) {
            let path = absolute(&mention.path, self.event.cwd.as_deref());
            let Some(file) = self.read(&path).await else { continue };
            files.extend(self.exposed_in(&path, &file, mention.lines).map(|it| (mention.written, path, it)));
        }
        let masked = (!files.is_empty()).then(|| self.masking.kept.redactor().text(text).text);
        if self.doors.holds_back(masked.as_deref()) {
            let names: Vec<_> =
                files.iter().map(|(name, _, it)| format!("@{} ({})", self.name(name), it.kinds())).collect();
            return Decision::Deny(format!(
                "toolweir held this prompt back: it would send credentials unmasked, in {}. Name the file without the \
                 @, and the model reads it masked. Or send the same prompt again to let it through.",
                names.join(", ")
            ));
        }
        for (_, path, exposed) in files {
            self.leak(&path, Some(exposed));
        }
        self.leak_again("your prompt", self.exposed("", text, ALL));
        Decision::Leave
    }

    async fn read(&self, path: &str) -> Option<String> {
        match self.link.ask(Need::ReadFile(absolute(path, self.event.cwd.as_deref()))).await {
            Answer::Text(text) => Some(text),
            Answer::Ends(ends) => Some(ends.head),
            _ => None,
        }
    }

    fn name(&self, name: &str) -> String {
        self.masking.kept.redactor().bounded(name, MAX_SUMMARY_BYTES)
    }
}
