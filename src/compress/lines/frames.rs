//! Stack traces: the user's own frames stay, and so does the frame that threw.

use super::formats::LIBRARY_FRAMES;
use super::pattern::matches_any;
use super::plan::{Fate, Plan};
use super::rows::{TextRows, indent};

/// A frame as its language prints it.
struct Frame {
    rows: usize,
    /// The row that names its file.
    place: usize,
    /// Python prints the frame that threw last, and the others print it first.
    innermost_last: bool,
}

/// Whether a line without its indentation is the frame of a stack trace.
pub(super) fn is_frame(line: &str) -> bool {
    const FRAMES: &[&str] = &["at *(*", "at *:~*", "File \"*\", line ~*", "from *:~:in *", "# *:~:in *", "❯ *:~:~"];
    matches_any(FRAMES, line)
}

fn frame_at(rows: &TextRows, row: usize) -> Option<Frame> {
    let (line, next) = (rows.get(row), rows.get(row + 1));
    let text = line.trim_ascii();
    let frame = |rows, place, innermost_last| Some(Frame { rows, place, innermost_last });
    if next.starts_with('\t') && text.ends_with(|c: char| c == ')' || c.is_ascii_digit()) {
        // Go: the call, and then its place.
        if matches_any(&[" *.go:~", " *.go:~ +0x*"], next) {
            return frame(2, row + 1, false);
        }
    }
    let with_source = || {
        let source = (row + 1..rows.len()).take_while(|&below| indent(rows.get(below)) > indent(line)).take(4);
        frame(1 + source.count(), row, true)
    };
    if indent(line) == 0 {
        // pytest's short form, and a step in the instantiation of a C++ template.
        let is_place = line.split(' ').next().is_some_and(|place| place.ends_with(':'));
        match is_place {
            true if matches_any(&["*.py:~: in *"], line) => with_source(),
            true if matches_any(&["/*:~: required from *"], line) => frame(1, row, false),
            _ => None,
        }
    } else if matches_any(&["~: *"], text) && next.trim_ascii_start().starts_with("at ") {
        frame(2, row + 1, false)
    } else if !is_frame(text) {
        // Node's test runner prints frames without `at`.
        matches_any(&["* (node:*:~)", "node:*:~"], text).then(|| frame(1, row, false))?
    } else if text.starts_with("File") {
        with_source()
    } else {
        frame(1, row, false)
    }
}

/// pytest lists the arguments and the whole function above a frame's place. Of a library's, only the lines that it
/// points at stay, and the values that are more than an address.
fn mark_listing(rows: &TextRows, plan: &mut Plan, place: usize) {
    let line = rows.get(place);
    if plan.fates[place] != Fate::Failure
        || indent(line) > 0
        || !matches_any(&["*.py:~: *"], line)
        || line.contains(": in ")
        || line.starts_with(['E', '>'])
        || !is_library(line)
    {
        return;
    }
    let is_value =
        |line: &str| matches_any(&[" = *"], line.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'));
    let is_listed = |line: &str| line.is_empty() || matches_any(&[" *", "> *", "E", "E *"], line) || is_value(line);
    for row in (0..place).rev().take_while(|&row| is_listed(rows.get(row))) {
        let line = rows.get(row);
        let is_address = || is_value(line) && matches_any(&["* = <* object at 0x*>"], line) && !line.contains(", ");
        if plan.fates[row] == Fate::Failure && (line.starts_with(' ') || is_address()) {
            plan.fates[row] = Fate::Excerpt;
        }
    }
}

/// Whether a Python program has ended in an exception, or printed one.
pub(super) fn has_traceback(rows: &TextRows) -> bool {
    (0..rows.len())
        .any(|row| rows.get(row) == "Traceback (most recent call last):" && rows.get(row + 1).starts_with("  File \""))
}

pub(super) fn is_library(place: &str) -> bool {
    LIBRARY_FRAMES.iter().any(|library| place.contains(library))
}

/// Marks the frames of runtimes, frameworks and dependencies.
pub(super) fn mark(rows: &TextRows, plan: &mut Plan) {
    let mut follows_frame = false;
    let mut row = 0;
    while row < rows.len() {
        let is_free = matches!(plan.fates[row], Fate::Open | Fate::Failure);
        let Some(frame) = is_free.then(|| frame_at(rows, row)).flatten() else {
            mark_listing(rows, plan, row);
            (row, follows_frame) = (row + 1, false);
            continue;
        };
        let end = row + frame.rows;
        let threw = if frame.innermost_last { frame_at(rows, end).is_none() } else { !follows_frame };
        if !threw && is_library(rows.get(frame.place)) {
            plan.fates[row] = Fate::Frame;
            plan.fates[row + 1..end].fill(Fate::Filler);
        }
        (row, follows_frame) = (end, true);
    }
}
