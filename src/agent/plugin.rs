//! What toolweir's plugins for OpenCode and pi have in common. A plugin hands over its client's event with `session` and
//! `cwd` beside it, and does what the reply says.

use super::common::known_call;
use super::{CallResult, Decision, EventKind, Extraction, Form, Output, Reply, Tool};
use crate::activity::Outcome;
use crate::json::{Members, object, quote};

pub(super) fn encode(reply: &Reply) -> String {
    let decision = match &reply.decision {
        Decision::Leave | Decision::Collect(_) => ("", None),
        Decision::Replace(output) => ("output", Some(output.clone())),
        Decision::Deny(reason) => ("deny", Some(quote(reason))),
        Decision::Rewrite(arguments) => ("args", Some(arguments.clone())),
    };
    object(&[decision, ("note", reply.note().as_deref().map(quote)), ("notice", reply.notice().as_deref().map(quote))])
}

/// A text that no result holds, from the file at `path` or from `command`, to be masked.
pub(super) fn passage(source: &Members, content: Extraction) -> EventKind {
    let tool = if source.get("command").is_some() { Tool::Command } else { Tool::Read };
    let arguments = object(&["path", "command"].map(|key| (key, source.get(key).map(|value| value.0.into()))));
    let call = known_call(None, None, tool, Some(crate::json::Node(&arguments)));
    EventKind::Passage(call.into(), CallResult::new(Outcome::Succeeded, vec![Output { content, form: Form::File }]))
}
