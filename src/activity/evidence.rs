//! What a call did to a file, as a diff in which secrets are masked.

use imara_diff::{Algorithm, Hunk, InternedInput};
use serde::{Deserialize, Serialize};

use super::EventError;
use super::error::at_most;
use super::summary::Summarizer;
use crate::limits::{MAX_DIFF_INPUT_BYTES, MAX_SUMMARY_BYTES};
use crate::redact::Redactor;
use crate::text::bounded_text;

/// Unchanged lines on each side of a change, as in `git diff`.
const CONTEXT_LINES: u32 = 3;

/// A file's text before and after a call. A file that is new or deleted has an empty side.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct FileChange {
    /// The file's path.
    pub path: String,
    /// Its text before.
    pub before: String,
    /// Its text after.
    pub after: String,
}

/// The evidence for one file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Diff {
    /// The file's path.
    pub path: String,
    /// Lines added, as `git diff` counts them.
    pub additions: u32,
    /// Lines deleted, likewise.
    pub deletions: u32,
    /// How many of the added lines took the place of a deleted one.
    pub modifications: u32,
    /// Whether the whole body was dropped. A body is never cut in the middle.
    pub is_truncated: bool,
    /// Whether a secret was masked in the body.
    pub is_redacted: bool,
    /// The body.
    pub lines: Vec<DiffLine>,
}

/// One line of a diff.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct DiffLine {
    /// Its part in the diff.
    pub kind: LineKind,
    /// Its text. A line of the file comes without a leading `+`, `-` or space.
    pub text: String,
}

/// A line's part in a diff.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LineKind {
    /// `--- path` or `+++ path`.
    Header,
    /// `@@ -1,2 +1,3 @@`.
    Hunk,
    /// An unchanged line.
    Context,
    /// A line of the new text.
    Addition,
    /// A line of the old text.
    Deletion,
}

/// The evidence for each change, at a cost bounded for all of them together.
pub(super) fn diffs(summarizer: &Summarizer, changes: &[FileChange]) -> Vec<Diff> {
    let mut budget = MAX_DIFF_INPUT_BYTES;
    let diff = |FileChange { path, before, after }: &FileChange| {
        let path = summarizer.line(path);
        match budget.checked_sub(before.len() + after.len()) {
            Some(rest) => {
                budget = rest;
                Diff::between(summarizer.redactor, path, before, after)
            }
            None => Diff::rough(path, before, after),
        }
    };
    changes.iter().map(diff).collect()
}

impl Diff {
    /// Compares the raw texts, so that a changed secret shows as a change, and prints the masked ones.
    ///
    /// Each side is masked whole: a hunk in the middle of a key block holds nothing to know it by.
    pub(crate) fn between(redactor: &Redactor, path: String, before: &str, after: &str) -> Self {
        let input = InternedInput::new(before, after);
        let mut compared = imara_diff::Diff::compute(Algorithm::Myers, &input);
        compared.postprocess_no_heuristic(&input);
        let hunks: Vec<Hunk> = compared.hunks().collect();
        let mut diff = Self { path, ..Self::default() };
        if hunks.is_empty() {
            return diff;
        }
        let masked = [before, after].map(|text| redactor.text(text).text);
        let (old, new) = (Side::new(before, &masked[0]), Side::new(after, &masked[1]));
        for (marker, side) in [("---", before), ("+++", after)] {
            let header = format!("{marker} {}", if side.is_empty() { "/dev/null" } else { &diff.path });
            diff.push(LineKind::Header, &header);
        }
        for near in hunks.chunk_by(|one, next| next.before.start - one.before.end <= 2 * CONTEXT_LINES) {
            diff.push_hunk(near, &old, &new);
        }
        diff
    }

    /// Counts the lines between the first and the last difference, without comparing them.
    fn rough(path: String, before: &str, after: &str) -> Self {
        let same = |(old, new): &(&str, &str)| old == new;
        let (old, new) = (before.lines().count(), after.lines().count());
        let head = before.lines().zip(after.lines()).take_while(same).count();
        let tail = before.lines().rev().zip(after.lines().rev()).take(old.min(new) - head).take_while(same).count();
        let [deletions, additions] = [old, new].map(|lines| u32::try_from(lines - head - tail).unwrap_or(u32::MAX));
        let modifications = additions.min(deletions);
        Self { path, additions, deletions, modifications, is_truncated: true, ..Self::default() }
    }

    /// Prints changes that are so near each other that they share their context.
    fn push_hunk(&mut self, changes: &[Hunk], old: &Side, new: &Side) {
        let (Some(first), Some(last)) = (changes.first(), changes.last()) else { return };
        let lead = first.before.start.min(CONTEXT_LINES);
        let trail = (old.raw.len() as u32).saturating_sub(last.before.end).min(CONTEXT_LINES);
        let span = |start: u32, end: u32| {
            let (start, lines) = (start - lead, end + trail + lead - start);
            format!("{},{lines}", start + u32::from(lines > 0))
        };
        let spans = (span(first.before.start, last.before.end), span(first.after.start, last.after.end));
        self.push(LineKind::Hunk, &format!("@@ -{} +{} @@", spans.0, spans.1));
        let mut next = (first.before.start - lead, first.after.start - lead);
        for Hunk { before, after } in changes {
            self.push_context(old, new, next, before.start - next.0);
            before.clone().for_each(|line| self.push_line(LineKind::Deletion, old, line));
            after.clone().for_each(|line| self.push_line(LineKind::Addition, new, line));
            let (deleted, added) = (before.end - before.start, after.end - after.start);
            self.deletions += deleted;
            self.additions += added;
            self.modifications += deleted.min(added);
            next = (before.end, after.end);
        }
        self.push_context(old, new, next, trail);
    }

    /// An unchanged line may be known as a secret on one side only, when the change is to the line that names it.
    fn push_context(&mut self, old: &Side, new: &Side, (old_start, new_start): (u32, u32), lines: u32) {
        for offset in 0..lines {
            let masked_in_old = old.line(old_start + offset).1;
            let (side, start) = if masked_in_old { (old, old_start) } else { (new, new_start) };
            self.push_line(LineKind::Context, side, start + offset);
        }
    }

    fn push_line(&mut self, kind: LineKind, side: &Side, index: u32) {
        let (text, is_masked) = side.line(index);
        self.is_redacted |= is_masked;
        self.push(kind, text);
    }

    fn push(&mut self, kind: LineKind, text: &str) {
        self.lines.push(DiffLine { kind, text: bounded_text(text, MAX_SUMMARY_BYTES).into_owned() });
    }

    pub(crate) fn drop_body(&mut self) {
        self.is_truncated |= !self.lines.is_empty();
        self.lines = Vec::new();
    }

    pub(super) fn validate(&self) -> Result<(), EventError> {
        at_most("a diff's path", self.path.len(), MAX_SUMMARY_BYTES, "bytes")?;
        self.lines.iter().try_for_each(|line| at_most("a diff line", line.text.len(), MAX_SUMMARY_BYTES, "bytes"))
    }
}

/// One text's lines, raw and masked. Masking keeps the line count.
struct Side<'a> {
    raw: Vec<&'a str>,
    masked: Vec<&'a str>,
}

impl<'a> Side<'a> {
    fn new(raw: &'a str, masked: &'a str) -> Self {
        Self { raw: raw.lines().collect(), masked: masked.lines().collect() }
    }

    /// The line to print, and whether it differs from the raw one.
    fn line(&self, index: u32) -> (&'a str, bool) {
        let masked = self.masked.get(index as usize);
        (masked.copied().unwrap_or_default(), masked != self.raw.get(index as usize))
    }
}
