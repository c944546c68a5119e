//! Recognises base64 and its kin, of which every line is needed, however dull: a run of zeros is all `A`.

/// A shorter line is more likely a word.
const MIN_WIDTH: usize = 20;

/// Whether a line could be a full line of base64, in the usual alphabet or the one for URLs.
pub(super) fn is_line(line: &str) -> bool {
    let line = line.trim_ascii();
    let digits = line.strip_suffix("==").or(line.strip_suffix('=')).unwrap_or(line);
    let is_in = |signs: [u8; 2]| digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || signs.contains(&byte));
    line.len() >= MIN_WIDTH && (is_in(*b"+/") || (is_in(*b"-_") && digits.bytes().any(|byte| byte != b'-')))
}

/// Whether two neighbouring lines are wrapped base64, which has one width throughout.
pub(super) fn is_wrapped(line: &str, next: &str) -> bool {
    line.len() == next.len() && is_line(line) && is_line(next)
}

/// Whether a text has a block of base64 with both cases in it, whose slashes make it look like a list of paths.
pub(super) fn has_block(text: &str) -> bool {
    let is_mixed = |line: &str| line.bytes().filter(u8::is_ascii_uppercase).count() * 5 >= line.len();
    text.lines().zip(text.lines().skip(1)).any(|(line, next)| is_wrapped(line, next) && is_mixed(line))
}
