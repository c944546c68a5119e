//! What pytest prints around its results: a banner, the whole source of each function in a traceback, and a summary of
//! warnings. Any of them may have lost its heading to `| tail`.

use std::ops::Range;

use super::frames::is_library;
use super::hash::{self, Index};
use super::pattern::matches_any;
use super::plan::{Echo, Fate, Plan};
use super::rows::{TextRows, indent};

/// Lines that describe the installation. One that is not here, such as a random seed, stays.
const BANNER: &[&str] = &[
    "=* test session starts =*=",
    "platform * -- Python ~.*",
    "cachedir: *",
    "rootdir: *",
    "configfile: *",
    "testpaths: *",
    "plugins: *",
    "asyncio: mode=*",
    "hypothesis profile '*",
    "benchmark: ~.~.~ (defaults: *",
    "metadata: {*",
];

/// The totals say the same, unless the run was stopped.
const COLLECTED: &[&str] = &["collected ~ item*", "collecting ... collected ~ item*"];

/// Signs that the installation may be what is wrong.
const BAD_SETUP: &[&str] = &["=* ERRORS =*=", "ERROR: *", "*collected 0 items*", "E ModuleNotFoundError*"];

/// What pytest says in the same words whenever a module cannot be imported.
const ADVICE: &[&str] = &["Hint: make sure your test modules/packages have valid Python names.", "Traceback:"];

const TOTALS: &str = "=* in ~.~s*=";
const WARNINGS: &str = "=* warnings summary *=";
const WARNINGS_END: &str = "-- Docs: https://docs.pytest.org/*";

/// Of a function's source, this many lines above the one that failed stay.
const SOURCE_ROWS: usize = 6;

/// Fewer lines of source are not worth a gap.
const MIN_EXCERPT_ROWS: usize = 4;

/// Whether pytest has printed any of the text.
pub(super) fn is_run(rows: &TextRows) -> bool {
    const SIGNS: &[&str] = &[BANNER[0], WARNINGS_END, "=* short test summary info =*=", TOTALS];
    (0..rows.len()).map(|row| rows.get(row)).any(|line| line.starts_with(['=', '-']) && matches_any(SIGNS, line))
}

/// The name over a failure's report.
pub(super) fn is_title(line: &str) -> bool {
    matches_any(&["_* * *_"], line) && !line.starts_with("_ _ ")
}

/// A line of an exception's message.
pub(super) fn is_message(line: &str) -> bool {
    line == "E" || line.starts_with("E  ")
}

/// The line that says where a frame is, under its source or over it.
pub(super) fn is_place(line: &str) -> bool {
    let Some((place, rest)) = line.split_once(' ').or(Some((line, ""))) else { return false };
    matches_any(&["*.py:~:"], place) && (rest.starts_with("in ") || !rest.contains([' ', ':']))
}

fn is_heading(line: &str) -> bool {
    matches_any(&["==* * *==", "= * ="], line)
}

/// Whether each row is source that is listed down to the line at which a frame stands.
pub(super) fn listings(rows: &TextRows) -> Vec<bool> {
    let mut listed = vec![false; rows.len()];
    for listing in (0..rows.len()).filter_map(|row| listing_above(rows, row)) {
        listed[listing.start..=listing.end].fill(true);
    }
    listed
}

/// The source above `row`, if that is the line which pytest points at.
fn listing_above(rows: &TextRows, row: usize) -> Option<Range<usize>> {
    let is_source = |above: &usize| rows.get(*above).starts_with("    ");
    rows.get(row).starts_with(">   ").then(|| row - (0..row).rev().take_while(is_source).count()..row)
}

/// Fences off a report whose heading was cut, as [`runs`](super::runs) does for one that has it.
pub(super) fn mark_cut_report(rows: &TextRows, plan: &mut Plan) {
    let end = (0..rows.len()).find(|&row| is_heading(rows.get(row))).unwrap_or(rows.len());
    let follows_reports = !matches_any(&[BANNER[0], "=* FAILURES =*=", "=* ERRORS =*="], rows.get(end));
    if follows_reports && (0..end).any(|row| is_message(rows.get(row))) {
        plan.claim(0..end, Fate::Failure);
    }
}

/// `about_warnings` says that the command asks for them.
pub(super) fn mark<'a>(rows: &TextRows<'a>, plan: &mut Plan<'a>, about_warnings: bool) {
    mark_banner(rows, plan);
    for row in 0..rows.len() {
        listing_above(rows, row).into_iter().for_each(|listing| mark_source(rows, plan, listing));
        if plan.fates[row] == Fate::Failure && ADVICE.contains(&rows.get(row)) {
            plan.fates[row] = Fate::Advice;
        }
    }
    if about_warnings {
        return;
    }
    // A section ends at the next heading, at its own last line, or where the text was cut.
    let (mut start, mut warnings) = (0usize, Warnings::default());
    for row in 0..=rows.len() {
        let is_end = matches_any(&[WARNINGS_END], rows.get(row));
        if !(is_end || is_heading(rows.get(row)) || row == rows.len()) {
            continue;
        }
        if (start == 0 && is_end) || matches_any(&[WARNINGS], rows.get(start.wrapping_sub(1))) {
            warnings.mark_summary(rows, plan, start..row);
        } else if start == 0 || (row == rows.len() && matches_any(&[TOTALS], rows.get(start - 1))) {
            warnings.mark_loose(rows, plan, start..row);
        }
        if is_end {
            plan.claim(row..row + 1, if row > 0 && !plan.fates[row - 1].stays() { Fate::Filler } else { Fate::Advice });
        }
        start = row + 1;
    }
}

fn mark_banner(rows: &TextRows, plan: &mut Plan) {
    let has = |patterns: &[&str]| (0..rows.len()).any(|row| matches_any(patterns, rows.get(row)));
    if has(BAD_SETUP) {
        return;
    }
    let has_totals = has(&[TOTALS]) && !has(&["!!* *!"]);
    for row in 0..rows.len() {
        let line = rows.get(row);
        let is_banner = matches_any(BANNER, line) || (has_totals && matches_any(COLLECTED, line));
        if is_banner && !line.contains("WARNING") {
            plan.claim(row..row + 1, Fate::Banner);
        }
    }
}

/// The function's name stays, and what led up to the line.
fn mark_source(rows: &TextRows, plan: &mut Plan, listing: Range<usize>) {
    let is_head = |&row: &usize| matches_any(&["def *", "async def *"], rows.get(row).trim_ascii());
    let head = listing.clone().find(is_head);
    let near = listing.clone().rev().filter(|&row| !rows.is_blank(row)).nth(SOURCE_ROWS - 1).unwrap_or(listing.start);
    let head = head.filter(|&head| head < near);
    for part in [listing.start..head.unwrap_or(near), head.map_or(near, |head| head + 1)..near] {
        if part.len() >= MIN_EXCERPT_ROWS {
            plan.fates[part].iter_mut().filter(|fate| **fate == Fate::Failure).for_each(|fate| *fate = Fate::Excerpt);
        }
    }
}

/// The project's own warnings stay, each message once with all its places. A library's are seldom the reader's to mend:
/// the first of each class stays, unless it only announces that something will go.
#[derive(Default)]
struct Warnings {
    seen: Index,
}

impl Warnings {
    /// Each warning has the tests that raised it above it, and its message and its line of source indented.
    fn mark_summary<'a>(&mut self, rows: &TextRows<'a>, plan: &mut Plan<'a>, section: Range<usize>) {
        let is_head =
            |row: usize| matches_any(&[" *:~: *: *", " *:~: *:"], rows.get(row)) && indent(rows.get(row)) == 2;
        let is_raiser = |row: usize| !rows.is_blank(row) && indent(rows.get(row)) == 0;
        let mut stays = false;
        for head in section.clone().filter(|&row| is_head(row)) {
            let first = head - (section.start..head).rev().take_while(|&row| is_raiser(row)).count();
            let end = (head + 1..section.end).find(|&row| is_raiser(row) || is_head(row)).unwrap_or(section.end);
            if self.mark_one(rows, plan, head..end) {
                stays = true;
                plan.claim(first..head, Fate::Raiser);
            } else {
                plan.claim(first..head, Fate::Filler);
            }
        }
        if !stays && section.start > 0 && plan.fates.get(section.start).is_some_and(|fate| !fate.stays()) {
            plan.claim(section.start - 1..section.start, Fate::Filler);
        }
    }

    /// What Python itself has printed of a plug-in's warnings, before or after the run: a message, and then one line of source.
    fn mark_loose<'a>(&mut self, rows: &TextRows<'a>, plan: &mut Plan<'a>, section: Range<usize>) {
        const MAX_MESSAGE_ROWS: usize = 8;
        let is_head = |row: usize| matches_any(&["/*:~: *Warning: *"], rows.get(row));
        for head in section.clone().filter(|&row| is_head(row) && is_library(rows.get(row))) {
            let mut below = (head + 1..section.end).take(MAX_MESSAGE_ROWS).take_while(|&row| !is_head(row));
            if let Some(source) = below.find(|&row| indent(rows.get(row)) == 2 && !rows.is_blank(row)) {
                self.mark_one(rows, plan, head..source + 1);
            }
        }
    }

    /// Returns whether the warning in these rows stays.
    fn mark_one<'a>(&mut self, rows: &TextRows<'a>, plan: &mut Plan<'a>, warning: Range<usize>) -> bool {
        let head = warning.start;
        let (location, message) = rows.get(head).trim_ascii().split_once(": ").unwrap_or_default();
        let class = message.split(':').next().unwrap_or_default();
        let last = warning.clone().rfind(|&row| !rows.is_blank(row)).unwrap_or(head);
        let source = if last > head && indent(rows.get(last)) > indent(rows.get(head)) { last } else { last + 1 };
        let is_foreign = is_library(location);
        let words = hash::mix(hash::of(message), hash::of(rows.span(head + 1..source)));
        let earlier = self.seen.earlier(if is_foreign { hash::of(class) } else { words }, head);
        let is_notice = class.contains("Deprecat") || class.contains("RemovedIn");
        let fate = match earlier {
            _ if plan.fates[head] != Fate::Open => return true,
            None if !(is_foreign && is_notice) => {
                plan.claim(head..source, Fate::Pinned);
                plan.claim(source..warning.end, Fate::Excerpt);
                return true;
            }
            Some(first) if !is_foreign => {
                plan.echoes.push(Echo { row: head as u32, anchor: Some(first as u32), location, rule: "" });
                Fate::Echo
            }
            _ => Fate::LibraryWarning,
        };
        plan.claim(head..head + 1, fate);
        plan.claim(warning, Fate::Filler);
        false
    }
}
