//! Names for originals, and the way to and from the host's store.

mod slice;

use std::sync::Arc;

pub use slice::GetOptions;
pub(crate) use slice::Selection;

use crate::Error;
pub use crate::host::{Alias, MemoryStore, Put, Store, StoreError};
use crate::host::{Answer, Link, Need};
use crate::redact::Redacted;

/// The largest alias.
pub const MAX_ALIAS: Alias = 999_999_999_999_999;

/// Aliases are a stored format: another tag here would orphan every entry.
const VERSION_TAG: &str = "toolweir alias v1";

/// Reads an alias as a person or a model types it.
pub fn parse_alias(text: &str) -> Result<Alias, Error> {
    check_alias(text.trim().parse().unwrap_or(0))
}

pub(crate) fn check_alias(alias: u64) -> Result<Alias, Error> {
    let alias = Some(alias).filter(|alias| (1..=MAX_ALIAS).contains(alias));
    alias.ok_or_else(|| Error::option("alias", "expected a positive integer of at most 15 digits"))
}

/// The aliases of one tenant.
pub(crate) struct Namespace {
    key: [u8; 32],
}

impl Namespace {
    pub fn new(name: &str) -> Self {
        Self { key: blake3::derive_key(VERSION_TAG, name.as_bytes()) }
    }

    pub fn alias_of(&self, text: &str) -> Alias {
        let hash = blake3::keyed_hash(&self.key, text.as_bytes());
        let number = hash.as_bytes()[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
        number % MAX_ALIAS + 1
    }

    /// Has `text` stored, and gives its alias only if a `get` would now bring it back.
    pub async fn store<'a>(&self, link: &Link<'a>, text: &Arc<Redacted<'a>>, as_given: bool) -> Result<Alias, Error> {
        let alias = self.alias_of(text);
        let put = || link.ask(Need::Put { alias, text: Arc::clone(text), as_given });
        let mut answer = put().await;
        if matches!(answer, Answer::Put(Put::Conflict)) && self.is_damaged(link, alias).await {
            link.ask(Need::Delete(alias)).await;
            answer = put().await;
        }
        match answer {
            Answer::Put(Put::Stored | Put::Exists) => Ok(alias),
            Answer::Put(Put::Conflict) => Err(Error::Store("other content has the same alias".into())),
            Answer::Failed(reason) => Err(Error::Store(reason)),
            _ => Err(Error::Store("there is none".into())),
        }
    }

    /// The original, unless it is unknown, expired, damaged or another tenant's.
    pub async fn load(&self, link: &Link<'_>, alias: Alias) -> Result<Option<String>, Error> {
        match link.ask(Need::Get(alias)).await {
            Answer::Text(text) => Ok(Some(text).filter(|text| self.alias_of(text) == alias)),
            Answer::Failed(reason) => Err(Error::Store(reason)),
            _ => Ok(None),
        }
    }

    async fn is_damaged(&self, link: &Link<'_>, alias: Alias) -> bool {
        matches!(link.ask(Need::Get(alias)).await, Answer::Text(text) if self.alias_of(&text) != alias)
    }
}
