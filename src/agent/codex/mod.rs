//! Codex CLI's dialect.
//!
//! A hook can replace a result only by failing the call, and with it the script that made it. So commands are filtered by
//! a shell prefix and MCP results by the proxy, and the hook replaces only what still holds a credential.

#[cfg(any(feature = "node", all(test, not(target_arch = "wasm32"))))]
pub(super) mod transcript;

use super::common::{known_call, mcp_tool};
use super::{Allowance, Call, CallResult, ClientLimits, Decision, Dialect, Event, EventKind, Extraction, Form, Output};
use super::{Reply, ShellPrefix, SideDoors, Subagent, Tool, Vocabulary};
use crate::activity::Outcome;
use crate::json::{Node, object, quote};
use crate::shell::first_word;
use crate::{Limits, Weir};

/// The client keeps 40,000 bytes, and a script's result holds them as JSON, with escapes.
const COMMAND_CHARS: usize = 36_000;

/// Stands in the script that restores the user's shell before a command.
const PREAMBLE: &str = "__CODEX_SNAPSHOT";

pub(super) struct Codex;

impl Dialect for Codex {
    fn name(&self) -> &'static str {
        "codex"
    }

    fn decode(&self, json: &str) -> Option<Event> {
        let event = Node(json).members()?;
        let call = || call(event.text("tool_use_id"), event.text("tool_name"), event.get("tool_input"));
        let subagent = event.text("agent_id").map(|id| Subagent { id, kind: event.text("agent_type") });
        let kind = match event.text("hook_event_name")?.as_str() {
            "SessionStart" => EventKind::SessionStart,
            "PreCompact" => EventKind::Compaction,
            "UserPromptSubmit" if subagent.is_none() => {
                EventKind::Prompt { text: event.text("prompt"), is_notification: false }
            }
            "PreToolUse" => EventKind::CallStart(call().into()),
            "PostToolUse" => {
                let output = Output { content: content(event.get("tool_response")?), form: Form::File };
                let result = CallResult::new(Outcome::Succeeded, vec![output]);
                EventKind::CallEnd(call().into(), CallResult { has_known_outcome: false, ..result })
            }
            "SubagentStop" => EventKind::SubagentEnd,
            "Stop" => EventKind::TurnEnd { answer: event.text("last_assistant_message") },
            "SessionEnd" => EventKind::SessionEnd,
            _ => EventKind::Other,
        };
        let (session, cwd, turn) = (event.text("session_id"), event.text("cwd"), event.text("turn_id"));
        Some(Event { session, cwd, turn: turn.filter(|_| subagent.is_none()), subagent, kind, ..Event::default() })
    }

    fn encode(&self, event: &Event, reply: &Reply) -> String {
        let name = match event.kind {
            EventKind::SessionStart => "SessionStart",
            EventKind::Prompt { .. } => "UserPromptSubmit",
            EventKind::CallStart(_) => "PreToolUse",
            _ => "PostToolUse",
        };
        let (mut reason, mut own) = (None, vec![("additionalContext", reply.note().as_deref().map(quote))]);
        let decided = |decision: &str| ("permissionDecision", Some(quote(decision)));
        match &reply.decision {
            Decision::Leave | Decision::Collect(_) => {}
            Decision::Replace(json) => {
                let text = Node(json).text().unwrap_or_else(|| json.clone());
                reason = Some(quote(&format!(
                    "The call has run. toolweir stopped its result to mask a credential:\n{text}"
                )));
            }
            Decision::Deny(why) => own.extend([decided("deny"), ("permissionDecisionReason", Some(quote(why)))]),
            // The client takes new arguments only beside "allow", which grants nothing there.
            Decision::Rewrite(input) => own.extend([decided("allow"), ("updatedInput", Some(input.clone()))]),
        }
        let has_own = own.iter().any(|(_, value)| value.is_some());
        own.push(("hookEventName", Some(quote(name))));
        object(&[
            ("decision", reason.as_ref().map(|_| quote("block"))),
            ("reason", reason),
            ("systemMessage", reply.notice().as_deref().map(quote)),
            ("hookSpecificOutput", has_own.then(|| object(&own))),
        ])
    }

    fn limits(&self, _: &Limits) -> ClientLimits {
        ClientLimits::of_commands(COMMAND_CHARS)
    }

    fn vocabulary(&self) -> &'static Vocabulary {
        &Vocabulary { edit_tool: "apply_patch", old_text: "old line", new_text: "new line", shape_keys: &[] }
    }

    fn reports_contexts(&self) -> bool {
        true
    }

    fn shell_prefix(&self) -> Option<&dyn ShellPrefix> {
        Some(self)
    }
}

impl SideDoors for Codex {}

impl ShellPrefix for Codex {
    fn tool(&self) -> &'static str {
        "Bash"
    }

    fn session_variable(&self) -> &'static str {
        "CODEX_SESSION_ID"
    }

    /// A preamble ends in `exec 'SHELL' -c 'COMMAND'`.
    fn command_in_script(&self, script: &str) -> Option<String> {
        let Some((_, last)) = script.split_once("\nexec '").filter(|(preamble, _)| preamble.contains(PREAMBLE)) else {
            return Some(script.into());
        };
        Some(first_word(last.split_once("' -c ")?.1).0)
    }

    fn allowance(&self, weir: &Weir, _: &str, exit_code: i32, _: &str) -> Option<Allowance> {
        Some(self.limits(&weir.config().limits).allowance(exit_code == 0))
    }

    fn is_polled(&self) -> bool {
        true
    }
}

fn call(id: Option<String>, name: Option<String>, arguments: Option<Node>) -> Call {
    let tool = match name.as_deref().unwrap_or_default() {
        "Bash" => Tool::Command,
        "apply_patch" => Tool::Edit,
        other => other.strip_prefix("mcp__").map_or(Tool::Other, |rest| mcp_tool(rest, "__")),
    };
    known_call(id, name, tool, arguments)
}

/// A response is a string, or MCP's result.
fn content(response: Node) -> Extraction {
    match response.get("content") {
        Some(blocks) => Extraction::new(response, &super::extraction::text_blocks(blocks)),
        None => Extraction::of_content(response),
    }
}
