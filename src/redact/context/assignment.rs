//! A credential's name and the value that goes with it: finds where the value is, and has it judged.

use std::ops::Range;

use super::claim::{Claim, Syntax};
use super::layout::{Line, ends_line, starts_line};
use super::name::{self, Named};
use super::sign::{self, Joint};
use super::value::Value;
use super::verdict::take_value;
use super::{
    announced, block, call, collection, fallback, header, kubernetes, literal, nearby, pair, spaced, table, unquoted,
};
use crate::redact::bytes::{Bytes, is_digit, is_name, is_quote};
use crate::redact::hit::Form;
use crate::redact::keys::{Noun, Tier, classify};
use crate::redact::look::{has_digit, is_random};
use crate::redact::scan::Scan;

pub(super) fn at_key(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    scan.aside(|scan| announced::in_line(scan, word.start));
    let around = name::around(text, word);
    // Another trigger in the same name has nothing to add.
    scan.settled = around.clone().unwrap_or_else(|run| run);
    let range = around.ok()?;
    if &text[range.clone()] == b"Secret" {
        scan.aside(|scan| kubernetes::at_kind(scan, range.start));
    }
    let Some(key) = name::identify(text, range.clone()) else {
        if b"=:".contains(&text.at(text.skip(range.end, 2, |byte| is_quote(byte) || byte == b' '))) {
            scan.other_name(range);
        }
        return None;
    };
    let name = Named { key, range };
    scan.aside(|scan| collection::in_section(scan, &name));
    scan.aside(|scan| table::at_heading(scan, &name));
    pair::at_name(scan, &name)
        .or_else(|| joined(scan, &name))
        .or_else(|| scan.aside(|scan| table::in_statement(scan, &name)))
        .or_else(|| announced::by_sentence(scan, &name))
        .or_else(|| literal::wrapped(scan, &name))
        .or_else(|| scan.aside(|scan| nearby::in_statement(scan, &name)))
}

/// A JSON key that is a credential's only once its escapes are undone.
pub(in crate::redact) fn at_escaped_key(scan: &mut Scan, range: Range<usize>, decoded: &str) -> Option<()> {
    joined(scan, &Named { key: classify(decoded.as_bytes())?, range })
}

fn joined(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let claim = |syntax| name.claim(text, syntax);
    match sign::after(text, name.range.clone())? {
        Joint::Sign(syntax, sign, at) => after_sign(scan, name, claim(syntax), sign, at),
        Joint::String(syntax, at) => literal::only(scan, claim(syntax), at),
        Joint::Braces(at) => in_braces(scan, claim(Syntax::Slot), at),
        Joint::Default(at) => fallback::in_expression(scan, claim(Syntax::Assignment), at),
        Joint::Element(at) => block::element(scan, name, at),
        Joint::Call(at) => call::named(scan, name, at),
        Joint::Typing(at) => literal::typed_in(scan, claim(Syntax::Assignment), at),
        Joint::Dump(at) => literal::dumped(scan, claim(Syntax::Assignment), at),
        Joint::WideColon(at) => spaced::labelled(scan, name.key, at),
        Joint::Space(at) => spaced::spaced(scan, name, at),
        Joint::NextItem => next_item(scan, claim(Syntax::Slot), name.range.start),
        Joint::NextReply => block::next_reply(scan, name),
    }
}

fn after_sign(scan: &mut Scan, name: &Named, claim: Claim, sign: usize, at: usize) -> Option<()> {
    let text = scan.text;
    let is_colon = text.at(sign) == b':';
    if is_colon
        && text.at(name.range.end) == b'"'
        && let Some(number) = json_number(text, at)
    {
        let least = if name.key.tier == Tier::Password { 4 } else { 6 };
        return (name.key.certain && number.len() >= least)
            .then(|| scan.found_as(number, name.key.noun.rule(), Form::Number(0)));
    }
    scan.aside(|scan| collection::members(scan, name, at));
    let at = if is_colon && starts_line(text, name.range.start) { after_yaml_tag(text, at) } else { at };
    let nested = match text.at(at) {
        b'\n' | b'\r' if claim.syntax == Syntax::Assignment && !text.has_before(at, "]=>") => {
            return block::below(scan, name, claim);
        }
        b'|' | b'>' if is_colon && ends_line(text, text.skip(at + 1, 2, |byte| b"+-".contains(&byte))) => {
            return block::scalar(scan, name.range.start, claim);
        }
        b'{' if text.at(at + 1) <= b' ' || is_quote(text.at(at + 1)) => return pair::value_field(scan, claim, at + 1),
        b'[' if text.at(at + 1) == b'-' => word_diff(scan, claim, at),
        b'[' | b'(' if !text.has(at, "[REDACTED") && !text.has(at, "[]") => collection::items(scan, claim, at + 1),
        _ => None,
    };
    nested
        .or_else(|| literal::dumped(scan, claim, at))
        .or_else(|| unquoted::to_line_end(scan, claim, at))
        .or_else(|| take_old_and_new(scan, claim, at))
        .or_else(|| literal::after_type(scan, claim, at))
        .or_else(|| fallback::in_expression(scan, claim, at))
}

/// Masks the value at `at` if the claim holds for it.
pub(super) fn take(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    match claim.key.noun {
        Noun::Authorization | Noun::Credential if header::after_user(scan, claim, at).is_some() => return Some(()),
        Noun::Authorization => return header::authorization(scan, claim, at),
        Noun::Cookie if header::cookies(scan, at).is_some() => return Some(()),
        _ => {}
    }
    let value = Value::read(scan.text, at);
    take_value(scan, claim, &value)?;
    literal::further_pieces(scan, claim.key.noun.rule(), &value);
    Some(())
}

/// A plan shows a change as `"old" -> "new"`.
pub(super) fn take_old_and_new(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let old = take(scan, claim, at);
    let arrow = is_quote(scan.text.at(at)).then(|| Value::read(scan.text, at).after());
    let new = arrow.filter(|&at| scan.text.has(at, " -> ")).and_then(|at| take(scan, claim, at + " -> ".len()));
    old.or(new)
}

/// Git shows one as `[-old-]{+new+}`.
fn word_diff(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let word = &text[at..text.skip(at, 512, |byte| byte > b' ')];
    let middle = at + memchr::memmem::find(word, b"-]{+").filter(|&middle| middle > 2 && word.ends_with(b"+}"))?;
    let old = take_value(scan, claim, &Value::exactly(at + 2..middle));
    take_value(scan, claim, &Value::exactly(middle + 4..(at + word.len() - 2).max(middle + 4))).or(old)
}

/// Passes over an anchor, or a tag that leaves the value as it is.
fn after_yaml_tag(text: &[u8], at: usize) -> usize {
    let end = text.skip(at + 2, 40, is_name);
    let is_tag = ["&", "!!", "!unsafe "].iter().any(|mark| text.has(at, mark)) && !text.has(at, "&mut ");
    if is_tag && text.at(end) == b' ' { end + 1 } else { at }
}

/// ODBC quotes with braces. A template has its variables in braces too.
fn in_braces(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let range = at..text.skip(at, 128, |byte| byte >= b' ' && byte != b'}' && byte != b'"');
    let own = &text[range.clone()];
    let is_chosen = own.len() > 6 && has_digit(own) && !own.holds("pass") && !own.contains(&b'_');
    (text.at(range.end) == b'}' && (is_chosen || is_random(own)))
        .then(|| take_value(scan, claim, &Value::exactly(range)))?
}

/// The argument after a flag, in a YAML list or a property list.
fn next_item(scan: &mut Scan, claim: Claim, flag: usize) -> Option<()> {
    const STRING: &str = "<string>";
    let text = scan.text;
    let item = Line::around(text, flag)?.next(text)?;
    if text.has_before(flag, STRING) && text.has(item.content, STRING) {
        let start = item.content + STRING.len();
        let value = Value::exactly(start..text.skip(start, usize::MAX, |byte| byte >= b' ' && byte != b'<'));
        return (text.at(start) != b'-').then(|| take_value(scan, claim, &value))?;
    }
    let value = Value::read(text, item.content);
    let is_listed = item.is_item && starts_line(text, flag - usize::from(is_quote(text.before(flag))));
    let is_alone = value.quoted || ends_line(text, value.whole(text).end);
    (is_listed && is_alone && text.at(value.range.start) != b'-').then(|| take_value(scan, claim, &value))?
}

fn json_number(text: &[u8], at: usize) -> Option<Range<usize>> {
    let end = text.skip(at, 64, |byte| is_digit(byte) || b"+-.eE".contains(&byte));
    (is_digit(text.before(end)) && end > at && b",}\r\n".contains(&text.at(text.skip_blanks(end)))).then_some(at..end)
}
