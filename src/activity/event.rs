//! What an event holds, and what makes it valid.

use serde::{Deserialize, Serialize};

use super::error::{at_most, require};
use super::wire::WireEvent;
use super::{Block, Diff, EventError, InvocationId, Report, json_len};
use crate::json::read;
use crate::limits::{MAX_BLOCKS, MAX_DETAIL_BYTES, MAX_EVENT_BYTES, MAX_RESOURCES, MAX_SUMMARY_BYTES};

/// The largest integer that JavaScript holds exactly.
pub(super) const MAX_INTEGER: u64 = (1 << 53) - 1;

/// One edge in the life of a tool call. It names no turn, iteration or form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "WireEvent", into = "WireEvent")]
pub struct Event {
    /// The call that it belongs to.
    pub invocation: Invocation,
    /// Its place among the events of its activity, from 1.
    pub event_sequence: u64,
    /// The tool's name.
    pub operation: String,
    /// How the call is best shown.
    pub presenter: Presenter,
    /// When it happened, in epoch milliseconds.
    pub observed_at: u64,
    /// What the call does to the world.
    pub classification: Option<Classification>,
    /// Neighbouring calls with the same token are shown as one group.
    pub group_token: Option<String>,
    /// Whether the call stays out of sight until it ends.
    pub end_only: bool,
    /// Which edge it is.
    pub phase: Phase,
}

/// The identity of one call, and its place among the calls of its activity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Invocation {
    /// The call's UUID.
    #[cfg_attr(test, ts(type = "string"))]
    pub invocation_id: InvocationId,
    /// From 1, in the order in which the calls began.
    pub invocation_sequence: u64,
    /// The call that made this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub parent_invocation_id: Option<InvocationId>,
}

/// An edge, with the fields that only it can have.
#[derive(Debug, Clone, PartialEq)]
pub enum Phase {
    /// The call began.
    Start(Start),
    /// The call's whole presentation is replaced.
    Content(Vec<Block>),
    /// The call ended.
    Terminal(Terminal),
}

/// What is known when a call begins.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Start {
    /// The plug-in or server that provides the tool.
    pub extension: Option<String>,
    /// The tool's name within its extension.
    pub symbol: Option<String>,
    /// What the call is about, such as a command or a path.
    pub label: Option<String>,
    /// What it is for, in words.
    pub phrase: Option<String>,
    /// The beginning of the arguments.
    pub argument_summary: Option<String>,
    /// More of them, when the summary was cut.
    pub detail: Option<String>,
    /// How the label and phrase are written.
    pub summary_format: Option<Format>,
    /// The title of the group that this call heads.
    pub group_head: Option<String>,
    /// The files and addresses that the arguments name.
    pub resources: Vec<String>,
    /// The subagent that made the call.
    pub agent_id: Option<String>,
}

/// What is known when a call ends.
#[derive(Debug, Clone, PartialEq)]
pub struct Terminal {
    /// How it ended.
    pub outcome: Outcome,
    /// How long it took.
    pub duration_ms: u64,
    /// The beginning of the result if it succeeded, else of the error.
    pub summary: Option<String>,
    /// More of it, when the summary was cut.
    pub detail: Option<String>,
    /// How the summary is written.
    pub result_format: Option<Format>,
    /// The files that it changed.
    pub diffs: Vec<Diff>,
    /// How many more files it changed than the event has room to name.
    pub omitted_diffs: u64,
    /// What became of its output on the way to the model.
    pub report: Option<Report>,
    /// The subagent that the call ran. Calls with this `agent_id` are its children.
    pub subagent_id: Option<String>,
}

/// How a call ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It gave a result.
    Succeeded,
    /// It gave an error.
    Failed,
    /// It was aborted, denied or never finished.
    Cancelled,
}

/// How a call is best shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Presenter {
    /// In no particular way.
    #[default]
    Generic,
    /// As a command and its output.
    Shell,
    /// As a test run.
    Tests,
    /// As changes to files.
    Patch,
    /// As something read or searched.
    Observation,
    /// As a linter's findings.
    Lint,
    /// As an evaluation.
    Repl,
    /// As a formatter's run.
    Format,
    /// As a listing.
    List,
}

/// What a call does to the world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Classification {
    /// Unknown.
    #[default]
    Generic,
    /// It only looks.
    Observation,
    /// It changes something.
    Mutation,
    /// It checks something.
    Verification,
}

/// How a summary is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// As a line of text.
    Inline,
    /// As Markdown.
    Markdown,
}

impl Event {
    /// Reads and validates an event.
    pub fn parse(json: &str) -> Result<Self, EventError> {
        let event: Self = read(json)?;
        event.validate()?;
        Ok(event)
    }

    /// The event as JSON text.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Whether the event may be shown as progress. An end-only call shows nothing before its terminal.
    pub fn is_visible(&self) -> bool {
        !self.end_only || matches!(self.phase, Phase::Terminal(_))
    }

    /// Checks what the types cannot: ranges and sizes.
    pub fn validate(&self) -> Result<(), EventError> {
        let Invocation { invocation_id, invocation_sequence, parent_invocation_id } = self.invocation;
        require((1..=MAX_INTEGER).contains(&invocation_sequence), "invocation_sequence must be a positive integer")?;
        require((1..=MAX_INTEGER).contains(&self.event_sequence), "event_sequence must be a positive integer")?;
        require(self.observed_at <= MAX_INTEGER, "observed_at must be in epoch milliseconds")?;
        require(parent_invocation_id != Some(invocation_id), "a call cannot be its own parent")?;
        require(!self.operation.trim().is_empty(), "operation must not be empty")?;
        at_most("operation", self.operation.len(), MAX_SUMMARY_BYTES, "bytes")?;
        summaries_fit(&[&self.group_token], &None)?;
        match &self.phase {
            // A start's parts are so small that it cannot reach the limit of an event.
            Phase::Start(start) => return start.validate(),
            Phase::Content(blocks) => {
                at_most("the presentation", blocks.len(), MAX_BLOCKS, "blocks")?;
                blocks.iter().try_for_each(Block::validate)?;
            }
            Phase::Terminal(terminal) => {
                terminal.validate()?;
                if terminal.diffs.is_empty() {
                    return Ok(());
                }
            }
        }
        at_most("the event", json_len(self), MAX_EVENT_BYTES, "bytes")
    }
}

impl Start {
    fn validate(&self) -> Result<(), EventError> {
        let Self { extension, symbol, label, phrase, argument_summary, group_head, agent_id, .. } = self;
        summaries_fit(&[extension, symbol, label, phrase, argument_summary, group_head, agent_id], &self.detail)?;
        at_most("the call", self.resources.len(), MAX_RESOURCES, "resources")?;
        self.resources.iter().try_for_each(|resource| at_most("a resource", resource.len(), MAX_SUMMARY_BYTES, "bytes"))
    }
}

impl Terminal {
    fn validate(&self) -> Result<(), EventError> {
        require(self.duration_ms.max(self.omitted_diffs) <= MAX_INTEGER, "a number is too large")?;
        summaries_fit(&[&self.summary, &self.subagent_id], &self.detail)?;
        self.diffs.iter().try_for_each(Diff::validate)?;
        self.report.as_ref().map_or(Ok(()), Report::validate)
    }
}

fn summaries_fit(summaries: &[&Option<String>], detail: &Option<String>) -> Result<(), EventError> {
    let length = |text: &Option<String>| text.as_ref().map_or(0, String::len);
    summaries
        .iter()
        .try_for_each(|text| at_most("a name, label or summary", length(text), MAX_SUMMARY_BYTES, "bytes"))?;
    at_most("detail", length(detail), MAX_DETAIL_BYTES, "bytes")
}
