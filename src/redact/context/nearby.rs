//! A string that can only be a secret, in a statement that names one: `secret = decode(bytes("…"))`, `key !== "…"`.
//!
//! No syntax joins the two here, so the string has to speak for itself.

use std::ops::Range;

use super::PAIR_REACH;
use super::claim::{Claim, Syntax};
use super::layout::{Line, after_space};
use super::name::Named;
use super::value::Value;
use super::verdict::take_value;
use crate::redact::bytes::{Bytes, is_ahead, is_alnum, is_base64, is_digit, is_line_end, is_name, is_quote, is_token};
use crate::redact::keys::{Key, Noun, Tier, is_fact, is_plural};
use crate::redact::look::{has_number, is_hex, is_mixed_case, is_random, is_very_noisy, names_credential};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

const MIN_TOKEN_BYTES: usize = 16;
/// Shorter hexadecimal strings are mostly ids.
const MIN_HEX_BYTES: usize = 32;
const MIN_PASSWORD_BYTES: usize = 8;

pub(super) fn in_statement(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    // All the strings in the brackets after a plural are candidates.
    let is_many = is_plural(&text[name.range.clone()]) && name.key.noun != Noun::Cookie;
    (is_many
        || name.key.tier > Tier::Faint && name.key.certain
        || name.key.tier == Tier::Faint && is_header(&text[name.range.clone()]))
    .then_some(())?;
    (name.range.start >= scan.statements_read).then_some(())?;
    let is_quoted = is_quote(text.at(name.range.end)) && is_quote(text.before(name.range.start));
    // In a sentence, what follows is about the credential: `token refreshed for "…"`.
    let next = text.skip_blanks(name.range.end + usize::from(is_quoted));
    (!is_alnum(text.at(next)) && !is_quote(text.at(next))).then_some(())?;
    let reach = if is_many { 4 * PAIR_REACH } else { PAIR_REACH };
    is_ahead(text, name.range.end, next - name.range.end + reach, *b"\"'`").then_some(())?;
    let mut found = first_argument(text, name).and_then(|value| judge(scan, name, &value));
    let (mut at, mut open) = (next, Vec::new());
    // A name in a string is an argument itself, and the statement goes on after its call.
    let mut outer = usize::from(is_quoted || text.before(name.range.start) == b'(');
    while at < text.len().min(next + reach) {
        match text[at] {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' if open.pop().is_none() => {
                outer = if outer > 0 && text[at] != b'}' { outer - 1 } else { break }
            }
            b';' if open.is_empty() || !is_many => break,
            // A type's parameters, or a name before its value.
            b',' if is_many && open.is_empty() && (at == next || text[next..at].contains(&b'<')) => {}
            b',' if open.is_empty() && (outer == 0 || !is_argument(text, name)) => break,
            b'\n' | b'\r' => {
                let next = after_space(text, at);
                let goes_on = !open.is_empty() && (is_many || text[open[0]] != b'{')
                    || is_many && text.at(next) == b'{' && text.before(text.back_blanks(at)) == b'>'
                    || b"|?=".contains(&text.before(text.back_blanks(at)))
                    || b".?|".contains(&text.at(next));
                at = if goes_on && next > at { next } else { break };
                continue;
            }
            quote if is_quote(quote) => {
                let value = Value::read(text, at);
                let is_member = || is_many && !open.is_empty() && !is_fact(label_before(text, at));
                if value.quoted
                    && (is_operand(text, at, open.last().copied()) || is_member())
                    && !text.has(value.after(), ":")
                {
                    found = judge(scan, name, &value).or(found);
                }
                at = if value.quoted { value.range.end } else { at };
            }
            _ => {}
        }
        at += 1;
    }
    scan.statements_read = if open.is_empty() { next } else { open[0] };
    found
}

/// `X-Cron-Key`
fn is_header(name: &[u8]) -> bool {
    name.has(0, "x-")
}

fn is_argument(text: &[u8], name: &Named) -> bool {
    let before = text.back(name.range.start, 64, |byte| is_name(byte) || b" =:\"',".contains(&byte));
    text.before(before) == b'('
}

/// The string before the name in `setValue("…", forHTTPHeaderField: "X-Api-Key")`.
fn first_argument(text: &[u8], name: &Named) -> Option<Value> {
    text.has_before(name.range.start, "Field: \"").then_some(())?;
    let open = text.back(name.range.start, PAIR_REACH, |byte| byte != b'(' && !is_line_end(byte));
    Some(Value::read(text, open)).filter(|value| value.quoted)
}

/// Whether the string at `at` is an argument, an operand or a default, and not some other field's value.
fn is_operand(text: &[u8], at: usize, open: Option<usize>) -> bool {
    const LABELS: Words = words!("default value inner var string");
    let start = text.back(at, 2, |byte| b"br@".contains(&byte));
    let before = match Line::around(text, start).filter(|line| line.content == start) {
        Some(_) => return true,
        None => text.back_blanks(start),
    };
    let callee = |open: usize| -> Range<usize> { text.back(open, 48, |byte| is_name(byte) && byte != b'.')..open };
    // `findById("…")` and `assertHash("…")` say what they take.
    if open.is_some_and(|open| is_about(&text[callee(open)])) {
        return false;
    }
    match text.before(before) {
        b'(' | b',' | b'[' | b'{' | b'|' | b'?' => true,
        b'=' if b"=!".contains(&text.before(before - 1)) => true,
        b'=' | b':' => split(label_before(text, at)).last().is_some_and(|last| LABELS.has(last)),
        _ => false,
    }
}

/// The name in `name: "…"` or `name = "…"`, if the string at `at` has one.
fn label_before(text: &[u8], at: usize) -> &[u8] {
    let sign = text.back(at, 32, |byte| b" >".contains(&byte));
    let end = text.back(sign.saturating_sub(1), 2, |byte| byte == b' ' || is_quote(byte));
    if b":=".contains(&text.before(sign)) { &text[text.back(end, 32, is_token)..end] } else { b"" }
}

fn is_about(callee: &[u8]) -> bool {
    const OTHERS: Words = words!("id ids find lookup address pubkey public digest checksum version arn parse");
    OTHERS.any_in(callee) || callee.holds("by") && is_fact(callee)
}

fn judge(scan: &mut Scan, name: &Named, value: &Value) -> Option<()> {
    let own = &scan.text[value.range.clone()];
    let is_encoded = own.iter().all(|byte| is_token(*byte) || is_base64(*byte) || *byte == b'~');
    let is_token = own.len() >= MIN_TOKEN_BYTES && is_encoded && is_mixed_case(own) && is_very_noisy(own)
        || own.len() >= MIN_HEX_BYTES
            && is_hex(own)
            && !own.contains(&b'-')
            && is_random(own)
            && (name.key.tier > Tier::Vague || is_plural(&scan.text[name.range.clone()]) && name.key.noun != Noun::Key);
    // A word with a number at its end, and no word that code would have.
    let ends_in_number = is_digit(own.before(own.back(own.len(), 2, |byte| byte.is_ascii_punctuation())));
    let is_password = (name.key.tier == Tier::Password || name.key.noun == Noun::Credential)
        && own.len() >= MIN_PASSWORD_BYTES
        && has_number(own)
        && ends_in_number
        && !own.iter().any(|byte| b" /=%{".contains(byte))
        && own.iter().any(u8::is_ascii_lowercase)
        && !names_credential(own);
    let key = Key { tier: if is_password { Tier::Password } else { Tier::Token }, ..name.key };
    (is_token || is_password).then(|| take_value(scan, Claim::new(key, Syntax::Loose), value))?
}
