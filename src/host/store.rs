//! The key-value table that a host provides.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};

use crate::limits::SESSIONS_IN_MEMORY;
use crate::redact::Redacted;

/// The name of an original: a positive integer of at most 15 digits, so that it is exact in JavaScript.
pub type Alias = u64;

/// Whatever went wrong in a store.
pub type StoreError = Box<dyn std::error::Error + Send + Sync>;

/// What a store did with a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Put {
    /// It is new, and was written.
    Stored,
    /// It was there already, and its expiry starts again.
    Exists,
    /// Other content is there, and stays.
    Conflict,
}

/// Keeps originals by alias. Eviction is its own business, and the core checks whatever it returns.
pub trait Store {
    /// The text under `alias`, unless it is unknown or expired.
    fn get(&mut self, alias: Alias) -> Result<Option<String>, StoreError>;

    /// Writes `text` under `alias`, unless something is there.
    fn put(&mut self, alias: Alias, text: &Redacted) -> Result<Put, StoreError>;

    /// Removes an entry. Without this, a damaged entry blocks its alias until it expires.
    fn delete(&mut self, _alias: Alias) -> Result<(), StoreError> {
        Ok(())
    }

    /// The state under `key`, empty if there is none yet: see [`Need::TakeState`](super::Need::TakeState). Without
    /// this and [`Store::return_state`], sessions remember nothing.
    fn take_state(&mut self, _key: &str) -> Result<Option<String>, StoreError> {
        Ok(None)
    }

    /// Saves `state`, if there is one, and lets others take `key` again.
    fn return_state(&mut self, _key: &str, _state: Option<String>) -> Result<(), StoreError> {
        Ok(())
    }

    /// A long random text that is always the same, and is kept as a secret. Without it, a session's masks have no tags
    /// and it learns no values.
    fn mask_key(&mut self) -> Option<String> {
        None
    }
}

/// The states of the latest sessions, in memory. The one that has been quiet longest is forgotten.
#[derive(Debug, Default)]
pub struct RecentStates(VecDeque<(String, String)>);

impl RecentStates {
    /// The state under `key`, if there is one.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rev().find(|(known, _)| known == key).map(|(_, state)| state.as_str())
    }

    /// Puts `state` under `key`.
    pub fn set(&mut self, key: &str, state: String) {
        let replaced = self.0.iter().rposition(|(known, _)| known == key);
        if let Some(at) = replaced.or((self.0.len() >= SESSIONS_IN_MEMORY).then_some(0)) {
            self.0.remove(at);
        }
        self.0.push_back((key.into(), state));
    }
}

/// A store that keeps every original until it is dropped, and the latest sessions: for tests and short-lived programs.
#[derive(Default)]
pub struct MemoryStore(BTreeMap<Alias, String>, RecentStates, Option<String>);

impl MemoryStore {
    /// An empty one with a [`Store::mask_key`].
    pub fn with_mask_key(key: impl Into<String>) -> Self {
        Self(BTreeMap::new(), RecentStates::default(), Some(key.into()))
    }
}

impl std::fmt::Debug for MemoryStore {
    /// Shows no key.
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("MemoryStore").field(&self.0).field(&self.1).finish_non_exhaustive()
    }
}

impl Store for MemoryStore {
    fn get(&mut self, alias: Alias) -> Result<Option<String>, StoreError> {
        Ok(self.0.get(&alias).cloned())
    }

    fn put(&mut self, alias: Alias, text: &Redacted) -> Result<Put, StoreError> {
        Ok(match self.0.entry(alias) {
            Entry::Occupied(entry) if entry.get() == &**text => Put::Exists,
            Entry::Occupied(_) => Put::Conflict,
            Entry::Vacant(entry) => {
                entry.insert(text.to_string());
                Put::Stored
            }
        })
    }

    fn delete(&mut self, alias: Alias) -> Result<(), StoreError> {
        self.0.remove(&alias);
        Ok(())
    }

    fn take_state(&mut self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(Some(self.1.get(key).unwrap_or_default().into()))
    }

    fn return_state(&mut self, key: &str, state: Option<String>) -> Result<(), StoreError> {
        state.into_iter().for_each(|state| self.1.set(key, state));
        Ok(())
    }

    fn mask_key(&mut self) -> Option<String> {
        self.2.clone()
    }
}
