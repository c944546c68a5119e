//! Decides whether the value beside a credential's name is the credential, or code, prose or a placeholder.

use super::layout::ends_line;
use super::value::{Value, is_logged_line_end};
use crate::redact::bytes::{Bytes, is_alnum, is_base64, is_digit, is_letter, is_line_end, is_name, is_token};
use crate::redact::keys::{Key, Tier};
use crate::redact::look::{Look, is_common, is_hex, is_mixed_case, judged, look, noise};
use crate::redact::words::{Words, split, words};

/// How a name and its value are joined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// `name=value`: an environment, a query, a DSN, logfmt; but also a keyword argument.
    Setting,
    /// `name = value` or `name: value`: a configuration file; but also most code.
    Assignment,
    /// Where only a value can stand: after a flag, in an element, in a URL.
    Slot,
    /// Side by side, as in a sentence, a tuple or a table.
    Loose,
}

/// What is known of a value before it is looked at.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub key: Key,
    pub syntax: Syntax,
    /// The name is in capitals, as an environment variable's is.
    pub shouted: bool,
    /// The name is declared, or is an object's member, so a bare word is another variable.
    pub in_code: bool,
}

/// A value made of these is the name of a credential, such as that of a field or a variable.
const NOUNS: Words = words!(
    "password passwords passwd passphrase pass pwd pw secret secrets token tokens key keys apikey auth authorization
     cookie credential credentials cred creds otp jwt tls cert"
);

impl Claim {
    pub fn new(key: Key, syntax: Syntax) -> Self {
        Self { key, syntax, shouted: false, in_code: false }
    }

    pub fn holds_for(self, text: &[u8], value: &Value) -> bool {
        let bytes = judged(&text[value.range.clone()]);
        if bytes.len() < 4 || self.key.tier == Tier::Faint && bytes.len() < 20 {
            return false;
        }
        match look(bytes) {
            Look::Nothing => false,
            _ if !value.quoted && self.is_expression(text, value) => false,
            // Acronyms make a type's name look random.
            Look::Random | Look::Mixed
                if !value.quoted
                    && !self.is_verbatim()
                    && bytes.iter().all(|byte| is_letter(*byte))
                    && split(bytes).any(|word| word.len() > 2 && NOUNS.has(word)) =>
            {
                false
            }
            // And numbers a variable's, as in `key: testP256Key,`.
            Look::Random | Look::Mixed
                if !value.quoted
                    && !self.is_verbatim()
                    && self.key.rule != "password"
                    && b",;)".contains(&text.at(value.range.end))
                    && bytes.iter().all(|byte| is_alnum(*byte))
                    && ["Key", "Token", "Secret"].iter().any(|noun| bytes.ends_with(noun.as_bytes())) =>
            {
                false
            }
            // The next in a list of names.
            _ if self.syntax == Syntax::Loose && bytes.ends_with(b"Key") && self.key.tier < Tier::Password => false,
            Look::Random => self.random(bytes),
            _ if self.key.tier == Tier::Faint => false,
            Look::Mixed => self.mixed(bytes) && (value.quoted || !self.is_variable(text, value)),
            // The last argument, as in `setenv("PASSWORD", "…")`.
            Look::Word
                if self.key.tier == Tier::Password
                    && value.quoted
                    && text.at(value.after()) == b')'
                    && bytes.len() >= 10 =>
            {
                self.word(bytes, true)
            }
            // No setting about passwords has a word this long and this rare for its value.
            Look::Word if self.key.rule == "password" && self.is_verbatim() && bytes.len() >= 10 => {
                self.word(bytes, value.quoted)
            }
            _ if self.key.tier == Tier::Vague || self.syntax == Syntax::Loose => false,
            Look::Number => self.number(text, value),
            Look::Word => self.word(bytes, value.quoted) && (value.quoted || self.is_literal(text, value)),
            Look::Name => self.name(bytes, value.quoted) && (value.quoted || self.is_literal(text, value)),
            Look::Phrase => self.key.tier == Tier::Password && is_passphrase(bytes),
        }
    }

    /// Whether the value is taken as it is written, with no variables in reach.
    fn is_verbatim(self) -> bool {
        self.syntax == Syntax::Slot || self.syntax == Syntax::Setting && self.shouted
    }

    fn random(self, value: &[u8]) -> bool {
        let is_one_token = value.iter().all(|byte| is_name(*byte) || is_base64(*byte) || b"%~:|,".contains(byte));
        let is_uuid = value.len() == 36 && is_hex(value) && value[8] == b'-';
        let is_wallet = value.len() == 42 && value.has(0, "0x");
        match self.key.tier {
            Tier::Password => true,
            Tier::Token => is_one_token || !is_pattern(value),
            Tier::Vague => (is_one_token || self.mixed(value)) && !is_wallet,
            Tier::Faint => {
                let longest_piece = value.split(|byte| !is_alnum(*byte)).map(<[u8]>::len).max().unwrap_or(0);
                let is_path = value.contains(&b'/') && value.contains(&b'.') || value.contains(&b':') && !self.shouted;
                let is_noise = (longest_piece >= 12 || is_mixed_case(value))
                    && (value.split(|byte| b":,".contains(byte)).all(is_hex) || noise(value) * 5 >= value.len() * 2);
                is_one_token
                    && !is_wallet
                    && !is_path
                    && (is_noise && !is_uuid
                        || is_uuid
                            && (self.shouted && self.key.rule != "session" || self.key.rule == Key::SECRET_ID.rule))
            }
        }
    }

    fn mixed(self, value: &[u8]) -> bool {
        let has_digit = value.iter().any(|byte| is_digit(*byte));
        let is_noisy = noise(value) * 3 >= value.len();
        let is_plain = value.iter().all(|byte| is_token(*byte));
        // Without these it is a label, a message in another language or a list.
        let has_symbol = value.iter().any(|byte| b"!@#$%^&*+=~".contains(byte));
        let first = value.skip(0, 32, is_letter);
        let is_label =
            (!has_digit && noise(value) <= 1 || first > 4 && value.at(first) == b'|') && is_common(&value[..first]);
        let is_foreign = value.iter().filter(|byte| !byte.is_ascii()).count() * 2 > value.len();
        let is_constant = !value.iter().any(u8::is_ascii_lowercase) && value.contains(&b'_') && !is_noisy;
        const NAMED: Words = words!("tls cert certs creds credentials");
        if is_pattern(value)
            || self.key.rule == "secret" && !is_noisy && NAMED.any_in(value)
            || is_label
            || is_foreign
            || is_constant
            || !has_digit && !(value.is_ascii() && (is_noisy || has_symbol))
        {
            return false;
        }
        match (self.key.tier, self.syntax) {
            (Tier::Password, Syntax::Loose) => value.len() >= 6 && (is_noisy || has_digit && !NOUNS.any_in(value)),
            (Tier::Password, _) => value.len() >= 6 || has_digit && !value.contains(&b'-'),
            (Tier::Token, Syntax::Loose) => value.len() >= 12 && has_digit && is_noisy,
            (Tier::Token, _) => value.len() >= 6 && (has_digit || is_noisy),
            (_, Syntax::Loose) => value.len() >= 12 && has_digit && is_noisy && is_plain,
            _ if self.key.rule == "password" && has_digit && value.len() >= 7 && (has_symbol || self.shouted) => true,
            _ if self.key.rule == "password" && value.len() >= 12 && is_noisy && is_plain => true,
            _ => {
                value.len() >= 6
                    && has_digit
                    && (is_noisy && is_plain && is_mixed_case(value) || value.len() >= 10 && (is_plain || is_noisy))
            }
        }
    }

    fn number(self, text: &[u8], value: &Value) -> bool {
        let least = if self.key.tier == Tier::Password { 4 } else { 8 };
        let sign = text.before(text.back_blanks(value.range.start));
        let is_constant = self.in_code || self.shouted && self.syntax == Syntax::Assignment && sign == b'=';
        value.range.len() >= least && (value.quoted || !is_constant)
    }

    fn word(self, word: &[u8], quoted: bool) -> bool {
        let is_lower = word.iter().all(u8::is_ascii_lowercase);
        let least = match self.key.tier {
            Tier::Password if self.is_verbatim() => 4,
            Tier::Password => 6,
            _ => 8,
        };
        let is_name =
            !quoted && !self.shouted && ["pass", "pwd", "secret", "token", "key"].iter().any(|n| word.holds(n));
        let is_metavariable = !word.iter().any(u8::is_ascii_lowercase);
        word.len() >= least
            && (is_lower || self.is_verbatim() && word.is_ascii() && !is_metavariable)
            && !is_common(word)
            && !is_name
            && !NOUNS.has(word)
            && !word.has(0, "abcde")
            && word.iter().any(|byte| *byte != word[0])
    }

    fn name(self, name: &[u8], quoted: bool) -> bool {
        if name.len() < 8 || !name.is_ascii() || name.contains(&b'.') || !name.iter().any(u8::is_ascii_lowercase) {
            return false;
        }
        if self.syntax == Syntax::Setting && self.shouted {
            return true;
        }
        let is_kebab = name.contains(&b'-');
        // A `secret` is as often named as given.
        let least_words = if self.key.rule == "secret" { 4 } else { 2 };
        self.key.tier == Tier::Password
            && (quoted || is_kebab || self.syntax == Syntax::Slot)
            && split(name).count() >= least_words
            && !split(name).any(|word| NOUNS.has(word) || is_common(word))
    }

    /// Whether a bare word stands where a configuration has its value, not where code has a variable or prose a word.
    fn is_literal(self, text: &[u8], value: &Value) -> bool {
        let end = value.range.end;
        // Few variables are one word this long.
        let is_long = value.range.len() >= 10;
        match (self.syntax, text.at(end)) {
            _ if self.in_code => false,
            (Syntax::Slot, _) => true,
            (_, b',' | b')' | b'}' | b']') => is_long && self.key.tier == Tier::Password,
            (Syntax::Setting, _) => true,
            (_, b';') => is_long && self.shouted,
            _ => ends_line(text, end) || is_long && text.at(end) == b' ' && !is_prose(text, end + 1),
        }
    }

    /// Whether a name with a digit in it is a variable, as in `password = pw2;`.
    fn is_variable(self, text: &[u8], value: &Value) -> bool {
        let name = &text[value.range.clone()];
        let is_identifier = !is_digit(name[0]) && name.iter().all(|byte| is_alnum(*byte) || b"_.$".contains(byte));
        let is_punctuated =
            self.in_code || b",;)".contains(&text.at(value.range.end)) && self.syntax != Syntax::Setting;
        let has_parts = name.iter().any(|byte| b"_.".contains(byte)) && noise(name) * 4 < name.len();
        let has_one_number = noise(name) <= 2 && name.iter().filter(|byte| is_digit(**byte)).count() <= 2;
        let is_assigned = text.has_before(value.range.start, " = ");
        let names_credential = NOUNS.any_in(name) && has_one_number && (text.at(value.range.end) > b' ' || is_assigned);
        is_identifier
            && !self.is_verbatim()
            && (self.in_code
                || names_credential
                || is_punctuated && (name.len() < 7 || has_one_number)
                || has_parts && !self.shouted && (name.contains(&b'.') || has_one_number))
    }

    /// Whether text without quotes is a call, an index, a type or a sum.
    fn is_expression(self, text: &[u8], value: &Value) -> bool {
        let bytes = judged(&text[value.range.clone()]);
        if bytes.iter().all(|byte| is_token(*byte) || is_base64(*byte)) && bytes.len() >= 16 && !self.in_code {
            return b"([".contains(&text.at(value.range.end)) && !is_logged_line_end(text, value.range.end);
        }
        let name_end = bytes.skip(0, usize::MAX, |byte| is_name(byte) || byte == b'$');
        if name_end == bytes.len() {
            let is_member = |part: &[u8]| !is_digit(part.at(0)) && (part.len() < 4 || noise(part) * 3 < part.len());
            let mut parts = bytes.split(|byte| *byte == b'.');
            let is_path = parts.clone().all(is_member) || parts.next_back().is_some_and(|last| NOUNS.has(last));
            return bytes.contains(&b'.') && !self.is_verbatim() && is_path;
        }
        let has = |signs: &[u8]| bytes.iter().any(|byte| signs.contains(byte));
        let is_call = b"([<{".contains(&bytes[name_end])
            && (name_end > 3 && noise(&bytes[..name_end]) * 3 < name_end || has(b")]>}"));
        if self.is_verbatim() {
            return is_call;
        }
        let is_operator =
            ["::", "->", "=>", "?.", "||", "&&", "==", "++", "!(", "()", "[]"].iter().any(|op| bytes.holds(op));
        let is_bracketed = has(b"([{") && has(b")]}") || b"([{".contains(&bytes.before(bytes.len()));
        let is_punctuated =
            has(b"(){}[]<>,;|?\"'`") && (!is_mixed_case(bytes) || name_end < 3 || bytes.contains(&b'.'));
        let is_unary = name_end == 0 && b"&*!-+~/".contains(&bytes[0]) && noise(bytes) * 3 < bytes.len();
        self.in_code || is_call || is_operator || is_bracketed || is_punctuated || is_unary
    }
}

/// Whether a sentence or an expression goes on at `at`, rather than another field.
fn is_prose(text: &[u8], at: usize) -> bool {
    let end = text.skip(at, 40, is_name);
    !(end > at && b":=".contains(&text.at(end)) || is_line_end(text.at(at)) || text.at(at) == b'}')
}

/// A regular expression or a format, as in a schema or a validator.
fn is_pattern(value: &[u8]) -> bool {
    ["[a-z", "[0-9", "(?", "\\d", "\\w", "\\s", ".*", "[^", "</", "/>"].iter().any(|part| value.holds(part))
        && (noise(value) * 2 < value.len() || value.iter().filter(|byte| b"[]()\\".contains(byte)).count() > 2)
}

/// Several words that do not make a sentence.
pub(super) fn is_passphrase(value: &[u8]) -> bool {
    let mut words = value.split(|byte| *byte == b' ');
    let is_plain = |word: &[u8]| word.len() > 2 && word.iter().all(|byte| byte.is_ascii_lowercase() || is_digit(*byte));
    let count = words.clone().count();
    // The words of a wallet's recovery phrase are common ones, but there are twelve or more and none is short.
    let is_recovery_phrase = count >= 12 && !words.clone().any(|word| word == b"the" || word == b"and");
    count >= 3 && words.all(|word| is_plain(word) && (is_recovery_phrase || !is_common(word) && !NOUNS.has(word)))
}
