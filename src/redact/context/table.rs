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
    let is_shouted = !heading.iter().any(u8::is_ascii_lowercase) && heading.holds("  ");
    let sign = b"|\t,;".iter().copied().find(|sign| heading.contains(sign)).or(is_shouted.then_some(b' '))?;
    // Code lists its arguments with spaces after the commas.
    (sign != b',' && sign != b';'
        || !heading.holds(", ") && !heading.contains(&b'(') && heading.before(heading.len()) != sign)
        .then_some(())?;
    let headings = cells(text, line.content..end, sign);
    let column = headings.iter().position(|cell| cell.contains(&name.range.start) && cell.end == name.range.end)?;
    (headings.iter().filter(|cell| !cell.is_empty()).count() > 1).then_some(())?;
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
        let found = cells(text, row.clone(), sign);
        if found.len() == headings.len() {
            take_value(scan, claim, &Value { range: found[column].clone(), quoted: true });
        } else if row.is_empty() || text[row].iter().any(|byte| is_alnum(*byte)) {
            break;
        }
    }
    scan.table = top..line.start;
    scan.settled = settled;
    Some(())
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
