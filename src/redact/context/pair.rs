//! A secret in a field called `value`, which another field of its record names or marks as one.

use std::ops::Range;

use super::assignment::take_old_and_new;
use super::claim::{Claim, Syntax};
use super::layout::{Line, after_space};
use super::name::Named;
use super::{PAIR_REACH, block};
use crate::redact::bytes::{Bytes, is_letter, is_name, is_quote, is_token};
use crate::redact::keys::{Key, MAX_KEY_BYTES, Noun, Tier};
use crate::redact::scan::Scan;
use crate::redact::words::{Words, words};

const VALUES: Words =
    words!("value parametervalue default defaultvalue content string stringvalue secretstring plaintext_value");
/// Room for the other attributes of a resource in Terraform's state, which is indented deeply.
const RESOURCE_REACH: usize = 2048;

/// The name is itself a value, as in `name: DB_PASSWORD` or `<add key="ApiKey"`, and the secret is the `value` nearby.
pub(super) fn at_name(scan: &mut Scan, name: &Named) -> Option<()> {
    let (text, end) = (scan.text, name.range.end);
    let start = text.back(name.range.start, MAX_KEY_BYTES, |byte| is_name(byte) || byte == b'/');
    if text.has_before(start, "form-data; name=\"") {
        return block::form_part(scan, name);
    }
    (!b":=".contains(&text.at(end + usize::from(is_quote(text.at(end)))))).then_some(())?;
    let label_end = text.back(start, 8, |byte| is_quote(byte) || b":=> ".contains(&byte));
    let label = text.word_before(label_end);
    let is_joined = text[label_end..start].iter().any(|byte| b":=>".contains(byte));
    let is_type = label == b"type" && is_joined || label == b"resource";
    if is_type && name.key.tier == Tier::Password && text[name.range.clone()].contains(&b'_') {
        return scan.aside(|scan| in_resource(scan, name));
    }
    let is_label = ["name", "key"].iter().any(|word| label.has_before(label.len(), word))
        || (is_type || label == b"id") && name.key.tier == Tier::Password;
    (is_label && is_joined || label == b"variable" || label == b"output").then_some(())?;
    let claim = Claim { name_at: None, ..name.claim(text, Syntax::Assignment) };
    value_field(scan, claim, end).or_else(|| {
        // In a tag with more attributes, it may be the element's text.
        let tag_end = text.skip(end, 64, |byte| byte >= b' ' && !b"<>".contains(&byte));
        if text.has(end, "\" ") && text.has_before(start, "name=\"") && text.at(tag_end) == b'>' {
            return block::element(scan, name, tag_end + 1);
        }
        // The value may come first.
        let record = record_start(text, start)?;
        scan.aside(|scan| if is_type { any_value_field(scan, claim, record) } else { value_field(scan, claim, record) })
    })
}

/// Where the object or the list's item starts that `at` is in.
fn record_start(text: &[u8], at: usize) -> Option<usize> {
    const MAX_FIELDS: usize = 4;
    let from = at.saturating_sub(PAIR_REACH + 1);
    let brace = memchr::memrchr2(b'{', b'}', &text[from..at]).map(|found| from + found);
    if let Some(brace) = brace.filter(|&brace| text[brace] == b'{') {
        return Some(brace + 1);
    }
    let own = Line::around(text, at)?;
    let lines = std::iter::successors(Some(own), |line| line.previous(text)).take(MAX_FIELDS);
    lines.take_while(|line| line.indent == own.indent).find(|line| line.is_item).map(|line| line.content)
}

/// The fields from `from` on to the end of their record, each with its name and the place of its sign.
fn fields(text: &[u8], from: usize, reach: usize, enters: bool) -> impl Iterator<Item = (Range<usize>, usize)> {
    let (mut at, mut depth) = (from, 0_usize);
    std::iter::from_fn(move || {
        while at < text.len().min(from + reach) {
            let word = at..if is_letter(text[at]) { text.skip(at, 48, is_token) } else { at };
            match text[at] {
                b'{' if enters => depth += 1,
                b'}' => depth = depth.checked_sub(1)?,
                b'/' if text.at(at + 1) == b'>' => return None,
                b'\n' => {
                    at = Some(Line::new(text, at + 1)).filter(|line| !line.is_item)?.content;
                    continue;
                }
                _ => {}
            }
            at = word.end.max(at + 1);
            let sign = text.skip_blanks(word.end + usize::from(is_quote(text.at(word.end))));
            // In `type="String">` the word is itself a value.
            let has_sign = b":=".contains(&text.at(sign)) || text.at(word.end) == b'>';
            if !word.is_empty() && has_sign && text.before(word.start) != b'/' {
                return Some((word, sign));
            }
        }
        None
    })
}

/// Masks the `value` of the record that goes on at `from`, unless another name comes first.
pub(super) fn value_field(scan: &mut Scan, claim: Claim, from: usize) -> Option<()> {
    const NAMES: Words = words!("name key parameterkey");
    let text = scan.text;
    let mut own = fields(text, from, PAIR_REACH, false).take_while(|(word, _)| !NAMES.has(&text[word.clone()]));
    let (word, sign) = own.find(|(word, _)| VALUES.has(&text[word.clone()]))?;
    let found = take_field(scan, claim, word.clone(), sign);
    // A diff has the old value and the new one under one name.
    let Some(next) = text.next_line(sign).map(|next| Line::new(text, next)).filter(|next| !next.is_item) else {
        return found;
    };
    let again = next.content + usize::from(is_quote(text.at(next.content)));
    if text.from(again).starts_with(&text[word.start..=sign]) {
        return take_field(scan, claim, again..again + word.len(), again + sign - word.start).or(found);
    }
    found
}

fn take_field(scan: &mut Scan, claim: Claim, word: Range<usize>, sign: usize) -> Option<()> {
    let text = scan.text;
    if text[sign] == b'>' {
        return block::element(scan, &Named { range: word, key: claim.key }, sign + 1);
    }
    let at = text.skip_blanks(sign + 1 + usize::from(text.at(sign + 1) == b'>'));
    if b"|>".contains(&text.at(at)) {
        return block::scalar(scan, word.end, claim);
    }
    let claim = Claim { name_at: Some(word.start), ..claim };
    super::unquoted::to_line_end(scan, claim, at).or_else(|| take_old_and_new(scan, claim, at))
}

/// A Terraform resource whose type says that it is a secret, such as `random_password`.
fn in_resource(scan: &mut Scan, name: &Named) -> Option<()> {
    let (text, from) = (scan.text, name.range.end);
    // A block opens after its labels, where the state has its type inside.
    let is_block = text.has_before(name.range.start, "resource \"");
    let from = if is_block { text.skip(from, 96, |byte| byte >= b' ' && byte != b'{') + 1 } else { from };
    let mut found = None;
    for (word, sign) in fields(text, from, RESOURCE_REACH, true) {
        let syntax = match &text[word.clone()] {
            b"result" => Syntax::Cell,
            b"value" | b"plaintext_value" => Syntax::Loose,
            _ => continue,
        };
        found = take_field(scan, Claim::new(name.key, syntax), word, sign).or(found);
    }
    if from + RESOURCE_REACH > text.len() && found.is_none() {
        scan.still_open(name.range.start);
    }
    found
}

/// A field that marks its record's value as secret: `"sensitive": true`, `"Type": "SecureString"`, or an `id` in a vault.
pub(super) fn at_mark(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let text = scan.text;
    let start = text.back(word.start, PAIR_REACH, |byte| byte > b' ' && byte != b'"');
    let label_end = text.back(start, 12, |byte| b"\":= ".contains(&byte));
    let is_value_of = |label: &str| {
        text.has_before(label_end, label) && text[label_end..start].iter().any(|byte| b":=".contains(byte))
    };
    let sign = text.skip_blanks(word.end + usize::from(text.at(word.end) == b'"'));
    let is_set = b":=".contains(&text.at(sign)) && text.has(after_space(text, sign + 1), "true") && start == word.start;
    let claim = match () {
        () if is_value_of("type") && start == word.start => Claim::new(Key::PASSWORD, Syntax::Assignment),
        () if is_value_of("\"id") && text.has(start, "https://") => Claim::new(Key::PASSWORD, Syntax::Assignment),
        // Whole addresses and documents are marked too, of which the rules for those mask the right part.
        () if is_set => Claim::new(Key::possible(Tier::Token, Noun::Secret), Syntax::Assignment),
        () => return None,
    };
    any_value_field(scan, claim, record_start(text, word.start).unwrap_or(word.end))
}

/// Masks the `value` of the record that starts at `from`, whatever its name is.
fn any_value_field(scan: &mut Scan, claim: Claim, from: usize) -> Option<()> {
    let text = scan.text;
    let (word, sign) = fields(text, from, 2 * PAIR_REACH, false).find(|(word, _)| VALUES.has(&text[word.clone()]))?;
    take_field(scan, claim, word, sign)
}
