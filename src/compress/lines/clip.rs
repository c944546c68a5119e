//! Shortens a single line that is too long for a budget.

use std::fmt::Write;

use super::render::{OPENING, write_lines};
use super::sign::{self, Sign};

/// A line is cut only if that saves more bytes than its markers take.
const MIN_CUT: usize = 120;

/// How much longer than its width a line can be written, with the marker for the lines around it.
pub(super) const OVERHEAD: usize = MIN_CUT + 40;

/// Writes about `width` bytes of `line`: its start, its end, and its first error if that lies between them.
pub(super) fn write_line(out: &mut String, line: &str, lines: (usize, usize), width: usize) {
    if line.len() <= width.saturating_add(MIN_CUT) {
        return out.push_str(line);
    }
    let quarter = width / 4;
    let tail = line.ceil_char_boundary(line.len() - quarter);
    let (sign, error) = sign::find(line);
    let has_middle = sign >= Sign::Mention && error > 2 * quarter + MIN_CUT && error + quarter + MIN_CUT < tail;
    let mut at = line.floor_char_boundary(if has_middle { quarter } else { width - quarter });
    out.push_str(&line[..at]);
    let middle =
        has_middle.then(|| line.floor_char_boundary(error - quarter)..line.floor_char_boundary(error + quarter));
    for piece in middle.into_iter().chain(Some(tail..line.len())) {
        out.push_str(OPENING);
        write_lines(out, lines);
        let _ = write!(out, ": {} characters cut]", line[at..piece.start].chars().count());
        at = piece.end;
        out.push_str(&line[piece]);
    }
}

/// About `width` bytes of a note that lists locations or ids.
pub(super) fn note(note: &str, width: usize) -> String {
    let end = note
        .as_bytes()
        .iter()
        .skip(width)
        .position(|&byte| byte == b' ')
        .filter(|_| note.len() > width.saturating_add(MIN_CUT));
    let Some((shown, rest)) = end.map(|end| note.split_at(width + end)) else { return note.to_owned() };
    // A list may already end in a count of what it leaves out.
    let counted = rest.strip_suffix(" more").and_then(|rest| rest.rsplit_once(" and "));
    let (rest, more) = counted.and_then(|(rest, more)| Some((rest, more.parse().ok()?))).unwrap_or((rest, 0));
    format!("{shown} and {} more", rest.matches(' ').count() + more)
}
