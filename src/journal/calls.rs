//! The records for the two edges of an agent's call, and what its session remembers of it.

use serde_json::Value;

use super::record::kept_text;
use super::tracker::Tracker;
use super::{Record, presenting};
use crate::activity::{Ending, Fetched, InvocationId, Operation, Outcome, Phase, Report};
use crate::agent::response::CallReport;
use crate::agent::{Call, CallResult, Tool};
use crate::limits::{MAX_RECORD_TEXT_BYTES, MAX_SUMMARY_BYTES};
use crate::session::{Calls, Note, Running};
use crate::text::{bounded_text, estimate_tokens};

/// Far more than an agent runs at once. Past it, the oldest call is settled.
const RUNNING_CALLS: usize = 256;

/// What the model got of a call.
#[derive(Default)]
struct Shown {
    report: Option<Report>,
    received: Option<String>,
    /// The original, if nothing else holds it.
    original: Option<String>,
}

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
        let running = self.open(call, id, self.now);
        self.calls().running.extend(running);
    }

    pub(super) fn end_call(
        &mut self,
        call: &Call,
        result: &CallResult,
        report: Option<&CallReport>,
        note: Option<Note>,
    ) {
        let made_up = format!("{} {}", self.now, self.session.memory.calls.activity.events);
        let id = self.id_of(call).unwrap_or_else(|| InvocationId::derived(self.key, &made_up));
        let began = result.duration_ms.map(|duration| self.now.saturating_sub(duration));
        let running = match self.calls().position(id) {
            Some(at) => Some(self.calls().running.remove(at)),
            None if self.calls().has_ended(id) => None,
            None => self.open(call, id, began.unwrap_or(self.now)),
        };
        let Some(running) = running else { return };

        let mut shown = report.map_or_else(|| self.unchanged(result), changed);
        if let Some((report, original)) = note.map(|note| note.merged(shown.report.take())) {
            (shown.report, shown.original) = (Some(report), original);
        }
        // The time since the start would include waiting for the user's approval.
        let mut ending = Ending::new(result.outcome, began.unwrap_or(running.started_at));
        if result.outcome != Outcome::Succeeded {
            ending.error = shown.received.clone().map(Into::into);
        } else if call.tool == Tool::Edit {
            ending.changes.extend(presenting::change(call, result));
        } else {
            ending.result = shown.received.as_deref().map(beginning);
        }
        if let (Some(report), Outcome::Succeeded) = (&mut shown.report, result.outcome) {
            report.fetched =
                presenting::fetched_alias(call).map(|alias| Fetched { alias, tokens: report.tokens_after });
        }
        (ending.report, ending.subagent_id) = (shown.report, result.subagent.clone());

        let Some(mut record) = self.close(&running, &ending) else { return };
        (record.received, record.original) = (shown.received, shown.original);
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
            }
        }
    }

    fn calls(&mut self) -> &mut Calls {
        &mut self.session.memory.calls
    }

    fn id_of(&self, call: &Call) -> Option<InvocationId> {
        call.id.as_ref().map(|id| InvocationId::derived(self.key, id))
    }

    fn rooted(&self, operation: &Operation) -> Operation {
        Operation { workspace_root: self.event.cwd.clone(), ..operation.clone() }
    }

    /// Records a call's start.
    fn open(&mut self, call: &Call, id: InvocationId, started_at: u64) -> Option<Running> {
        let (redactor, subagent) = (self.weir.redactor(), self.subagent());
        let (parent, scope) = match &subagent {
            Some((agent, kind)) => self.place_in_subagent(agent, kind.clone()),
            None => (None, self.next_scope()),
        };
        let operation = presenting::operation(redactor, call);
        let (rooted, opening) = (self.rooted(&operation), presenting::opening(call, self.event.subagent.as_ref()));
        let activity = &mut self.calls().activity;
        let invocation = activity.invocation_with_id(id, parent.filter(|parent| *parent != id));
        let mut record = Record::of(activity.start_event(redactor, &invocation, &rooted, &opening, started_at).ok()?);
        record.scope = Some(scope.clone());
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
            report.alias.into_iter().for_each(|alias| memory.recap.stored(alias, &source, self.weir.fetch_hint()));
        }
        if let Some(agent) = &terminal.subagent_id {
            memory.calls.bind(agent, running);
        }
    }

    /// A result that no hook can replace reached the model as it was. Only our copy is masked.
    fn unchanged(&self, result: &CallResult) -> Shown {
        if result.is_replaceable {
            return Shown::default();
        }
        let text = result.outputs.first().map(|output| output.content.framed_text()).unwrap_or_default();
        let received = kept_text(&self.weir.redactor().bounded(&text, MAX_RECORD_TEXT_BYTES));
        Shown { report: Some(Report::untouched(estimate_tokens(&text), "failure")), received, original: None }
    }
}

fn changed(CallReport { result, originals }: &CallReport) -> Shown {
    let unstored = originals.iter().filter(|_| result.alias.is_none());
    let originals: Vec<_> = unstored.filter_map(|original| kept_text(original)).collect();
    let (received, original) = (kept_text(&result.compressed), kept_text(&originals.join("\n")));
    Shown { report: Some(result.into()), received, original }
}

/// As much of a masked text as a summary holds. A detail would only repeat what the record keeps beside the event.
pub(super) fn beginning(masked: &str) -> Value {
    bounded_text(masked, MAX_SUMMARY_BYTES).into()
}
