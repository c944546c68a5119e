//! A column of credentials, in CSV or in a table that a database client or a CLI has drawn.

use std::ops::Range;

use super::assignment::{Named, take_value};
use super::layout::Line;
use super::value::Value;
use super::verdict::{Claim, Syntax};
use crate::redact::bytes::{Bytes, is_alnum, is_blank, is_line_end, is_name, is_token};
use crate::redact::keys::Tier;
use crate::redact::look::is_random;
use crate::redact::scan::Scan;

const MAX_HEADING_BYTES: usize = 512;

/// What stands between cells. `|` also stands for the bars of a drawn box.
const SIGNS: &[u8] = b"|\t,;";

/// `name` may be the heading of a column.
pub(super) fn at_heading(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    (name.key.certain && name.key.tier >= Tier::Vague).then_some(())?;
    let sign_at = text.skip(name.range.end, 64, |byte| byte == b' ' || byte == b'"');
    let is_wide = sign_at > name.range.end + 1;
    let is_divided = SIGNS.iter().any(|&sign| sign_width(text, sign_at, sign) > 0);
    (is_divided || is_line_end(text.at(sign_at)) || is_wide).then_some(())?;
    let is_heading = |byte| is_name(byte) || " \",;|\t()│┃".as_bytes().contains(&byte);
    let end = text.skip(name.range.end, MAX_HEADING_BYTES, is_heading);
    is_line_end(text.at(end)).then_some(())?;
    let mut line = Line::around(text, name.range.start)?;
    // A row of the last table is no heading, which keeps the time linear.
    (line.start == scan.table.start || line.start >= scan.table.end).then_some(())?;
    let heading = text.get(line.content..end).filter(|heading| heading.iter().all(|byte| is_heading(*byte)))?;
    let column = Column::of(text, line, heading, &name.range)?;
    let (top, settled) = (line.start, scan.settled.clone());
    let claim = Claim::new(name.key, Syntax::Assignment);
    loop {
        let Some(next) = line.next(text) else {
            scan.still_open(top);
            line.start = text.len();
            break;
        };
        line = next;
        let row = line.content..text.line_end(line.content);
        if let Some(range) = column.cell(text, line.start, row.clone()) {
            take_value(scan, claim, &Value { range, quoted: true });
        } else if row.is_empty() || text[row].iter().any(|byte| is_alnum(*byte)) {
            break;
        }
    }
    scan.table = top..line.start;
    scan.settled = settled;
    Some(())
}

/// How to find a heading's cell in each row.
enum Column {
    /// The `index`th of `count` cells with `sign` between them.
    Divided { sign: u8, index: usize, count: usize },
    /// The word that starts `offset` characters into the line. With no rule below the headings this may be no table, so
    /// only a random word counts.
    Aligned { offset: usize, is_ruled: bool },
}

impl Column {
    fn of(text: &[u8], line: Line, heading: &[u8], name: &Range<usize>) -> Option<Self> {
        let is_shouted = !heading.iter().any(u8::is_ascii_lowercase) && heading.holds("  ");
        let is_used = |sign: &u8| (0..heading.len()).any(|at| sign_width(heading, at, *sign) > 0);
        let Some(sign) = SIGNS.iter().copied().find(is_used).or(is_shouted.then_some(b' ')) else {
            return Self::aligned(text, line, heading, name);
        };
        // Code lists its arguments with spaces after the commas.
        (sign != b',' && sign != b';'
            || !heading.holds(", ") && !heading.contains(&b'(') && heading.before(heading.len()) != sign)
            .then_some(())?;
        let headings = cells(text, line.content..line.content + heading.len(), sign);
        let index = headings.iter().position(|cell| cell.contains(&name.start) && cell.end == name.end)?;
        let filled = headings.iter().filter(|cell| !cell.is_empty()).count();
        (filled > 1).then_some(Self::Divided { sign, index, count: headings.len() })
    }

    /// As sqlite, PowerShell and `az` draw them: padded with spaces, often with a rule below each heading.
    fn aligned(text: &[u8], line: Line, heading: &[u8], name: &Range<usize>) -> Option<Self> {
        let is_padded = heading.holds("  ") && !heading.contains(&b'(');
        let is_titled = heading.split(|byte| *byte == b' ').all(|word| !word.at(0).is_ascii_lowercase());
        (is_padded || is_titled && heading.holds(" ")).then_some(())?;
        let offset = name.start - line.start;
        // A stream has yet to bring the line that tells.
        let Some(below) = line.next(text) else { return Some(Self::Aligned { offset, is_ruled: false }) };
        let end = text.skip(below.content, 4 * MAX_HEADING_BYTES, |byte| " -=─".as_bytes().contains(&byte));
        let rule: Vec<u8> = char_starts(text, below.start..end).map(|at| text[at]).collect();
        let is_ruled = is_line_end(text.at(end)) && text[below.content..end].holds(" ") && rule.at(offset) > b' ';
        if is_ruled {
            return Some(Self::Aligned { offset: rule.back(offset, offset, |byte| byte != b' '), is_ruled });
        }
        let is_apart = (name.start == line.content || text.has_before(name.start, "  "))
            && (is_line_end(text.at(name.end)) || text.has(name.end, "  "));
        (is_padded && is_apart).then_some(Self::Aligned { offset, is_ruled })
    }

    /// `None` if the row is not one of the table's.
    fn cell(&self, text: &[u8], line_start: usize, row: Range<usize>) -> Option<Range<usize>> {
        match *self {
            Self::Divided { sign, index, count } => {
                let found = cells(text, row, sign);
                (found.len() == count).then(|| found[index].clone())
            }
            Self::Aligned { offset, is_ruled } => {
                let Some(start) = char_starts(text, line_start..row.end).nth(offset) else {
                    return (is_ruled && !row.is_empty()).then_some(row.end..row.end);
                };
                let word = start..text.skip(start, row.end - start, |byte| byte > b' ');
                let own = &text[word.clone()];
                let is_noise =
                    || is_random(own) && own.iter().any(u8::is_ascii_digit) && own.iter().all(|b| is_token(*b));
                (text.before(start) <= b' ').then(|| if is_ruled || is_noise() { word } else { start..start })
            }
        }
    }
}

fn char_starts(text: &[u8], range: Range<usize>) -> impl Iterator<Item = usize> {
    range.filter(|&at| text[at] & 0xc0 != 0x80)
}

/// The length of the separator at `at`, or 0. A space as the sign stands for two or more.
fn sign_width(text: &[u8], at: usize, sign: u8) -> usize {
    match sign {
        b'|' if text.has(at, "│") || text.has(at, "┃") => "│".len(),
        b' ' => usize::from(text.has(at, "  ")),
        _ => usize::from(text.at(at) == sign),
    }
}

/// The cells of a row, without padding or quotes.
fn cells(text: &[u8], row: Range<usize>, sign: u8) -> Vec<Range<usize>> {
    let (text, mut at, mut cells) = (&text[..row.end], row.start, Vec::new());
    while at <= row.end && cells.len() < MAX_HEADING_BYTES {
        let start = text.skip(at, usize::MAX, |byte| byte == b' ');
        let has_quote = text.at(start) == b'"' || text.at(start) == b'\'' && sign == b'|';
        let quoted = has_quote.then(|| Value::read(text, start)).filter(|value| value.quoted);
        let mut end = quoted.as_ref().map_or(start, Value::after);
        while end < row.end && sign_width(text, end, sign) == 0 {
            end += 1;
        }
        cells.push(quoted.map_or_else(|| start..text.back(end, end - start, is_blank), |value| value.range));
        at = end + sign_width(text, end, sign).max(1);
    }
    cells
}
