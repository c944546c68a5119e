//! A text as the compressors read it: without its escapes, and tied to the lines of the original.

use super::lines::rows::TextRows;
use crate::text::terminal::Transcript;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub text: &'a str,
    written: &'a str,
    transcript: Option<&'a Transcript>,
    /// Whether rendering did more than change line ends.
    pub had_escapes: bool,
}

impl<'a> View<'a> {
    pub fn new(written: &'a str, transcript: Option<&'a Transcript>) -> Self {
        let has_same_lines = |Transcript { text, superseded, .. }: &Transcript| {
            text.lines().eq(written.lines())
                || (superseded.is_empty() && text.lines().eq(written.split_terminator('\r')))
        };
        let had_escapes = !transcript.is_none_or(has_same_lines);
        Self { text: transcript.map_or(written, |transcript| &transcript.text), written, transcript, had_escapes }
    }

    pub fn as_written(self) -> Self {
        Self::new(self.written, None)
    }

    pub fn is_rendered(self) -> bool {
        self.transcript.is_some()
    }

    /// Whether most of it is earlier states of lines that were drawn again, and so no file or listing.
    pub fn is_animated(self) -> bool {
        self.transcript.is_some_and(|transcript| transcript.superseded.len() * 2 > transcript.origins.len())
    }

    pub fn rows(self) -> TextRows<'a> {
        match self.transcript {
            Some(transcript) => TextRows::transcribed(transcript, self.written),
            None => TextRows::new(self.text),
        }
    }

    /// The original's number, from 1, for a line of this text, counted from 0.
    pub fn line_number(self, line: usize) -> usize {
        self.transcript.and_then(|transcript| transcript.origins.get(line)).map_or(line, |&origin| origin as usize) + 1
    }

    /// The steps of a result, of which rendering is the first.
    pub fn steps(self, later: &[&'static str]) -> Vec<&'static str> {
        [if self.had_escapes { &["terminal"][..] } else { &[] }, later].concat()
    }
}
