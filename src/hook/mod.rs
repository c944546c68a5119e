//! An agent's hook events: finding the text in a tool's response, and answering with a smaller one.

mod claude;
mod clip;
mod command;
mod event;
mod extract;
mod guard;
mod mcp;
mod reply;
mod response;
mod withhold;

#[doc(hidden)]
pub use claude::mask_notice;
pub use clip::Clipper;
#[doc(hidden)]
pub use command::{command_budget, command_in_script};
pub use event::HookEvent;
pub use extract::{Extraction, extract_hook_text, extract_tool_text};
pub use mcp::{McpCall, McpResponse, mcp_response};
pub use reply::hook_reply;
pub use response::CallReport;
pub use withhold::withhold;

use crate::Weir;
pub use crate::compress::WITHHELD;
use crate::host::Link;

/// An event's JSON text: as it came, from a `String`, or as a [`Clipper`] left it.
pub struct HookInput {
    json: String,
    clipped: bool,
}

impl<T: Into<String>> From<T> for HookInput {
    fn from(json: T) -> Self {
        Self { json: json.into(), clipped: false }
    }
}

/// What came of a hook event.
#[derive(Debug)]
#[non_exhaustive]
pub struct HookOutcome {
    /// JSON text for the agent. `None` means "no change": an unchanged rewrite could overwrite another hook's.
    pub reply: Option<String>,
    /// The event itself, for an observer.
    pub event: HookEvent,
    /// What the model gets, if the event carried a tool's result.
    pub report: Option<CallReport>,
}

pub(crate) async fn handle(weir: &Weir, link: &Link<'static>, mut input: HookInput) -> Option<HookOutcome> {
    if weir.check_size(&input.json).is_err() && !input.clipped {
        let mut clipper = Clipper::new(weir);
        clipper.push(input.json.as_bytes());
        input = clipper.finish();
    }
    let event = HookEvent::parse(input.json)?;
    let (reply, report) = match event.name().as_str() {
        "PostToolUse" => claude::after_tool(weir, link, &event, input.clipped).await.unzip(),
        "PreToolUse" => (Some(guard::before_tool(weir, link, &event).await), None),
        _ => (None, None),
    };
    Some(HookOutcome { reply: reply.flatten(), event, report })
}
