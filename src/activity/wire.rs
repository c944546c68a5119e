//! An event as JSON: one flat object, from which the JSON Schema and the TypeScript type are generated.
//!
//! Serde's flattening cannot refuse a field that is unknown or of another phase, and takes 16 KB more of gzipped wasm.

use serde::{Deserialize, Serialize};

use super::error::require;
use super::{Block, Classification, Diff, Event, EventError, Format, Invocation, InvocationId};
use super::{Outcome, Phase, Presenter, Report, Start, Terminal};

/// One edge in the life of a tool call. It names no turn, iteration or form.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), ts(rename = "ActivityEvent", optional_fields))]
#[serde(deny_unknown_fields, expecting = "an event")]
pub(crate) struct WireEvent {
    /// The call's UUID.
    #[cfg_attr(test, ts(type = "string"))]
    invocation_id: InvocationId,
    /// The call's place among the calls of its activity, from 1.
    #[cfg_attr(test, schemars(range(min = 1)))]
    invocation_sequence: u64,
    /// The call that made this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    parent_invocation_id: Option<InvocationId>,
    /// The event's place among the events of its activity, from 1.
    #[cfg_attr(test, schemars(range(min = 1)))]
    event_sequence: u64,
    /// The tool's name.
    #[cfg_attr(test, schemars(length(min = 1)))]
    operation: String,
    /// How the call is best shown.
    presenter: Presenter,
    /// Which edge of the call this is.
    #[cfg_attr(test, ts(inline))]
    phase: PhaseName,
    /// When it happened, in epoch milliseconds.
    observed_at: u64,
    /// What the call does to the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    classification: Option<Classification>,
    /// Neighbouring calls with the same token are shown as one group.
    #[serde(skip_serializing_if = "Option::is_none")]
    group_token: Option<String>,
    /// Whether the call stays out of sight until it ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    end_only: Option<bool>,
    /// Start: the plug-in or server that provides the tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    extension: Option<String>,
    /// Start: the tool's name within its extension.
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    /// Start: what the call is about, such as a command or a path.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    /// Start: what it is for, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    phrase: Option<String>,
    /// Start: the beginning of the arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    argument_summary: Option<String>,
    /// Start: how the label and phrase are written.
    #[serde(skip_serializing_if = "Option::is_none")]
    summary_format: Option<Format>,
    /// Start: the title of the group that this call heads.
    #[serde(skip_serializing_if = "Option::is_none")]
    group_head: Option<String>,
    /// Start: the files and addresses that the arguments name.
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Vec<String>>,
    /// Start: the subagent that made the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    agent_id: Option<String>,
    /// Content: the call's whole presentation.
    #[serde(skip_serializing_if = "Option::is_none")]
    presentation: Option<Vec<Block>>,
    /// Terminal: `true` if it gave a result.
    #[serde(skip_serializing_if = "Option::is_none")]
    succeeded: Option<bool>,
    /// Terminal: `true` if it gave an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    failed: Option<bool>,
    /// Terminal: `true` if it was aborted, denied or never finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    cancelled: Option<bool>,
    /// Terminal: how long it took.
    #[serde(skip_serializing_if = "Option::is_none")]
    duration_ms: Option<u64>,
    /// Terminal: the beginning of the result, if it succeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    result_summary: Option<String>,
    /// Terminal: the beginning of the error, if it did not.
    #[serde(skip_serializing_if = "Option::is_none")]
    error_summary: Option<String>,
    /// Terminal: how the summary is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    result_format: Option<Format>,
    /// Terminal: the files that it changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    diffs: Option<Vec<Diff>>,
    /// Terminal: how many more files it changed than the event has room to name.
    #[serde(skip_serializing_if = "Option::is_none")]
    omitted_diffs: Option<u64>,
    /// Terminal: what became of its output on the way to the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<Report>,
    /// Terminal: the subagent that it ran. Calls with this `agent_id` are its children.
    #[serde(skip_serializing_if = "Option::is_none")]
    subagent_id: Option<String>,
    /// Start or terminal: more of the arguments, result or error, when their summary was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "snake_case")]
enum PhaseName {
    #[default]
    Start,
    Content,
    Terminal,
}

impl From<Event> for WireEvent {
    fn from(event: Event) -> Self {
        let mut wire = Self {
            invocation_id: event.invocation.invocation_id,
            invocation_sequence: event.invocation.invocation_sequence,
            parent_invocation_id: event.invocation.parent_invocation_id,
            event_sequence: event.event_sequence,
            operation: event.operation,
            presenter: event.presenter,
            observed_at: event.observed_at,
            classification: event.classification,
            group_token: event.group_token,
            end_only: event.end_only.then_some(true),
            ..Self::default()
        };
        match event.phase {
            Phase::Start(start) => wire.put_start(start),
            Phase::Content(blocks) => (wire.phase, wire.presentation) = (PhaseName::Content, Some(blocks)),
            Phase::Terminal(terminal) => wire.put_terminal(terminal),
        }
        wire
    }
}

impl TryFrom<WireEvent> for Event {
    type Error = EventError;

    fn try_from(mut wire: WireEvent) -> Result<Self, EventError> {
        let phase = match wire.phase {
            PhaseName::Start => Phase::Start(wire.take_start()),
            PhaseName::Content => Phase::Content(wire.presentation.take().ok_or_else(|| missing("presentation"))?),
            PhaseName::Terminal => Phase::Terminal(wire.take_terminal()?),
        };
        require(wire.succeeded.or(wire.failed).or(wire.cancelled).is_none(), "only a terminal has an outcome")?;
        require(wire.is_spent(), "the event has a field of another phase or outcome")?;
        Ok(Self {
            invocation: Invocation {
                invocation_id: wire.invocation_id,
                invocation_sequence: wire.invocation_sequence,
                parent_invocation_id: wire.parent_invocation_id,
            },
            event_sequence: wire.event_sequence,
            operation: wire.operation,
            presenter: wire.presenter,
            observed_at: wire.observed_at,
            classification: wire.classification,
            group_token: wire.group_token,
            end_only: wire.end_only == Some(true),
            phase,
        })
    }
}

impl WireEvent {
    fn put_start(&mut self, start: Start) {
        self.phase = PhaseName::Start;
        self.extension = start.extension;
        self.symbol = start.symbol;
        self.label = start.label;
        self.phrase = start.phrase;
        self.argument_summary = start.argument_summary;
        self.detail = start.detail;
        self.summary_format = start.summary_format;
        self.group_head = start.group_head;
        self.resources = Some(start.resources).filter(|resources| !resources.is_empty());
        self.agent_id = start.agent_id;
    }

    fn take_start(&mut self) -> Start {
        Start {
            extension: self.extension.take(),
            symbol: self.symbol.take(),
            label: self.label.take(),
            phrase: self.phrase.take(),
            argument_summary: self.argument_summary.take(),
            detail: self.detail.take(),
            summary_format: self.summary_format.take(),
            group_head: self.group_head.take(),
            resources: self.resources.take().unwrap_or_default(),
            agent_id: self.agent_id.take(),
        }
    }

    fn put_terminal(&mut self, terminal: Terminal) {
        self.phase = PhaseName::Terminal;
        match terminal.outcome {
            Outcome::Succeeded => (self.succeeded, self.result_summary) = (Some(true), terminal.summary),
            Outcome::Failed => (self.failed, self.error_summary) = (Some(true), terminal.summary),
            Outcome::Cancelled => (self.cancelled, self.error_summary) = (Some(true), terminal.summary),
        }
        self.duration_ms = Some(terminal.duration_ms);
        self.detail = terminal.detail;
        self.result_format = terminal.result_format;
        self.diffs = Some(terminal.diffs).filter(|diffs| !diffs.is_empty());
        self.omitted_diffs = Some(terminal.omitted_diffs).filter(|omitted| *omitted > 0);
        self.report = terminal.report;
        self.subagent_id = terminal.subagent_id;
    }

    fn take_terminal(&mut self) -> Result<Terminal, EventError> {
        let (outcome, summary) = match (self.succeeded.take(), self.failed.take(), self.cancelled.take()) {
            (Some(true), None, None) => (Outcome::Succeeded, self.result_summary.take()),
            (None, Some(true), None) => (Outcome::Failed, self.error_summary.take()),
            (None, None, Some(true)) => (Outcome::Cancelled, self.error_summary.take()),
            _ => return Err(missing("exactly one of succeeded, failed and cancelled, set to true")),
        };
        Ok(Terminal {
            outcome,
            duration_ms: self.duration_ms.take().ok_or_else(|| missing("duration_ms"))?,
            summary,
            detail: self.detail.take(),
            result_format: self.result_format.take(),
            diffs: self.diffs.take().unwrap_or_default(),
            omitted_diffs: self.omitted_diffs.take().unwrap_or_default(),
            report: self.report.take(),
            subagent_id: self.subagent_id.take(),
        })
    }

    /// Whether every field that belongs to one phase has been taken.
    fn is_spent(&mut self) -> bool {
        self.take_start() == Start::default()
            && self.presentation.is_none()
            && self.duration_ms.or(self.omitted_diffs).is_none()
            && [&self.result_summary, &self.error_summary, &self.subagent_id].iter().all(|text| text.is_none())
            && self.result_format.is_none()
            && self.diffs.is_none()
            && self.report.is_none()
    }
}

fn missing(what: &str) -> EventError {
    EventError::Invalid(format!("an event of this phase needs {what}"))
}
