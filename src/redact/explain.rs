//! Says why each candidate in a text was masked or left, without showing it.

use serde::Serialize;

use super::hit::{Form, Hit};
use crate::sort::sort_by;

/// One candidate for a credential, and what became of it. It never holds the value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// The character that it starts at, from 1.
    pub column: usize,
    /// Whether it is masked.
    pub masked: bool,
    /// The rule that weighed it. Empty if its name set off none.
    pub rule: String,
    /// Why, in a few words.
    pub reason: &'static str,
    /// The kind of text that it was taken to stand in, if that counted.
    pub context: Option<&'static str>,
}

/// Explains what is `masked`, which is settled, and the candidates that were `left` outside it.
pub(super) fn explain<'r>(text: &str, masked: Vec<Hit<'r>>, mut left: Vec<Hit<'r>>) -> Vec<Explanation> {
    left.retain(|hit| {
        let next = masked.get(masked.partition_point(|mask| mask.range.end <= hit.range.start));
        next.is_none_or(|mask| mask.range.start >= hit.range.end)
    });
    let mut hits = masked;
    hits.append(&mut left);
    sort_by(&mut hits, |hit| (hit.range.start, 0));
    // Several rules may have weighed one value.
    hits.dedup_by_key(|hit| hit.range.start);
    let (mut line, mut column, mut read) = (1, 1, 0);
    let explained = hits.iter().filter(|hit| hit.form != Form::Continued).map(|hit| {
        let start = text.floor_char_boundary(hit.range.start);
        for character in text[read..start].chars() {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        read = start;
        let (masked, reason) = (hit.verdict.masks(), hit.verdict.describe());
        let context = hit.ground.map(|ground| ground.describe());
        Explanation { line, column, masked, rule: hit.rule.to_owned(), reason, context }
    });
    explained.collect()
}
