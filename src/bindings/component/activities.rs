//! Making events.

use std::cell::RefCell;

use super::Component;
use super::convert::{Convert, optional_value, records};
use super::imports::{now_ms, random_bytes};
use super::settings::weir_of;
use super::wit::activities::{self as wit, Block, Error, Event, Invocation, WeirBorrow};
use crate::Weir;
use crate::activity::{Activity, Ending, FileChange, Opening, Operation, Report};

impl wit::Guest for Component {
    type Activity = ActivityResource;
}

pub(super) struct ActivityResource {
    weir: Weir,
    activity: RefCell<Activity>,
}

impl wit::GuestActivity for ActivityResource {
    fn new(weir: WeirBorrow) -> Self {
        Self { weir: weir_of(weir), activity: RefCell::default() }
    }

    fn invocation(&self, parent_id: Option<String>) -> Result<Invocation, Error> {
        let parent = parent_id.map(|id| id.parse()).transpose()?;
        Ok(self.activity.borrow_mut().invocation(random_bytes(), parent).convert())
    }

    fn start_event(
        &self,
        call: Invocation,
        operation: wit::Operation,
        opening: Option<wit::Opening>,
    ) -> Result<Event, Error> {
        let (call, opening) = (call.try_into()?, opening.map(Opening::try_from).transpose()?.unwrap_or_default());
        let mut activity = self.activity.borrow_mut();
        Ok(activity.start_event(self.weir.redactor(), &call, &operation.convert(), &opening, now_ms())?.into())
    }

    fn content_event(&self, call: Invocation, operation: wit::Operation, blocks: Vec<Block>) -> Result<Event, Error> {
        let (call, blocks) = (call.try_into()?, blocks.convert());
        let mut activity = self.activity.borrow_mut();
        Ok(activity.content_event(self.weir.redactor(), &call, &operation.convert(), blocks, now_ms())?.into())
    }

    fn terminal_event(&self, call: Invocation, operation: wit::Operation, ending: wit::Ending) -> Result<Event, Error> {
        let (call, ending) = (call.try_into()?, ending.try_into()?);
        let mut activity = self.activity.borrow_mut();
        Ok(activity.terminal_event(self.weir.redactor(), &call, &operation.convert(), &ending, now_ms())?.into())
    }
}

impl TryFrom<wit::Opening> for Opening {
    type Error = crate::Error;

    fn try_from(opening: wit::Opening) -> Result<Self, crate::Error> {
        Ok(Self {
            extension: opening.extension,
            symbol: opening.symbol,
            label: opening.label,
            phrase: opening.phrase,
            args: optional_value("args", opening.args)?,
            summary_format: opening.summary_format.convert(),
            group_head: opening.group_head,
            resources: opening.resources,
            agent_id: opening.agent_id,
        })
    }
}

impl TryFrom<wit::Ending> for Ending {
    type Error = crate::Error;

    fn try_from(ending: wit::Ending) -> Result<Self, crate::Error> {
        Ok(Self {
            outcome: ending.outcome.convert(),
            started_at_ms: ending.started_at_ms,
            result: optional_value("result", ending.result)?,
            error: optional_value("error", ending.error)?,
            result_format: ending.result_format.convert(),
            changes: ending.changes.convert(),
            report: ending.output.map(|output| Report::from(&output.convert())),
            subagent_id: ending.subagent_id,
        })
    }
}

records! {
    wit::Operation => Operation { name, presenter, classification, group_token, end_only, workspace_root }
    wit::FileChange => FileChange { path, before, after }
}
