//! Writes a plan out: kept rows as they are, and one marker for each run of the others.

use std::fmt::Write;
use std::ops::Range;

use super::plan::{Again, Fate, Plan};
use super::rows::TextRows;
use crate::compress::shown::SAME_AS;
use crate::sort::sort_by;
use crate::text::estimate_tokens;

/// How every marker and note begins.
pub(super) const OPENING: &str = "[… ";

/// A run goes only if that saves this many tokens beyond its marker: a text full of holes is hard to read.
const MIN_SAVING: usize = 6;

/// A run of this many bytes is worth its marker without counting tokens.
const SURELY_WORTH_IT: usize = 512;

/// What a marker calls one row of a fate, and several, in the order that it lists them.
const NAMES: &[(Fate, &str, &str)] = &[
    (Fate::Passed, "test passed", "tests passed"),
    (Fate::Suite, "suite passed", "suites passed"),
    (Fate::Progress, "progress line", "progress lines"),
    (Fate::Cached, "cached step", "cached steps"),
    (Fate::Group, "closed group", "closed groups"),
    (Fate::Stock, "stock line", "stock lines"),
    (Fate::Unused, "empty configuration", "empty configurations"),
    (Fate::Filtered, "line folded by a filter", "lines folded by a filter"),
    (Fate::Frame, "library frame", "library frames"),
    (Fate::Candidate, "more library candidate", "more library candidates"),
    (Fate::Routine, "similar log line", "similar log lines"),
    (Fate::LibraryWarning, "warning in a library", "warnings in libraries"),
    (Fate::Raiser, "origin", "origins"),
    (Fate::RepeatedWarning, "more such warning", "more such warnings"),
    (Fate::RepeatedError, "more such error", "more such errors"),
    (Fate::Duplicate, "repeat of the line above", "repeats of the line above"),
    (Fate::Echo, "more, listed above", "more, listed above"),
];

/// Turns a plan's choices into what pays: blank lines join their neighbours, runs too short for a marker come back,
/// and the locations of repeated diagnostics become notes.
pub(super) fn settle(rows: &TextRows, plan: &mut Plan) {
    absorb_blanks(rows, plan);
    let mut marker = String::new();
    let mut start = 0;
    while start < rows.len() {
        let run = start..plan.run_end(start);
        start = run.end;
        if plan.fates[run.start].stays() || rows.span(run.clone()).len() >= SURELY_WORTH_IT {
            continue;
        }
        marker.clear();
        write_marker(&mut marker, rows, plan, run.clone());
        let listed = plan.echoes[echoes_in(plan, &run)].iter().filter(|echo| echo.anchor.is_some());
        let cost = estimate_tokens(&marker) + listed.map(|echo| estimate_tokens(echo.location) + 1).sum::<usize>();
        let text = rows.span(run.clone());
        if text.len() <= marker.len() || estimate_tokens(text) < cost + MIN_SAVING {
            plan.fates[run].fill(Fate::Pinned);
        }
    }
    list_locations(plan);
}

fn absorb_blanks(rows: &TextRows, plan: &mut Plan) {
    for row in 1..rows.len() {
        if !plan.fates[row - 1].stays() && plan.fates[row].stays() && rows.is_blank(row) {
            plan.fates[row] = Fate::Filler;
        }
    }
}

fn list_locations(plan: &mut Plan) {
    let fates = &plan.fates;
    plan.echoes.retain(|echo| fates[echo.row as usize] == Fate::Echo);
    let mut places: Vec<(usize, usize)> = Vec::new();
    places.extend(plan.echoes.iter().enumerate().filter_map(|(index, echo)| Some((echo.anchor? as usize, index))));
    sort_by(&mut places, |place| *place);
    for group in places.chunk_by(|a, b| a.0 == b.0) {
        let mut note = String::from("same at");
        for &(_, index) in group {
            note.extend([" ", plan.echoes[index].location]);
        }
        plan.notes.push((group[0].0, note));
    }
    plan.echoes.retain(|echo| echo.anchor.is_none());
    sort_by(&mut plan.notes, |(row, _)| (*row, 0));
}

fn echoes_in(plan: &Plan, run: &Range<usize>) -> Range<usize> {
    let before = |row: usize| plan.echoes.partition_point(|echo| (echo.row as usize) < row);
    before(run.start)..before(run.end)
}

/// The text of a plan. `write_kept` writes a stretch of rows that stay.
pub(super) fn render(rows: &TextRows, plan: &Plan, write_kept: &dyn Fn(&mut String, Range<usize>)) -> String {
    let mut out = String::new();
    let mut notes = plan.notes.iter().filter(|(row, _)| plan.fates[*row].stays()).peekable();
    let mut packed = plan.packed.iter().peekable();
    let (mut row, mut run_end, mut stated) = (0, 0, 0);
    while row < rows.len() {
        if row >= run_end {
            run_end = plan.run_end(row);
        }
        let prefixes = rows.prefixes.partition_point(|(first, _)| *first <= row);
        if plan.fates[row].stays() && std::mem::replace(&mut stated, prefixes) != prefixes {
            let prefix = &rows.prefixes[prefixes - 1].1;
            out.extend([
                OPENING,
                if prefix.is_empty() { "no prefix from here" } else { "prefix from here: " },
                prefix,
                "]\n",
            ]);
        }
        if !plan.fates[row].stays() {
            write_marker(&mut out, rows, plan, row..run_end);
            row = run_end;
        } else if let Some(stretch) = packed.next_if(|stretch| stretch.rows.start == row) {
            out.push_str(&stretch.text);
            row = stretch.rows.end;
        } else {
            let end = run_end.min(notes.peek().map_or(run_end, |(anchor, _)| anchor + 1));
            let end = end.min(packed.peek().map_or(end, |stretch| stretch.rows.start));
            let end = end.min(rows.prefixes.get(prefixes).map_or(end, |(first, _)| *first));
            write_kept(&mut out, row..end);
            row = end;
        }
        while let Some((_, note)) = notes.next_if(|(anchor, _)| *anchor < row) {
            end_line(&mut out);
            out.extend([OPENING, note, "]\n"]);
        }
        if row < rows.len() {
            end_line(&mut out);
        }
    }
    out
}

fn end_line(out: &mut String) {
    if !out.ends_with('\n') {
        out.push('\n');
    }
}

/// Writes `line 3` or `lines 3-9`.
pub(super) fn write_lines(out: &mut String, (first, last): (usize, usize)) {
    let _ = if first == last { write!(out, "line {first}") } else { write!(out, "lines {first}-{last}") };
}

fn write_marker(out: &mut String, rows: &TextRows, plan: &Plan, run: Range<usize>) {
    out.push_str(OPENING);
    write_lines(out, rows.lines(run.clone()));
    let mut counts = [0; Fate::COUNT];
    plan.fates[run.clone()].iter().for_each(|&fate| counts[fate as usize] += 1);
    let count = |fate: Fate| counts[fate as usize];

    let mut parts = Parts { out, separator: ": " };
    if count(Fate::Banner) > 0 {
        parts.next().push_str("banner");
    }
    let echoes = &plan.echoes[echoes_in(plan, &run)];
    let mut in_marker = echoes.iter().filter(|echo| echo.anchor.is_none()).peekable();
    let lists_echoes = in_marker.peek().is_some();
    for (index, echo) in in_marker.enumerate() {
        parts.next().extend([if index == 0 { "as above, " } else { "" }, echo.location, " ", echo.rule]);
    }
    for &(fate, one, several) in NAMES {
        if count(fate) > 0 && !(fate == Fate::Echo && lists_echoes) {
            let _ = write!(parts.next(), "{} {}", count(fate), if count(fate) == 1 { one } else { several });
        }
    }
    if count(Fate::Generated) > 0 {
        let signed = |sign| {
            run.clone().filter(|&row| plan.fates[row] == Fate::Generated && rows.get(row).starts_with(sign)).count()
        };
        let _ = write!(parts.next(), "generated, +{} -{}", signed('+'), signed('-'));
    }
    if count(Fate::Repeat) > 0 {
        write_repeat(parts.next(), rows, plan, &run);
    }
    if count(Fate::OverBudget) + count(Fate::ErrorOverBudget) > 0 {
        parts.next().push_str("cut to fit");
    } else if count(Fate::Excerpt) > 0 {
        parts.next().push_str("excerpt");
    } else if count(Fate::Advice) > 0 {
        parts.next().push_str("stock advice");
    }
    if count(Fate::ErrorOverBudget) > 0 {
        let _ = write!(parts.next(), "{} with errors", count(Fate::ErrorOverBudget));
    }
    if count(Fate::Shown) > 0 {
        let is_all = parts.separator == ": ";
        parts.next().push_str(if is_all { "" } else { "the rest " });
        write_source(parts.out, plan, &run);
    }
    if parts.separator == ": " {
        parts.next().push_str("headings");
    }
    out.push_str("]\n");
}

/// Names the lines that a run repeats, if it repeats one block.
fn write_repeat(out: &mut String, rows: &TextRows, plan: &Plan, run: &Range<usize>) {
    let first = plan.repeats.partition_point(|(block, _)| block.end <= run.start);
    let last = plan.repeats.partition_point(|(block, _)| block.start < run.end);
    match plan.repeats.get(first..last) {
        Some([(block, source)]) => {
            let offset = block.start - source;
            out.push_str("same as ");
            write_lines(out, rows.lines(block.start.max(run.start) - offset..block.end.min(run.end) - offset));
        }
        _ => out.push_str("repeats of lines above"),
    }
}

/// Names the earlier output that has shown a run, unless the marker before has named it.
fn write_source(out: &mut String, plan: &Plan, run: &Range<usize>) {
    let first = plan.again.partition_point(|again| again.rows.end <= run.start);
    let last = plan.again.partition_point(|again| again.rows.start < run.end);
    let Some(stretches @ [again, ..]) = plan.again.get(first..last) else { return };
    let is_from_there = |other: &Again| other.source == again.source;
    if !stretches.iter().all(is_from_there) {
        out.extend([SAME_AS[0], "earlier outputs"]);
    } else if plan.again[..first].last().is_some_and(is_from_there) {
        out.push_str(SAME_AS[1]);
    } else {
        out.extend([SAME_AS[0], &again.name]);
    }
    if stretches.iter().any(|again| again.skips_timings) {
        out.push_str(", timings aside");
    }
}

/// The comma-separated part of a marker.
struct Parts<'a> {
    out: &'a mut String,
    separator: &'static str,
}

impl Parts<'_> {
    fn next(&mut self) -> &mut String {
        self.out.push_str(std::mem::replace(&mut self.separator, ", "));
        self.out
    }
}
