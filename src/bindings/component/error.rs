//! The core's errors as the one that WIT has.

use super::wit::types::{self as wit, ErrorCode};
use crate::Error;
use crate::activity::EventError;

impl From<Error> for wit::Error {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::InvalidOption { .. } => ErrorCode::InvalidOption,
            Error::TooLarge { .. } | Error::ExpansionTooLarge { .. } => ErrorCode::TooLarge,
            Error::InvalidJson(_) => ErrorCode::InvalidJson,
            Error::Store(_) => ErrorCode::StoreFailed,
        };
        Self { code, message: error.to_string() }
    }
}

impl From<EventError> for wit::Error {
    fn from(error: EventError) -> Self {
        let code = match error {
            EventError::Invalid(_) => ErrorCode::InvalidEvent,
            EventError::DuplicateStart => ErrorCode::DuplicateStart,
            EventError::OrphanTerminal => ErrorCode::OrphanTerminal,
            EventError::DuplicateTerminal => ErrorCode::DuplicateTerminal,
            EventError::OrphanContent => ErrorCode::OrphanContent,
        };
        Self { code, message: error.to_string() }
    }
}
