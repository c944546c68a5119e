//! Where a value starts and ends.

use std::ops::Range;

use crate::redact::bytes::{Bytes, is_alnum, is_blank, is_letter, is_line_end, is_name, is_quote};
use crate::redact::look::{JUDGED_BYTES, is_common, is_mixed_case, is_random};
use crate::redact::words::{Words, words};

#[derive(Clone)]
pub(super) struct Value {
    /// Without its quotes. A long value without quotes is read only as far as it is judged; see [`Value::whole`].
    pub range: Range<usize>,
    pub quoted: bool,
}

impl Value {
    /// A value whose ends are known.
    pub fn exactly(range: Range<usize>) -> Self {
        Self { range, quoted: true }
    }

    /// The value that starts at `at`.
    pub fn read(text: &[u8], at: usize) -> Self {
        if let Some(range) = in_raw_string(text, at) {
            return Self::exactly(range);
        }
        let quote_at = after_wrappers(text, at);
        if !is_quote(text.at(quote_at)) {
            return Self::bare(text, at.min(text.len()), JUDGED_BYTES);
        }
        let quote = text.at(quote_at);
        let start = quote_at + if text.from(quote_at).starts_with(&[quote; 3]) { 3 } else { 1 };
        match closing_quote(text, start, quote) {
            Some(end) => Self::exactly(start..end),
            None => Self::bare(text, start, JUDGED_BYTES),
        }
    }

    fn bare(text: &[u8], start: usize, most: usize) -> Self {
        let mut end = start;
        while end - start < most && (!ends_bare_value(text, end) || end == start + 3 && is_chance(text, start)) {
            end += 1;
        }
        Self {
            range: start..if end - start < most { without_punctuation(text, start, end) } else { end },
            quoted: false,
        }
    }

    /// All of the value, once it is known to be a secret.
    pub fn whole(&self, text: &[u8]) -> Range<usize> {
        let is_cut = !self.quoted && self.range.len() >= JUDGED_BYTES;
        if is_cut { Self::bare(text, self.range.start, usize::MAX).range } else { self.range.clone() }
    }

    /// Where the text goes on.
    pub fn after(&self) -> usize {
        self.range.end + usize::from(self.quoted)
    }
}

/// The inside of a string that has no escapes and may hold any quote: `r#"…"#`, `'''…'''`, `q{…}`.
fn in_raw_string(text: &[u8], at: usize) -> Option<Range<usize>> {
    const FORMS: [(&str, &str); 6] =
        [("r#\"", "\"#"), ("'''", "'''"), ("\"\"\"", "\"\"\""), ("q{", "}"), ("%q(", ")"), ("%q{", "}")];
    let (opening, closing) = FORMS.iter().find(|(opening, _)| text.from(at).starts_with(opening.as_bytes()))?;
    let start = at + opening.len();
    let line = &text[start..text.skip(start, 2 * JUDGED_BYTES, |byte| !is_line_end(byte))];
    Some(start..start + memchr::memmem::find(line, closing.as_bytes())?)
}

/// Passes over what a language puts before a string: `b'…'`, `@"…"`, `Some("…")`, `[]byte("…")`, `<<"…">>`.
fn after_wrappers(text: &[u8], at: usize) -> usize {
    const PREFIXES: Words = words!("b r u f l n e br rb");
    const WRAPPERS: Words = words!("some secretstr secret secretstring byte from new of str string optional");
    let end = text.skip(at, 24, |byte| is_letter(byte) || b"[]:.".contains(&byte));
    match text.at(end) {
        b'(' if is_quote(text.at(end + 1)) && WRAPPERS.has(text.word_before(end)) => end + 1,
        b'"' | b'\'' if PREFIXES.has(&text[at..end]) && !closes_string(text, end) => end,
        b'<' if end == at && text.has(at, "<<\"") => at + 2,
        b'@' | b'$' if end == at && is_quote(text.at(at + 1)) => at + 1,
        _ => at,
    }
}

fn closing_quote(text: &[u8], start: usize, quote: u8) -> Option<usize> {
    let mut at = start;
    loop {
        match text.at(at) {
            b'\\' if !is_line_end(text.at(at + 1)) => at += 1,
            // PowerShell's escape.
            b'`' if quote == b'"' && text.at(at + 1) == quote && is_alnum(text.at(at + 2)) => at += 1,
            // The shell closes the string to put a quote in, and opens it again.
            b'\'' if quote == b'\'' && text.has(at, "'\\''") => at += 3,
            b'\'' if quote == b'\'' && text.has(at, "'\"'\"'") => at += 4,
            // SQL, YAML, CSV and C# double it.
            byte if byte == quote
                && at > start
                && text.at(at + 1) == quote
                && text.at(at + 2) != quote
                && (quote == b'\'' || !closes_string(text, at + 1)) =>
            {
                at += 1
            }
            byte if byte == quote => return Some(at),
            // The value started inside a JSON string, and must not reach out of it.
            b'"' if b",:]}".contains(&text.at(text.skip_blanks(at + 1))) && is_in_double_quotes(text, start) => {
                return None;
            }
            byte if is_line_end(byte) => return None,
            _ => {}
        }
        at += 1;
    }
}

fn is_in_double_quotes(text: &[u8], at: usize) -> bool {
    text.line_start(at).is_none_or(|start| memchr::memchr_iter(b'"', &text[start..at]).count() % 2 == 1)
}

/// Whether the quote at `at` is followed by what follows a string.
pub(super) fn closes_string(text: &[u8], at: usize) -> bool {
    text.at(at + 1) <= b' ' || b",:;)]}>/.+".contains(&text.at(at + 1))
}

/// A password may hold any symbol, so a symbol ends the value only where the next field starts.
fn ends_bare_value(text: &[u8], at: usize) -> bool {
    let field_follows = |signs: &[u8], spaced: bool| {
        let end = text.skip(at + 1, 40, |byte| is_name(byte) || b"[]%".contains(&byte) || spaced && is_blank(byte));
        // Base64 has the sign at its end, and a hash may have one by chance.
        end > at + 1 && signs.contains(&text.at(end)) && !is_random(&text[at + 1..end])
    };
    let next = || text.at(at + 1);
    match text.at(at) {
        ..=b' ' | 0x7f => true,
        b'"' | b'\'' | b'`' => closes_string(text, at),
        b'\\' => is_quote(next()) || next() <= b' ' || text.has(at, "\\r\\n"),
        b'&' => next() == b'&' || text.has(at, "&amp;") || field_follows(b"=", false),
        b';' => next() <= b' ' || is_quote(next()) || field_follows(b"=", true),
        b',' => next() <= b' ' || is_quote(next()) || field_follows(b"=:", false),
        b'<' => next() == b'/' || text.has(at, "<br"),
        b'[' => is_logged_line_end(text, at),
        b']' => text.has(at, "]]>"),
        // Box drawing and typographic quotes.
        0xe2 => next() == 0x94 || next() == 0x80 && text.at(at + 2) != 0xa6 && text.at(at + 2) != 0xa2,
        _ => false,
    }
}

/// Whether what looks like a field after three characters, as in `a1B;c2D=…`, is the rest of a random password.
fn is_chance(text: &[u8], start: usize) -> bool {
    let whole = &text[start..text.skip(start + 4, 24, |byte| is_alnum(byte) || byte == b'=').min(text.len())];
    b",;".contains(&whole.at(3)) && is_mixed_case(whole) && is_random(whole) && !is_common(&whole[..3])
}

/// As the wire logs of Java's HTTP clients show it, before and after its escapes are undone.
pub(super) fn is_logged_line_end(text: &[u8], at: usize) -> bool {
    text.at(at) == b'[' && (is_line_end(text.at(at + 1)) || text.has(at, "[\\r]"))
}

/// Leaves out the end of the sentence, and brackets that were opened before the value.
fn without_punctuation(text: &[u8], start: usize, mut end: usize) -> usize {
    const MOST: usize = 6;
    for _ in 0..MOST {
        let opener = match text.before(end) {
            _ if end == start => break,
            b')' => b'(',
            b']' => b'[',
            b'}' => b'{',
            b'>' => b'<',
            b'.' if text.before(end - 1) == b'.' => break,
            b'.' | b',' | b';' | b':' => 0,
            _ => break,
        };
        let count = |wanted: u8| text[start..end].iter().filter(|byte| **byte == wanted).count();
        if opener != 0 && count(opener) >= count(text.before(end)) {
            break;
        }
        end -= 1;
    }
    end
}
