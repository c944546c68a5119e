//! Masks JSON text in place, so that everything else in it stays byte for byte.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use super::bytes::Bytes;
use super::custom::Custom;
use super::escapes::Encoding;
use super::hit::{Form, Hit, Source};
use super::keys::{Noun, credential_key, is_fact};
use super::layers;
use super::look::is_random;
use super::mask::{masks_in, tags_in};
use super::words::{Words, words};

const LEAF: &str = "\"[REDACTED]\"";
const HANDLE: &str = "\"[SECRET HANDLE]\"";
const HANDLE_PREFIX: &str = "vis-secret:";
/// A shorter string has no room for a name and its value.
const MIN_CONTEXT_BYTES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// The strings and numbers under a credential's key go.
    Structure,
    /// Only what is found in strings goes.
    Strings,
    /// What was found in the text goes, without breaking the JSON.
    Text,
}

/// What the keys above a value say of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Plain,
    Secret,
    /// Under `authorization` or `otp`, which hold a credential, but also a payment's status or a login's settings.
    SecretOrRecord,
    /// In an object there, whose own keys tell.
    InRecord,
}

impl Standing {
    /// That of an object's members, before their keys are read.
    fn in_object(self) -> Self {
        if self == Self::SecretOrRecord { Self::InRecord } else { self }
    }

    fn under(self, key: &str) -> Self {
        const CONTENTS: Words = words!("value code header basic key pin seed");
        match (self, credential_key(key).map(|key| key.noun)) {
            (Self::Secret, _) => self,
            (_, Some(Noun::Authorization | Noun::Otp)) => Self::SecretOrRecord,
            (_, Some(_)) => Self::Secret,
            (Self::InRecord, None) if CONTENTS.has(key.as_bytes()) => Self::SecretOrRecord,
            (Self::InRecord, None) if is_fact(key.as_bytes()) => Self::Plain,
            (_, None) => self,
        }
    }

    fn condemns(self, leaf: &str) -> bool {
        const STATES: Words =
            words!("approved declined pending granted denied required optional enabled disabled none");
        match self {
            Self::Plain => false,
            Self::Secret => true,
            Self::SecretOrRecord => !STATES.has(decoded(leaf).as_bytes()),
            Self::InRecord => leaf.starts_with('"') && is_random(decoded(leaf).as_bytes()),
        }
    }
}

/// The strings (with their quotes), numbers, literals and brackets of JSON text, and its commas.
fn tokens(raw: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = raw.skip(at, usize::MAX, |byte| byte <= b' ' || byte == b':');
        at = start + 1;
        match raw.get(start)? {
            b'"' => loop {
                let Some(found) = memchr::memchr2(b'"', b'\\', raw.from(at)) else {
                    at = raw.len();
                    break;
                };
                at += found + 1;
                if raw[at - 1] == b'"' {
                    break;
                }
                at += 1;
            },
            b'{' | b'}' | b'[' | b']' | b',' => {}
            _ => at = raw.skip(at, usize::MAX, |byte| byte > b' ' && !b",:]}\"".contains(&byte)),
        }
        Some(start..at)
    })
}

/// The text of a string token.
fn decoded(token: &str) -> Cow<'_, str> {
    let inside = token.strip_prefix('"').map_or(token, |rest| rest.strip_suffix('"').unwrap_or(rest));
    Encoding::Backslash.decode(inside).map_or(Cow::Borrowed(inside), Cow::Owned)
}

/// Fits the hits that were `found` in `raw` as text, sorted and apart, to its tokens, and adds what its structure tells.
pub(super) fn fit<'r>(raw: &str, found: &[Hit<'r>], mode: Mode, custom: &'r Custom) -> Vec<Hit<'r>> {
    let bytes = raw.as_bytes();
    let (mut hits, mut found) = (Vec::new(), found);
    // The standing of what is in each open bracket, and of the next value.
    let (mut open, mut standing) = (Vec::new(), Standing::Plain);
    for token in tokens(bytes) {
        let first = bytes[token.start];
        match first {
            b'{' | b'[' => {
                standing = if first == b'{' { standing.in_object() } else { standing };
                open.push(standing);
            }
            b'}' | b']' => drop(open.pop()),
            b',' => standing = open.last().copied().unwrap_or(Standing::Plain),
            // `null` and flags hold no secret.
            b'n' | b't' | b'f' => {}
            _ => {
                let is_key = first == b'"' && bytes.at(bytes.skip(token.end, usize::MAX, |byte| byte <= b' ')) == b':';
                if mode == Mode::Structure && is_key {
                    standing = standing.under(&decoded(&raw[token.clone()]));
                } else if mode == Mode::Structure
                    && let Some(leaf) = leaf(raw, token.clone(), standing, custom)
                {
                    hits.push(leaf);
                    continue;
                }
                found = &found[found.iter().take_while(|hit| hit.range.end <= token.start).count()..];
                let touching = found.iter().take_while(|hit| hit.range.start < token.end);
                if first == b'"' {
                    hits.extend(touching.map(|hit| inside_string(bytes, &token, hit)));
                    if mode != Mode::Text {
                        by_itself(raw, &token, custom, &mut hits);
                    }
                } else if mode != Mode::Strings {
                    hits.extend(touching.take(1).map(|hit| Hit {
                        range: token.clone(),
                        form: Form::Number(0),
                        ..*hit
                    }));
                }
            }
        }
    }
    hits
}

fn leaf(raw: &str, token: Range<usize>, standing: Standing, custom: &Custom) -> Option<Hit<'static>> {
    let own = &raw[token.clone()];
    let could_be_handle = own.starts_with("\"v") || own.starts_with("\"\\");
    let (rule, mask) = if could_be_handle && decoded(own).starts_with(HANDLE_PREFIX) {
        ("secret-handle", HANDLE)
    } else if standing.condemns(own) && !is_mask(own) && !custom.allows(&decoded(own)) {
        ("credential", LEAF)
    } else {
        return None;
    };
    Some(Hit { form: Form::Leaf(mask), ..Hit::new(token, rule, Source::Structure) })
}

/// Whether a leaf is masked as well as it can be.
fn is_mask(leaf: &str) -> bool {
    let is_tagged = || !tags_in(leaf).is_empty() && masks_in(leaf).first() == Some(&(1..leaf.len() - 1));
    leaf == LEAF || leaf == HANDLE || is_tagged()
}

/// The part of a hit that is in a string, widened to whole escapes.
fn inside_string<'r>(raw: &[u8], token: &Range<usize>, hit: &Hit<'r>) -> Hit<'r> {
    let (first, last) = (token.start + 1, token.end - 1);
    let escape_around = |at: usize| {
        let slash = (at.saturating_sub(5).max(first)..at).rev().find(|&at| raw[at] == b'\\')?;
        let is_escape = (slash - raw.back(slash, slash - first, |byte| byte == b'\\')).is_multiple_of(2);
        Some(slash..slash + if raw.at(slash + 1) == b'u' { 6 } else { 2 }).filter(|escape| is_escape && escape.end > at)
    };
    let (start, end) = (hit.range.start.max(first), hit.range.end.min(last));
    let range = escape_around(start).map_or(start, |escape| escape.start)
        ..escape_around(end).map_or(end, |escape| escape.end.min(last));
    Hit { range, form: if hit.form == Form::Number(0) { Form::Text } else { hit.form }, ..*hit }
}

/// Scans a string as a text of its own, where its start is a line's start. One with escapes has had that already.
fn by_itself<'r>(raw: &str, token: &Range<usize>, custom: &'r Custom, hits: &mut Vec<Hit<'r>>) {
    let Some(inside) = raw.get(token.start + 1..token.end - 1).filter(|inside| inside.len() >= MIN_CONTEXT_BYTES)
    else {
        return;
    };
    let has = |sign| memchr::memchr(sign, inside.as_bytes()).is_some();
    if (has(b' ') || !custom.is_empty()) && !has(b'\\') {
        let shift =
            |hit: Hit<'r>| Hit { range: hit.range.start + token.start + 1..hit.range.end + token.start + 1, ..hit };
        hits.extend(layers::secrets(inside, custom).into_iter().filter(Hit::is_secret).map(shift));
    }
}

pub(super) fn is_valid(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// A copy of `value` with the keys and strings that `masked`, its masked JSON text, has in their places.
///
/// Parsing `masked` instead would refuse deep values and could round numbers.
pub(super) fn rebuild(value: &Value, masked: &str) -> Value {
    fn copy(value: &Value, next: &mut dyn FnMut() -> Option<String>) -> Value {
        match value {
            Value::Array(items) => items.iter().map(|item| copy(item, next)).collect(),
            Value::Object(members) => {
                Value::Object(members.values().map(|member| (next().unwrap_or_default(), copy(member, next))).collect())
            }
            leaf => next().map_or_else(|| leaf.clone(), Value::String),
        }
    }
    let mut scalars = tokens(masked.as_bytes())
        .map(|token| &masked[token])
        .filter(|token| !token.starts_with(['{', '}', '[', ']', ',']));
    copy(value, &mut || scalars.next().filter(|token| token.starts_with('"')).map(|token| decoded(token).into_owned()))
}
