//! Tables with bars between their cells: psql, mysql, and the boxes of sqlite, DuckDB and many others.
//!
//! A Markdown table has bars in its rule too, and so is never one of these.

use super::proof::Shape;
use super::sheet::Sheet;
use super::{Table, is_marker, split_line, unpad};
use crate::text::terminal::width;

pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// The table that `text` starts with. What is read is taken off `look_ahead`.
pub(super) fn read<'a>(text: &'a str, look_ahead: &mut usize) -> Option<Table<'a>> {
    let (first, after_first) = split_line(text)?;
    // A box starts with its rule; psql starts with its header.
    let (joints, mut rest) = match joints(first) {
        Some(joints) => (joints, after_first),
        None => (joints(split_line(after_first)?.0)?, text),
    };
    let is_boxed = joints[0] == 0;
    if joints.len() < if is_boxed { 3 } else { 1 } || is_boxed != (rest.len() < text.len()) || *look_ahead == 0 {
        return None;
    }

    let (mut sheet, mut bars, mut rule_is_due) = (Sheet::default(), Vec::new(), false);
    while let Some((line, after)) = split_line(rest) {
        if is_marker(line) && !line.contains('\t') {
            sheet.line(line);
        } else if is_rule(line) {
            // A second box follows straight after the first one's bottom.
            if rule_is_due || !is_boxed && sheet.rows() > 1 {
                break;
            }
            rule_is_due = sheet.rows() > 1;
        } else if find_bars(line, &joints, &mut bars) {
            // Rules between rows tell which lines belong together.
            if std::mem::take(&mut rule_is_due) {
                sheet.line("");
            }
            add_row(line, &bars, is_boxed, &mut sheet)?;
        } else {
            break;
        }
        *look_ahead = look_ahead.saturating_sub(line.len());
        rest = after;
    }
    (sheet.rows() >= 2).then(|| Table::proven(sheet, Shape::Bars, text, rest))?
}

fn is_stroke(character: char) -> bool {
    matches!(character, '-' | '=' | '─' | '━' | '═' | '╌')
}

pub(super) fn is_rule(line: &str) -> bool {
    let is_joint = |character| character == '+' || ('┌'..='╰').contains(&character) && !BARS.contains(&character);
    line.chars().all(|character| is_stroke(character) || is_joint(character)) && line.contains(is_stroke)
}

/// The columns in which a rule meets the bars.
fn joints(line: &str) -> Option<Vec<usize>> {
    let joints = is_rule(line).then(|| line.chars().enumerate().filter(|&(_, character)| !is_stroke(character)))?;
    Some(joints.map(|(column, _)| column).collect()).filter(|joints: &Vec<_>| !joints.is_empty())
}

/// Finds the byte range of each bar between cells, and tells whether `line` is a row.
fn find_bars(line: &str, joints: &[usize], bars: &mut Vec<(usize, usize)>) -> bool {
    bars.clear();
    if line.is_ascii() {
        bars.extend(joints.iter().filter(|&&at| line.as_bytes().get(at) == Some(&b'|')).map(|&at| (at, at + 1)));
    } else {
        let mut column = 0;
        for (at, character) in line.char_indices() {
            if joints.get(bars.len()) == Some(&column) && BARS.contains(&character) {
                bars.push((at, at + character.len_utf8()));
            }
            column += width(character);
        }
    }
    // A masked or oddly wide cell shifts the bars after it, but their number still tells.
    if bars.len() != joints.len() {
        bars.clear();
        bars.extend(line.match_indices(BARS).take(joints.len() + 1).map(|(at, bar)| (at, at + bar.len())));
    }
    let is_enclosed = || bars[0].0 == 0 && bars[bars.len() - 1].1 == line.trim_ascii_end().len();
    bars.len() == joints.len() && (joints[0] > 0 || is_enclosed()) && !line.contains('\t')
}

/// `None` for a cell that psql continues on the next line, as its indentation matters.
fn add_row(line: &str, bars: &[(usize, usize)], is_boxed: bool, sheet: &mut Sheet) -> Option<()> {
    let last = (!is_boxed).then_some((line.len(), line.len()));
    let mut start = if is_boxed { bars[0].1 } else { 0 };
    for (end, next) in bars[usize::from(is_boxed)..].iter().copied().chain(last) {
        let cell = &line[start..end];
        if cell.ends_with('+') && (end < line.len() || cell.ends_with(" +")) {
            return None;
        }
        // Titles are often centred.
        sheet.cell(if sheet.rows() == 0 { cell.trim_ascii() } else { unpad(cell.strip_prefix(' ').unwrap_or(cell)) });
        start = next;
    }
    sheet.end_row();
    Some(())
}
