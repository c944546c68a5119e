//! Stretches of another kind within mixed output: diffs and fenced code are pinned, JSON and listings are packed.

use std::ops::Range;

use super::alarm::{self, Alarm};
use super::pattern::{Table, matches_any};
use super::plan::{Fate, Packed, Plan};
use super::reports::Report;
use super::rows::{TextRows, indent};
use crate::compress::{base64, detect, json, regroup};

/// A shorter listing is not worth a change of form in the middle of a text.
const MIN_LISTING_ROWS: usize = 8;

/// Nor is JSON that would save fewer bytes.
const MIN_JSON_SAVING: usize = 40;

/// Lines that open a quotation, and what the line that closes it holds.
static QUOTATIONS: Table<&str> = Table::new(&[
    ("```*", "```"),
    ("*= \"\"\"", "\"\"\""),
    ("*= r\"\"\"", "\"\"\""),
    ("*\"\"\"\\", "\"\"\""),
    ("*= '''", "'''"),
    ("*= `", "`"),
    ("*<<*EOF", "EOF"),
    ("*<<*EOF'", "EOF"),
    ("COPY * FROM stdin;", "\\."),
]);

/// Pins what quotes a file: the hunks of a diff, fenced code, long strings, base64 and the data of an SQL dump.
pub(super) fn pin_quoted(rows: &TextRows, plan: &mut Plan) {
    // The sorts of quotation that nothing further down closes.
    let mut unclosed = Vec::new();
    let mut row = 0;
    while row < rows.len() {
        let line = rows.get(row);
        let mut end = row;
        if line.starts_with("@@ -") {
            let is_inside = |&next: &usize| rows.get(next).starts_with([' ', '+', '-', '\\']);
            end += (row + 1..rows.len()).take_while(is_inside).take(hunk_rows(line)).count();
        } else if base64::is_wrapped(line, rows.get(row + 1)) {
            end += (row + 1..rows.len()).take_while(|&next| base64::is_wrapped(line, rows.get(next))).count();
        } else if let Some(found) = QUOTATIONS.find(line).filter(|found| !unclosed.contains(&found.entry)) {
            let close = (row + 1..rows.len()).find(|&next| rows.get(next).contains(found.meaning));
            unclosed.extend(close.is_none().then_some(found.entry));
            end = close.unwrap_or(row);
        }
        if end > row {
            plan.claim(row..end + 1, Fate::Pinned);
        }
        row = end + 1;
    }
}

/// The most rows that the hunk under `@@ -1,5 +1,4 @@` can have.
fn hunk_rows(header: &str) -> usize {
    let length = |side: &str| side.split_once(',').and_then(|(_, length)| length.parse().ok()).unwrap_or(1);
    header.split(' ').skip(1).take(2).map(length).fold(1, usize::saturating_add)
}

/// Packs the JSON, the search results and the tables among the rows that nothing has claimed. With
/// `keeps_places`, `path:line` is where something went wrong, and is not split as a match would be.
pub(super) fn pack(rows: &TextRows, plan: &mut Plan, keeps_places: bool) {
    if let Some(report) = Report::of(rows.span(0..rows.len())) {
        return report.pack(rows, plan);
    }
    let is_open = |row: usize| plan.fates.get(row) == Some(&Fate::Open) && !rows.is_blank(row);
    let mut row = 0;
    while row < rows.len() {
        if !is_open(row) {
            row += 1;
            continue;
        }
        let json = json_at(rows, row, &is_open);
        let is_json = json.is_some();
        let stretch = json.unwrap_or_else(|| {
            row..row
                + 1
                + (row + 1..rows.len()).take_while(|&next| is_open(next) && !opens_json(rows.get(next))).count()
        });
        let packed = if is_json {
            pack_json(rows.span(stretch.clone()))
        } else {
            pack_listing(rows, stretch.clone(), keeps_places)
        };
        row = stretch.end;
        // A prefix is stated where it changes, which must not be inside a packed form.
        let next_prefix = rows.prefixes.get(rows.prefixes.partition_point(|(first, _)| *first <= stretch.start));
        let packed = packed.filter(|_| next_prefix.is_none_or(|(first, _)| *first >= stretch.end));
        plan.packed.extend(packed.map(|text| Packed { rows: stretch, text }));
    }
}

fn opens_json(line: &str) -> bool {
    matches_any(&["{", "[", "{\"*", "[{*"], line.trim_ascii_end())
}

/// The rows of what looks like an indented document, or a run of one-line documents. Its end may be missing.
fn json_at(rows: &TextRows, start: usize, is_open: &dyn Fn(usize) -> bool) -> Option<Range<usize>> {
    let line = rows.get(start);
    if !opens_json(line) {
        return None;
    }
    let below = (start + 1..rows.len()).take_while(|&row| is_open(row));
    if line.trim_ascii_end().len() > 1 {
        return Some(start..start + 1 + below.take_while(|&row| matches_any(&["{\"*}"], rows.get(row))).count());
    }
    let close = start + 1 + below.take_while(|&row| indent(rows.get(row)) > 0).count();
    let is_closed = is_open(close) && matches!(rows.get(close).trim_ascii_end(), "}" | "]");
    let next = (close..rows.len()).find(|&row| !rows.is_blank(row));
    let goes_on = next.is_some_and(|row| rows.get(row).starts_with([' ', '\t', '}', ']']));
    (is_closed || !goes_on).then_some(start..close + usize::from(is_closed))
}

fn pack_json(text: &str) -> Option<String> {
    let packed = (text.len() > MIN_JSON_SAVING).then(|| json::pack(text).or_else(|| json::pack_start(text)))??;
    (packed.len() + MIN_JSON_SAVING <= text.len()).then_some(packed)
}

fn pack_listing(rows: &TextRows, stretch: Range<usize>, keeps_places: bool) -> Option<String> {
    let text = rows.span(stretch.clone());
    // An error is quoted with its spacing, and a log's columns are no table.
    let is_listing = stretch.len() >= MIN_LISTING_ROWS
        && !super::logs::is_record(rows.get(stretch.start + stretch.len() / 2))
        && alarm::of(text) != Alarm::Error
        && !(keeps_places && stretch.clone().any(|row| matches_any(&["*.*:~:*"], rows.get(row))))
        && detect::Sample::new(text).verbatim_kind().is_none();
    let (_, packed) = is_listing.then(|| regroup(text))??;
    (packed.len() < text.len()).then_some(packed)
}
