//! How much each row matters when a budget cannot hold them all.

use std::ops::Range;

use super::alarm::{self, Alarm};
use super::diagnostics::{self, Severity};
use super::formats::Role;
use super::hash::{self, Index};
use super::plan::{Fate, Plan};
use super::rows::{TextRows, indent};
use super::{logs, runs};
use crate::compress::Kind;

/// How much a row matters, the most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Summary,
    Error,
    NextToError,
    /// An error that differs from an earlier one only in its numbers.
    FamiliarError,
    /// The rest of a failure's report.
    Context,
    /// The last lines of the text, and its first.
    Tail,
    Warning,
    Ordinary,
}

/// How many rows before and after an error are its context, and how many are next to it.
const AROUND: [(usize, usize, Rank); 2] = [(3, 12, Rank::Context), (1, 3, Rank::NextToError)];
const MAX_SUMMARIES: usize = 6;
const TAIL_ROWS: usize = 10;

/// A diagnostic looks this far up for the name of its file.
const MAX_LIST_ROWS: usize = 1000;

pub(super) fn rank(rows: &TextRows, plan: &Plan, kind: Kind) -> Vec<Rank> {
    let mut ranks = vec![Rank::Ordinary; rows.len()];
    let mut raise = |range: Range<usize>, rank: Rank| {
        ranks[range.start..range.end.min(rows.len())].iter_mut().for_each(|old| *old = rank.min(*old));
    };
    let mut errors = Index::default();
    let mut in_traceback = false;
    for row in (0..rows.len()).filter(|&row| plan.fates[row].stays()) {
        let line = rows.get(row);
        // In Python's traceback it is the last line that says what went wrong, whatever its words.
        let was_in_traceback = in_traceback;
        in_traceback = line.starts_with("Traceback ") || (in_traceback && indent(line) > 0);
        let continues_message = line.starts_with("E ") && rows.get(row.wrapping_sub(1)).starts_with("E ");
        match if was_in_traceback { Alarm::Error } else { alarm_of(line) } {
            _ if in_traceback => raise(row..row + 1, Rank::Context),
            _ if continues_message => raise(row..row + 1, Rank::NextToError),
            Alarm::Error if errors.earlier(hash::without_numbers(line), row).is_none() => {
                for (before, after, rank) in AROUND {
                    raise(row.saturating_sub(before)..row + 1 + after, rank);
                }
                raise(row..row + 1, Rank::Error);
            }
            Alarm::Error => raise(row..row + 1, Rank::FamiliarError),
            _ if plan.fates[row] == Fate::Failure => raise(row..row + 1, Rank::Context),
            Alarm::Warning => raise(row..row + 1, Rank::Warning),
            Alarm::Calm => {}
        }
    }
    match kind {
        Kind::Search => {}
        Kind::Table => raise(0..2, Rank::Summary),
        _ => {
            raise(0..1, Rank::Tail);
            raise(rows.len().saturating_sub(TAIL_ROWS)..rows.len(), Rank::Tail);
        }
    }
    let is_summary = |&row: &usize| plan.fates[row] == Fate::Pinned && runs::role(rows.get(row)) == Some(Role::Summary);
    let last = (0..rows.len()).rfind(|&row| !rows.is_blank(row));
    for row in (0..rows.len()).rev().filter(is_summary).take(MAX_SUMMARIES).chain(last) {
        raise(row..row + 1, Rank::Summary);
    }
    ranks
}

/// The row that says where the diagnostic at `row` is, if that row does not say so itself.
pub(super) fn place_of(rows: &TextRows, row: usize) -> Option<usize> {
    match diagnostics::at(rows, row)? {
        (_, 2) => Some(row + 1),
        _ if indent(rows.get(row)) > 0 => {
            (0..row).rev().take(MAX_LIST_ROWS).find(|&above| indent(rows.get(above)) == 0)
        }
        _ => None,
    }
}

/// A line's alarm by its words, or by what it is: a record with a bad status or level, or a compiler's complaint.
fn alarm_of(line: &str) -> Alarm {
    match diagnostics::parse(line).map(|diagnostic| diagnostic.severity) {
        Some(Severity::Error | Severity::Unrated) => Alarm::Error,
        Some(Severity::Warning) => Alarm::Warning,
        _ if line.starts_with("E  ") => Alarm::Error,
        _ => logs::alarm_of_record(line).unwrap_or_else(|| alarm::of(line)),
    }
}
