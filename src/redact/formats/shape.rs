//! Matches the shape of a provider's token. A shape is read as it is used, so nothing is built ahead.
//!
//! Text stands for itself. `{hex:32}` is at least 32 characters of a class, and `{hex=32}` exactly 32. What stands
//! before a `|` must be there but is not secret.

use std::ops::Range;

use crate::redact::bytes::{Bytes, is_alnum, is_base64, is_digit, is_letter, is_name, is_token};
use crate::redact::look::{JUDGED_BYTES, is_blanked, is_hex, is_random, judged, noise};

/// The most that a part in the middle of a token can take. A JWT's header may hold a chain of certificates.
const MAX_HEAD_BYTES: usize = 8192;
const MAX_MIDDLE_BYTES: usize = 256;

/// A shape, split where its longest literal starts. The scanner finds that literal; the rest is matched outwards.
#[derive(Clone, Copy)]
pub(in crate::redact) struct Shape {
    text: &'static str,
    anchor_start: u8,
    anchor_end: u8,
}

pub(super) struct Run {
    pub class: fn(u8) -> bool,
    pub least: usize,
    exact: bool,
}

impl Run {
    pub fn parse(spec: &str) -> Self {
        let class: fn(u8) -> bool = match spec.get(..3).unwrap_or_default() {
            "num" => is_digit,
            "abc" => is_letter,
            "hex" => |byte| byte.is_ascii_hexdigit(),
            "uid" => |byte| byte.is_ascii_hexdigit() || byte == b'-',
            "b36" => |byte| is_digit(byte) || byte.is_ascii_lowercase(),
            "B36" => |byte| is_digit(byte) || byte.is_ascii_uppercase(),
            "b62" => is_alnum,
            "b64" => is_base64,
            "u64" => is_token,
            "dot" => is_name,
            "any" => |byte| is_name(byte) || is_base64(byte) || byte == b'~',
            "url" => |byte| is_token(byte) || is_base64(byte) || byte == b'%',
            "pwh" => |byte| is_base64(byte) || b".$,".contains(&byte),
            _ => |_| false,
        };
        let least = spec.bytes().skip(4).fold(0, |sum, digit| sum * 10 + usize::from(digit - b'0'));
        Self { class, least, exact: spec.as_bytes().at(3) == b'=' }
    }

    fn most(&self, otherwise: usize) -> usize {
        if self.exact { self.least } else { otherwise }
    }
}

impl Shape {
    pub const fn new(shape: &'static str) -> Self {
        let (bytes, mut at, mut start, mut best) = (shape.as_bytes(), 0, 0, 0..0);
        while at <= bytes.len() {
            if at == bytes.len() || bytes[at] == b'{' || bytes[at] == b'|' {
                if at - start > best.end - best.start {
                    best = start..at;
                }
                start = at + 1;
            } else if bytes[at] == b'}' {
                start = at + 1;
            }
            at += 1;
        }
        assert!(bytes.len() <= u8::MAX as usize, "a shape is too long");
        Self { text: shape, anchor_start: best.start as u8, anchor_end: best.end as u8 }
    }

    pub const fn anchor(&self) -> &'static str {
        self.text.split_at(self.anchor_end as usize).0.split_at(self.anchor_start as usize).1
    }

    pub fn starts_with_anchor(&self) -> bool {
        self.anchor_start == 0
    }

    /// The secret part of the token whose anchor is at `at`.
    pub fn find(&self, text: &[u8], at: usize) -> Option<Range<usize>> {
        let anchor = self.anchor();
        let body = at + anchor.len();
        // A prefix such as `ghp_` is telling even when it is glued to a word; `sk-` is not.
        let telling = anchor.len() > 3 && !anchor.bytes().all(is_alnum);
        if !text.from(at).starts_with(anchor.as_bytes()) {
            return None;
        }
        let start = self.match_head(text, at)?;
        if !telling && self.starts_with_anchor() && !starts_word(text, start) {
            return None;
        }
        let (shown_to, last, end) = self.match_tail(text, body)?;
        let random = judged(&text[shown_to.unwrap_or(body)..end]);
        let odd_pairs = if anchor.len() > 3 { noise(random) * 7 } else { noise(random) * 4 };
        let is_plausible = random.len() < 12 || is_hex(random) || odd_pairs >= random.len();
        if !is_plausible
            || is_blanked(random)
            || random.holds("your_")
            || random.holds("your-")
            || anchor.len() < 6 && is_inside_blob(text, start)
        {
            return None;
        }
        let end = match last {
            Run { exact: true, .. } if is_token(text.at(end)) => return None,
            Run { exact: true, .. } => end,
            // Providers lengthen their tokens, and no tail may be left showing.
            Run { class, .. } => text.skip(end, usize::MAX, |byte| class(byte) || is_token(byte)),
        };
        Some(shown_to.unwrap_or(start)..text.back(end, 3, |byte| byte == b'.' || byte == b','))
    }

    fn match_head(&self, text: &[u8], mut at: usize) -> Option<usize> {
        for (index, piece) in self.text.get(..self.anchor_start.into())?.rsplit(['{', '}']).enumerate() {
            if index % 2 == 0 {
                at = text[..at].strip_suffix(piece.as_bytes())?.len();
            } else {
                let run = Run::parse(piece);
                let start = text.back(at, run.most(MAX_HEAD_BYTES), run.class);
                at = (at - start >= run.least).then_some(start)?;
            }
        }
        Some(at)
    }

    /// Where the secret starts if not with the token, the last run, and how far that was read.
    fn match_tail(&self, text: &[u8], mut at: usize) -> Option<(Option<usize>, Run, usize)> {
        let (mut shown_to, mut last) = (None, None);
        for (index, piece) in self.text.get(self.anchor_end.into()..)?.split(['{', '}']).enumerate() {
            if index % 2 == 0 {
                let literal = piece.trim_end_matches('|');
                at += text.from(at).starts_with(literal.as_bytes()).then_some(literal.len())?;
                shown_to = shown_to.or((literal.len() < piece.len()).then_some(at));
            } else {
                let run = Run::parse(piece);
                let end = text.skip(at, run.most(MAX_MIDDLE_BYTES.max(JUDGED_BYTES)), run.class);
                at = (end - at >= run.least).then_some(end)?;
                last = Some(run);
            }
        }
        Some((shown_to, last?, at))
    }
}

/// Whether a word starts at `at`. One does after an escape such as `\n` or `%20`.
pub(in crate::redact) fn starts_word(text: &[u8], at: usize) -> bool {
    !is_alnum(text.before(at)) || text.before(at.wrapping_sub(1)) == b'\\' || text.before(at.wrapping_sub(2)) == b'%'
}

/// In enough base64, any short prefix turns up by chance.
pub(in crate::redact) fn is_inside_blob(text: &[u8], at: usize) -> bool {
    const BLOB_BYTES: usize = 20;
    let start = text.back(at, BLOB_BYTES, |byte| is_token(byte) || byte == b'+' || byte == b'/');
    at - start == BLOB_BYTES && is_random(&text[start..at]) && !is_hex(&text[start..at - 1])
}
