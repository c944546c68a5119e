//! Private keys that are written as their numbers: JSON Web Keys, .NET's XML, and what `openssl pkey -text` prints.

use std::ops::Range;

use super::key_block::RULE;
use super::layout::{Line, after_space};
use super::literal;
use super::value::Value;
use crate::redact::bytes::{Bytes, is_base64, is_letter, is_quote, is_token};
use crate::redact::hit::Form;
use crate::redact::look::{is_mixed_case, is_random};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, words};

/// Room for the other members of a 4096-bit key.
const KEY_REACH: usize = 6144;
/// A 128-bit key in base64.
const MIN_MEMBER_BYTES: usize = 22;
/// Without a `kty` nearby, a member is one of at least 240 bits.
const MIN_LONE_MEMBER_BYTES: usize = 40;
const PRIVATE_MEMBERS: Words = words!("d p q k dp dq qi inverseq");

/// `kty`, which only a JSON Web Key has, in any language's syntax.
pub(super) fn at_key_type(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    let sign = text.skip_blanks(word.end + usize::from(is_quote(text.at(word.end))));
    (word.start >= scan.web_keys_read && !is_token(text.before(word.start)) && b":=".contains(&text.at(sign)))
        .then_some(())?;
    let start = text.back(word.start, KEY_REACH, |byte| !b"{}".contains(&byte)).max(scan.web_keys_read);
    let end = text.skip(word.end, KEY_REACH, |byte| byte != b'}');
    scan.web_keys_read = end;
    for sign in memchr::memchr2_iter(b':', b'=', text.get(start..end)?).map(|at| start + at) {
        let name_end = text.back(sign, 8, |byte| byte == b' ' || is_quote(byte));
        let name = text.word_before(name_end);
        if PRIVATE_MEMBERS.has(name) && !is_token(text.before(name_end - name.len())) {
            member(scan, sign + 1 + usize::from(text.at(sign + 1) == b'>'), MIN_MEMBER_BYTES);
        }
    }
    if end == text.len() {
        scan.still_open(word.start);
    }
    Some(())
}

/// A member whose name is telling enough without the `kty`, which a part of a file may lack.
pub(super) fn at_member(scan: &mut Scan, name: Range<usize>) -> Option<()> {
    member(scan, name.end, MIN_LONE_MEMBER_BYTES)
}

fn member(scan: &mut Scan, at: usize, least: usize) -> Option<()> {
    let text = scan.text;
    let at = after_space(text, at);
    let value = Value::read(text, if text.at(at) == b'(' { after_space(text, at + 1) } else { at });
    let own = &text[value.range.clone()];
    (own.len() >= least
        && is_random(own)
        && is_mixed_case(own)
        && own.iter().all(|byte| is_token(*byte) || *byte == b'='))
    .then_some(())?;
    scan.found_as(value.whole(text), RULE, Form::Text);
    literal::further_pieces(scan, RULE, &value);
    Some(())
}

/// `<RSAKeyValue>`, and the private elements in it.
pub(super) fn at_xml_key(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let (text, mut at) = (scan.text, word.end);
    loop {
        let tag = after_space(text, at);
        let name = tag + 1..text.skip(tag + 1, 16, is_letter);
        (text.at(tag) == b'<' && text.at(name.end) == b'>').then_some(())?;
        let content = name.end + 1..text.skip(name.end + 1, KEY_REACH, is_base64);
        text.has(content.end, "</").then_some(())?;
        if PRIVATE_MEMBERS.has(&text[name.clone()]) && content.len() >= MIN_MEMBER_BYTES {
            scan.found_as(content.clone(), RULE, Form::Text);
        }
        at = content.end + name.len() + "</>".len();
    }
}

/// `privateExponent:` and its like, and the rows of hexadecimal bytes below.
pub(super) fn at_number(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    let (mut line, mut form) = (Line::around(text, word.start).filter(|line| line.content == word.start)?, Form::Text);
    loop {
        let Some(next) = line.next(text) else {
            scan.still_open(word.start);
            return None;
        };
        line = next;
        let end = text.skip(line.content, 64, |byte| byte.is_ascii_hexdigit() || byte == b':');
        // A row that starts with two figures may have been taken for a line of grep's.
        let row =
            text.back(line.content, line.content - line.start, |byte| byte.is_ascii_hexdigit() || byte == b':')..end;
        (text.at(end) < b' ' && (row.len() == 2 || text.at(row.start + 2) == b':')).then_some(())?;
        scan.found_as(row, RULE, std::mem::replace(&mut form, Form::Continued));
    }
}
