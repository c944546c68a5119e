//! The settings in force, checked and ready for use. What a host calls on them is in `facade`.

use std::fmt;
use std::sync::Arc;

use crate::alias::Namespace;
use crate::redact::{RedactOptions, Redactor};
use crate::settings::ReadyFilter;
use crate::{Config, Error, limits};

/// Masks and shrinks tool results. It holds settings and no state, so it is cheap to clone and safe to share.
#[derive(Clone)]
pub struct Weir(Arc<Parts>);

struct Parts {
    config: Config,
    redactor: Redactor,
    namespace: Namespace,
    filters: Arc<[ReadyFilter]>,
}

impl Default for Weir {
    fn default() -> Self {
        Self(Arc::new(Parts {
            config: Config::default(),
            redactor: Redactor::default(),
            namespace: Namespace::new(""),
            filters: Arc::new([]),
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
        let filters = config.filters.iter().enumerate().map(|(at, filter)| ReadyFilter::new(at, filter));
        let filters = filters.collect::<Result<_, _>>()?;
        Ok(Self(Arc::new(Parts { namespace: Namespace::new(&config.namespace), redactor, filters, config })))
    }

    /// The redactor, with this weir's secrets, rules and allow-list.
    pub fn redactor(&self) -> &Redactor {
        &self.0.redactor
    }

    /// A weir like this one that makes nothing smaller.
    pub(crate) fn only_masking(&self) -> Self {
        let config = Config { compression: false, ..self.config().clone() };
        Self(Arc::new(Parts {
            namespace: Namespace::new(&config.namespace),
            redactor: self.redactor().clone(),
            filters: Arc::new([]),
            config,
        }))
    }

    /// Whether sessions remember what they have been shown.
    pub(crate) fn folds_repeats(&self) -> bool {
        self.config().compression && self.config().repeats
    }

    /// A weir like this one that masks with `redactor`.
    pub(crate) fn with_redactor(&self, redactor: Redactor) -> Self {
        let config = self.config().clone();
        Self(Arc::new(Parts {
            namespace: Namespace::new(&config.namespace),
            redactor,
            filters: self.0.filters.clone(),
            config,
        }))
    }

    pub(crate) fn config(&self) -> &Config {
        &self.0.config
    }

    pub(crate) fn filters(&self) -> &[ReadyFilter] {
        &self.0.filters
    }

    pub(crate) fn namespace(&self) -> &Namespace {
        &self.0.namespace
    }

    pub(crate) fn check_size(&self, text: &str) -> Result<(), Error> {
        let limit = self.config().limits.max_input_bytes;
        if text.len() > limit { Err(Error::TooLarge { limit }) } else { Ok(()) }
    }
}
