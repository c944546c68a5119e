//! Enforces the order of a call's events.

use std::collections::BTreeSet;
use std::mem;

use super::{Event, EventError, InvocationId, Phase};
use crate::limits::COLLECTOR_CALLS;

/// Accepts each call's events only in the order start, content, terminal.
///
/// Its memory is bounded: it forgets the oldest finished calls, and apart from them the oldest running ones, so a long
/// call outlives any number of short ones. An event of a forgotten call is judged as one of an unknown call.
#[derive(Debug, Default)]
pub struct Collector {
    running: Recent,
    ended: Recent,
}

impl Collector {
    /// Validates `event` and takes note of it. A rejected event changes nothing.
    pub fn accept(&mut self, event: &Event) -> Result<(), EventError> {
        event.validate()?;
        let id = event.invocation.invocation_id;
        let running = self.running.contains(id);
        match event.phase {
            Phase::Start(_) if running || self.ended.contains(id) => return Err(EventError::DuplicateStart),
            Phase::Start(_) => self.running.insert(id),
            Phase::Content(_) if running => {}
            Phase::Content(_) => return Err(EventError::OrphanContent),
            Phase::Terminal(_) if running => {
                self.running.remove(id);
                self.ended.insert(id);
            }
            Phase::Terminal(_) if self.ended.contains(id) => return Err(EventError::DuplicateTerminal),
            Phase::Terminal(_) => return Err(EventError::OrphanTerminal),
        }
        Ok(())
    }
}

/// A set in two generations. When the young one is full, the old one goes.
#[derive(Debug, Default)]
struct Recent {
    young: BTreeSet<InvocationId>,
    old: BTreeSet<InvocationId>,
}

impl Recent {
    fn contains(&self, id: InvocationId) -> bool {
        self.young.contains(&id) || self.old.contains(&id)
    }

    fn insert(&mut self, id: InvocationId) {
        if self.young.len() >= COLLECTOR_CALLS {
            self.old = mem::take(&mut self.young);
        }
        self.young.insert(id);
    }

    fn remove(&mut self, id: InvocationId) {
        self.young.remove(&id);
        self.old.remove(&id);
    }
}
