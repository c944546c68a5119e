//! Passwords in addresses: URLs, DSNs and `.pgpass`.

use std::ops::Range;

use super::claim::{Claim, Syntax};
use super::layout::{ends_line, starts_line};
use super::value::Value;
use super::verdict::take_value;
use crate::redact::bytes::{Bytes, is_alnum, is_digit, is_name, is_token};
use crate::redact::keys::{Key, Noun, Tier};
use crate::redact::look::{Look, is_common, look};
use crate::redact::reason::{Doubt, Evidence, Ground, Verdict};
use crate::redact::scan::Scan;
use crate::redact::words::split;

/// Room for a cloud's session token as the password.
const MAX_USERINFO_BYTES: usize = 2048;
const MAX_FIELD_BYTES: usize = 256;

fn is_unbroken(byte: u8) -> bool {
    byte > b' ' && !b"\"'`<>\\".contains(&byte)
}

/// Nothing but a password stands there, so any word that is no placeholder is one.
fn password(scan: &mut Scan, range: Range<usize>) -> Option<()> {
    let value = &scan.text[range.clone()];
    let verdict = match look(value) {
        Err(doubt) => Verdict::Leave(doubt),
        Ok(Look::Word | Look::Name) => {
            let is_name = ["pass", "pwd", "secret", "token", "key"].iter().any(|noun| value.holds(noun));
            let is_long_word = value.len() > 12 && value.iter().all(u8::is_ascii_lowercase);
            let is_metavariable = value.len() <= 3 || value.is_ascii() && !value.iter().any(u8::is_ascii_lowercase);
            match () {
                () if is_metavariable || is_name && !is_long_word && split(value).count() <= 2 => {
                    Verdict::Leave(Doubt::Placeholder)
                }
                () => Verdict::mask_if(!is_common(value), Evidence::Place, Doubt::CommonWord),
            }
        }
        Ok(_) => Verdict::Mask(Evidence::Place),
    };
    scan.judged(range, Noun::Password, verdict, Ground::Slot).then_some(())
}

/// `://user:password@host`, or a token in the user's place.
pub(super) fn at_scheme(scan: &mut Scan, start: usize) -> Option<()> {
    let text = scan.text;
    let user_end = text.skip(start, MAX_FIELD_BYTES, |byte| is_unbroken(byte) && !b":/?#,[".contains(&byte));
    if text.at(user_end) != b':' {
        let user = start..start + text[start..user_end].iter().position(|byte| *byte == b'@')?;
        return token_as_user(scan, user);
    }
    let port_end = text.skip(user_end + 1, 5, is_digit);
    if let Some(sign) = text[start..user_end].iter().position(|byte| *byte == b'@').filter(|_| port_end > user_end + 1)
    {
        token_as_user(scan, start..start + sign);
    }
    if port_end > user_end + 1 && b"/?#,;".contains(&text.at(port_end)) {
        return None;
    }
    // People leave `@`, `/` and `#` unescaped, so the host follows the last `@` before the path.
    let (mut at, mut sign) = (user_end + 1, None);
    while at < user_end + MAX_USERINFO_BYTES && is_unbroken(text.at(at)) && !text.has(at, "://") {
        match text.at(at) {
            b'@' => sign = Some(at),
            b'/' if sign.is_some_and(|sign| is_chance(&text[sign + 1..at])) => {}
            b'/' | b'?' | b',' if sign.is_some() => break,
            _ => {}
        }
        at += 1;
    }
    let sign = sign?;
    scan.settled = start..sign;
    let found = password(scan, user_end + 1..sign);
    if found.is_none() || text.has(user_end, ":x-oauth") {
        token_as_user(scan, start..user_end);
    }
    scan.settled = start..sign;
    found
}

/// Whether what stands between a `@` and a `/` is no host, but more of the password.
fn is_chance(host: &[u8]) -> bool {
    let is_named = host.contains(&b'.') || host.contains(&b':') || host.at(0) == b'[' || host.at(0) == b'$';
    !is_named && host.iter().any(|byte| !byte.is_ascii_lowercase() && !b"-_".contains(byte))
}

fn token_as_user(scan: &mut Scan, range: Range<usize>) -> Option<()> {
    take_value(scan, Claim::new(Key::possible(Tier::Faint, Noun::Token), Syntax::Slot), &Value::exactly(range))
}

/// Go's `user:password@tcp(host)` and Oracle's `user/password@host`.
pub(super) fn at_dsn(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    if text.at(word.start) == b'@' {
        let start = text.back(word.start, MAX_FIELD_BYTES, is_unbroken);
        // What a grep or an assignment puts in front has colons too.
        let is_after_user = |at: &usize| {
            let user = &text[text.back(*at, 64, is_name)..*at];
            text.at(*at) == b':' && !user.iter().all(|byte| is_digit(*byte)) && text.at(at + 1) != b'/'
        };
        // And so may the password, which follows the first colon after a plain name.
        let is_plain = |at: &usize| !b"./".contains(&text.before(text.back(*at, 64, is_token)));
        let mut colons = (start..word.start).filter(is_after_user);
        let colon = colons.clone().find(is_plain).or(colons.next_back())?;
        return password(scan, colon + 1..word.start);
    }
    let user = if text.has(word.end, "-s ") { word.end + 3 } else { word.end };
    let slash = text.skip(user, 64, is_name);
    let end = text.skip(slash, MAX_FIELD_BYTES, |byte| is_unbroken(byte) && byte != b'@');
    (slash > user && text.at(slash) == b'/').then(|| password(scan, slash + 1..end))?
}

/// `host:port:database:user:password`
pub(super) fn at_pgpass_port(scan: &mut Scan, port: Range<usize>) -> Option<()> {
    let text = scan.text;
    (is_alnum(text.before(port.start)) || text.before(port.start) == b'*').then_some(())?;
    let head = &text[text.back(port.start, 64, |byte| byte > b' ')..port.end];
    (!head.holds("arn:")).then_some(())?;
    let field = |at: usize| {
        let end = text.skip(at, 64, |byte| is_name(byte) || byte == b'*' || byte == b'@');
        (end > at && text.at(end) == b':' && !is_digit(text.at(at))).then_some(end + 1)
    };
    let start = field(field(port.end)?)?;
    let end = text.skip(start, MAX_FIELD_BYTES, |byte| byte > b' ' && byte != b'"' && byte != b'\'');
    // In the file itself the password runs to the end of the line, spaces and all.
    let rest = text.skip(end, MAX_FIELD_BYTES, |byte| is_alnum(byte) || byte == b' ');
    let end = if text.at(rest) < b' ' && starts_line(text, port.end - head.len()) {
        text.back_blanks(rest).max(end)
    } else {
        end
    };
    (ends_line(text, end) || text.at(end) == b'\'').then(|| password(scan, start..end))?
}
