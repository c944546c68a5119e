//! Credentials that a function takes by position, in code and in stack traces.

use std::ops::Range;

use super::claim::{Claim, Syntax};
use super::layout::after_space;
use super::name::Named;
use super::value::Value;
use super::verdict::take_value;
use super::{PAIR_REACH, literal};
use crate::redact::bytes::{Bytes, is_name, is_quote};
use crate::redact::keys::{Key, MAX_KEY_BYTES, Tier};
use crate::redact::look::{has_number, has_symbol, is_mixed_case, is_random};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

/// `setPassword("…")`, and `BasicAuth("user", "…")`.
pub(super) fn named(scan: &mut Scan, name: &Named, at: usize) -> Option<()> {
    let text = scan.text;
    let has_user = ["basicauth", "basic_auth", "digestauth", "credential", "credentials", ".auth", ".userpassword"];
    if has_user.iter().any(|ending| text.has_before(name.range.end, ending)) {
        // sbt puts a realm and a host first.
        return scan.aside(|scan| argument(scan, Key::PASSWORD, at, 1).or(argument(scan, Key::PASSWORD, at, 3)));
    }
    const SETTERS: Words = words!("set with");
    let own = &text[text.back(name.range.end, MAX_KEY_BYTES, |byte| is_name(byte) && byte != b'.')..name.range.end];
    let is_setter = split(own).next().is_some_and(|first| SETTERS.has(first)) && name.key.tier >= Tier::Token;
    literal::only(scan, name.claim(text, if is_setter { Syntax::Assignment } else { Syntax::Loose }), at)
}

/// Functions that take a credential by position, and which argument it is, from 0.
#[rustfmt::skip]
const CALLS: &[(&str, usize)] = &[
    (".login(", 1), ("authentication(", 1), ("jwt.sign(", 1), ("jwt.verify(", 1), ("jwt.encode(", 1),
    ("jwt.decode(", 1), ("getconnection(", 2), ("pdo(", 2), ("mysqli(", 2), ("mysqli_connect(", 2), ("plainauth(", 2),
    ("createhmac(", 1), ("sequelize(", 2), ("dbi->connect(", 2), ("fernet(", 0), ("hmac.new(", 0),
    (".hmac256(", 0), ("hashsync(", 0), ("simple_bind_s(", 1), ("pdo->__construct(", 2),
    ("mysqli->__construct(", 2), ("mysql_connect(", 2), ("ldap_bind(", 2), ("ftp_login(", 2), ("imap_open(", 2),
    ("wifi.begin(", 1), ("cookieparser(", 0), ("_superuser(", 2), (".create_user(", 2), ("store.load(", 1),
    ("x509certificate2(", 1), ("credential]::new(", 1),
];

/// Other functions whose names have one of these may take a password after a host or a user.
const CONNECTING: [&str; 14] =
    ["conn", "login", "auth", "bind", "client", "sql", "db", "smtp", "mail", "ftp", "ldap", "redis", "amqp", "ssh"];

pub(super) fn at_call(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    let open = text.skip(word.end - 1, 16, is_name) + 1;
    (text.before(open) == b'(').then_some(())?;
    if let Some((_, index)) = CALLS.iter().find(|(name, _)| text.has_before(open, name)) {
        return argument(scan, Key::PASSWORD, open, *index);
    }
    let callee = &text[text.back(open - 1, 64, |byte| is_name(byte) || b">:\\".contains(&byte))..open];
    CONNECTING.iter().any(|stem| callee.holds(stem)).then_some(())?;
    for value in arguments(text, open).skip(1).filter_map(|at| string_at(text, at)) {
        let own = &text[value.range.clone()];
        // Hosts, users, databases and regions are in lower case.
        let is_address = own.contains(&b'.') && own.contains(&b'@')
            || own.contains(&b'=') && !own.ends_with(b"=")
            || own.contains(&b'/');
        if has_number(own) && (is_mixed_case(own) || has_symbol(own)) && !is_address
            || is_random(own) && !own.contains(&b'.') && !own.contains(&b'-')
        {
            take_value(scan, Claim::new(Key::PASSWORD, Syntax::Loose), &value);
        }
    }
    Some(())
}

/// Where each argument starts in the list that starts at `from`. After them comes the place of the closing bracket.
pub(super) fn arguments(text: &[u8], from: usize) -> impl Iterator<Item = usize> {
    const MAX_DEPTH: usize = 3;
    let next = move |start: &usize| {
        let (mut at, mut depth) = (*start, 0_usize);
        while at < text.len().min(from + 4 * PAIR_REACH) {
            match text[at] {
                b'(' | b'[' | b'{' if depth == MAX_DEPTH => return None,
                b'(' | b'[' | b'{' => depth += 1,
                b')' if depth == 0 => return (at > *start).then_some(at),
                b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
                b',' if depth == 0 => return Some(after_space(text, at + 1)),
                quote if is_quote(quote) => at = Value::read(text, at).range.end.max(at),
                _ => {}
            }
            at += 1;
        }
        None
    };
    std::iter::successors(Some(after_space(text, from)), next)
}

/// The argument at `at`, if it is a string and nothing more, or only converted as by `.toCharArray()`.
pub(super) fn string_at(text: &[u8], at: usize) -> Option<Value> {
    Some(Value::read(text, at)).filter(|value| {
        value.quoted && (b",)".contains(&text.at(after_space(text, value.after()))) || text.has(value.after(), ".to"))
    })
}

/// Masks one argument of the list that starts at `at`.
pub(super) fn argument(scan: &mut Scan, key: Key, at: usize, index: usize) -> Option<()> {
    let value = string_at(scan.text, arguments(scan.text, at).nth(index)?)?;
    take_value(scan, Claim::new(key, Syntax::Assignment), &value)
}
