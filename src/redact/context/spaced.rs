//! A credential's name with no sign after it.

use super::assignment::{Named, PAIR_REACH, claim, take, take_value};
use super::code::typed;
use super::layout::{ends_line, starts_line};
use super::nested::{below, element};
use super::value::Value;
use super::verdict::{Claim, Syntax};
use crate::redact::bytes::{Bytes, is_blank, is_digit, is_letter, is_line_end, is_name, is_quote};
use crate::redact::keys::{Key, Tier};
use crate::redact::look::{is_common, is_random};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, words};

/// How far back the start of a request's path is looked for.
const PATH_REACH: usize = 200;

/// Only white space follows the name: a flag, a directive, SQL, a table's row or a sentence.
pub(super) fn spaced(scan: &mut Scan, name: &Named, at: usize, is_flag: bool) -> Option<()> {
    const DIRECTIVES: Words = words!("env setenv set define param");
    let (text, start) = (scan.text, name.range.start);
    if text.before(start) == b'<' || text.has_before(start, "<wsse:") {
        let content = text.skip(at, PAIR_REACH, |byte| byte != b'>' && byte != b'<');
        (text.at(content) == b'>').then_some(())?;
        return if text.has(at, "value=") {
            take(scan, claim(text, name, Syntax::Assignment), at + "value=".len())
        } else {
            element(scan, name, content + 1)
        };
    }
    // `gh secret set NAME --body …`, `--name NAME --value …`
    if let Some(flag) = ["--value ", "--body "].iter().find(|flag| text.has(at, flag)) {
        return take(scan, claim(text, name, Syntax::Slot), at + flag.len());
    }
    // The Windows registry and a mail server's login name the kind of value first.
    if let Some(kind) = ["REG_SZ ", "PLAIN "].iter().find(|kind| text.from(at).starts_with(kind.as_bytes())) {
        let value = Value::read(text, text.skip_blanks(at + kind.len()));
        return take_value(scan, claim(text, name, Syntax::Slot), &value);
    }
    if let Some(password) = in_protocol(text, name, at) {
        return take_value(scan, Claim::new(Key::PASSWORD, Syntax::Assignment), &password);
    }
    if ends_request(text, start, at) || !is_flag && is_version_or_time(text, at) {
        return None;
    }
    // A router's configuration numbers the kind of encoding first.
    let at =
        if is_digit(text.at(at)) && text.at(at + 1) == b' ' && name.key.tier == Tier::Password { at + 2 } else { at };
    // Another option or attribute follows.
    let next_end = text.skip(at, 32, is_name);
    if text.at(at) == b'-' && text.at(at + 1) != b' '
        || text.at(next_end) == b'='
            && (is_quote(text.at(next_end + 1))
                || text.at(next_end + 1) == b'{'
                || (!is_flag || text.has(at, "id=")) && is_letter(text.at(next_end + 1)))
    {
        return None;
    }
    const LINKS: Words = words!("is to was provided given used generated");
    let link = if text.has(at, "is set to ") { at + "is ".len() } else { at };
    let link = if text.has(link, "set to ") { link + "set ".len() } else { link };
    let word_end = text.skip(link, 10, is_letter) + usize::from(text.has(at, "- "));
    if LINKS.has(&text[link..word_end]) && !is_name(text.at(word_end)) || text.has(at, "- ") {
        let at = text.skip(word_end, 8, |byte| is_blank(byte) || byte == b':');
        let claim = claim(text, name, Syntax::Loose);
        if is_line_end(text.at(at)) {
            return below(scan, name, claim);
        }
        return take(scan, claim, at).or_else(|| end_of_sentence(scan, claim, at));
    }
    if text.has(at, "for ") || text.has(at, "of ") {
        return end_of_sentence(scan, claim(text, name, Syntax::Loose), word_end);
    }
    let value = Value::read(text, at);
    if value.range.len() < 4 || !value.quoted && is_common(&text[value.range.clone()]) {
        return typed(scan, claim(text, name, Syntax::Loose), at);
    }
    let before = text.back_blanks(start);
    let is_last = ends_line(text, value.after() + usize::from(text.at(value.after()) == b';'));
    let is_directive =
        is_last && (starts_line(text, start) || text.has_before(at, " 0 ") || DIRECTIVES.has(text.word_before(before)));
    let is_netrc = text.word_before(text.back_blanks(text.back(before, 80, |byte| byte > b' '))) == b"login";
    let is_sql = text.at(at) == b'\'' && text[name.range.clone()].eq_ignore_ascii_case(b"password") && {
        const STATEMENTS: Words = words!("with login encrypted");
        STATEMENTS.has(text.word_before(before)) || text.at(start) == b'P' && text.at(start + 1) == b'A'
    };
    // In a program's help, two spaces and a description follow.
    let is_help = text.has(value.after(), "  ") && !value.quoted || at > name.range.end + 1;
    let own = &text[value.range.clone()];
    let is_quoted_password = value.quoted
        && name.key.rule == "password"
        && name.key.certain
        && text.at(at) != b'`'
        && own.len() >= 10
        && !own.holds("pass");
    let syntax = match () {
        () if is_flag && !is_help || is_netrc || is_sql || text.has_before(at, "stats auth ") => Syntax::Slot,
        () if is_directive
            || is_last && name.key.rule == "password" && text[name.range.clone()].contains(&b'-')
            || is_quoted_password =>
        {
            Syntax::Assignment
        }
        () => Syntax::Loose,
    };
    let claim = claim(text, name, syntax);
    if matches!(claim.key.rule, "authorization" | "credential") {
        take(scan, claim, at)
    } else {
        take_value(scan, claim, &value)
    }
}

/// A label in another language, which ends at `at`.
pub(super) fn at_label(scan: &mut Scan, at: usize) -> Option<()> {
    let at = scan.text.skip_blanks(at);
    let sign = [":", "：", "="].iter().find(|sign| scan.text.has(at, sign))?;
    labelled(scan, Key::PASSWORD, at + sign.len())
}

/// The value after a label's sign. Chinese and Japanese go on without a space, so it ends where ASCII does.
pub(super) fn labelled(scan: &mut Scan, key: Key, at: usize) -> Option<()> {
    let text = scan.text;
    let mut value = Value::read(text, text.skip_blanks(at));
    value.range.end = text.skip(value.range.start, value.range.len(), |byte| byte.is_ascii());
    take_value(scan, Claim::new(key, Syntax::Loose), &value)
}

/// What a client sends to log in to Redis or a mail or FTP server: `> AUTH [user] …`, `> PASS …`.
fn in_protocol(text: &[u8], name: &Named, at: usize) -> Option<Value> {
    let is_sent = text.has_before(name.range.start, "> ") || text.has_before(name.range.start, "] \"");
    (is_sent && matches!(&text[name.range.clone()], b"AUTH" | b"PASS")).then_some(())?;
    let first = Value::read(text, at);
    let last = if text.at(first.after()) == b' ' { Value::read(text, first.after() + 1) } else { first };
    ends_line(text, last.after()).then_some(last)
}

/// Whether the name only ends the path in an access log, as in `POST /api/password …`, so that another field is at `at`.
fn ends_request(text: &[u8], name_start: usize, at: usize) -> bool {
    const BEFORE_PATH: Words = words!("get head post put patch delete options");
    let start = text.back(name_start, PATH_REACH, |byte| byte > b' ');
    let path = &text[start..name_start];
    let follows_method = || {
        let word = text.word_before(text.back_blanks(start));
        BEFORE_PATH.has(word) && word.iter().all(u8::is_ascii_uppercase) && (path.at(0) == b'/' || path.holds("://"))
    };
    let is_among_fields = || path.holds("=/") && text.at(text.skip(at, 32, is_name)) == b'=';
    text.has(at, "HTTP/") || follows_method() || is_among_fields()
}

/// What follows a package or a file that is named like a credential: `v1.2.3-beta`, `1:4.13+b1`, `2026-01-05T10:00`.
fn is_version_or_time(text: &[u8], at: usize) -> bool {
    let after_number = |at: usize, signs: &[u8]| {
        let end = text.skip(at, 4, is_digit);
        (end > at && signs.contains(&text.at(end))).then_some(end + 1)
    };
    let version = after_number(at + usize::from(text.at(at) == b'v'), b".:").and_then(|at| after_number(at, b"."));
    version.is_some() || [b"-", b"-", b"T", b":"].iter().try_fold(at, |at, sign| after_number(at, *sign)).is_some()
}

/// `password for admin: …`, `password of admin is …`
fn end_of_sentence(scan: &mut Scan, claim: Claim, from: usize) -> Option<()> {
    let text = scan.text;
    let end = text.skip(from, 60, |byte| is_name(byte) || b" @'%[]".contains(&byte));
    if text.has(end, "= '") {
        return take(scan, Claim { syntax: Syntax::Slot, ..claim }, end + "= ".len());
    }
    let verb = (from..end).find(|&at| text.has(at, " is ")).map(|at| at + " is ".len());
    let at = verb.or(text.has(end, ": ").then_some(end + ": ".len()))?;
    let value = Value::read(text, at);
    // A message about a credential ends with the cause more often than with the credential.
    let is_last =
        ends_line(text, value.after()) && (claim.key.rule == "password" || is_random(&text[value.range.clone()]));
    is_last.then(|| take_value(scan, claim, &value))?
}
