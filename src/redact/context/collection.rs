//! Several credentials under one name: the items of a list, and the members of a map whose own names say nothing.

use std::ops::Range;

use super::assignment::take;
use super::call;
use super::claim::{Claim, Syntax};
use super::layout::{Line, after_space};
use super::name::Named;
use super::value::Value;
use super::verdict::take_value;
use crate::redact::bytes::{Bytes, is_name, is_quote};
use crate::redact::keys::{Key, MAX_KEY_BYTES, Noun, Tier, is_fact, is_plural};
use crate::redact::look::{JUDGED_BYTES, has_digit, has_number, has_symbol, is_mixed_case, is_random};
use crate::redact::scan::Scan;

/// `["…", "…"]`, or `[Bearer …]` as Go prints a header.
pub(super) fn items(scan: &mut Scan, claim: Claim, first: usize) -> Option<()> {
    let text = scan.text;
    if claim.key.noun == Noun::Authorization && claim.key.tier > Tier::Faint && text.before(first) == b'(' {
        return scan.aside(|scan| call::argument(scan, Key::PASSWORD, first, 1));
    }
    let is_header = matches!(claim.key.noun, Noun::Authorization | Noun::Cookie);
    // A parsed form holds each field as a list of one, and code puts a long string in brackets.
    let only = Value::read(text, after_space(text, first));
    let is_only = only.quoted
        && (text.at(only.after()) == b']' && claim.key.tier == Tier::Password
            || text.before(first) == b'(' && text.at(only.after()) != b',');
    let (claim, mut at, mut found) =
        (if is_only || claim.key.noun == Noun::Otp { claim } else { claim.with(Syntax::Loose) }, first, None);
    loop {
        at = after_space(text, at + usize::from(text.at(at) == b','));
        let item = Value::read(text, at);
        if !item.quoted {
            let is_bare = at == first && text.before(first) == b'[' && (is_header || text.at(item.after()) == b']');
            if at >= text.len() {
                scan.still_open(first - 1);
            }
            return if is_bare { take(scan, claim, at) } else { found };
        }
        found = take(scan, claim, at).or(found);
        // A string in several pieces has been read to its end.
        at = item.after().max(scan.settled.end + 1);
    }
}

/// The members of the map at `at`, in brackets or indented below.
pub(super) fn members(scan: &mut Scan, name: &Named, at: usize) -> Option<()> {
    /// Of the maps inside it, so many lines are read. Theirs is another name, which keeps the time linear.
    const MAX_NESTED_LINES: usize = 12;
    let text = scan.text;
    is_plural(&text[name.range.clone()]).then_some(())?;
    if text.at(at) > b' ' {
        // A type may come first: `map[string]string{`, `%{`, `array(`.
        let open = text.skip(at, 40, |byte| {
            is_name(byte) || b"%@".contains(&byte) || text.has(at, "map[") && b"[]".contains(&byte)
        });
        let mut at = Some(open).filter(|&open| b"{[(".contains(&text.at(open)))?;
        loop {
            at = after_space(text, at + 1);
            if at >= text.len() {
                scan.still_open(name.range.start);
            }
            at = member(scan, name, at)?.end;
            at -= usize::from(!b",;".contains(&text.at(at)));
        }
    }
    let own = Line::around(text, name.range.start)?;
    let (mut line, mut indent, mut nested) = (own, None, 0);
    while nested < MAX_NESTED_LINES {
        line = next_or_open(scan, line, own).filter(|line| line.indent > own.indent)?;
        nested += usize::from(line.indent != *indent.get_or_insert(line.indent));
        member(scan, name, line.content);
    }
    None
}

/// The settings under `[passwords]`, in INI or TOML.
pub(super) fn in_section(scan: &mut Scan, name: &Named) -> Option<()> {
    let text = scan.text;
    (text.at(name.range.end) == b']' && text.at(name.range.end + 1) < b' ' && is_plural(&text[name.range.clone()]))
        .then_some(())?;
    let own = Line::around(text, name.range.start).filter(|own| own.content + 1 == name.range.start)?;
    let mut line = own;
    loop {
        line = next_or_open(scan, line, own)?;
        if !line.is_empty(text) {
            member(scan, name, line.content)?;
        }
    }
}

fn next_or_open(scan: &mut Scan, line: Line, first: Line) -> Option<Line> {
    let next = line.next(scan.text);
    if next.is_none() {
        scan.still_open(first.start);
    }
    next
}

/// Judges the member at `at`, and gives its extent, unless its value is another map.
fn member(scan: &mut Scan, map: &Named, at: usize) -> Option<Range<usize>> {
    let text = scan.text;
    let name_end = text.skip(at, MAX_KEY_BYTES, |byte| is_name(byte) || is_quote(byte) || b"@/[]".contains(&byte));
    let sign = text.skip_blanks(name_end);
    (name_end > at && b":=".contains(&text.at(sign))).then_some(())?;
    let value = Value::read(text, text.skip_blanks(sign + 1 + usize::from(text.at(sign + 1) == b'>')));
    (value.quoted || !b"{[(".contains(&text.at(value.range.start))).then_some(())?;
    let (name, own) = (&text[at..name_end], &text[value.range.clone()]);
    let is_about = match map.key.noun {
        Noun::Password => name.holds("algo") || name.holds("hash"),
        Noun::ApiKey => name.holds("pub") || name.holds("id"),
        _ => is_fact(name),
    };
    let key = match () {
        () if is_about => None,
        () if map.key.noun == Noun::Password
            && (has_digit(own) || has_symbol(own) || own.contains(&b' ') || is_random(own)) =>
        {
            Some(Key::PASSWORD)
        }
        () if map.key.certain && has_number(own) && is_mixed_case(own) && !own.contains(&b' ') => {
            Some(Key::possible(Tier::Vague, map.key.noun))
        }
        () => Some(Key::possible(Tier::Faint, map.key.noun)),
    };
    key.and_then(|key| take_value(scan, Claim::new(key, Syntax::Assignment), &value));
    // Past a value that is too long to judge, the map is not followed.
    (value.quoted || value.range.len() < JUDGED_BYTES).then(|| at..value.after())
}
