//! How far a value is from anything that a person would write.

use super::{is_blanked, is_hex, is_noun, judged};
use crate::redact::bytes::{Bytes, is_alnum, is_digit, is_letter};
use crate::redact::words::split;

/// Shorter values cannot be told from names by their letters alone.
const MIN_RANDOM_BYTES: usize = 16;
/// A salt of any printable characters is at least this long.
const MIN_SOUP_BYTES: usize = 24;

/// For each letter, those that often follow it in English and in identifiers.
const FOLLOWERS: [u32; 26] = followers(
    "bcdfgiklmnprstuvwxy aeijlorsuy acehiklortuy adeilorsuy abcdefglmnpqrstvwxy aefilortuy aeghilnorsu aeiortu \
     abcdefglmnoprstvxz aeosu aeis adefilostuy abeimopsuy acdefgiklnopstuvy abcdfgiklmnoprstuvwx aehiloprstuy u \
     acdefgiklmnoprstuvy acehiklmopstuwy acehiloprstuwy abcdefgilmnprst aeio aehinors aceipt eilmnpst aeio",
);

const fn followers(list: &str) -> [u32; 26] {
    let (mut sets, mut letter, mut at) = ([0; 26], 0, 0);
    while at < list.len() {
        match list.as_bytes()[at] {
            b' ' => letter += 1,
            follower => sets[letter] |= 1 << (follower - b'a'),
        }
        at += 1;
    }
    sets
}

/// How many neighbouring pairs of characters would be odd in a name: about 6 in 10 if random, under 2 in 10 if not.
pub fn noise(value: &[u8]) -> usize {
    value.split(|byte| *byte == b'_').map(noise_of_piece).sum()
}

fn noise_of_piece(value: &[u8]) -> usize {
    let has_lower = value.iter().any(u8::is_ascii_lowercase);
    let lower = |at: usize| value.at(at).is_ascii_lowercase();
    let odd = |at: &usize| match (value[at - 1], value[*at]) {
        (b'a'..=b'z', b'A'..=b'Z') => !(lower(at + 1) && lower(at + 2)),
        (b'A'..=b'Z', b'A'..=b'Z') if has_lower => true,
        (a, b) if is_letter(a) && is_letter(b) => {
            FOLLOWERS[usize::from((a | 0x20) - b'a')] >> ((b | 0x20) - b'a') & 1 == 0
        }
        (a, b) if is_alnum(a) && is_alnum(b) => is_digit(a) != is_digit(b),
        (_, b) => b.is_ascii_punctuation() && !b"_-./:,".contains(&b),
    };
    (1..value.len()).filter(odd).count()
}

/// Whether a third of its pairs or more are odd.
pub fn is_noisy(value: &[u8]) -> bool {
    noise(value) * 3 >= value.len()
}

/// Whether two in five are, which hardly any name reaches.
pub fn is_very_noisy(value: &[u8]) -> bool {
    noise(value) * 5 >= value.len() * 2
}

pub fn is_random(value: &[u8]) -> bool {
    let value = judged(value);
    let hex = || {
        value.strip_prefix(b"0x").unwrap_or(value).split(|byte| b",:".contains(byte)).all(is_hex)
            && (noise(value) > 2 || is_uuid(value))
    };
    value.len() >= MIN_RANDOM_BYTES && (is_noisy(value) || hex()) && !is_blanked(value)
}

pub fn is_uuid(value: &[u8]) -> bool {
    value.len() == 36 && is_hex(value) && value[8] == b'-'
}

/// Whether it is drawn from all printable characters, as WordPress's salts are. Any syntax in it is there by chance.
pub fn is_soup(value: &[u8]) -> bool {
    /// Templates and expressions have words, and spaces between them.
    const MAX_WORD_BYTES: usize = 5;
    value.len() >= MIN_SOUP_BYTES
        && value.is_ascii()
        && noise(value) * 2 >= value.len()
        && super::is_mixed_case(value)
        && !split(value).any(|word| word.len() > MAX_WORD_BYTES - 1 && is_noun(word))
        && value.split(|byte| !byte.is_ascii_lowercase()).all(|word| word.len() <= MAX_WORD_BYTES || noise(word) > 0)
}
