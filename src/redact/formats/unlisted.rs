//! Tokens of providers that are not in the table, known by the habits that providers share.

use std::ops::Range;

use super::shape::is_inside_blob;
use crate::redact::bytes::{Bytes, is_alnum, is_digit, is_letter, is_name, is_quote, is_token};
use crate::redact::keys::classify;
use crate::redact::look::{is_blanked, is_hex, is_mixed_case, is_random, judged, noise};
use crate::redact::words::{Words, split, words};

const MAX_PREFIX_BYTES: usize = 32;
const MIN_BODY_BYTES: usize = 20;
/// Ids have prefixes too, but are rarely this long.
const MIN_PLAIN_BODY_BYTES: usize = 36;

/// In a prefix, these say that the token is meant to be seen, or is an id.
const PUBLIC: Words = words!(
    "pk pub public publishable phc cs id cache idempotency hash sha md req request trace msg resp call run file cursor
     page next toolu srvtoolu chatcmpl thread evt event sig tx txn price prod ws rs fc img asset chunk tmp user org"
);
/// These are telling even before a body that could be a hash.
const SECRET: Words = words!("sk pat secret apikey live priv private token key api");

/// The token around a telling word that ends at `body`, as in `acme_live_…` or `acme-pat-…`.
pub(in crate::redact) fn after_word(text: &[u8], body: usize) -> Option<Range<usize>> {
    let end = text.skip(body, 64, is_token);
    if end - body < MIN_BODY_BYTES {
        return None;
    }
    let start = text.back(body, MAX_PREFIX_BYTES, is_token);
    let (prefix, word) = (&text[start..body], text.word_before(body - 1));
    let is_glued = word.len() <= 5 && (word.ends_with(b"pat") || word.ends_with(b"key"));
    let is_whole_word = SECRET.has(word) || is_glued || start + word.len() + 1 < body && word.len() <= 6;
    // A version or an environment may stand between the word and the random part.
    let label = text.skip(body, 8, |byte| byte.is_ascii_lowercase() || is_digit(byte));
    let random =
        &text[if b"_-".contains(&text.at(label)) && end - label > MIN_BODY_BYTES { label + 1 } else { body }..end];
    let longest_piece = random.split(|byte| !is_alnum(*byte)).map(<[u8]>::len).max().unwrap_or(0);
    let is_secret = if is_mixed_case(random) {
        longest_piece >= 12 && noise(random) * 5 >= random.len() * 2
    } else {
        let is_telling = SECRET.has(word) && (text.before(body) == b'_' || word == b"sk" || word == b"pat");
        is_telling
            && word[0].is_ascii_lowercase()
            && (longest_piece >= 24 || random.len() == 36 && is_hex(random))
            && is_random(random)
    };
    let is_public = split(prefix).any(|part| part != word && PUBLIC.has(part));
    let is_name = !is_token(text.before(start)) && noise(prefix) <= 5 && !is_mixed_case(prefix.from(1));
    (is_whole_word && is_secret && is_name && !is_public).then(|| standing_alone(text, start, body))?
}

/// The token that a long run of letters and digits is part of, if any. A few providers have too little prefix for the table.
pub(in crate::redact) fn around_run(text: &[u8], run: Range<usize>) -> Option<(Range<usize>, &'static str)> {
    if let Some(token) = discord(text, run.clone()) {
        return Some((token, "discord-token"));
    }
    let body = judged(&text[run.clone()]);
    if body.strip_prefix(b"SK").is_some_and(|hex| hex.len() == 32 && is_hex(hex)) {
        return Some((run, "twilio-key"));
    }
    let is_noise = || is_mixed_case(body) && noise(body) * 5 >= body.len() * 2;
    let prefix = run.start.saturating_sub("s.".len());
    if body.len() == 24 && text.from(prefix).starts_with(b"s.") && !is_name(text.before(prefix)) && is_noise() {
        return Some((prefix..run.end, "vault-token"));
    }
    if text.before(run.start) != b'_' || body.len() < MIN_PLAIN_BODY_BYTES || is_token(text.at(run.end)) {
        return None;
    }
    let start = text.back(run.start, 16, |byte| byte.is_ascii_lowercase() || is_digit(byte) || byte == b'_');
    let prefix = &text[start..run.start];
    let is_prefix = prefix.len() > 2 && is_letter(prefix[0]) && !is_token(text.before(start)) && !PUBLIC.any_in(prefix);
    let is_secret = is_prefix && is_noise();
    is_secret.then(|| standing_alone(text, start, run.start))?.map(|token| (token, "token"))
}

/// The whole token, unless it is part of a file's name or of a blob, or is given as something's id.
fn standing_alone(text: &[u8], start: usize, body: usize) -> Option<Range<usize>> {
    let label_end = text.back(start, 6, |byte| is_quote(byte) || b":= ".contains(&byte));
    let label = &text[text.back(label_end, 48, is_name)..label_end];
    let is_labelled = text[label_end..start].iter().any(|byte| b":=".contains(byte));
    const IDS: Words = words!("id ids cursor token etag hash name");
    if is_labelled && split(label).last().is_some_and(|word| IDS.has(word)) && classify(label).is_none() {
        return None;
    }
    let judged_end = text.skip(body, 256, is_token);
    let is_file =
        text.at(judged_end) == b'.' && (2..=5).contains(&(text.skip(judged_end + 1, 8, is_alnum) - judged_end - 1));
    let is_code = text.at(judged_end) == b'(';
    if is_file || is_code || is_inside_blob(text, start) || is_blanked(&text[body..judged_end]) {
        return None;
    }
    Some(start..text.skip(judged_end, usize::MAX, is_token))
}

/// A bot's id in base64, a time and a signature, with dots between and no prefix.
fn discord(text: &[u8], id: Range<usize>) -> Option<Range<usize>> {
    let is_id = (24..=28).contains(&id.len()) && b"MNO".contains(&text.at(id.start)) && text.at(id.end) == b'.';
    (is_id && text.skip(id.end + 1, 7, is_token) == id.end + 7 && text.at(id.end + 7) == b'.').then_some(())?;
    let signature = id.end + 8..text.skip(id.end + 8, 64, is_token);
    (signature.len() >= 27 && is_random(&text[signature.clone()])).then_some(id.start..signature.end)
}
