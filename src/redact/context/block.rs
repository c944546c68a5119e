//! Values that stand in a block of their own: in an element, or on the lines below their name.

use super::claim::{Claim, Spelling, Syntax};
use super::layout::{Line, ends_line};
use super::name::Named;
use super::value::Value;
use super::verdict::{holds, take_value};
use super::{fallback, literal, pair};
use crate::redact::bytes::{Bytes, is_digit, is_line_end, is_quote};
use crate::redact::hit::Form;
use crate::redact::keys::{Key, Noun, Tier};
use crate::redact::look::{has_number, is_random, names_credential};
use crate::redact::scan::Scan;

/// A part of a multipart form: its name, a blank line, and its value.
pub(super) fn form_part(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let blank = Line::around(text, name.range.start)?.next(text).filter(|line| line.is_empty(text))?;
    let start = blank.next(text)?.content;
    let value = Value::exactly(start..text.skip(start, usize::MAX, |byte| byte >= b' ' && byte != b'"'));
    take_value(scan, Claim::new(name.key, Syntax::Slot), &value)
}

/// `<password>…</password>`
pub(super) fn element(scan: &mut Scan, name: &Named, content: usize) -> Option<()> {
    let text = scan.text;
    // A value with a line of its own is judged without the closing tag, which a stream has not seen yet.
    let own = is_line_end(text.at(content))
        .then(|| Line::around(text, content))
        .flatten()
        .filter(|own| own.content + 1 == name.range.start);
    let indented = own.and_then(|own| own.next(text).filter(|next| next.indent > own.indent));
    let start = indented.map_or_else(|| text.skip(content, 64, |byte| byte <= b' '), |line| line.content);
    let start = if text.has(start, "<value>") { start + "<value>".len() } else { start };
    let is_cdata = text.has(start, "<![CDATA[");
    let start = if is_cdata { start + "<![CDATA[".len() } else { start };
    let end = text.skip(start, usize::MAX, |byte| byte >= b' ' && !b"<>\"".contains(&byte));
    let end = if is_cdata {
        (start..start + 256).take_while(|&at| text.at(at) >= b' ').find(|&at| text.has(at, "]]>")).unwrap_or(end)
    } else {
        end
    };
    let range = start..text.back(end, end - start, |byte| byte == b' ' || is_cdata && byte == b']');
    let is_closed = is_cdata
        || text.has(text.skip(end, 64, |byte| byte <= b' '), "</")
        || indented.is_some() && is_line_end(text.at(end));
    // Markup puts labels in elements too.
    let syntax = if is_quote(text.at(name.range.end)) { Syntax::Assignment } else { Syntax::Slot };
    is_closed.then(|| take_value(scan, name.claim(text, syntax), &Value::exactly(range)))?
}

/// The name ends its line, so the value may be on the next.
pub(super) fn below(scan: &mut Scan, name: &Named, claim: Claim) -> Option<()> {
    let text = scan.text;
    let own = Line::around(text, name.range.start)?;
    let mut line = own.next(text)?;
    if line.is_empty(text) {
        line = line.next(text)?;
    }
    // A parameter's declaration has its value among other fields.
    const MAX_FIELDS: usize = 6;
    let fields = std::iter::successors(Some(line), |field| field.next(text)).take(MAX_FIELDS);
    let mut fields = fields.take_while(|field| field.indent > own.indent).filter(|field| field.indent == line.indent);
    if let Some(field) = fields.find(|field| text.has(field.content, "value:") || text.has(field.content, "default:")) {
        return pair::value_field(scan, claim, field.content);
    }
    loop {
        let value = Value::read(text, line.content);
        if !value.quoted
            && text.at(value.range.end) != b':'
            && fallback::in_expression(scan, claim, line.content).is_some()
        {
            return Some(());
        }
        let is_alone =
            ends_line(text, text.skip(value.whole(text).end, 2, |byte| is_quote(byte) || b",;".contains(&byte)));
        let is_field = text[value.range.clone()].iter().rev().skip(2).any(|byte| b"=:".contains(byte));
        let own_text = &text[value.range.clone()];
        // A list of passwords has what people choose. Anything else below a name must be random to count.
        let is_listed =
            line.is_item && name.key.noun == Noun::Password && has_number(own_text) && !names_credential(own_text);
        (is_alone && !is_field && (is_listed || is_random(own_text))).then_some(())?;
        let key = if is_listed { claim.key } else { Key { tier: Tier::Faint, ..claim.key } };
        take_value(scan, Claim { key, spelling: Spelling::Shouted, ..claim }, &value)?;
        literal::further_pieces(scan, key.noun.rule(), &value);
        let Some(next) = line.next(text) else {
            scan.still_open(own.start);
            return Some(());
        };
        line = Some(next).filter(|next| next.is_item && next.indent == line.indent)?;
    }
}

/// Redis numbers the lines of a reply, and gives names and values in turn.
pub(super) fn next_reply(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let is_odd = b"13579".contains(&text.before(name.range.start - ") \"".len()));
    let number = Line::new(text, text.next_line(name.range.end)?).content;
    let close = text.skip(number, 4, is_digit);
    (is_odd && text.at(close) == b')').then(|| literal::only(scan, name.claim(text, Syntax::Assignment), close + 1))?
}

/// `password: |`, and the indented lines under it.
pub(super) fn scalar(scan: &mut Scan, name: usize, claim: Claim) -> Option<()> {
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
        let value = Value::exactly(range.clone());
        let is_masked = text.has(line.content, "[REDACTED");
        if form == Form::Text && !is_masked && !holds(text, claim.with(Syntax::Slot), &value) {
            return None;
        }
        scan.found_as(range, claim.key.noun.rule(), form);
        form = Form::Continued;
    }
}
