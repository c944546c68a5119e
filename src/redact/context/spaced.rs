//! A credential's name with no sign after it.

use std::ops::Range;

use super::assignment::take;
use super::block::{below, element};
use super::claim::{Claim, Syntax};
use super::layout::{Line, ends_line, starts_statement};
use super::name::Named;
use super::value::Value;
use super::verdict::take_value;
use super::{PAIR_REACH, fallback, literal, sign, table, unquoted};
use crate::redact::bytes::{Bytes, is_alnum, is_blank, is_digit, is_letter, is_line_end, is_name, is_quote};
use crate::redact::keys::{Key, Noun, Tier};
use crate::redact::look::{is_common, is_random};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, words};

/// How far back the start of a request's path is looked for.
const PATH_REACH: usize = 200;

/// Only white space follows the name: a flag, a directive, SQL, a table's row or a sentence.
pub(super) fn spaced(scan: &mut Scan, name: &Named, at: usize) -> Option<()> {
    let (text, start) = (scan.text, name.range.start);
    let is_flag = sign::is_flag(text, start);
    if text.before(start) == b'<' || text.has_before(start, "<wsse:") {
        return in_tag(scan, name, at);
    }
    // `gh secret set NAME --body …`; the Windows registry, a mail server's login and debconf name the kind of value first.
    const KINDS: [&str; 6] = ["--value ", "--body ", "--plaintext ", "REG_SZ ", "PLAIN ", "password "];
    let is_kind = |kind: &&&str| {
        text.from(at).starts_with(kind.as_bytes()) && (**kind != "password " || text.before(start) == b'/')
    };
    if let Some(kind) = KINDS.iter().find(is_kind) {
        return take_value(scan, name.claim(text, Syntax::Slot), &Value::read(text, text.skip_blanks(at + kind.len())));
    }
    if let Some(password) = in_protocol(text, name, at) {
        return take_value(scan, Claim::new(Key::PASSWORD, Syntax::Assignment), &password);
    }
    if ends_request(text, start, at) || !is_flag && is_version_or_time(text, at) {
        return None;
    }
    // A router's configuration numbers the kind of encoding first.
    let is_numbered = is_digit(text.at(at)) && text.at(at + 1) == b' ' && name.key.tier == Tier::Password;
    let at = if is_numbered { at + 2 } else { at };
    if is_another_option(text, at, is_flag) {
        return None;
    }
    if let Some(found) = in_sentence(scan, name, at) {
        return found;
    }
    let value = Value::read(text, at);
    if text.has_before(start, "ENV ") && starts_statement(text, start) {
        let claim = name.claim(text, Syntax::Setting);
        return unquoted::to_line_end(scan, claim, at).or_else(|| take(scan, claim, at));
    }
    // A listing in two columns, as PowerShell prints its environment.
    let claim = name.claim(text, Syntax::Assignment);
    if claim.is_shouted()
        && name.key.noun == Noun::Password
        && name.key.certain
        && at > name.range.end + 2
        && text[name.range.clone()].contains(&b'_')
        && unquoted::to_line_end(scan, claim, at).is_some()
    {
        return Some(());
    }
    if text.has(at, "{{") || text.has(at, "${") {
        return fallback::in_expression(scan, name.claim(text, Syntax::Assignment), at);
    }
    if value.range.len() < 4 || !value.quoted && is_common(&text[value.range.clone()]) {
        return literal::after_type(scan, name.claim(text, Syntax::Loose), at);
    }
    let claim = name.claim(text, syntax_of(text, name, at, &value));
    match claim.key.noun {
        Noun::Authorization | Noun::Credential => take(scan, claim, at),
        Noun::Cookie if is_flag => take(scan, claim, at),
        _ => take_value(scan, claim, &value),
    }
}

/// `<password value="…">`, or an element with attributes.
fn in_tag(scan: &mut Scan, name: &Named, at: usize) -> Option<()> {
    let text = scan.text;
    let content = text.skip(at, PAIR_REACH, |byte| byte != b'>' && byte != b'<');
    (text.at(content) == b'>').then_some(())?;
    if text.has(at, "value=") {
        take(scan, name.claim(text, Syntax::Assignment), at + "value=".len())
    } else {
        element(scan, name, content + 1)
    }
}

/// Whether an option or an attribute is at `at`, where the value would be.
fn is_another_option(text: &[u8], at: usize, is_flag: bool) -> bool {
    let sign = text.skip(at, 32, is_name);
    let first = text.at(sign + 1);
    // A flag's value may have a `=` in it.
    let is_field = is_quote(first) || first == b'{' || is_letter(first) && (!is_flag || text.has(at, "id="));
    text.at(at) == b'-' && text.at(at + 1) != b' ' || text.at(sign) == b'=' && is_field
}

/// `password is …`, `password for admin: …`. `None` if no sentence goes on at `at`.
fn in_sentence(scan: &mut Scan, name: &Named, at: usize) -> Option<Option<()>> {
    const LINKS: Words = words!("is to was provided given used generated");
    let text = scan.text;
    let claim = name.claim(text, Syntax::Loose);
    let link = ["is set to ", "set to "]
        .iter()
        .find(|words| text.has(at, words))
        .map_or(at, |words| at + words.len() - "to ".len());
    let word_end = text.skip(link, 10, is_letter) + usize::from(text.has(at, "- "));
    if LINKS.has(&text[link..word_end]) && !is_name(text.at(word_end)) || text.has(at, "- ") {
        let at = text.skip(word_end, 8, |byte| is_blank(byte) || byte == b':');
        if is_line_end(text.at(at)) {
            return Some(below(scan, name, claim));
        }
        return Some(take(scan, claim, at).or_else(|| end_of_sentence(scan, claim, at)));
    }
    (text.has(at, "for ") || text.has(at, "of ")).then(|| end_of_sentence(scan, claim, word_end))
}

/// How surely the `value` at `at` is the name's, with only white space between.
fn syntax_of(text: &[u8], name: &Named, at: usize, value: &Value) -> Syntax {
    const DIRECTIVES: Words = words!("env setenv set define param option gx");
    const STATEMENTS: Words = words!("with login encrypted");
    let (start, own_name, own) = (name.range.start, &text[name.range.clone()], &text[value.range.clone()]);
    let word_before = text.word_before(text.back_blanks(start));
    let is_last = ends_line(text, value.after() + usize::from(text.at(value.after()) == b';'));
    // In a program's help, two spaces and a description follow.
    let is_help = text.has(value.after(), "  ") && !value.quoted || at > name.range.end + 1;
    let is_netrc =
        || text.word_before(text.back_blanks(text.back(text.back_blanks(start), 80, |byte| byte > b' '))) == b"login";
    let is_sql = || {
        let is_keyword =
            own_name == b"PASSWORD" || STATEMENTS.has(word_before) && own_name.eq_ignore_ascii_case(b"password");
        text.at(at) == b'\'' && is_keyword
    };
    let is_first = || Line::around(text, start).is_some_and(|line| line.content >= start && !line.is_item);
    let is_directive = || is_first() || text.has_before(at, " 0 ") || DIRECTIVES.has(word_before);
    let is_password = name.key.noun == Noun::Password;
    let is_quoted_password = || {
        is_password && name.key.certain && value.quoted && text.at(at) != b'`' && own.len() >= 10 && !own.holds("pass")
    };
    match () {
        () if sign::is_flag(text, start) && !is_help => Syntax::Slot,
        () if is_netrc() || is_sql() || text.has_before(at, "stats auth ") => Syntax::Slot,
        () if is_last && (is_directive() || is_password && own_name.contains(&b'-')) => Syntax::Assignment,
        () if is_quoted_password() => Syntax::Assignment,
        () => Syntax::Loose,
    }
}

/// A label in another language.
pub(super) fn at_label(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let at = scan.text.skip_blanks(word.end);
    let Some(sign) = [":", "：", "="].iter().find(|sign| scan.text.has(at, sign)) else {
        return scan.aside(|scan| table::at_heading(scan, &Named { range: word, key: Key::PASSWORD }));
    };
    labelled(scan, Key::PASSWORD, at + sign.len())
}

/// The value after a label's sign. Chinese and Japanese go on without a space, so it ends where they start.
pub(super) fn labelled(scan: &mut Scan, key: Key, at: usize) -> Option<()> {
    let text = scan.text;
    let mut value = Value::read(text, text.skip_blanks(at));
    let is_all =
        ends_line(text, value.after()) && is_digit(text.before(value.range.end)) && text.at(value.range.start) >= 0xe3;
    if !is_all {
        value.range.end = text.skip(value.range.start, value.range.len(), |byte| byte < 0xe3);
    }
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
        return take(scan, claim.with(Syntax::Slot), end + "= ".len());
    }
    let verb = (from..end).find(|&at| text.has(at, " is ")).map(|at| at + " is ".len());
    let at = verb.or(text.has(end, ": ").then_some(end + ": ".len()))?;
    let mut value = Value::read(text, at);
    // A generated password may seem to have a field in it: `a1B;c2D=…`.
    if !value.quoted && b",;&".contains(&text.at(value.range.end)) && is_alnum(text.at(value.range.end + 1)) {
        value = Value::exactly(at..text.skip(at, 64, |byte| byte > b' ' && byte != b'"'));
    }
    // A message about a credential ends with the cause more often than with the credential.
    let is_last =
        ends_line(text, value.after()) && (claim.key.noun == Noun::Password || is_random(&text[value.range.clone()]));
    is_last.then(|| take_value(scan, claim, &value))?
}
