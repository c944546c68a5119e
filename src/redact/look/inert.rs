//! Values that are no secret wherever they stand.

use super::reference::is_reference;
use super::{
    JUDGED_BYTES, has_digit, has_letter, has_number, has_symbol, is_hex, is_mixed_case, is_random, is_soup, noise,
};
use crate::redact::bytes::{Bytes, is_digit, is_letter, is_name, is_token};
use crate::redact::reason::Doubt;
use crate::redact::words::{Words, words};

const MIN_BYTES: usize = 3;

pub(super) fn doubt(value: &[u8]) -> Option<Doubt> {
    Some(match () {
        () if value.len() < MIN_BYTES => Doubt::TooShort,
        () if is_blanked(value) || value.has(0, "[REDACTED") => Doubt::Placeholder,
        // A private key has a rule of its own, and any other block is public.
        () if value.has(0, "-----BEGIN ") => Doubt::Identifier,
        () if is_soup(value) && has_symbol(value) && !value.holds("://") => return None,
        () if is_reference(value) => Doubt::Reference,
        () if !has_letter(value) && !has_digit(value)
            || !is_digit(value[0]) && value.iter().all(|byte| *byte == value[0]) =>
        {
            Doubt::Placeholder
        }
        () if is_location(value) => Doubt::Location,
        // A lock file has a package's name first.
        () if is_version(value)
            || value.contains(&b' ') && value.rsplit(|byte| *byte == b' ').next().is_some_and(is_release) =>
        {
            Doubt::Version
        }
        () if is_object(value) => Doubt::Constant,
        () if value.is_ascii() && !value.contains(&b' ') && is_random(value) => return None,
        () if is_constant(value) => Doubt::Constant,
        () if is_file(value) => Doubt::Location,
        () if is_placeholder(value) => Doubt::Placeholder,
        () => return None,
    })
}

/// Whether someone has struck the value out, as in `abc_xxxxxxxx` or `abc****`.
pub fn is_blanked(value: &[u8]) -> bool {
    value.chunk_by(u8::eq).any(|run| match run[0] {
        b'x' | b'X' => run.len() >= 5,
        b'*' | b'.' => run.len() >= 3,
        b'0' | b'#' => run.len() >= 16,
        _ => false,
    }) || !value.is_ascii() && (value.holds("…") || value.holds("•"))
}

fn is_placeholder(value: &[u8]) -> bool {
    const PLACEHOLDER: Words = words!(
        "your yours example sample placeholder changeme changeit change replace replaceme insert dummy fake todo fixme
         tbd here redacted masked hidden removed omitted filtered censored sensitive xxx yyy foo bar baz foobar"
    );
    // Among digits, a change of case is no sign of a new word.
    let mut plain_words = value.split(|byte| !is_letter(*byte));
    if has_digit(value) {
        plain_words.any(|word| word.len() > 3 && PLACEHOLDER.has(word))
    } else {
        PLACEHOLDER.any_in(value)
    }
}

/// `0x1f`, `-0x3fL`, `250ms`.
fn is_constant(value: &[u8]) -> bool {
    let hex = value.strip_prefix(b"-").unwrap_or(value).strip_prefix(b"0x");
    let unit = value.skip(0, 12, |byte| is_digit(byte) || byte == b'.');
    hex.is_some_and(|hex| hex.iter().all(|byte| byte.is_ascii_hexdigit() || b"_LUlu".contains(byte)))
        || unit > 0 && matches!(value.from(unit), b"ms" | b"ns" | b"s")
}

/// `^5.1.0-alpha.3`, `>=1.2 <2`, `npm:other@1.2.3`, `2026-01-05T10:00`, or an address such as `10.0.0.1:80`.
fn is_version(value: &[u8]) -> bool {
    const PROTOCOLS: Words = words!("npm workspace link github catalog patch portal jsr");
    let protocol = value.skip(0, 12, is_letter);
    let is_date =
        after_number(value, 0, b'-').is_some_and(|month| month == 5 && after_number(value, month, b'-') == Some(8));
    let is_figures = !has_letter(value) && !has_symbol(value) && !value.iter().all(|byte| is_digit(*byte));
    is_release(value) || is_date || is_figures || value.at(protocol) == b':' && PROTOCOLS.has(&value[..protocol])
}

fn is_release(value: &[u8]) -> bool {
    let start = value.skip(0, 3, |byte| b"^~<>=v ".contains(&byte));
    after_number(value, start, b'.').is_some_and(|minor| {
        let has_patch =
            after_number(value, minor, b'.').is_some_and(|patch| is_digit(value.at(patch)) || value.at(patch) == b'x');
        // Jenkins numbers its plugins `183.va_f38d`.
        (has_patch || value.at(minor) == b'v' || start > 0 && is_digit(value.at(minor)))
            && !value.iter().any(|byte| b"!@#$%&".contains(byte))
    })
}

/// The place after a short number at `at` and the `sign` that ends it.
fn after_number(value: &[u8], at: usize, sign: u8) -> Option<usize> {
    let end = value.skip(at, 4, is_digit);
    (end > at && value.at(end) == sign).then_some(end + 1)
}

/// The name of a file that holds a key.
fn is_file(value: &[u8]) -> bool {
    const ENDINGS: Words = words!("pem key crt pub der jks pfx ppk gpg asc json txt yaml yml html php svg png");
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

/// Whether a word before a colon names where a secret is kept, as in `env:DB_PASSWORD`.
pub fn is_store(word: &[u8]) -> bool {
    const STORES: Words = words!(
        "arn env file vault ref urn classpath keyring secret secrets ssm projects sha256 self opt localenv input credentialsjson"
    );
    STORES.has(word)
}

/// A path, a URL or a place in a secret store.
fn is_location(value: &[u8]) -> bool {
    let head = value.skip(0, 24, |byte| is_token(byte) || byte == b'+');
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| value.has(0, start)) || value.has(1, ":\\");
    // Base64 can start with a slash too, padded or not.
    let is_sized = || value.len().is_multiple_of(4) || value.len() >= 32 && is_mixed_case(value);
    let is_base64 = || is_sized() && !value.iter().any(|b| b"._-".contains(b)) && is_random(value);
    // So can a password: `/Heron42`.
    let is_chosen = || !value[1..].iter().any(|b| b"/\\.".contains(b)) && has_number(value) && is_mixed_case(value);
    is_path && !is_base64() && !is_chosen()
        || value.has(head, "://")
        || b":/".contains(&value.at(head)) && is_store(&value[..head])
}

/// A regular expression or a format, as in a schema, a validator or a sed script.
pub fn is_pattern(value: &[u8]) -> bool {
    let starts_as_one =
        [".*", ".+", "(.*", "(.+", "\\(", "[^", "^[", "^(", "\\K", "\\S"].iter().any(|start| value.has(0, start));
    let is_in = |part: &str| value.windows(part.len()).any(|window| window == part.as_bytes());
    let has_class = ["[a-z", "[A-Z", "[0-9", "0-9]", "(?:"].iter().any(|part| is_in(part))
        || value.ends_with(b"|") && !has_number(value);
    let has_syntax = ["(?", "\\d", "\\w", "\\s", ".*", "[^", "</", "/>"].iter().any(|part| is_in(part));
    let is_escape = |at: usize| value[at] == b'\\' && value.skip(at + 1, 3, is_letter) < at + 3;
    // In `Canyon\deer61` the backslash is only a symbol.
    let is_word = value.contains(&b'\\') && !(0..value.len()).any(is_escape) && !is_in("[") && !is_in("(");
    has_class
        || (starts_as_one || has_syntax && !is_word)
            && !(is_soup(value) || !starts_as_one && noise(value) * 2 >= value.len())
}
