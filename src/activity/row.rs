//! One call, as a person reads it.

use serde::Serialize;

use super::{Block, Classification, Diff, Format, InvocationId, Outcome, Presenter, Report, Start, Terminal};
use crate::limits::MAX_RESOURCES;
use crate::redact::Sighting;

/// One call, as a person reads it.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Row {
    /// The call's UUID.
    #[cfg_attr(test, ts(type = "string"))]
    pub invocation_id: InvocationId,
    /// Its place among the calls of its activity.
    pub invocation_sequence: u64,
    /// The call that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub parent_invocation_id: Option<InvocationId>,
    /// How many rows it stands under. Those under it follow it directly.
    pub depth: usize,
    /// The tool's name.
    pub operation: String,
    /// How it is best shown.
    pub presenter: Presenter,
    /// What it does to the world.
    pub classification: Classification,
    /// Where it stands.
    pub state: State,
    /// When it began, in epoch milliseconds.
    pub started_at: u64,
    /// How long it took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<u64>,
    /// The plug-in or server that provides the tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<String>,
    /// The tool's name within its extension.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// What it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// What it is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// How the label and phrase are written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary_format: Option<Format>,
    /// The beginning of its arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument_summary: Option<String>,
    /// More of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument_detail: Option<String>,
    /// The beginning of its result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_summary: Option<String>,
    /// The beginning of its error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_summary: Option<String>,
    /// More of the result or error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_detail: Option<String>,
    /// How the result is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_format: Option<Format>,
    /// What it shares with the neighbours in its group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_token: Option<String>,
    /// The title of the group that it heads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_head: Option<String>,
    /// The subagent that made it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent_id: Option<String>,
    /// What became of its output on the way to the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
    /// The files and addresses that it names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<String>>"))]
    pub resources: Vec<String>,
    /// The files that it changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Diff>>"))]
    pub diffs: Vec<Diff>,
    /// How many more files it changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted_diffs: Option<u64>,
    /// Its latest presentation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Block>>"))]
    pub presentation: Vec<Block>,
    /// Whether details, diff bodies or the presentation were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_truncated: Option<bool>,
    /// Its session, if it comes from a journal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// Its place in that session, as `tN/iM/fK`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// An estimate of the tokens that later calls fetched back of its original, if it comes from a journal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens_fetched: Option<u64>,
    /// The credentials in it, and whether the model has them, if it comes from a journal.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<Vec<Sighting>>"))]
    pub secrets: Vec<Sighting>,
}

/// Where a call stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It has not ended.
    #[default]
    Running,
    /// It gave a result.
    Succeeded,
    /// It gave an error.
    Failed,
    /// It was aborted, denied or never finished.
    Cancelled,
}

/// How many calls are in each state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Counts {
    /// Calls that have not ended.
    pub running: usize,
    /// Calls that gave a result.
    pub succeeded: usize,
    /// Calls that gave an error.
    pub failed: usize,
    /// Calls that were aborted, denied or never finished.
    pub cancelled: usize,
}

impl Counts {
    pub(crate) fn add(&mut self, state: State) {
        match state {
            State::Running => self.running += 1,
            State::Succeeded => self.succeeded += 1,
            State::Failed => self.failed += 1,
            State::Cancelled => self.cancelled += 1,
        }
    }
}

impl Row {
    pub(super) fn open(&mut self, start: Start) {
        self.extension = start.extension;
        self.symbol = start.symbol;
        self.label = start.label;
        self.phrase = start.phrase;
        self.summary_format = start.summary_format;
        self.argument_summary = start.argument_summary;
        self.argument_detail = start.detail;
        self.group_head = start.group_head;
        self.resources = start.resources;
        self.agent_id = start.agent_id;
    }

    pub(super) fn end(&mut self, terminal: Terminal) {
        match terminal.outcome {
            Outcome::Succeeded => (self.state, self.result_summary) = (State::Succeeded, terminal.summary),
            Outcome::Failed => (self.state, self.error_summary) = (State::Failed, terminal.summary),
            Outcome::Cancelled => (self.state, self.error_summary) = (State::Cancelled, terminal.summary),
        }
        self.duration_ms = Some(terminal.duration_ms);
        self.result_detail = terminal.detail;
        self.result_format = terminal.result_format;
        self.diffs = terminal.diffs;
        self.omitted_diffs = Some(terminal.omitted_diffs).filter(|omitted| *omitted > 0);
        self.report = terminal.report;
    }

    /// Leaves out whatever can be large, each part whole.
    pub(crate) fn shed(&mut self) {
        let had_detail = self.argument_detail.take().or(self.result_detail.take()).is_some();
        let had_body = !self.presentation.is_empty() || self.diffs.iter().any(|diff| !diff.lines.is_empty());
        self.is_truncated = (had_detail || had_body).then_some(true);
        self.presentation = Vec::new();
        if self.diffs.len() > MAX_RESOURCES {
            *self.omitted_diffs.get_or_insert(0) += self.diffs.drain(MAX_RESOURCES..).len() as u64;
        }
        self.diffs.iter_mut().for_each(Diff::drop_body);
        self.report.iter_mut().for_each(|report| report.findings.truncate(MAX_RESOURCES));
    }
}
