//! The headers that `curl -i` prints before a body.

use super::lines::pattern::matches_any;
use crate::text::split_line;

/// What follows the headers of the last response, or all of a text that has none. A redirect has headers of its own.
pub(super) fn body(mut text: &str) -> &str {
    while text.starts_with("HTTP/") && split_line(text).is_some_and(|(status, _)| matches_any(&["HTTP/~* ~*"], status))
    {
        while let Some((line, rest)) = split_line(text) {
            text = rest;
            if line.trim_ascii().is_empty() {
                break;
            }
        }
    }
    text
}
