//! Values that the host knows to be secret, as they are and in base64.

use std::ops::Range;

use super::bytes::{Bytes, is_digit};
use super::hit::{Hit, Source};
use super::keys::{Noun, Tier, classify};
use super::look::{Look, is_random, look};
use crate::sort::sort_by;

const RULE: &str = "known";
/// The text is sampled at every fourth byte, four bytes at a time, which meets any needle this long.
const STRIDE: usize = 4;
const MIN_SAMPLED_BYTES: usize = 2 * STRIDE - 1;
const FILTER_BITS: u32 = 15;
/// A shorter stretch of base64 would turn up by chance.
const MIN_ENCODED_BYTES: usize = 8;
/// A long value is also sought in pieces, so that it is found when a cut or a stream's window goes through it.
const PIECE_BYTES: usize = 512;
const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Finds any number of strings in one pass.
#[derive(Default)]
pub(super) struct Needles {
    all: Vec<String>,
    /// Four bytes of a needle, its index, and their offset in it; sorted.
    grams: Vec<(u32, usize, usize)>,
    filter: Vec<u64>,
}

fn slot(gram: u32) -> usize {
    (gram.wrapping_mul(0x9E37_79B1) >> (32 - FILTER_BITS)) as usize
}

impl Needles {
    pub fn new(all: Vec<String>) -> Self {
        let (mut grams, mut filter) = (Vec::new(), vec![0; if all.is_empty() { 0 } else { (1 << FILTER_BITS) / 64 }]);
        for (index, needle) in all.iter().enumerate().filter(|(_, needle)| needle.len() >= MIN_SAMPLED_BYTES) {
            // Tokens of one provider start alike, so their middles tell them apart best.
            let middle = (needle.len() - MIN_SAMPLED_BYTES) / 2;
            for (offset, bytes) in needle.as_bytes().windows(STRIDE).enumerate().skip(middle).take(STRIDE) {
                let gram = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
                filter[slot(gram) / 64] |= 1 << (slot(gram) % 64);
                grams.push((gram, index, offset));
            }
        }
        sort_by(&mut grams, |entry| (entry.0 as usize, 0));
        Self { all, grams, filter }
    }

    /// Calls `found` with each place of a needle, and the needle's index.
    pub fn each(&self, text: &[u8], found: &mut dyn FnMut(Range<usize>, usize)) {
        for (index, short) in self.all.iter().enumerate().filter(|(_, needle)| needle.len() < MIN_SAMPLED_BYTES) {
            memchr::memmem::find_iter(text, short).for_each(|at| found(at..at + short.len(), index));
        }
        if self.grams.is_empty() {
            return;
        }
        for (block, bytes) in text.as_chunks::<STRIDE>().0.iter().enumerate() {
            let gram = u32::from_le_bytes(*bytes);
            if self.filter[slot(gram) / 64] >> (slot(gram) % 64) & 1 == 0 {
                continue;
            }
            let first = self.grams.partition_point(|entry| entry.0 < gram);
            for &(_, index, offset) in self.grams[first..].iter().take_while(|entry| entry.0 == gram) {
                let (at, needle) = ((block * STRIDE).wrapping_sub(offset), self.all[index].as_bytes());
                if text.from(at).starts_with(needle) {
                    found(at..at + needle.len(), index);
                }
            }
        }
    }
}

/// The host's secrets, in all their spellings.
#[derive(Default)]
pub(super) struct Known(Needles);

impl Known {
    pub fn new(secrets: &[String]) -> Self {
        let mut needles: Vec<String> = secrets.iter().flat_map(|secret| spellings(secret)).collect();
        needles.sort_unstable();
        needles.dedup();
        Self(Needles::new(needles))
    }

    pub fn is_empty(&self) -> bool {
        self.0.all.is_empty()
    }

    pub fn find(&self, text: &[u8], hits: &mut Vec<Hit>) {
        self.0.each(text, &mut |range, _| match hits.last_mut() {
            // A value that overlaps itself would otherwise give a hit for each byte.
            Some(last) if last.source == Source::Known && last.range.contains(&range.start) => {
                last.range.end = last.range.end.max(range.end);
            }
            _ => hits.push(Hit::new(range, RULE, Source::Known)),
        });
    }

    /// Where a value of several lines may have begun that `text` ends in the middle of.
    pub fn unfinished(&self, text: &str) -> Option<usize> {
        let starts = self.0.all.iter().flat_map(|needle| {
            let is_start = |at: &usize| *at < needle.len() && text.ends_with(&needle[..*at]);
            needle.match_indices('\n').map(|(at, _)| at + 1).filter(is_start).map(|length| text.len() - length)
        });
        starts.min()
    }
}

/// The ways in which a value is sought. Backslash and percent escapes are undone before the search.
pub(super) fn spellings(secret: &str) -> Vec<String> {
    let trimmed = Some(secret.trim()).filter(|trimmed| !trimmed.is_empty()).unwrap_or(secret);
    let mut all = vec![trimmed.to_owned(), trimmed.replace(' ', "+"), trimmed.replace('\n', "\r\n")];
    all.extend(trimmed.lines().map(str::trim).filter(|line| is_random(line.as_bytes())).map(str::to_owned));
    for shift in 0..3 {
        let encoded = encode_base64_inside(trimmed.as_bytes(), shift);
        if encoded.len() >= MIN_ENCODED_BYTES {
            all.push(encoded.replace('+', "-").replace('/', "_"));
            all.push(encoded);
        }
    }
    let pieces = |whole: &String| {
        let starts = (0..whole.len()).step_by(PIECE_BYTES).filter(|at| at + PIECE_BYTES < whole.len());
        let piece =
            |at| whole[whole.floor_char_boundary(at)..whole.floor_char_boundary(at + PIECE_BYTES + 1)].to_owned();
        starts.map(piece).collect::<Vec<_>>()
    };
    let pieces: Vec<String> = all.iter().flat_map(pieces).collect();
    all.extend(pieces);
    all
}

/// The characters of base64 that depend on `value` alone, when `shift` other bytes of a group stand before it.
fn encode_base64_inside(value: &[u8], shift: usize) -> String {
    let (first, end) = ((shift * 8).div_ceil(6), (shift + value.len()) * 8 / 6);
    let character = |index: usize| {
        let bit = index * 6 - shift * 8;
        let pair = u16::from_be_bytes([value[bit / 8], value.at(bit / 8 + 1)]);
        char::from(BASE64[usize::from(pair >> (10 - bit % 8) & 63)])
    };
    (first..end).map(character).collect()
}

/// The bytes that `text` stands for, up to its first character that is not base64.
pub(super) fn decode_base64(text: &[u8]) -> Vec<u8> {
    let (mut bytes, mut bits, mut count) = (Vec::new(), 0_u32, 0);
    let value_of = |byte: &u8| match byte {
        b'A'..=b'Z' => Some(byte - b'A'),
        b'a'..=b'z' => Some(byte - b'a' + 26),
        b'0'..=b'9' => Some(byte - b'0' + 52),
        b'+' => Some(62),
        b'/' => Some(63),
        _ => None,
    };
    for value in text.iter().map_while(value_of) {
        (bits, count) = (bits << 6 | u32::from(value), count + 6);
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count) as u8);
        }
    }
    bytes
}

/// The values of the environment variables that are named like a credential and look like a secret.
///
/// Such a value is masked wherever it turns up, so `postgres`, `true` or a path must not count.
///
/// ```
/// let variables = [("DB_PASSWORD", "postgres"), ("TOKEN_FILE", "/run/token"), ("APP_SECRET", "k9".repeat(8).leak())];
/// assert_eq!(toolweir::redact::secrets_from_env(variables), ["k9".repeat(8)]);
/// ```
pub fn secrets_from_env<N: AsRef<str>, V: AsRef<str>>(variables: impl IntoIterator<Item = (N, V)>) -> Vec<String> {
    let found = variables.into_iter().filter(|(name, value)| is_secret_variable(name.as_ref(), value.as_ref()));
    found.map(|(_, value)| value.as_ref().to_owned()).collect()
}

fn is_secret_variable(name: &str, value: &str) -> bool {
    const MIN_BYTES: usize = 8;
    const MIN_WORDY_BYTES: usize = 16;
    let (Some(key), value) = (classify(name.as_bytes()), value.trim().as_bytes()) else { return false };
    match look(value) {
        // A terminal names its session with a UUID, which turns up in paths.
        Ok(Look::Random) => key.noun != Noun::Session || !value.iter().all(|b| b.is_ascii_hexdigit() || *b == b'-'),
        Ok(Look::Mixed) => {
            key.tier >= Tier::Vague && value.len() >= MIN_BYTES && (key.certain || value.iter().any(|b| is_digit(*b)))
        }
        Ok(Look::Word | Look::Name | Look::Phrase | Look::Number) => {
            key.tier == Tier::Password && value.len() >= MIN_WORDY_BYTES
        }
        Err(_) => false,
    }
}
