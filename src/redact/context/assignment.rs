//! A credential's name and the value that goes with it, in any syntax.

use std::ops::Range;

use super::layout::{Line, ends_line, starts_line};
use super::value::{Value, closes_string};
use super::verdict::{Claim, Syntax, is_passphrase};
use super::{header, kubernetes, table};
use crate::redact::bytes::{Bytes, is_alnum, is_blank, is_digit, is_letter, is_line_end, is_name, is_quote};
use crate::redact::hit::Form;
use crate::redact::keys::{Key, MAX_KEY_BYTES, Tier, classify};
use crate::redact::look::{is_common, is_random};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

/// How far the value of a name/value pair, or the items of a list, may be from the name.
const PAIR_REACH: usize = 240;

/// A name in the text, and what it is taken for.
pub(super) struct Named {
    pub range: Range<usize>,
    pub key: Key,
}

pub(super) fn at_key(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    let word_end = word.end - usize::from(text.before(word.end) == b'=');
    let end = text.skip(word_end, MAX_KEY_BYTES, is_name);
    let start = text.back(word.start, MAX_KEY_BYTES, is_name);
    // Another trigger in the same name has nothing to add.
    scan.settled = start..end;
    let end = text.back(end, end - word_end, |byte| byte == b'.');
    if is_name(text.before(start)) || text.has_before(start, "[REDACTED:") || !could_take_value(text.at(end)) {
        return None;
    }
    if &text[start..end] == b"Secret" {
        kubernetes::at_kind(scan, start);
    }
    let name = Named { key: identify(text, start..end)?, range: start..end };
    pair(scan, &name).or_else(|| joined(scan, &name)).or_else(|| table::at_heading(scan, &name))
}

fn could_take_value(next: u8) -> bool {
    next <= b' ' || !next.is_ascii() || b"=:\"'`]>,(<*|?;".contains(&next)
}

/// What the name is, with what stands before it taken into account.
fn identify(text: &[u8], name: Range<usize>) -> Option<Key> {
    const IN_QUERY: Words = words!("key sig signature code");
    let own = &text[name.clone()];
    let last_word = text.word_before(name.end);
    if text.at(name.end) == b'=' && (b"?&".contains(&text.before(name.start)) || text.has_before(name.start, "&amp;")) {
        let is_whole = last_word.len() == own.len() || last_word.len() > 4;
        if is_whole && IN_QUERY.has(last_word) {
            return Some(Key::possible(Tier::Faint, if last_word.has(0, "sig") { "signature" } else { "key" }));
        }
    }
    // `API key: …`, `unexpected token: …`
    if text.before(name.start) == b' ' && (own.eq_ignore_ascii_case(b"key") || own.eq_ignore_ascii_case(b"token")) {
        let qualifier = text.word_before(name.start - 1);
        let key = classify(&text[name.start - 1 - qualifier.len()..name.end]);
        let is_new_word = qualifier.is_empty()
            || text.at(name.end) == b'='
            || own.len() > 3 && key.is_some_and(|key| key.tier < Tier::Token);
        return if is_new_word { classify(own) } else { key.filter(|key| key.tier > Tier::Faint) };
    }
    let key = classify(own)?;
    // `secrets/token.txt:12:…` and `/etc/passwd:root:…` are what grep prints.
    let is_path = text.at(name.end) == b':'
        && !is_blank(text.at(name.end + 1))
        && (text.before(name.start) == b'/' || key.tier == Tier::Faint);
    let is_verdict = own == b"PASS" && text.at(name.end) != b'=';
    (!is_path && !is_verdict).then_some(key)
}

fn claim(text: &[u8], name: &Named, syntax: Syntax) -> Claim {
    const DECLARATIONS: Words = words!("let const var val mut final static pub string str auto char int define");
    let own = &text[name.range.clone()];
    let is_declared = text.before(name.range.start) == b' ' && DECLARATIONS.has(text.word_before(name.range.start - 1));
    let is_member = own.starts_with(b"self.") || own.starts_with(b"this.") || text.has_before(name.range.start, "->");
    let in_code = is_declared || is_member || text.before(name.range.start) == b'$';
    Claim { key: name.key, syntax, shouted: !own.iter().any(u8::is_ascii_lowercase), in_code }
}

/// A name followed by a sign, and then its value.
fn joined(scan: &mut Scan, name: &Named) -> Option<()> {
    let (text, Range { start, end }) = (scan.text, name.range.clone());
    let opener = text.before(start);
    let is_quoted = is_quote(text.at(end));
    let closed = text.skip(end + usize::from(is_quoted), 2, |byte| b"]*".contains(&byte));
    let sign = text.skip_blanks(closed);
    let is_flag = text.at(start) == b'-' && !is_alnum(opener);
    let (syntax, after) = match (text.at(sign), text.at(sign + 1)) {
        (b':', b':') => return None,
        (b'=', b'=') => return quoted_only(scan, claim(text, name, Syntax::Loose), text.skip(sign, 3, |b| b == b'=')),
        (b'=' | b'-', b'>') | (b':' | b'?', b'=') => (Syntax::Assignment, sign + 2),
        (b':', b'-') if opener == b'{' => (Syntax::Loose, sign + 2),
        (b':', _) if text.has_before(start, "${") => return None,
        (b'=', next) if sign == end && next <= b' ' && !is_quote(text.at(text.skip_blanks(sign + 1))) => return None,
        (b'=', _) if sign == end => (if is_flag { Syntax::Slot } else { Syntax::Setting }, sign + 1),
        (b'=', _) => (Syntax::Assignment, sign + 1),
        // A part of an ARN or of a cache's key.
        (b':', next) if next > b' ' && !is_quoted && opener == b':' && !starts_line(text, start) => return None,
        (b':', _) => (Syntax::Assignment, text.skip(sign + 1, 2, |byte| byte == b'*' && text.before(sign + 4) == b' ')),
        (b'>', _) if sign == closed && (is_quoted || opener == b'<' || opener == b':') => {
            return element(scan, name, sign + 1);
        }
        (b',', _) if is_quoted && is_quote(opener) => {
            return quoted_only(
                scan,
                claim(text, name, if text.has(start, "--") { Syntax::Slot } else { Syntax::Loose }),
                sign + 1,
            );
        }
        (b'(', _) if sign == end => return call(scan, name, sign + 1),
        (b'|', b' ') if is_cell(text, sign + 1) => (Syntax::Loose, sign + 1),
        _ if text.has(sign, "│") => (Syntax::Loose, sign + "│".len()),
        _ if sign > closed => return spaced(scan, name, sign, is_flag),
        _ => return None,
    };
    let at = text.skip_blanks(after);
    // In `"Password: ", …` the quote ends the string that the name is in.
    if !is_quoted && is_quote(text.at(at)) && is_end_of_string(text, at) {
        return None;
    }
    let claim = claim(text, name, syntax);
    if is_quoted && text.at(end) == b'"' && text.at(sign) == b':' && is_json_number(text, at) {
        let range = at..text.skip(at, usize::MAX, |byte| is_digit(byte) || b"+-.eE".contains(&byte));
        let least = if name.key.tier == Tier::Password { 4 } else { 6 };
        return (name.key.certain && range.len() >= least)
            .then(|| scan.found_as(range, name.key.rule, Form::Number(0)));
    }
    match text.at(at) {
        b'\n' | b'\r' if syntax == Syntax::Assignment => below(scan, name, claim),
        b'|' | b'>' if text.at(sign) == b':' && ends_line(text, text.skip(at + 1, 2, |b| b"+-".contains(&b))) => {
            block_scalar(scan, start, claim)
        }
        b'{' if text.at(at + 1) <= b' ' || is_quote(text.at(at + 1)) => paired_value(scan, claim, at + 1),
        b'[' | b'(' if !text.has(at, "[REDACTED") && !text.has(at, "[]") => list(scan, claim, at + 1),
        _ => take(scan, claim, at).or_else(|| typed(scan, claim, at)).or_else(|| phrase(scan, name, at)),
    }
}

/// Whether one word and the next bar of a table follow.
fn is_cell(text: &[u8], at: usize) -> bool {
    let end = text.skip(text.skip_blanks(at), PAIR_REACH, |byte| byte > b' ');
    text.at(text.skip_blanks(end)) == b'|'
}

fn is_end_of_string(text: &[u8], quote: usize) -> bool {
    let next = text.skip_blanks(quote + 1);
    b",:;)]}+".contains(&text.at(next)) && (next > quote + 1 || !is_alnum(text.at(next + 1)) || text.at(quote) == b'"')
        || is_line_end(text.at(next))
        || next > quote + 1
        || closes_string(text, quote) && text.at(next) == b'.'
}

fn is_json_number(text: &[u8], at: usize) -> bool {
    let end = text.skip(at, 64, |byte| is_digit(byte) || b"+-.eE".contains(&byte));
    is_digit(text.before(end)) && end > at && b",}\r\n".contains(&text.at(text.skip_blanks(end)))
}

/// Masks the value at `at` if the claim holds for it.
pub(super) fn take(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    match claim.key.rule {
        "authorization" => return header::authorization(scan, claim, at),
        "cookie" if header::cookies(scan, at).is_some() => return Some(()),
        _ => {}
    }
    take_value(scan, claim, &Value::read(scan.text, at))
}

pub(super) fn take_value(scan: &mut Scan, claim: Claim, value: &Value) -> Option<()> {
    claim.holds_for(scan.text, value).then(|| scan.found(value.whole(scan.text), claim.key.rule))
}

fn quoted_only(scan: &mut Scan, claim: Claim, after: usize) -> Option<()> {
    let at = scan.text.skip(after, 64, |byte| byte <= b' ');
    Value::read(scan.text, at).quoted.then(|| take(scan, claim, at))?
}

/// `setPassword("…")`, and `BasicAuth("user", "…")`.
fn call(scan: &mut Scan, name: &Named, at: usize) -> Option<()> {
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
fn list(scan: &mut Scan, claim: Claim, first: usize) -> Option<()> {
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
fn typed(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let sign = text.skip(at, 40, |byte| is_name(byte) || b"&'[]<>|? ".contains(&byte));
    let is_type = text[at..sign].holds("str") && text.before(sign) == b' ' && text.has(sign, "= ");
    is_type.then(|| quoted_only(scan, Claim { syntax: Syntax::Assignment, ..claim }, sign + 1))?
}

/// Words without quotes, to the end of the line.
fn phrase(scan: &mut Scan, name: &Named, at: usize) -> Option<()> {
    let text = scan.text;
    let quote = usize::from(is_quote(text.at(at)));
    let end = text.skip(at + quote, 256, |byte| is_alnum(byte) || byte == b' ');
    let words = at + quote..text.back_blanks(end).max(at + quote);
    let fits = match name.key.rule {
        "mnemonic" => split(&text[words.clone()]).count() >= 12,
        "password" => quote == 0 && is_line_end(text.at(end)) && starts_line(text, name.range.start),
        _ => false,
    };
    (fits && is_passphrase(&text[words.clone()])).then(|| scan.found(words, name.key.rule))
}

/// Only white space follows the name: a flag, a directive, SQL, a table's row or a sentence.
fn spaced(scan: &mut Scan, name: &Named, at: usize, is_flag: bool) -> Option<()> {
    const DIRECTIVES: Words = words!("env setenv set define");
    let (text, start) = (scan.text, name.range.start);
    if text.at(at) == b'-' {
        return None;
    }
    let word_end = text.skip(at, 8, is_letter);
    if text.has(at, "is") && word_end == at + 2 || text.has(at, "to ") || text.has(at, "was ") {
        let at = text.skip(word_end, 8, |byte| is_blank(byte) || byte == b':');
        let claim = claim(text, name, Syntax::Loose);
        return if is_line_end(text.at(at)) { below(scan, name, claim) } else { take(scan, claim, at) };
    }
    if text.before(start) == b'<' || text.has_before(start, "<wsse:") {
        let content = text.skip(at, PAIR_REACH, |byte| byte != b'>' && byte != b'<');
        return (text.at(content) == b'>').then(|| element(scan, name, content + 1))?;
    }
    if text.has(at, "for ") || text.has(at, "of ") {
        // `password for admin: …`
        let colon = text.skip(word_end + 1, 60, |byte| byte > b' ');
        let at = if text.has(colon, " is ") { colon + 4 } else { colon + 1 };
        return (text.before(colon) == b':' || at > colon + 1)
            .then(|| take(scan, claim(text, name, Syntax::Loose), at))?;
    }
    let value = Value::read(text, at);
    if value.range.len() < 4 || !value.quoted && is_common(&text[value.range.clone()]) {
        return typed(scan, claim(text, name, Syntax::Loose), at);
    }
    let before = text.back_blanks(start);
    let is_last = ends_line(text, value.after() + usize::from(text.at(value.after()) == b';'));
    let is_directive = is_last && (starts_line(text, start) || DIRECTIVES.has(text.word_before(before)));
    let is_netrc = text.word_before(text.back_blanks(text.back(before, 80, |byte| byte > b' '))) == b"login";
    let is_sql = text.at(at) == b'\'' && text[name.range.clone()].eq_ignore_ascii_case(b"password") && {
        const STATEMENTS: Words = words!("with login encrypted");
        STATEMENTS.has(text.word_before(before)) || text.at(start) == b'P' && text.at(start + 1) == b'A'
    };
    // In a program's help, two spaces and a description follow.
    let is_help = text.has(value.after(), "  ") && !value.quoted || at > name.range.end + 1;
    let syntax = match () {
        () if is_flag && !is_help || is_netrc || is_sql => Syntax::Slot,
        () if is_directive => Syntax::Assignment,
        () => Syntax::Loose,
    };
    let claim = claim(text, name, syntax);
    if claim.key.rule == "authorization" { take(scan, claim, at) } else { take_value(scan, claim, &value) }
}

/// `<password>…</password>`
fn element(scan: &mut Scan, name: &Named, content: usize) -> Option<()> {
    let text = scan.text;
    let start = text.skip(content, 64, |byte| byte <= b' ');
    let is_cdata = text.has(start, "<![CDATA[");
    let start = if is_cdata { start + "<![CDATA[".len() } else { start };
    let end = text.skip(start, usize::MAX, |byte| byte >= b' ' && !b"<>\"".contains(&byte));
    let range = start..text.back(end, end - start, |byte| byte == b' ' || is_cdata && byte == b']');
    let is_closed = is_cdata || text.has(text.skip(end, 64, |byte| byte <= b' '), "</");
    // Markup puts labels in elements too.
    let syntax = if is_quote(text.at(name.range.end)) { Syntax::Assignment } else { Syntax::Slot };
    is_closed.then(|| take_value(scan, claim(text, name, syntax), &Value { range, quoted: true }))?
}

/// The name ends its line, so the value may be on the next.
fn below(scan: &mut Scan, name: &Named, claim: Claim) -> Option<()> {
    let text = scan.text;
    let own = Line::around(text, name.range.start)?;
    let mut line = own.next(text)?;
    if line.is_empty(text) {
        line = line.next(text)?;
    }
    if text.has(line.content, "value:") && line.indent > own.indent {
        return paired_value(scan, claim, line.content);
    }
    loop {
        let value = Value::read(text, line.content);
        let is_alone =
            ends_line(text, text.skip(value.whole(text).end, 2, |byte| is_quote(byte) || b",;".contains(&byte)));
        let is_field = text[value.range.clone()].iter().rev().skip(2).any(|byte| b"=:".contains(byte));
        if !is_alone || is_field || !is_random(&text[value.range.clone()]) {
            return None;
        }
        take_value(scan, Claim { key: Key { tier: Tier::Faint, ..claim.key }, shouted: true, ..claim }, &value)?;
        let Some(next) = line.next(text) else {
            scan.still_open(own.start);
            return Some(());
        };
        line = Some(next).filter(|next| next.is_item && next.indent == line.indent)?;
    }
}

/// `password: |`, and the indented lines under it.
pub(super) fn block_scalar(scan: &mut Scan, name: usize, claim: Claim) -> Option<()> {
    let text = scan.text;
    let own = Line::around(text, name)?;
    let (mut line, mut form) = (own, Form::Text);
    loop {
        let Some(next) = line.next(text) else {
            scan.still_open(own.start);
            return Some(());
        };
        line = next;
        let range = line.content..text.line_end(line.content);
        if !line.is_empty(text) && line.indent <= own.indent {
            return Some(());
        }
        // A key block has a rule of its own, and a certificate is public.
        if text.has(line.content, "----") {
            return None;
        }
        let value = Value { range: range.clone(), quoted: true };
        let is_masked = text.has(line.content, "[REDACTED");
        if form == Form::Text && !is_masked && !(Claim { syntax: Syntax::Slot, ..claim }).holds_for(text, &value) {
            return None;
        }
        scan.found_as(range, claim.key.rule, form);
        form = Form::Continued;
    }
}

/// The name is itself a value, as in `name: DB_PASSWORD` or `<add key="ApiKey"`, and the secret is the `value` nearby.
fn pair(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let start = text.back(name.range.start, MAX_KEY_BYTES, |byte| is_name(byte) || byte == b'/');
    let label_end = text.back(start, 8, |byte| is_quote(byte) || b":=> ".contains(&byte));
    let label = text.word_before(label_end);
    let is_label = label.has_before(label.len(), "name") || label.has_before(label.len(), "key");
    let is_joined = text[label_end..start].iter().any(|byte| b":=>".contains(byte));
    let is_block = label == b"variable" || label == b"output";
    let at = name.range.end;
    let is_value = !b":=".contains(&text.at(at + usize::from(is_quote(text.at(at)))));
    (is_value && (is_label && is_joined || is_block))
        .then(|| paired_value(scan, claim(text, name, Syntax::Assignment), at))?
}

fn paired_value(scan: &mut Scan, claim: Claim, from: usize) -> Option<()> {
    const VALUES: Words = words!("value parametervalue default content string stringvalue secretstring");
    const NAMES: Words = words!("name key parameterkey");
    let (text, mut at) = (scan.text, from);
    while at < text.len().min(from + PAIR_REACH) {
        let word_end = text.skip(at, 32, is_letter);
        let sign = text.skip_blanks(word_end + usize::from(is_quote(text.at(word_end))));
        let word = &text[at..word_end];
        if word.is_empty() && (text.at(at) == b'}' || text.has(at, "/>") || text.has(at, "- ")) {
            return None;
        }
        if b":=>".contains(&text.at(sign)) && text.before(at) != b'/' {
            if VALUES.has(word) && text.at(sign) == b'>' {
                let name = Named { range: at..word_end, key: claim.key };
                return element(scan, &name, sign + 1);
            }
            if VALUES.has(word) {
                let at = text.skip_blanks(sign + 1 + usize::from(text.at(sign + 1) == b'>'));
                let is_block = b"|>".contains(&text.at(at));
                return if is_block { block_scalar(scan, word_end, claim) } else { take(scan, claim, at) };
            }
            if NAMES.has(word) {
                return None;
            }
        }
        at = word_end.max(at + 1);
    }
    None
}
