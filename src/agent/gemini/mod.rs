//! Gemini CLI's dialect.
//!
//! A hook can replace a result in two ways: by denying it, which makes an error of it, or by having the client call a tool
//! in its place. So a result that is no error is left in a file, for `read_file`.

mod result;
#[cfg(any(feature = "node", all(test, not(target_arch = "wasm32"))))]
pub(super) mod transcript;

use super::common::{known_call, mcp_tool};
use super::{
    Call, ClientLimits, Decision, Dialect, Event, EventKind, Mention, Parcel, Reply, SideDoors, Tool, Vocabulary,
};
use crate::Limits;
use crate::activity::Outcome;
use crate::json::{Members, Node, object, quote};
use crate::text::exceeds_chars;

/// Past 40,000 with its frame, the client keeps only the two ends of a command's or an MCP tool's text.
const RESULT_CHARS: usize = 39_800;

/// `read_file` cuts a longer line.
const LINE_CHARS: usize = 2000;

/// Without a last line, it stops after 2,000.
const LAST_LINE: u32 = u32::MAX >> 1;

pub(super) struct Gemini;

impl Dialect for Gemini {
    fn name(&self) -> &'static str {
        "gemini"
    }

    fn decode(&self, json: &str) -> Option<Event> {
        let event = Node(json).members()?;
        let call = || call(None, event.text("tool_name"), event.get("tool_input"), event.get("mcp_context"));
        let is_tail_call = event.get("original_request_name").is_some();
        let kind = match event.text("hook_event_name")?.as_str() {
            "SessionStart" => EventKind::SessionStart,
            "BeforeAgent" => EventKind::Prompt { text: event.text("prompt"), is_notification: false },
            "BeforeTool" if !is_tail_call => EventKind::CallStart(call().into()),
            "AfterTool" => {
                let (call, response) = (call(), event.get("tool_response")?.members()?);
                match call.path.clone().filter(|path| is_tail_call && is_parcel(path, &event)) {
                    Some(path) => EventKind::Collected { path, has_arrived: response.get("error").is_none() },
                    None => result::ending(call, &response)?,
                }
            }
            "AfterAgent" => EventKind::TurnEnd { answer: event.text("prompt_response") },
            "SessionEnd" => EventKind::SessionEnd,
            _ => EventKind::Other,
        };
        let [session, cwd, time, transcript] =
            ["session_id", "cwd", "timestamp", "transcript_path"].map(|key| event.text(key));
        Some(Event { session, cwd, time, transcript, kind, ..Event::default() })
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        let (mut reason, mut own) = (None, vec![("additionalContext", reply.note().as_deref().map(quote))]);
        match &reply.decision {
            Decision::Leave => {}
            Decision::Replace(_) => {
                let has_passed = matches!(&event.kind, EventKind::CallEnd(_, it) if it.outcome == Outcome::Succeeded);
                let opening = if has_passed { "This is no error. The call succeeded, with this result:\n" } else { "" };
                (reason, own) = (result::replacement(reply).map(|text| opening.to_owned() + &text), Vec::new());
            }
            Decision::Collect(path) => {
                let request =
                    format!(r#"{{"name":"read_file","args":{{"file_path":{},"end_line":{LAST_LINE}}}}}"#, quote(path));
                own = vec![("tailToolCallRequest", Some(request))];
            }
            Decision::Deny(why) => reason = Some(why.clone()),
            Decision::Rewrite(input) => own.push(("tool_input", Some(input.clone()))),
        }
        object(&[
            ("decision", reason.as_ref().map(|_| quote("deny"))),
            ("reason", reason.as_deref().map(quote)),
            ("systemMessage", reply.notice().as_deref().map(quote)),
            ("hookSpecificOutput", Some(object(&own)).filter(|own| own != "{}")),
        ])
    }

    fn limits(&self, _: &Limits) -> ClientLimits {
        ClientLimits { mcp_chars: Some(RESULT_CHARS), ..ClientLimits::of_commands(RESULT_CHARS) }
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary { edit_tool: "replace", old_text: "old_string", new_text: "new_string", shape_keys: &[] }
    }

    /// A command that has only failed is no error to the client. After an interruption it makes no further call.
    fn parcel(&self, event: &Event, reply: &Reply) -> Option<Parcel> {
        let EventKind::CallEnd(_, result) = &event.kind else { return None };
        let text = result::replacement(reply)
            .filter(|_| result.outcome == Outcome::Succeeded || result.exit_code.is_some())?;
        let is_read_whole = !text.contains('\0') && !text.lines().any(|line| exceeds_chars(line, LINE_CHARS));
        Some(Parcel { folder: own_folder(event.transcript.as_ref()?).filter(|_| is_read_whole)?.into(), text })
    }
}

impl SideDoors for Gemini {
    fn mentions(&self, event: &Event) -> Vec<Mention> {
        Mention::all_in(event, ".gemini")
    }
}

/// The client's temporary folder for the project, which it reads without asking.
fn own_folder(transcript: &str) -> Option<&str> {
    Some(transcript.rsplit_once("/chats/")?.0)
}

fn is_parcel(path: &str, event: &Members) -> bool {
    let name = event.text("transcript_path").and_then(|it| path.strip_prefix(own_folder(&it)?)?.strip_prefix('/'));
    name.is_some_and(|name| name.starts_with(Parcel::NAME) && !name.contains('/'))
}

fn call(id: Option<String>, name: Option<String>, arguments: Option<Node>, mcp: Option<Node>) -> Call {
    let text = |within: Option<Node>, key: &str| within?.get(key)?.text();
    let tool = match (name.as_deref().unwrap_or_default(), text(mcp, "server_name").zip(text(mcp, "tool_name"))) {
        (_, Some((server, tool))) => Tool::Mcp { server, tool },
        ("run_shell_command" | "read_background_output", _) => Tool::Command,
        ("read_file" | "read_many_files", _) => Tool::Read,
        ("grep_search" | "web_fetch" | "google_web_search", _) => Tool::Search,
        ("glob" | "list_directory", _) => Tool::List,
        ("replace" | "write_file", _) => Tool::Edit,
        ("invoke_agent", _) => Tool::Subagent { kind: text(arguments, "agent_name").unwrap_or_default() },
        (other, _) => other.strip_prefix("mcp_").map_or(Tool::Other, |rest| mcp_tool(rest, "_")),
    };
    known_call(id, name, tool, arguments)
}
