//! Secrets that are known by their own shape, wherever they stand.

mod shape;
mod table;
#[cfg(test)]
mod tests;
pub(super) mod unlisted;

use std::ops::Range;

use super::bytes::Bytes;
pub(super) use shape::{Shape, starts_word};
pub(super) use table::PROVIDERS;

/// Narrows or refuses a match, for the few formats that a shape cannot describe.
pub(super) fn confirm(rule: &str, text: &[u8], found: Range<usize>) -> Option<Range<usize>> {
    match rule {
        // The header is matched backwards, so it may have taken in a prefix.
        "jwt" => (found.start..found.end.min(found.start + 32))
            .find(|&at| text.from(at).starts_with(b"eyJ") || text.from(at).starts_with(b"eyA"))
            .filter(|&at| text[at..found.end].iter().filter(|byte| **byte == b'.').count() > 1 || found.len() > 100)
            .map(|_| found),
        "jwe" => (memchr::memchr_iter(b'.', &text[found.clone()]).count() >= 4).then_some(found),
        // These prefixes are also words that end the names of other things.
        "mailgun-key" | "launchdarkly-key" | "firecrawl-key" | "woocommerce-secret" | "voyage-key"
        | "gocardless-token" | "coderabbit-key" | "klaviyo-key" | "clickhouse-secret" => {
            (!b"-_/.".contains(&text.before(found.start))).then_some(found)
        }
        // Base64 that is wrapped into lines starts a word at each of them.
        "facebook-token" | "square-token" | "fauna-key" | "crates-token" | "confluent-secret" | "brave-key" => {
            let is_cut = b"+/=".contains(&text.at(found.end)) || b"+/".contains(&text.before(found.start));
            (!is_cut && !text[found.start + 4..found.end].holds("AAAA")).then_some(found)
        }
        _ => Some(found),
    }
}
