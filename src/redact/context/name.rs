//! The name around a trigger, and what its surroundings say of it.

use std::ops::Range;

use super::claim::{Claim, Spelling, Syntax};
use crate::redact::bytes::{Bytes, is_alnum, is_digit, is_name, is_quote};
use crate::redact::keys::{Key, MAX_KEY_BYTES, Noun, Tier, classify, names_service};
use crate::redact::look::is_mixed_case;
use crate::redact::words::{Words, words};

/// A name in the text, and what it is taken for.
pub(super) struct Named {
    pub range: Range<usize>,
    pub key: Key,
}

impl Named {
    /// What the name claims of a value that `syntax` joins it to.
    pub fn claim(&self, text: &[u8], syntax: Syntax) -> Claim {
        let own = &text[self.range.clone()];
        let spelling = match () {
            () if self.is_bound(text) => Spelling::Bound,
            () if !own.iter().any(u8::is_ascii_lowercase) && own.is_ascii() => {
                // `$env:TOKEN` and `$TOKEN` are variables, like `const TOKEN`; a string is a literal there all the same.
                let is_string = is_quote(text.at(text.skip(self.range.end, 4, |byte| b" =".contains(&byte))));
                if self.is_declared(text) && !is_string { Spelling::Declared } else { Spelling::Shouted }
            }
            () if self.is_declared(text) => Spelling::Declared,
            () => Spelling::Plain,
        };
        Claim { key: self.key, syntax, spelling, name_at: Some(self.range.start), names_service: names_service(own) }
    }

    fn is_declared(&self, text: &[u8]) -> bool {
        const DECLARATIONS: Words = words!("let const var val mut final static pub string str auto char int define");
        let (own, start) = (&text[self.range.clone()], self.range.start);
        text.before(start) == b' ' && DECLARATIONS.has(text.word_before(start - 1))
            || [&b"self."[..], b"this.", b"request.", b"req."].iter().any(|owner| own.starts_with(owner))
            || text.has_before(start, "->")
            || text.before(start) == b'$'
    }

    /// Vue's `:password="…"` and `v-model:password="…"`, and Angular's `[password]="…"`.
    fn is_bound(&self, text: &[u8]) -> bool {
        let Range { start, end } = self.range;
        let directive = text.back(start.saturating_sub(1), 12, is_name);
        let is_directive = text.before(directive) <= b' '
            && (directive + 1 == start || text.has(directive, "v-") || text.has(directive, "x-"));
        text.before(start) == b':' && is_directive && text.has(end, "=\"")
            || text.has_before(start, " [") && text.has(end, "]=\"")
    }
}

/// The whole name that the trigger `word` is part of, unless it is too long or nothing could be its value.
pub(super) fn around(text: &[u8], word: Range<usize>) -> Result<Range<usize>, Range<usize>> {
    // A trigger may end in what follows the name.
    let word_end = text.back(word.end, 2, |byte| b"=\"': ".contains(&byte));
    let start = text.back(word.start, MAX_KEY_BYTES, is_name);
    let run_end = text.skip(word_end, MAX_KEY_BYTES, is_name);
    // A row of dots leads from a name to its value.
    let dots = (word_end..run_end).find(|&at| text.at(at) == b'.' && text.has(at, "...."));
    let end = dots.unwrap_or_else(|| text.back(run_end, run_end - word_end, |byte| byte == b'.'));
    let is_whole = !is_name(text.before(start)) && !text.has_before(start, "[REDACTED:");
    if is_whole && (dots.is_some() || could_take_value(text, end)) { Ok(start..end) } else { Err(start..run_end) }
}

fn could_take_value(text: &[u8], at: usize) -> bool {
    let next = text.at(at);
    next <= b' ' || !next.is_ascii() || b"=:\"'`]>,()<*|?;{}".contains(&next) || text.has(at, "[] =")
}

/// What the name is, with what stands before it taken into account.
pub(super) fn identify(text: &[u8], name: Range<usize>) -> Option<Key> {
    let own = &text[name.clone()];
    if let Some(key) = in_query(text, &name) {
        return Some(key);
    }
    let qualifier = if text.before(name.start) == b' ' { text.word_before(name.start - 1) } else { b"" };
    if !qualifier.is_empty() && (own.eq_ignore_ascii_case(b"key") || own.eq_ignore_ascii_case(b"token")) {
        return after_qualifier(text, name, qualifier);
    }
    let faint = |noun| Some(Key::possible(Tier::Faint, noun));
    let is_json_key = text.before(name.start) == b'"';
    match own {
        b"key" if text.has_before(name.start, "login(") => Some(Key::possible(Tier::Token, Noun::Key)),
        _ if own.eq_ignore_ascii_case(b"key") && is_in_jwt(text, name.start) => {
            Some(Key::possible(Tier::Token, Noun::Key))
        }
        _ if own.eq_ignore_ascii_case(b"key") => faint(Noun::Key)
            .filter(|_| has_key_for_value(text, name.end) || text.has_before(name.start, "--from-literal=")),
        // Azure numbers an account's two keys, and KMS gives a data key as `Plaintext`.
        b"key1" | b"key2" | b"Plaintext" => faint(Noun::Key),
        b"keys" if text.has(name.end, ": [") => faint(Noun::Key),
        // In data these are stored beside what they protect. In a configuration they are the secret.
        b"salt" | b"hmac" if !is_json_key => faint(Noun::Secret),
        b"device_code" => faint(Noun::Token),
        b"pin" | b"PIN" | b"pin-value" if has_pin_for_value(text, name.end) => Some(Key::PASSWORD),
        _ if own.ends_with(b"PAGE_TOKEN") && !own.holds("next") => faint(Noun::Token),
        _ if own.ends_with(b".sid") || own == b"ASP.NET_SessionId" => faint(Noun::Cookie),
        // Bundler names a credential after its host.
        _ if own.starts_with(b"BUNDLE_") && own.holds("__") => Some(Key::possible(Tier::Vague, Noun::Credential)),
        _ => classify(own).filter(|key| !names_something_else(text, &name, *key)),
    }
}

/// Words that say little anywhere else, as parameters of a URL: `?key=`, `&sig=`.
fn in_query(text: &[u8], name: &Range<usize>) -> Option<Key> {
    const IN_QUERY: Words = words!("key sig signature code");
    let is_parameter =
        text.at(name.end) == b'=' && (b"?&".contains(&text.before(name.start)) || text.has_before(name.start, "&amp;"));
    let last_word = text.word_before(name.end);
    let is_whole = last_word.len() == name.len() || last_word.len() > 4;
    let noun = if last_word.has(0, "sig") { Noun::Signature } else { Noun::Key };
    (is_parameter && is_whole && IN_QUERY.has(last_word)).then_some(Key::possible(Tier::Faint, noun))
}

/// `API key: …` names a credential, and `unexpected token: …` does not.
fn after_qualifier(text: &[u8], name: Range<usize>, qualifier: &[u8]) -> Option<Key> {
    let own = &text[name.clone()];
    // OpenWrt's Wi-Fi password.
    if qualifier == b"option" && own == b"key" {
        return Some(Key::PASSWORD);
    }
    let key = classify(&text[name.start - 1 - qualifier.len()..name.end]);
    let stands_alone = text.at(name.end) == b'=' || own.len() > 3 && key.is_some_and(|key| key.tier < Tier::Token);
    if stands_alone { classify(own) } else { key.filter(|key| key.tier > Tier::Faint) }
}

/// A bare `key` is most often a map's. Those are not long runs of letters in both cases.
fn has_key_for_value(text: &[u8], name_end: usize) -> bool {
    let at = text.skip(name_end, 5, |byte| is_quote(byte) || b":= ".contains(&byte));
    let value = &text[at..text.skip(at, 65, is_alnum)];
    (30..=64).contains(&value.len()) && !b"+/=-_.".contains(&text.at(at + value.len())) && is_mixed_case(value)
}

/// `"Jwt": { "Key": …`, as ASP.NET's settings have it.
fn is_in_jwt(text: &[u8], name_start: usize) -> bool {
    let above = &text[name_start.saturating_sub(96)..name_start];
    memchr::memrchr(b'{', above)
        .is_some_and(|open| above.has_before(open, "jwt\": ") || above.has_before(open, "jwtsettings\": "))
}

/// A board's pins have one or two digits.
fn has_pin_for_value(text: &[u8], name_end: usize) -> bool {
    let at = text.skip(name_end, 5, |byte| is_quote(byte) || b":= ".contains(&byte));
    let end = text.skip(at, 13, is_digit);
    text[name_end..at].iter().any(|byte| b":=".contains(byte))
        && (4..=12).contains(&(end - at))
        && !is_name(text.at(end))
}

/// Whether a credential's word is a type, a file, a test's verdict, an id or a hash here.
fn names_something_else(text: &[u8], name: &Range<usize>, key: Key) -> bool {
    let own = &text[name.clone()];
    // `"AWS::IAM::AccessKey"`
    let is_type = || text.has_before(name.start, "::") && text.at(name.end) == b'"' && own[0].is_ascii_uppercase();
    // `secrets/token.txt:12:…` and `/etc/passwd:root:…` are what grep prints.
    let is_file = || {
        let is_joined = text.at(name.end) == b':' && text.at(name.end + 1) > b' ' && !text.has_before(name.start, "${");
        is_joined && (text.before(name.start) == b'/' || key.tier == Tier::Faint)
    };
    let is_verdict = || own == b"PASS" && text.at(name.end) != b'=' && !text.has_before(name.start, "> ");
    // Git's `signingkey` is the id of a GPG key.
    let is_key_id = || {
        let id = text.skip(name.end, 3, |byte| b" =".contains(&byte));
        let length = text.skip(id, 41, |byte| is_digit(byte) || byte.is_ascii_uppercase()) - id;
        own.ends_with(b"signingkey") && matches!(length, 8 | 16 | 40)
    };
    // `--set-secrets=DB_PASSWORD=db:latest` maps a variable to a secret's name.
    let is_mapping = || text.has_before(name.start, "-secrets=") || own.ends_with(b"-secrets");
    is_type() || is_file() || is_verdict() || is_key_id() || is_mapping() || text.has_before(name.start, "checksum/")
}
