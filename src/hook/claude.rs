//! Claude Code's dialect: its budget, its persisted output, and what the model is told about a mask.

use super::extract::{Extraction, extract};
use super::response::{self, CallReport, Filtered};
use super::{HookEvent, reply};
use crate::Weir;
use crate::compress::pipeline::reduction;
use crate::compress::{Action, CompressOptions, SkipReason};
use crate::host::{Answer, Link, Need};
use crate::json::{Members, Node, quote};
use crate::text::{estimate_tokens, exceeds_chars};

const MASK_NOTE: &str = "[REDACTED:…] masks a credential; the real value is still in its source. Never write a mask \
    to a file or use one in a command: edit around it, with an old_string that leaves it out.";

const CLIPPED_NOTE: &str = "This result was too large for toolweir, so parts of it are left out.";

/// While these remain in a response, the client shows only a preview of it and points to its raw file.
const PERSISTED_KEYS: [&str; 2] = ["persistedOutputPath", "persistedOutputSize"];

/// The reply to the event `name` that only says what a mask is, for output that a shell prefix has masked already.
pub fn mask_notice(name: &str) -> String {
    reply::envelope(name, &[("additionalContext", &quote(MASK_NOTE))])
}

/// The reply to a `PostToolUse` event, and the report. `None` means that it carried no result.
pub(super) async fn after_tool(
    weir: &Weir,
    link: &Link<'static>,
    event: &HookEvent,
    clipped: bool,
) -> Option<(Option<String>, CallReport)> {
    let mut chosen: Option<Filtered> = None;
    let mut has_text = false;
    for response in event.responses() {
        // Only the first with a known shape is made smaller.
        let shrunk = match extract(response).filter(|_| !clipped && !std::mem::replace(&mut has_text, true)) {
            Some(extraction) => shrink(weir, link, event, response, extraction).await,
            None => None,
        };
        let filtered = shrunk.unwrap_or_else(|| response::mask(weir, response));
        let is_mcp = event.text("tool_name").is_some_and(|name| name.starts_with("mcp__"));
        let filtered = response::mask_by_keys(weir, filtered, is_mcp);
        if filtered.report.result.action == Action::Compressed {
            chosen = Some(filtered);
            break;
        }
        chosen.get_or_insert(filtered);
    }
    let Filtered { json, report } = chosen?;
    let notes = [(!report.result.redactions.is_empty()).then_some(MASK_NOTE), clipped.then_some(CLIPPED_NOTE)];
    let notes: Vec<_> = notes.into_iter().flatten().collect();
    let changed = clipped || report.result.action == Action::Compressed;
    Some((changed.then(|| reply::replacement(&json, &notes)), report))
}

async fn shrink(
    weir: &Weir,
    link: &Link<'static>,
    event: &HookEvent,
    response: Node<'_>,
    extraction: Extraction,
) -> Option<Filtered> {
    let tool = event.text("tool_name");
    // The client hands over an MCP tool's `structuredContent` as a string of JSON.
    let is_structured = tool.as_deref().is_some_and(|name| name.starts_with("mcp__")) && response.0.starts_with('"');
    let options = CompressOptions {
        max_chars: (tool.as_deref() == Some("Bash")).then_some(weir.config().limits.command_chars),
        // The client numbers a file's lines after the hook, so none may go, whatever the tool is called.
        tool_name: if extraction.is_file { Some("Read".into()) } else { tool },
        command: event.input_text("command"),
        path: event.input_text("file_path").or_else(|| event.input_text("path")),
        ..CompressOptions::default()
    };
    match response.members().filter(|members| members.get(PERSISTED_KEYS[0]).is_some()) {
        Some(members) => shrink_persisted(weir, link, event, &members, options).await,
        None if is_structured => response::shrink_structured(weir, link, extraction, &options).await,
        None => response::shrink(weir, link, extraction, &options).await,
    }
}

/// Puts the whole of a persisted output, fitted to the budget, in place of its first part. `None` leaves the
/// client's own preview and pointer: the file is out of reach, or cannot be made to fit.
async fn shrink_persisted(
    weir: &Weir,
    link: &Link<'static>,
    event: &HookEvent,
    response: &Members<'_>,
    options: CompressOptions,
) -> Option<Filtered> {
    let path = response.get(PERSISTED_KEYS[0])?.text().filter(|path| is_own_result(event, path))?;
    let (whole, is_excerpt) = match link.ask(Need::ReadFile(path)).await {
        Answer::Text(text) if !text.is_empty() && weir.check_size(&text).is_ok() => (text, false),
        Answer::Ends(ends) => (weir.excerpt(&ends), true),
        _ => return None,
    };
    let kept = response.0.iter().filter(|(key, _)| !PERSISTED_KEYS.contains(&key.as_str()));
    let kept: Vec<_> = kept.map(|(key, value)| format!("{}:{}", quote(key), value.0)).collect();
    let inline = format!("{{{}}}", kept.join(","));
    let mut extraction = extract(Node(&inline))?;
    let sent_tokens = estimate_tokens(&std::mem::replace(extraction.texts.first_mut()?, whole));

    let budget = weir.config().limits.command_chars;
    // An alias would promise the whole output, which an excerpt is not.
    let options = CompressOptions { max_chars: Some(budget), lossless: is_excerpt, ..options };
    let mut filtered = response::shrink(weir, link, extraction, &options).await?;
    let result = &mut filtered.report.result;
    result.action = Action::Compressed;
    if is_excerpt {
        (result.lossless, result.skip_reason) = (false, Some(SkipReason::TooLarge));
    }
    result.original_tokens = sent_tokens;
    result.reduction = reduction(sent_tokens, result.compressed_tokens);
    (!exceeds_chars(&result.compressed, budget)).then_some(filtered)
}

/// Whether `path` is a file in the `tool-results` folder of the event's own session, beside its transcript.
fn is_own_result(event: &HookEvent, path: &str) -> bool {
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
