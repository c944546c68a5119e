//! What the fields around a value say of it. `password: "Blue Heron"` is a credential beside `host: db.lan`, and a
//! label beside `title: "Sign in"`.

use super::layout::ends_line;
use super::value::Value;
use crate::redact::bytes::{Bytes, is_digit, is_letter, is_name, is_quote};
use crate::redact::keys::{classify, is_fact};
use crate::redact::look::{has_digit, is_hex, is_keyword, names_credential};
use crate::redact::words::{Words, split, words};

/// How far a neighbour's sign may be from the value, on either side.
const REACH: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    /// A user or a host, given as a literal.
    Login,
    /// A position or a probability: the token is a piece of text.
    Lexer,
    /// Labels and sentences, as in a file of translations.
    Wording,
    /// Hexadecimal values of the same length under names that are no credential's, as in a list of checksums.
    Hashes,
    Unknown,
}

pub(super) fn around(text: &[u8], value: &Value) -> Company {
    const LEXER: Words = words!("position offset logprob lemma pos lexeme column col span score freq frequency");
    /// One sentence may be an application's title.
    const MIN_SENTENCES: usize = 2;
    let before = value.range.start.saturating_sub(REACH)..value.range.start.saturating_sub(" => '".len());
    let after = value.after()..text.len().min(value.after() + REACH);
    let mut sentences = 0;
    for sign in before.chain(after).filter(|&at| b":=".contains(&text[at])) {
        let name_end = text.back(sign, 24, |byte| byte == b' ' || is_quote(byte));
        let Some(name) = split(text.word_before(name_end)).last() else { continue };
        let other = Value::read(text, text.skip_blanks(text.skip(sign + 1, 1, |byte| byte == b'>')));
        let own = &text[other.range.clone()];
        if other.range.start == value.range.start || own.is_empty() {
            continue;
        }
        if is_login(text, name, text[sign], &other) {
            return Company::Login;
        }
        if LEXER.has(name) && (is_digit(own[0]) || own[0] == b'-') {
            return Company::Lexer;
        }
        let whole_name = &text[text.back(name_end, 48, is_name)..name_end];
        if own.len() == value.range.len()
            && is_hex(own)
            && classify(whole_name).is_none()
            && !is_fact(whole_name)
            && !names_credential(whole_name)
        {
            return Company::Hashes;
        }
        sentences += usize::from(other.quoted && (own.contains(&b' ') || !own.is_ascii()));
    }
    if sentences >= MIN_SENTENCES { Company::Wording } else { Company::Unknown }
}

fn is_login(text: &[u8], name: &[u8], sign: u8, value: &Value) -> bool {
    const ACCOUNTS: Words = words!("user username login email account uid identity ssid");
    const PLACES: Words = words!("host hostname server database dbname port address addr ipaddr");
    let own = &text[value.range.clone()];
    // Labels start with a capital, and routes and selectors with a symbol.
    let is_plain = (own[0].is_ascii_lowercase() || is_digit(own[0]))
        && own.iter().all(|byte| is_letter(*byte) || is_digit(*byte) || b"@._-:".contains(byte))
        && !is_keyword(own)
        && !names_credential(own)
        && !own.holds(str::from_utf8(name).unwrap_or_default());
    // After `=` a bare word may be a variable.
    let is_literal = value.quoted
        || ends_line(text, value.after())
            && (sign == b':' || has_digit(own) || own.contains(&b'@') || own == b"localhost");
    (ACCOUNTS.has(name) || PLACES.has(name)) && is_literal && (is_plain || own == b"localhost")
}
