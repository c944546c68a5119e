//! Tables whose columns are told apart by alignment under a header: docker, kubectl, ps, df, pip list and their like.

use std::ops::Range;

use super::proof::Shape;
use super::sheet::Sheet;
use super::{Table, is_marker, split_line, split_word, unpad};
use crate::sort::sort_by;
use crate::text::terminal::width;

/// Wider lines are no header. Whatever a row has beyond its header belongs to its last cell.
const MAX_HEADER_BYTES: usize = 1024;

/// How many columns a character takes. Tools pad by screen width, by characters or by bytes.
pub(super) type Measure = fn(char) -> usize;
const MEASURES: [Measure; 3] = [width, |_| 1, char::len_utf8];

/// The table that `text` starts with. What is read in vain is taken off `look_ahead`.
pub(super) fn read<'a>(text: &'a str, look_ahead: &mut usize) -> Option<Table<'a>> {
    let (header, mut body) = split_line(text).filter(|(header, _)| header.len() <= MAX_HEADER_BYTES)?;
    let (mut second, after) = split_line(body)?;
    // dpkg draws its rule with `=`, and has `-` in the gaps.
    let redrawn: String;
    if second.starts_with("+++-=") {
        redrawn = second.chars().map(|stroke| if stroke == '-' { ' ' } else { '-' }).collect();
        second = &redrawn;
    }
    let is_ruled = is_rule(second);
    if is_ruled {
        body = after;
    } else if !is_header(header) {
        return None;
    }
    if header.contains('\t') || *look_ahead == 0 {
        return None;
    }

    let (mut rest, mut count) = (body, 0);
    while let Some((_, after)) = split_line(rest).filter(|(line, _)| is_row(line)) {
        (rest, count) = (after, count + 1);
    }
    let rows = &body[..body.len() - rest.len()];
    *look_ahead = look_ahead.saturating_sub(rows.len());
    // Each row costs as much as the header is wide, and rows this much shorter do not belong to it.
    if count == 0 || rows.len() / count < header.len() / 4 {
        return None;
    }
    if let Some(table) = processes(header, rows).and_then(|sheet| Table::proven(sheet, Shape::Processes, text, rest)) {
        return Some(table);
    }

    let measures = if rows.is_ascii() && header.is_ascii() { &MEASURES[..1] } else { &MEASURES };
    let guide = if is_ruled { second } else { header };
    let mut layouts: Vec<_> =
        measures.iter().filter_map(|&measure| Layout::find(header, guide, rows, measure)).collect();
    sort_by(&mut layouts, |layout| (!layout.bytes, !layout.starts.len()));
    layouts.iter().filter(|layout| is_ruled || layout.has_titles(header)).find_map(|layout| {
        let mut sheet = Sheet::default();
        layout.add_row(header, &mut sheet);
        rows[..layout.bytes].split_terminator('\n').for_each(|line| layout.add_row(line, &mut sheet));
        Table::proven(
            sheet,
            Shape::Aligned { measure: layout.measure, has_rule: is_ruled },
            text,
            &body[layout.bytes..],
        )
    })
}

/// A stroke under each of two or more titles.
fn is_rule(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b'-' | b' ')) && line.contains("-- ") && line.contains(" --")
}

/// Padded titles with none of the marks of code or configuration.
fn is_header(line: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || " %()/_-.:+".contains(character);
    line.trim_ascii_start().starts_with(char::is_uppercase)
        && line.chars().all(is_plain)
        && line.contains("  ")
        && !line.contains(": ")
}

fn is_row(line: &str) -> bool {
    !line.trim_ascii().is_empty() && !line.contains('\t') && !line.starts_with('#') && !line.ends_with([';', '{'])
}

/// `ps` lets a wide value push the rest of its row aside, but has a word in every column, and the command last.
fn processes(header: &str, rows: &str) -> Option<Sheet> {
    let titles: Vec<_> = header.split_ascii_whitespace().collect();
    let (last, leading) = titles.split_last()?;
    if !leading.contains(&"PID") || !matches!(*last, "COMMAND" | "CMD") {
        return None;
    }
    let command_column = header.trim_ascii_end().len() - last.len();
    let mut sheet = Sheet::default();
    for line in [header].into_iter().chain(rows.split_terminator('\n')) {
        if is_marker(line) {
            sheet.line(line);
            continue;
        }
        let mut rest = line;
        for _ in leading {
            let (word, after) = split_word(rest)?;
            sheet.cell(word);
            rest = after;
        }
        // Indentation past the title shows the tree of processes.
        let padding = command_column.saturating_sub(line.len() - rest.len()).max(1);
        sheet.cell(rest.get(padding.min(rest.len() - rest.trim_ascii_start().len())..)?.trim_ascii_end());
        sheet.end_row();
    }
    Some(sheet)
}

/// Where the cells of a table lie.
struct Layout {
    measure: Measure,
    /// The screen column at which each cell but the first may start.
    starts: Vec<usize>,
    /// Whether the first title starts its line, so that blanks before a first cell are indentation.
    is_flush_left: bool,
    /// How much of the rows it holds for.
    bytes: usize,
}

impl Layout {
    /// `guide` is the header, or the rule under it.
    fn find(header: &str, guide: &str, rows: &str, measure: Measure) -> Option<Self> {
        let mut titled = vec![false; guide.trim_ascii_end().len().min(MAX_HEADER_BYTES).max(header.len())];
        ink(guide, measure, &mut titled);
        ink(header, measure, &mut titled);
        // A gap of two blanks between titles, or any gap in a rule, must stay open all the way down.
        let least = if guide == header { 2 } else { 1 };
        let gaps: Vec<_> = gaps(&titled).filter(|gap| gap.len() >= least).collect();

        let (mut used, mut bytes) = (vec![false; titled.len()], 0);
        let mut with_line = used.clone();
        for line in rows.split_inclusive('\n') {
            if !is_marker(line) {
                ink(line.trim_ascii_end(), measure, &mut with_line);
                if gaps.iter().any(|gap| with_line[gap.clone()].iter().all(|&inked| inked)) {
                    break;
                }
                used.copy_from_slice(&with_line);
            }
            bytes += line.len();
        }
        // A closing remark may break the columns. If more does, this is no table.
        if bytes == 0 || rows[bytes..].split_terminator('\n').nth(2).is_some() {
            return None;
        }
        let starts = column_starts(&titled, &used, least);
        (starts.len() >= least).then_some(Self { measure, starts, is_flush_left: !header.starts_with(' '), bytes })
    }

    /// Whether each cell of `header` begins as a title does.
    fn has_titles(&self, header: &str) -> bool {
        self.cells(header).all(|cell| {
            let title = cell.trim_ascii();
            title.contains(char::is_uppercase)
                || title.starts_with(|first: char| first.is_ascii_digit()) && title.len() > 4
        })
    }

    fn cells<'a>(&self, mut line: &'a str) -> impl Iterator<Item = &'a str> {
        let (is_ascii, mut column) = (line.is_ascii(), 0);
        self.starts.iter().copied().chain([usize::MAX]).map(move |end| {
            let mut length = line.len().min(end.saturating_sub(column));
            if is_ascii {
                column += length;
            } else {
                length = 0;
                for character in line.chars() {
                    if column >= end {
                        break;
                    }
                    (column, length) = (column + (self.measure)(character), length + character.len_utf8());
                }
            }
            let cell;
            (cell, line) = line.split_at(length);
            cell
        })
    }

    fn add_row(&self, line: &str, sheet: &mut Sheet) {
        if is_marker(line) {
            return sheet.line(line);
        }
        for (index, cell) in self.cells(line).enumerate() {
            sheet.cell(if index == 0 && self.is_flush_left { unpad(cell) } else { cell.trim_ascii() });
        }
        sheet.end_row();
    }
}

/// Sets the columns in which `line` has anything but a blank.
fn ink(line: &str, measure: Measure, columns: &mut [bool]) {
    if line.is_ascii() {
        return columns.iter_mut().zip(line.bytes()).for_each(|(inked, byte)| *inked |= byte != b' ');
    }
    let inks = line.chars().flat_map(|character| std::iter::repeat_n(character != ' ', measure(character)));
    columns.iter_mut().zip(inks).for_each(|(inked, ink)| *inked |= ink);
}

/// The runs of empty columns that have ink on both sides.
fn gaps(inked: &[bool]) -> impl Iterator<Item = Range<usize>> {
    let runs = inked.chunk_by(|left, right| left == right).scan(0, |end, run| {
        *end += run.len();
        Some(*end - run.len()..*end)
    });
    runs.filter(|run| !inked[run.start] && run.start > 0 && run.end < inked.len())
}

/// Columns start after the gaps that run through the whole table, but for those inside a title or a value.
fn column_starts(titled: &[bool], used: &[bool], least_gap: usize) -> Vec<usize> {
    let inked: Vec<_> = titled.iter().zip(used).map(|(title, value)| title | value).collect();
    let gaps: Vec<_> = gaps(&inked).collect();
    let ends = gaps.iter().skip(1).map(|gap| gap.start).chain([inked.len()]);
    let starts_column = |(gap, end): &(&Range<usize>, usize)| {
        let is_second_word =
            least_gap > 1 && gap.len() == 1 && titled[gap.start - 1] && !used[gap.end..*end].contains(&true);
        titled[gap.end..*end].contains(&true) && !is_second_word
    };
    gaps.iter().zip(ends).filter(starts_column).map(|(gap, _)| gap.end).collect()
}
