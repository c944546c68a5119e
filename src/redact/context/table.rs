//! A column of credentials, in CSV or in a table that a database client or a CLI has drawn.

use std::ops::Range;

use super::assignment::{Named, take_value};
use super::layout::Line;
use super::value::Value;
use super::verdict::{Claim, Syntax};
use crate::redact::bytes::{Bytes, is_alnum, is_blank, is_line_end, is_name};
use crate::redact::keys::Tier;
use crate::redact::scan::Scan;

const MAX_HEADING_BYTES: usize = 512;

/// `name` may be the heading of a column.
pub(super) fn at_heading(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    (name.key.certain && name.key.tier >= Tier::Vague).then_some(())?;
    let sign_at = text.skip(name.range.end, 64, |byte| byte == b' ' || byte == b'"');
    let is_wide = sign_at > name.range.end + 1;
    (b",;|\t".contains(&text.at(sign_at)) || is_line_end(text.at(sign_at)) || is_wide).then_some(())?;
    let is_heading = |byte| is_name(byte) || b" \",;|\t()".contains(&byte);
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
    /// The word that starts this many characters into the line, in a table whose headings are underlined.
    Aligned(usize),
}

impl Column {
    fn of(text: &[u8], line: Line, heading: &[u8], name: &Range<usize>) -> Option<Self> {
        let is_shouted = !heading.iter().any(u8::is_ascii_lowercase) && heading.holds("  ");
        let Some(sign) = b"|\t,;".iter().copied().find(|sign| heading.contains(sign)).or(is_shouted.then_some(b' '))
        else {
            return Self::underlined(text, line, heading, name);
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

    /// As sqlite, PowerShell and `az` draw them: a run of dashes below each heading.
    fn underlined(text: &[u8], line: Line, heading: &[u8], name: &Range<usize>) -> Option<Self> {
        let is_titled =
            heading.holds(" ") && heading.split(|byte| *byte == b' ').all(|word| !word.at(0).is_ascii_lowercase());
        (is_titled || heading.holds("  ")).then_some(())?;
        let offset = name.start - line.start;
        // A stream has yet to bring the line that tells.
        let Some(below) = line.next(text) else { return Some(Self::Aligned(offset)) };
        let end = text.skip(below.content, 4 * MAX_HEADING_BYTES, |byte| byte == b'-' || byte == b' ');
        let rule = &text[below.start..end];
        let is_ruled = is_line_end(text.at(end)) && text[below.content..end].holds("- ") && rule.has(offset, "--");
        is_ruled.then(|| Self::Aligned(rule.back(offset, offset, |byte| byte == b'-')))
    }

    /// `None` if the row is not one of the table's.
    fn cell(&self, text: &[u8], line_start: usize, row: Range<usize>) -> Option<Range<usize>> {
        match *self {
            Self::Divided { sign, index, count } => {
                let found = cells(text, row, sign);
                (found.len() == count).then(|| found[index].clone())
            }
            Self::Aligned(offset) => {
                let Some(start) = (line_start..row.end).filter(|&at| text[at] & 0xc0 != 0x80).nth(offset) else {
                    return (!row.is_empty()).then_some(row.end..row.end);
                };
                let end = text.skip(start, row.end - start, |byte| byte > b' ');
                (text.before(start) <= b' ').then_some(start..end)
            }
        }
    }
}

/// The cells of a row, without padding or quotes. A space as the sign stands for two or more.
fn cells(text: &[u8], row: Range<usize>, sign: u8) -> Vec<Range<usize>> {
    let (text, mut at, mut cells) = (&text[..row.end], row.start, Vec::new());
    while at <= row.end && cells.len() < MAX_HEADING_BYTES {
        let start = text.skip(at, usize::MAX, |byte| byte == b' ');
        let quoted = Some(start).filter(|&at| text.at(at) == b'"').map(|at| Value::read(text, at)).filter(|v| v.quoted);
        let mut end = quoted.as_ref().map_or(start, Value::after);
        while end < row.end && !(text[end] == sign && (sign != b' ' || text.at(end + 1) == b' ')) {
            end += 1;
        }
        cells.push(quoted.map_or_else(|| start..text.back(end, end - start, is_blank), |value| value.range));
        at = end + 1;
    }
    cells
}
