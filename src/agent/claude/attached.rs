//! What Claude Code attaches to a conversation: the files that a prompt names, and the rows of its transcript.

use super::module::{USERS_OWN, unnumbered};
use crate::agent::{Attached, Mention};
use crate::json::Node;

/// The files that `prompt` names as `@path`, `@"some path"` or `@path#L3-9`.
pub(super) fn mentions(prompt: &str, transcript: Option<&str>) -> Vec<Mention> {
    // No event names the user's home, but the client's own folder is usually there.
    let home = transcript.and_then(|path| path.split_once("/.claude/").or(path.split_once("\\.claude\\")));
    let mention = |(at, _): (usize, &str)| {
        let starts_word = |before: char| before.is_whitespace() || "。、？！".contains(before);
        let rest = Some(&prompt[at + 1..]).filter(|_| prompt[..at].chars().next_back().is_none_or(starts_word))?;
        let written = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?.0,
            None => {
                rest.split(char::is_whitespace).next()?.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '_')
            }
        };
        let (path, fragment) = written.split_once('#').unwrap_or((written, ""));
        let lines = fragment.strip_prefix('L').and_then(|lines| {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            Some(first.parse().ok()?..=last.parse().ok()?)
        });
        let path = match (path.strip_prefix("~/"), home) {
            (Some(rest), Some((home, _))) => [home, "/", rest].concat(),
            _ => path.into(),
        };
        (!path.is_empty()).then(|| Mention { written: written.into(), path, lines: lines.unwrap_or(1..=usize::MAX) })
    };
    prompt.match_indices('@').filter_map(mention).collect()
}

/// The text that a row of the transcript has attached, as the model got it.
pub(super) fn attached(row: &str) -> Option<Attached> {
    let row = Some(row).filter(|row| row.contains(r#""attachment":{"#)).and_then(|row| Node(row).members())?;
    let attachment = row.get("attachment")?.members()?;
    let kind = attachment.text("type").filter(|kind| kind != USERS_OWN)?;
    let parts = row.get("rendered")?.children().into_iter().filter_map(|part| part.get("content")?.text());
    let text = unnumbered(&kind, &parts.collect::<Vec<_>>().join("\n")).2;
    Some(Attached { path: attachment.text("filename").or(attachment.text("path")), text })
}

#[test]
fn finds_the_files_that_a_prompt_names() {
    let prompt = r#"@.env, ada@example.com and @"my notes.md" (see @~/a/b.py#L3-9). @c#L7 @d#top @ @""#;
    let found = mentions(prompt, Some("/home/ada/.claude/projects/x/y.jsonl"));
    let found: Vec<_> = found.iter().map(|it| (it.path.as_str(), it.lines.clone())).collect();
    let all = || 1..=usize::MAX;
    assert_eq!(
        found,
        [(".env", all()), ("my notes.md", all()), ("/home/ada/a/b.py", 3..=9), ("c", 7..=7), ("d", all())]
    );
}
