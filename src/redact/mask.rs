//! Writes masks, and knows them again.

use std::ops::Range;

use super::Finding;
use super::bytes::{Bytes, is_alnum, is_line_end, is_name};
use super::hit::{Form, Hit, Source, merge};
use super::look::is_random;

pub(super) const MAX_RULE_ID_BYTES: usize = 48;
const OPENING: &str = "[REDACTED";
const TAG_DIGITS: usize = 4;
const HANDLE: &str = "[SECRET HANDLE]";

/// The byte ranges of the masks in `text` that a redactor could have written.
///
/// ```
/// assert_eq!(toolweir::redact::masks_in("a [REDACTED:jwt] b [REDACTED] c [other]"), [2..16, 19..29]);
/// ```
pub fn masks_in(text: &str) -> Vec<Range<usize>> {
    let text = text.as_bytes();
    memchr::memchr_iter(b'[', text).filter_map(|at| Some(at..at + mask_length(&text[at..])?)).collect()
}

fn mask_length(text: &[u8]) -> Option<usize> {
    let Some(rest) = text.strip_prefix(OPENING.as_bytes()) else {
        return text.starts_with(HANDLE.as_bytes()).then_some(HANDLE.len());
    };
    let end = if rest.at(0) == b':' { rest.skip(1, MAX_RULE_ID_BYTES, is_name) } else { 0 };
    // Dressing a token up as a mask must not get it through.
    let is_rule = end != 1 && !(end > 24 && is_random(&rest[1..end]));
    let end =
        if end > 0 && rest.at(end) == b'#' && tag_at(rest, end + 1).is_some() { end + 1 + TAG_DIGITS } else { end };
    (is_rule && rest.at(end) == b']').then_some(OPENING.len() + end + 1)
}

fn tag_at(text: &[u8], at: usize) -> Option<u16> {
    let digits = text.get(at..at + TAG_DIGITS).filter(|_| !is_alnum(text.at(at + TAG_DIGITS)))?;
    digits.iter().try_fold(0, |tag, digit| Some(tag << 4 | char::from(*digit).to_digit(16)? as u16))
}

/// The masks with a tag in `text`, each without its brackets: a command may have escaped those, or a URL all its signs.
pub(crate) fn tags_in(text: &str) -> Vec<(Range<usize>, u16)> {
    let (text, word) = (text.as_bytes(), &OPENING[1..]);
    let after =
        |at: usize, spellings: [&str; 3]| spellings.iter().find(|sign| text.has(at, sign)).map(|sign| at + sign.len());
    let tagged = |start: usize| {
        let rule = after(start + word.len(), [":", "%3A", "\\:"])?;
        let digits = after(text.skip(rule, MAX_RULE_ID_BYTES, is_name), ["#", "%23", "\\#"])?;
        Some((start..digits + TAG_DIGITS, tag_at(text, digits)?))
    };
    let mut all: Vec<_> = memchr::memmem::find_iter(text, word).filter_map(tagged).collect();
    all.dedup_by(|next, kept| next.0.start < kept.0.end);
    all
}

/// Makes hits ready to be written: in order, apart, on one line each, and clear of the masks that are already there.
pub(super) fn settle(text: &str, hits: &mut Vec<Hit>) {
    hits.retain(Hit::is_secret);
    if hits.is_empty() {
        return;
    }
    let masks = masks_in(text);
    hits.retain_mut(|hit| {
        hit.range = text.floor_char_boundary(hit.range.start)..text.ceil_char_boundary(hit.range.end);
        let mask = masks.get(masks.partition_point(|mask| mask.end <= hit.range.start));
        match mask.filter(|mask| mask.start < hit.range.end) {
            Some(mask) if hit.source >= Source::User => hit.range.start < mask.start || hit.range.end > mask.end,
            Some(_) => false,
            None => true,
        }
    });
    merge(hits);
    // Text that changes always has a finding, also when the start of a key was masked before.
    if let Some(first) = hits.first_mut().filter(|first| first.form == Form::Continued) {
        first.form = Form::Text;
    }
    split_at_line_ends(text, hits);
}

/// Masks each line of a secret by itself, so that the line count stays.
pub(super) fn split_at_line_ends(text: &str, hits: &mut Vec<Hit>) {
    let text = text.as_bytes();
    if !hits.iter().any(|hit| memchr::memchr(b'\n', &text[hit.range.clone()]).is_some()) {
        return;
    }
    for mut hit in std::mem::take(hits) {
        let (within, mut at) = (&text[..hit.range.end], hit.range.start);
        while at < within.len() {
            let start = within.skip(at, usize::MAX, is_line_end);
            at = within.line_end(start);
            if at > start {
                hits.push(Hit { range: start..at, ..hit });
                hit.form = if hit.is_secret() { Form::Continued } else { hit.form };
            }
        }
    }
}

/// Gives the tag for a hit's mask, if it gets one.
type Tagger<'t> = &'t dyn Fn(&Hit) -> Option<u16>;

/// Appends `text[range]` with its hits masked. `line` is the number of its first line; the result is that of its last.
pub(super) fn write(
    (text, tag): (&str, Tagger),
    range: Range<usize>,
    hits: &[Hit],
    mut line: usize,
    (out, findings): (&mut String, &mut Vec<Finding>),
) -> usize {
    let mut copy = |out: &mut String, range: Range<usize>| {
        line += memchr::memchr_iter(b'\n', text[range.clone()].as_bytes()).count();
        out.push_str(&text[range]);
        line
    };
    let mut done = range.start;
    for hit in hits.iter().filter(|hit| hit.range.end > range.start && hit.range.start < range.end) {
        // A hit that starts before the range has had its mask written already.
        if hit.range.start >= done {
            let line = copy(out, done..hit.range.start);
            let tag = tag(hit);
            write_mask(&text[hit.range.clone()], hit, tag, out);
            if hit.form != Form::Continued {
                findings.push(Finding { rule: hit.rule.to_owned(), line, tag });
            }
        }
        done = hit.range.end.min(range.end);
    }
    copy(out, done..range.end)
}

fn write_mask(secret: &str, hit: &Hit, tag: Option<u16>, out: &mut String) {
    let quote = match hit.form {
        Form::Leaf(leaf) if tag.is_none() || leaf.contains(HANDLE) => return out.push_str(leaf),
        Form::Leaf(_) => "\"".into(),
        Form::Number(depth) => "\\".repeat((1 << depth) - 1) + "\"",
        _ => String::new(),
    };
    let tag = tag.map(|tag| format!("#{tag:04x}")).unwrap_or_default();
    out.extend([&quote, OPENING, ":", hit.rule, &tag, "]", &quote]);
    // A colour that started before the secret and ended inside it must still end.
    if secret.contains("\x1b[m") || secret.contains("\x1b[0m") {
        out.push_str("\x1b[m");
    }
}
