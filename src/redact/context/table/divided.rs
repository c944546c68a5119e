//! Tables with a sign between the cells: CSV as people and spreadsheets save it, TSV, Markdown and drawn boxes.

use std::ops::Range;

use super::cell_claim;
use crate::redact::bytes::{Bytes, is_alnum, is_blank, is_digit};
use crate::redact::context::claim::{Claim, Syntax};
use crate::redact::context::layout::{Line, prompt_end};
use crate::redact::context::value::Value;
use crate::redact::context::verdict::take_value;
use crate::redact::keys::Key;
use crate::redact::look::{has_digit, has_number, is_random, names_credential};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, words};

/// `|` also stands for the bars of a drawn box.
const SIGNS: [u8; 4] = *b"|\t,;";
const BARS: [&str; 3] = ["│", "┃", "┆"];
const MAX_CELLS: usize = 512;
/// A heading is a few words.
const MAX_TITLE_WORDS: usize = 6;
/// So many lines in a row that are blank, comments or titles do not end a table.
const MAX_GAP_LINES: usize = 8;
/// Before the first row there may be a rule, a blank line or a comment.
const MAX_FIRST_GAP_LINES: usize = 2;
/// How many lines a quoted cell may have.
const MAX_CELL_LINES: usize = 100;

/// The `index`th of `count` cells with `sign` between them.
pub(super) struct Divided {
    sign: u8,
    index: usize,
    count: usize,
    /// Whether the lines have grep's or a diff's prefix. If not, a first cell such as `12` must not be taken for one.
    has_prefix: bool,
    /// The heading may be a row of some other table, or a line of code.
    is_doubtful: bool,
}

impl Divided {
    pub fn of(text: &[u8], line: Line, end: usize, name: &Range<usize>) -> Option<Self> {
        SIGNS.into_iter().find_map(|sign| Self::with_sign(text, line, end, name, sign))
    }

    pub fn of_tabs(text: &[u8], line: Line, index: usize, count: usize) -> Self {
        Self { sign: b'\t', index, count, has_prefix: has_prefix(text, line), is_doubtful: false }
    }

    fn with_sign(text: &[u8], line: Line, end: usize, name: &Range<usize>, sign: u8) -> Option<Self> {
        let heading = &text[line.content..end];
        let is_box = sign == b'|' && BARS.iter().any(|bar| heading.holds(bar));
        (heading.contains(&sign) || is_box).then_some(())?;
        let mut column = Self { sign, index: 0, count: 0, has_prefix: has_prefix(text, line), is_doubtful: false };
        let titles = column.record(text, line, false).0;
        let is_title = |cell: &Range<usize>| {
            let own = &text[cell.clone()];
            let count = |wanted: u8| own.iter().filter(|byte| **byte == wanted).count();
            count(b' ') < MAX_TITLE_WORDS
                && count(b'(') == count(b')')
                && count(b'"') % 2 == 0
                && !own.holds(": ")
                && own != b"'"
                && !own.holds("[REDACTED")
        };
        // A remark may follow the name: `Password (initial)`, `Password*`.
        let is_own = |cell: &Range<usize>| {
            let rest = text.get(name.end..cell.end).unwrap_or(b"-");
            cell.start <= name.start && (rest.iter().all(|byte| b"*?".contains(byte)) || rest.starts_with(b" ("))
        };
        column.index = titles.iter().position(is_own)?;
        column.count = titles.len();
        let filled = |cells: &[Range<usize>]| cells.iter().filter(|cell| !cell.is_empty()).count();
        (filled(&titles) > 1 && titles.iter().all(is_title)).then_some(())?;
        // Code lists its arguments with a space after each comma too, but indented, and with a comma last.
        let is_spaced = b",;".contains(&sign) && heading.contains(&b' ');
        (!is_spaced || line.indent <= 1 && heading.before(heading.len()) != sign).then_some(())?;
        // And so does a sentence.
        const LINKS: Words = words!("and or the a an to is are with your that import from use return let const var");
        (!heading.holds(", ") || !LINKS.any_in(heading) && !heading.ends_with(b".")).then_some(())?;
        let below = line.next(text).filter(|below| !below.is_empty(text));
        (!heading.holds(", ") || below.is_none_or(|below| column.record(text, below, true).0.len() == column.count))
            .then_some(())?;
        // `password | string | …` may be a row, if one like it is above or it has figures. `user, password` is none.
        const ACCOUNTS: Words = words!("user username login email mail name host url account id");
        let above = line.previous(text).filter(|above| !text.has(above.content, "@@"));
        let above = above.map(|above| column.record(text, above, false).0).unwrap_or_default();
        let is_like_above = above.len() == column.count && filled(&above) == filled(&titles);
        let has_figures = titles.iter().any(|title| has_number(&text[title.clone()]));
        let has_account = titles.iter().any(|title| ACCOUNTS.has(&text[title.clone()]));
        column.is_doubtful = (is_like_above || has_figures) && !has_account;
        // It is a row for certain if its neighbour has the same name in that place.
        let has_name = |cells: &[Range<usize>]| {
            cells.get(column.index).is_some_and(|cell| text[cell.clone()] == text[name.clone()])
        };
        let is_repeated =
            || has_name(&above) || below.is_some_and(|below| has_name(&column.record(text, below, false).0));
        (!column.is_doubtful || !is_repeated()).then_some(column)
    }

    /// Masks the column in the rows below `heading`, and says how far it has read.
    pub fn mask(&self, scan: &mut Scan, key: Key, heading: Line) -> usize {
        let text = scan.text;
        let (mut line, mut gap, mut joined_to, mut has_rows) = (heading, 0, 0, false);
        while let Some(next) = line.next(text) {
            line = next;
            let is_other_output = prompt_end(text, line)
                .is_some_and(|command| !b"+>".contains(&text.before(command - 1)))
                || ["==> ", "diff --git", "```", "\\."].iter().any(|start| text.has(line.content, start));
            if is_other_output || gap > if has_rows { MAX_GAP_LINES } else { MAX_FIRST_GAP_LINES } {
                return line.start;
            }
            // A line inside a quoted cell is still read as a row if it has a row's form, in case the quote was a stray one.
            let is_inside = line.start < joined_to;
            let (cells, end) = self.record(text, line, !is_inside);
            joined_to = joined_to.max(end);
            let is_regular = cells.len() == self.count;
            if self.is_next_heading(text, &cells) && gap > 0 {
                return line.start;
            }
            if cells.len() == 1 && (self.index > 0 || !has_rows || gap > 0 || text[cells[0].clone()].contains(&b' '))
                || cells.iter().all(|cell| cell.is_empty())
            {
                gap += usize::from(!is_inside);
                // Only a spreadsheet has gaps in it. A drawn table has rules.
                if self.sign == b'|'
                    && (line.is_empty(text) || text[cells[0].clone()].iter().any(|byte| is_alnum(*byte)))
                {
                    return line.start;
                }
                continue;
            }
            if is_regular || !is_inside {
                let is_sure = !self.is_doubtful && (is_regular || gap == 0 && has_rows);
                self.mask_row(scan, if is_sure { cell_claim(key) } else { Claim::new(key, Syntax::Loose) }, &cells);
            }
            has_rows |= is_regular;
            gap = if is_regular || cells.len() > 1 && has_rows && gap == 0 { 0 } else { gap + 1 };
        }
        text.len()
    }

    fn mask_row(&self, scan: &mut Scan, claim: Claim, cells: &[Range<usize>]) {
        let text = scan.text;
        let Some(cell) = cells.get(self.index) else { return };
        // Files that were joined have their heading again.
        // Outside the table's regular rows, a value has to speak for itself.
        let is_telling = |cell: &Range<usize>| {
            let own = &text[cell.clone()];
            !own.contains(&b' ') && (is_random(own) || has_digit(own) && !own.contains(&b'/') && !is_digit(own[0]))
        };
        if (claim.syntax != Syntax::Loose || is_telling(cell))
            && !self.is_next_heading(text, std::slice::from_ref(cell))
        {
            take_value(scan, claim, &Value::exactly(cell.clone()));
        }
        // A sign that should have been quoted moves the cells after it.
        for moved in cells
            .iter()
            .skip(self.index + 1)
            .take(cells.len().saturating_sub(self.count))
            .filter(|cell| is_telling(cell))
        {
            take_value(scan, claim.with(Syntax::Loose), &Value::exactly(moved.clone()));
        }
    }

    /// Whether a credential's name stands in a cell, as it does in a heading.
    fn is_next_heading(&self, text: &[u8], cells: &[Range<usize>]) -> bool {
        let is_words = |cell: &Range<usize>| {
            text[cell.clone()].iter().all(|byte| byte.is_ascii_alphabetic() || b"_ ".contains(byte))
        };
        cells.iter().all(is_words) && cells.iter().any(|cell| names_credential(&text[cell.clone()]))
    }

    /// The cells of the record that starts on `line`, without padding or quotes, and where it ends.
    /// If it `joins`, a quoted cell goes on over line ends.
    fn record(&self, text: &[u8], line: Line, joins: bool) -> (Vec<Range<usize>>, usize) {
        let mut at = if self.has_prefix { self.first_cell(text, line) } else { line.start };
        let (mut end, mut cells) = (text.line_end(at), Vec::new());
        while at <= end && cells.len() < MAX_CELLS {
            let start = text.skip(at, end - at, |byte| byte == b' ');
            let quote = Some(text.at(start)).filter(|&byte| byte == b'"' || byte == b'\'' && self.sign == b'|');
            let closed = quote.and_then(|quote| self.closing_quote(text, start + 1, quote, joins));
            if let Some(closed) = closed.filter(|&closed| closed > end) {
                end = text.line_end(closed);
            }
            at = closed.unwrap_or(start);
            while at < end && self.sign_width(text, at) == 0 {
                at += 1;
            }
            cells.push(closed.map_or_else(|| start..text.back(at, at - start, is_blank), |closed| start + 1..closed));
            at += self.sign_width(text, at).max(1);
        }
        (cells, end)
    }

    /// An empty first cell is a tab, which is no indentation here.
    fn first_cell(&self, text: &[u8], line: Line) -> usize {
        let own = line.content - line.indent;
        let tabs = text.back(line.content, line.indent, |byte| byte == b'\t');
        if self.sign == b'\t' { tabs.max(own) } else { line.content }
    }

    /// The quote that a sign or the line's end follows. One inside the cell is doubled, or has a backslash.
    fn closing_quote(&self, text: &[u8], mut at: usize, quote: u8, joins: bool) -> Option<usize> {
        let mut lines = 0;
        loop {
            at += memchr::memchr2(quote, b'\n', text.from(at))?;
            let next = text.skip(at + 1, 8, |byte| byte == b' ');
            if text[at] == b'\n' {
                lines += 1;
                (joins && lines < MAX_CELL_LINES).then_some(())?;
            } else if text.at(at + 1) == quote {
                at += 1;
            } else if text.at(next) < b' ' || self.sign_width(text, next) > 0 {
                return Some(at);
            } else if text.before(at) != b'\\' {
                return None;
            }
            at += 1;
        }
    }

    /// The length of the separator at `at`, or 0.
    fn sign_width(&self, text: &[u8], at: usize) -> usize {
        let is_bar = self.sign == b'|' && text.at(at) == 0xe2 && BARS.iter().any(|bar| text.has(at, bar));
        if is_bar { "│".len() } else { usize::from(text.at(at) == self.sign) }
    }
}

/// `name | password` has the form of Compose's prefix, but is none. Nor is a byte order mark.
fn has_prefix(text: &[u8], heading: Line) -> bool {
    text[heading.start..heading.content].iter().any(|byte| byte.is_ascii() && *byte != b'\t')
}
