//! Credentials as string literals in code: in calls, tuples, lists and typed declarations.

use super::assignment::{Named, PAIR_REACH, claim, take, take_value};
use super::value::Value;
use super::verdict::{Claim, Syntax};
use crate::redact::bytes::{Bytes, is_name};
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
    let has_user = ["basicauth", "basic_auth", "digestauth", "credential", "credentials"];
    if has_user.iter().any(|ending| text.has_before(name.range.end, ending)) {
        return second_of_two(scan, at);
    }
    const SETTERS: Words = words!("set with");
    let own = &text[text.back(name.range.end, MAX_KEY_BYTES, |byte| is_name(byte) && byte != b'.')..name.range.end];
    let is_setter = split(own).next().is_some_and(|first| SETTERS.has(first)) && name.key.tier >= Tier::Token;
    quoted_only(scan, claim(text, name, if is_setter { Syntax::Assignment } else { Syntax::Loose }), at)
}

/// The password in `("user", "password")`.
fn second_of_two(scan: &mut Scan, at: usize) -> Option<()> {
    let user = Value::read(scan.text, at);
    let password = Value::read(scan.text, scan.text.skip_blanks(user.after() + 1));
    let is_pair = scan.text.at(user.after()) == b',' && password.quoted && scan.text.at(password.after()) == b')';
    is_pair.then(|| take_value(scan, Claim::new(Key::PASSWORD, Syntax::Assignment), &password))?
}

/// `["…", "…"]`, or `[Bearer …]` as Go prints a header.
pub(super) fn list(scan: &mut Scan, claim: Claim, first: usize) -> Option<()> {
    let text = scan.text;
    if claim.key.rule == "authorization" && text.before(first) == b'(' {
        return second_of_two(scan, first);
    }
    let is_header = matches!(claim.key.rule, "authorization" | "cookie");
    let (claim, mut at) = (Claim { syntax: Syntax::Loose, ..claim }, first);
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
