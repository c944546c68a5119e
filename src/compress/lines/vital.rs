//! The rows that stay however often they have been shown: each failure's name and error, the summary, and in a diff the
//! names of files and the place of whatever is new.

use super::alarm::{self, Alarm};
use super::diagnostics::{self, Severity};
use super::formats::Role;
use super::pattern::matches_any;
use super::rows::{TextRows, indent};
use super::sign::{self, Sign};
use super::{frames, pytest, repeats, runs};

/// A failure's message is in words of the test's own choosing, so this many rows under its name stay, not counting frames
/// and source. A longer one, such as the comparison of two long values, is known again by its start.
const MESSAGE_ROWS: usize = 8;

/// Lines that sound like errors, and only frame them.
const SCAFFOLDING: &[&str] = &[
    "Traceback (most recent call last):",
    "During handling of the above exception*",
    "The above exception was the direct cause*",
    "=* FAILURES =*=",
    "=* ERRORS =*=",
    "=* short test summary info =*=",
    "ImportError while importing test module *",
    "!!* *!",
    "* = <*",
    "*: *Warning: *",
];

/// Whether each row has to stay. `is_new` says which are shown for the first time.
pub(super) fn rows(rows: &TextRows, is_new: &dyn Fn(usize) -> bool) -> Vec<bool> {
    let mut stays = vec![false; rows.len()];
    let (listings, mut reader) = (pytest::listings(rows), Reader::default());
    let (mut hunk, mut in_diff) = (None, false);
    for row in (0..rows.len()).filter(|&row| !rows.is_blank(row)) {
        let line = rows.get(row);
        if matches_any(&["diff -*", "@@ -~*"], line) {
            (in_diff, hunk) = (true, line.starts_with('@').then_some(row));
            stays[row] = hunk.is_none();
            continue;
        }
        in_diff &= hunk.is_none() || line.starts_with([' ', '+', '-', '\\']);
        if in_diff {
            hunk.filter(|_| is_new(row) && !line.starts_with(' ')).into_iter().for_each(|header| stays[header] = true);
        } else if listings[row] {
            stays[row] = line.starts_with('>') && (1..=2).any(|below| pytest::is_message(rows.get(row + below)));
        } else {
            stays[row] = reader.is_vital(line);
        }
    }
    stays
}

/// Where a reader of a run is.
#[derive(Default)]
struct Reader {
    /// How many more rows may be a failure's message.
    owed: usize,
    /// Whether an error has yet to say where it was raised.
    awaits_place: bool,
    /// How many rows of a message pytest has just printed.
    message_rows: usize,
    /// The indentation of the Python frame whose source is being read.
    frame_indent: Option<usize>,
}

impl Reader {
    fn is_vital(&mut self, line: &str) -> bool {
        let text = line.trim_ascii();
        // The source under a Python frame may hold any word. What follows the last frame is the error, whatever it says.
        let follows_frame = self.frame_indent.is_some();
        self.frame_indent = self.frame_indent.filter(|&depth| indent(line) > depth);
        if self.frame_indent.is_some() || is_excerpt(text) {
            return self.frame_indent.is_none() && text.starts_with('>');
        }
        let message_rows = std::mem::take(&mut self.message_rows);
        if pytest::is_message(line) || pytest::is_title(line) {
            *self = Self { message_rows: if line.starts_with('E') { message_rows + 1 } else { 0 }, ..Self::default() };
            return message_rows < MESSAGE_ROWS;
        }
        if text.starts_with("File \"") || pytest::is_place(line) {
            let has_source = text.starts_with("File") || line.contains(": in ");
            *self = Self { frame_indent: has_source.then_some(indent(line)), ..Self::default() };
            return message_rows > 0 && !has_source;
        }
        if frames::is_frame(text) || text.starts_with("--> ") {
            return !frames::is_library(text) && std::mem::take(&mut self.awaits_place);
        }
        if matches_any(SCAFFOLDING, text) || !text.contains(char::is_alphanumeric) {
            return false;
        }
        let is_owed = self.owed > 0;
        self.owed = self.owed.saturating_sub(1);
        self.judge(line).unwrap_or_else(|| {
            is_owed || follows_frame || alarm::of(line) == Alarm::Error || repeats::tells_outcome(line)
        })
    }

    /// Whether a line is vital by what it says, unless that says nothing.
    fn judge(&mut self, line: &str) -> Option<bool> {
        let text = line.trim_ascii();
        let is_warning = diagnostics::parse(text).is_some_and(|found| found.severity == Severity::Warning);
        let (owed, is_vital) = match (sign::of(line), runs::role(line)) {
            // pytest lists the names of failures apart from their reports.
            (Sign::Title, _) if text.contains(".py::") => (0, true),
            (Sign::Title, _) | (_, Some(Role::Failures)) => (MESSAGE_ROWS, true),
            (_, Some(Role::Summary | Role::Package)) => (0, true),
            (Sign::Fresh, _) => (0, false),
            _ if is_warning || text.starts_with("warning") => (0, false),
            _ if matches_any(&["Failure: *", "Error: *(*)*"], text) => (MESSAGE_ROWS, true),
            (sign, _) if sign >= Sign::Mention => (self.owed.max(text.ends_with(':').into()), true),
            // Go prints a test's complaints above its verdict.
            _ if diagnostics::is_head(line) || matches_any(&["*_test.go:~: *"], text) => (self.owed, true),
            _ => return None,
        };
        (self.owed, self.awaits_place) = (owed, is_vital);
        Some(is_vital)
    }
}

/// Source in a gutter, as compilers and JavaScript's runners show it.
fn is_excerpt(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_ascii_digit() || " >".contains(c)).starts_with('|')
}
