//! Taking text apart and copying its parts, for the steps that do so many times a line.

use std::ops::Range;

/// The line that `text` starts with, and the text after its line feed.
pub(crate) fn split_line(text: &str) -> Option<(&str, &str)> {
    match memchr::memchr(b'\n', text.as_bytes()) {
        Some(end) => Some((&text[..end], &text[end + 1..])),
        None => (!text.is_empty()).then_some((text, "")),
    }
}

/// Appends `text[span]`. In wasm a copy of unknown length is a slow call out of the module, so a short span is copied
/// as a block of fixed length, and the excess dropped.
#[inline(always)]
pub(crate) fn push_span(out: &mut String, text: &str, span: Range<usize>) {
    const BLOCK: usize = 32;
    let length = out.len() + span.len();
    match text.get(span.start..span.start + BLOCK) {
        Some(block) if span.len() <= BLOCK && out.capacity() - out.len() >= BLOCK => {
            out.push_str(block);
            out.truncate(length);
        }
        _ => out.push_str(&text[span]),
    }
}

/// What [`str::lines`] gives, several times faster.
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (line, rest) = split_line(text)?;
        let is_ended = line.len() < std::mem::replace(&mut text, rest).len();
        Some(line.strip_suffix('\r').filter(|_| is_ended).unwrap_or(line))
    })
}
