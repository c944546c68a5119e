//! Renders control characters and escapes as a screen would.
//!
//! One thing differs from a screen on purpose: only what a program erases or overwrites line by line is lost. Clearing
//! the screen, leaving the alternate screen or jumping to an absolute position keeps what was printed before.

mod escapes;
mod grid;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use escapes::find_control;
use escapes::{Piece, Pieces};
use grid::Grid;
pub(crate) use trace::Trace;

use super::push_span;

const BOM: char = '\u{feff}';

/// What is left on the screen and in its scrollback.
pub(crate) struct Screen {
    /// The visible text, with `\n` line ends.
    pub text: String,
    /// For each line of `text`, the line of the input (from 0, split at `\n`) that it began on. Never decreases.
    pub origins: Vec<u32>,
}

/// Renders `text`. `None` means that it already is what a screen would show.
pub(crate) fn render(text: &str) -> Option<Screen> {
    draw(text, None)
}

/// The text of [`render`], and where in `text` each part of it came from.
pub(crate) fn render_traced(text: &str) -> Option<(String, Trace)> {
    let mut trace = Trace::default();
    draw(text, Some(&mut trace)).map(|screen| (screen.text, trace))
}

/// How many columns a character takes: none for accents and joiners, two for most of East Asian scripts and emoji.
pub(crate) fn width(character: char) -> usize {
    match u32::from(character) {
        0x300..=0x36f | 0x200b..=0x200d | 0xfe00..=0xfe0f => 0,
        0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xff01..=0xff60 | 0x1f300..=0x1faff => 2,
        _ => 1,
    }
}

fn draw(text: &str, mut trace: Option<&mut Trace>) -> Option<Screen> {
    let start = text.len() - text.trim_start_matches(BOM).len();
    if start == 0 && find_control(text.as_bytes()).is_none() {
        return None;
    }
    strip(text, start, trace.as_deref_mut()).or_else(|| {
        let mut grid = Grid::new(text, trace.map(Trace::cleared));
        Pieces::new(text, start).for_each(|piece| grid.apply(piece));
        Some(grid.finish())
    })
}

/// The quick way for colours and CRLF: drops the escapes, and gives up when the cursor first moves.
fn strip(text: &str, start: usize, mut trace: Option<&mut Trace>) -> Option<Screen> {
    let mut shown = String::with_capacity(text.len());
    for piece in Pieces::new(text, start) {
        match piece {
            Piece::Text { at, text: piece } => {
                if let Some(trace) = trace.as_deref_mut() {
                    trace.record(shown.len(), Some(at));
                }
                push_span(&mut shown, text, at..at + piece.len());
            }
            // gcc and grep send this after every colour. There is nothing to the right of the cursor yet.
            Piece::Command(escapes::Command::EraseRight) => {}
            Piece::Command(_) => return None,
        }
    }
    let unfinished = !shown.is_empty() && !shown.ends_with('\n');
    let lines = memchr::memchr_iter(b'\n', shown.as_bytes()).count() + usize::from(unfinished);
    Some(Screen { text: shown, origins: (0..lines as u32).collect() })
}
