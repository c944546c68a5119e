//! Hook events, and the pieces that they are handled with.

use std::cell::RefCell;

use super::Component;
use super::convert::{Convert, checked, records};
use super::imports::HostStore;
use super::settings::{hosted, weir_of};
use super::wit::hooks::{self as wit, Error, WeirBorrow};
use crate::hook::{self, Clipper, Extraction, HookOutcome, McpCall};
use crate::host::{Answer, Host, Job, Need, Step};

impl wit::Guest for Component {
    type HookTask = HookTask;
    type Clipper = RefCell<Clipper>;
    type Extraction = Extraction;

    fn hook(weir: WeirBorrow, event: String) -> wit::HookOutcome {
        let (weir, mut host) = hosted(weir);
        outcome(weir.hook(event).run(&mut host))
    }

    fn withhold(event: String) -> Option<String> {
        hook::withhold(event)
    }

    fn hook_clipped(weir: WeirBorrow, clipper: wit::Clipper) -> wit::HookOutcome {
        let event = clipper.into_inner::<RefCell<Clipper>>().into_inner().finish();
        let (weir, mut host) = hosted(weir);
        outcome(weir.hook(event).run(&mut host))
    }

    fn mcp_response(weir: WeirBorrow, message: String, call: Option<wit::McpCall>) -> Result<String, Error> {
        Ok(hook::mcp_response(&weir_of(weir), message, call.convert().unwrap_or_default())
            .run(&mut HostStore::default())?
            .json)
    }

    fn extract_tool_text(response: String) -> Option<wit::Extraction> {
        hook::extract_tool_text(&response).map(wit::Extraction::new)
    }

    fn extract_hook_text(response: Option<String>, tool_output: Option<String>) -> Option<wit::Extraction> {
        hook::extract_hook_text(response.as_deref(), tool_output.as_deref()).map(wit::Extraction::new)
    }

    fn hook_reply(updated: String) -> Result<String, Error> {
        Ok(hook::hook_reply(checked(&updated)?)?)
    }
}

/// Holds its job until that is done.
pub(super) struct HookTask(RefCell<Option<Job<'static, Option<HookOutcome>>>>, HostStore);

impl wit::GuestHookTask for HookTask {
    fn new(weir: WeirBorrow, event: String) -> Self {
        let (weir, host) = hosted(weir);
        Self(Some(weir.hook(event)).into(), host)
    }

    fn step(&self, file: Option<wit::File>) -> Result<wit::HookStep, Error> {
        let mut job = self.0.take().ok_or_else(|| crate::Error::option("step", "the task is done"))?;
        job.answer(match file {
            Some(wit::File::Whole(text)) => Answer::Text(text),
            Some(wit::File::Ends(ends)) => Answer::Ends(ends.convert()),
            Some(wit::File::Bytes(bytes)) => Answer::file(bytes),
            None => Answer::Nothing,
        });
        loop {
            match job.step() {
                Step::Need(Need::ReadFile(path)) => {
                    self.0.replace(Some(job));
                    return Ok(wit::HookStep::ReadFile(path));
                }
                Step::Need(need) => job.answer(self.1.clone().answer(need)),
                Step::Done(done) => return Ok(wit::HookStep::Done(outcome(done))),
            }
        }
    }
}

impl wit::GuestClipper for RefCell<Clipper> {
    fn new(weir: WeirBorrow) -> Self {
        Clipper::new(&weir_of(weir)).into()
    }

    fn push(&self, piece: String) {
        self.borrow_mut().push(piece.as_bytes());
    }

    fn withhold(&self) -> Option<String> {
        self.borrow().withhold()
    }
}

impl wit::GuestExtraction for Extraction {
    fn texts(&self) -> Vec<String> {
        self.texts.clone()
    }

    fn rebuild(&self, texts: Vec<String>) -> Result<String, Error> {
        Ok(Self::rebuild(self, &texts)?)
    }
}

records! { wit::McpCall => McpCall { tool_name, output_schema, max_tokens } }

fn outcome(outcome: Option<HookOutcome>) -> wit::HookOutcome {
    let (reply, report) = outcome.map_or((None, None), |outcome| (outcome.reply, outcome.report));
    wit::HookOutcome { reply, output: report.map(|report| report.result.convert()) }
}
