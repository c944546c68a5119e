//! A column of credentials: in CSV, in a table that a program has drawn, or in SQL's rows.

mod aligned;
mod divided;

use super::claim::{Claim, Syntax};
use super::layout::{Line, after_space};
use super::name::Named;
use super::verdict::take_value;
use super::{PAIR_REACH, call};
use crate::redact::bytes::{Bytes, is_line_end, is_name};
use crate::redact::keys::{Key, Noun, Tier};
use crate::redact::scan::Scan;
use aligned::Aligned;
use divided::Divided;

const MAX_HEADING_BYTES: usize = 1000;

/// `name` may be the heading of a column.
pub(super) fn at_heading(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    (name.key.tier > Tier::Vague || name.key.certain && name.key.tier == Tier::Vague).then_some(())?;
    // Most names are followed by a sign or a sentence, and are turned away here.
    let next = text.at(text.skip(name.range.end, 64, |byte| b" \"*?".contains(&byte)));
    let is_padded = text.has(name.range.end, "  ") || text.has_before(name.range.start, "  ");
    (b"|\t,;(\xe2".contains(&next) || is_line_end(next) || is_padded && !b":=".contains(&next)).then_some(())?;
    let end = text.skip(name.range.end, MAX_HEADING_BYTES, |byte| !is_line_end(byte) && !b"={}".contains(&byte));
    is_line_end(text.at(end)).then_some(())?;
    let heading = Line::around(text, name.range.start)?;
    // Rows that have been read are not read again for a name in one of them, which keeps the time linear.
    (heading.start == scan.table.start || heading.start >= scan.table.end).then_some(())?;
    (heading.content <= name.range.start
        && !text[heading.content..name.range.start].iter().any(|byte| b"={}".contains(byte)))
    .then_some(())?;
    let read = match Divided::of(text, heading, end, &name.range) {
        Some(column) => column.mask(scan, name.key, heading),
        None => Aligned::of(text, heading, end, &name.range)?.mask(scan, name.key, heading),
    };
    if read == text.len() {
        scan.still_open(heading.start);
    }
    scan.table = heading.start..read;
    Some(())
}

/// What a cell of the column is claimed to be.
fn cell_claim(key: Key) -> Claim {
    Claim::new(
        key,
        if key.noun == Noun::Password && key.tier == Tier::Password { Syntax::Cell } else { Syntax::Assignment },
    )
}

/// `INSERT INTO users (name, password) VALUES (…), (…)`, and `COPY users (name, password) FROM stdin`.
pub(super) fn in_statement(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let is_columns = |byte| is_name(byte) || b", \"`[]".contains(&byte);
    b",)\"`]".contains(&text.at(name.range.end)).then_some(())?;
    let close = text.skip(name.range.end, 4 * PAIR_REACH, is_columns);
    (text.at(close) == b')').then_some(())?;
    let commas = |from: usize, to: usize| memchr::memchr_iter(b',', &text[from..to]).count();
    let index = || commas(text.back(name.range.start, 4 * PAIR_REACH, is_columns), name.range.start);
    let keyword = after_space(text, close + 1);
    if text.has(keyword, "FROM stdin") {
        let heading = Line::around(text, close)?;
        let column = Divided::of_tabs(text, heading, index(), index() + commas(name.range.end, close) + 1);
        if column.mask(scan, name.key, heading) == text.len() {
            scan.still_open(heading.start);
        }
        return Some(());
    }
    text.has(keyword, "values").then_some(())?;
    let (index, mut row) = (index(), after_space(text, keyword + "values".len()));
    while text.at(row) == b'(' {
        let starts: Vec<usize> = call::arguments(text, row + 1).collect();
        if let Some(value) = starts.get(index).and_then(|&at| call::string_at(text, at)) {
            take_value(scan, cell_claim(name.key), &value);
        }
        let close = *starts.last().filter(|&&close| text.has(close, "),"))?;
        row = after_space(text, close + "),".len());
    }
    if row == text.len() {
        scan.still_open(name.range.start);
    }
    Some(())
}
