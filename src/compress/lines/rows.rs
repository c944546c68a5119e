//! A text split once into rows, which know their line numbers in the original.

use std::ops::Range;

use crate::text::terminal::Transcript;

/// A text may always have this many rows, and one more for every [`BYTES_PER_ROW`]. Past that, as in megabytes of
/// empty lines, a row holds several lines, so that the tables kept for each row stay smaller than the text.
const FREE_ROWS: usize = 1 << 17;
const BYTES_PER_ROW: usize = 12;

/// The lines of a text. Offsets are `u32`, which holds any input under the size limit.
pub(crate) struct TextRows<'a> {
    text: &'a str,
    /// Where each row starts, and then where the text ends.
    starts: Vec<u32>,
    lines_per_row: usize,
    /// For terminal output, what ties `text` to the original.
    transcript: Option<&'a Transcript>,
    original_lines: usize,
    /// What was taken off the start of each row from this one on.
    pub prefixes: &'a [(usize, String)],
}

impl<'a> TextRows<'a> {
    /// Splits a text that is its own original.
    pub fn new(text: &'a str) -> Self {
        let lines = count_lines(text);
        let lines_per_row = lines.div_ceil(FREE_ROWS + text.len() / BYTES_PER_ROW).max(1);
        let mut starts = Vec::with_capacity(lines / lines_per_row + 2);
        starts.push(0);
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).skip(lines_per_row - 1).step_by(lines_per_row);
        starts.extend(ends.map(|end| end as u32 + 1));
        if starts.last() != Some(&(text.len() as u32)) {
            starts.push(text.len() as u32);
        }
        Self { text, starts, lines_per_row, transcript: None, original_lines: lines, prefixes: &[] }
    }

    /// Splits the transcript of `original`.
    pub fn transcribed(transcript: &'a Transcript, original: &str) -> Self {
        Self { transcript: Some(transcript), original_lines: count_lines(original), ..Self::new(&transcript.text) }
    }

    /// The same rows, as `text` has them without their `prefixes`.
    pub fn bare(self, text: &'a str, prefixes: &'a [(usize, String)]) -> Self {
        Self { transcript: self.transcript, original_lines: self.original_lines, prefixes, ..Self::new(text) }
    }

    /// The rows that a terminal replaced with a similar one.
    pub fn superseded(&self) -> impl Iterator<Item = usize> {
        self.transcript
            .filter(|_| self.are_lines())
            .into_iter()
            .flat_map(|all| &all.superseded)
            .map(|&row| row as usize)
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether each row is one line, and can be recognised as such.
    pub fn are_lines(&self) -> bool {
        self.lines_per_row == 1
    }

    /// A row without its line end. Past the last one, rows are empty.
    pub fn get(&self, row: usize) -> &'a str {
        if row >= self.len() {
            return "";
        }
        let line = self.span(row..row + 1);
        line.strip_suffix('\n').unwrap_or(line)
    }

    /// Rows with their line ends.
    pub fn span(&self, rows: Range<usize>) -> &'a str {
        &self.text[self.starts[rows.start] as usize..self.starts[rows.end] as usize]
    }

    pub fn is_blank(&self, row: usize) -> bool {
        self.get(row).bytes().all(|byte| byte.is_ascii_whitespace())
    }

    /// The first and the last line of the original, from 1, that `rows` stand for.
    pub fn lines(&self, rows: Range<usize>) -> (usize, usize) {
        let first = self.origin(rows.start) + 1;
        // Several rows can come from one line, which then counts for each.
        (first, self.origin(rows.end).max(self.origin(rows.end.saturating_sub(1)) + 1).max(first))
    }

    fn origin(&self, row: usize) -> usize {
        let line = row * self.lines_per_row;
        match self.transcript {
            _ if row == 0 => 0,
            _ if row >= self.len() => self.original_lines,
            Some(Transcript { origins, .. }) => {
                origins.get(line).map_or(self.original_lines, |&origin| origin as usize)
            }
            None => line,
        }
    }
}

fn count_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(!text.is_empty() && !text.ends_with('\n'))
}

/// How many bytes of white space a line starts with.
pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}
