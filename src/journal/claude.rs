//! What Claude Code's tools mean: how each is shown, what it is about, and which file it changed.

use serde_json::{Map, Value};

use crate::activity::{Classification, FileChange, Opening, Operation, Presenter};
use crate::alias::{Alias, parse_alias};
use crate::hook::HookEvent;
use crate::json::Node;
use crate::limits::MAX_SUMMARY_BYTES;
use crate::redact::Redactor;
use crate::shell::{Command, Script, file_name};

/// The argument that says what a call is about: the first of these that it has.
const LABEL_KEYS: [&str; 9] =
    ["command", "pattern", "file_path", "notebook_path", "url", "query", "path", "description", "skill"];

/// A piece of a file may be a secret that only the rest of the file gives away. The diff shows these instead.
const FILE_TEXT_KEYS: [&str; 5] = ["old_string", "new_string", "content", "edits", "new_source"];

/// Words that, among the first of a command, say what it does.
const COMMAND_KINDS: [(Presenter, &str); 3] = [
    (Presenter::Tests, "test tests pytest jest vitest mocha rspec phpunit nextest ctest tox unittest"),
    (Presenter::Lint, "lint eslint clippy ruff mypy pyright tsc flake8 pylint rubocop shellcheck vet golangci-lint"),
    (Presenter::Format, "fmt format prettier black gofmt rustfmt clang-format"),
];

/// Programs whose next words name the real tool or task.
const RUNNERS: &str = "npm npx pnpm yarn bun deno node run exec cargo go make just uv poetry python python3 -m bundle \
    mvn gradle gradlew dotnet mix rake swift";

pub(super) fn operation(redactor: &Redactor, event: &HookEvent) -> Operation {
    let name = event.text("tool_name").filter(|name| !name.trim().is_empty()).unwrap_or_else(|| "tool".into());
    let (presenter, classification) = match name.as_str() {
        "Read" | "Grep" | "WebFetch" | "WebSearch" => (Presenter::Observation, Classification::Observation),
        "Glob" | "LS" => (Presenter::List, Classification::Observation),
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => (Presenter::Patch, Classification::Mutation),
        "Bash" | "PowerShell" => match command_kind(&event.input_text("command").unwrap_or_default()) {
            Some(Presenter::Format) => (Presenter::Format, Classification::Mutation),
            Some(presenter) => (presenter, Classification::Verification),
            None => (Presenter::Shell, Classification::Generic),
        },
        _ => (Presenter::Generic, Classification::Generic),
    };
    let name = redactor.bounded(&name, MAX_SUMMARY_BYTES);
    Operation { classification: Some(classification), ..Operation::new(name, presenter) }
}

fn command_kind(line: &str) -> Option<Presenter> {
    let among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    Script::parse(line).commands().find_map(|command| {
        // `test -f x` is the shell's own.
        let (name, arguments) = command.invocation().filter(|(name, _)| *name != "test")?;
        let mut programs = [name].into_iter().chain(arguments).filter(|word| !word.contains('=')).map(file_name);
        let task = programs.find(|word| !among(RUNNERS, word))?.split(':').next()?.trim_start_matches("--");
        COMMAND_KINDS.iter().find(|(_, words)| among(words, task)).map(|(presenter, _)| *presenter)
    })
}

pub(super) fn opening(event: &HookEvent, operation: &Operation) -> Opening {
    let mut args: Option<Value> = event.json("tool_input").and_then(|json| serde_json::from_str(json).ok());
    if let Some(Value::Object(members)) = args.as_mut().filter(|_| operation.presenter == Presenter::Patch) {
        members.retain(|key, _| !FILE_TEXT_KEYS.contains(&key.as_str()));
    }
    let text = |key: &str| args.as_ref()?.get(key)?.as_str().map(String::from);
    let label = LABEL_KEYS.iter().find_map(|key| text(key));
    let mcp = operation.name.strip_prefix("mcp__").and_then(|name| name.split_once("__"));
    Opening {
        extension: mcp.map(|(server, _)| server.into()),
        symbol: mcp.map(|(_, tool)| tool.into()),
        phrase: text("description").filter(|phrase| Some(phrase) != label.as_ref()),
        label,
        args: args.filter(|args| !args.as_object().is_some_and(Map::is_empty)),
        agent_id: event.text("agent_id"),
        ..Opening::default()
    }
}

/// The file before and after an Edit, MultiEdit or Write.
pub(super) fn change(event: &HookEvent) -> Option<FileChange> {
    let (input, path) = (event.node("tool_input")?, event.input_text("file_path")?);
    let original = event.response().and_then(|response| response.get("originalFile")?.text());
    if let Some(after) = input.get("content").and_then(Node::text) {
        return Some(FileChange { path, before: original.unwrap_or_default(), after });
    }
    let edits = input.get("edits").and_then(Node::items).unwrap_or_else(|| vec![input]);
    // The client matches an edit against the file with plain line ends.
    let before = original.map(|text| text.replace("\r\n", "\n")).or_else(|| input.get("old_string")?.text())?;
    let mut after = before.clone();
    for edit in edits {
        let text = |key: &str| Some(edit.get(key)?.text()?.replace("\r\n", "\n"));
        let (mut old, mut new) = (text("old_string")?, text("new_string")?);
        if !after.contains(&old) {
            // It also forgives other quotation marks, and then says what it really replaced.
            let used = |key: &str| event.response()?.get(key)?.text();
            (old, new) = (used("oldString")?, used("newString")?);
        }
        let everywhere = !old.is_empty() && edit.get("replace_all").is_some_and(|flag| flag.0 == "true");
        let places = if everywhere { after.matches(&old).count() } else { 1 };
        if places.saturating_mul(new.len()) > crate::limits::MAX_INPUT_BYTES {
            return None;
        }
        after = after.replacen(&old, &new, places);
    }
    Some(FileChange { path, before, after })
}

/// The alias that the call fetches, through the MCP tool or the command.
pub(super) fn fetched_alias(event: &HookEvent, tool: &str) -> Option<Alias> {
    if tool.ends_with("toolweir_get") || tool.ends_with("whittle_get") {
        let input = event.node("tool_input")?;
        return parse_alias(input.get("id").or_else(|| input.get("alias"))?.0.trim_matches('"')).ok();
    }
    let command = event.input_text("command")?;
    Script::parse(&command)
        .commands()
        .find_map(Command::fetch_arguments)?
        .iter()
        .find_map(|word| parse_alias(word).ok())
}

/// The kind of subagent that the call starts, if it starts one.
pub(super) fn subagent_type(event: &HookEvent, tool: &str) -> Option<String> {
    matches!(tool, "Agent" | "Task").then(|| event.input_text("subagent_type").unwrap_or_default())
}

pub(super) fn duration(event: &HookEvent) -> u64 {
    event.json("duration_ms").and_then(|json| json.split('.').next()?.parse().ok()).unwrap_or(0)
}

/// Whether the event says that a command has ended. One in the background has only been started.
pub(super) fn ends_command(event: &HookEvent) -> bool {
    let in_background = event.response().is_some_and(|response| response.get("backgroundTaskId").is_some());
    event.name().starts_with("PostToolUse") && event.text("tool_name").as_deref() == Some("Bash") && !in_background
}

#[test]
fn a_test_run_is_one_however_it_is_started() {
    let kinds = ["time pytest", "CI=1 timeout 60 npm run test:unit", "bash -c 'cd a && cargo test'"].map(command_kind);
    assert_eq!(kinds, [Some(Presenter::Tests); 3]);
    assert_eq!(["test -f a", "git commit -m 'wip; pytest next'"].map(command_kind), [None; 2]);
}
