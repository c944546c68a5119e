//! Values that say where the secret is: a variable, a template's slot, a prompt in brackets.
//!
//! Passwords have these symbols too, so only a well-formed reference counts: `$DB_PASS` is one, and `$Heron42!` is not.

use super::{JUDGED_BYTES, has_number, is_mixed_case, is_random, names_credential, noise};
use crate::redact::bytes::{Bytes, is_alnum, is_digit, is_letter, is_name};

/// These start a slot even when the value was cut at a space before the slot's end.
const OPENINGS: [&str; 11] = ["${", "$(", "{{", "{%", "#{", "%{", "<%", "<?", "%(", "ENC[", "ENC("];

pub(super) fn is_reference(value: &[u8]) -> bool {
    OPENINGS.iter().any(|opening| value.starts_with(opening.as_bytes()))
        || value.starts_with(b"__") && value.ends_with(b"__")
        || value.starts_with(b"`") && value.ends_with(b"`")
        || starts_with_variable(value)
        || (0..value.len()).any(|at| is_slot(value, at))
}

/// Whether a name is as programmers write them.
fn is_variable(name: &[u8]) -> bool {
    let is_shouted = !name.iter().any(u8::is_ascii_lowercase);
    let is_readable = !is_mixed_case(name) || noise(name) * 4 < name.len();
    let has_parts = name.contains(&b'_') && !is_mixed_case(name);
    !name.is_empty()
        && !is_random(name)
        && (is_shouted || has_parts || is_readable && (!has_number(name) || names_credential(name)))
}

fn starts_with_variable(value: &[u8]) -> bool {
    // Compose and make double the sign, and a shell script may escape it.
    let start = value.skip(1, 1, |byte| byte == b'$' && b"$\\".contains(&value[0]));
    let name = &value[start..value.skip(start, JUDGED_BYTES, |byte| is_alnum(byte) || byte == b'_')];
    let rest = value.from(start + name.len());
    // What follows the name must go on as code or a path does, not as a password: `$heron!42`, `$heron->sky42`.
    let is_shouted = name.len() > 2 && !name.iter().any(u8::is_ascii_lowercase);
    let goes_on = is_shouted || names_credential(value) || !has_number(rest) && !b"!#*^~".contains(&rest.at(0));
    let is_named = is_variable(name) && goes_on;
    let is_enclosed = |closer: u8| {
        value.before(value.len()) == closer && !(has_number(name) && is_letter(name[0]) && rest.len() == 1 && !is_named)
    };
    match value[0] {
        // A password hash has the form `$2b$12$…`.
        b'$' => (is_named || name.is_empty() && !has_number(rest)) && !(rest.at(0) == b'$' && is_random(rest)),
        b'%' => b"%(".contains(&rest.at(0)) && is_named || name.len() <= 1 && !has_number(rest),
        b'<' => is_enclosed(b'>') || is_named,
        b'{' => is_enclosed(b'}') || is_named,
        b'[' => is_enclosed(b']'),
        b'(' => is_enclosed(b')') || is_named,
        b'@' | b':' | b'*' | b'&' | b'!' | b'?' => is_named && !name.iter().any(|byte| is_digit(*byte)),
        b'\\' => !has_number(value) || value.at(1) == b'$' && is_named || b"xu\\".contains(&value.at(1)),
        b'-' => value[1] == b'-' && !is_random(value) && !(has_number(value) && is_mixed_case(value)),
        _ => false,
    }
}

/// Whether a slot starts at `at`: `${x}`, `#{x}`, `{{ x }}`, `$(x)`, `{x}`, `%s`.
fn is_slot(value: &[u8], at: usize) -> bool {
    let is_closed = |closer: u8| value.from(at).contains(&closer);
    match (value[at], value.at(at + 1)) {
        (b'$' | b'#' | b'{', b'{') => is_closed(b'}'),
        (b'$', b'(') => is_letter(value.at(at + 2)) && (is_closed(b')') || !has_number(value.from(at))),
        (b'%', b's') => !is_alnum(value.at(at + 2)),
        (b'{', _) => {
            let name = &value[at + 1..value.skip(at + 1, 40, is_name)];
            let is_closed = value.at(at + 1 + name.len()) == b'}';
            is_closed && (names_credential(name) || !has_number(value))
        }
        _ => false,
    }
}
