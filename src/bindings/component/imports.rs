//! What the host provides.

use super::generated::toolweir::core::store::PutOutcome;
use super::generated::toolweir::core::{clock, random, store};
use crate::alias::{Alias, Put, Store, StoreError};
use crate::redact::Redacted;

pub(super) struct HostStore;

impl Store for HostStore {
    fn get(&mut self, alias: Alias) -> Result<Option<String>, StoreError> {
        Ok(store::get(alias)?)
    }

    fn put(&mut self, alias: Alias, text: &Redacted) -> Result<Put, StoreError> {
        Ok(match store::put(alias, text)? {
            PutOutcome::Stored => Put::Stored,
            PutOutcome::Exists => Put::Exists,
            PutOutcome::Conflict => Put::Conflict,
        })
    }

    fn delete(&mut self, alias: Alias) -> Result<(), StoreError> {
        Ok(store::delete(alias)?)
    }
}

pub(super) fn now_ms() -> u64 {
    clock::now_ms()
}

pub(super) fn random_bytes() -> [u8; 16] {
    (u128::from(random::next_u64()) << u64::BITS | u128::from(random::next_u64())).to_be_bytes()
}
