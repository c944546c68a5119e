//! Everything that a program wrote to its terminal, in the order written.
//!
//! Where a screen would overwrite or erase a line, the old text and the new are two frames, each on a line of its own.
//! Text is only ever appended to a frame. A frame leaves the transcript in one way: [`Scribe::judge_last`] finds a
//! later one that redraws it.

use std::collections::VecDeque;
use std::ops::Range;

use super::escapes::{Command, Piece, Pieces};
use super::frame::{Likeness, Look, says_nothing};
use super::{HEIGHT, TAB_WIDTH, WIDTH, width};

/// A status area is erased to print above it and then drawn again. It is found again if it has no more lines than this.
const MAX_ERASED: usize = 32;

/// How many bytes of frames may be made up, by copying a line's start or skipping columns, beyond the input's own size.
const FREE_BYTES: usize = 1 << 20;

/// A text without its escapes.
pub(crate) struct Transcript {
    /// The frames, with `\n` line ends.
    pub text: String,
    /// For each line of `text`, the line of the input (from 0, split at `\n`) that it began on. Never decreases.
    pub origins: Vec<u32>,
    /// The lines of `text`, in order, that a similar one replaced. They may be left out, but only under a marker.
    pub superseded: Vec<u32>,
    /// Whether it may join characters that stood apart both in the input and on the screen.
    pub has_joins: bool,
}

/// Transcribes `text` from byte `start` on.
pub(super) fn write_down(text: &str, start: usize, sounds_bad: fn(&str) -> bool) -> Transcript {
    let mut scribe = Scribe {
        written: String::with_capacity(text.len()),
        frames: Vec::new(),
        rows: VecDeque::from([Row::default()]),
        row: 0,
        column: 0,
        scrolled: 0,
        saved: None,
        addressed: None,
        line: 0,
        is_line_ended: false,
        has_stepped_back: false,
        link: "",
        last: None,
        judged: None,
        erased: VecDeque::new(),
        allowance: text.len() + FREE_BYTES,
        return_ends_lines: !text[start..].starts_with('\r') && !text.contains(['\n', '\x1b']),
        sounds_bad,
    };
    Pieces::new(text, start).for_each(|piece| scribe.apply(piece));
    scribe.finish()
}

/// One state of a line. It ends in [`Scribe::written`] where the next begins.
struct Frame {
    start: u32,
    origin: u32,
    standing: Standing,
    /// Whether it was drawn over other text, or covered, so that blanks at its end are there only to erase.
    is_padded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Kept,
    Superseded,
    Dropped,
}

/// A row of the screen.
#[derive(Clone, Copy, Default)]
struct Row {
    /// The last frame that was drawn on it.
    frame: Option<usize>,
    /// How many columns of that frame are still to be seen.
    shown: usize,
    /// The frame before that one, if that one redrew it.
    redrawn: Option<usize>,
    /// Whether it began with a carriage return, as only a line does that is meant to be drawn again.
    is_status: bool,
}

/// The frame that is being written, and has not been compared with those before it.
struct Last {
    /// Its row, counting those that have scrolled away.
    row: usize,
    columns: usize,
    /// The row as it was before.
    under: Row,
}

struct Scribe<'a> {
    written: String,
    frames: Vec<Frame>,
    /// Never empty, and `row` is always one of them.
    rows: VecDeque<Row>,
    row: usize,
    column: usize,
    /// How many rows are out of the cursor's reach. `saved` and `addressed` count those too.
    scrolled: usize,
    saved: Option<(usize, usize)>,
    /// The screen row that was last jumped to, and our row that stands for it.
    addressed: Option<(usize, usize)>,
    /// The input's current line.
    line: u32,
    is_line_ended: bool,
    has_stepped_back: bool,
    /// The target of the link that is open.
    link: &'a str,
    last: Option<Last>,
    /// The frame that was judged last, which the next one is usually compared with.
    judged: Option<(usize, Look)>,
    /// The frames that were erased last, and have not been drawn again.
    erased: VecDeque<(usize, Look)>,
    allowance: usize,
    /// Whether the text has no other line end than `\r`, as old Mac programs and some spreadsheets write it.
    return_ends_lines: bool,
    sounds_bad: fn(&str) -> bool,
}

impl<'a> Scribe<'a> {
    fn apply(&mut self, piece: Piece<'a>) {
        match piece {
            Piece::Command(command) => self.obey(command),
            Piece::Link(target) => self.turn_link(target),
            Piece::Text { text, .. } => {
                let mut lines = text.split('\n');
                self.write(lines.next().unwrap_or_default());
                for line in lines {
                    if self.rows[self.row].shown == 0 {
                        self.open_frame(0);
                    }
                    (self.line, self.is_line_ended, self.column) = (self.line + 1, true, 0);
                    self.next_row();
                    self.write(line);
                }
            }
        }
    }

    fn finish(mut self) -> Transcript {
        self.turn_link("");
        self.judge_last();
        let mut text = String::with_capacity(self.written.len() + self.frames.len());
        let (mut origins, mut superseded) = (Vec::new(), Vec::new());
        for (index, frame) in self.frames.iter().enumerate().filter(|(_, frame)| frame.standing != Standing::Dropped) {
            superseded.extend((frame.standing == Standing::Superseded).then_some(origins.len() as u32));
            origins.push(frame.origin);
            let line = &self.written[self.span(index)];
            text.extend([if frame.is_padded { line.trim_end_matches(' ') } else { line }, "\n"]);
        }
        if !self.is_line_ended && text.len() > 1 && !text.ends_with("\n\n") {
            text.pop();
        }
        Transcript { text, origins, superseded, has_joins: true }
    }

    fn obey(&mut self, command: Command) {
        let column = self.column;
        self.has_stepped_back = matches!(command, Command::Left(1));
        match command {
            Command::Up(count) | Command::LinesUp(count) if count > self.row => self.fresh_row(),
            Command::Up(count) => self.row -= count,
            Command::LinesUp(count) => (self.row, self.column) = (self.row - count, 0),
            Command::Down(count) => self.down(count, column),
            Command::LinesDown(count) => self.down(count, 0),
            Command::Left(count) => self.column = column.saturating_sub(count),
            Command::Right(count) => self.column = (column + count).min(WIDTH).max(column),
            Command::Column(_) if self.return_ends_lines => {
                if column == 0 {
                    self.open_frame(0);
                    self.judge_last();
                }
                (self.column, self.is_line_ended) = (0, true);
            }
            Command::Column(to) => {
                self.rows[self.row].is_status |= self.rows[self.row].shown == 0;
                self.column = to.min(WIDTH);
            }
            Command::Position { row, column: to } => {
                if self.addressed != Some((row, self.scrolled + self.row)) {
                    self.fresh_row();
                    self.addressed = Some((row, self.scrolled + self.row));
                }
                self.column = to.unwrap_or(column).min(WIDTH);
            }
            Command::Save => self.saved = Some((self.scrolled + self.row, column)),
            Command::Restore => match self.saved.filter(|&(row, _)| row >= self.scrolled) {
                Some((row, column)) => (self.row, self.column) = (row - self.scrolled, column),
                None => self.fresh_row(),
            },
            Command::EraseRight => self.erase(self.row, column),
            Command::EraseLine => self.erase(self.row, 0),
            Command::EraseBelow => {
                self.erase(self.row, column);
                (self.row + 1..self.rows.len()).for_each(|row| self.erase(row, 0));
            }
            // What these would remove or move stays as it was written.
            Command::EraseLeft | Command::EraseCells(_) | Command::DeleteCells(_) | Command::InsertCells(_) => {}
            Command::NewScreen => {
                self.scrolled += self.rows.len();
                (self.rows, self.row, self.column) = (VecDeque::from([Row::default()]), 0, 0);
            }
        }
    }

    fn down(&mut self, count: usize, column: usize) {
        if self.row + count < self.rows.len() {
            self.row += count;
        } else {
            self.fresh_row();
        }
        self.column = column;
    }

    fn next_row(&mut self) {
        self.row += 1;
        if self.row == self.rows.len() {
            self.rows.push_back(Row::default());
        }
        if self.rows.len() > HEIGHT {
            self.rows.pop_front();
            (self.row, self.scrolled) = (self.row - 1, self.scrolled + 1);
        }
    }

    /// Goes to the start of an empty row below all text.
    fn fresh_row(&mut self) {
        (self.row, self.column, self.saved) = (self.rows.len() - 1, 0, None);
        if self.rows[self.row].shown > 0 {
            self.next_row();
        }
    }

    /// Ends the open link by writing its target, unless its text says as much: a file's link shows the file's name.
    fn turn_link(&mut self, next: &'a str) {
        let target = std::mem::replace(&mut self.link, next);
        if target != next && !target.is_empty() && !target.starts_with("file:") && !self.written.ends_with(target) {
            self.write(&format!(" ({target})"));
        }
    }

    /// Hides a row from column `from` on.
    fn erase(&mut self, row: usize, from: usize) {
        let Row { frame: Some(frame), shown, .. } = self.rows[row] else { return };
        self.rows[row].shown = shown.min(from);
        self.frames[frame].is_padded |= from < shown;
        if from > 0 || (shown == 0 && !self.span(frame).is_empty()) {
            return;
        }
        if says_nothing(&self.written[self.span(frame)]) {
            self.frames[frame].standing = Standing::Dropped;
            self.last.take_if(|_| frame + 1 == self.frames.len());
        } else {
            if frame + 1 == self.frames.len() {
                self.judge_last();
            }
            if self.erased.len() == MAX_ERASED {
                self.erased.pop_front();
            }
            let look = self.look(frame);
            self.erased.extend(look.map(|look| (frame, look)));
        }
    }

    fn write(&mut self, mut text: &str) {
        if text.is_empty() {
            return;
        }
        let row = self.rows[self.row];
        if self.column < row.shown && text.bytes().all(|byte| byte == b' ') && !self.return_ends_lines {
            self.erase(self.row, self.column);
            self.column += text.len();
            return;
        }
        let here = self.scrolled + self.row;
        let mut end =
            self.last.as_ref().filter(|last| last.row == here && last.columns == row.shown).map(|_| row.shown);
        let stepped_back_from = end.filter(|_| self.has_stepped_back);
        if let Some(rest) = stepped_back_from.and_then(|columns| self.overstrike(text, columns)) {
            (text, end) = (rest, Some(self.column));
        }
        self.has_stepped_back = false;
        let end = end.filter(|&end| end <= self.column).unwrap_or_else(|| self.open_frame(self.column.min(row.shown)));
        let gap = self.column - end;
        let gap = if self.afford(gap) { gap } else { 1 };
        self.written.extend(std::iter::repeat_n(' ', gap));
        self.written.push_str(text);
        // Even a lone accent takes a column, so that a row with text on it never counts as empty.
        self.column = text.chars().fold(self.column, advance).max(1);
        (self.rows[self.row].shown, self.is_line_ended) = (self.column, false);
        if let Some(last) = &mut self.last {
            last.columns = self.column;
        }
    }

    /// A manual page makes a letter bold by striking it twice, and underlines it by striking `_` in its place. Takes
    /// such a stroke at the end of the last frame, which is `columns` wide, and returns what is left to write.
    fn overstrike<'t>(&mut self, text: &'t str, columns: usize) -> Option<&'t str> {
        let (old, new) = (self.written.chars().next_back()?, text.chars().next()?);
        if columns == 0 || self.column + width(old) != columns {
            None
        } else if old == '_' {
            self.written.pop();
            Some(text)
        } else {
            (new == old || new == '_').then(|| {
                self.column = columns;
                &text[new.len_utf8()..]
            })
        }
    }

    /// Starts a frame on the cursor's row with the first `columns` of the frame that is there. Returns its width.
    fn open_frame(&mut self, columns: usize) -> usize {
        self.judge_last();
        let under = self.rows[self.row];
        let start = self.written.len();
        let mut copied = 0;
        if let Some(frame) = under.frame {
            self.frames[frame].is_padded |= !self.return_ends_lines;
            let span = self.span(frame);
            let mut end = span.start;
            for character in self.written[span.clone()].chars().take(self.allowance) {
                if columns == 0 || advance(copied, character) > columns {
                    break;
                }
                (copied, end) = (advance(copied, character), end + character.len_utf8());
            }
            self.allowance = self.allowance.saturating_sub(end - span.start);
            self.written.extend_from_within(span.start..end);
        }
        let is_padded = under.frame.is_some() && !self.return_ends_lines;
        self.rows[self.row] = Row { frame: Some(self.frames.len()), shown: copied, redrawn: None, ..under };
        self.frames.push(Frame { start: start as u32, origin: self.line, standing: Standing::Kept, is_padded });
        self.last = Some(Last { row: self.scrolled + self.row, columns: copied, under });
        copied
    }

    fn afford(&mut self, cost: usize) -> bool {
        self.allowance.checked_sub(cost).map(|left| self.allowance = left).is_some()
    }

    fn span(&self, frame: usize) -> Range<usize> {
        self.frames[frame].start as usize
            ..self.frames.get(frame + 1).map_or(self.written.len(), |next| next.start as usize)
    }

    fn look(&mut self, frame: usize) -> Option<Look> {
        let known = self.judged.take_if(|(judged, _)| *judged == frame).map(|(_, look)| look);
        known.or_else(|| Look::of(&self.written[self.span(frame)], self.sounds_bad))
    }

    /// Closes the last frame, and settles what becomes of the one that it replaces: the frame under it, or else one that
    /// was erased elsewhere.
    fn judge_last(&mut self) {
        let Some(Last { row, under, .. }) = self.last.take() else { return };
        let is_open = |frame: &usize| self.frames[*frame].standing == Standing::Kept;
        let mut old = under.frame.filter(is_open);
        if let Some(blank) = old.take_if(|old| says_nothing(&self.written[self.span(*old)])) {
            self.frames[blank].standing = if self.return_ends_lines { Standing::Kept } else { Standing::Dropped };
        }
        let has_rivals = old.is_some() || !self.erased.is_empty();
        let Some(look) = has_rivals.then(|| self.look(self.frames.len() - 1)).flatten() else { return };
        if look.is_blank() {
            return;
        }
        let likeness = old.and_then(|old| self.look(old)).map_or(Likeness::Unlike, |old| old.likeness(&look));
        let is_meant = under.shown == 0 || under.is_status;
        let standing = match likeness {
            Likeness::Unlike => return self.judge_erased(&look),
            Likeness::Redrawn if self.return_ends_lines => Standing::Superseded,
            _ if self.return_ends_lines => Standing::Kept,
            Likeness::Extended => Standing::Dropped,
            Likeness::Equal if is_meant => Standing::Dropped,
            // Two frames may be two cells, from a file with CRLF line ends. A third makes them a series.
            Likeness::Redrawn if is_meant || under.redrawn.is_some() => Standing::Dropped,
            Likeness::Equal if under.redrawn.is_some() && look.has_gauge() => Standing::Dropped,
            _ => Standing::Superseded,
        };
        let is_series = !self.return_ends_lines
            && (likeness == Likeness::Redrawn || (likeness == Likeness::Equal && look.has_gauge()));
        for frame in old.into_iter().chain(under.redrawn.filter(|_| is_series)) {
            self.frames[frame].standing = standing;
        }
        self.erased.retain(|(frame, _)| Some(*frame) != old);
        if let Some(row) = row.checked_sub(self.scrolled).filter(|_| is_series) {
            self.rows[row].redrawn = old;
        }
        self.judged = Some((self.frames.len() - 1, look));
    }

    /// Other output may stand between an erased frame and its like, so only its very text makes it needless.
    fn judge_erased(&mut self, look: &Look) {
        let mut likenesses = self.erased.iter().map(|(_, erased)| erased.likeness(look)).enumerate();
        let Some((at, likeness)) = likenesses.rfind(|(_, likeness)| *likeness != Likeness::Unlike) else { return };
        if let Some((frame, _)) = self.erased.remove(at) {
            self.frames[frame].standing =
                if likeness == Likeness::Equal { Standing::Dropped } else { Standing::Superseded };
        }
    }
}

/// The column that the cursor is in after writing `character` in `column`.
fn advance(column: usize, character: char) -> usize {
    column + if character == '\t' { TAB_WIDTH - column % TAB_WIDTH } else { width(character) }
}
