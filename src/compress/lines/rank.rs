//! In which order rows get the room, when a budget cannot hold them all.

use super::alarm::{self, Alarm};
use super::filtered::Wish;
use super::formats::Role;
use super::kinship::{self, Kin};
use super::plan::Fate;
use super::rows::{TextRows, indent};
use super::sign::{self, Sign};
use super::worth::{self, Row};
use super::{Reading, diagnostics, runs};
use crate::compress::Kind;
use crate::sort::sort_by;

/// This many of the last summaries of test runs come before all else.
const MAX_SUMMARIES: usize = 6;

/// A text with a failing verdict among this many last rows is a run, whatever else it looks like.
const VERDICT_ROWS: usize = 20;

/// In a diff, the name of each file is worth as much as a line this many bytes from its start.
const NAME_DISTANCE: usize = 400;

/// A row that holds a word of the intent is worth this many times more, and at least a third of a first error.
const WANTED_FACTOR: f32 = 2.0;
const WANTED_WORTH: f32 = worth::at_best(Sign::Error) / 3.0;

/// A row that a filter of the user's keeps is worth as much as the name of a failure.
const KEPT_WORTH: f32 = worth::at_best(Sign::Title);

pub(super) struct Ranking {
    /// The rows that no compressor has folded, the one that is worth most first.
    pub order: Vec<u32>,
    pub signs: Vec<Sign>,
    /// The rows at which one test's or step's output ends and another's begins.
    headings: Vec<u32>,
    /// For each row, the one that it is indented under, or else itself.
    outer: Vec<u32>,
}

impl Ranking {
    pub fn new(reading: &Reading) -> Self {
        let Reading { rows, plan, intent, .. } = reading;
        let is_verdict = |row: usize| indent(rows.get(row)) == 0 && sign::of(rows.get(row)) >= Sign::Totals;
        let has_verdict = || reading.kind != Kind::Diff && (0..rows.len()).rev().take(VERDICT_ROWS).any(is_verdict);
        let is_file = reading.is_file() && !has_verdict();
        let signs = if is_file { signs_in_file(reading) } else { signs(reading) };
        let worth = if is_file { worth_in_file(rows, &signs) } else { worth_in_output(reading, &signs) };
        let staying = || (0..rows.len()).filter(|&row| plan.fates[row].stays());
        let key = |row: usize| {
            let is_wanted = intent.matches(rows.get(row));
            let worth = if is_wanted { (worth[row] * WANTED_FACTOR).max(WANTED_WORTH) } else { worth[row] };
            let worth = if reading.wishes.get(row) == Some(&Wish::Keep) { worth.max(KEPT_WORTH) } else { worth };
            // The bits of a positive number are in the order of its value.
            (!worth.to_bits() as usize, row)
        };
        let mut order: Vec<(usize, usize)> = staying().map(key).collect();
        sort_by(&mut order, |key| *key);
        // Inside a report, a command or a verdict is something that the test printed.
        let is_heading = |&row: &usize| match signs[row] {
            Sign::Title => true,
            _ if plan.fates[row] == Fate::Failure => false,
            Sign::Fresh => true,
            sign => (sign == Sign::Step || sign >= Sign::Totals) && indent(rows.get(row)) == 0,
        };
        let headings = staying().filter(is_heading).map(|row| row as u32).collect();
        Self { order: order.into_iter().map(|(_, row)| row as u32).collect(), signs, headings, outer: outer_rows(rows) }
    }

    /// Whether anything went wrong. What a search matched only quotes errors, and a numbered line may be a list's.
    pub fn holds_errors(&self, Reading { rows, kind, .. }: &Reading) -> bool {
        let is_error = |row: usize| match self.signs[row] {
            Sign::Title => alarm::of(rows.get(row)) == Alarm::Error,
            sign => sign >= Sign::Error,
        };
        *kind != Kind::Search && (0..rows.len()).any(is_error)
    }

    /// The rows without which `row` would be misread: as another test's, or as standing in another file.
    pub fn companions(&self, rows: &TextRows, row: usize) -> [Option<usize>; 2] {
        let above = self.headings.partition_point(|&heading| heading as usize <= row);
        [self.headings[..above].last().map(|&heading| heading as usize), self.place_of(rows, row)]
    }

    /// The other part of a complaint that takes two rows: its place, or what it is indented under.
    fn place_of(&self, rows: &TextRows, row: usize) -> Option<usize> {
        if self.signs[row] >= Sign::Doubt && matches!(diagnostics::at(rows, row), Some((_, 2))) {
            return Some(row + 1);
        }
        let outer = self.outer[row] as usize;
        (self.signs[row].max(self.signs[outer]) >= Sign::Doubt).then_some(outer)
    }
}

fn signs(Reading { rows, plan, .. }: &Reading) -> Vec<Sign> {
    let mut in_traceback = false;
    let sign = |row: usize| {
        let line = rows.get(row);
        let was_in_traceback = in_traceback;
        in_traceback = line.starts_with("Traceback ") || (in_traceback && indent(line) > 0);
        match plan.fates[row] {
            Fate::Passed | Fate::Suite | Fate::Progress => Sign::Fresh,
            fate if !fate.stays() => Sign::Calm,
            // In Python's traceback it is the last line that says what went wrong, whatever its words.
            _ if was_in_traceback && in_traceback => Sign::Calm,
            _ if was_in_traceback => Sign::Error,
            _ => sign::of(line),
        }
    };
    (0..rows.len()).map(sign).collect()
}

/// Nothing in a file is an error. A diff has a part for each file that it changes.
fn signs_in_file(Reading { rows, kind, .. }: &Reading) -> Vec<Sign> {
    let names_file = |row: usize| *kind == Kind::Diff && rows.get(row).starts_with("diff -");
    (0..rows.len()).map(|row| if names_file(row) { Sign::Step } else { Sign::Calm }).collect()
}

/// A file is read from its start, and a quarter of the room shows how it ends.
fn worth_in_file(rows: &TextRows, signs: &[Sign]) -> Vec<f32> {
    let distance = |row: usize| rows.span(0..row).len().min(rows.span(row..rows.len()).len().saturating_mul(3));
    let most = |row: usize| if signs[row] == Sign::Step { NAME_DISTANCE } else { usize::MAX };
    (0..rows.len()).map(|row| WANTED_WORTH / (2 + distance(row).min(most(row))) as f32).collect()
}

fn worth_in_output(Reading { rows, plan, kind, failed, .. }: &Reading, signs: &[Sign]) -> Vec<f32> {
    // The rows of a listing are all of one kind, and each is as much news as the next.
    let is_listing = matches!(kind, Kind::Search | Kind::Table) && !failed;
    let kin = if is_listing { vec![Kin::default(); rows.len()] } else { kinship::of(rows, plan, signs) };
    let describe = |row: usize| Row {
        sign: signs[row],
        bytes: if plan.fates[row].stays() { rows.span(row..row + 1).len().try_into().unwrap_or(u16::MAX) } else { 0 },
        kin: kin[row],
        is_indented: indent(sign::untagged(rows.get(row))) > 0,
    };
    let mut worth = worth::of(&(0..rows.len()).map(describe).collect::<Vec<_>>(), *failed);
    let is_summary = |&row: &usize| plan.fates[row] == Fate::Pinned && runs::role(rows.get(row)) == Some(Role::Summary);
    let last = (0..rows.len()).rfind(|&row| !rows.is_blank(row));
    let titles = 0..if *kind == Kind::Table { rows.len().min(2) } else { 0 };
    for row in (0..rows.len()).rev().filter(is_summary).take(MAX_SUMMARIES).chain(last).chain(titles) {
        worth[row] = f32::MAX;
    }
    worth
}

fn outer_rows(rows: &TextRows) -> Vec<u32> {
    let mut open: Vec<(usize, usize)> = Vec::new();
    let outer = |row: usize| {
        if rows.is_blank(row) {
            return row as u32;
        }
        let depth = indent(rows.get(row));
        open.truncate(open.partition_point(|&(outside, _)| outside < depth));
        let outer = open.last().map_or(row, |&(_, outer)| outer);
        open.push((depth, row));
        outer as u32
    };
    (0..rows.len()).map(outer).collect()
}
