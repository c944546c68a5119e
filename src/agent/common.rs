//! A call, read by what tools commonly call their arguments.

use super::{Call, FileEdit, Replacement, Tool, Vocabulary, patch};
use crate::json::{Members, Node, quote};

pub(crate) const VOCABULARY: Vocabulary =
    Vocabulary { edit_tool: "an edit", old_text: "old text", new_text: "new text", shape_keys: &[] };

const PATH_KEYS: [&str; 5] = ["path", "file_path", "filePath", "file", "filename"];
const CONTENT_KEYS: [&str; 4] = ["content", "contents", "file_text", "text"];
const OLD_KEYS: [&str; 5] = ["old_string", "old_str", "oldString", "old_text", "oldText"];
const NEW_KEYS: [&str; 5] = ["new_string", "new_str", "newString", "new_text", "newText"];
const EVERYWHERE_KEYS: [&str; 3] = ["replace_all", "replaceAll", "allow_multiple"];
const PATCH_KEYS: [&str; 4] = ["patchText", "patch", "input", "command"];
/// What a call is about, if that is no file.
const LABEL_KEYS: [&str; 4] = ["command", "pattern", "url", "query"];
/// The `command` of Anthropic's editor.
const EDITOR_COMMANDS: [&str; 2] = ["create", "str_replace"];
const EDITING_WORDS: [&str; 5] = ["write", "edit", "replace", "create_file", "createfile"];

/// What a tool's name says of it. A text with a path and no tool is that file.
pub(crate) fn kind(name: Option<&str>) -> Tool {
    let Some(name) = name.map(str::to_ascii_lowercase) else { return Tool::Read };
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match () {
        () if has(&["grep", "search"]) => Tool::Search,
        () if has(&EDITING_WORDS) => Tool::Edit,
        () if has(&["read", "view", "open"]) => Tool::Read,
        () => Tool::Other,
    }
}

/// A call of one of a client's own tools, whose kind its dialect knows.
pub(super) fn known_call(id: Option<String>, name: Option<String>, tool: Tool, arguments: Option<Node>) -> Call {
    let input = arguments.and_then(Node::members).unwrap_or_default();
    let (path, purpose) = (text_under(&input, &PATH_KEYS), input.text("description"));
    let call = Call {
        arguments: arguments.map(|all| all.0.into()),
        command: input.text("command").filter(|_| tool == Tool::Command),
        label: text_under(&input, &LABEL_KEYS).or(path.clone()).or(purpose.clone()),
        id,
        name,
        tool,
        path,
        purpose,
        ..Call::default()
    };
    if call.tool != Tool::Edit {
        return call;
    }
    let call = Call { edit_arguments: call.arguments.clone(), ..call };
    let patch = arguments.and_then(Node::text).or_else(|| text_under(&input, &PATCH_KEYS));
    let Some(patch) = patch.filter(|text| text.contains(patch::BEGIN)) else {
        return Call { edit: edit(&input), arguments: Some(input.without(&edit_keys())), ..call };
    };
    let mut other_edits = patch::edits(&patch);
    let files: Vec<_> = other_edits.iter().map(|(path, _)| quote(path)).collect();
    let arguments = Some(format!(r#"{{"files":[{}]}}"#, files.join(",")));
    let (path, edit) = (!other_edits.is_empty()).then(|| other_edits.remove(0)).unzip();
    Call { label: path.clone(), path, edit, other_edits, arguments, ..call }
}

/// An MCP tool by its `name`, in which `separator` follows the server's.
pub(super) fn mcp_tool(name: &str, separator: &str) -> Tool {
    let (server, tool) = name.split_once(separator).unwrap_or((name, name));
    Tool::Mcp { server: server.into(), tool: tool.into() }
}

/// The arguments that hold an edit's texts.
fn edit_keys() -> Vec<&'static str> {
    [&CONTENT_KEYS[..], &OLD_KEYS, &NEW_KEYS, &["edits"]].concat()
}

/// A call of a tool that no dialect knows. It has an edit only if it can do nothing else: a tool with more arguments may
/// send its text anywhere.
pub(crate) fn call(name: Option<&str>, arguments: Node) -> Call {
    let input = arguments.members().unwrap_or_default();
    let command = input.text("command").filter(|command| !EDITOR_COMMANDS.contains(&command.as_str()));
    let (path, edit_keys) = (text_under(&input, &PATH_KEYS), edit_keys());
    let is_known =
        |key: &str| [&edit_keys[..], &PATH_KEYS, &EVERYWHERE_KEYS, &["command", "encoding"]].concat().contains(&key);
    let is_editor = kind(name) == Tool::Edit;
    let only_edits = is_editor && path.is_some() && command.is_none() && input.0.iter().all(|(key, _)| is_known(key));
    let edit = only_edits.then(|| edit(&input)).flatten();
    Call {
        name: name.map(Into::into),
        tool: if edit.is_some() { Tool::Edit } else { Tool::Mcp { server: String::new(), tool: String::new() } },
        arguments: Some(if edit.is_some() { input.without(&edit_keys) } else { arguments.0.into() }),
        edit_arguments: edit.as_ref().map(|_| arguments.0.into()),
        command,
        path,
        edit,
        ..Call::default()
    }
}

fn text_under(members: &Members, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| members.text(key))
}

fn edit(input: &Members) -> Option<FileEdit> {
    let replacement = |edit: &Members| {
        let everywhere = EVERYWHERE_KEYS.iter().any(|key| edit.is_true(key));
        Some(Replacement { old: text_under(edit, &OLD_KEYS)?, new: text_under(edit, &NEW_KEYS)?, everywhere })
    };
    match input.get("edits").and_then(Node::items) {
        Some(edits) => {
            edits.into_iter().map(|edit| replacement(&edit.members()?)).collect::<Option<_>>().map(FileEdit::Replace)
        }
        None => replacement(input)
            .map(|only| FileEdit::Replace(vec![only]))
            .or_else(|| text_under(input, &CONTENT_KEYS).map(FileEdit::Write)),
    }
}
