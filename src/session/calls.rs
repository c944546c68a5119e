//! The calls of one session: which are running, which have just ended, and whose they are.

use serde::{Deserialize, Serialize};

use super::memory::push_recent;
use crate::activity::{Activity, Invocation, InvocationId, Operation};

/// Enough to know a result that is delivered twice, as it is when the hook is installed twice.
const ENDED_CALLS: usize = 64;

/// More than run at once when a user interrupts.
const SETTLED_CALLS: usize = 16;

/// Far more than run at once.
const SUBAGENTS: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Calls {
    /// Numbers the session's calls and events.
    pub activity: Activity,
    pub running: Vec<Running>,
    ended: Vec<InvocationId>,
    /// The latest that were given up on. A result may still come.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    settled: Vec<Running>,
    /// Each subagent's id, and the id and scope of the call that runs it.
    subagents: Vec<(String, InvocationId, String)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Running {
    pub invocation: Invocation,
    pub operation: Operation,
    pub started_at: u64,
    pub scope: String,
    /// The subagent that made the call.
    pub agent: Option<String>,
    /// The kind of subagent that the call is about to start.
    pub awaits: Option<String>,
}

impl Calls {
    /// No event names a subagent's call until that ends, so the first call that waits for its kind is taken for it.
    pub fn adopt(&mut self, agent: &str, kind: Option<String>) {
        if self.runner_of(agent).is_some() {
            return;
        }
        let of_its_kind = self.running.iter().position(|call| call.awaits.is_some() && call.awaits == kind);
        if let Some(at) = of_its_kind.or_else(|| self.running.iter().position(|call| call.awaits.is_some())) {
            self.running[at].awaits = None;
            self.bind(agent, &self.running[at].clone());
        }
    }

    /// Notes that `call` runs the subagent `agent`.
    pub fn bind(&mut self, agent: &str, call: &Running) {
        push_recent(&mut self.subagents, (agent.into(), call.invocation.invocation_id, call.scope.clone()), SUBAGENTS);
    }

    /// The id and the scope of the call that runs a subagent.
    pub fn runner_of(&self, agent: &str) -> Option<(InvocationId, &str)> {
        self.subagents.iter().rev().find(|(known, ..)| known == agent).map(|(_, id, scope)| (*id, scope.as_str()))
    }

    /// A subagent whose own call has already ended goes on after the turn.
    pub fn is_in_background(&self, call: &Running) -> bool {
        let runner = call.agent.as_ref().and_then(|agent| self.runner_of(agent));
        runner.is_some_and(|(runner, _)| self.position(runner).is_none())
    }

    /// Where a call stands among the running.
    pub fn position(&self, id: InvocationId) -> Option<usize> {
        self.running.iter().position(|call| call.invocation.invocation_id == id)
    }

    pub fn has_ended(&self, id: InvocationId) -> bool {
        self.ended.contains(&id)
    }

    pub fn note_settled(&mut self, call: Running) {
        push_recent(&mut self.settled, call, SETTLED_CALLS);
    }

    /// The call, if it was given up on. It says so once.
    pub fn take_settled(&mut self, id: InvocationId) -> Option<Running> {
        let at = self.settled.iter().position(|call| call.invocation.invocation_id == id)?;
        Some(self.settled.remove(at))
    }

    pub fn note_end(&mut self, id: InvocationId) {
        push_recent(&mut self.ended, id, ENDED_CALLS);
    }
}
