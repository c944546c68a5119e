//! The facade that every host calls.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::alias::{Alias, GetOptions, Namespace, Selection, check_alias};
use crate::compress::{CompressOptions, CompressResult, DEFAULT_FETCH_HINT, excerpt, pipeline};
use crate::hook::{self, HookOutcome};
use crate::host::{Ends, Job};
use crate::redact::{RedactOptions, Redaction, Redactor};
use crate::{Config, Error, limits};

/// Masks and shrinks tool results. It holds settings and no state, so it is cheap to clone and safe to share.
#[derive(Clone)]
pub struct Weir(Arc<Parts>);

struct Parts {
    config: Config,
    redactor: Redactor,
    namespace: Namespace,
}

impl Default for Weir {
    fn default() -> Self {
        Self(Arc::new(Parts {
            config: Config::default(),
            redactor: Redactor::default(),
            namespace: Namespace::new(""),
        }))
    }
}

impl fmt::Debug for Weir {
    /// Shows no settings, which may hold secrets.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Weir").finish_non_exhaustive()
    }
}

impl Weir {
    /// Checks `config`. A mistake in it is an error that names the key.
    pub fn new(config: Config) -> Result<Self, Error> {
        if !(1..=limits::MAX_INPUT_BYTES).contains(&config.limits.max_input_bytes) {
            return Err(Error::option("limits.maxInputBytes", format!("expected 1 to {}", limits::MAX_INPUT_BYTES)));
        }
        if config.fetch_hint.as_ref().is_some_and(|hint| hint.contains('\n')) {
            return Err(Error::option("fetchHint", "expected one line"));
        }
        let redactor = Redactor::new(&RedactOptions {
            secrets: config.secrets.clone(),
            rules: config.rules.clone(),
            allow: config.allow.clone(),
        })?;
        let redactor = if config.redaction { redactor } else { Redactor::disabled() };
        Ok(Self(Arc::new(Parts { namespace: Namespace::new(&config.namespace), redactor, config })))
    }

    /// Masks and shrinks `text`. If anything is left out, the job first has the redacted original stored.
    pub fn compress<'a>(
        &self,
        text: impl Into<Cow<'a, str>>,
        options: &CompressOptions,
    ) -> Job<'a, Result<CompressResult, Error>> {
        let (weir, text, options) = (self.clone(), text.into(), options.clone());
        Job::new(|link| async move {
            weir.check_size(&text)?;
            Ok(pipeline::process(&weir, &link, text, &options).await.result)
        })
    }

    /// Fetches an original, or part of it. An unknown, expired or damaged one is `None`.
    pub fn get(&self, alias: Alias, options: &GetOptions) -> Job<'static, Result<Option<String>, Error>> {
        let (weir, selection) = (self.clone(), Selection::new(options));
        Job::new(|link| async move {
            let (alias, selection) = (check_alias(alias)?, selection?);
            Ok(weir.namespace().load(&link, alias).await?.map(|text| selection.apply(text)))
        })
    }

    /// Redacts `text`, has it stored, and gives its alias.
    pub fn put<'a>(&self, text: impl Into<Cow<'a, str>>) -> Job<'a, Result<Alias, Error>> {
        let (weir, text) = (self.clone(), text.into());
        Job::new(|link| async move {
            weir.check_size(&text)?;
            let masked = weir.redactor().text(text);
            weir.namespace().store(&link, &Arc::new(masked.text), masked.findings.is_empty()).await
        })
    }

    /// Masks the credentials in `text`, and changes nothing else.
    pub fn redact_text<'a>(&self, text: impl Into<Cow<'a, str>>) -> Result<Redaction<'a>, Error> {
        let text = text.into();
        self.check_size(&text)?;
        Ok(self.redactor().text(text))
    }

    /// Handles one of an agent's hook events, given as JSON text. Anything else gives `None`, never an error.
    pub fn hook(&self, event: impl Into<hook::HookInput>) -> Job<'static, Option<HookOutcome>> {
        let (weir, input) = (self.clone(), event.into());
        Job::new(|link| async move { hook::handle(&weir, &link, input).await })
    }

    /// What to show a model in place of a text that is past the input limit: its redacted ends, and a notice.
    pub fn excerpt(&self, ends: &Ends) -> String {
        excerpt::excerpt(self.redactor(), ends)
    }

    /// The redactor, with this weir's secrets, rules and allow-list.
    pub fn redactor(&self) -> &Redactor {
        &self.0.redactor
    }

    pub(crate) fn config(&self) -> &Config {
        &self.0.config
    }

    pub(crate) fn namespace(&self) -> &Namespace {
        &self.0.namespace
    }

    pub(crate) fn fetch_hint(&self) -> &str {
        self.config().fetch_hint.as_deref().unwrap_or(DEFAULT_FETCH_HINT)
    }

    pub(crate) fn check_size(&self, text: &str) -> Result<(), Error> {
        let limit = self.config().limits.max_input_bytes;
        if text.len() > limit { Err(Error::TooLarge { limit }) } else { Ok(()) }
    }
}
