//! The list of a session's originals. The get tool's server is not told which session calls it, and the hook is.

use crate::agent::mcp::get_tool::asks_for_list;
use crate::agent::{Decision, Event, EventKind};
use crate::json::Node;
use crate::session::Held;

/// The list in place of the server's answer, if the event ends a call that asks for it.
pub(super) fn answer(event: &Event, held: &Held) -> Option<Decision> {
    let EventKind::CallEnd(call, result) = &event.kind else { return None };
    let is_asked = call.is_fetch() && asks_for_list(call.arguments.as_deref().map(Node));
    let output = result.outputs.first().filter(|_| is_asked && result.is_replaceable && held.is_kept())?;
    output.content.rebuild(&[held.session.memory.recap.list()]).ok().map(Decision::Replace)
}
