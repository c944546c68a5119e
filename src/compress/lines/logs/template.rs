//! Splits a message into the words that make its template and the values that vary.

use super::head::{self, Head, Opening};
use crate::compress::lines::alarm::{self, Alarm};
use crate::compress::lines::frames::is_frame;
use crate::compress::lines::hash::mix;

/// A message with more values is a dump of data, and its further values count as words.
const MAX_VALUES: usize = 24;

/// A level stands among a message's first few tokens.
const LEVEL_TOKENS: usize = 6;

/// One value in a message.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    /// The hash of its parts that have no digit: `/orders/17` and `/orders/18` have one shape.
    pub shape: u64,
    pub exact: u64,
    /// In thousandths, if it is a quantity such as `12`, `0.3` or `45ms`.
    pub amount: Option<u64>,
}

/// A message, taken apart. One is reused for every line.
#[derive(Default)]
pub(super) struct Message {
    /// The hash of its words, its level and its status.
    pub template: u64,
    pub values: Vec<Value>,
    pub alarm: Alarm,
    /// Whether it adds to the record before it, as a frame or PostgreSQL's `DETAIL` does.
    pub continues: bool,
    words: usize,
    has_level: bool,
    has_method: bool,
    has_status: bool,
    /// Whether it begins with a verb such as `Processing`, at the token `verb_at`.
    tells_activity: bool,
    verb_at: usize,
    /// How many tabs, bars and wide gaps part its tokens.
    column_gaps: usize,
}

impl Message {
    /// Reads a line. Returns whether it is a message, rather than a row of data or a sentence.
    pub fn read(&mut self, head: &Head, known_log: bool) -> bool {
        let mut values = std::mem::take(&mut self.values);
        values.clear();
        *self = Self {
            values,
            has_level: head.level.is_some(),
            verb_at: usize::from(head.message.starts_with('[')),
            ..Self::default()
        };
        self.alarm = head.level.unwrap_or_default().max(alarm::of(head.message));
        self.template =
            mix(scan(head.source.as_bytes(), 0, false).shape, head.level.map_or(0, |level| 1 + level as u64));
        self.read_tokens(head.message, head.opening == Opening::Word && !known_log);
        self.template = mix(self.template, self.alarm as u64);
        let is_row = self.column_gaps >= 2 || self.words == 0;
        match head.opening {
            Opening::Word if !known_log => {
                self.tells_activity && self.alarm == Alarm::Calm && self.words >= 2 && self.column_gaps == 0
            }
            _ => self.has_level || self.has_method || !is_row,
        }
    }

    /// With `strict`, only numbers vary.
    fn read_tokens(&mut self, message: &str, strict: bool) {
        let bytes = message.as_bytes();
        let (mut at, mut index) = (0, 0);
        let mut previous: &[u8] = b"";
        loop {
            let gap = bytes[at..].iter().take_while(|&&byte| CLASSES[usize::from(byte)] == BLANK).count();
            let is_wide = gap > 1 || (gap == 1 && bytes[at] == b'\t');
            at += gap;
            if at == bytes.len() {
                return;
            }
            self.column_gaps += usize::from(is_wide || bytes[at] == b'|');
            self.continues |= is_wide && index < LEVEL_TOKENS && is_frame(&message[at..]);
            let mut token = scan(bytes, at, false);
            let mut key = None;
            if bytes.get(token.end) == Some(&b'=') {
                self.add_word(&token);
                key = Some(token.word);
                at = token.end + 1;
                token = scan(bytes, at, true);
            }
            let is_message = key.is_some_and(|key| matches!(key, b"msg" | b"message" | b"event" | b"level" | b"lvl"));
            // A quoted text is one value, unless it is the message itself or a request.
            if bytes.get(at) == Some(&b'"') && !is_message && !head::is_method(token.word) {
                let limit = bytes.len().min(at + MAX_QUOTE_BYTES);
                if let Some(length) = bytes[at + 1..limit].iter().position(|&byte| byte == b'"') {
                    while token.end <= at + length {
                        token.extend(&scan(bytes, token.end + 1, true));
                    }
                }
            }
            if token.is_word() && (is_message || (key.is_none() && !names_a_value(previous))) {
                self.read_word(&token, index, key);
            } else if self.is_status(&token, key.unwrap_or(previous), &bytes[..at]) {
                self.read_status(&token);
            } else if self.values.len() == MAX_VALUES {
                self.template = mix(self.template, token.shape);
            } else {
                let is_method = head::is_method(token.word);
                self.has_method |= is_method;
                let is_fixed = strict || is_method || is_message || self.alarm != Alarm::Calm;
                self.template = mix(self.template, if is_fixed { token.shape } else { 0 });
                // The letters in a version or an id are as arbitrary as its digits.
                let shape = if bytes.get(at).is_some_and(u8::is_ascii_digit) { 0 } else { token.shape };
                self.values.push(Value { shape, exact: token.exact, amount: token.amount(&bytes[at..]) });
            }
            previous = if token.is_word() && key.is_none() { token.word } else { b"" };
            (at, index) = (token.end, index + 1);
        }
    }

    fn add_word(&mut self, token: &Token) {
        self.template = mix(self.template, token.exact);
        self.words += usize::from(!token.word.is_empty());
    }

    fn read_word(&mut self, token: &Token, index: usize, key: Option<&[u8]>) {
        let word = token.word;
        self.add_word(token);
        self.has_method |= head::is_method(word);
        self.tells_activity |= (index == self.verb_at && is_activity(word)) || word == b"done";
        if !self.has_level && (index < LEVEL_TOKENS || key.is_some()) {
            self.continues |= matches!(word, b"DETAIL" | b"HINT" | b"CONTEXT" | b"STATEMENT" | b"QUERY");
            if let Some(level) = head::level(word) {
                (self.has_level, self.alarm) = (true, self.alarm.max(level));
            }
        }
    }

    /// Whether a token is an HTTP status or an exit code, which is never merged with another.
    fn is_status(&self, token: &Token, name: &[u8], before: &[u8]) -> bool {
        let is_named = matches!(name, b"status" | b"Status" | b"code" | b"statusCode" | b"rc" | b"exit" | b"Completed");
        let is_placed = || !self.has_status && (self.has_method || before.ends_with(b"| "));
        token.parts == 1
            && token.number.is_some_and(|code| (is_named && code < 600) || ((100..600).contains(&code) && is_placed()))
    }

    fn read_status(&mut self, token: &Token) {
        self.has_status = true;
        self.template = mix(self.template, token.exact);
        self.alarm = self.alarm.max(match token.number {
            Some(500..) => Alarm::Error,
            Some(400..) => Alarm::Warning,
            _ => Alarm::Calm,
        });
    }
}

/// A quotation mark that is not closed within this many bytes is an ordinary character.
const MAX_QUOTE_BYTES: usize = 300;

fn is_activity(word: &[u8]) -> bool {
    let is_participle = word.len() > 4 && (word.ends_with(b"ing") || word.ends_with(b"ed"));
    (is_participle && !word.ends_with(b"xpected")) || matches!(word, b"Epoch" | b"epoch" | b"Step" | b"step")
}

/// Whether the word after this one is a name, and varies as a value does.
fn names_a_value(word: &[u8]) -> bool {
    matches!(word, b"user" | b"User" | b"for" | b"from" | b"by" | b"host" | b"customer" | b"tenant" | b"client")
}

const OTHER: u8 = 0;
const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const BLANK: u8 = 4;

/// Bytes of other scripts are letters.
static CLASSES: [u8; 256] = {
    let mut classes = [OTHER; 256];
    let mut byte = 0;
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | 128.. => LETTER,
            b'0'..=b'9' => DIGIT,
            b' ' | b'\t' => BLANK,
            _ => OTHER,
        };
        byte += 1;
    }
    classes
};

/// Text between blanks. Its parts are its runs of letters and digits.
#[derive(Default)]
struct Token<'a> {
    end: usize,
    parts: usize,
    /// Its last part that has no digit.
    word: &'a [u8],
    /// Its last part, if that is a small number.
    number: Option<u32>,
    /// Whether a digit or a slash shows that it is no plain word.
    is_data: bool,
    shape: u64,
    exact: u64,
}

impl Token<'_> {
    fn is_word(&self) -> bool {
        !self.is_data && self.parts <= 1
    }

    fn extend(&mut self, next: &Token) {
        (self.shape, self.exact) =
            (self.shape.rotate_left(u32::from(next.shape != 0)) ^ next.shape, mix(self.exact, next.exact));
        (self.end, self.parts, self.is_data) = (next.end, self.parts + next.parts, true);
    }

    /// The quantity that `text`, which begins with this token, states. Seconds count as thousands of milliseconds.
    fn amount(&self, text: &[u8]) -> Option<u64> {
        const MAX_DIGITS: usize = 9;
        if self.parts > 2 || !self.is_data {
            return None;
        }
        let text = text.strip_prefix(b"(").unwrap_or(text);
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
fn scan(bytes: &[u8], mut at: usize, whole: bool) -> Token<'_> {
    const MAX_NUMBER_DIGITS: usize = 4;
    let mut token = Token::default();
    let mut may_be_key = !whole;
    while let Some(&byte) = bytes.get(at) {
        match CLASSES[usize::from(byte)] {
            BLANK => break,
            OTHER if byte == b'=' && may_be_key && !token.word.is_empty() && !token.is_data => break,
            OTHER => {
                token.is_data |= byte == b'/';
                may_be_key &= byte != b'?';
                token.exact = token.exact.rotate_left(7) ^ u64::from(byte);
                at += 1;
            }
            _ => {
                let (start, mut classes, mut hash) = (at, 0, 0u64);
                while let Some(&byte) = bytes.get(at) {
                    let class = CLASSES[usize::from(byte)];
                    if class & (LETTER | DIGIT) == 0 {
                        break;
                    }
                    (classes, hash, at) = (classes | class, hash.rotate_left(7) ^ u64::from(byte), at + 1);
                }
                let part = &bytes[start..at];
                (token.parts, token.exact) = (token.parts + 1, mix(token.exact, hash));
                if classes == LETTER {
                    (token.word, token.shape) = (part, mix(token.shape, hash));
                } else {
                    token.is_data = true;
                    token.number = (classes == DIGIT && part.len() <= MAX_NUMBER_DIGITS)
                        .then(|| part.iter().fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0')));
                }
            }
        }
    }
    token.end = at.min(bytes.len());
    token
}
