//! Claude Code's tools, and their arguments.

use crate::agent::common::mcp_tool;
use crate::agent::{Call, FileEdit, Replacement, Tool};
use crate::json::{Members, Node};

/// The argument that says what a call is about: the first of these that it has.
const LABEL_KEYS: [&str; 9] =
    ["command", "pattern", "file_path", "notebook_path", "url", "query", "path", "description", "skill"];

/// The arguments that hold an edit's texts.
const EDIT_KEYS: [&str; 5] = ["old_string", "new_string", "content", "edits", "new_source"];

pub(super) fn call(event: &Members) -> Call {
    let (name, arguments) = (event.text("tool_name"), event.get("tool_input"));
    let input = arguments.and_then(Node::members).unwrap_or_default();
    let own_name = name.as_deref().unwrap_or_default();
    let tool = match own_name {
        "Bash" | "PowerShell" => Tool::Command,
        "Read" => Tool::Read,
        "Grep" | "WebFetch" | "WebSearch" => Tool::Search,
        "Glob" | "LS" => Tool::List,
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => Tool::Edit,
        "Agent" | "Task" => Tool::Subagent { kind: input.text("subagent_type").unwrap_or_default() },
        other => other.strip_prefix("mcp__").map_or(Tool::Other, |rest| mcp_tool(rest, "__")),
    };
    Call {
        id: event.text("tool_use_id"),
        started_at: None,
        arguments: arguments.map(|all| if tool == Tool::Edit { input.without(&EDIT_KEYS) } else { all.0.into() }),
        edit_arguments: arguments.filter(|_| tool == Tool::Edit).map(|all| all.0.into()),
        command: input.text("command"),
        path: ["file_path", "notebook_path", "path"].iter().find_map(|key| input.text(key)),
        label: LABEL_KEYS.iter().find_map(|key| input.text(key)),
        purpose: input.text("description"),
        edit: edit(own_name, &input),
        other_edits: Vec::new(),
        in_background: own_name == "Monitor" || (tool == Tool::Command && input.is_true("run_in_background")),
        name,
        tool,
    }
}

fn edit(tool: &str, input: &Members) -> Option<FileEdit> {
    match tool {
        "Write" => input.text("content").map(FileEdit::Write),
        "Edit" | "MultiEdit" => Some(FileEdit::Replace(match input.get("edits").and_then(Node::items) {
            Some(edits) => edits.into_iter().filter_map(|edit| replacement(&edit.members()?)).collect(),
            None => vec![replacement(input)?],
        })),
        "NotebookEdit" => {
            let id = match input.text("edit_mode").as_deref() {
                Some("delete") => return None,
                Some("insert") => None,
                _ => input.text("cell_id"),
            };
            // The client calls a cell that has no id `cell-N`.
            let index = id.as_ref().and_then(|id| id.trim_start_matches("cell-").parse().ok());
            Some(FileEdit::Cell { id, index, source: input.text("new_source")? })
        }
        _ => None,
    }
}

fn replacement(edit: &Members) -> Option<Replacement> {
    let everywhere = edit.is_true("replace_all");
    Some(Replacement { old: edit.text("old_string")?, new: edit.text("new_string")?, everywhere })
}
