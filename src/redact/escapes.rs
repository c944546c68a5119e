//! Undoes the ways in which text hides its characters, and traces offsets back.

use super::bytes::{Bytes, is_alnum, is_line_end};
use super::hit::{Form, Hit};
use crate::sort::sort_by;
use crate::text::terminal::find_control;
use std::ops::Range;

const ESC: u8 = 0x1b;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    /// As in JSON and most languages' strings.
    Backslash,
    Percent,
    /// As in HTML and XML.
    Entity,
    /// Colours go, and everything that was ever written stays, whatever overwrote it.
    Terminal,
    /// NULs: between the letters of UTF-16 that was read as UTF-8, or between the entries of `env -0`.
    Nul,
}

/// So many bytes of the source stand for this character, or for none.
struct Escape(usize, Option<char>);

impl Encoding {
    fn next_lead(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Backslash => memchr::memchr(b'\\', text),
            Self::Percent => memchr::memchr(b'%', text),
            Self::Entity => memchr::memchr(b'&', text),
            Self::Terminal => memchr::memchr2(ESC, b'\r', text),
            Self::Nul => memchr::memchr(0, text),
        }
    }

    fn escape(self, whole: &[u8], at: usize) -> Option<Escape> {
        let text = &whole[at..];
        match self {
            Self::Nul => Some(nul(whole, at)),
            Self::Backslash => backslash(text),
            Self::Percent => percent(text),
            Self::Entity => entity(text),
            Self::Terminal => terminal(text),
        }
    }

    /// The escapes of `text`, with their offsets.
    fn escapes(self, text: &[u8]) -> impl Iterator<Item = (usize, Escape)> {
        let mut at = 0;
        std::iter::from_fn(move || {
            loop {
                let start = at + self.next_lead(text.from(at))?;
                at = start + 1;
                if let Some(escape) = self.escape(text, start) {
                    at = start + escape.0;
                    return Some((start, escape));
                }
            }
        })
    }

    /// `None` if there is nothing to undo.
    pub fn decode(self, text: &str) -> Option<String> {
        let (mut decoded, mut done) = (String::new(), 0);
        for (at, Escape(length, character)) in self.escapes(text.as_bytes()) {
            if done == 0 {
                decoded.reserve(text.len());
            }
            decoded.push_str(&text[done..at]);
            decoded.extend(character);
            done = at + length;
        }
        (done > 0).then(|| decoded + &text[done..])
    }

    /// Turns offsets in the decoded `source` into offsets in the text where `source` starts at `base`.
    pub fn trace_back(self, source: &str, base: usize, hits: &mut [Hit]) {
        let mut offsets: Vec<(&mut usize, bool)> = Vec::with_capacity(hits.len() * 2);
        for hit in hits {
            if let (Self::Backslash, Form::Number(depth)) = (self, &mut hit.form) {
                *depth += 1;
            }
            offsets.extend([(&mut hit.range.start, true), (&mut hit.range.end, false)]);
        }
        sort_by(&mut offsets, |(offset, is_start)| (**offset, usize::from(*is_start)));
        let (mut escapes, mut removed) = (self.escapes(source.as_bytes()).peekable(), 0);
        for (offset, is_start) in offsets {
            // What stands for nothing, such as a colour, is left out at both ends of a hit.
            let is_before =
                |at: usize, escape: &Escape| at < *offset || at == *offset && is_start && escape.1.is_none();
            while let Some((_, Escape(length, character))) = escapes.next_if(|(at, e)| is_before(at - removed, e)) {
                removed += length - character.map_or(0, char::len_utf8);
            }
            *offset += base + removed;
        }
    }
}

fn hex(text: &[u8], at: usize, digits: usize) -> Option<u32> {
    text.get(at..at + digits)?.iter().try_fold(0, |sum, digit| Some(sum * 16 + char::from(*digit).to_digit(16)?))
}

fn backslash(text: &[u8]) -> Option<Escape> {
    let (length, code) = match text.at(1) {
        b'n' => (2, 0x0a),
        b'r' => (2, 0x0d),
        b't' => (2, 0x09),
        b'b' => (2, 0x08),
        b'f' => (2, 0x0c),
        b'e' if text.at(2) == b'[' => (2, 0x1b),
        b'0' if text.has(2, "33[") => (4, 0x1b),
        same @ (b'"' | b'\'' | b'\\' | b'/') => (2, same.into()),
        b'x' => (4, hex(text, 2, 2)?),
        b'u' => match (hex(text, 2, 4)?, hex(text, 8, 4).filter(|_| text.has(6, "\\u"))) {
            (high @ 0xd800..0xdc00, Some(low @ 0xdc00..0xe000)) => (12, 0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff)),
            (code, _) => (6, code),
        },
        _ => return None,
    };
    Some(Escape(length, Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))))
}

fn percent(text: &[u8]) -> Option<Escape> {
    let mut bytes = [0; 4];
    for index in 0..bytes.len() {
        bytes[index] = hex(text, index * 3 + 1, 2).filter(|_| text.at(index * 3) == b'%')? as u8;
        if let Ok(character) = str::from_utf8(&bytes[..=index]) {
            return Some(Escape(index * 3 + 3, character.chars().next()));
        }
    }
    None
}

fn entity(text: &[u8]) -> Option<Escape> {
    const NAMED: [(&str, char); 7] = [
        ("&quot;", '"'),
        ("&#34;", '"'),
        ("&#39;", '\''),
        ("&#x27;", '\''),
        ("&amp;", '&'),
        ("&lt;", '<'),
        ("&gt;", '>'),
    ];
    NAMED.iter().find(|(name, _)| text.has(0, name)).map(|(name, character)| Escape(name.len(), Some(*character)))
}

/// In UTF-16 every other byte of Latin text is a NUL, and stands for nothing. One by itself ends an entry.
fn nul(text: &[u8], at: usize) -> Escape {
    let is_padding = text.at(at + 2) == 0 || text.before(at.wrapping_sub(1)) == 0;
    // Fixed-width exports leave one after a cell's text.
    let ends_entry = !is_padding && !b",;|\t \"".contains(&text.at(at + 1));
    Escape(1, ends_entry.then_some('\n'))
}

fn terminal(text: &[u8]) -> Option<Escape> {
    if text[0] == b'\r' {
        return (text.at(1) != b'\n').then_some(Escape(1, Some('\n')));
    }
    if text.has(1, "(B") {
        return Some(Escape(3, None));
    }
    let end = text.skip(2, 64, |byte| (b'0'..=b'?').contains(&byte));
    Some(match (text.at(1), text.at(end)) {
        (b'[', b'm' | b'K') => Escape(end + 1, None),
        (b'[', letter) if end > 2 && letter.is_ascii_alphabetic() => Escape(end + 1, Some('\n')),
        // A screen would swallow the next letter, which the raw text still has.
        (b'[' | b']', _) => Escape(2, Some('\n')),
        _ => Escape(1, Some('\n')),
    })
}

/// Whether the text has control characters, and whether a screen would do more with them than drop colours.
pub(super) fn terminal_use(text: &[u8]) -> (bool, bool) {
    let (mut has_colour, mut at) = (false, 0);
    while let Some(found) = find_control(text.from(at)) {
        at += found;
        match (text[at], terminal(&text[at..])) {
            (b'\r', None) => at += 1,
            // Erasing to the left hides text; erasing to the right, with the cursor at the end, does not.
            (ESC, Some(Escape(length, None))) if text[at + length - 1] != b'K' || length == 3 => {
                (has_colour, at) = (true, at + length);
            }
            _ => return (true, true),
        }
    }
    (has_colour, false)
}

/// A stretch of a line that has backslashes in it.
pub(super) struct Escaped {
    pub range: Range<usize>,
    /// Whether it is the inside of a string, so that its backslashes are certainly escapes.
    pub is_string: bool,
}

/// The first stretch with a backslash from `from` on, where `from` is outside any string.
pub(super) fn next_escaped(text: &[u8], from: usize) -> Option<Escaped> {
    let slash = from + memchr::memchr(b'\\', text.from(from))?;
    let line = memchr::memrchr(b'\n', &text[from..slash]).map_or(from, |at| from + at + 1);
    let (mut start, mut open) = (line, None);
    for at in memchr::memchr2_iter(b'"', b'\'', &text[line..slash]).map(|at| line + at) {
        // An apostrophe opens no string, unless it follows a prefix as in `b'…'`.
        let is_apostrophe = || text[at] == b'\'' && is_alnum(text.before(at)) && is_alnum(text.before(at - 1));
        if open == Some(text[at]) || open.is_none() && !is_apostrophe() {
            (start, open) = (at + 1, open.xor(Some(text[at])));
        }
    }
    let (quote, mut end) = (open.unwrap_or(b'"'), slash);
    loop {
        end = memchr::memchr3(b'\\', quote, b'\n', text.from(end)).map_or(text.len(), |at| end + at);
        if text.at(end) != b'\\' {
            return Some(Escaped { range: start..end, is_string: open.is_some() });
        }
        end += if is_line_end(text.at(end + 1)) { 1 } else { 2 };
    }
}

/// The first word from `from` on that hides a sign or a letter behind percent escapes.
pub(super) fn next_percent_encoded(text: &[u8], from: usize) -> Option<Range<usize>> {
    let is_escape = |at: &usize| hex(text, at + 1, 2).is_some_and(|code| code >= 0x20);
    let at = memchr::memchr_iter(b'%', text.from(from)).map(|at| from + at).find(is_escape)?;
    let is_inside = |byte: u8| byte > b' ' && byte != b'"' && byte != b'\\';
    Some(text.back(at, at - from, is_inside)..text.skip(at, usize::MAX, is_inside))
}

/// The first stretch of a line from `from` on whose quotes are written as entities.
pub(super) fn next_entity_encoded(text: &[u8], from: usize) -> Option<Range<usize>> {
    let is_quote = |at: &usize| matches!(entity(&text[*at..]), Some(Escape(_, Some('"' | '\''))));
    let is_candidate = |at: &usize| matches!(text.at(at + 1), b'q' | b'#');
    let at = memchr::memchr_iter(b'&', text.from(from)).map(|at| from + at).filter(is_candidate).find(is_quote)?;
    let is_inside = |byte: u8| byte >= b' ' && byte != b'"' && byte != b'\\';
    Some(text.back(at, at - from, is_inside)..text.skip(at, usize::MAX, is_inside))
}
