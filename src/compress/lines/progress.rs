//! Builds and installers: lines that only say that work goes on become a count.

use super::alarm::{self, Alarm};
use super::body;
use super::formats::{Last, PROGRESS};
use super::plan::{Fate, Plan};
use super::rows::TextRows;

/// With fewer such lines, a text is something else that happens to hold one.
const MIN_LINES: usize = 3;

pub(super) fn is_progress(line: &str) -> bool {
    sort_of(line).is_some()
}

fn sort_of(line: &str) -> Option<Last> {
    // What is left of a tqdm bar is the result of its job, whatever the job is called.
    PROGRESS.find(body(line)).map(|found| found.meaning).filter(|_| !sounds_bad(line) && !line.contains("%|"))
}

/// A package may be called `libgpg-error`, so only a whole word counts here.
pub(crate) fn sounds_bad(line: &str) -> bool {
    let is_alarm = |word: &str| {
        let word = word.trim_matches(|c: char| c.is_ascii_punctuation());
        word.bytes().all(|byte| byte.is_ascii_alphabetic()) && alarm::of(word) != Alarm::Calm
    };
    alarm::of(line) != Alarm::Calm
        && (line.contains("not found") || line.contains("timed out") || line.split(' ').any(is_alarm))
}

/// Marks progress, and returns whether there was any.
pub(super) fn mark(rows: &TextRows, plan: &mut Plan) -> bool {
    let sorts: Vec<Option<Last>> =
        (0..rows.len()).map(|row| (plan.fates[row] == Fate::Open).then(|| sort_of(rows.get(row)))?).collect();
    if sorts.iter().flatten().count() < MIN_LINES {
        return false;
    }
    let named = sorts.iter().rposition(|&sort| sort == Some(Last::Stays));
    for row in (0..rows.len()).filter(|&row| sorts[row].is_some()) {
        let is_last_step = sorts.get(row + 1) == Some(&None) && needs_its_step(rows.get(row + 1));
        // Ninja prints the command that failed under its verdict.
        let has_failed = rows.get(row.wrapping_sub(1)).starts_with("FAILED: ");
        plan.fates[row] = if is_last_step || has_failed || named == Some(row) { Fate::Pinned } else { Fate::Progress };
    }
    true
}

/// An error that names no place is understood by the step that it follows.
fn needs_its_step(line: &str) -> bool {
    alarm::of(line) == Alarm::Error && super::diagnostics::parse(line).is_none()
}
