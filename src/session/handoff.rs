//! The mailbox between a shell prefix and the hook, which are separate processes.
//!
//! The hook marks a command whose output is read as it comes. The prefix leaves a note on what it did to an output,
//! which the hook for that command's end takes and reports as its own. A prefix knows no call's id and may not know
//! the session, so there is one mailbox for all sessions, and a message is addressed by its command.

use serde::{Deserialize, Serialize};

use super::held::take_state;
use super::memory::push_recent;
use crate::activity::Report;
use crate::compress::{CompressResult, Repeat};
use crate::host::{Link, Need};
use crate::json::read;
use crate::limits::{MAX_DETAIL_BYTES, MAX_EVENT_FINDINGS};
use crate::redact::{Exposure, Redactor, Sighting, masks_in};

/// Where the host keeps it, beside the sessions.
const KEY: &str = "toolweir-handoff";

const VERSION: u32 = 1;

/// Of each kind of message: far more than commands run at once.
const MESSAGES: usize = 64;

/// Only the latest notes keep their originals, which can have 64 KiB each.
const NOTES_WITH_ORIGINALS: usize = 8;

/// A mark that is this old belongs to a call that was denied, or to a process that was killed.
const MARK_MS: u64 = 24 * 3_600_000;

/// A note is taken as soon as its command has ended, or never.
const NOTE_MS: u64 = 60_000;

/// A hook starts a while after the command ended. A note older than its call by more than this is another call's.
const HOOK_DELAY_MS: u64 = 30_000;

/// How much of the output's end identifies it. Its start will not do: a client may put the exit code there.
const ENDING_CHARS: usize = 256;

/// Enough of a hash that no two of a mailbox's texts share one.
const DIGEST_DIGITS: usize = 32;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mailbox {
    version: u32,
    /// The commands in the background, each with the time at which it was marked.
    marks: Vec<(Address, u64)>,
    notes: Vec<Note>,
}

/// Which command a message is about, as digests.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Address {
    session: Option<String>,
    command: String,
}

/// What a shell prefix did to one command's output.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    address: Address,
    at: u64,
    ending: String,
    ending_chars: usize,
    report: Report,
    /// The masked original, if the journal wants it and no alias holds it.
    pub original: Option<String>,
    /// The credentials that were masked.
    #[serde(default)]
    pub secrets: Vec<Sighting>,
    /// The earlier outputs that its markers name.
    #[serde(default)]
    pub repeats: Vec<Repeat>,
    /// How many tokens the command has fetched back among its other output.
    #[serde(default)]
    pub fetched_tokens: Option<usize>,
    /// The command's own.
    #[serde(default)]
    pub exit_code: Option<i32>,
    /// Whether the output shows a mask.
    pub has_mask: bool,
    /// Whether it shows a fixture's value or one of the model's own, which a look at the output alone would mask.
    #[serde(default)]
    pub has_left_any: bool,
    /// Set when it is taken: whether the hook's output is the one that the prefix made.
    #[serde(skip)]
    pub is_what_came: bool,
}

impl Mailbox {
    /// Does `work` on the mailbox while no other job has it. Where the host keeps none, it is empty.
    pub async fn open<T>(link: &Link<'_>, now: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(state) = take_state(link, KEY).await else { return work(&mut Self::default()) };
        let found = read::<Self>(&state).ok().filter(|found| found.version == VERSION);
        let before = found.unwrap_or(Self { version: VERSION, ..Self::default() });
        let mut mailbox = before.clone();
        mailbox.marks.retain(|(_, at)| now.saturating_sub(*at) <= MARK_MS);
        mailbox.notes.retain(|note| now.saturating_sub(note.at) <= NOTE_MS);
        let value = work(&mut mailbox);
        let state = (mailbox != before).then(|| serde_json::to_string(&mailbox).unwrap_or_default());
        link.ask(Need::ReturnState { key: KEY.into(), state }).await;
        value
    }

    pub fn set_background(&mut self, address: Address, is_in_background: bool, now: u64) {
        if is_in_background {
            push_recent(&mut self.marks, (address, now), MESSAGES);
        } else {
            self.marks.retain(|(marked, _)| !marked.is_same_command(&address));
        }
    }

    /// Whether the command is marked. Its mark goes.
    pub fn take_background(&mut self, address: &Address) -> bool {
        let marked = self.marks.iter().position(|(marked, _)| marked.is_same_command(address));
        marked.map(|at| self.marks.remove(at)).is_some()
    }

    pub fn leave_note(&mut self, note: Note) {
        push_recent(&mut self.notes, note, MESSAGES);
        let with_originals = self.notes.iter_mut().rev().filter(|note| note.original.is_some());
        with_originals.skip(NOTES_WITH_ORIGINALS).for_each(|note| note.original = None);
    }

    /// Takes the note for a command that `began` then and has printed `output`.
    ///
    /// The command or the output's end has to be the same, and both are better. A client may rewrite a command before
    /// it runs, or cut its output afterwards.
    pub fn take_note(&mut self, address: &Address, output: &str, began: u64) -> Option<Note> {
        let fit = |note: &Note| {
            let is_near = note.address.could_share_session(address) && began.saturating_sub(note.at) <= HOOK_DELAY_MS;
            let same_ending = note.ending_chars > 0 && digest(&ending(output, note.ending_chars)) == note.ending;
            (is_near && same_ending, is_near && note.address.command == address.command)
        };
        // Of several that fit as well, the last that is looked at wins, and that is the oldest.
        let (at, best) = self.notes.iter().map(fit).enumerate().rev().max_by_key(|(_, fit)| *fit)?;
        (best != (false, false)).then(|| Note { is_what_came: best.0, ..self.notes.remove(at) })
    }
}

impl Address {
    pub fn new(redactor: &Redactor, session: Option<&str>, command: &str) -> Self {
        let (command, session) = (command.trim(), session.filter(|id| !id.is_empty()));
        // Masked first, since a weak password could be guessed from its digest.
        let start = redactor.bounded(command, MAX_DETAIL_BYTES);
        Self { session: session.map(digest), command: digest(&format!("{} {start}", command.len())) }
    }

    fn could_share_session(&self, other: &Self) -> bool {
        self.session.as_ref().zip(other.session.as_ref()).is_none_or(|(one, other)| one == other)
    }

    fn is_same_command(&self, other: &Self) -> bool {
        self.command == other.command && self.could_share_session(other)
    }
}

impl Note {
    /// The note for `result`. `sent_tokens` is what the client would have sent without the prefix.
    pub fn new(
        address: Address,
        result: &CompressResult,
        sent_tokens: usize,
        original: Option<String>,
        now: u64,
    ) -> Self {
        let ending = ending(&result.compressed, ENDING_CHARS);
        Self {
            address,
            at: now,
            ending_chars: ending.chars().count(),
            ending: digest(&ending),
            report: Report { tokens_before: sent_tokens.try_into().unwrap_or(u32::MAX), ..result.into() },
            original,
            secrets: Sighting::all(&result.redactions, Exposure::Masked),
            repeats: Vec::new(),
            fetched_tokens: None,
            exit_code: None,
            has_mask: !masks_in(&result.compressed).is_empty(),
            has_left_any: false,
            is_what_came: false,
        }
    }

    pub fn save_nothing(&mut self) {
        self.report.tokens_after = self.report.tokens_before;
    }

    /// The prefix's report, with whatever the hook went on to mask or save.
    pub fn merged(&self, hook: Option<Report>) -> Report {
        let mut report = self.report.clone();
        if let Some(hook) = hook {
            report.tokens_after =
                report.tokens_after.saturating_add(hook.tokens_after).saturating_sub(hook.tokens_before);
            report.alias = report.alias.or(hook.alias);
            report.lossless &= hook.lossless;
            report.masks = report.masks.saturating_add(hook.masks);
            report.findings.extend(hook.findings);
            report.findings.truncate(MAX_EVENT_FINDINGS);
        }
        report
    }
}

/// The last characters, backwards and without the white space, which a client trims.
fn ending(text: &str, chars: usize) -> String {
    text.chars().rev().filter(|c| !c.is_whitespace()).take(chars.min(ENDING_CHARS)).collect()
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..DIGEST_DIGITS].into()
}
