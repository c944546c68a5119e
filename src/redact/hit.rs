//! A stretch of text to mask.

use std::ops::Range;

use super::keys::Noun;
use super::reason::{Evidence, Ground, Verdict};
use crate::sort::sort_by;

#[derive(Debug, Clone)]
pub(super) struct Hit<'r> {
    pub range: Range<usize>,
    pub rule: &'r str,
    pub source: Source,
    pub form: Form,
    pub verdict: Verdict,
    /// Where the verdict depended on it.
    pub ground: Option<Ground>,
}

/// What found a secret. Where hits overlap, the greatest names the mask.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Repeat,
    Unlisted,
    /// With what its name, if it has one, calls it.
    Context(Option<Noun>),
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
    /// No secret: a candidate that was left. Recorded only for an explanation.
    Left,
}

impl<'r> Hit<'r> {
    pub fn new(range: Range<usize>, rule: &'r str, source: Source) -> Self {
        let evidence = match source {
            Source::Repeat => Evidence::Repeat,
            Source::Unlisted => Evidence::TokenHabit,
            Source::Context(_) => Evidence::Place,
            Source::Provider(_) => Evidence::Format,
            Source::User => Evidence::UserRule,
            Source::Known => Evidence::KnownValue,
            Source::Structure => Evidence::CredentialKey,
        };
        Self { range, rule, source, form: Form::Text, verdict: Verdict::Mask(evidence), ground: None }
    }

    pub fn is_secret(&self) -> bool {
        !matches!(self.form, Form::OpenBlock | Form::Left)
    }
}

/// Sorts hits, and joins those that overlap.
pub(super) fn merge(hits: &mut Vec<Hit>) {
    hits.retain(|hit| !hit.range.is_empty());
    sort_by(hits, |hit| (hit.range.start, 0));
    hits.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
            if next.source > kept.source {
                *kept = Hit { range: kept.range.clone(), form: kept.form, ..*next };
            }
            if matches!(next.form, Form::Leaf(_)) || matches!((kept.form, next.form), (Form::Text, Form::Number(_))) {
                kept.form = next.form;
            }
        }
        overlaps
    });
}
