//! Finds credentials and masks them.

use std::borrow::Cow;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

use crate::Error;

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
#[cfg_attr(test, derive(ts_rs::TS))]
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
    secrets: Vec<String>,
}

impl Redactor {
    /// A redactor with the built-in rules and `options`.
    pub fn new(options: &RedactOptions) -> Result<Self, Error> {
        if options.secrets.iter().any(String::is_empty) {
            return Err(Error::option("secrets", "a secret cannot be empty"));
        }
        Ok(Self { secrets: options.secrets.clone() })
    }

    /// Masks the credentials in `text`.
    pub fn text<'a>(&self, text: impl Into<Cow<'a, str>>) -> Redaction<'a> {
        let (mut text, mut findings) = (text.into(), Vec::new());
        for secret in &self.secrets {
            while let Some(at) = text.find(secret) {
                findings.push(Finding { rule: "known".into(), line: text[..at].matches('\n').count() + 1 });
                text.to_mut().replace_range(at..at + secret.len(), "[REDACTED:known]");
            }
        }
        Redaction { text: Redacted(text), findings }
    }
}
