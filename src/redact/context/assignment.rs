//! A credential's name and the value that goes with it, in any syntax.

use std::ops::Range;

use super::code::{call, dumped, filled, inserted, list, quoted_only, typed};
use super::layout::{Line, ends_line, starts_line};
use super::nested::{announced, below, block_scalar, element, members, next_reply, pair, paired_value, wrapped};
use super::spaced::{labelled, spaced};
use super::value::{Value, closes_string};
use super::verdict::{Claim, Syntax, is_passphrase};
use super::{header, kubernetes, table};
use crate::redact::bytes::{Bytes, is_alnum, is_digit, is_line_end, is_name, is_quote};
use crate::redact::hit::Form;
use crate::redact::keys::{Key, MAX_KEY_BYTES, Tier, classify};
use crate::redact::look::{is_mixed_case, is_random};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

/// How far the value of a name/value pair, or the items of a list, may be from the name.
pub(super) const PAIR_REACH: usize = 240;

/// A name in the text, and what it is taken for.
pub(super) struct Named {
    pub range: Range<usize>,
    pub key: Key,
}

pub(super) fn at_key(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    let word_end = word.end - usize::from(b"=\"".contains(&text.before(word.end)));
    let end = text.skip(word_end, MAX_KEY_BYTES, is_name);
    let start = text.back(word.start, MAX_KEY_BYTES, is_name);
    // Another trigger in the same name has nothing to add.
    scan.settled = start..end;
    // A row of dots leads from a name to its value.
    let dots = (word_end..end).find(|&at| text.at(at) == b'.' && text.has(at, "...."));
    let end = dots.unwrap_or_else(|| text.back(end, end - word_end, |byte| byte == b'.'));
    if is_name(text.before(start))
        || text.has_before(start, "[REDACTED:")
        || dots.is_none() && !could_take_value(text, end)
    {
        return None;
    }
    if &text[start..end] == b"Secret" {
        kubernetes::at_kind(scan, start);
    }
    let name = Named { key: identify(text, start..end)?, range: start..end };
    pair(scan, &name)
        .or_else(|| joined(scan, &name))
        .or_else(|| table::at_heading(scan, &name))
        .or_else(|| inserted(scan, &name))
        .or_else(|| announced(scan, &name))
        .or_else(|| wrapped(scan, &name))
}

/// A JSON key that is a credential's only once its escapes are undone.
pub(in crate::redact) fn at_escaped_key(scan: &mut Scan, range: Range<usize>, decoded: &str) -> Option<()> {
    joined(scan, &Named { key: classify(decoded.as_bytes())?, range })
}

fn could_take_value(text: &[u8], at: usize) -> bool {
    let next = text.at(at);
    next <= b' '
        || !next.is_ascii()
        || b"=:\"'`]>,(<*|?;}".contains(&next)
        || text.has(at, ") values")
        || text.has(at, "[] =")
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
    let qualifier = if text.before(name.start) == b' ' { text.word_before(name.start - 1) } else { b"" };
    if !qualifier.is_empty() && (own.eq_ignore_ascii_case(b"key") || own.eq_ignore_ascii_case(b"token")) {
        let key = classify(&text[name.start - 1 - qualifier.len()..name.end]);
        let is_new_word = text.at(name.end) == b'=' || own.len() > 3 && key.is_some_and(|key| key.tier < Tier::Token);
        return if is_new_word { classify(own) } else { key.filter(|key| key.tier > Tier::Faint) };
    }
    // A bare `key` is most often a map's. Those are not long runs of random letters.
    if own.eq_ignore_ascii_case(b"key") {
        let at = text.skip(name.end, 5, |byte| is_quote(byte) || b":= ".contains(&byte));
        let value = &text[at..text.skip(at, 65, is_alnum)];
        let is_whole = (30..=64).contains(&value.len()) && !b"+/=-_.".contains(&text.at(at + value.len()));
        return (is_whole && is_mixed_case(value)).then_some(Key::possible(Tier::Faint, "key"));
    }
    // Azure numbers an account's two keys, and Bundler names a credential after its host.
    if matches!(own, b"key1" | b"key2") {
        return Some(Key::possible(Tier::Faint, "key"));
    }
    if own.starts_with(b"BUNDLE_") && own.holds("__") {
        return Some(Key::possible(Tier::Vague, "credential"));
    }
    let key = classify(own)?;
    // `"AWS::IAM::AccessKey"` is a type.
    let is_type = text.has_before(name.start, "::") && text.at(name.end) == b'"' && own[0].is_ascii_uppercase();
    // `secrets/token.txt:12:…` and `/etc/passwd:root:…` are what grep prints.
    let is_path = text.at(name.end) == b':'
        && text.at(name.end + 1) > b' '
        && (text.before(name.start) == b'/' || key.tier == Tier::Faint);
    let is_verdict = own == b"PASS" && text.at(name.end) != b'=' && !text.has_before(name.start, "> ");
    // Git's `signingkey` is the id of a GPG key, and Helm's `checksum/secret` is a hash.
    let is_about = text.has_before(name.start, "checksum/")
        || own.ends_with(b"signingkey") && {
            let id = text.skip(name.end, 3, |byte| b" =".contains(&byte));
            matches!(text.skip(id, 41, |byte| is_digit(byte) || byte.is_ascii_uppercase()) - id, 8 | 16 | 40)
        };
    (!is_path && !is_verdict && !is_about && !is_type).then_some(key)
}

pub(super) fn claim(text: &[u8], name: &Named, syntax: Syntax) -> Claim {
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
    // A selector, as in `fill('#password', …)`.
    let opener = text.before(start - usize::from(text.before(start) == b'#'));
    let is_quoted = is_quote(text.at(end));
    let closed = text.skip(end + usize::from(is_quoted), 2, |byte| b"[]*".contains(&byte));
    // `Unseal Key 1: …`
    let number_end = text.skip(closed + 1, 2, is_digit);
    let is_numbered = text.at(closed) == b' ' && number_end > closed + 1 && text.has(number_end, ": ");
    let sign = if is_numbered { number_end } else { after_remark(text, text.skip_blanks(closed)) };
    let is_flag = text.at(start) == b'-' && !is_alnum(opener);
    let (syntax, after) = match (text.at(sign), text.at(sign + 1)) {
        // LDIF marks base64 with a second colon.
        (b':', b':') if sign == end && text.at(sign + 2) == b' ' => (Syntax::Loose, sign + 2),
        (b':', b':') => return None,
        (b'<', b'<') if is_flag && text.has(sign, "<<< ") => (Syntax::Slot, sign + "<<<".len()),
        (b'<', b'-') => return quoted_only(scan, claim(text, name, Syntax::Assignment), sign + 2),
        // ODBC quotes with braces.
        (b'=', b'{') if opener == b';' => {
            let range = sign + 2..text.skip(sign + 2, 128, |byte| byte > b' ' && byte != b'}' && byte != b'"');
            let own = &text[range.clone()];
            // A template has its variables in braces too.
            let is_chosen =
                own.len() > 6 && own.iter().any(|byte| is_digit(*byte)) && !own.holds("pass") && !own.contains(&b'_');
            let is_literal = text.at(range.end) == b'}' && (is_chosen || is_random(own));
            return is_literal
                .then(|| take_value(scan, claim(text, name, Syntax::Slot), &Value { range, quoted: true }))?;
        }
        (b'\n' | b'\r', _) if is_flag => {
            let item = Line::around(text, start)?.next(text).filter(|line| line.is_item)?;
            let value = Value::read(text, item.content);
            let is_alone = text.at(item.content) != b'-' && ends_line(text, value.after()) && starts_line(text, start);
            return is_alone.then(|| take_value(scan, claim(text, name, Syntax::Assignment), &value))?;
        }
        (b'\n' | b'\r', _) if text.has_before(start, ") \"") => return next_reply(scan, name),
        (b'=', b'=') => return quoted_only(scan, claim(text, name, Syntax::Loose), text.skip(sign, 3, |b| b == b'=')),
        (b'=' | b'-', b'>') | (b':' | b'?', b'=') => (Syntax::Assignment, sign + 2),
        (b':', b'-') if opener == b'{' => (Syntax::Loose, sign + 2),
        (b':', _) if text.has_before(start, "${") => return None,
        (b'=', next) if sign == end && next <= b' ' && !is_quote(text.at(text.skip_blanks(sign + 1))) => return None,
        (b'=', _) if sign == end || sign == closed && !is_quoted => {
            (if is_flag { Syntax::Slot } else { Syntax::Setting }, sign + 1)
        }
        (b'=', _) => (Syntax::Assignment, sign + 1),
        // A part of an ARN or of a cache's key.
        (b':', next) if next > b' ' && !is_quoted && opener == b':' && !starts_line(text, start) => return None,
        (b':', _) => (Syntax::Assignment, text.skip(sign + 1, 2, |byte| byte == b'*' && text.before(sign + 4) == b' ')),
        (b'>', _) if sign == closed && (is_quoted || opener == b'<' || opener == b':') => {
            return element(scan, name, sign + 1);
        }
        // `env.SECRET || "…"`
        (b'|', b'|') | (b'?', b'?' | b':') => {
            return quoted_only(scan, claim(text, name, Syntax::Assignment), sign + 2);
        }
        (b')', b' ') if is_quoted && ["or ", "|| ", "?? ", "?: "].iter().any(|or| text.has(sign + 2, or)) => {
            return quoted_only(scan, claim(text, name, Syntax::Assignment), sign + 4);
        }
        (b')', b'.' | b')') if is_quoted => return filled(scan, claim(text, name, Syntax::Assignment), sign),
        // Among a WebSocket's protocols.
        (b',', b' ') if text.has_before(end, ": bearer") => (Syntax::Loose, sign + 1),
        (b';', b's') if is_quoted => return dumped(scan, claim(text, name, Syntax::Assignment), sign + 1),
        (b'.', b'.') => (Syntax::Loose, text.skip(sign, PAIR_REACH, |byte| byte == b'.' || byte == b':')),
        (b',', _) if opener == b'{' && text.has(sign, ", <<") => (Syntax::Assignment, sign + 1),
        (b',', _) if is_quoted && is_quote(opener) => {
            return quoted_only(
                scan,
                claim(text, name, if text.has(start, "--") { Syntax::Slot } else { Syntax::Loose }),
                sign + if text.has(sign, ", default=") { ", default=".len() } else { 1 },
            );
        }
        (b'(', _) if sign == end => return call(scan, name, sign + 1),
        (b'|', b' ') if is_cell(text, start, sign + 1) => (Syntax::Loose, sign + 1),
        _ if text.has(sign, "│") => (Syntax::Loose, sign + "│".len()),
        _ if text.has(sign, "：") => return labelled(scan, name.key, sign + "：".len()),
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
    members(scan, name, at);
    if dumped(scan, claim, at).is_some() {
        return Some(());
    }
    match text.at(at) {
        // A YAML anchor, or a tag that leaves the value as it is.
        b'&' | b'!'
            if text.at(sign) == b':'
                && ["&", "!!", "!unsafe "].iter().any(|mark| text.has(at, mark))
                && text.at(text.skip(at + 2, 40, is_name)) == b' '
                && !text.has(at, "&mut ")
                && starts_line(text, start) =>
        {
            take(scan, claim, text.skip(at + 2, 40, is_name) + 1)
        }
        b'\n' | b'\r' if syntax == Syntax::Assignment => below(scan, name, claim),
        b'|' | b'>' if text.at(sign) == b':' && ends_line(text, text.skip(at + 1, 2, |b| b"+-".contains(&b))) => {
            block_scalar(scan, start, claim)
        }
        b'{' if text.at(at + 1) <= b' ' || is_quote(text.at(at + 1)) => paired_value(scan, claim, at + 1),
        b'[' | b'(' if !text.has(at, "[REDACTED") && !text.has(at, "[]") => list(scan, claim, at + 1),
        _ => rest_of_line(scan, name, claim, at)
            .or_else(|| phrase(scan, name, at))
            .or_else(|| take_both(scan, claim, at))
            .or_else(|| typed(scan, claim, at)),
    }
}

/// Passes over the remark in `Password (again): …`, `Secret Key [None]: …` and `Secret value: …`.
fn after_remark(text: &[u8], at: usize) -> usize {
    if text.has(at, "value: ") && text.before(at) == b' ' {
        return at + "value".len();
    }
    if text.before(at) != b' ' || !b"([".contains(&text.at(at)) {
        return at;
    }
    let end = text.skip(at + 1, 32, |byte| is_name(byte) || b" *".contains(&byte));
    if text.has(end, "): ") || text.has(end, "]: ") { end + 1 } else { at }
}

/// A setting that has its line to itself, whose value only seems to end at a `,`, `;` or `&`.
fn rest_of_line(scan: &mut Scan, name: &Named, claim: Claim, at: usize) -> Option<()> {
    const SHORT_BYTES: usize = 8;
    let text = scan.text;
    let first = text.skip(at, SHORT_BYTES, is_alnum);
    (first > at && first < at + SHORT_BYTES && b",;&".contains(&text.at(first)) && is_alnum(text.at(first + 1)))
        .then_some(())?;
    let end = text.skip(first, 64, |byte| byte > b' ' && !is_quote(byte));
    let is_alone = ends_line(text, end) && starts_line(text, name.range.start) && is_random(&text[at..end]);
    is_alone.then(|| take_value(scan, claim, &Value { range: at..end, quoted: true }))?
}

/// A plan shows a change as `"old" -> "new"`.
fn take_both(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let old = take(scan, claim, at);
    let arrow = is_quote(scan.text.at(at)).then(|| Value::read(scan.text, at).after());
    let new = arrow.filter(|&at| scan.text.has(at, " -> ")).and_then(|at| take(scan, claim, at + " -> ".len()));
    old.or(new)
}

/// Whether one word follows, and then the next bar of a table or the end of a row that `name` starts.
fn is_cell(text: &[u8], name: usize, at: usize) -> bool {
    let end = text.skip(text.skip_blanks(at), PAIR_REACH, |byte| byte > b' ');
    text.at(text.skip_blanks(end)) == b'|' || ends_line(text, end) && starts_line(text, name)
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
        "authorization" | "credential" if header::after_user(scan, claim, at).is_some() => return Some(()),
        "authorization" => return header::authorization(scan, claim, at),
        "cookie" if header::cookies(scan, at).is_some() => return Some(()),
        _ => {}
    }
    take_value(scan, claim, &Value::read(scan.text, at))
}

pub(super) fn take_value(scan: &mut Scan, claim: Claim, value: &Value) -> Option<()> {
    claim.holds_for(scan.text, value).then(|| scan.found(value.whole(scan.text), claim.key.rule))
}

/// Words without quotes, to the end of the line.
fn phrase(scan: &mut Scan, name: &Named, at: usize) -> Option<()> {
    let text = scan.text;
    matches!(name.key.rule, "mnemonic" | "password" | "secret").then_some(())?;
    let quote = usize::from(is_quote(text.at(at)));
    let end = text.skip(at + quote, 256, |byte| is_alnum(byte) || byte == b' ');
    let words = at + quote..text.back_blanks(end).max(at + quote);
    let fits = match name.key.rule {
        "mnemonic" => split(&text[words.clone()]).count() >= 12,
        _ => {
            name.key.tier == Tier::Password
                && quote == 0
                && is_line_end(text.at(end))
                && starts_line(text, name.range.start)
        }
    };
    (fits && is_passphrase(&text[words.clone()])).then(|| scan.found(words, name.key.rule))
}
