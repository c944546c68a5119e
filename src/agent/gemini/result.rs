//! The shapes of Gemini CLI's results.

use std::ops::Range;

use crate::activity::Outcome;
use crate::agent::{Call, CallResult, Decision, EventKind, Extraction, Form, Output, Reply, Tool};
use crate::json::{Members, Node};

const EXIT_CODE: &str = "Exit Code: ";

/// The lines that the client may put after a command's output, from the last.
const STATUS_LINES: [&str; 4] = ["Process Group PGID: ", "Background PIDs: ", "Signal: ", EXIT_CODE];

const INTERRUPTED: &str = "Command was cancelled by user";

const PICTURE_NOTE: &str =
    "toolweir masked a credential in this result, and so its other parts, such as pictures, are left out.";

/// The end of `call`, from its `tool_response`. Of an error the model gets only the message.
pub(super) fn ending(call: Call, response: &Members) -> Option<EventKind> {
    let error = response.get("error").and_then(|error| error.get("message"));
    let file_before = response.get("returnDisplay").and_then(|display| display.get("originalContent")?.text());
    let result =
        CallResult { file_before, ..result(&call.tool, error.or(response.get("llmContent"))?, error.is_some()) };
    Some(EventKind::CallEnd(call.into(), result))
}

pub(super) fn result(tool: &Tool, shown: Node, is_error: bool) -> CallResult {
    let content = Extraction::new(shown, &texts_of(shown));
    let printed = content.texts.first().filter(|_| *tool == Tool::Command && !is_error);
    let status = printed.map_or("", |text| &text[own_part(text, tool).end..]);
    let exit_code = status.lines().find_map(|line| line.strip_prefix(EXIT_CODE)?.parse().ok());
    let outcome = match () {
        () if printed.is_some_and(|text| text[own_part(text, tool)].starts_with(INTERRUPTED)) => Outcome::Cancelled,
        () if is_error || exit_code.is_some() => Outcome::Failed,
        () => Outcome::Succeeded,
    };
    let mut output = Output::of(tool, content.unframed(|text| own_part(text, tool)));
    // A replacement is text alone, so a picture is given up only to hide a credential. Instructions stay as they are.
    if has_more_than_text(shown) || matches!(tool, Tool::Other | Tool::Subagent { .. }) {
        output.form = Form::File;
    }
    CallResult { exit_code, ..CallResult::new(outcome, vec![output]) }
}

/// All that the model gets of a reply that replaces a result.
pub(super) fn replacement(reply: &Reply) -> Option<String> {
    let Decision::Replace(json) = &reply.decision else { return None };
    let text = Extraction::new(Node(json), &texts_of(Node(json))).framed_text();
    let loss = has_more_than_text(Node(json)).then(|| PICTURE_NOTE.to_owned());
    Some([Some(text), loss, reply.note()].into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

/// `llmContent` is a string, a part, or a list of either.
fn parts(content: Node) -> Vec<Node> {
    content.items().unwrap_or_else(|| vec![content])
}

pub(super) fn texts_of(content: Node) -> Vec<Node> {
    parts(content)
        .into_iter()
        .filter_map(|part| if part.0.starts_with('"') { Some(part) } else { part.get("text") })
        .collect()
}

fn has_more_than_text(content: Node) -> bool {
    parts(content).len() > texts_of(content).len()
}

/// The tool's own text, inside the client's tags and a command's status lines.
fn own_part(text: &str, tool: &Tool) -> Range<usize> {
    let inside =
        || text.strip_prefix("<untrusted_context")?.split_once(">\n")?.1.strip_suffix("\n</untrusted_context>");
    let Some(mut own) = inside() else { return 0..text.len() };
    if *tool == Tool::Command {
        own = own.strip_prefix("Output: ").unwrap_or(own);
        for status in STATUS_LINES {
            own = own.rsplit_once('\n').filter(|(_, last)| last.starts_with(status)).map_or(own, |(rest, _)| rest);
        }
    }
    Node(own).range_in(text)
}
