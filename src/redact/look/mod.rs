//! What a value looks like, whatever it stands next to.

mod inert;
mod language;
mod noise;
mod reference;

use super::bytes::{Bytes, is_digit, is_letter, is_name};
use super::reason::Doubt;
use super::words::{Words, split, words};
pub(super) use inert::{is_blanked, is_pattern, is_store};
pub(super) use language::{is_common, is_keyword, is_noun, is_wording, names_credential, says_password};
pub(super) use noise::{is_noisy, is_random, is_soup, is_uuid, is_very_noisy, noise};

/// A value is judged by this much of its start, so that a long one costs no more than a short one.
pub(super) const JUDGED_BYTES: usize = 160;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Number,
    /// One run of letters, in any script.
    Word,
    /// Words joined as in an identifier.
    Name,
    /// Words with spaces between.
    Phrase,
    /// Letters with digits or symbols, as people make passwords.
    Mixed,
    /// As a machine makes them.
    Random,
}

/// How a value looks, or why it is no secret wherever it stands.
pub(super) fn look(value: &[u8]) -> Result<Look, Doubt> {
    let value = judged(value);
    if let Some(doubt) = inert::doubt(value) {
        return Err(doubt);
    }
    if value.contains(&b' ') {
        return Ok(if is_soup(value) { Look::Random } else { Look::Phrase });
    }
    if value.iter().all(|byte| is_digit(*byte)) {
        return Ok(Look::Number);
    }
    if value.is_ascii() && is_random(value) {
        return Ok(Look::Random);
    }
    let has_sign = value.iter().any(|byte| byte.is_ascii() && !is_name(*byte));
    let is_jumbled = value.is_ascii() && is_mixed_case(value) && noise(value) * 3 > value.len();
    Ok(if has_sign || has_digit(value) && !is_technical(value) || is_jumbled {
        Look::Mixed
    } else if !value.is_ascii() || split(value).next() == Some(value) {
        Look::Word
    } else {
        Look::Name
    })
}

pub(super) fn judged(value: &[u8]) -> &[u8] {
    &value[..value.len().min(JUDGED_BYTES)]
}

pub(super) fn is_hex(value: &[u8]) -> bool {
    value.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
}

pub(super) fn is_mixed_case(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_lowercase) && value.iter().any(u8::is_ascii_uppercase)
}

pub(super) fn has_digit(value: &[u8]) -> bool {
    value.iter().any(|byte| is_digit(*byte))
}

/// Whether it has one of the symbols that people add to a password, and that names and paths lack.
pub(super) fn has_symbol(value: &[u8]) -> bool {
    value.iter().any(|byte| b"!@#$%^&*+=~".contains(byte))
}

/// Whether it has digits as people add them to a password: `heron42` and `h3r0n`, but not `field2` or `sha256`.
pub(super) fn has_number(value: &[u8]) -> bool {
    value.iter().filter(|byte| is_digit(**byte)).count() > 1 && !is_technical(value)
}

fn has_letter(value: &[u8]) -> bool {
    value.iter().any(|byte| is_letter(*byte) || !byte.is_ascii())
}

/// `Uint8Array`, `scram-sha-256`, `u32`.
fn is_technical(value: &[u8]) -> bool {
    /// Words that end in a number without being passwords.
    const TECHNICAL: Words = words!(
        "int uint float base sha md utf oauth aes rsa ed ec hs rs es ps pkcs argon pbkdf ipv http tls ssl win vec bytes
         char str string arg param var ascii latin iso ecdsa secp curve chacha poly blake crc b s k v x"
    );
    let mut previous = &b""[..];
    let explained = |word| {
        let before = std::mem::replace(&mut previous, word);
        !is_digit(word.at(0))
            || TECHNICAL.has(before)
                && (before.len() > 1 || before == b"b" && word == b"64" || noise(value) <= 2 && value.len() > 7)
    };
    split(value).all(explained) || value.len() <= 4 && b"uif".contains(&value.at(0)) && is_digit(value.at(1))
}
