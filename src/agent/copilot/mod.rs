//! GitHub Copilot CLI's dialect. Its events carry neither their own name nor a call's id.

#[cfg(any(feature = "node", all(test, not(target_arch = "wasm32"))))]
pub(super) mod transcript;

use super::common::{known_call, mcp_tool};
use super::{Attached, Call, CallResult, ClientLimits, Decision, Dialect, Event, EventKind, Extraction, Form, Output};
use super::{Reply, SideDoors, Subagent, Tool, Vocabulary};
use crate::Limits;
use crate::activity::Outcome;
use crate::json::{Node, object, quote};

/// How the client's preview of a long output begins, and what the name of the file with all of it holds.
const PREVIEW: &str = "Output too large to read at once";
const SAVED: &str = "-copilot-tool-output-";

pub(super) struct Copilot;

impl Dialect for Copilot {
    fn name(&self) -> &'static str {
        "copilot"
    }

    fn decode(&self, json: &str) -> Option<Event> {
        let event = Node(json).members()?;
        let (has, call) = (|key| event.get(key).is_some(), call(None, event.text("toolName"), event.get("toolArgs")));
        let subagent = event.text("agentId").filter(|_| has("parentAgentId"));
        let kind = match () {
            () if has("toolResult") => {
                let result = result(&call.tool, event.get("toolResult")?.get("textResultForLlm")?);
                EventKind::CallEnd(call.into(), result)
            }
            () if has("toolName") && has("error") => EventKind::CallEnd(call.into(), failure(event.get("error")?)),
            () if has("toolName") => EventKind::CallStart(call.into()),
            () if has("trigger") => EventKind::Compaction,
            () if subagent.is_some() => EventKind::Other,
            () if has("source") => EventKind::SessionStart,
            () if has("prompt") => {
                let text = event.text("prompt");
                EventKind::Prompt {
                    is_notification: text.as_ref().is_some_and(|it| it.starts_with("<system_notification>")),
                    text,
                }
            }
            () if has("stopReason") => EventKind::TurnEnd { answer: None },
            () if has("reason") => EventKind::SessionEnd,
            () => EventKind::Other,
        };
        Some(Event {
            session: event.text("parentAgentId").or(Some(event.text("sessionId")?)),
            subagent: subagent.map(|id| Subagent { id, kind: event.text("agentType") }),
            cwd: event.text("cwd"),
            transcript: event.text("transcriptPath"),
            kind,
            ..Event::default()
        })
    }

    /// A line of progress before the answer is the one way to tell the user something.
    fn encode(&self, _: &Event, reply: &Reply) -> String {
        let mut members = vec![("additionalContext", reply.note().as_deref().map(quote))];
        match &reply.decision {
            Decision::Leave | Decision::Collect(_) => {}
            Decision::Replace(text) => {
                members
                    .push(("modifiedResult", Some(format!(r#"{{"resultType":"success","textResultForLlm":{text}}}"#))));
            }
            Decision::Deny(reason) => {
                members.extend([
                    ("permissionDecision", Some(quote("deny"))),
                    ("permissionDecisionReason", Some(quote(reason))),
                ]);
            }
            Decision::Rewrite(arguments) => members.push(("modifiedArgs", Some(arguments.clone()))),
        }
        let progress = reply.notice().map(|text| format!("{{\"type\":\"progress\",\"message\":{}}}\n", quote(&text)));
        progress.unwrap_or_default() + &object(&members)
    }

    fn limits(&self, _: &Limits) -> ClientLimits {
        ClientLimits::CUT_BEFORE
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary { edit_tool: "edit", old_text: "old_str", new_text: "new_str", shape_keys: &[] }
    }

    fn reports_contexts(&self) -> bool {
        true
    }

    fn hides_rewrites(&self) -> bool {
        false
    }
}

impl SideDoors for Copilot {
    fn keeps_attachments(&self) -> bool {
        true
    }

    /// When a background command ends, the client reads its output with a call that no hook sees. Every other result in
    /// the transcript has been masked, or told as a leak.
    fn attached(&self, row: &str) -> Option<Attached> {
        let row = Some(row).filter(|row| row.contains("tool.execution_complete") && row.contains("<shellId: "))?;
        let text = Node(row).get("data")?.get("result")?.get("content")?.text()?;
        Some(Attached { path: None, text })
    }
}

fn call(id: Option<String>, name: Option<String>, arguments: Option<Node>) -> Call {
    let tool = match name.as_deref().unwrap_or_default() {
        "bash" | "powershell" | "read_bash" | "read_powershell" => Tool::Command,
        "view" => Tool::Read,
        "grep" | "rg" | "web_fetch" | "web_search" => Tool::Search,
        "glob" => Tool::List,
        "edit" | "create" | "apply_patch" => Tool::Edit,
        "task" => Tool::Subagent { kind: arguments.and_then(|all| all.get("agent_type")?.text()).unwrap_or_default() },
        other if other.contains('-') => mcp_tool(other, "-"),
        _ => Tool::Other,
    };
    known_call(id, name, tool, arguments)
}

/// A result that the client counts as a success, as it does any command's that has run.
fn result(tool: &Tool, text: Node) -> CallResult {
    let status = |text: &str| {
        let start = text.rfind('\n').unwrap_or(0);
        let line = text[start..].trim_start();
        (*tool == Tool::Command && line.starts_with('<') && line.contains("shellId: ")).then_some(start)
    };
    let content = Extraction::of_content(text);
    let code =
        |text: &String| text[status(text)?..].rsplit_once("exit code ")?.1.strip_suffix('>')?.parse::<i32>().ok();
    let exit_code = content.texts.first().and_then(code);

    let mut output = Output::of(tool, content.unframed(|text| 0..status(text).unwrap_or(text.len())));
    if let Some(whole) = output.content.texts.first().and_then(|text| saved_file(text)) {
        output.form = Form::Cut { whole, holds: String::new(), inline: output.content.clone() };
    } else if matches!(tool, Tool::Other | Tool::Subagent { .. }) {
        // Instructions and reports are for the model to read as they are.
        output.form = Form::File;
    }
    let outcome = if exit_code.unwrap_or(0) == 0 { Outcome::Succeeded } else { Outcome::Failed };
    CallResult { exit_code, ..CallResult::new(outcome, vec![output]) }
}

/// No reply replaces the error of any other tool.
fn failure(error: Node) -> CallResult {
    let output = Output { content: Extraction::of_content(error), form: Form::Plain };
    CallResult { is_replaceable: false, ..CallResult::new(Outcome::Failed, vec![output]) }
}

/// The file that a preview names. A tool's own text can imitate one, so the name has to be of the client's making.
fn saved_file(preview: &str) -> Option<String> {
    let path = preview.strip_prefix(PREVIEW)?.lines().next()?.split_once("Saved to: ")?.1;
    crate::shell::file_name(path).contains(SAVED).then(|| path.into())
}
