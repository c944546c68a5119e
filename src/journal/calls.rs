//! The records for the two edges of an agent's call, and what its session remembers of it.

use serde_json::Value;

use super::given::{Given, Handling};
use super::tracker::Tracker;
use super::{Record, presenting, prints};
use crate::activity::{Ending, Fetched, InvocationId, Operation, Outcome, Phase, count};
use crate::agent::{Call, CallResult, EventKind, Tool};
use crate::limits::MAX_SUMMARY_BYTES;
use crate::session::{Calls, Running};
use crate::text::bounded_text;

/// Far more than an agent runs at once. Past it, the oldest call is settled.
const RUNNING_CALLS: usize = 256;

impl Tracker<'_> {
    /// Without an id, nothing could pair a start with its end, so the end alone makes both.
    pub(super) fn start_call(&mut self, call: &Call) {
        let Some(id) = self.id_of(call) else { return };
        if self.calls().position(id).is_some() || self.calls().has_ended(id) {
            return;
        }
        if self.calls().running.len() >= RUNNING_CALLS {
            let oldest = self.calls().running[0].invocation;
            self.settle(&|_, call| call.invocation == oldest);
        }
        let running = self.open(call, id, self.now, None);
        self.calls().running.extend(running);
    }

    pub(super) fn end_call(&mut self, call: &Call, result: &CallResult, handling: Handling) {
        let made_up = format!("{} {}", self.now, self.session.memory.calls.activity.events);
        let id = self.id_of(call).unwrap_or_else(|| InvocationId::derived(self.key, &made_up));
        let began = result.duration_ms.map(|duration| self.now.saturating_sub(duration));
        let settled = self.calls().take_settled(id);
        let running = match (self.calls().position(id), &settled) {
            (Some(at), _) => Some(self.calls().running.remove(at)),
            // A call has one terminal, so its late result makes another, which a timeline puts in its place.
            (None, Some(late)) => {
                self.open(call, InvocationId::derived(self.key, &made_up), late.started_at, Some(late))
            }
            (None, None) if self.calls().has_ended(id) => None,
            (None, None) => self.open(call, id, began.unwrap_or(self.now), None),
        };
        let Some(running) = running else { return };
        if let Some(agent) = result.subagent.as_ref().filter(|_| !result.is_still_running).map(|id| self.name(id)) {
            self.settle(&|_, call| call.agent.as_ref() == Some(&agent));
        }

        let Given { mut report, fetched_tokens, record: mut facts } = handling.given(self.weir.redactor(), result);
        // The time since the start would include waiting for the user's approval.
        let mut ending = Ending::new(result.outcome, began.unwrap_or(running.started_at));
        if result.outcome != Outcome::Succeeded {
            ending.error = facts.received.clone().map(Into::into);
        } else if call.tool == Tool::Edit {
            ending.changes.extend(presenting::change(call, result));
        } else {
            ending.result = facts.received.as_deref().map(beginning);
        }
        let is_piped;
        (facts.prints, is_piped) = prints::within(self.weir.redactor(), call);
        // A command may fail after its fetch, as `grep` does. The tool's error is no part of an original.
        let has_fetched = result.outcome == Outcome::Succeeded || !call.is_fetch();
        if let Some(report) = report.as_mut().filter(|_| has_fetched) {
            let tokens = fetched_tokens.map_or(u32::MAX, count).min(report.tokens_after);
            let alias = facts.prints.iter().find_map(|print| prints::fetched_alias(print));
            report.fetched = alias.map(|alias| Fetched { alias, tokens });
        }
        (ending.report, ending.subagent_id) = (report, result.subagent.clone());

        let Some(Record { v, at, event, scope, .. }) = self.close(&running, &ending) else { return };
        (facts.call_id, facts.call, facts.is_piped) =
            (self.call_id(call), settled.map(|_| id), is_piped.then_some(true));
        let record = Record { v, at, event, scope, ..facts };
        self.remember(call, &running, &record);
        self.records.push(record);
    }

    /// Ends the chosen calls as cancelled: they were denied or interrupted, and no hook will say so.
    pub(super) fn settle(&mut self, chosen: &dyn Fn(&Calls, &Running) -> bool) {
        // From the last, so that a subagent's calls are judged, and end, before the call that runs it.
        for at in (0..self.calls().running.len()).rev() {
            let calls = self.calls();
            if chosen(calls, &calls.running[at]) {
                let running = calls.running.remove(at);
                let error = Some("No result: the call was denied or interrupted.".into());
                let record =
                    self.close(&running, &Ending { error, ..Ending::new(Outcome::Cancelled, running.started_at) });
                self.records.extend(record);
                self.calls().note_settled(running);
            }
        }
    }

    fn calls(&mut self) -> &mut Calls {
        &mut self.session.memory.calls
    }

    fn id_of(&self, call: &Call) -> Option<InvocationId> {
        let salt = call.started_at.map(|time| format!(" {time}")).unwrap_or_default();
        call.id.as_ref().map(|id| InvocationId::derived(self.key, &[id.as_str(), &salt].concat()))
    }

    fn call_id(&self, call: &Call) -> Option<String> {
        call.id.as_ref().map(|id| self.name(id))
    }

    fn rooted(&self, operation: &Operation) -> Operation {
        Operation { workspace_root: self.event.cwd.clone(), ..operation.clone() }
    }

    /// Records a call's start. One that was `settled` before keeps its place.
    fn open(&mut self, call: &Call, id: InvocationId, started_at: u64, settled: Option<&Running>) -> Option<Running> {
        let (redactor, subagent) = (self.weir.redactor(), self.subagent());
        let (parent, scope) = match (settled, &subagent) {
            (Some(settled), _) => (settled.invocation.parent_invocation_id, settled.scope.clone()),
            (None, Some((agent, kind))) => self.place_in_subagent(agent, kind.clone()),
            (None, None) => (None, self.next_scope()),
        };
        let operation = presenting::operation(redactor, call);
        let (rooted, opening) = (self.rooted(&operation), presenting::opening(call, self.event.subagent.as_ref()));
        let activity = &mut self.calls().activity;
        let invocation = activity.invocation_with_id(id, parent.filter(|parent| *parent != id));
        let mut record = Record::of(activity.start_event(redactor, &invocation, &rooted, &opening, started_at).ok()?);
        (record.scope, record.call_id) = (Some(scope.clone()), self.call_id(call));
        record.call = settled.map(|settled| settled.invocation.invocation_id);
        let is_start = matches!(self.event.kind, EventKind::CallStart(_));
        (record.arguments, record.secrets) = presenting::arguments(redactor, call, is_start);
        self.records.push(record);
        let awaits = if let Tool::Subagent { kind } = &call.tool { Some(self.name(kind)) } else { None };
        Some(Running { invocation, operation, started_at, scope, agent: subagent.map(|(agent, _)| agent), awaits })
    }

    /// The record of a call's end.
    fn close(&mut self, running: &Running, ending: &Ending) -> Option<Record> {
        let (redactor, operation, now) = (self.weir.redactor(), self.rooted(&running.operation), self.now);
        self.calls().note_end(running.invocation.invocation_id);
        let event = self.calls().activity.terminal_event(redactor, &running.invocation, &operation, ending, now);
        let mut record = Record::of(event.ok()?);
        record.scope = Some(running.scope.clone());
        Some(record)
    }

    /// A subagent's calls share the scope of the call that runs it, and do not move the cursor.
    fn place_in_subagent(&mut self, agent: &str, kind: Option<String>) -> (Option<InvocationId>, String) {
        self.calls().adopt(agent, kind);
        match self.session.memory.calls.runner_of(agent) {
            Some((runner, scope)) => (Some(runner), scope.into()),
            None => (None, self.session.cursor().to_string()),
        }
    }

    fn next_scope(&mut self) -> String {
        self.enter_turn();
        let is_idle = self.calls().running.iter().all(|call| call.agent.is_some());
        if !self.session.memory.sees_batches && is_idle && self.session.cursor().next_form > 1 {
            self.next_iteration();
        }
        self.session.next_call().to_string()
    }

    /// Takes from a terminal what later events need.
    fn remember(&mut self, call: &Call, running: &Running, record: &Record) {
        let Some(Phase::Terminal(terminal)) = record.event.as_ref().map(|event| &event.phase) else { return };
        let label = self.name(call.label.as_deref().filter(|_| self.keeps_texts).unwrap_or_default());
        let memory = &mut self.session.memory;
        terminal.diffs.iter().for_each(|diff| memory.recap.changed(&diff.path));
        if let Some(report) = &terminal.report {
            memory.count_masks(report.masks as usize);
            let source = format!("{} {} {label}", running.scope, running.operation.name);
            let aliases = record.parts.iter().filter_map(|part| part.alias).chain(report.alias);
            aliases.for_each(|alias| memory.recap.stored(alias, &source, self.weir.fetch_hint()));
        }
        if let Some(agent) = &terminal.subagent_id {
            memory.calls.bind(agent, running);
        }
    }
}

/// As much of a masked text as a summary holds. A detail would only repeat what the record keeps beside the event.
pub(super) fn beginning(masked: &str) -> Value {
    bounded_text(masked, MAX_SUMMARY_BYTES).into()
}
