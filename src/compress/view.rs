//! A text as the compressors read it: without its escapes, and tied to the lines of the original.

use super::lines::rows::TextRows;
use crate::text::terminal::Screen;

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub text: &'a str,
    written: &'a str,
    screen: Option<&'a Screen>,
    /// Whether rendering did more than change line ends.
    pub had_escapes: bool,
}

impl<'a> View<'a> {
    pub fn new(written: &'a str, screen: Option<&'a Screen>) -> Self {
        let had_escapes = screen.is_some_and(|screen| !screen.text.lines().eq(written.lines()));
        Self { text: screen.map_or(written, |screen| &screen.text), written, screen, had_escapes }
    }

    pub fn as_written(self) -> Self {
        Self::new(self.written, None)
    }

    pub fn is_rendered(self) -> bool {
        self.screen.is_some()
    }

    pub fn rows(self) -> TextRows<'a> {
        match self.screen {
            Some(screen) => TextRows::rendered(self.text, &screen.origins, self.written),
            None => TextRows::new(self.text),
        }
    }

    /// The original's number, from 1, for a line of this text, counted from 0.
    pub fn line_number(self, line: usize) -> usize {
        self.screen.and_then(|screen| screen.origins.get(line)).map_or(line, |&origin| origin as usize) + 1
    }

    /// The steps of a result, of which rendering is the first.
    pub fn steps(self, later: &[&'static str]) -> Vec<&'static str> {
        [if self.had_escapes { &["terminal"][..] } else { &[] }, later].concat()
    }
}
