//! Reads a written table back, and checks each cell against its place in the original.

use std::ops::Range;

use super::aligned::Measure;
use super::{is_marker, ruled};
use crate::compress::proof::{Original, lines};

/// What tells the cells of an original apart.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Bars,
    /// Each stands under its title.
    Aligned {
        measure: Measure,
        has_rule: bool,
    },
    /// The same, but that a wide one pushes the rest of its row aside.
    Processes,
}

/// Whether each cell of `form` is the one that `original` has in that row and column, and nothing else is missing.
pub(super) fn proves(original: &str, form: &str, shape: Shape) -> bool {
    let Some(separator) = Separator::of(form) else { return false };
    let mut original = Original::new(original);
    let (mut cells, mut columns) = (Vec::new(), Columns::default());
    for line in lines(form) {
        while matches!(shape, Shape::Bars) && original.take_if(ruled::is_rule) {}
        if is_marker(line) && original.take(&[line]) {
            continue;
        }
        separator.split(line, &mut cells);
        let is_header = columns.titles.is_empty();
        let is_proven = original.take_if(|row| match shape {
            Shape::Bars => is_between_bars(row, &cells),
            Shape::Aligned { measure, .. } => columns.add(row, &cells, measure, false),
            Shape::Processes => columns.add(row, &cells, crate::text::terminal::width, true),
        });
        if !is_proven || cells.len() != separator.columns {
            return false;
        }
        if is_header && matches!(shape, Shape::Aligned { has_rule: true, .. }) {
            // A first row of `--` for missing values is no rule: it does not reach as far as the titles do.
            let reaches = |rule: &str, title: &Title| {
                rule.as_bytes().get(title.span.end.saturating_sub(1)).is_some_and(|&stroke| stroke != b' ')
            };
            if !original.take_if(|rule| columns.titles.iter().all(|title| reaches(rule, title))) {
                return false;
            }
        }
    }
    while matches!(shape, Shape::Bars) && original.take_if(ruled::is_rule) {}
    original.is_used_up() && columns.titles.iter().all(Title::is_in_line)
}

/// How a reader takes the rows of a form apart.
struct Separator {
    sign: char,
    columns: usize,
}

impl Separator {
    /// The sign that every row has equally often. Failing that it is a blank, and the shortest row gives the count,
    /// since the last cell may have blanks of its own.
    fn of(form: &str) -> Option<Self> {
        let counts = |sign: u8| {
            let rows = lines(form).filter(|line| !is_marker(line));
            rows.map(move |row| memchr::memchr_iter(sign, row.as_bytes()).count())
        };
        let is_regular = |sign: u8| {
            let first = counts(sign).next().filter(|&first| first > 0)?;
            counts(sign).all(|count| count == first).then_some((sign, first))
        };
        let (sign, count) =
            is_regular(b'\t').or_else(|| is_regular(b'|')).or_else(|| Some((b' ', counts(b' ').min()?)))?;
        Some(Self { sign: sign.into(), columns: count + 1 })
    }

    fn split<'a>(&self, line: &'a str, cells: &mut Vec<&'a str>) {
        cells.clear();
        let most = if self.sign == ' ' { self.columns } else { usize::MAX };
        cells.extend(
            line.splitn(most, self.sign).map(|cell| if self.sign == '\t' && cell == "\"\"" { "" } else { cell }),
        );
    }
}

/// Whether `row` is `cells` with one bar between each two, and perhaps one at each end.
fn is_between_bars(row: &str, cells: &[&str]) -> bool {
    let follows = |row: &str| {
        let rest = cells.iter().enumerate().try_fold(row, |rest, (index, cell)| {
            let rest = if index == 0 { rest } else { rest.trim_ascii_start().strip_prefix(ruled::BARS)? };
            rest.trim_ascii_start().strip_prefix(cell.trim_ascii_start())
        });
        rest.is_some_and(|rest| rest.trim_ascii().is_empty())
    };
    let boxed = row.trim_ascii_end().strip_prefix(ruled::BARS).and_then(|row| row.strip_suffix(ruled::BARS));
    boxed.is_some_and(follows) || follows(row)
}

/// A column's title, and how its cells have stood so far.
struct Title {
    /// In screen columns.
    span: Range<usize>,
    first_word_end: usize,
    /// Where its first cell of text stood, and whether all others start there, or end there.
    first: Option<Range<usize>>,
    is_flush_left: bool,
    is_flush_right: bool,
    has_blanks: bool,
    has_cell_past_first_word: bool,
}

impl Title {
    /// Text that is flush on neither side is indented, which means something. Under a title of two words, values of two
    /// words may be two columns, and then a cell that misses the first word follows an empty one.
    fn is_in_line(&self) -> bool {
        (self.is_flush_left || self.is_flush_right) && !(self.has_blanks && self.has_cell_past_first_word)
    }

    fn note(&mut self, cell: &str, span: Range<usize>) {
        let text = cell.trim_ascii_start();
        self.has_blanks |= text.contains(' ');
        self.has_cell_past_first_word |= self.first_word_end < self.span.end && span.start >= self.first_word_end;
        if !super::is_value(text) {
            let span = span.start.saturating_sub(cell.len() - text.len())..span.end;
            let first = self.first.get_or_insert(span.clone());
            self.is_flush_left &= first.start == span.start;
            self.is_flush_right &= first.end == span.end;
        }
    }
}

#[derive(Default)]
struct Columns {
    titles: Vec<Title>,
}

impl Columns {
    /// Whether `row` is `cells` with blanks between them, each under its title. The first row gives the titles.
    fn add(&mut self, mut row: &str, cells: &[&str], measure: Measure, may_push: bool) -> bool {
        let width = |text: &str| if text.is_ascii() { text.len() } else { text.chars().map(measure).sum() };
        let (is_header, mut column) = (self.titles.is_empty(), 0);
        for (index, cell) in cells.iter().enumerate() {
            let text = cell.trim_ascii_start();
            let gap = if text.is_empty() { 0 } else { row.len() - row.trim_ascii_start().len() };
            let Some(rest) = row[gap..].strip_prefix(text) else { return false };
            let span = column + gap..column + gap + width(text);
            (row, column) = (rest, span.end);
            if is_header {
                self.titles.push(Title {
                    first_word_end: span.start + width(text.split(' ').next().unwrap_or(text)),
                    span,
                    first: None,
                    is_flush_left: true,
                    is_flush_right: true,
                    has_blanks: false,
                    has_cell_past_first_word: false,
                });
            } else if !text.is_empty() {
                let Some(title) = self.titles.get_mut(index) else { return false };
                let is_last = index + 1 == cells.len();
                let is_under = span.start < title.span.end && span.end > title.span.start;
                // A tree is indented under the first title or the last, and a mark may stand before the first.
                let is_placed = match may_push {
                    true if is_last => span.start >= title.span.start,
                    true => is_under || (gap == 1 && span.start >= title.span.end),
                    false => is_under || index == 0,
                };
                if !is_placed {
                    return false;
                } else if !may_push {
                    title.note(cell, span);
                }
            }
        }
        row.trim_ascii().is_empty()
    }
}
