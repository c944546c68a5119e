//! Reading text a line at a time, where a reader also looks ahead.

/// The line that `text` starts with, and the text after its line feed.
pub(crate) fn split_line(text: &str) -> Option<(&str, &str)> {
    match memchr::memchr(b'\n', text.as_bytes()) {
        Some(end) => Some((&text[..end], &text[end + 1..])),
        None => (!text.is_empty()).then_some((text, "")),
    }
}
