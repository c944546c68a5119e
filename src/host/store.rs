//! The key-value table that a host provides.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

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
}

/// A store that keeps everything until it is dropped: for tests and short-lived programs.
#[derive(Debug, Default)]
pub struct MemoryStore(BTreeMap<Alias, String>);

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
}
