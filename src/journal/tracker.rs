//! Moves a session on by one of its agent's events, and makes the records of that.

use serde::Deserialize;

use super::{Handling, Record, RecordKind};
use crate::Weir;
use crate::agent::{Event, EventKind};
use crate::limits::{MAX_BLOCK_BYTES, MAX_SUMMARY_BYTES};
use crate::session::{Enrichment, Held, Session, TurnEnding, TurnState};

/// When a job runs, and what its host keeps of it.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Observation {
    /// The time, in epoch milliseconds.
    pub now: u64,
    /// Whether the host wants [`Need::Record`](crate::host::Need::Record).
    pub records: bool,
    /// Keeps prompts, answers, commands and outputs out of the state. The records are whole: see [`Record::kept`].
    pub metadata_only: bool,
}

/// What a host with a clock and a journal knows about a call of `compress`.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CallOptions {
    /// The time, and what is recorded. The job makes records only for a call in a session.
    pub observation: Observation,
    /// When the tool began, in epoch milliseconds.
    pub started_at: Option<u64>,
    /// Says that a hook will report this command, and how many UTF-16 units of the text the agent would have sent.
    pub before_hook: Option<usize>,
}

/// One event of a session, and the records that come of it.
pub(super) struct Tracker<'a> {
    pub weir: &'a Weir,
    pub key: &'a str,
    pub session: &'a mut Session,
    pub event: &'a Event,
    pub now: u64,
    pub keeps_texts: bool,
    pub records: Vec<Record>,
}

/// The records for a session's next event, which are not yet [placed](Record::place).
pub(crate) fn observe(
    weir: &Weir,
    Held { key, session, .. }: &mut Held,
    event: &Event,
    handling: Handling,
    Observation { now, metadata_only, .. }: Observation,
) -> Vec<Record> {
    let mut tracker = Tracker { weir, key, session, event, now, keeps_texts: !metadata_only, records: Vec::new() };
    tracker.follow(handling);
    tracker.records
}

impl Tracker<'_> {
    /// A short string of the event, masked.
    pub fn name(&self, name: &str) -> String {
        self.weir.redactor().bounded(name, MAX_SUMMARY_BYTES)
    }

    /// The masked id and kind of the subagent that the event is of.
    pub fn subagent(&self) -> Option<(String, Option<String>)> {
        let subagent = self.event.subagent.as_ref()?;
        Some((self.name(&subagent.id), subagent.kind.as_ref().map(|kind| self.name(kind))))
    }

    fn follow(&mut self, handling: Handling) {
        let event = self.event;
        if self.session.memory.recap.root.is_none() {
            self.session.memory.recap.root = event.cwd.as_ref().map(|cwd| self.name(cwd));
        }
        match (&event.kind, self.subagent()) {
            (EventKind::Prompt { is_notification: true, .. }, _) if self.session.memory.in_turn => {}
            (EventKind::Prompt { text, .. }, _) => self.start_turn(text.as_deref()),
            (EventKind::CallStart(call), _) => self.start_call(call),
            (EventKind::CallEnd(call, result), _) => self.end_call(call, result, handling),
            (EventKind::BatchEnd, None) => {
                self.session.memory.sees_batches = true;
                self.next_iteration();
            }
            (EventKind::SubagentStart, Some((agent, kind))) => self.session.memory.calls.adopt(&agent, kind),
            (EventKind::SubagentEnd, Some((agent, _))) => self.settle(&|_, call| call.agent.as_ref() == Some(&agent)),
            (EventKind::TurnEnd { answer }, _) => self.end_turn(answer.as_deref()),
            (EventKind::SessionEnd, _) => {
                self.settle(&|_, _| true);
                self.interrupt_turn();
            }
            _ => {}
        }
    }

    /// Makes sure that a call of the main agent is in a turn, also where no hook sees the prompts.
    pub fn enter_turn(&mut self) {
        let state = &self.session.turn_state;
        let known = state.session_turn_id.as_ref().and_then(|id| id.as_str());
        let is_other = known.zip(self.event.turn.as_ref()).is_some_and(|(known, id)| known != self.name(id));
        if state.turn_position.is_none() || is_other {
            self.start_turn(None);
        }
        self.session.memory.in_turn = true;
    }

    pub fn next_iteration(&mut self) {
        let next = self.session.cursor().iter.saturating_add(1);
        let state = &mut self.session.turn_state;
        (state.iteration, state.form_idx) = (Some(next.into()), None);
    }

    fn start_turn(&mut self, prompt: Option<&str>) {
        self.interrupt_turn();
        self.session.turn_state = TurnState {
            turn_position: Some(self.session.turn_state.turn_position.unwrap_or(0).saturating_add(1)),
            session_turn_id: self.event.turn.as_ref().map(|id| self.name(id).into()),
            user_request: prompt.filter(|_| self.keeps_texts).map(|prompt| self.name(prompt).into()),
            ..TurnState::default()
        };
        self.session.memory.in_turn = true;
        self.record_turn(RecordKind::TurnStart, prompt);
    }

    /// No event ends a turn that the user interrupts.
    fn interrupt_turn(&mut self) {
        if self.session.memory.in_turn {
            self.end_turn(None);
        }
    }

    fn end_turn(&mut self, message: Option<&str>) {
        self.settle(&|calls, call| !calls.is_in_background(call));
        let answer = message.filter(|_| self.keeps_texts).map(|answer| self.name(answer).into());
        self.session.finalize_turn(self.weir.redactor(), TurnEnding { answer, ..TurnEnding::default() });
        self.session.memory.in_turn = false;
        self.record_turn(RecordKind::TurnEnd, message);
    }

    fn record_turn(&mut self, kind: RecordKind, message: Option<&str>) {
        let (redactor, mut record) = (self.weir.redactor(), Record::new(kind, self.now));
        record.scope = Some(self.session.cursor().to_string());
        record.message = message.map(|message| redactor.bounded(message, MAX_BLOCK_BYTES));
        record.context = Some(self.session.view(redactor, &Enrichment::default()).snapshot());
        self.records.push(record);
    }
}
