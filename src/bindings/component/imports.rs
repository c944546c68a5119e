//! What the host provides.

use std::cell::RefCell;
use std::rc::Rc;

use super::generated::toolweir::core::store::PutOutcome;
use super::generated::toolweir::core::{clock, random, store};
use crate::alias::{Alias, Put, Store, StoreError};
use crate::host::{Answer, Host, Need, RecentStates};
use crate::redact::Redacted;

/// The host's store of originals, and beside it one weir's sessions in the instance's memory.
#[derive(Clone, Default)]
pub(super) struct HostStore {
    pub states: Rc<RefCell<RecentStates>>,
    /// The weir's mask key, and whether the host has set it. If not, it is made when it is first needed.
    pub key: Rc<RefCell<Option<(String, bool)>>>,
}

impl Host for HostStore {
    fn answer(&mut self, need: Need) -> Answer {
        if !matches!(need, Need::MaskKey) {
            return Imported(&self.states).answer(need);
        }
        let fresh = || (format!("{:032x}", u128::from_be_bytes(random_bytes())), false);
        match self.key.borrow_mut().get_or_insert_with(fresh).clone() {
            (key, true) => Answer::Text(key),
            (key, false) => Answer::PassingKey(key),
        }
    }
}

struct Imported<'a>(&'a RefCell<RecentStates>);

impl Store for Imported<'_> {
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
        Ok(Some(self.0.borrow().get(key).unwrap_or_default().into()))
    }

    fn return_state(&mut self, key: &str, state: Option<String>) -> Result<(), StoreError> {
        state.into_iter().for_each(|state| self.0.borrow_mut().set(key, state));
        Ok(())
    }
}

pub(super) fn now_ms() -> u64 {
    clock::now_ms()
}

pub(super) fn random_bytes() -> [u8; 16] {
    (u128::from(random::next_u64()) << u64::BITS | u128::from(random::next_u64())).to_be_bytes()
}
