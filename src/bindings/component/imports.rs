//! What the host provides.

use std::cell::RefCell;
use std::rc::Rc;

use super::generated::toolweir::core::store::PutOutcome;
use super::generated::toolweir::core::{clock, random, store};
use crate::alias::{Alias, Put, Store, StoreError};
use crate::host::RecentStates;
use crate::redact::Redacted;

/// The host's store of originals, and beside it one weir's sessions in the instance's memory.
#[derive(Clone, Default)]
pub(super) struct HostStore {
    pub states: Rc<RefCell<RecentStates>>,
}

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

    fn take_state(&mut self, key: &str) -> Result<Option<String>, StoreError> {
        Ok(Some(self.states.borrow().get(key).unwrap_or_default().into()))
    }

    fn return_state(&mut self, key: &str, state: Option<String>) -> Result<(), StoreError> {
        state.into_iter().for_each(|state| self.states.borrow_mut().set(key, state));
        Ok(())
    }
}

pub(super) fn now_ms() -> u64 {
    clock::now_ms()
}

pub(super) fn random_bytes() -> [u8; 16] {
    (u128::from(random::next_u64()) << u64::BITS | u128::from(random::next_u64())).to_be_bytes()
}
