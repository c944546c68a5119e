//! Test runs: passes become a count, and the reports of failures are fenced off from everything else.

use std::ops::Range;

use super::formats::{Role, TESTS};
use super::hash::{self, Index};
use super::pattern::matches_any;
use super::plan::{Fate, Plan};
use super::rows::{TextRows, indent};
use super::{alarm, body};

/// Go's `ok` lines are its only summary, so they become a count only when there are more than this.
const MAX_PACKAGES_SHOWN: usize = 20;

/// This many lines that say `PASS` are a test run even without totals.
const MIN_VERDICTS: usize = 20;

/// Headings are indented less than this. The bound keeps the search for their tests linear.
const MAX_HEADING_INDENT: usize = 16;

/// What a line means in a test run.
pub(super) fn role(line: &str) -> Option<Role> {
    TESTS.find(body(line)).map(|found| found.meaning)
}

/// Marks the passes and the failures. Returns whether the text holds a test run; if not, the plan is untouched.
pub(super) fn mark(rows: &TextRows, plan: &mut Plan, expected: bool, is_known: bool) -> bool {
    let (roles, formats): (Vec<Option<Role>>, Vec<u16>) = (0..rows.len())
        .map(|row| TESTS.find(body(rows.get(row))).filter(|_| plan.fates[row] == Fate::Open))
        .map(|found| found.map_or((None, 0), |found| (Some(found.meaning), found.entry)))
        .unzip();
    let count = |wanted: Role| roles.iter().filter(|role| **role == Some(wanted)).count();
    let sure = [Role::Pass, Role::SurePass, Role::Package, Role::Summary].into_iter().any(|role| count(role) > 0);
    let says_pass = |&row: &usize| roles[row] == Some(Role::LoosePass) && rows.get(row).contains("PASS");
    let has_verdicts = || (0..rows.len()).filter(says_pass).count() >= MIN_VERDICTS;
    if !is_known && !sure && !(count(Role::LoosePass) > 0 && (expected || has_totals(rows) || has_verdicts())) {
        return false;
    }
    let passed = mark_verdicts(rows, plan, &roles, &formats, count(Role::Package) > MAX_PACKAGES_SHOWN);
    mark_outline(rows, plan, &roles);
    // Backwards, since a line is filler only if what it introduces has gone.
    for row in (0..rows.len().saturating_sub(1)).rev() {
        if plan.fates[row] == Fate::Open && introduces_passes(rows, plan, &roles, &passed, row) {
            plan.fates[row] = Fate::Filler;
        }
    }
    true
}

/// Whether the text ends in something like the totals of a runner that the table does not know.
fn has_totals(rows: &TextRows) -> bool {
    const LINES: usize = 12;
    (rows.len().saturating_sub(LINES)..rows.len()).map(|row| rows.get(row)).any(|line| {
        let has = |words: &[&str]| words.iter().any(|word| line.contains(word));
        role(line).is_none()
            && line.contains(|c: char| c.is_ascii_digit())
            && has(&["passed", "passing", " tests", " specs", "assertions", "Passed", "Passes", "Tests"])
    })
}

/// Where a reader of the run is. It starts afresh after each summary.
#[derive(Default)]
struct Position {
    in_failures: bool,
    /// Whether the runner has a format of its own, so that a tick is something that a test printed.
    strict: bool,
    /// The table's entry for the first pass. A pass in any other format is something that a test printed.
    format: Option<u16>,
}

impl Position {
    fn accepts_pass(&mut self, role: Role, format: u16) -> bool {
        !(self.strict && role == Role::LoosePass) && *self.format.get_or_insert(format) == format
    }
}

/// Marks each line by its role, and returns the names of the tests that passed.
fn mark_verdicts(
    rows: &TextRows,
    plan: &mut Plan,
    roles: &[Option<Role>],
    formats: &[u16],
    fold_packages: bool,
) -> Index {
    let mut passed = Index::default();
    let has_starts = roles.iter().any(|role| matches!(role, Some(Role::Start | Role::LooseStart)));
    let mut position = Position::default();
    let mut row = 0;
    while row < rows.len() {
        let line = rows.get(row);
        let mut end = row + 1;
        match roles[row] {
            Some(Role::Summary | Role::Package) if indent(line) < 4 || !position.in_failures => {
                position = Position::default();
            }
            Some(Role::SurePass) => position.in_failures = false,
            Some(Role::Failures) => position.in_failures = true,
            Some(Role::Start | Role::Pass | Role::Fail) => position.strict = true,
            _ => {}
        }
        let fate = match roles[row] {
            _ if position.in_failures => Fate::Failure,
            Some(Role::Failure) => {
                end = indented_below(rows, row).end;
                Fate::Failure
            }
            Some(role @ (Role::Pass | Role::SurePass | Role::LoosePass))
                if is_plain_pass(line) && position.accepts_pass(role, formats[row]) =>
            {
                // Node's runner reports a group as passed once more, under its last test.
                let closes_group = role == Role::LoosePass
                    && has_starts
                    && indent(rows.get(row.wrapping_sub(1)))
                        > indent(line) + 2 * usize::from(follows_details(rows, row));
                if closes_group { Fate::Filler } else { Fate::Passed }
            }
            Some(Role::Suite) if !position.strict && is_plain_pass(line) => Fate::Suite,
            Some(Role::Package) if fold_packages => Fate::Suite,
            Some(Role::Summary) if line.starts_with(' ') && line.trim_ascii().starts_with("1..") => Fate::Filler,
            Some(Role::Start | Role::LooseStart) => Fate::Open,
            Some(_) => Fate::Pinned,
            None if is_dots(line) => Fate::Progress,
            None => Fate::Open,
        };
        plan.claim(row..end, fate);
        if matches!(fate, Fate::Passed | Fate::Suite | Fate::Filler) {
            if has_starts || line.starts_with("[gw") {
                passed.set(name(line), row);
            }
            end = details_end(rows, row);
            plan.claim(row + 1..end, Fate::Filler);
        }
        row = end;
    }
    passed
}

/// TAP reports a skipped or unfinished test as `ok`, and parallel runs can put two verdicts on one line.
fn is_plain_pass(line: &str) -> bool {
    let directive = memchr::memrchr(b'#', line.as_bytes()).and_then(|at| line[at + 1..].trim_ascii_start().get(..4));
    let skipped = directive.is_some_and(|word| word.eq_ignore_ascii_case("skip") || word.eq_ignore_ascii_case("todo"));
    let has_skips = line.contains('|') && line.contains(" skipped)");
    !(skipped || has_skips || alarm::shouts(line))
}

/// Whether a line is only dots for passes, perhaps between a file's name and a percentage.
fn is_dots(line: &str) -> bool {
    const MIN_DOTS: usize = 20;
    let Some((marks, _)) = line.strip_suffix("%]").and_then(|line| line.rsplit_once('[')) else {
        return line.len() >= MIN_DOTS && line.bytes().all(|byte| byte == b'.');
    };
    let marks = marks.split_once(".py ").map_or(marks, |(_, marks)| marks).trim_ascii();
    !marks.is_empty() && marks.bytes().all(|byte| byte == b'.')
}

/// The hash of the first word of the name in a start line or a pass.
fn name(line: &str) -> u64 {
    let name = TESTS.find(body(line)).map_or(line, |found| found.rest).trim_start_matches("- ");
    hash::of(name.split_ascii_whitespace().next().unwrap_or_default())
}

/// The rows after `row` that are blank or indented further than it.
fn indented_below(rows: &TextRows, row: usize) -> Range<usize> {
    let depth = indent(rows.get(row));
    let is_inside = |next: &usize| rows.is_blank(*next) || indent(rows.get(*next)) > depth;
    row + 1..row + 1 + (row + 1..rows.len()).take_while(is_inside).count()
}

fn follows_details(rows: &TextRows, row: usize) -> bool {
    rows.get(row.wrapping_sub(1)).trim_ascii() == "..."
}

/// Where a pass ends: TAP may put a short YAML block of timings under it.
fn details_end(rows: &TextRows, row: usize) -> usize {
    const MAX_DETAILS: usize = 5;
    let is = |row: usize, text: &str| rows.get(row).trim_ascii() == text;
    let last = is(row + 1, "---").then(|| (row + 2..row + 2 + MAX_DETAILS).find(|&end| is(end, "...")));
    last.flatten().unwrap_or(row) + 1
}

/// RSpec's outline marks failures and pending examples, and leaves a pass as a bare indented line.
fn mark_outline(rows: &TextRows, plan: &mut Plan, roles: &[Option<Role>]) {
    let is_totals = |row: usize| roles[row] == Some(Role::Summary) && rows.get(row).contains(" example");
    let Some(totals) = (0..rows.len()).find(|&row| is_totals(row)) else { return };
    let is_end = |line: &str| line == "Failures:" || line.starts_with("Pending:") || line.starts_with("Finished in ");
    let end = (0..totals).find(|&row| is_end(rows.get(row))).unwrap_or(0);
    let is_bare_leaf = |&row: &usize| {
        let line = rows.get(row);
        let is_leaf = line.starts_with("  ") && indent(rows.get(row + 1)) <= indent(line);
        is_leaf && !rows.is_blank(row) && !line.contains("(FAILED") && !line.contains("(PENDING")
    };
    // The totals tell an outline from other indented text: it has one leaf for each example.
    let mut numbers = rows.get(totals).split(' ').filter_map(|word| word.parse::<usize>().ok());
    let passes = numbers.next().unwrap_or(0).saturating_sub(numbers.fold(0, usize::saturating_add));
    if (0..end).filter(is_bare_leaf).count() == passes {
        (0..end).filter(is_bare_leaf).for_each(|row| plan.claim(row..row + 1, Fate::Passed));
    }
}

/// Whether `row` only announces tests that passed. The start of a test that never ended must stay: it crashed or hung.
fn introduces_passes(rows: &TextRows, plan: &Plan, roles: &[Option<Role>], passed: &Index, row: usize) -> bool {
    let has_gone = |row: usize| matches!(plan.fates[row], Fate::Passed | Fate::Suite | Fate::Filler);
    let is_start = |row: usize| matches!(roles[row], Some(Role::Start | Role::LooseStart));
    let line = rows.get(row);
    if is_start(row) {
        let is_banner = line.starts_with("[--");
        return if is_banner {
            has_gone(row + 1) || has_gone(row.saturating_sub(1))
        } else {
            (has_gone(row + 1) || is_start(row + 1)) && passed.get(name(line)).is_some()
        };
    }
    // pytest-xdist names a test on a line of its own when it hands it out.
    if line.ends_with(' ') && line.contains("::") {
        return passed.get(hash::of(line.trim_ascii())).is_some();
    }
    if !has_gone(row + 1) {
        return false;
    }
    // unittest gives a test's name one line, and its docstring and verdict the next.
    if matches_any(&["test* (*.*)"], line) {
        return !line.contains(" ... ")
            && matches_any(&["* ... ok"], rows.get(row + 1))
            && !rows.get(row + 1).starts_with("test");
    }
    let depth = indent(line);
    (2..MAX_HEADING_INDENT).contains(&depth)
        && indent(rows.get(row + 1)) == depth + 2
        && alarm::of(line) == alarm::Alarm::Calm
        && !rows.is_blank(row)
        && indented_below(rows, row).all(|below| has_gone(below) || rows.is_blank(below))
}
