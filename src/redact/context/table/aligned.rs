//! Tables that are padded with spaces: to the left as sqlite, PowerShell and `az` draw them, or to the right as pandas does.

use std::ops::Range;

use super::{MAX_HEADING_BYTES, cell_claim};
use crate::redact::bytes::{Bytes, is_digit, is_line_end};
use crate::redact::context::claim::{Claim, Syntax};
use crate::redact::context::layout::Line;
use crate::redact::context::value::Value;
use crate::redact::context::verdict::take_value;
use crate::redact::keys::Key;
use crate::redact::look::{has_digit, is_random};
use crate::redact::scan::Scan;

/// A column, by the characters that its heading covers. Those are counted from where a line's own text starts.
pub(super) struct Aligned {
    span: Range<usize>,
    /// Which of how many words the heading is.
    place: (usize, usize),
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// With a rule below each heading, or with headings in capitals.
    Drawn,
    /// A data frame: each row starts with its number, above which the heading is blank.
    Frame,
    /// Perhaps no table at all.
    Padded,
}

impl Aligned {
    pub fn of(text: &[u8], line: Line, end: usize, name: &Range<usize>) -> Option<Self> {
        let heading = &text[line.content..end];
        let is_word = text.before(name.start) <= b' ' || name.start == line.content;
        (is_word && text.at(name.end) <= b' ' && heading.contains(&b' ') | (line.indent > 1)).then_some(())?;
        (!heading.iter().any(|byte| b"(,;:\"'".contains(byte))).then_some(())?;
        let offset = |at: usize| characters(text, own_start(line)..at).count();
        let span = offset(name.start)..offset(name.end);
        let place = (words(text, line.content..name.start).count(), words(text, line.content..end).count());
        // A stream has yet to bring the line that tells.
        let Some(below) = line.next(text) else { return Some(Self { span, place, kind: Kind::Padded }) };
        let rule_end = text.skip(below.content, 4 * MAX_HEADING_BYTES, |byte| " -=─".as_bytes().contains(&byte));
        let rule: Vec<u8> = characters(text, own_start(below)..rule_end).map(|at| text[at]).collect();
        if is_line_end(text.at(rule_end)) && text[below.content..rule_end].holds(" ") && rule.at(span.start) > b' ' {
            return Some(Self {
                span: rule.back(span.start, span.start, |byte| byte != b' ')..span.end,
                place,
                kind: Kind::Drawn,
            });
        }
        let is_numbered = is_digit(text.at(below.content)) && below.indent < line.indent
            || text.has(below.content, "<chr>")
            || text.has(below.content, "<int>");
        let is_apart = (name.start == line.content || text.has_before(name.start, "  "))
            && (is_line_end(text.at(name.end)) || text.has(name.end, "  "));
        let kind = match () {
            () if is_numbered && line.indent > 1 => Kind::Frame,
            () if !heading.holds("  ") => return None,
            () if !heading.iter().any(u8::is_ascii_lowercase)
                && (is_apart || is_line_end(text.at(name.end)) || text.has(name.end, "  ")) =>
            {
                Kind::Drawn
            }
            // A row of some other table may name a credential too, but it has figures in it.
            () if is_apart && !has_digit(heading) => Kind::Padded,
            () => return None,
        };
        Some(Self { span, place, kind })
    }

    /// Masks the column in the rows below `heading`, and says how far it has read.
    pub fn mask(&self, scan: &mut Scan, key: Key, heading: Line) -> usize {
        let (text, mut line) = (scan.text, heading);
        while let Some(next) = line.next(text) {
            line = next;
            let row = own_start(line)..text.line_end(line.content);
            let Some(cell) = self.cell(text, row, line.content).filter(|_| !line.is_empty(text)) else {
                return line.start;
            };
            let own = &text[cell.clone()];
            match self.kind {
                Kind::Drawn => take_value(scan, Claim::new(key, Syntax::Assignment), &Value::exactly(cell)),
                Kind::Frame => take_value(scan, cell_claim(key), &Value::exactly(cell)),
                Kind::Padded if has_digit(own) || is_random(own) => {
                    take_value(scan, Claim::new(key, Syntax::Loose), &Value { range: cell, quoted: false })
                }
                Kind::Padded => None,
            };
        }
        text.len()
    }

    /// The row's cell, which may be empty. `None` if the row is not one of the table's.
    fn cell(&self, text: &[u8], row: Range<usize>, content: usize) -> Option<Range<usize>> {
        let (index, count) = self.place;
        // A row with a word for each heading, after its number, needs no measuring.
        if self.kind == Kind::Frame && words(text, content..row.end).count() == count + 1 && is_digit(text.at(content))
        {
            return words(text, content..row.end).nth(index + 1);
        }
        let mut covered = characters(text, row.clone()).skip(self.span.start).take(self.span.len());
        let Some(first) = covered.next() else { return (self.kind != Kind::Padded).then_some(row.end..row.end) };
        let last = covered.last().unwrap_or(first);
        let word_around = |at: usize| {
            text.back(at, at - row.start, |byte| byte > b' ')..text.skip(at, row.end - at, |byte| byte > b' ')
        };
        if self.kind == Kind::Frame {
            let is_row = is_digit(text.at(content)) || b".<".contains(&text.at(content));
            // One value that is wider than the rest may have pushed its row along.
            let inside = [last, first].into_iter().find(|&at| text[at] > b' ').unwrap_or(first);
            return is_row.then(|| word_around(inside));
        }
        (text.before(first) <= b' ' || first == row.start).then_some(())?;
        // Two spaces end a cell, where one may be part of a passphrase.
        let (word, mut end) = (word_around(first), first);
        while self.kind == Kind::Drawn && end < row.end && !text.has(end, "  ") {
            end += 1;
        }
        let is_phrase =
            end > word.end && !is_random(&text[word.clone()]) && word.len() < self.span.len() && !word.is_empty();
        Some(first..if is_phrase { text.back_blanks(end) } else { word.end.max(first) })
    }
}

/// Where the line starts, behind any prefix.
fn own_start(line: Line) -> usize {
    line.content - line.indent
}

fn words(text: &[u8], range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let starts = range.clone().filter(move |&at| text[at] > b' ' && (at == range.start || text[at - 1] <= b' '));
    starts.map(move |at| at..text.skip(at, range.end - at, |byte| byte > b' '))
}

fn characters(text: &[u8], range: Range<usize>) -> impl Iterator<Item = usize> {
    range.filter(|&at| text[at] & 0xc0 != 0x80)
}
