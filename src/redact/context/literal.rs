//! Credentials as string literals in code and in dumps: after a type, in a wrapper, or in several pieces.

use super::assignment::take;
use super::claim::{Claim, Syntax};
use super::layout::{Line, after_space};
use super::name::Named;
use super::value::Value;
use super::verdict::take_value;
use crate::redact::bytes::{Bytes, is_base64, is_name, is_quote, is_token};
use crate::redact::hit::Form;
use crate::redact::keys::{Key, Tier, is_fact};
use crate::redact::look::{is_mixed_case, is_random};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, split, words};

/// The value after `at`, if it is a string.
pub(super) fn only(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let at = after_space(scan.text, at);
    Value::read(scan.text, at).quoted.then(|| take(scan, claim, at))?
}

/// Masks the strings that a long secret goes on in, side by side with the `first` or joined to it by an operator.
pub(super) fn further_pieces(scan: &mut Scan, rule: &'static str, first: &Value) {
    let (text, mut piece) = (scan.text, first.clone());
    while piece.quoted && is_random(&text[piece.range.clone()]) {
        let joined = text.skip(text.skip_blanks(piece.after()), 2, |byte| b"+.\\&".contains(&byte));
        let at = text.skip(after_space(text, joined), 2, |byte| b"+. ".contains(&byte));
        if at >= text.len() {
            return scan.still_open(first.range.start);
        }
        piece = Value::read(text, at);
        let own = &text[piece.range.clone()];
        let is_name = b":=".contains(&text.at(text.skip_blanks(piece.after())));
        let is_encoded = own.iter().all(|byte| is_base64(*byte) || is_token(*byte))
            && (is_random(own) || own.len() < 16 && (is_mixed_case(own) || own.ends_with(b"=")));
        if !is_quote(text.at(at)) || !piece.quoted || is_name || !is_encoded {
            return;
        }
        scan.found_as(piece.range.clone(), rule, Form::Continued);
    }
}

/// `getByLabel("Password").fill("…")`: a browser test types into the field that it has just named.
/// `var("PASSWORD").unwrap_or("…")` has the same form.
pub(super) fn typed_in(scan: &mut Scan, claim: Claim, close: usize) -> Option<()> {
    const METHODS: Words = words!("fill type sendkeys send_keys setvalue unwrap_or unwrap_or_else orelse getorelse");
    let text = scan.text;
    let method = text.skip(close, 3, |byte| b").".contains(&byte));
    let open = text.skip(method, 16, is_name);
    METHODS.has(&text[method..open]).then(|| only(scan, claim, text.skip(open + 1, 3, |byte| b"|_".contains(&byte))))?
}

/// A string after its type and length, as PHP and Go dump it: `string(8) "…"`, `s:8:"…"`, `(string) (len=8) "…"`.
/// Or after its address, as a debugger shows it.
pub(super) fn dumped(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let at = if text.has_before(at, "]=>") { Line::new(text, text.next_line(at)?).content } else { at };
    let label = ["string(", "s:", "(string) (len=", "0x"].iter().find(|label| text.has(at, label))?;
    let length = text.skip(at + label.len(), 16, |byte| byte.is_ascii_hexdigit());
    (length > at + label.len()).then(|| only(scan, claim, length + 1))?
}

/// `password: str = "…"`: what was taken for the value is a type.
pub(super) fn after_type(scan: &mut Scan, claim: Claim, at: usize) -> Option<()> {
    let text = scan.text;
    let sign = text.skip(at, 40, |byte| is_name(byte) || b"&'[]<>|? ".contains(&byte));
    let is_type = text.before(sign) == b' ' && text.has(sign, "= ") && text.get(at..sign)?.holds("str");
    let claim = claim.with(Syntax::Assignment);
    is_type.then(|| only(scan, claim, sign + 1).or_else(|| super::fallback::in_expression(scan, claim, sign + 2)))?
}

/// A random string soon after the name, with only signs or a wrapper between: `Box::new("…")`, `{ inner: "…" }`.
pub(super) fn wrapped(scan: &mut Scan, name: &Named) -> Option<()> {
    const REACH: usize = 40;
    const FIELDS: Words = words!("value inner equal");
    let (text, from) = (scan.text, name.range.end);
    (name.key.certain && name.key.tier > Tier::Faint).then_some(())?;
    let first = text.skip(from, 2, |byte| is_quote(byte) || byte == b',');
    let limit = text.skip(first, REACH, |byte| byte >= b' ' && !matches!(byte, b',' | b';' | b')' | b'}'));
    let range = (first..limit)
        .filter(|&at| matches!(text.before(at), b'"' | b'\'' | b'`' | b'[' | b':'))
        .map(|at| at..text.skip(at, 128, |byte| is_token(byte) || is_base64(byte)))
        .find(|run| run.len() >= 20)?;
    let between = &text[from..range.start];
    let is_wrapper = |word| FIELDS.has(word) || text.before(range.start - 1) == b'(';
    let is_mixed = is_mixed_case(&text[range.clone()]);
    let fits =
        split(between).last().map_or(is_mixed || name.key.tier > Tier::Vague, |word| is_mixed && is_wrapper(word));
    (fits && b"\"'`]}\\".contains(&text.at(range.end)) && !is_fact(between)).then_some(())?;
    let claim = Claim::new(Key::possible(Tier::Faint, name.key.noun), Syntax::Loose);
    take_value(scan, claim, &Value::exactly(range))
}
