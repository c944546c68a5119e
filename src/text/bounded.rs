//! Cutting text to a size in bytes.

use std::borrow::Cow;

const MARKER: &str = "…";

/// Cuts `text` once, on a code-point boundary, and appends `…`, all within `limit` bytes.
///
/// A limit too small for the marker gives none. The cost follows the limit, not the text.
///
/// ```
/// assert_eq!(toolweir::text::bounded_text("héllo world", 8), "héll…");
/// ```
pub fn bounded_text(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return Cow::Borrowed(text);
    }
    let marker = if limit < MARKER.len() { "" } else { MARKER };
    Cow::Owned([&text[..text.floor_char_boundary(limit - marker.len())], marker].concat())
}

/// The first `limit` UTF-16 units of `text`.
pub(crate) fn first_chars(text: &str, limit: usize) -> &str {
    let mut units = 0;
    let past = text.char_indices().find(|(_, letter)| {
        units += letter.len_utf16();
        units > limit
    });
    past.map_or(text, |(end, _)| &text[..end])
}

/// Whether `text` is longer than `limit` as JavaScript counts it, in UTF-16 units.
pub(crate) fn exceeds_chars(text: &str, limit: usize) -> bool {
    text.len() > limit && text.encode_utf16().nth(limit).is_some()
}
