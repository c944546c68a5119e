//! The identity of a call.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};
use uuid::fmt::Hyphenated;
use uuid::{Builder, Uuid};

use super::EventError;

/// A UUID, written with hyphens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct InvocationId(u128);

impl InvocationId {
    /// A version 4 UUID made of the host's random bytes.
    pub fn from_random(bytes: [u8; 16]) -> Self {
        Self(Builder::from_random_bytes(bytes).as_uuid().as_u128())
    }

    /// The id of the call that an agent names `tool_use_id`. Every process derives the same one.
    pub fn derived(session_id: &str, tool_use_id: &str) -> Self {
        let mut hasher = blake3::Hasher::new();
        for part in ["toolweir invocation 1", session_id, tool_use_id] {
            hasher.update(part.as_bytes()).update(&[0]);
        }
        Self::from_random(std::array::from_fn({
            let hash = hasher.finalize();
            move |index| hash.as_bytes()[index]
        }))
    }
}

impl FromStr for InvocationId {
    type Err = EventError;
    fn from_str(text: &str) -> Result<Self, EventError> {
        match Uuid::try_parse(text) {
            Ok(uuid) if text.len() == Hyphenated::LENGTH => Ok(Self(uuid.as_u128())),
            _ => Err(EventError::Invalid("an invocation id must be a UUID".into())),
        }
    }
}

impl TryFrom<String> for InvocationId {
    type Error = EventError;
    fn try_from(text: String) -> Result<Self, EventError> {
        text.parse()
    }
}

impl fmt::Display for InvocationId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Uuid::from_u128(self.0).hyphenated().fmt(formatter)
    }
}

impl Serialize for InvocationId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(Uuid::from_u128(self.0).hyphenated().encode_lower(&mut [0; Hyphenated::LENGTH]))
    }
}
