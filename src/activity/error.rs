//! Why an event was refused.

use crate::json::Misread;

/// A break of the lifecycle contract. Messages never quote the event, which may hold a secret.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EventError {
    /// The event is malformed or past a limit.
    #[error("{0}")]
    Invalid(String),
    /// The call has started before.
    #[error("the call has already started")]
    DuplicateStart,
    /// The call ends, but never started.
    #[error("the call ends, but never started")]
    OrphanTerminal,
    /// The call has ended before.
    #[error("the call has already ended")]
    DuplicateTerminal,
    /// Content came before the call's start or after its terminal.
    #[error("content came for a call that is not running")]
    OrphanContent,
}

impl EventError {
    /// A name for the kind of error that is the same in every host and release.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid_event",
            Self::DuplicateStart => "duplicate_start",
            Self::OrphanTerminal => "orphan_terminal",
            Self::DuplicateTerminal => "duplicate_terminal",
            Self::OrphanContent => "orphan_content",
        }
    }
}

impl From<Misread> for EventError {
    fn from(misread: Misread) -> Self {
        Self::Invalid(misread.0.into())
    }
}

pub(super) fn require(holds: bool, violation: &str) -> Result<(), EventError> {
    if holds { Ok(()) } else { Err(EventError::Invalid(violation.into())) }
}

pub(super) fn at_most(what: &str, found: usize, limit: usize, unit: &str) -> Result<(), EventError> {
    if found <= limit { Ok(()) } else { Err(EventError::Invalid(format!("{what} has more than {limit} {unit}"))) }
}
