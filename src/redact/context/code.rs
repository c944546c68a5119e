//! Credentials as string literals in code: in calls, tuples, lists and typed declarations.

use std::ops::Range;

use super::assignment::{Named, PAIR_REACH, claim, take, take_value};
use super::layout::Line;
use super::value::Value;
use super::verdict::{Claim, Syntax};
use crate::redact::bytes::{Bytes, is_name, is_quote};
use crate::redact::keys::{Key, MAX_KEY_BYTES, Tier};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

pub(super) fn quoted_only(scan: &mut Scan, claim: Claim, after: usize) -> Option<()> {
    let at = scan.text.skip(after, 64, |byte| byte <= b' ');
    Value::read(scan.text, at).quoted.then(|| take(scan, claim, at))?
}

/// `setPassword("…")`, and `BasicAuth("user", "…")`.
pub(super) fn call(scan: &mut Scan, name: &Named, at: usize) -> Option<()> {
    let text = scan.text;
    let has_user = ["basicauth", "basic_auth", "digestauth", "credential", "credentials", ".auth", ".userpassword"];
    if has_user.iter().any(|ending| text.has_before(name.range.end, ending)) {
        // sbt puts a realm and a host first.
        return argument(scan, Key::PASSWORD, at, 1).or(argument(scan, Key::PASSWORD, at, 3));
    }
    const SETTERS: Words = words!("set with");
    let own = &text[text.back(name.range.end, MAX_KEY_BYTES, |byte| is_name(byte) && byte != b'.')..name.range.end];
    let is_setter = split(own).next().is_some_and(|first| SETTERS.has(first)) && name.key.tier >= Tier::Token;
    quoted_only(scan, claim(text, name, if is_setter { Syntax::Assignment } else { Syntax::Loose }), at)
}

/// `getByLabel("Password").fill("…")`: a browser test types into the field that it has just named.
pub(super) fn filled(scan: &mut Scan, claim: Claim, close: usize) -> Option<()> {
    const TYPING: Words = words!("fill type sendkeys send_keys setvalue");
    let text = scan.text;
    let method = text.skip(close, 3, |byte| b").".contains(&byte));
    let open = text.skip(method, 16, is_name);
    TYPING.has(&text[method..open]).then(|| quoted_only(scan, claim, open + 1))?
}

/// Functions that take a credential by position, and which argument it is, from 0.
#[rustfmt::skip]
const CALLS: [(&str, usize); 19] = [
    (".login(", 1), ("authentication(", 1), ("jwt.sign(", 1), ("jwt.verify(", 1), ("jwt.encode(", 1),
    ("jwt.decode(", 1), ("getconnection(", 2), ("pdo(", 2), ("mysqli(", 2), ("mysqli_connect(", 2), ("plainauth(", 2),
    ("createhmac(", 1), ("sequelize(", 2), ("dbi->connect(", 2), ("fernet(", 0), ("hmac.new(", 0),
    (".hmac256(", 0), ("hashsync(", 0), ("simple_bind_s(", 1),
];

pub(super) fn at_call(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let open = scan.text.skip(word.end - 1, 16, is_name) + 1;
    let (_, index) = CALLS.iter().find(|(name, _)| scan.text.has_before(open, name))?;
    argument(scan, Key::PASSWORD, open, *index)
}

/// Masks an argument of the list that starts at `at`, if it is a string and nothing more.
fn argument(scan: &mut Scan, key: Key, mut at: usize, mut index: usize) -> Option<()> {
    const MAX_DEPTH: usize = 3;
    let (text, end, mut depth) = (scan.text, at + 2 * PAIR_REACH, 0_usize);
    while index > 0 && at < end {
        match text.at(at) {
            b'(' | b'[' | b'{' if depth == MAX_DEPTH => return None,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => index -= 1,
            quote if is_quote(quote) => at = text.skip(at + 1, PAIR_REACH, |byte| byte != quote),
            _ => {}
        }
        at += 1;
    }
    let value = Value::read(text, text.skip(at, 64, |byte| byte <= b' '));
    (index == 0 && value.quoted && b",)".contains(&text.at(text.skip_blanks(value.after())))).then_some(())?;
    let settled = scan.settled.clone();
    let found = take_value(scan, Claim::new(key, Syntax::Assignment), &value);
    scan.settled = settled;
    found
}

/// `INSERT INTO users (name, password) VALUES ('…', '…')`
pub(super) fn inserted(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let is_columns = |byte| is_name(byte) || b", \"`".contains(&byte);
    b",)\"`".contains(&text.at(name.range.end)).then_some(())?;
    let end = text.skip(name.range.end, PAIR_REACH, is_columns);
    text.has(end, ") values").then_some(())?;
    let before = &text[text.back(name.range.start, PAIR_REACH, is_columns)..name.range.start];
    let row = text.skip(end + ") values".len(), 64, |byte| byte <= b' ');
    argument(scan, name.key, row + 1, before.iter().filter(|byte| **byte == b',').count())
}

/// A string after its type and length, as PHP and Go dump it: `string(8) "…"`, `s:8:"…"`, `(string) (len=8) "…"`.
/// Or after its address, as a debugger shows it.
pub(super) fn dumped(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let at = if text.has_before(at, "]=>") { Line::new(text, text.next_line(at)?).content } else { at };
    let label = ["string(", "s:", "(string) (len=", "0x"].iter().find(|label| text.has(at, label))?;
    let length = text.skip(at + label.len(), 16, |byte| byte.is_ascii_hexdigit());
    (length > at + label.len()).then(|| quoted_only(scan, claim, length + 1))?
}

/// `["…", "…"]`, or `[Bearer …]` as Go prints a header.
pub(super) fn list(scan: &mut Scan, claim: Claim, first: usize) -> Option<()> {
    let text = scan.text;
    if claim.key.rule == "authorization" && text.before(first) == b'(' {
        return argument(scan, Key::PASSWORD, first, 1);
    }
    let is_header = matches!(claim.key.rule, "authorization" | "cookie");
    // A parsed form holds each field as a list of one.
    let only = Value::read(text, first);
    let is_field = claim.key.tier == Tier::Password && only.quoted && text.at(only.after()) == b']';
    let (claim, mut at) = (if is_field { claim } else { Claim { syntax: Syntax::Loose, ..claim } }, first);
    loop {
        at = text.skip(at, PAIR_REACH, |byte| byte <= b' ' || byte == b',');
        let item = Value::read(text, at);
        if !item.quoted {
            let is_only_item =
                at == first && text.before(first) == b'[' && (is_header || text.at(item.after()) == b']');
            return is_only_item.then(|| take(scan, claim, at))?;
        }
        take(scan, claim, at);
        at = item.after();
    }
}

/// `password: str = "…"`: what was taken for the value is a type.
pub(super) fn typed(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let sign = text.skip(at, 40, |byte| is_name(byte) || b"&'[]<>|? ".contains(&byte));
    let is_type = text[at..sign].holds("str") && text.before(sign) == b' ' && text.has(sign, "= ");
    is_type.then(|| quoted_only(scan, Claim { syntax: Syntax::Assignment, ..claim }, sign + 1))?
}
