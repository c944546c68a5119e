//! The one error type. Odd tool output is never an error; these are mistakes of the caller.

/// Why a call was refused. Messages never quote the text that was passed in, which may hold a secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or setting has a value that cannot be used.
    #[error("{name}: {problem}")]
    InvalidOption {
        /// The option's name.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
    /// The input is past the stated limit.
    #[error("the input is larger than the limit of {limit} bytes")]
    TooLarge {
        /// The limit in bytes.
        limit: usize,
    },
    /// The JSON that a table form stands for is past the stated limit.
    #[error("the expanded JSON would be larger than the limit of {limit} bytes")]
    ExpansionTooLarge {
        /// The limit in bytes.
        limit: usize,
    },
    /// The input had to be JSON, and is not.
    #[error("not valid JSON: {0}")]
    InvalidJson(String),
    /// The store failed, or holds other content under the alias.
    #[error("the store could not be used: {0}")]
    Store(String),
}

impl Error {
    /// A name for the kind of error that is the same in every host and release.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidOption { .. } => "invalid_option",
            Self::TooLarge { .. } | Self::ExpansionTooLarge { .. } => "too_large",
            Self::InvalidJson(_) => "invalid_json",
            Self::Store(_) => "store_failed",
        }
    }

    pub(crate) fn option(name: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::InvalidOption { name: name.into(), problem: problem.into() }
    }
}
