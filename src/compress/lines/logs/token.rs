//! The tokens of a log message.

use crate::compress::lines::hash::{MULTIPLIER, mix};

/// A quotation mark that is not closed within this many bytes is an ordinary character.
const MAX_QUOTE_BYTES: usize = 300;

/// More letters than this with no digit among them are a word, as in `0012_add_index`, and no part of an id.
const MAX_ID_LETTERS: usize = 4;

const OTHER: u8 = 0;
const LETTER: u8 = 1;
const DIGIT: u8 = 2;

/// Bytes of other scripts are letters.
static CLASSES: [u8; 256] = {
    let mut classes = [OTHER; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | 128.. => LETTER,
            b'0'..=b'9' => DIGIT,
            _ => OTHER,
        };
        byte += 1;
    }
    classes
};

/// Text between blanks. Its parts are its runs of letters and digits.
#[derive(Default)]
pub(super) struct Token<'a> {
    pub end: usize,
    pub parts: usize,
    /// Its last part that has no digit.
    pub word: &'a [u8],

    /// Whether a digit or a slash shows that it is no plain word.
    pub is_data: bool,
    pub shape: u64,
    pub exact: u64,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        !self.is_data && self.parts <= 1
    }

    /// Extends a token that opens a quotation at `start` to where that closes.
    pub fn close_quote(&mut self, bytes: &[u8], start: usize) {
        let length = memchr::memchr(b'"', &bytes[start + 1..bytes.len().min(start + MAX_QUOTE_BYTES)]).unwrap_or(0);
        while self.end <= start + length {
            self.extend(&scan(bytes, self.end + 1, true));
        }
    }

    fn extend(&mut self, next: &Token) {
        (self.shape, self.exact) =
            (self.shape.rotate_left(u32::from(next.shape != 0)) ^ next.shape, mix(self.exact, next.exact));
        (self.end, self.parts, self.is_data) = (next.end, self.parts + next.parts, true);
    }

    /// What sets this token, with which `text` begins, apart from others in its position: its shape, a minus sign, or
    /// an address in a private network. The letters in a version or an id are as arbitrary as its digits.
    pub fn sort(&self, text: &[u8]) -> u64 {
        match text {
            [b'-', b'0'..=b'9', ..] => 1,
            [b'1', b'0', b'.', ..] | [b'1', b'2', b'7', b'.', ..] | [b'1', b'7' | b'9', b'2', b'.', ..]
                if self.parts >= 4 =>
            {
                2
            }
            [b'0'..=b'9', ..] if self.word.len() <= MAX_ID_LETTERS => 0,
            _ => self.shape,
        }
    }

    /// The quantity that `text`, which begins with this token, states. Seconds count as thousands of milliseconds.
    pub fn amount(&self, text: &[u8]) -> Option<u64> {
        const MAX_DIGITS: usize = 9;
        if self.parts > 2 || !self.is_data {
            return None;
        }
        let text = if let [b'(' | b'[' | b'$' | b'+', rest @ ..] = text { rest } else { text };
        let digits = |text: &[u8], most: usize| text.iter().take(most).take_while(|byte| byte.is_ascii_digit()).count();
        let (whole, rest) = text.split_at(digits(text, MAX_DIGITS));
        let rest = rest.strip_prefix(b".").unwrap_or(rest);
        let (fraction, unit) = rest.split_at(digits(rest, MAX_DIGITS));
        let thousandths = fraction.iter().chain(b"000").take(3);
        let amount = whole.iter().chain(thousandths).fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
        match unit {
            _ if whole.is_empty() => None,
            [b's', ..] => Some(amount * 1000),
            [b'u', b's', ..] | [0xC2, 0xB5, b's', ..] => Some(amount / 1000),
            [b'a'..=b'f', ..] => None,
            _ => Some(amount),
        }
    }
}

/// Reads the token at `at`. Unless it is `whole`, it ends at the `=` of `key=value`.
#[inline(always)]
pub(super) fn scan(bytes: &[u8], start: usize, whole: bool) -> Token<'_> {
    let mut token = Token::default();
    let mut may_be_key = !whole;
    let mut at = start;
    loop {
        let (part_start, mut classes, mut hash) = (at, 0, 0u64);
        let mut next = b' ';
        for &byte in bytes.get(at..).unwrap_or_default() {
            let class = CLASSES[usize::from(byte)];
            if class & (LETTER | DIGIT) == 0 {
                next = byte;
                break;
            }
            (classes, hash, at) = (classes | class, hash.rotate_left(7) ^ u64::from(byte), at + 1);
        }
        token.exact = (token.exact.rotate_left(29) ^ hash).wrapping_mul(MULTIPLIER);
        token.parts += usize::from(classes != 0);
        // A group of a UUID has no digit by chance.
        let part = &bytes[part_start.min(at).min(bytes.len())..at.min(bytes.len())];
        let is_group = || part.len() == 4 && token.is_data && next == b'-' && part.iter().all(u8::is_ascii_hexdigit);
        if classes == LETTER && !is_group() {
            (token.word, token.shape) =
                (&bytes[part_start..at], (token.shape.rotate_left(29) ^ hash).wrapping_mul(MULTIPLIER));
        }
        token.is_data |= classes & DIGIT != 0 || next == b'/';
        may_be_key &= next != b'?';
        if next == b' ' || next == b'\t' || (next == b'=' && may_be_key && !token.word.is_empty() && !token.is_data) {
            token.end = at.min(bytes.len());
            return token;
        }
        token.exact ^= u64::from(next);
        at += 1;
    }
}

/// The number in a token such as `200` or `(137),`, if it is small enough for a status.
pub(super) fn small_number(token: &[u8]) -> Option<u32> {
    const MAX_BYTES: usize = 6;
    let digits = token.iter().filter(|byte| byte.is_ascii_digit());
    (token.len() <= MAX_BYTES && !token.iter().any(u8::is_ascii_alphabetic))
        .then(|| digits.fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')))
}
