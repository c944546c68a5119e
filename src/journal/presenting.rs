//! How a call is shown: what kind it is, what it is about, and which file it changed.

use serde_json::{Map, Value};

use crate::activity::{Classification, FileChange, Opening, Operation, Presenter};
use crate::agent::{Call, CallResult, FileEdit, Subagent, Tool};
use crate::limits::{MAX_BLOCK_BYTES, MAX_DETAIL_BYTES, MAX_INPUT_BYTES, MAX_SUMMARY_BYTES};
use crate::redact::{Exposure, Redactor, Sighting};
use crate::shell::{Script, file_name};
use crate::text::bounded_text;

/// Words that, among the first of a command, say what it does.
const COMMAND_KINDS: [(Presenter, &str); 3] = [
    (Presenter::Tests, "test tests pytest jest vitest mocha rspec phpunit nextest ctest tox unittest"),
    (Presenter::Lint, "lint eslint clippy ruff mypy pyright tsc flake8 pylint rubocop shellcheck vet golangci-lint"),
    (Presenter::Format, "fmt format prettier black gofmt rustfmt clang-format"),
];

/// Programs whose next words name the real tool or task.
const RUNNERS: &str = "npm npx pnpm yarn bun deno node run exec cargo go make just uv poetry python python3 -m bundle \
    mvn gradle gradlew dotnet mix rake swift";

pub(super) fn operation(redactor: &Redactor, call: &Call) -> Operation {
    let name = call.name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or("tool");
    let (presenter, classification) = match call.tool {
        Tool::Read | Tool::Search => (Presenter::Observation, Classification::Observation),
        Tool::List => (Presenter::List, Classification::Observation),
        Tool::Edit => (Presenter::Patch, Classification::Mutation),
        Tool::Command => match command_kind(call.command.as_deref().unwrap_or_default()) {
            Some(Presenter::Format) => (Presenter::Format, Classification::Mutation),
            Some(presenter) => (presenter, Classification::Verification),
            None => (Presenter::Shell, Classification::Generic),
        },
        _ => (Presenter::Generic, Classification::Generic),
    };
    let name = redactor.bounded(name, MAX_SUMMARY_BYTES);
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

/// An edit's texts are not among the arguments, and the diff shows them instead: a piece of a file may be a secret
/// that only the rest of the file gives away.
pub(super) fn opening(call: &Call, subagent: Option<&Subagent>) -> Opening {
    let args: Option<Value> = call.arguments.as_ref().and_then(|json| serde_json::from_str(json).ok());
    let (extension, symbol) = match &call.tool {
        Tool::Mcp { server, tool } => (Some(server.clone()), Some(tool.clone())),
        _ => (None, None),
    };
    Opening {
        extension,
        symbol,
        phrase: call.purpose.clone().filter(|purpose| Some(purpose) != call.label.as_ref()),
        label: call.label.clone(),
        args: args.filter(|args| !args.as_object().is_some_and(Map::is_empty)),
        agent_id: subagent.map(|subagent| subagent.id.clone()),
        ..Opening::default()
    }
}

/// The file before and after an edit. Where the agent does not say what it held, the edit's own texts stand for it.
pub(super) fn change(call: &Call, result: &CallResult) -> Option<FileChange> {
    let edit = call.edit.as_ref().filter(|edit| !matches!(edit, FileEdit::Cell { .. }))?;
    let change = edit.replay(result.file_before.clone().unwrap_or_default(), MAX_INPUT_BYTES);
    let path = call.path.clone().filter(|_| change.is_exact || result.file_before.is_none())?;
    Some(FileChange { path, before: change.before, after: change.after })
}

/// A call's arguments at more length than its event has room for, and the credentials that the model has put in them.
pub(super) fn arguments(redactor: &Redactor, call: &Call, is_start: bool) -> (Option<String>, Vec<Sighting>) {
    /// Larger arguments are a generated file, whose scan would slow the call's start.
    const MAX_SCANNED_BYTES: usize = 1 << 20;
    let masked = |json: &Option<String>| {
        let masked = redactor.json(json.as_deref().filter(|json| json.len() <= MAX_SCANNED_BYTES)?);
        Some((bounded_text(&masked.text, MAX_BLOCK_BYTES).into_owned(), masked.findings))
    };
    let (text, findings) = masked(&call.arguments).unzip();
    // By its end, an edit's masks have been turned back.
    let in_edit = is_start.then(|| masked(&call.edit_arguments)).flatten().map(|(_, findings)| findings);
    let known = Sighting::all(&in_edit.or(findings).unwrap_or_default(), Exposure::Known);
    (text.filter(|text| text.len() > MAX_DETAIL_BYTES), known)
}

#[test]
fn a_test_run_is_one_however_it_is_started() {
    let kinds = ["time pytest", "CI=1 timeout 60 npm run test:unit", "bash -c 'cd a && cargo test'"].map(command_kind);
    assert_eq!(kinds, [Some(Presenter::Tests); 3]);
    assert_eq!(["test -f a", "git commit -m 'wip; pytest next'"].map(command_kind), [None; 2]);
}
