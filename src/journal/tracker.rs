//! Follows one agent session through its hook events.

use serde::{Deserialize, Serialize};

use super::calls::Calls;
use super::recap::Recap;
use super::{Filtered, Keep, Record, RecordKind};
use crate::Weir;
use crate::alias::Alias;
use crate::hook::{HookEvent, HookOutcome};
use crate::json::read;
use crate::limits::{MAX_BLOCK_BYTES, MAX_SUMMARY_BYTES};
use crate::session::{Session, TurnEnding, TurnState, View};

const VERSION: u32 = 1;

/// The client reports a background task's end as a prompt, in the middle of a turn.
const NOTIFICATION: &str = "<task-notification>";

/// Turns one session's hook events into records. Its size is bounded, and it holds nothing unmasked.
///
/// Where each hook is a process of its own, the processes take turns to resume it, observe, and save it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tracker {
    v: u32,
    pub(super) id: String,
    pub(super) session: Session,
    pub(super) calls: Calls,
    pub(super) recap: Recap,
    in_turn: bool,
    /// Whether the client says where each batch of calls ends. If not, that is inferred.
    pub(super) sees_batches: bool,
}

/// One hook event, and the records that come of it.
pub(super) struct Sighting<'a> {
    pub weir: &'a Weir,
    pub event: &'a HookEvent,
    pub keep: Keep,
    pub now: u64,
    pub records: Vec<Record>,
}

impl Sighting<'_> {
    /// One of the event's short strings, masked.
    pub fn name(&self, key: &str) -> Option<String> {
        self.event.text(key).map(|name| self.weir.redactor().bounded(&name, MAX_SUMMARY_BYTES))
    }
}

impl Tracker {
    /// The masked id of the session that `event` belongs to. It is empty if the event names none.
    pub fn session_of(weir: &Weir, event: &HookEvent) -> String {
        weir.redactor().bounded(&event.text("session_id").unwrap_or_default(), MAX_SUMMARY_BYTES)
    }

    /// A tracker that has seen nothing of the session yet.
    pub fn new(session_id: &str) -> Self {
        let (session, calls, recap) = (Session::new(session_id), Calls::default(), Recap::default());
        Self { v: VERSION, id: session_id.into(), session, calls, recap, in_turn: false, sees_batches: false }
    }

    /// Goes on from what [`Tracker::save`] gave. Anything else gives `None`.
    pub fn resume(saved: &str) -> Option<Self> {
        read(saved).ok().filter(|tracker: &Self| tracker.v == VERSION)
    }

    /// The tracker as JSON text.
    pub fn save(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// The records for the session's next hook event. `filtered` is a shell prefix's note that fits it.
    ///
    /// `keep` limits what the tracker itself remembers. The records are whole: see [`Record::kept`].
    pub fn observe(
        &mut self,
        weir: &Weir,
        hook: &HookOutcome,
        filtered: Option<Filtered>,
        keep: Keep,
        now: u64,
    ) -> Vec<Record> {
        let seen = &mut Sighting { weir, event: &hook.event, keep, now, records: Vec::new() };
        let agent = seen.name("agent_id");
        self.recap.root = self.recap.root.take().or_else(|| seen.name("cwd"));
        match (hook.event.name().as_str(), &agent) {
            ("UserPromptSubmit", _) => self.prompt(seen),
            ("PreToolUse", _) => self.start_call(seen),
            ("PostToolUse" | "PostToolUseFailure", _) => self.end_call(seen, hook.report.as_ref(), filtered),
            ("PostToolBatch", None) => {
                self.sees_batches = true;
                self.next_iteration();
            }
            ("SubagentStart", Some(agent)) => self.calls.adopt(agent, seen.name("agent_type")),
            ("SubagentStop", Some(agent)) => self.settle(seen, &|_, call| call.agent.as_ref() == Some(agent)),
            ("Stop" | "StopFailure", _) => self.end_turn(seen),
            ("SessionEnd", _) => {
                self.settle(seen, &|_, _| true);
                self.interrupt_turn(seen);
            }
            _ => {}
        }
        let session = Some(&self.id).filter(|id| !id.is_empty());
        seen.records.iter_mut().for_each(|record| record.session = session.cloned());
        std::mem::take(&mut seen.records)
    }

    /// The latest aliases made in the session, oldest first.
    pub fn aliases(&self) -> Vec<Alias> {
        self.recap.aliases()
    }

    /// The session's context, listing its aliases except those that are `gone` from the store.
    pub fn view(&self, weir: &Weir, gone: &[Alias]) -> View {
        self.session.view(weir.redactor(), &self.recap.enrichment(weir.fetch_hint(), gone))
    }

    fn prompt(&mut self, seen: &mut Sighting) {
        let prompt = seen.event.text("prompt");
        if !(self.in_turn && prompt.as_ref().is_some_and(|prompt| prompt.starts_with(NOTIFICATION))) {
            self.start_turn(seen, prompt);
        }
    }

    /// Makes sure that a call of the main agent is in a turn, also where no hook sees the prompts.
    pub(super) fn enter_turn(&mut self, seen: &mut Sighting) {
        let state = &self.session.turn_state;
        let known = state.session_turn_id.as_ref().and_then(|id| id.as_str());
        let is_other = known.zip(seen.name("prompt_id")).is_some_and(|(known, id)| known != id);
        if state.turn_position.is_none() || is_other {
            self.start_turn(seen, None);
        }
        self.in_turn = true;
    }

    pub(super) fn next_iteration(&mut self) {
        let next = self.session.cursor().iter.saturating_add(1);
        let state = &mut self.session.turn_state;
        (state.iteration, state.form_idx) = (Some(next.into()), None);
    }

    fn start_turn(&mut self, seen: &mut Sighting, prompt: Option<String>) {
        self.interrupt_turn(seen);
        self.session.turn_state = TurnState {
            turn_position: Some(self.session.turn_state.turn_position.unwrap_or(0).saturating_add(1)),
            session_turn_id: seen.name("prompt_id").map(Into::into),
            user_request: seen.name("prompt").filter(|_| seen.keep == Keep::Full).map(Into::into),
            ..TurnState::default()
        };
        self.in_turn = true;
        self.record_turn(seen, RecordKind::TurnStart, prompt);
    }

    /// A turn that the user interrupts gets no Stop.
    fn interrupt_turn(&mut self, seen: &mut Sighting) {
        if self.in_turn {
            self.end_turn(seen);
        }
    }

    fn end_turn(&mut self, seen: &mut Sighting) {
        self.settle(seen, &|calls, call| !calls.is_in_background(call));
        let answer = seen.name("last_assistant_message").filter(|_| seen.keep == Keep::Full).map(Into::into);
        self.session.finalize_turn(seen.weir.redactor(), TurnEnding { answer, ..TurnEnding::default() });
        self.in_turn = false;
        self.record_turn(seen, RecordKind::TurnEnd, seen.event.text("last_assistant_message"));
    }

    fn record_turn(&self, seen: &mut Sighting, kind: RecordKind, message: Option<String>) {
        let mut record = Record::new(kind, seen.now);
        record.scope = Some(self.session.cursor().to_string());
        record.message = message.map(|message| seen.weir.redactor().bounded(&message, MAX_BLOCK_BYTES));
        record.context = Some(self.view(seen.weir, &[]).snapshot());
        seen.records.push(record);
    }
}
