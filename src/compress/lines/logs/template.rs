//! Splits a message into the words that make its template and the values that vary.

use super::head::{self, Head, Opening};
use super::token::{Token, scan, small_number};
use crate::compress::lines::alarm::{self, Alarm};
use crate::compress::lines::frames::is_frame;
use crate::compress::lines::hash::{self, mix};

/// A message with more values is a dump of data, and its further values count as words.
const MAX_VALUES: usize = 24;

/// A level stands among a message's first few tokens.
const LEVEL_TOKENS: usize = 6;

/// From Thai on, scripts put no blank between a word and a number, so their letters count wherever they stand.
const FIRST_UNSPACED: char = '\u{e00}';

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
    /// The alarm of its level and its status alone.
    pub level: Alarm,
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
            level: head.level.unwrap_or_default(),
            has_level: head.level.is_some(),
            verb_at: usize::from(head.message.starts_with('[')),
            ..Self::default()
        };
        self.alarm = self.level.max(alarm::of(head.message));
        self.template = mix(source(head), head.level.map_or(0, |level| 1 + level as u64));
        if !head.user.is_empty() {
            self.template = mix(self.template, 0);
            self.values.push(Value { shape: hash::letters(head.user), exact: hash::of(head.user), amount: None });
        }
        self.read_tokens(head.message, head.opening == Opening::Word);
        self.template = mix(self.template, self.alarm as u64);
        if !head.message.is_ascii() {
            let unspaced = head.message.chars().filter(|&character| character >= FIRST_UNSPACED);
            self.template = unspaced.fold(self.template, |template, character| mix(template, character.into()));
        }
        // A log may join its fields by bars or signs, and so have no word that stands alone.
        let has_names = known_log && self.values.iter().any(|value| value.shape > 2) && !head.message.contains(',');
        let is_row = self.column_gaps >= 2 || (self.words == 0 && !has_names);
        match head.opening {
            Opening::Word if !known_log => {
                self.tells_activity && self.alarm == Alarm::Calm && self.words >= 2 && self.column_gaps == 0
            }
            // Without a status it is a list of routes.
            Opening::Request => self.has_status,
            _ => self.has_level || self.has_method || !is_row,
        }
    }

    /// With `strict`, only numbers vary.
    fn read_tokens(&mut self, message: &str, strict: bool) {
        let bytes = message.as_bytes();
        let (mut at, mut index) = (0, 0);
        let mut previous: &[u8] = b"";
        loop {
            let gap = bytes[at..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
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
                token.close_quote(bytes, at);
            }
            if token.is_word() && (is_message || (key.is_none() && !names_a_value(previous))) {
                self.read_word(&token, index, key);
            } else if let Some(code) = self.status(&token, key.unwrap_or(previous), bytes, at) {
                self.read_status(code);
            } else if self.values.len() == MAX_VALUES {
                self.template = mix(self.template, token.shape);
            } else {
                let is_method = head::is_method(token.word);
                self.has_method |= is_method;
                let is_fixed = strict || is_method || is_message || self.alarm != Alarm::Calm;
                self.template = mix(self.template, if is_fixed { token.shape } else { 0 });
                let shape = token.sort(&bytes[at..]);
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
                self.has_level = true;
                self.raise(level);
            }
        }
    }

    /// The HTTP status or exit code in a token, which is never merged with another. `name` is the word before it.
    fn status(&self, token: &Token, name: &[u8], message: &[u8], at: usize) -> Option<u32> {
        if token.parts != 1 || !token.is_data {
            return None;
        }
        let is_named = matches!(name, b"status" | b"Status" | b"code" | b"statusCode" | b"rc" | b"exit" | b"Completed");
        let is_placed = !self.has_status && (self.has_method || message[..at].ends_with(b"| "));
        let code = (is_named || is_placed).then(|| small_number(&message[at..token.end]))??;
        (code < 600 && (is_named || code >= 100)).then_some(code)
    }

    fn read_status(&mut self, code: u32) {
        self.has_status = true;
        self.template = mix(self.template, u64::from(code));
        self.raise(match code {
            500.. => Alarm::Error,
            400.. => Alarm::Warning,
            _ => Alarm::Calm,
        });
    }

    fn raise(&mut self, level: Alarm) {
        (self.level, self.alarm) = (self.level.max(level), self.alarm.max(level));
    }
}

/// The hash of the service or the component that wrote a record. In a lead of unknown form, a word with a digit is an id.
fn source(head: &Head) -> u64 {
    let is_lead = head.source.contains(' ');
    let names = head.source.split(' ').filter(|word| !is_lead || !word.contains(|c: char| c.is_ascii_digit()));
    names.fold(0, |source, name| source.rotate_left(1) ^ hash::letters(name))
}

fn is_activity(word: &[u8]) -> bool {
    let is_participle = word.len() > 4 && (word.ends_with(b"ing") || word.ends_with(b"ed"));
    (is_participle && !word.ends_with(b"xpected")) || matches!(word, b"Epoch" | b"epoch" | b"Step" | b"step")
}

/// Whether the word after this one is a name, and varies as a value does.
fn names_a_value(word: &[u8]) -> bool {
    matches!(word, b"user" | b"User" | b"for" | b"from" | b"by" | b"host" | b"customer" | b"tenant" | b"client")
}
