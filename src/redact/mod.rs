//! Finds credentials and masks them.

mod json;
mod keys;
mod scan;
mod stream;

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Error;
pub use keys::is_credential_key;
pub use stream::RedactStream;

/// How many bytes past its limit [`Redactor::bounded`] reads, to recognise a secret that the cut goes through.
pub const LOOKAHEAD: usize = 4096;

/// What to mask beyond the built-in rules, and what to leave.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RedactOptions {
    /// Values that the host knows to be secret.
    pub secrets: Vec<String>,
    /// The user's own formats.
    pub rules: Vec<UserRule>,
    /// What is never masked.
    pub allow: Vec<String>,
}

/// A credential format of the user's own.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserRule {
    /// The name in the mask.
    pub id: String,
    /// A regular expression.
    pub pattern: String,
    /// Words of which one must be near for the pattern to be tried.
    #[serde(default)]
    pub triggers: Vec<String>,
}

/// One masked credential. It never holds the secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub struct Finding {
    /// The id of the rule that matched.
    pub rule: String,
    /// The line that it is on, from 1.
    pub line: usize,
}

/// Text that has been through the redactor, which alone can make one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Redacted<'a>(Cow<'a, str>);

impl<'a> Redacted<'a> {
    /// The text.
    pub fn into_inner(self) -> Cow<'a, str> {
        self.0
    }

    /// The same text, no longer tied to the input.
    pub fn into_owned(self) -> Redacted<'static> {
        Redacted(Cow::Owned(self.0.into_owned()))
    }

    /// The same text, borrowed.
    pub fn borrowed(&self) -> Redacted<'_> {
        Redacted(Cow::Borrowed(&self.0))
    }
}

impl Deref for Redacted<'_> {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

/// Masked text, and what was masked in it.
#[derive(Debug, Clone)]
pub struct Redaction<'a> {
    /// The input itself when there are no findings.
    pub text: Redacted<'a>,
    /// In the order of the text.
    pub findings: Vec<Finding>,
}

/// Masks credentials. Cheap to make, to clone and to share.
#[derive(Clone, Default)]
pub struct Redactor {
    secrets: Arc<[String]>,
    disabled: bool,
}

impl Redactor {
    /// A redactor with the built-in rules and `options`.
    pub fn new(options: &RedactOptions) -> Result<Self, Error> {
        if let Some(at) = options.secrets.iter().position(String::is_empty) {
            return Err(Error::option(format!("secrets[{at}]"), "a secret cannot be empty"));
        }
        Ok(Self { secrets: options.secrets.clone().into(), disabled: false })
    }

    /// A redactor that masks nothing, for a user who has switched redaction off.
    pub fn disabled() -> Self {
        Self { disabled: true, ..Self::default() }
    }

    /// Masks the credentials in `text`.
    pub fn text<'a>(&self, text: impl Into<Cow<'a, str>>) -> Redaction<'a> {
        let text = text.into();
        let mut out = String::new();
        let (mut done, mut findings) = (0, Vec::new());
        for range in self.secrets_in(&text) {
            let rule = if self.secrets.iter().any(|s| *s == text[range.clone()]) { "known" } else { "credential" };
            findings.push(Finding { rule: rule.into(), line: text[..range.start].matches('\n').count() + 1 });
            out += &format!("{}[REDACTED:{rule}]", &text[done..range.start]);
            done = range.end;
        }
        let text = if findings.is_empty() { text } else { Cow::Owned(out + &text[done..]) };
        Redaction { text: Redacted(text), findings }
    }

    /// Masks valid JSON in place: leaves under a credential's key, secret handles, and secrets inside strings.
    pub fn json<'a>(&self, raw: &'a str) -> Redaction<'a> {
        json::redact(self, raw, true)
    }

    /// Masks only inside the strings of valid JSON, so that no value changes its type.
    pub fn json_strings<'a>(&self, raw: &'a str) -> Redaction<'a> {
        json::redact(self, raw, false)
    }

    /// A copy of `value`, masked as [`Self::json`] masks its text.
    pub fn value(&self, value: &serde_json::Value) -> serde_json::Value {
        serde_json::from_str(&self.json(&value.to_string()).text).unwrap_or_else(|_| "[REDACTED]".into())
    }

    /// Masks `text` and cuts it to `limit` bytes, reading at most [`LOOKAHEAD`] bytes more.
    pub fn bounded(&self, text: &str, limit: usize) -> String {
        let read = text.floor_char_boundary(limit.saturating_add(LOOKAHEAD));
        crate::text::bounded_text(&self.text(&text[..read]).text, limit).to_string()
    }

    /// A redactor for text that arrives in pieces.
    pub fn stream(&self) -> RedactStream {
        RedactStream::new(self.clone())
    }

    /// The byte ranges that [`Self::text`] would mask, in order.
    pub fn secrets_in(&self, text: &str) -> Vec<Range<usize>> {
        if self.disabled { Vec::new() } else { scan::secrets(text, &self.secrets) }
    }
}

/// The byte ranges of the masks in `text` that a redactor could have written.
pub fn masks_in(text: &str) -> Vec<Range<usize>> {
    let mask = |at: usize| {
        let name = &text[at + 1..at + text[at..].bytes().take(80).position(|b| b == b']')?];
        (name == "REDACTED" || name == "SECRET HANDLE" || name.starts_with("REDACTED:"))
            .then(|| at..at + name.len() + 2)
    };
    memchr::memchr_iter(b'[', text.as_bytes()).filter_map(mask).collect()
}

/// The values of the environment variables that are named like a credential and look like a secret.
pub fn secrets_from_env<N: AsRef<str>, V: AsRef<str>>(variables: impl IntoIterator<Item = (N, V)>) -> Vec<String> {
    let secret = |v: &str| v.len() >= 8 && !v.starts_with('/') && v.bytes().any(|b| b.is_ascii_digit());
    let found =
        variables.into_iter().filter(|(name, value)| is_credential_key(name.as_ref()) && secret(value.as_ref()));
    found.map(|(_, value)| value.as_ref().to_owned()).collect()
}
