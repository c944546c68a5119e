//! The shapes of Claude Code's results.

use crate::activity::Outcome;
use crate::agent::extraction::{is_text, joined_lines, text_blocks};
use crate::agent::{Call, CallResult, Extraction, FileEdit, Form, Output, Tool, unix_lines};
use crate::json::{Members, Node, quote};

/// Keys whose string is the output, in the order in which they are tried.
const OUTPUT_KEYS: [&str; 3] = ["stdout", "output", "result"];

/// While these remain in a response, the client shows only a preview of it and points to its raw file.
const PERSISTED_KEYS: [&str; 2] = ["persistedOutputPath", "persistedOutputSize"];

/// Finds the text in a tool's response, given as JSON text. A shape that is not known gives `None`, never a guess.
///
/// ```
/// let found = toolweir::hook::extract_tool_text(r#"{"stdout":"long","id":12345678901234567890}"#).unwrap();
/// assert_eq!(found.texts, ["long"]);
/// assert_eq!(found.rebuild(&["short"]).unwrap(), r#"{"stdout":"short","id":12345678901234567890}"#);
/// ```
pub fn extract_tool_text(response: &str) -> Option<Extraction> {
    Some(output(Node::parse(response).ok()?).content).filter(|found| !found.texts.is_empty())
}

/// Tries an event's `tool_response` first, then the plain `tool_output` that older producers send.
pub fn extract_hook_text(response: Option<&str>, tool_output: Option<&str>) -> Option<Extraction> {
    response.and_then(extract_tool_text).or_else(|| extract_tool_text(&quote(tool_output?)))
}

/// The result in a `PostToolUse` event. It may say more exactly than `call` what an edit did.
pub(super) fn success(event: &Members, call: &mut Call) -> CallResult {
    let response = event.get("tool_response").filter(|node| !matches!(node.0, "\"\"" | "{}" | "[]"));
    let outputs = response.into_iter().chain(event.get("tool_output")).map(|node| output_of_call(event, call, node));
    let outputs = outputs.collect();
    let response = response.and_then(Node::members).unwrap_or_default();
    let file_before = response.text("originalFile");
    // The client forgives other quotation marks in an edit, and then says what it really replaced.
    if let Some(FileEdit::Replace(replacements)) = &mut call.edit
        && let ([only], Some(file)) = (&mut replacements[..], &file_before)
        && let (Some(old), Some(new)) = (response.text("oldString"), response.text("newString"))
        && !unix_lines(file.clone()).contains(&unix_lines(only.old.clone()))
    {
        (only.old, only.new) = (old, new);
    }
    CallResult {
        duration_ms: duration(event),
        is_still_running: response.get("backgroundTaskId").is_some()
            || response.text("status").is_some_and(|status| status == "async_launched"),
        subagent: response.text("agentId").filter(|_| matches!(call.tool, Tool::Subagent { .. })),
        file_before,
        ..CallResult::new(Outcome::Succeeded, outputs)
    }
}

/// The result in a `PostToolUseFailure` event, which no reply can replace. A command's starts with its exit code.
pub(super) fn failure(event: &Members) -> CallResult {
    let status = |text: &str| {
        let (line, _) = text.split_once('\n')?;
        Some((line.strip_prefix("Exit code ")?.parse::<i32>().ok()?, line.len() + 1))
    };
    let error = event.get("error").map(|error| Extraction::new(error, &[error]));
    let exit_code = error.as_ref().and_then(|error| status(error.texts.first()?)).map(|(code, _)| code);
    let error = error.map(|error| error.unframed(|text| status(text).map_or(0, |(_, start)| start)..text.len()));
    let outputs = error.into_iter().map(|content| Output { content, form: Form::Plain }).collect();
    let outcome = if event.is_true("is_interrupt") { Outcome::Cancelled } else { Outcome::Failed };
    CallResult { exit_code, duration_ms: duration(event), is_replaceable: false, ..CallResult::new(outcome, outputs) }
}

fn duration(event: &Members) -> Option<u64> {
    event.get("duration_ms").map(|ms| ms.0.split('.').next().and_then(|whole| whole.parse().ok()).unwrap_or(0))
}

fn output_of_call(event: &Members, call: &Call, response: Node) -> Output {
    let Output { content, form } = output(response);
    let persisted = response.members().filter(|members| members.get(PERSISTED_KEYS[0]).is_some());
    let form = match persisted {
        Some(members) => Form::Start {
            whole: members.text(PERSISTED_KEYS[0]).filter(|path| is_own_result(event, path)),
            inline: output(Node(&members.without(&PERSISTED_KEYS))).content,
        },
        // The client hands over an MCP tool's `structuredContent` as a string of JSON.
        None if matches!(call.tool, Tool::Mcp { .. }) && is_text(response) => Form::Structured,
        None => form,
    };
    Output { content, form }
}

fn output(response: Node) -> Output {
    let Some(members) = response.members() else {
        return Output { content: Extraction::of_content(response), form: Form::Plain };
    };
    let places = printed(&members);
    // The client numbers a file's lines after the hook, whatever the tool is called.
    let file = || members.get("file")?.get("content").filter(|node| is_text(*node));
    match places.is_empty().then(file).flatten() {
        Some(file) => {
            let first_line = members.get("file").and_then(|file| file.get("startLine"));
            Output { content: Extraction::new(response, &[file]).starting_at(first_line), form: Form::File }
        }
        None => Output { content: Extraction::new(response, &places), form: Form::Plain },
    }
}

fn printed<'a>(response: &Members<'a>) -> Vec<Node<'a>> {
    // A command that printed a picture has it in `stdout`, as base64.
    if response.is_true("isImage") {
        return Vec::new();
    }
    let text = |key: &str| response.get(key).filter(|node| is_text(*node));
    // Only a search has a `mode`; a Write's `content` is the file that it wrote.
    let matches = || response.get("mode").and(text("content"));
    let names = || response.get("filenames").filter(|names| joined_lines(*names).is_some());
    let single = OUTPUT_KEYS.into_iter().find_map(text).or_else(matches).or_else(names);
    single.map(|node| vec![node]).or_else(|| response.get("content").map(text_blocks)).unwrap_or_default()
}

/// Whether `path` is a file in the `tool-results` folder of the event's own session, beside its transcript.
fn is_own_result(event: &Members, path: &str) -> bool {
    let (Some(transcript), Some(session)) = (event.text("transcript_path"), event.text("session_id")) else {
        return false;
    };
    let (transcript, path): (Vec<_>, Vec<_>) =
        (transcript.split(['/', '\\']).collect(), path.split(['/', '\\']).collect());
    match (&transcript[..], &path[..]) {
        ([project @ .., _], [parent @ .., folder, "tool-results", _]) => {
            parent == project && *folder == session && !path.contains(&"..")
        }
        _ => false,
    }
}
