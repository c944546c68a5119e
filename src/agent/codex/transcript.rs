//! Codex CLI's rollouts. They hold each call that a script has made, and not what the script printed of it.

use super::{Codex, call, content};
use crate::activity::Outcome;
use crate::agent::transcript::Rows;
use crate::agent::{Call, CallResult, Dialect, Event, EventKind, Form, Output, Subagent};
use crate::json::{Members, Node, object};

struct Reader {
    is_subagent: bool,
}

pub(in crate::agent) fn open(row: &Members) -> Option<(Box<dyn Rows>, Event)> {
    let meta = row.get("payload").filter(|_| row.text("type").as_deref() == Some("session_meta"))?.members()?;
    let (thread, session) = (meta.text("id")?, meta.text("session_id"));
    let subagent =
        session.as_ref().filter(|session| **session != thread).map(|_| Subagent { id: thread.clone(), kind: None });
    let reader = Box::new(Reader { is_subagent: subagent.is_some() });
    Some((reader, Event { session: session.or(Some(thread)), cwd: meta.text("cwd"), subagent, ..Event::default() }))
}

impl Rows for Reader {
    fn dialect(&self) -> &'static dyn Dialect {
        &Codex
    }

    fn read(&mut self, row: &Members) -> Option<Vec<Event>> {
        let payload = row.get("payload")?.members()?;
        let item = payload.get("item").filter(|_| payload.text("type").as_deref() == Some("item_completed"));
        let item = item.and_then(Node::members).unwrap_or_default();
        let kinds = match item.text("type").or(payload.text("type")).unwrap_or_default().as_str() {
            "ContextCompaction" => vec![EventKind::Compaction],
            "UserMessage" if !self.is_subagent => {
                vec![EventKind::Prompt {
                    text: Some(content(item.get("content")?).framed_text()),
                    is_notification: false,
                }]
            }
            "task_complete" if !self.is_subagent => {
                vec![EventKind::TurnEnd { answer: payload.text("last_agent_message") }]
            }
            "CommandExecution" => {
                let arguments =
                    object(&[("command", item.get("command")?.children().last().map(|script| script.0.into()))]);
                let call = call(item.text("id"), Some("Bash".into()), Some(Node(&arguments)));
                let exit_code = item.get("exit_code").and_then(|code| code.0.parse().ok());
                // Such an output is the shell prefix's to filter.
                edges(
                    call,
                    CallResult { exit_code, is_replaceable: false, ..result(&item, item.get("aggregated_output")) },
                )
            }
            "McpToolCall" => {
                let name = format!("mcp__{}__{}", item.text("server")?, item.text("tool")?);
                edges(call(item.text("id"), Some(name), item.get("arguments")), result(&item, item.get("result")))
            }
            "FileChange" => {
                let arguments = object(&[(
                    "path",
                    item.get("changes")?.members()?.0.first().map(|(path, _)| crate::json::quote(path)),
                )]);
                edges(
                    call(item.text("id"), Some("apply_patch".into()), Some(Node(&arguments))),
                    result(&item, item.get("stdout")),
                )
            }
            _ => Vec::new(),
        };
        Some(kinds.into_iter().map(Event::from).collect())
    }
}

fn result(item: &Members, response: Option<Node>) -> CallResult {
    let outcome =
        if item.text("status").as_deref() == Some("completed") { Outcome::Succeeded } else { Outcome::Failed };
    CallResult::new(
        outcome,
        response.into_iter().map(|it| Output { content: content(it), form: Form::Plain }).collect(),
    )
}

fn edges(call: Call, result: CallResult) -> Vec<EventKind> {
    vec![EventKind::CallStart(call.clone().into()), EventKind::CallEnd(call.into(), result)]
}
