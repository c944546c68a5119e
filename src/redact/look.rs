//! What a value looks like, whatever it stands next to.

use super::bytes::{Bytes, is_alnum, is_digit, is_letter, is_name, is_token};
use super::words::{Words, split, words};

/// A value is judged by this much of its start, so that a long one costs no more than a short one.
pub(super) const JUDGED_BYTES: usize = 160;
/// Shorter values cannot be told from names by their letters alone.
const MIN_RANDOM_BYTES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    /// Empty, a placeholder, a reference to a variable, a path: never a secret.
    Nothing,
    Number,
    /// One run of letters.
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

const PLACEHOLDER: Words = words!(
    "your yours example sample placeholder changeme changeit change replace replaceme insert dummy fake todo fixme tbd
     here redacted masked hidden removed omitted filtered censored sensitive xxx yyy foo bar baz foobar"
);
/// Words that end in a number without being passwords.
const TECHNICAL: Words = words!(
    "int uint float base sha md utf oauth aes rsa ed ec hs rs es ps pkcs argon pbkdf ipv http tls ssl win vec bytes char
     str string arg param var ascii latin iso ecdsa secp curve chacha poly blake crc ec s k v x"
);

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
pub(super) fn noise(value: &[u8]) -> usize {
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

pub(super) fn judged(value: &[u8]) -> &[u8] {
    &value[..value.len().min(JUDGED_BYTES)]
}

pub(super) fn is_hex(value: &[u8]) -> bool {
    value.iter().all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
}

pub(super) fn is_mixed_case(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_lowercase) && value.iter().any(u8::is_ascii_uppercase)
}

pub(super) fn is_random(value: &[u8]) -> bool {
    let value = judged(value);
    let hex = || is_hex(value.strip_prefix(b"0x").unwrap_or(value)) && noise(value) > 2;
    value.len() >= MIN_RANDOM_BYTES && (noise(value) * 3 >= value.len() || hex()) && !is_blanked(value)
}

/// Whether someone has struck the value out, as in `abc_xxxxxxxx` or `abc****`.
pub(super) fn is_blanked(value: &[u8]) -> bool {
    value.chunk_by(u8::eq).any(|run| match run[0] {
        b'x' | b'X' => run.len() >= 5,
        b'*' | b'.' => run.len() >= 3,
        b'0' | b'#' => run.len() >= 16,
        _ => false,
    }) || !value.is_ascii() && (value.holds("…") || value.holds("•"))
}

pub(super) fn look(value: &[u8]) -> Look {
    let value = judged(value);
    let (letters, digits) = (value.iter().any(|b| is_letter(*b)), value.iter().any(|b| is_digit(*b)));
    if value.len() < 3 || !(letters || digits) || is_blanked(value) || is_reference(value) {
        return Look::Nothing;
    }
    if value.contains(&b' ') {
        return if value.len() >= 24 && noise(value) * 2 >= value.len() { Look::Mixed } else { Look::Phrase };
    }
    if is_location(value) || is_object(value) {
        return Look::Nothing;
    }
    if !letters {
        return if value.iter().all(|b| is_digit(*b)) { Look::Number } else { Look::Nothing };
    }
    if value.is_ascii() && is_random(value) {
        return Look::Random;
    }
    let hex = value.strip_prefix(b"-").unwrap_or(value).strip_prefix(b"0x");
    let is_constant = hex.is_some_and(|hex| hex.iter().all(|b| b.is_ascii_hexdigit() || b"_LUlu".contains(b)));
    let is_duration = matches!(value.from(value.skip(0, 12, |b| is_digit(b) || b == b'.')), b"ms" | b"ns" | b"s");
    if is_constant || is_duration || is_file(value) || is_placeholder(value) {
        return Look::Nothing;
    }
    let symbols = value.iter().any(|b| b.is_ascii() && !is_name(*b));
    if symbols || digits && !is_technical(value) || is_mixed_case(value) && noise(value) * 3 > value.len() {
        Look::Mixed
    } else if split(value).next() == Some(value) {
        Look::Word
    } else {
        Look::Name
    }
}

fn is_placeholder(value: &[u8]) -> bool {
    let digits = value.iter().any(|byte| is_digit(*byte));
    // Among digits, a change of case is no sign of a new word.
    let mut plain_words = value.split(|byte| !is_letter(*byte));
    if digits { plain_words.any(|word| word.len() > 3 && PLACEHOLDER.has(word)) } else { PLACEHOLDER.any_in(value) }
}

/// `Uint8Array`, `scram-sha-256`, `u32`.
fn is_technical(value: &[u8]) -> bool {
    let mut previous = &b""[..];
    let explained = |word| {
        let before = std::mem::replace(&mut previous, word);
        !is_digit(word.at(0)) || TECHNICAL.has(before) && (before.len() > 1 || noise(value) <= 2 && value.len() > 7)
    };
    split(value).all(explained) || value.len() <= 4 && b"uif".contains(&value[0]) && is_digit(value[1])
}

/// Whether the value says where the secret is: a variable, a template's slot, a mask.
fn is_reference(value: &[u8]) -> bool {
    let name = &value[1..value.skip(1, JUDGED_BYTES, |byte| is_alnum(byte) || byte == b'_')];
    let rest = value.from(name.len() + 1);
    let is_variable = !name.is_empty() && (!is_mixed_case(name) || noise(name) * 4 < name.len()) && !is_random(name);
    let last = value.before(value.len());
    let opens = match value[0] {
        // A password hash has the form `$2b$12$…`.
        b'$' => is_variable && !(rest.at(0) == b'$' && is_random(rest)) || value[1] == b'$',
        b'%' => rest.at(0) == b'%' && is_variable || name.len() <= 1 || value[1] == b'(',
        b'<' => last == b'>' || is_variable,
        b'{' => last == b'}' || is_variable,
        b'[' => last == b']' || b"[REDACTED".starts_with(&value[..value.len().min(9)]),
        b'(' => last == b')' || is_variable,
        b'@' | b':' | b'*' | b'&' | b'!' | b'?' => is_variable && !name.iter().any(|byte| is_digit(*byte)),
        b'\\' => true,
        b'-' => value[1] == b'-' && !is_random(value),
        _ => value.starts_with(b"__") && value.ends_with(b"__") || value.starts_with(b"ENC["),
    };
    let slot = |at: usize| match value[at] {
        b'$' | b'#' | b'{' => value.at(at + 1) == b'{' && value.from(at).contains(&b'}') || value.has(at, "$("),
        b'%' => value.at(at + 1) == b's' && !is_alnum(value.at(at + 2)),
        _ => false,
    } || value[at] == b'{' && value.at(value.skip(at + 1, 40, is_name)) == b'}';
    opens || (0..value.len()).any(slot)
}

/// The name of a file that holds a key.
fn is_file(value: &[u8]) -> bool {
    const ENDINGS: Words = words!("pem key crt pub der jks pfx ppk gpg asc json txt yaml yml");
    let ending = value.word_before(value.len());
    value.before(value.len() - ending.len()) == b'.' && ENDINGS.has(ending)
        || value.has(0, "id_ed")
        || value.has(0, "id_rsa")
}

/// How Java prints an object: `java.lang.Object@1b6d3586`.
fn is_object(value: &[u8]) -> bool {
    let class = &value[..value.skip(0, JUDGED_BYTES, |byte| is_name(byte) || byte == b'$')];
    let hash = value.from(class.len() + 1);
    value.at(class.len()) == b'@' && (5..=8).contains(&hash.len()) && is_hex(hash) && class.contains(&b'.')
}

/// A path, a URL or a place in a secret store.
fn is_location(value: &[u8]) -> bool {
    const STORES: Words = words!("arn env file vault ref urn classpath keyring secret secrets ssm projects sha256");
    let head = value.skip(0, 24, |byte| is_token(byte) || byte == b'+');
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| value.has(0, start)) || value.has(1, ":\\");
    // Base64 can start with a slash too, padded or not.
    let is_sized = || value.len().is_multiple_of(4) || value.len() >= 32 && is_mixed_case(value);
    let is_base64 = || is_sized() && !value.iter().any(|b| b"._-".contains(b)) && is_random(value);
    is_path && !is_base64() || value.has(head, "://") || b":/".contains(&value.at(head)) && STORES.has(&value[..head])
}

/// Whether a word is one that code and messages put after `password:`.
pub(super) fn is_common(word: &[u8]) -> bool {
    const COMMON: Words = words!(
        "true false null none nil undefined yes off on auto default empty blank unset unknown void never always any
         string str text bytes byte char int integer number bool boolean object array list dict map hash varchar
         buffer option optional value values data input output result name names self this new old await async function
         lambda return yield typeof require import export const static private public readonly type class struct
         password passwd passphrase pass pwd secret secrets token tokens key keys apikey auth cookie cookies bearer basic
         credential credentials creds user username login email account session config options params args context
         read write include omit inherit ignore manual prompt ask stdin plain plaintext file files env environment
         invalid valid incorrect wrong correct error failure success okay denied mismatch reset change update weak
         strong short long field header headers body query request response policy length strength manager store
         the and for not must should cannot can will was were are has have does with from that please enter your you
         its our again too least only may use used when which into is be to of or if in an a at by as no it
         present absent set sent found match same other another confirm current previous support check test
         compat systemd shadow digest sufficient requisite substack hidden secure secure insecure visible mandatory
         oauth jwt keychain keyring vault native external internal custom random unique local remote global
         source target master server client literal variable parameter argument property attribute callback"
    );
    const ENDINGS: [&str; 12] =
        ["ed", "ing", "tion", "sion", "ment", "able", "ible", "ly", "ness", "ity", "less", "tive"];
    let singular = word.len() - usize::from(word.ends_with(b"ns") || word.ends_with(b"ts"));
    COMMON.has(word) || ENDINGS.iter().any(|ending| word.has_before(singular, ending)) && noise(word) <= 1
}
