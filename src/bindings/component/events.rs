//! Events, and the checks on them.

use std::cell::RefCell;

use super::Component;
use super::convert::{Convert, checked, enums, records};
use super::wit::events::{self as wit, Error};
use crate::activity::{Block, Classification, Collector, Diff, DiffLine, Event, EventError, Fetched, Format};
use crate::activity::{Invocation, InvocationId, LineKind, Outcome, Phase, Presenter, Report, Start, Terminal};

impl wit::Guest for Component {
    type Collector = RefCell<Collector>;

    fn event_error(event: wit::Event) -> Option<String> {
        valid(event).err().map(|error| error.to_string())
    }

    fn fit_event(event: wit::Event) -> Result<wit::Event, Error> {
        let mut event = Event::try_from(event)?;
        event.fit();
        Ok(event.into())
    }

    fn is_visible_event(event: wit::Event) -> Result<bool, Error> {
        Ok(Event::try_from(event)?.is_visible())
    }

    fn event_to_json(event: wit::Event) -> Result<String, Error> {
        Ok(valid(event)?.to_json())
    }

    fn parse_event(event: String) -> Result<wit::Event, Error> {
        Ok(Event::parse(checked(&event)?)?.into())
    }
}

impl wit::GuestCollector for RefCell<Collector> {
    fn new() -> Self {
        Self::default()
    }

    fn accept(&self, event: wit::Event) -> Result<(), Error> {
        Ok(self.borrow_mut().accept(&event.try_into()?)?)
    }
}

pub(super) fn valid(event: wit::Event) -> Result<Event, EventError> {
    let event = Event::try_from(event)?;
    event.validate()?;
    Ok(event)
}

/// Reads an id. An error names its field, as it does for an event that came as JSON.
fn id(field: &str, text: &str) -> Result<InvocationId, EventError> {
    text.parse().map_err(|error| EventError::Invalid(format!("{field}: {error}")))
}

impl From<Event> for wit::Event {
    fn from(event: Event) -> Self {
        Self {
            invocation: event.invocation.convert(),
            event_sequence: event.event_sequence,
            operation: event.operation,
            presenter: event.presenter.convert(),
            observed_at: event.observed_at,
            classification: event.classification.convert(),
            group_token: event.group_token,
            end_only: event.end_only,
            phase: match event.phase {
                Phase::Start(start) => wit::Phase::Start(start.convert()),
                Phase::Content(blocks) => wit::Phase::Content(blocks.convert()),
                Phase::Terminal(terminal) => wit::Phase::Terminal(terminal.convert()),
            },
        }
    }
}

impl TryFrom<wit::Event> for Event {
    type Error = EventError;

    fn try_from(event: wit::Event) -> Result<Self, EventError> {
        Ok(Self {
            invocation: event.invocation.try_into()?,
            event_sequence: event.event_sequence,
            operation: event.operation,
            presenter: event.presenter.convert(),
            observed_at: event.observed_at,
            classification: event.classification.convert(),
            group_token: event.group_token,
            end_only: event.end_only,
            phase: match event.phase {
                wit::Phase::Start(start) => Phase::Start(start.convert()),
                wit::Phase::Content(blocks) => Phase::Content(blocks.convert()),
                wit::Phase::Terminal(terminal) => Phase::Terminal(terminal.convert()),
            },
        })
    }
}

impl TryFrom<wit::Invocation> for Invocation {
    type Error = EventError;

    fn try_from(call: wit::Invocation) -> Result<Self, EventError> {
        Ok(Self {
            invocation_id: id("invocation_id", &call.invocation_id)?,
            invocation_sequence: call.invocation_sequence,
            parent_invocation_id: call
                .parent_invocation_id
                .map(|text| id("parent_invocation_id", &text))
                .transpose()?,
        })
    }
}

impl Convert<wit::Block> for Block {
    fn convert(self) -> wit::Block {
        match self {
            Self::Heading { text } => wit::Block::Heading(text),
            Self::Text { text } => wit::Block::Text(text),
            Self::Markdown { text } => wit::Block::Markdown(text),
            Self::Code { text, language } => wit::Block::Code(wit::Code { text, language }),
            Self::Diff { text } => wit::Block::Diff(text),
            Self::Table { columns, rows } => wit::Block::Table(wit::Table { columns, rows }),
        }
    }
}

impl Convert<Block> for wit::Block {
    fn convert(self) -> Block {
        match self {
            Self::Heading(text) => Block::Heading { text },
            Self::Text(text) => Block::Text { text },
            Self::Markdown(text) => Block::Markdown { text },
            Self::Code(wit::Code { text, language }) => Block::Code { text, language },
            Self::Diff(text) => Block::Diff { text },
            Self::Table(wit::Table { columns, rows }) => Block::Table { columns, rows },
        }
    }
}

records! { Invocation => wit::Invocation { invocation_id, invocation_sequence, parent_invocation_id } }

records! {
    wit::Start, Start {
        extension, symbol, label, phrase, argument_summary, detail, summary_format, group_head, resources, agent_id,
    }
    wit::Terminal, Terminal {
        outcome, duration_ms, summary, detail, result_format, diffs, omitted_diffs, report, subagent_id,
    }
    wit::Diff, Diff { path, additions, deletions, modifications, is_truncated, is_redacted, lines }
    wit::DiffLine, DiffLine { kind, text }
    wit::Report, Report {
        kind, strategy, skip_reason, gate, lossless, alias, tokens_before, tokens_after, masks, findings, fetched,
    }
    wit::Fetched, Fetched { alias, tokens }
}

enums! {
    wit::Outcome, Outcome { Succeeded, Failed, Cancelled }
    wit::Presenter, Presenter { Generic, Shell, Tests, Patch, Observation, Lint, Repl, Format, List }
    wit::Classification, Classification { Generic, Observation, Mutation, Verification }
    wit::Format, Format { Inline, Markdown }
    wit::LineKind, LineKind { Header, Hunk, Context, Addition, Deletion }
}
