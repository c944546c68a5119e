//! Makes events from what a host knows about a call. Nothing enters an event unmasked or unbounded.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::at_most;
use super::summary::Summarizer;
use super::{Block, Classification, Event, EventError, FileChange, Format, Invocation, InvocationId, Outcome};
use super::{Phase, Presenter, Report, Start, Terminal, evidence};
use crate::limits::{MAX_BLOCKS, MAX_RESOURCES, MAX_SUMMARY_NODES};
use crate::redact::Redactor;

/// The arguments in which tools name a file or an address.
const RESOURCE_KEYS: [&str; 8] = ["path", "paths", "file", "files", "file_path", "filePath", "notebook_path", "url"];

/// The counters for one block of tool calls. It has no owner: it knows of no session or turn.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub(crate) invocations: u64,
    pub(crate) events: u64,
}

/// What all events of a call have in common.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Operation {
    /// The tool's name.
    #[serde(rename = "operation")]
    pub name: String,
    /// How the call is best shown.
    pub presenter: Presenter,
    /// What the call does to the world.
    pub classification: Option<Classification>,
    /// Neighbouring calls with the same token are shown as one group.
    pub group_token: Option<String>,
    /// Keeps the call out of sight until it ends.
    pub end_only: bool,
    /// Paths under it are shown relative.
    pub workspace_root: Option<String>,
}

/// What a host knows when a call begins. It may hold secrets.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Opening {
    /// The plug-in or server that provides the tool.
    pub extension: Option<String>,
    /// The tool's name within its extension.
    pub symbol: Option<String>,
    /// What the call is about, such as a command or a path.
    pub label: Option<String>,
    /// What it is for, in words.
    pub phrase: Option<String>,
    /// The arguments.
    pub args: Option<Value>,
    /// How the label and phrase are written.
    pub summary_format: Option<Format>,
    /// Makes the call the head of its group, under this title.
    pub group_head: Option<String>,
    /// Files and addresses, beside those that the arguments name.
    pub resources: Vec<String>,
    /// The subagent that makes the call.
    pub agent_id: Option<String>,
}

/// What a host knows when a call ends. It may hold secrets.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// How it ended.
    pub outcome: Outcome,
    /// When it began, in epoch milliseconds.
    pub started_at_ms: u64,
    /// What it gave, if it succeeded.
    pub result: Option<Value>,
    /// Why it did not.
    pub error: Option<Value>,
    /// How the result is written.
    pub result_format: Option<Format>,
    /// The files that it changed.
    #[serde(default)]
    pub changes: Vec<FileChange>,
    /// What became of its output on the way to the model.
    #[serde(skip)]
    pub report: Option<Report>,
    /// The subagent that it ran.
    pub subagent_id: Option<String>,
}

impl Operation {
    /// An operation with nothing but a name and a presenter.
    pub fn new(name: impl Into<String>, presenter: Presenter) -> Self {
        Self { name: name.into(), presenter, ..Self::default() }
    }

    fn summarizer<'a>(&'a self, redactor: &'a Redactor) -> Summarizer<'a> {
        Summarizer::new(redactor, self.workspace_root.as_deref())
    }
}

impl Ending {
    /// An ending with nothing but an outcome.
    pub fn new(outcome: Outcome, started_at_ms: u64) -> Self {
        let (result, error, changes) = (None, None, Vec::new());
        Self { outcome, started_at_ms, result, error, result_format: None, changes, report: None, subagent_id: None }
    }
}

impl Activity {
    /// Gives a new call its identity, from 16 random bytes, and its place in the sequence.
    pub fn invocation(&mut self, random: [u8; 16], parent: Option<InvocationId>) -> Invocation {
        self.invocation_with_id(InvocationId::from_random(random), parent)
    }

    /// Gives a call that already has an identity its place in the sequence.
    pub fn invocation_with_id(&mut self, id: InvocationId, parent: Option<InvocationId>) -> Invocation {
        self.invocations = self.invocations.saturating_add(1);
        Invocation { invocation_id: id, invocation_sequence: self.invocations, parent_invocation_id: parent }
    }

    /// The event for a call that begins at `now`.
    pub fn start_event(
        &mut self,
        redactor: &Redactor,
        call: &Invocation,
        operation: &Operation,
        opening: &Opening,
        now: u64,
    ) -> Result<Event, EventError> {
        let summarizer = operation.summarizer(redactor);
        let (argument_summary, detail) = summarizer.describe(opening.args.as_ref());
        let start = Start {
            extension: summarizer.optional(&opening.extension),
            symbol: summarizer.optional(&opening.symbol),
            label: summarizer.optional(&opening.label),
            phrase: summarizer.optional(&opening.phrase),
            argument_summary,
            detail,
            summary_format: opening.summary_format,
            group_head: summarizer.optional(&opening.group_head),
            resources: resources(&summarizer, opening),
            agent_id: summarizer.optional(&opening.agent_id),
        };
        self.event(&summarizer, call, operation, Phase::Start(start), now)
    }

    /// The event that replaces a call's whole presentation. One past a limit is refused, not cut.
    pub fn content_event(
        &mut self,
        redactor: &Redactor,
        call: &Invocation,
        operation: &Operation,
        mut presentation: Vec<Block>,
        now: u64,
    ) -> Result<Event, EventError> {
        at_most("the presentation", presentation.len(), MAX_BLOCKS, "blocks")?;
        for block in &mut presentation {
            block.validate()?;
            block.redact(redactor);
        }
        self.event(&operation.summarizer(redactor), call, operation, Phase::Content(presentation), now)
    }

    /// The event for a call that ends at `now`, fitted to its limit.
    pub fn terminal_event(
        &mut self,
        redactor: &Redactor,
        call: &Invocation,
        operation: &Operation,
        ending: &Ending,
        now: u64,
    ) -> Result<Event, EventError> {
        let summarizer = operation.summarizer(redactor);
        let error = ending.error.as_ref().filter(|_| ending.outcome != Outcome::Succeeded);
        let (summary, detail) = summarizer.describe(error.or(ending.result.as_ref()));
        let terminal = Terminal {
            outcome: ending.outcome,
            duration_ms: now.saturating_sub(ending.started_at_ms),
            summary,
            detail,
            result_format: ending.result_format,
            diffs: evidence::diffs(&summarizer, &ending.changes),
            omitted_diffs: 0,
            report: ending.report.clone(),
            subagent_id: summarizer.optional(&ending.subagent_id),
        };
        self.event(&summarizer, call, operation, Phase::Terminal(terminal), now)
    }

    /// An event that is refused uses up no sequence number.
    fn event(
        &mut self,
        summarizer: &Summarizer,
        call: &Invocation,
        operation: &Operation,
        phase: Phase,
        now: u64,
    ) -> Result<Event, EventError> {
        let mut event = Event {
            invocation: *call,
            event_sequence: self.events.saturating_add(1),
            operation: summarizer.line(&operation.name),
            presenter: operation.presenter,
            observed_at: now,
            classification: operation.classification,
            group_token: summarizer.optional(&operation.group_token),
            end_only: operation.end_only,
            phase,
        };
        event.fit();
        event.validate()?;
        self.events = event.event_sequence;
        Ok(event)
    }
}

fn resources(summarizer: &Summarizer, opening: &Opening) -> Vec<String> {
    fn each(value: &Value) -> &[Value] {
        value.as_array().map_or(std::slice::from_ref(value), |items| &items[..items.len().min(MAX_RESOURCES)])
    }
    let arguments = opening.args.iter().flat_map(each).filter_map(Value::as_object).flatten().take(MAX_SUMMARY_NODES);
    let named = arguments.filter(|(key, _)| RESOURCE_KEYS.contains(&key.as_str())).flat_map(|(_, value)| each(value));
    let mut resources = Vec::new();
    for resource in
        opening.resources.iter().map(String::as_str).chain(named.filter_map(Value::as_str)).take(MAX_RESOURCES)
    {
        let resource = summarizer.line(resource);
        if !resources.contains(&resource) {
            resources.push(resource);
        }
    }
    resources
}
