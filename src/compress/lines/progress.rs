//! Builds and installers: lines that only say that work goes on become a count.

use super::alarm::{self, Alarm};
use super::body;
use super::formats::PROGRESS;
use super::plan::{Fate, Plan};
use super::rows::Rows;

/// With fewer such lines, a text is something else that happens to hold one.
const MIN_LINES: usize = 3;

pub(super) fn is_progress(line: &str) -> bool {
    PROGRESS.find(body(line)).is_some() && !sounds_bad(line)
}

/// A package may be called `libgpg-error`, so only a whole word counts here.
fn sounds_bad(line: &str) -> bool {
    let is_alarm = |word: &str| {
        let word = word.trim_matches(|c: char| c.is_ascii_punctuation());
        word.bytes().all(|byte| byte.is_ascii_alphabetic()) && alarm::of(word) != Alarm::Calm
    };
    alarm::of(line) != Alarm::Calm
        && (line.contains("not found") || line.contains("timed out") || line.split(' ').any(is_alarm))
}

/// Marks progress, and returns whether there was any.
pub(super) fn mark(rows: &Rows, plan: &mut Plan) -> bool {
    let is_open_progress = |plan: &Plan, row: usize| plan.fates[row] == Fate::Open && is_progress(rows.get(row));
    let mut found = (0..rows.len()).filter(|&row| is_open_progress(plan, row));
    let (Some(first), Some(_)) = (found.next(), found.nth(MIN_LINES - 2)) else { return false };
    for row in first..rows.len() {
        if is_open_progress(plan, row) {
            plan.fates[row] = Fate::Progress;
        } else if row > first && plan.fates[row - 1] == Fate::Progress && needs_its_step(rows.get(row)) {
            plan.fates[row - 1] = Fate::Pinned;
        }
    }
    true
}

/// An error that names no place is understood by the step that it follows.
fn needs_its_step(line: &str) -> bool {
    alarm::of(line) == Alarm::Error && super::diagnostics::parse(line).is_none()
}
