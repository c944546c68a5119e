//! Finds the secrets in a text.

use std::ops::Range;

use super::is_credential_key;

pub(super) fn secrets(text: &str, known: &[String]) -> Vec<Range<usize>> {
    let mut found: Vec<_> = known.iter().flat_map(|s| text.match_indices(s).map(|(at, s)| at..at + s.len())).collect();
    let word = |b: &u8| b.is_ascii_alphanumeric() || b"_-".contains(b);
    let run = |at: usize| text.as_bytes()[at..].iter().take_while(|b| word(b)).count();
    for prefix in ["ghp_", "sk-ant-", "AKIA", "xoxb-", "glpat-"] {
        found.extend(text.match_indices(prefix).map(|(at, _)| at..at + run(at)).filter(|r| r.len() >= 20));
    }
    for at in memchr::memchr2_iter(b'=', b':', text.as_bytes()) {
        let key = text[..at].trim_end_matches('"');
        let key = &key[key.len() - key.bytes().rev().take_while(word).count()..];
        let start = text.len() - text[at + 1..].trim_start_matches([' ', '"']).len();
        if run(start) >= 6 && is_credential_key(key) {
            found.push(start..start + run(start));
        }
    }
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, kept| next.start < kept.end);
    found
}
