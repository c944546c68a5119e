//! What Claude Code sends by itself: the files that a prompt names, its other attachments, and long reads to be counted.

use std::ops::RangeInclusive;

use super::Claude;
use super::module::{USERS_OWN, unnumbered};
use crate::agent::{Attached, Call, Event, Mention, SideDoors};
use crate::json::Node;

/// The client was seen to count 26,000 characters of dense text, and never 23,000. Its limit is 25,000 tokens.
const UNCOUNTED_CHARS: usize = 24_000;

/// The files that `Read` does not show by lines.
const NOT_BY_LINES: [&str; 7] = [".ipynb", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp"];

impl SideDoors for Claude {
    fn mentions(&self, event: &Event) -> Vec<Mention> {
        Mention::all_in(event, ".claude")
    }

    fn keeps_attachments(&self) -> bool {
        true
    }

    fn watches_edits(&self) -> bool {
        true
    }

    fn attached(&self, row: &str) -> Option<Attached> {
        attached(row)
    }

    fn subagent_transcript(&self, main: &str, subagent: &str) -> String {
        [main.trim_end_matches(".jsonl"), "/subagents/agent-", subagent, ".jsonl"].concat()
    }

    fn uncounted_chars(&self) -> usize {
        UNCOUNTED_CHARS
    }

    fn lines_read(&self, call: &Call) -> Option<RangeInclusive<usize>> {
        let (path, input) = (call.path.as_ref()?.to_ascii_lowercase(), Node(call.arguments.as_ref()?).members()?);
        let number = |key| input.get(key).and_then(|it| it.0.trim_matches('"').parse::<u64>().ok());
        let number = |key| number(key).map(|number| usize::try_from(number).unwrap_or(usize::MAX));
        let first = number("offset").unwrap_or(1).max(1);
        let last = number("limit").map_or(usize::MAX, |limit| limit.saturating_add(first - 1));
        (!NOT_BY_LINES.iter().any(|ending| path.ends_with(ending))).then_some(first..=last)
    }

    fn read_fewer(&self, call: &Call, count: usize) -> Option<String> {
        let rest = Node(call.arguments.as_ref()?).members()?.without(&["limit"]);
        Some(format!(r#"{},"limit":{count}}}"#, rest.strip_suffix('}')?))
    }
}

/// The text that a row of the transcript has attached, as the model got it.
fn attached(row: &str) -> Option<Attached> {
    let row = Some(row).filter(|row| row.contains(r#""attachment":{"#)).and_then(|row| Node(row).members())?;
    let attachment = row.get("attachment")?.members()?;
    let kind = attachment.text("type").filter(|kind| kind != USERS_OWN)?;
    let parts = row.get("rendered")?.children().into_iter().filter_map(|part| part.get("content")?.text());
    let text = unnumbered(&kind, &parts.collect::<Vec<_>>().join("\n")).2;
    Some(Attached { path: attachment.text("filename").or(attachment.text("path")), text })
}
