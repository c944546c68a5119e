//! HTTP's credentials: `Authorization` and cookies.

use std::ops::Range;

use super::claim::{Claim, Syntax};
use super::value::Value;
use super::verdict::{holds, take_value};
use crate::redact::bytes::{Bytes, is_alnum, is_base64, is_name, is_quote, is_token};
use crate::redact::formats::starts_word;
use crate::redact::keys::{Key, Noun, Tier, classify};
use crate::redact::known::decode_base64;
use crate::redact::scan::Scan;
use crate::redact::words::{Words, words};

const SCHEMES: Words = words!("bearer basic token apikey api-key key bot negotiate ntlm ssws oauth dpop splunk");
/// Headers with more parameters than this are not real.
const MAX_PARAMETERS: usize = 12;

/// The value of an `Authorization` header. The scheme stays.
pub(super) fn authorization(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let whole = Value::read(text, at);
    let scheme = whole.range.start..text.skip(whole.range.start, 32, is_token);
    let at = text.skip_blanks(scheme.end);
    let sign = text.skip(at, 32, is_token);
    let has_parameters =
        text.at(sign) == b'=' && is_alnum(text.at(sign + 1 + usize::from(is_quote(text.at(sign + 1)))));
    let is_secret = |range: &Range<usize>| holds(text, claim, &Value::exactly(range.clone()));
    if text.at(scheme.end) != b' ' || scheme.is_empty() || !text.has(scheme.start, "AWS") && is_secret(&scheme) {
        return take_value(scan, claim, &whole);
    }
    if has_parameters {
        return parameters(scan, at);
    }
    if is_quote(text.at(at)) {
        return None;
    }
    let is_known = SCHEMES.has(&text[scheme]) && claim.syntax != Syntax::Loose;
    let key = Key { tier: if is_known { Tier::Token } else { Tier::Vague }, ..claim.key };
    let value = Value::read(text, at);
    if is_basic(&text[value.range.clone()]) {
        scan.found(value.whole(text), key.noun);
        return Some(());
    }
    take_value(scan, Claim::new(key, if is_known { Syntax::Assignment } else { Syntax::Loose }), &value)
}

/// `auth: "user:password"`, `--creds user:password`, and Neo4j's `neo4j/password`.
pub(super) fn after_user(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let whole = Value::read(text, at);
    let user = whole.range.start..text.skip(whole.range.start, 16, is_token);
    let has_user = text.at(user.end) == b':' && !text.has(user.end, "://") || text.has(user.start, "neo4j/");
    let password = Value::exactly(user.end + 1..whole.range.end);
    let is_short = (1..15).contains(&user.len()) && (1..64).contains(&password.range.len());
    (has_user && is_short && !text[password.range.clone()].contains(&b':')).then_some(())?;
    let is_literal =
        (whole.quoted || claim.is_shouted()) && claim.syntax != Syntax::Loose || claim.syntax == Syntax::Slot;
    is_literal.then(|| {
        take_value(scan, Claim::new(Key::possible(Tier::Token, Noun::Password), Syntax::Assignment), &password)
    })?
}

/// `Digest`, `OAuth` and AWS's scheme hold a secret among parameters that are none.
fn parameters(scan: &mut Scan, mut at: usize) -> Option<()> {
    const SECRET: Words = words!("signature response mac sig token oauth_signature oauth_token");
    let text = scan.text;
    for _ in 0..MAX_PARAMETERS {
        let sign = text.skip(at, 32, is_token);
        (text.at(sign) == b'=').then_some(())?;
        let value = Value::read(text, sign + 1);
        if SECRET.has(&text[at..sign]) {
            take_value(scan, Claim::new(Key::AUTHORIZATION, Syntax::Slot), &value);
        }
        let end = if value.quoted { value.after() } else { text.skip(sign, 256, |byte| byte > b' ' && byte != b',') };
        at = text.skip(end, 8, |byte| byte == b' ' || byte == b',');
    }
    None
}

/// Whether `value` is `user:password` in base64.
fn is_basic(value: &[u8]) -> bool {
    let is_pair = |decoded: Vec<u8>| {
        decoded.iter().all(u8::is_ascii_graphic) && decoded.iter().skip(1).rev().skip(1).any(|byte| *byte == b':')
    };
    value.len() >= 8
        && value.len().is_multiple_of(4)
        && value.iter().all(|b| is_base64(*b))
        && is_pair(decode_base64(value))
}

/// `Bearer …` or `Basic …` with no header's name before it.
pub(super) fn at_scheme(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    (starts_word(text, word.start) && is_alnum(text.at(word.end))).then_some(())?;
    let value = Value::read(text, word.end);
    if text.has(word.start, "basic") {
        return is_basic(&text[value.range.clone()]).then(|| scan.found(value.whole(text), Noun::Authorization));
    }
    take_value(scan, Claim::new(Key::AUTHORIZATION, Syntax::Loose), &value)
}

/// `name=value; name=value`. Attributes, and preferences such as `theme=dark`, stay.
pub(super) fn cookies(scan: &mut Scan, at: usize) -> Option<()> {
    const ATTRIBUTES: Words = words!("path domain expires max-age samesite priority version comment");
    let text = scan.text;
    let mut at = at + usize::from(text.at(at) == b'b' && is_quote(text.at(at + 1)));
    at += usize::from(is_quote(text.at(at)));
    let mut found = None;
    loop {
        let sign = text.skip(at, 96, is_name);
        if sign == at
            || text.at(sign) != b'='
            || text.at(sign + 1) == b'='
            || found.is_none() && text.at(sign + 1) <= b' '
        {
            return found;
        }
        let is_quoted = text.at(sign + 1) == b'"' && is_alnum(text.at(sign + 2));
        let start = sign + 1 + usize::from(is_quoted);
        let end = text.skip(start, usize::MAX, |byte| byte > b' ' && !b";,\"'`\\<]})".contains(&byte));
        let name = &text[at..sign];
        let is_session = name.holds("sess") || name.holds("sid") || classify(name).is_some();
        let key = Key { tier: if is_session { Tier::Token } else { Tier::Vague }, ..Key::COOKIE };
        if !ATTRIBUTES.has(name) && (is_session || end - start >= 12) {
            take_value(scan, Claim::new(key, Syntax::Slot), &Value::exactly(start..end));
        }
        scan.settled = scan.settled.start.min(at)..end;
        found = Some(());
        let end = end + usize::from(is_quoted);
        if text.at(end) != b';' {
            return found;
        }
        at = text.skip_blanks(end + 1);
    }
}
