//! Carries the savings of a shell prefix to the call that they belong to.
//!
//! The prefix compresses a command's output before any hook sees it, and knows no `tool_use_id`. So it records no call
//! of its own. It leaves a note, which the hook for that command's end takes and reports as its own.

use serde::{Deserialize, Serialize};

use super::direct::unstored_original;
use super::{DirectCall, Keep, claude};
use crate::activity::Report;
use crate::hook::HookOutcome;
use crate::json::read;
use crate::limits::{MAX_DETAIL_BYTES, MAX_EVENT_FINDINGS};
use crate::redact::Redactor;

const VERSION: u32 = 1;

/// How much of the output's end identifies it. Its start will not do: the client puts the exit code there.
const ENDING_CHARS: usize = 256;

/// A hook starts a while after the command ended. A note older than its call by more than this is another call's.
const HOOK_DELAY_MS: u64 = 30_000;

/// What a shell prefix did to one command's output.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Filtered {
    v: u32,
    at: u64,
    command: String,
    ending: String,
    ending_chars: usize,
    report: Report,
    original: Option<String>,
}

impl Filtered {
    /// The note for `call`, whose `original_tokens` should count only what the host would have sent.
    pub fn new(redactor: &Redactor, call: &DirectCall, keep: Keep, now: u64) -> Self {
        let ending = ending(&call.result.compressed, ENDING_CHARS);
        Self {
            v: VERSION,
            at: now,
            command: command_digest(redactor, call.command.unwrap_or_default()),
            ending_chars: ending.chars().count(),
            ending: digest(&ending),
            report: call.result.into(),
            original: unstored_original(redactor, call.result, if keep == Keep::Full { call.input } else { "" }),
        }
    }

    /// Reads what [`Filtered::to_json`] wrote.
    pub fn parse(json: &str) -> Option<Self> {
        read(json).ok().filter(|note: &Self| note.v == VERSION)
    }

    /// The note as JSON text.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// How well the note fits the call that `hook` ends: 0 for not at all. The best fit should be taken, once.
    ///
    /// Either sign is enough, since the client may rewrite a command before it runs, or cut its output afterwards.
    pub fn fit(&self, redactor: &Redactor, hook: &HookOutcome, now: u64) -> u8 {
        let event = &hook.event;
        let began = now.saturating_sub(claude::duration(event));
        let Some(command) = event.input_text("command") else { return 0 };
        if !claude::ends_command(event) || self.at.saturating_add(HOOK_DELAY_MS) < began {
            return 0;
        }
        let output = event.text("error").or_else(|| event.response()?.get("stdout")?.text()).unwrap_or_default();
        let same_ending = self.ending_chars > 0 && digest(&ending(&output, self.ending_chars)) == self.ending;
        2 * u8::from(same_ending) + u8::from(command_digest(redactor, &command) == self.command)
    }

    /// The prefix's report and original, with whatever the hook went on to mask or save.
    pub(super) fn merged(self, hook: Option<Report>) -> (Report, Option<String>) {
        let mut report = self.report;
        if let Some(hook) = hook {
            report.tokens_after =
                report.tokens_after.saturating_add(hook.tokens_after).saturating_sub(hook.tokens_before);
            report.alias = report.alias.or(hook.alias);
            report.lossless &= hook.lossless;
            report.masks = report.masks.saturating_add(hook.masks);
            report.findings.extend(hook.findings);
            report.findings.truncate(MAX_EVENT_FINDINGS);
        }
        (report, self.original)
    }
}

/// The last characters, backwards and without the white space, which the client trims.
fn ending(text: &str, chars: usize) -> String {
    text.chars().rev().filter(|c| !c.is_whitespace()).take(chars).collect()
}

fn command_digest(redactor: &Redactor, command: &str) -> String {
    digest(&redactor.bounded(command.trim(), MAX_DETAIL_BYTES))
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex().as_str().into()
}
