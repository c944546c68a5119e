//! Values that stand apart from their names: in an element, on the lines below, or in a field called `value`.

use std::ops::Range;

use super::assignment::{Named, PAIR_REACH, claim, take, take_value};
use super::code::quoted_only;
use super::layout::{Line, ends_line};
use super::value::Value;
use super::verdict::{Claim, Syntax};
use crate::redact::bytes::{Bytes, is_alnum, is_base64, is_digit, is_letter, is_line_end, is_name, is_quote, is_token};
use crate::redact::hit::Form;
use crate::redact::keys::{Key, MAX_KEY_BYTES, Tier, is_fact};
use crate::redact::look::{is_mixed_case, is_random};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

/// A part of a multipart form: its name, a blank line, and its value.
fn form_part(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let blank = Line::around(text, name.range.start)?.next(text).filter(|line| line.is_empty(text))?;
    let value = Value::read(text, blank.next(text)?.content);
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
    let is_cdata = text.has(start, "<![CDATA[");
    let start = if is_cdata { start + "<![CDATA[".len() } else { start };
    let end = text.skip(start, usize::MAX, |byte| byte >= b' ' && !b"<>\"".contains(&byte));
    let range = start..text.back(end, end - start, |byte| byte == b' ' || is_cdata && byte == b']');
    let is_closed = is_cdata
        || text.has(text.skip(end, 64, |byte| byte <= b' '), "</")
        || indented.is_some() && is_line_end(text.at(end));
    // Markup puts labels in elements too.
    let syntax = if is_quote(text.at(name.range.end)) { Syntax::Assignment } else { Syntax::Slot };
    is_closed.then(|| take_value(scan, claim(text, name, syntax), &Value { range, quoted: true }))?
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
        return paired_value(scan, claim, field.content);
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

/// Redis numbers the lines of a reply, and gives names and values in turn.
pub(super) fn next_reply(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let is_odd = b"13579".contains(&text.before(name.range.start - ") \"".len()));
    let number = Line::new(text, text.next_line(name.range.end)?).content;
    let close = text.skip(number, 4, is_digit);
    (is_odd && text.at(close) == b')').then(|| quoted_only(scan, claim(text, name, Syntax::Assignment), close + 1))?
}

/// `"Type": "SecureString"`, and the `Value` after it.
pub(super) fn at_secure_type(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    let label_end = text.back(word.start, 4, |byte| b"\": ".contains(&byte));
    let is_field = text.has_before(label_end, "type") && text[label_end..word.start].contains(&b':');
    is_field.then(|| paired_value(scan, Claim::new(Key::PASSWORD, Syntax::Assignment), word.end))?
}

/// The random values of a map of credentials, in JSON or YAML, whose own names say nothing.
pub(super) fn members(scan: &mut Scan, name: &Named, mut at: usize) -> Option<()> {
    const MAPS: Words = words!("secrets credentials creds passwords tokens cookies apikeys api_keys github-oauth");
    const MOST: usize = 12;
    let text = scan.text;
    MAPS.has(&text[name.range.clone()]).then_some(())?;
    let own = Line::around(text, name.range.start).filter(|_| text.at(at) != b'{');
    for _ in 0..MOST {
        at = match own {
            Some(own) => Some(Line::new(text, text.next_line(at)?)).filter(|line| line.indent > own.indent)?.content,
            None => text.skip(at + 1, 64, |byte| byte <= b' '),
        };
        let sign = text.skip(at, MAX_KEY_BYTES, |byte| is_name(byte) || is_quote(byte));
        (text.at(sign) == b':').then_some(())?;
        let value = Value::read(text, text.skip_blanks(sign + 1));
        if !is_fact(&text[at..sign]) {
            let settled = scan.settled.clone();
            take_value(scan, Claim::new(Key::possible(Tier::Faint, name.key.rule), Syntax::Assignment), &value);
            scan.settled = settled;
        }
        at = value.after();
    }
    None
}

/// A random string alone under a command, or a sentence with a colon, that names a credential.
pub(super) fn announced(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    (name.key.certain && name.key.tier > Tier::Faint).then_some(())?;
    let end = text.skip(name.range.end, 80, |byte| byte >= b' ');
    let own = Line::around(text, name.range.start).filter(|_| text.at(end) < b' ')?;
    let is_sentence = text.before(end) == b':' && name.key.tier > Tier::Vague;
    (is_sentence || text.has(own.content, "$ ")).then_some(())?;
    // These print hashes and ids, whatever they are asked about.
    const OTHERS: Words = words!("git sum sha md hash dgst id ids docker query pubkey public");
    (!OTHERS.any_in(text.get(own.content..end)?)).then(|| below(scan, name, claim(text, name, Syntax::Loose)))?
}

/// A random string soon after the name, with only signs or a wrapper between: `Box::new("…")`, `{ inner: "…" }`.
pub(super) fn wrapped(scan: &mut Scan, name: &Named) -> Option<()> {
    const REACH: usize = 40;
    const FIELDS: Words = words!("value inner");
    let (text, from) = (scan.text, name.range.end);
    (name.key.certain && name.key.tier > Tier::Faint).then_some(())?;
    let first = text.skip(from, 2, |byte| is_quote(byte) || byte == b',');
    let limit = text.skip(first, REACH, |byte| byte >= b' ' && !b",;)}".contains(&byte));
    let range = (first..limit)
        .filter(|&at| b"\"'`[:".contains(&text.before(at)))
        .map(|at| at..text.skip(at, 128, |byte| is_token(byte) || is_base64(byte)))
        .find(|run| run.len() >= 20)?;
    let between = &text[from..range.start];
    let is_wrapper = |word| FIELDS.has(word) || text.before(range.start - 1) == b'(';
    let is_mixed = is_mixed_case(&text[range.clone()]);
    let fits =
        split(between).last().map_or(is_mixed || name.key.tier > Tier::Vague, |word| is_mixed && is_wrapper(word));
    (fits && b"\"'`]}\\".contains(&text.at(range.end)) && !is_fact(between)).then_some(())?;
    let claim = Claim::new(Key::possible(Tier::Faint, name.key.rule), Syntax::Loose);
    take_value(scan, claim, &Value { range, quoted: true })
}

/// The secret half of an AWS key has no prefix, but is 40 characters of base64 close behind the id at `at`.
pub(super) fn at_aws_key_id(scan: &mut Scan, at: usize) -> Option<()> {
    const REACH: usize = 64;
    let text = scan.text;
    let end = text.skip(at, 21, |byte| is_alnum(byte) && !byte.is_ascii_lowercase());
    (end == at + 20).then_some(())?;
    let is_own = |byte| is_base64(byte) && byte != b'=';
    let mut starts = (end..end + REACH).filter(|&start| !is_own(text.before(start)));
    let start = starts.find(|&start| text.skip(start, 41, is_own) == start + 40)?;
    let (secret, settled) = (&text[start..start + 40], scan.settled.clone());
    (is_mixed_case(secret) && is_random(secret)).then(|| scan.found(start..start + 40, "key"))?;
    scan.settled = settled;
    Some(())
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
pub(super) fn pair(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    let start = text.back(name.range.start, MAX_KEY_BYTES, |byte| is_name(byte) || byte == b'/');
    let label_end = text.back(start, 8, |byte| is_quote(byte) || b":=> ".contains(&byte));
    let label = text.word_before(label_end);
    let is_label = label.has_before(label.len(), "name") || label.has_before(label.len(), "key");
    let is_joined = text[label_end..start].iter().any(|byte| b":=>".contains(byte));
    if text.has_before(start, "form-data; name=\"") {
        return form_part(scan, name);
    }
    let is_block = label == b"variable" || label == b"output";
    let at = name.range.end;
    let is_value = !b":=".contains(&text.at(at + usize::from(is_quote(text.at(at)))));
    (is_value && (is_label && is_joined || is_block)).then_some(())?;
    let claim = claim(text, name, Syntax::Assignment);
    paired_value(scan, claim, at).or_else(|| {
        // In a tag with more attributes, it may be the element's text.
        let tag_end = text.skip(at, 64, |byte| byte >= b' ' && !b"<>".contains(&byte));
        if text.has(at, "\" ") && text.has_before(start, "name=\"") && text.at(tag_end) == b'>' {
            return element(scan, name, tag_end + 1);
        }
        // The value may come first in its object.
        let object = text.back(start, PAIR_REACH, |byte| !b"{}\n".contains(&byte));
        (text.before(object) == b'{').then(|| paired_value(scan, claim, object))?
    })
}

pub(super) fn paired_value(scan: &mut Scan, claim: Claim, from: usize) -> Option<()> {
    const VALUES: Words = words!("value parametervalue default defaultvalue content string stringvalue secretstring");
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
            // In `type="String">` the word is itself a value.
            let is_field = VALUES.has(word) && (text.at(sign) != b'>' || sign == word_end);
            if is_field && text.at(sign) == b'>' {
                let name = Named { range: at..word_end, key: claim.key };
                return element(scan, &name, sign + 1);
            }
            if is_field {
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

/// The private members of a JSON Web Key, whose names are a letter or two.
pub(super) fn at_web_key(scan: &mut Scan, name: Range<usize>) -> Option<()> {
    /// Room for the other members of a 4096-bit key.
    const KEY_REACH: usize = 4096;
    let text = scan.text;
    let value = Value::read(text, text.skip_blanks(name.end));
    let own = &text[value.range.clone()];
    (value.quoted && own.len() >= 40 && is_random(own) && is_mixed_case(own) && own.iter().all(|b| is_token(*b)))
        .then_some(())?;
    let around = &text[name.start.saturating_sub(KEY_REACH)..text.len().min(name.end + KEY_REACH)];
    let is_telling = name.len() > "\"d\":".len() || text.at(name.start + 1) == b'd';
    (is_telling || memchr::memmem::find(around, b"\"kty\"").is_some()).then(|| scan.found(value.range, "private-key"))
}
