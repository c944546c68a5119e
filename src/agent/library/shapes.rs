//! Where the tools of programs and of providers commonly put their commands and their output.

use crate::agent::extraction::{is_text, text_blocks};
use crate::json::Node;

const OUTPUT_KEYS: [&str; 3] = ["stdout", "output", "result"];

/// The commands of one of OpenAI's shells: a list of them, or one as its words.
pub(super) fn commands(arguments: Node) -> Vec<String> {
    let list =
        |key| Some(arguments.get("action")?.get(key)?.items()?.into_iter().filter_map(Node::text).collect::<Vec<_>>());
    list("commands").or_else(|| Some(vec![crate::shell::command_line(&list("command")?)])).unwrap_or_default()
}

pub(super) fn exit_code(value: Node) -> Option<i32> {
    let members = value.members()?;
    ["exitCode", "exit_code", "returncode"].into_iter().find_map(|key| members.get(key)?.0.parse().ok())
}

/// The texts in a value, in order.
pub(super) fn texts(value: Node) -> Vec<Node> {
    let Some(members) = value.members() else {
        return if is_text(value) { vec![value] } else { text_blocks(value) };
    };
    let text = |key: &str| members.get(key).filter(|node| is_text(*node));
    let mut found: Vec<_> = OUTPUT_KEYS.into_iter().find_map(text).into_iter().chain(text("stderr")).collect();
    if found.is_empty() {
        found = shell_runs(value).into_iter().flat_map(streams).collect();
    }
    if found.is_empty() {
        found = members.get("content").map(text_blocks).unwrap_or_default();
    }
    in_order(found)
}

/// The command and the exit code for each of those texts, if `value` is what OpenAI's shell gives: a run for each command.
pub(super) fn runs(arguments: Node, value: Node) -> Vec<(String, Option<i32>)> {
    let (commands, runs) = (commands(arguments), shell_runs(value));
    let of_run = |(at, run): (usize, &Node)| {
        // A shell may also run all its commands as one script.
        let command = if commands.len() == runs.len() { commands[at].clone() } else { commands.join("\n") };
        vec![(command, run.get("outcome").and_then(exit_code)); streams(*run).len()]
    };
    runs.iter().enumerate().flat_map(of_run).collect()
}

fn shell_runs(value: Node) -> Vec<Node> {
    let runs = value.get("output").and_then(Node::items).unwrap_or_default();
    if runs.iter().all(|run| run.get("stdout").and(run.get("stderr")).is_some()) { runs } else { Vec::new() }
}

fn streams(run: Node) -> Vec<Node> {
    in_order(["stdout", "stderr"].into_iter().filter_map(|key| run.get(key)).filter(|node| is_text(*node)).collect())
}

/// Only a pair of streams can be out of order.
fn in_order(mut texts: Vec<Node>) -> Vec<Node> {
    if matches!(texts[..], [one, other] if one.0.as_ptr() > other.0.as_ptr()) {
        texts.swap(0, 1);
    }
    texts
}
