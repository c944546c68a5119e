//! A stretch of text to mask.

use std::ops::Range;

#[derive(Debug, Clone)]
pub(super) struct Hit<'r> {
    pub range: Range<usize>,
    pub rule: &'r str,
    pub source: Source,
    pub form: Form,
}

/// What found a secret. Where hits overlap, the greatest names the mask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Unlisted,
    Context,
    /// With the length of the prefix that told it.
    Provider(u8),
    User,
    Known,
    Structure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Text,
    /// A further piece of the secret before it, and so no finding of its own.
    Continued,
    /// A JSON number, whose mask needs quotes, inside so many JSON strings.
    Number(u8),
    /// A whole JSON value, and what replaces it.
    Leaf(&'static str),
    /// No secret: the start of a block that is still open at the end of the text, which a stream has to remember.
    OpenBlock,
}

impl<'r> Hit<'r> {
    pub fn new(range: Range<usize>, rule: &'r str, source: Source) -> Self {
        Self { range, rule, source, form: Form::Text }
    }
}

/// Sorts hits, and joins those that overlap.
pub(super) fn merge(hits: &mut Vec<Hit>) {
    hits.retain(|hit| !hit.range.is_empty());
    crate::order::sort_by_key(hits, |hit| hit.range.start);
    hits.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            if next.source > kept.source {
                (kept.rule, kept.source) = (next.rule, next.source);
            }
            if matches!(next.form, Form::Leaf(_)) || matches!((kept.form, next.form), (Form::Text, Form::Number(_))) {
                kept.form = next.form;
            }
        }
        overlaps
    });
}
