//! The calls of one session: which are running, whose they are, and the events for their edges.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::recap::push_recent;
use super::record::kept_text;
use super::tracker::Sighting;
use super::{Filtered, Keep, Record, Tracker, claude};
use crate::activity::{
    Activity, Ending, Fetched, Invocation, InvocationId, Operation, Outcome, Phase, Presenter, Report,
};
use crate::hook::{CallReport, HookEvent};
use crate::limits::{MAX_RECORD_TEXT_BYTES, MAX_SUMMARY_BYTES};
use crate::text::{bounded_text, estimate_tokens};

/// Far more than an agent runs at once. Past it, the oldest call is settled.
const RUNNING_CALLS: usize = 256;

/// Enough to know a result that is delivered twice, as it is when the hook is installed twice.
const ENDED_CALLS: usize = 64;

const SUBAGENTS: usize = 64;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Calls {
    activity: Activity,
    running: Vec<Running>,
    ended: Vec<InvocationId>,
    subagents: Vec<Subagent>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Running {
    invocation: Invocation,
    operation: Operation,
    started_at: u64,
    scope: String,
    /// The subagent that made the call.
    pub agent: Option<String>,
    /// The kind of subagent that the call is about to start.
    awaits: Option<String>,
}

/// A subagent's id, and the id and scope of the call that runs it.
type Subagent = (String, InvocationId, String);

impl Calls {
    /// No event names a subagent's call until that ends, so the first call that waits for its kind is taken for it.
    pub fn adopt(&mut self, agent: &str, kind: Option<String>) {
        if self.subagent(agent).is_some() {
            return;
        }
        let of_its_kind = self.running.iter().position(|call| call.awaits.is_some() && call.awaits == kind);
        if let Some(at) = of_its_kind.or_else(|| self.running.iter().position(|call| call.awaits.is_some())) {
            let call = &mut self.running[at];
            call.awaits = None;
            push_recent(
                &mut self.subagents,
                (agent.into(), call.invocation.invocation_id, call.scope.clone()),
                SUBAGENTS,
            );
        }
    }

    /// A subagent whose own call has already ended goes on after the turn.
    pub fn is_in_background(&self, call: &Running) -> bool {
        let runner = call.agent.as_ref().and_then(|agent| self.subagent(agent));
        runner.is_some_and(|(_, runner, _)| self.position(*runner).is_none())
    }

    fn subagent(&self, agent: &str) -> Option<&Subagent> {
        self.subagents.iter().rev().find(|(known, ..)| known == agent)
    }

    fn position(&self, id: InvocationId) -> Option<usize> {
        self.running.iter().position(|call| call.invocation.invocation_id == id)
    }

    fn end(&mut self, seen: &Sighting, call: &Running, ending: &Ending) -> Option<Record> {
        push_recent(&mut self.ended, call.invocation.invocation_id, ENDED_CALLS);
        let operation = Operation { workspace_root: seen.event.text("cwd"), ..call.operation.clone() };
        let event = self.activity.terminal_event(seen.weir.redactor(), &call.invocation, &operation, ending, seen.now);
        let mut record = Record::of(event.ok()?);
        record.scope = Some(call.scope.clone());
        Some(record)
    }
}

impl Tracker {
    /// Without a `tool_use_id`, nothing could pair a start with its end, so the end alone makes both.
    pub(super) fn start_call(&mut self, seen: &mut Sighting) {
        let Some(id) = self.id_of(seen.event) else { return };
        if self.calls.position(id).is_some() || self.calls.ended.contains(&id) {
            return;
        }
        if self.calls.running.len() >= RUNNING_CALLS {
            let oldest = self.calls.running[0].invocation;
            self.settle(seen, &|_, call| call.invocation == oldest);
        }
        let call = self.open(seen, id, seen.now);
        self.calls.running.extend(call);
    }

    pub(super) fn end_call(&mut self, seen: &mut Sighting, report: Option<&CallReport>, filtered: Option<Filtered>) {
        let id = self.id_of(seen.event).unwrap_or_else(|| InvocationId::derived(&seen.now.to_string(), &self.save()));
        let call = match self.calls.position(id) {
            Some(at) => Some(self.calls.running.remove(at)),
            None if self.calls.ended.contains(&id) => None,
            None => self.open(seen, id, seen.now.saturating_sub(claude::duration(seen.event))),
        };
        let Some(call) = call else { return };
        let (mut ending, received, mut original) = match report {
            _ if seen.event.name() == "PostToolUseFailure" => failure(seen, call.started_at),
            report => success(seen, &call, report),
        };
        if seen.event.json("duration_ms").is_some() {
            // The time since the start includes waiting for the user's approval.
            ending.started_at_ms = seen.now.saturating_sub(claude::duration(seen.event));
        }
        if let Some((report, text)) = filtered.map(|filtered| filtered.merged(ending.report.take())) {
            (ending.report, original) = (Some(report), text);
        }
        if let (Some(report), Outcome::Succeeded) = (&mut ending.report, ending.outcome) {
            let alias = claude::fetched_alias(seen.event, &call.operation.name);
            report.fetched = alias.map(|alias| Fetched { alias, tokens: report.tokens_after });
        }
        let Some(mut record) = self.calls.end(seen, &call, &ending) else { return };
        (record.received, record.original) = (received, original);
        self.remember(seen, &call, &record);
        seen.records.push(record);
    }

    /// Ends the chosen calls as cancelled: they were denied or interrupted, and no hook will say so.
    pub(super) fn settle(&mut self, seen: &mut Sighting, chosen: &dyn Fn(&Calls, &Running) -> bool) {
        // From the last, so that a subagent's calls are judged, and end, before the call that runs it.
        for at in (0..self.calls.running.len()).rev() {
            if chosen(&self.calls, &self.calls.running[at]) {
                let call = self.calls.running.remove(at);
                let error = Some("No result: the call was denied or interrupted.".into());
                let ending = Ending { error, ..Ending::new(Outcome::Cancelled, call.started_at) };
                let record = self.calls.end(seen, &call, &ending);
                seen.records.extend(record);
            }
        }
    }

    fn id_of(&self, event: &HookEvent) -> Option<InvocationId> {
        event.text("tool_use_id").map(|tool_use_id| InvocationId::derived(&self.id, &tool_use_id))
    }

    /// Records a call's start.
    fn open(&mut self, seen: &mut Sighting, id: InvocationId, started_at: u64) -> Option<Running> {
        let (redactor, agent) = (seen.weir.redactor(), seen.name("agent_id"));
        let (parent, scope) = match &agent {
            Some(agent) => self.place_in_subagent(seen, agent),
            None => (None, self.next_scope(seen)),
        };
        let operation = claude::operation(redactor, seen.event);
        let invocation = self.calls.activity.invocation_with_id(id, parent.filter(|parent| *parent != id));
        let rooted = Operation { workspace_root: seen.event.text("cwd"), ..operation.clone() };
        let opening = claude::opening(seen.event, &operation);
        let mut record =
            Record::of(self.calls.activity.start_event(redactor, &invocation, &rooted, &opening, started_at).ok()?);
        record.scope = Some(scope.clone());
        seen.records.push(record);
        let awaits =
            claude::subagent_type(seen.event, &operation.name).map(|kind| redactor.bounded(&kind, MAX_SUMMARY_BYTES));
        Some(Running { invocation, operation, started_at, scope, agent, awaits })
    }

    /// A subagent's calls share the scope of the call that runs it, and do not move the cursor.
    fn place_in_subagent(&mut self, seen: &Sighting, agent: &str) -> (Option<InvocationId>, String) {
        self.calls.adopt(agent, seen.name("agent_type"));
        match self.calls.subagent(agent) {
            Some((_, runner, scope)) => (Some(*runner), scope.clone()),
            None => (None, self.session.cursor().to_string()),
        }
    }

    fn next_scope(&mut self, seen: &mut Sighting) -> String {
        self.enter_turn(seen);
        let is_idle = self.calls.running.iter().all(|call| call.agent.is_some());
        if !self.sees_batches && is_idle && self.session.cursor().next_form > 1 {
            self.next_iteration();
        }
        let cursor = self.session.cursor();
        self.session.turn_state.form_idx = Some(cursor.next_form);
        cursor.to_string()
    }

    /// Takes from a terminal what later events need.
    fn remember(&mut self, seen: &Sighting, call: &Running, record: &Record) {
        let Some(Phase::Terminal(terminal)) = record.event.as_ref().map(|event| &event.phase) else { return };
        terminal.diffs.iter().for_each(|diff| self.recap.changed(&diff.path));
        if let Some(alias) = terminal.report.as_ref().and_then(|report| report.alias) {
            let label = claude::opening(seen.event, &call.operation).label.filter(|_| seen.keep == Keep::Full);
            let label = seen.weir.redactor().bounded(&label.unwrap_or_default(), MAX_SUMMARY_BYTES);
            self.recap.stored(alias, format!("{} {} {label}", call.scope, call.operation.name).trim_end());
        }
        if let Some(agent) = &terminal.subagent_id {
            let subagent = (agent.clone(), call.invocation.invocation_id, call.scope.clone());
            push_recent(&mut self.calls.subagents, subagent, SUBAGENTS);
        }
    }
}

/// How a call ended, what the model received, and the original if nothing else holds it.
type Ended = (Ending, Option<String>, Option<String>);

fn success(seen: &Sighting, call: &Running, report: Option<&CallReport>) -> Ended {
    let mut ending = Ending::new(Outcome::Succeeded, call.started_at);
    let text = report.map_or("", |report| &report.result.compressed);
    if call.operation.presenter == Presenter::Patch {
        ending.changes.extend(claude::change(seen.event));
    } else if !text.is_empty() {
        ending.result = Some(beginning(text));
    }
    if claude::subagent_type(seen.event, &call.operation.name).is_some() {
        ending.subagent_id = seen.event.response().and_then(|response| response.get("agentId")?.text());
    }
    ending.report = report.map(|report| Report::from(&report.result));
    let unstored = report.filter(|report| report.result.alias.is_none()).map_or(&[][..], |report| &report.originals);
    let originals: Vec<_> = unstored.iter().filter_map(|original| kept_text(original)).collect();
    (ending, kept_text(text), kept_text(&originals.join("\n")))
}

/// No hook can replace a failure's text, so the model got it as it was. Only our copy is masked.
fn failure(seen: &Sighting, started_at: u64) -> Ended {
    let error = seen.event.text("error").unwrap_or_default();
    let outcome = if seen.event.json("is_interrupt") == Some("true") { Outcome::Cancelled } else { Outcome::Failed };
    let received = kept_text(&seen.weir.redactor().bounded(&error, MAX_RECORD_TEXT_BYTES));
    let report = Some(Report::untouched(estimate_tokens(&error), "failure"));
    (Ending { error: received.clone().map(Into::into), report, ..Ending::new(outcome, started_at) }, received, None)
}

/// As much of a masked text as a summary holds. A detail would only repeat what the record keeps beside the event.
pub(super) fn beginning(masked: &str) -> Value {
    bounded_text(masked, MAX_SUMMARY_BYTES).into()
}
