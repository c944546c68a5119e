//! What stands above word for word: one line many times over, or a block such as a fixture's traceback.

use super::alarm::{self, Alarm};
use super::hash::{self, Index};
use super::plan::{Fate, Plan};
use super::rows::TextRows;

/// Fewer copies of a line are easier to read than their count.
const MIN_DUPLICATES: usize = 5;

/// Shorter blocks are alike by chance.
const MIN_BLOCK_ROWS: usize = 5;

/// A recursion through eight Python functions takes this many rows for each turn.
const MAX_CYCLE_ROWS: usize = 24;

fn is_free(fate: Fate) -> bool {
    matches!(fate, Fate::Open | Fate::Failure)
}

/// Marks the copies in each run of equal lines. The count says all that they did, so this is safe for data too.
pub(super) fn mark_duplicates(rows: &TextRows, plan: &mut Plan) {
    let mut row = 0;
    while row < rows.len() {
        let line = rows.get(row);
        let copies = (row..rows.len()).take_while(|&next| is_free(plan.fates[next]) && rows.get(next) == line).count();
        if copies > MIN_DUPLICATES && !rows.is_blank(row) && !may_be_source(line) {
            plan.fates[row] = Fate::Pinned;
            plan.fates[row + 1..row + copies].fill(Fate::Duplicate);
        }
        row += copies.max(1);
    }
}

/// Marks the turns of a recursion through several functions, between its first and its last.
pub(super) fn mark_cycles(rows: &TextRows, plan: &mut Plan) {
    let mut row = 0;
    while row < rows.len() {
        let line = rows.get(row);
        let is_frame = line.starts_with([' ', '\t']) && super::frames::is_frame(line.trim_ascii());
        let cycle = |period: usize| {
            let comes_again = |&old: &usize| is_free(plan.fates[old]) && rows.get(old) == rows.get(old + period);
            let length = (row..rows.len().saturating_sub(period)).take_while(comes_again).count();
            (length >= period * MIN_DUPLICATES).then_some(row + period..row + length)
        };
        match is_frame.then(|| (2..=MAX_CYCLE_ROWS).find_map(cycle)).flatten() {
            Some(turns) => {
                plan.claim(row..turns.start, Fate::Pinned);
                plan.claim(turns.end..turns.end + 1, Fate::Pinned);
                row = turns.end;
                plan.fates[turns].fill(Fate::Repeat);
            }
            None => row += 1,
        }
    }
}

/// Rows of a table in source code are indented, or end in a separator. So are the frames of a recursion.
fn may_be_source(line: &str) -> bool {
    line.ends_with([',', ';']) || (line.starts_with([' ', '\t']) && !super::frames::is_frame(line.trim_ascii()))
}

/// Marks blocks that were shown before. What went wrong stays in each, so that no failure has to be guessed.
pub(super) fn mark_blocks(rows: &TextRows, plan: &mut Plan) {
    let mut first_seen = Index::default();
    let mut row = 0;
    while row + MIN_BLOCK_ROWS <= rows.len() {
        let opening = row..row + MIN_BLOCK_ROWS;
        let can_open = plan.fates[opening.clone()].iter().all(|&fate| is_free(fate)) && !rows.is_blank(row);
        let source = can_open.then(|| first_seen.earlier(hash::of(rows.span(opening)), row)).flatten();
        let length = source.map_or(0, |source| {
            let is_same = |&(old, new): &(usize, usize)| {
                is_free(plan.fates[old]) && is_free(plan.fates[new]) && rows.get(old) == rows.get(new)
            };
            (source..row).zip(row..rows.len()).take_while(is_same).count()
        });
        let Some(source) = source.filter(|_| length >= MIN_BLOCK_ROWS) else {
            row += 1;
            continue;
        };
        for copy in row..row + length {
            plan.fates[copy] = if tells_outcome(rows.get(copy)) { Fate::Pinned } else { Fate::Repeat };
        }
        plan.repeats.push((row..row + length, source));
        row += length;
    }
}

pub(super) fn tells_outcome(line: &str) -> bool {
    const OPENINGS: &[&str] =
        &["E ", "- ", "+ ", "Expected", "expected", "Received", "Actual", "actual", "left", "right", "got"];
    let line = line.trim_ascii_start();
    OPENINGS.iter().any(|opening| line.starts_with(opening))
        || (alarm::of(line) == Alarm::Error && !super::frames::is_frame(line))
}
