//! The rows that a cursor can still reach, and the scrollback that they become.

use std::collections::VecDeque;

use super::escapes::{Command, Piece};
use super::{HEIGHT, Screen, TAB_WIDTH, Trace, WIDTH, width};

/// One column of a row.
#[derive(Clone, Copy, PartialEq)]
struct Cell {
    shown: char,
    source: u32,
}

const BLANK: Cell = Cell { shown: ' ', source: u32::MAX };
/// A column that the tab or wide character before it takes up.
const COVERED: Cell = Cell { shown: '\0', source: u32::MAX };

#[derive(Default)]
struct Row {
    cells: Vec<Cell>,
    /// Where the line feed that ended it is in the input. With it, a trace spans plain lines in one run.
    line_feed: Option<usize>,
    /// Whether its line goes on in the next row.
    wraps: bool,
    /// Whether it was written over, so that blanks at its end are there only to erase.
    overwritten: bool,
}

pub(super) struct Grid<'a> {
    /// Never empty, and `row` is always one of them.
    rows: VecDeque<Row>,
    row: usize,
    column: usize,
    /// How many rows have gone to the scrollback. `saved` and `addressed` count those too.
    scrolled: usize,
    saved: Option<(usize, usize)>,
    /// The screen row that was last jumped to, and our row that stands for it.
    addressed: Option<(usize, usize)>,
    /// How many cells and rows commands may still make up or move, so that a few bytes cannot ask for much work.
    allowance: usize,
    /// The buffer of the row that scrolled last, for the next new one.
    spare: Vec<Cell>,
    screen: Screen,
    trace: Option<&'a mut Trace>,
}

impl<'a> Grid<'a> {
    pub fn new(input: &str, trace: Option<&'a mut Trace>) -> Self {
        Self {
            rows: VecDeque::from([Row::default()]),
            row: 0,
            column: 0,
            scrolled: 0,
            saved: None,
            addressed: None,
            allowance: input.len() / 2 + 4 * WIDTH,
            spare: Vec::new(),
            screen: Screen { text: String::with_capacity(input.len()) },
            trace,
        }
    }

    pub fn apply(&mut self, piece: Piece) {
        match piece {
            Piece::Command(command) => self.obey(command),
            Piece::Link(_) => {}
            Piece::Text { at, text } => {
                let mut start = 0;
                for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
                    self.write(at + start, &text[start..end]);
                    self.rows[self.row].line_feed = Some(at + end);
                    self.next_row();
                    start = end + 1;
                }
                self.write(at + start, &text[start..]);
            }
        }
    }

    pub fn finish(mut self) -> Screen {
        while self.rows.len() > 1 {
            self.scroll(true);
        }
        self.scroll(false);
        self.screen
    }

    fn obey(&mut self, command: Command) {
        let column = self.column;
        match command {
            // A jump past the top means "to the top of the screen", and what was printed there is kept.
            Command::Up(count) | Command::LinesUp(count) if count > self.row => self.fresh_row(),
            Command::Up(count) => self.row -= count,
            Command::LinesUp(count) => (self.row, self.column) = (self.row - count, 0),
            Command::Down(count) => self.down(count, column),
            Command::LinesDown(count) => self.down(count, 0),
            Command::Left(count) => self.column = column.saturating_sub(count),
            Command::Right(count) => self.column = (column + count).min(WIDTH),
            Command::Column(to) => self.column = to.min(WIDTH),
            // Where the screen's top lies in the output is unknown, so a jump never lands on another row's text.
            Command::Position { row, column: to } => {
                if self.addressed != Some((row, self.scrolled + self.row)) {
                    self.fresh_row();
                    self.addressed = Some((row, self.scrolled + self.row));
                }
                self.column = to.unwrap_or(column).min(WIDTH);
            }
            Command::Save => self.saved = Some((self.scrolled + self.row, column)),
            Command::Restore => match self.saved {
                Some((row, column)) if (self.scrolled..self.scrolled + self.rows.len()).contains(&row) => {
                    (self.row, self.column) = (row - self.scrolled, column);
                }
                _ => self.fresh_row(),
            },
            Command::EraseRight => self.rows[self.row].cells.truncate(column),
            Command::EraseLine => self.rows[self.row].cells.clear(),
            Command::EraseBelow => {
                self.rows.truncate(self.row + 1);
                self.rows[self.row].cells.truncate(column);
            }
            Command::EraseLeft => self.replace(0, column + 1, column + 1),
            Command::EraseCells(count) => self.replace(column, count, count),
            Command::DeleteCells(count) => self.replace(column, count, 0),
            Command::InsertCells(count) => self.replace(column, 0, count),
            Command::NewScreen => {
                self.fresh_row();
                while self.rows.len() > 1 {
                    self.scroll(true);
                }
            }
        }
    }

    fn afford(&mut self, cost: usize) -> bool {
        self.allowance.checked_sub(cost).map(|left| self.allowance = left).is_some()
    }

    /// Puts `blanks` blank cells in the place of `count` cells from `start` on.
    fn replace(&mut self, start: usize, count: usize, blanks: usize) {
        let length = self.rows[self.row].cells.len();
        let row = &mut self.rows[self.row];
        if start + count >= length {
            return row.cells.truncate(start);
        }
        // Moving cells is far cheaper than printing them.
        if length - count + blanks <= WIDTH && self.afford(blanks + length / 16) {
            let row = &mut self.rows[self.row];
            row.cells.splice(start..start + count, std::iter::repeat_n(BLANK, blanks));
            row.overwritten = true;
        }
    }

    fn down(&mut self, count: usize, column: usize) {
        if self.row + count < self.rows.len() {
            self.row += count;
        } else if count < HEIGHT && self.afford(count * size_of::<u32>()) {
            (0..count).for_each(|_| self.next_row());
        } else {
            self.fresh_row();
        }
        self.column = column;
    }

    fn next_row(&mut self) {
        (self.row, self.column) = (self.row + 1, 0);
        if self.row == self.rows.len() {
            self.rows.push_back(Row { cells: std::mem::take(&mut self.spare), ..Row::default() });
        }
        if self.rows.len() > HEIGHT {
            self.scroll(true);
        }
    }

    /// Goes to the start of an empty row below all text.
    fn fresh_row(&mut self) {
        (self.row, self.column, self.saved) = (self.rows.len() - 1, 0, None);
        if !self.rows[self.row].cells.is_empty() {
            self.next_row();
        }
    }

    fn write(&mut self, at: usize, text: &str) {
        if text.is_empty() {
            return;
        }
        let gap = self.column.saturating_sub(self.rows[self.row].cells.len());
        if gap > 1 && !self.afford(gap) {
            self.column -= gap - 1;
        }
        let row = &mut self.rows[self.row];
        if row.cells.is_empty() {
            row.overwritten = false;
        }
        row.overwritten |= self.column < row.cells.len();

        let end = self.column + text.len();
        if end > WIDTH || !text.bytes().fold(true, |plain, byte| plain & (byte as i8 > b'\t' as i8)) {
            return text.char_indices().for_each(|(offset, shown)| self.put(shown, at + offset));
        }
        row.cells.resize(end.max(row.cells.len()), BLANK);
        for (offset, (cell, byte)) in row.cells[self.column..].iter_mut().zip(text.bytes()).enumerate() {
            *cell = Cell { shown: byte.into(), source: (at + offset) as u32 };
        }
        self.column = end;
    }

    fn put(&mut self, shown: char, source: usize) {
        if self.column >= WIDTH {
            self.rows[self.row].wraps = true;
            self.next_row();
        }
        let start = self.column;
        self.column += if shown == '\t' { TAB_WIDTH - start % TAB_WIDTH } else { width(shown).max(1) };
        let cells = &mut self.rows[self.row].cells;
        // Over text, a tab only moves the cursor.
        if shown != '\t' || start >= cells.len() {
            cells.resize(self.column.max(cells.len()), BLANK);
            cells[start] = Cell { shown, source: source as u32 };
            cells[start + 1..self.column].fill(COVERED);
        }
    }

    /// Moves the top row to the scrollback.
    fn scroll(&mut self, ends_line: bool) {
        let Some(Row { mut cells, line_feed, wraps, overwritten }) = self.rows.pop_front() else { return };
        (self.row, self.scrolled) = (self.row.saturating_sub(1), self.scrolled + 1);
        let wraps = wraps && cells.len() >= WIDTH;
        while overwritten && !wraps && cells.pop_if(|cell| cell.shown == ' ').is_some() {}
        cells.retain(|&cell| cell != COVERED);

        let text = &mut self.screen.text;
        if let Some(trace) = self.trace.as_deref_mut() {
            let mut at = text.len();
            for cell in &cells {
                trace.record(at, (cell.source != BLANK.source).then_some(cell.source as usize));
                at += cell.shown.len_utf8();
            }
            if ends_line && !wraps {
                trace.record(at, line_feed);
            }
        }
        text.extend(cells.drain(..).map(|cell| cell.shown));
        if ends_line && !wraps {
            text.push('\n');
        }
        self.spare = cells;
    }
}
