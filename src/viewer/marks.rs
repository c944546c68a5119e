//! Finds the masks and omission markers in a text.

use std::ops::Range;

use crate::redact::masks_in;

const MARKER: &str = "[… line";

/// Four numbers for each mark, in order: its start and end in UTF-16 units, as JavaScript counts, and the first and
/// last line that it stands for, which are 0 for a mask. A text that lost nothing has no markers, whatever it quotes.
pub(crate) fn marks(text: &str, is_lossy: bool) -> Vec<u32> {
    let mut masks = masks_in(text).into_iter().map(|range| (range, [0, 0])).peekable();
    let starts = memchr::memmem::find_iter(text.as_bytes(), MARKER).filter(|_| is_lossy);
    let mut markers = starts.filter_map(|at| marker(text, at)).peekable();
    let (mut found, mut byte, mut unit) = (Vec::new(), 0, 0);
    loop {
        let marker_start = markers.peek().map_or(usize::MAX, |(range, _)| range.start);
        let Some((range, lines)) = masks.next_if(|(mask, _)| mask.start < marker_start).or_else(|| markers.next())
        else {
            return found;
        };
        if range.start < byte {
            continue;
        }
        for edge in [range.start, range.end] {
            unit += text[byte..edge].encode_utf16().count() as u32;
            byte = edge;
            found.push(unit);
        }
        found.extend(lines);
    }
}

/// Reads `[… line 3: why]` or `[… lines 3-9: why]`.
fn marker(text: &str, at: usize) -> Option<(Range<usize>, [u32; 2])> {
    let rest = &text[at + MARKER.len()..];
    let end = rest.find([']', '[', '\n'])?;
    let (numbers, _) = rest[..end].trim_start_matches(['s', ' ']).split_once(':')?;
    let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
    let lines = [first.parse().ok()?, last.parse().ok()?];
    (1..=lines[1]).contains(&lines[0]).then_some((at..at + MARKER.len() + end + 1, lines))
}
