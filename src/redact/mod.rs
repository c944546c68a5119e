//! Finds credentials and masks them.
//!
//! `layers` undoes escapes and hands each reading of the text to `scan`, whose one pass over the `triggers` sets off the
//! rules in `formats` and `context`. What they find are hits, each with a `reason`. `repeats` adds the other places of
//! the same values, and `mask` writes them out. In a session, a `lens` adds tags and what the session has learned.

mod bytes;
mod context;
mod custom;
mod encoded;
mod escapes;
mod explain;
mod formats;
mod hit;
mod json;
mod keys;
mod known;
mod layers;
mod lens;
mod look;
mod mask;
mod reason;
mod repeats;
mod scan;
mod sighting;
mod stream;
mod triggers;
mod words;

use std::borrow::Cow;
use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::sort::sort_by;
use custom::Custom;
pub use encoded::RedactByteStream;
pub use explain::Explanation;
use hit::{Form, Hit, Source};
#[doc(hidden)]
pub use keys::is_credential_key;
pub use known::secrets_from_env;
use lens::Wrapping;
pub(crate) use lens::{Credential, MadeUp, Standing};
#[doc(hidden)]
pub use mask::masks_in;
pub(crate) use mask::tags_in;
use repeats::Repeats;
pub use sighting::{Exposure, Sighting};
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
    /// What is never masked: a value, or a regular expression for all of one.
    pub allow: Vec<String>,
}

/// A credential format of the user's own.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct UserRule {
    /// The name in the mask.
    pub id: String,
    /// A regular expression. If it has a group named `secret`, only that is masked.
    pub pattern: String,
    /// Words, in any case, of which one must be on a line for the pattern to be tried there.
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
    /// The tag of its mask, in a session.
    #[doc(hidden)]
    #[serde(skip)]
    #[cfg_attr(test, ts(skip))]
    pub tag: Option<u16>,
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
///
/// ```
/// let done = toolweir::redact::Redactor::default().text("DB_PASSWORD=hunter2\nMAX_TOKENS=4096");
/// assert_eq!(&*done.text, "DB_PASSWORD=[REDACTED:password]\nMAX_TOKENS=4096");
/// assert_eq!((done.findings[0].rule.as_str(), done.findings[0].line), ("password", 1));
/// ```
#[derive(Clone, Default)]
pub struct Redactor {
    custom: Arc<Custom>,
    disabled: bool,
    /// In a session: whether the text is for the model, and not for the store or the journal.
    is_for_model: bool,
}

impl Redactor {
    /// A redactor with the built-in rules and `options`.
    pub fn new(options: &RedactOptions) -> Result<Self, Error> {
        Ok(Self { custom: Arc::new(Custom::new(options)?), ..Self::default() })
    }

    /// A redactor that masks nothing, for a user who has switched redaction off.
    pub fn disabled() -> Self {
        Self { disabled: true, ..Self::default() }
    }

    /// Masks the credentials in `text`.
    pub fn text<'a>(&self, text: impl Into<Cow<'a, str>>) -> Redaction<'a> {
        self.masked(text.into(), Wrapping::None, &|text| self.hits(text))
    }

    /// Masks what `command` printed. The command may say that a bare value is a secret, as `cat master.key` does.
    ///
    /// ```
    /// let done = toolweir::redact::Redactor::default().output("printenv DB_PASSWORD", "hunter22\n");
    /// assert_eq!(&*done.text, "[REDACTED:password]\n");
    /// ```
    pub fn output<'a>(&self, command: &str, text: impl Into<Cow<'a, str>>) -> Redaction<'a> {
        self.masked(text.into(), Wrapping::None, &|text| {
            let mut hits = self.hits(text);
            let announced = if self.disabled { Vec::new() } else { layers::after_command(command, text, &self.custom) };
            if !announced.is_empty() {
                hits.extend(announced);
                mask::settle(text, &mut hits);
            }
            hits
        })
    }

    /// Masks valid JSON in place: leaves under a credential's key, secret handles, and secrets inside strings.
    pub fn json<'a>(&self, raw: &'a str) -> Redaction<'a> {
        self.masked(raw.into(), Wrapping::Json, &|raw| self.hits_in_json(raw, json::Mode::Structure))
    }

    /// Masks only inside the strings of valid JSON, so that no value changes its type.
    pub fn json_strings<'a>(&self, raw: &'a str) -> Redaction<'a> {
        self.masked(raw.into(), Wrapping::Json, &|raw| self.hits_in_json(raw, json::Mode::Strings))
    }

    /// A copy of `value`, masked as [`Self::json`] masks its text.
    pub fn value(&self, value: &serde_json::Value) -> serde_json::Value {
        let raw = value.to_string();
        let done = self.json(&raw);
        if done.findings.is_empty() { value.clone() } else { json::rebuild(value, &done.text) }
    }

    /// Masks `text` and cuts it to `limit` bytes, reading at most [`LOOKAHEAD`] bytes more.
    pub fn bounded(&self, text: &str, limit: usize) -> String {
        let window = limit.saturating_add(LOOKAHEAD);
        let read = &text[..text.floor_char_boundary(window)];
        // A caller may have cut the text already, up to a character short of the window.
        let is_whole = text.len() + char::MAX.len_utf8() <= window;
        // Masks can shorten the text, but what lies past the limit was not read to its end and must not move up.
        let end = if is_whole { read.len() } else { read.floor_char_boundary(limit) };
        let mut out = String::new();
        let tag = |hit: &Hit| self.tag(read, Wrapping::None, hit);
        mask::write((read, &tag), 0..end, &self.hits_to_mask(read), 1, (&mut out, &mut Vec::new()));
        if !is_whole {
            out.push('…');
        }
        crate::text::bounded_text(&out, limit).into_owned()
    }

    /// A redactor for text that arrives in pieces.
    pub fn stream(&self) -> RedactStream {
        RedactStream::new(self.clone())
    }

    /// The byte ranges that [`Self::text`] would mask, in order.
    pub fn secrets_in(&self, text: &str) -> Vec<Range<usize>> {
        self.hits_to_mask(text).into_iter().map(|hit| hit.range).collect()
    }

    /// Each candidate for a credential in `text`, and why it is masked or left.
    ///
    /// ```
    /// let explained = toolweir::redact::Redactor::default().explain("password: ${DB_PASSWORD}");
    /// assert!(!explained[0].masked && explained[0].reason.contains("variable"));
    /// ```
    pub fn explain(&self, text: &str) -> Vec<Explanation> {
        let mut left = if self.disabled { Vec::new() } else { layers::candidates(text, &self.custom) };
        left.retain(|hit| hit.form == Form::Left);
        explain::explain(text, self.hits(text), left)
    }

    fn unsettled(&self, text: &str, repeats: &mut Repeats) -> Vec<Hit<'_>> {
        if self.disabled {
            return Vec::new();
        }
        let mut hits = layers::secrets(text, &self.custom);
        repeats.find(text, &mut hits);
        hits
    }

    fn hits(&self, text: &str) -> Vec<Hit<'_>> {
        let mut hits = self.unsettled(text, &mut Repeats::default());
        mask::settle(text, &mut hits);
        // A known value or a user's pattern takes no notice of quotes, and lenient rules could misread odd JSON.
        let could_break = |hit: &Hit| {
            let is_in_escape = text[..hit.range.start].ends_with('\\');
            hit.source >= Source::User
                || hit.source == Source::Repeat
                || matches!(hit.form, Form::Number(_))
                || is_in_escape
                || text[hit.range.clone()].contains(['"', '\\'])
        };
        if hits.iter().any(could_break) && json::is_valid(text) {
            hits = json::fit(text, &hits, json::Mode::Text, &self.custom);
            mask::settle(text, &mut hits);
        }
        hits
    }

    fn hits_to_mask(&self, text: &str) -> Vec<Hit<'_>> {
        let mut hits = self.hits(text);
        self.leave_harmless(text, Wrapping::None, &mut hits);
        hits
    }

    fn hits_in_json(&self, raw: &str, mode: json::Mode) -> Vec<Hit<'_>> {
        if self.disabled {
            return Vec::new();
        }
        let mut hits = self.unsettled(raw, &mut Repeats::default());
        mask::settle(raw, &mut hits);
        hits = json::fit(raw, &hits, mode, &self.custom);
        mask::settle(raw, &mut hits);
        hits
    }

    /// Masks until nothing more is found. A mask can uncover a secret: it moves what a cursor overwrites, for one.
    fn masked<'a, 'r>(
        &self,
        mut text: Cow<'a, str>,
        wrapping: Wrapping,
        find: &dyn Fn(&str) -> Vec<Hit<'r>>,
    ) -> Redaction<'a> {
        /// The second round all but always finds nothing. The limit keeps the time linear.
        const MAX_ROUNDS: usize = 5;
        let mut findings = Vec::new();
        for round in 0..MAX_ROUNDS {
            let mut hits = find(&text);
            self.leave_harmless(&text, wrapping, &mut hits);
            if hits.is_empty() {
                break;
            }
            // Reserving once keeps the peak at one copy.
            let growth: usize = hits.iter().map(|hit| (hit.rule.len() + 24).saturating_sub(hit.range.len())).sum();
            let mut out = String::with_capacity(text.len() + growth);
            mask::write(
                (&text, &|hit| self.tag(&text, wrapping, hit)),
                0..text.len(),
                &hits,
                1,
                (&mut out, &mut findings),
            );
            text = out.into();
            if round > 0 {
                sort_by(&mut findings, |finding| (finding.line, 0));
            }
        }
        Redaction { text: Redacted(text), findings }
    }
}
