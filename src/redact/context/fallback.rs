//! The default beside a reference: `env("KEY", "…")`, `${KEY:-…}`, `key || "…"`, `{{ key | default("…") }}`.

use super::claim::{Claim, Syntax};
use super::value::Value;
use super::verdict::take_value;
use super::{PAIR_REACH, literal};
use crate::redact::bytes::{Bytes, is_ahead, is_name, is_quote};
use crate::redact::keys::Tier;
use crate::redact::look::{is_store, names_credential};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

/// What stands before a default.
const MARKS: [&str; 15] = [
    "||", "??", "?:", " or", " else", "default", "default(", "default=", "default:", " d(", "_or(", "|_|", "else(",
    "else {", ") {",
];

/// Whether the call whose bracket is at `open` reads or defines a setting, so that it takes a name and a value.
pub(super) fn is_lookup(text: &[u8], open: usize) -> bool {
    const LOOKUPS: Words =
        words!("env getenv setenv putenv environ get fetch config setting property define default setdefault var");
    let callee = &text[text.back(open, 48, |byte| is_name(byte) && byte != b'.')..open];
    split(callee).any(|word| LOOKUPS.has(word)) || text.has_before(open, "env.str")
}

/// Masks the literals that the expression at `at` falls back on.
pub(super) fn in_expression(scan: &mut Scan, claim: Claim, mut at: usize) -> Option<()> {
    let text = scan.text;
    (claim.syntax != Syntax::Loose).then_some(())?;
    // A template may stand in quotes. Any other string is the whole value.
    let is_template = ["${", "{{", "<%", "#{"].iter().any(|opening| text.has(at + 1, opening));
    if is_quote(text.at(at)) {
        is_template.then_some(())?;
        at += 1;
    }
    [*b"\"'`", *b"$\n\r"]
        .iter()
        .any(|marks| is_ahead(text, at.saturating_sub(1), PAIR_REACH + 1, *marks))
        .then_some(())?;
    let is_one_word = claim.syntax != Syntax::Assignment;
    let claim = Claim { name_at: None, ..claim.with(Syntax::Assignment) };
    let (end, mut open, mut found) = (at + PAIR_REACH, Vec::new(), None);
    while at < end.min(text.len()) {
        match text[at] {
            // A line that ends in an operator goes on.
            b'\n' | b'\r' if MARKS.iter().take(3).any(|mark| text.has_before(at, mark)) => {
                return literal::only(scan, claim, at).or(found);
            }
            b'\n' | b'\r' => break,
            b'{' if text.before(at) == b'$'
                && let Some(value) = in_variable(text, at + 1) =>
            {
                return take_value(
                    scan,
                    if claim.key.tier == Tier::Password { claim.with(Syntax::Cell) } else { claim },
                    &value,
                );
            }
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' if open.pop().is_none() => break,
            b',' | b';' if open.is_empty() => break,
            b' ' if open.is_empty() && is_one_word && !text.has(at, " or ") && !text.has(at - 3, " or ") => break,
            quote if is_quote(quote) => {
                let value = Value::read(text, at);
                if !value.quoted {
                    break;
                }
                if let Some(syntax) = place_of_string(text, at, open.last().copied()) {
                    found = take_value(scan, claim.with(syntax), &value).or(found);
                }
                at = value.range.end;
            }
            _ => {}
        }
        at += 1;
    }
    found
}

/// How surely the string at `at` is the value. `open` is the bracket that it is in.
fn place_of_string(text: &[u8], at: usize, open: Option<usize>) -> Option<Syntax> {
    let before = text.back_blanks(at);
    let is_second_argument = || {
        let first = open
            .filter(|&open| text[open] == b'(' && is_lookup(text, open))
            .map(|open| Value::read(text, text.skip_blanks(open + 1)));
        first.is_some_and(|first| first.after() + 1 == before && text.before(before) == b',')
    };
    match () {
        () if MARKS.iter().any(|mark| text.has_before(before, mark)) || is_second_argument() => {
            Some(Syntax::Assignment)
        }
        // A template's own literal, which a filter then hashes or encodes.
        () if text.has_before(before, "{{") => Some(Syntax::Loose),
        // Either side of a choice may as well be a label.
        () if text.has_before(before, " ?") || text.has_before(before, " :") => Some(Syntax::Loose),
        () => None,
    }
}

/// The default in the variable whose name starts at `at`: the shell's `${A:-…}`, Spring's `${a.b:…}`, Hydra's `${oc.env:A,…}`.
fn in_variable(text: &[u8], at: usize) -> Option<Value> {
    let colon = text.skip(at, 96, is_name);
    let name = &text[at..colon];
    let is_variable =
        !is_store(name) && (!name.iter().any(u8::is_ascii_lowercase) || name.contains(&b'.') || names_credential(name));
    let start = match (text.at(colon), text.at(colon + 1)) {
        (b':', _) if name.ends_with(b"env") => {
            Some(text.skip(colon + 1, 96, is_name)).filter(|&comma| text.at(comma) == b',')? + 1
        }
        (b':', b'?' | b'+') => return None,
        (b':', b'-' | b'=') => colon + 2,
        (b':', _) if is_variable => colon + 1,
        _ => return None,
    };
    let start = text.skip_blanks(start);
    let end = text.skip(start, PAIR_REACH, |byte| byte >= b' ' && byte != b'}');
    let quoted = Some(Value::read(text, start)).filter(|value| value.quoted && value.after() == end);
    (text.at(end) == b'}' && !text.has(start, "${")).then(|| quoted.unwrap_or(Value::exactly(start..end)))
}
