//! Turns the masks in an edit back into the values that they stand for, if those are in the same file now.

use std::collections::BTreeSet;

use crate::agent::{Change, FileEdit, Hunk, Replacement};
use crate::json::{Node, quote};
use crate::redact::{Credential, Redactor, tags_in};

/// An edit's texts lie no deeper in its arguments.
const MAX_DEPTH: usize = 8;

/// Each restored value is searched for twice. Past this many, the rest are taken to fare as those did.
const MAX_SEARCHES: usize = 64;

/// Why an edit's masks cannot be turned back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    /// The file has no value with that tag.
    Elsewhere,
    /// It has, but the session does not remember showing it.
    NotShown,
    /// It has several, or one that cannot be written as it was read.
    Unclear,
    /// The text to replace is not in the file, and the tool's error could quote it.
    NoMatch,
    /// The value would no longer be recognised where it is put.
    Exposed,
}

pub(super) struct Restorer<'f> {
    redactor: &'f Redactor,
    file: &'f str,
    credentials: Vec<Credential<'f>>,
    /// The file's own lines that spell out a mask with a tag.
    literal_lines: BTreeSet<&'f str>,
    /// Whether the texts go into a notebook's cell, and so will be escaped.
    is_for_cell: bool,
    restored: BTreeSet<String>,
}

impl<'f> Restorer<'f> {
    /// `file` is empty if it is new or out of reach.
    pub fn new(redactor: &'f Redactor, file: &'f str, edit: &FileEdit) -> Self {
        let mut literal_lines = BTreeSet::new();
        literal_lines.extend(file.lines().filter(|line| !tags_in(line).is_empty()));
        Self {
            redactor,
            file,
            credentials: redactor.credentials_in(file),
            literal_lines,
            is_for_cell: matches!(edit, FileEdit::Cell { .. }),
            restored: BTreeSet::new(),
        }
    }

    /// What `edit` makes of the file once its masks are turned back.
    pub fn change(&mut self, edit: &FileEdit, max_bytes: usize) -> Result<Change, Obstacle> {
        let restored = match edit {
            FileEdit::Write(text) => FileEdit::Write(self.text(text)?),
            FileEdit::Cell { id, index, source } => {
                FileEdit::Cell { id: id.clone(), index: *index, source: self.text(source)? }
            }
            FileEdit::Replace(replacements) => {
                let mut restored = Vec::new();
                for Replacement { old, new, everywhere } in replacements {
                    restored.push(Replacement { old: self.text(old)?, new: self.text(new)?, everywhere: *everywhere });
                }
                FileEdit::Replace(restored)
            }
            FileEdit::Patch(hunks) => {
                let mut restored = Vec::new();
                for Hunk { old, new, is_at_end } in hunks {
                    restored.push(Hunk { old: self.text(old)?, new: self.text(new)?, is_at_end: *is_at_end });
                }
                // Each line of a patch needs its sign.
                if self.restored.iter().any(|value| value.contains('\n')) {
                    return Err(Obstacle::Unclear);
                }
                FileEdit::Patch(restored)
            }
        };
        let change = restored.replay(self.file.into(), max_bytes);
        if !self.has_restored() {
            return Ok(change);
        }
        if !change.is_exact {
            return Err(Obstacle::NoMatch);
        }
        // A value may stand in the open for what else it is, as `postgres` does, but not more often than it did.
        let [before, after] = [&change.before, &change.after].map(|text| self.redactor.text(text.as_str()).text);
        let typed = edit.new_texts().concat();
        let is_exposed = |value: &String| {
            let in_the_open = |text: &str| text.matches(value.as_str()).count();
            let elsewhere =
                if matches!(edit, FileEdit::Replace(_) | FileEdit::Patch(_)) { in_the_open(&before) } else { 0 };
            in_the_open(&after) > in_the_open(&typed) + elsewhere
        };
        if self.restored.iter().take(MAX_SEARCHES).any(is_exposed) { Err(Obstacle::Exposed) } else { Ok(change) }
    }

    pub fn has_restored(&self) -> bool {
        !self.restored.is_empty()
    }

    /// The JSON text `arguments`, with the masks in its strings turned back.
    pub fn arguments(&mut self, arguments: Node, depth: usize) -> Result<String, Obstacle> {
        if let Some(text) = arguments.text().filter(|text| !tags_in(text).is_empty()) {
            return Ok(quote(&self.text(&text)?));
        }
        let (mut json, mut copied) = (String::new(), 0);
        for child in arguments.children().into_iter().filter(|_| depth < MAX_DEPTH) {
            let range = child.range_in(arguments.0);
            json.extend([&arguments.0[copied..range.start], &self.arguments(child, depth + 1)?]);
            copied = range.end;
        }
        Ok(json + &arguments.0[copied..])
    }

    fn text(&mut self, text: &str) -> Result<String, Obstacle> {
        let mut out = String::new();
        for line in text.split_inclusive('\n') {
            let is_literal = self.literal_lines.contains(line.trim_end_matches(['\r', '\n']));
            let mut copied = 0;
            for (inside, tag) in tags_in(line).into_iter().filter(|_| !is_literal) {
                let is_between = |open: &str, close: &str| {
                    line[copied..inside.start].ends_with(open) && line[inside.end..].starts_with(close)
                };
                let found = if is_between("[", "]") { self.value_of(tag) } else { Err(Obstacle::Elsewhere) };
                let (value, is_number) = match found {
                    Err(Obstacle::Elsewhere) if self.file.contains(&line[inside.clone()]) => continue,
                    found => found?,
                };
                let margin = if is_number && is_between("\"[", "]\"") { 2 } else { 1 };
                out.extend([&line[copied..inside.start - margin], &value]);
                copied = inside.end + margin;
                self.restored.insert(value);
            }
            out.push_str(&line[copied..]);
        }
        Ok(out)
    }

    /// The one value that `tag` stands for, and whether it is a number.
    fn value_of(&self, tag: u16) -> Result<(String, bool), Obstacle> {
        let mut fitting = self.credentials.iter().filter(|credential| credential.tag == tag);
        let first = fitting.clone().next_back().ok_or(Obstacle::Elsewhere)?;
        let is_number = fitting.clone().all(|other| other.is_number);
        // U+FFFD stands for a byte that was not text.
        if fitting.any(|other| other.value != first.value) || first.value.contains('\u{fffd}') {
            return Err(Obstacle::Unclear);
        }
        let value = if self.is_for_cell { &first.value } else { first.spelling };
        if first.was_shown { Ok((value.into(), is_number)) } else { Err(Obstacle::NotShown) }
    }
}
