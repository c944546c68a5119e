//! Two readings of control characters and escapes.
//!
//! [`render`] gives what a screen would show, where the redactor looks for secrets that only come together there.
//! [`transcribe`] gives what the model reads: all that was written, less the frames that a later one redraws. In both,
//! clearing the screen or jumping to an absolute position keeps what was printed before.

mod escapes;
mod frame;
mod grid;
#[cfg(test)]
mod tests;
mod trace;
mod transcript;

pub(crate) use escapes::find_control;
use escapes::{Piece, Pieces};
use grid::Grid;
pub(crate) use trace::Trace;
pub(crate) use transcript::Transcript;

use super::push_span;

const BOM: char = '\u{feff}';

/// Taller and wider than any real window. Together they bound a screen's memory, at 4 MiB.
const HEIGHT: usize = 256;
const WIDTH: usize = 2048;
const TAB_WIDTH: usize = 8;

/// What is left on the screen and in its scrollback.
pub(crate) struct Screen {
    /// The visible text, with `\n` line ends.
    pub text: String,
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

/// Transcribes `text`. `None` means that it has nothing but plain text. A frame that `sounds_bad` is kept even if the
/// next differs only in its numbers.
pub(crate) fn transcribe(text: &str, sounds_bad: fn(&str) -> bool) -> Option<Transcript> {
    let start = start_of_marked(text)?;
    let Some(text) = strip(text, start, None) else { return Some(transcript::write_down(text, start, sounds_bad)) };
    let unfinished = !text.is_empty() && !text.ends_with('\n');
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(unfinished);
    Some(Transcript { text, origins: (0..lines as u32).collect(), superseded: Vec::new(), has_joins: false })
}

/// How many columns a character takes: none for accents and joiners, two for most of East Asian scripts and emoji.
pub(crate) fn width(character: char) -> usize {
    match u32::from(character) {
        0x300..=0x36f | 0x200b..=0x200d | 0xfe00..=0xfe0f => 0,
        0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xff01..=0xff60 | 0x1f300..=0x1faff => 2,
        _ => 1,
    }
}

/// Where a text starts after its byte order mark, if it has that or any control character.
fn start_of_marked(text: &str) -> Option<usize> {
    let start = text.len() - text.trim_start_matches(BOM).len();
    (start > 0 || find_control(text.as_bytes()).is_some()).then_some(start)
}

fn draw(text: &str, mut trace: Option<&mut Trace>) -> Option<Screen> {
    let start = start_of_marked(text)?;
    strip(text, start, trace.as_deref_mut()).map(|text| Screen { text }).or_else(|| {
        let mut grid = Grid::new(text, trace.map(Trace::cleared));
        Pieces::new(text, start).for_each(|piece| grid.apply(piece));
        Some(grid.finish())
    })
}

/// The quick way for colours and CRLF: drops the escapes, and gives up at a link or when the cursor first moves.
fn strip(text: &str, start: usize, mut trace: Option<&mut Trace>) -> Option<String> {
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
            Piece::Command(_) | Piece::Link(_) => return None,
        }
    }
    Some(shown)
}
