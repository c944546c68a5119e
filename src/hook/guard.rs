//! Keeps a mask that the model has read from being written back over the credential that it stands for.

use std::collections::{BTreeMap, BTreeSet};

use super::{HookEvent, reply};
use crate::Weir;
use crate::host::{Answer, Link, Need};
use crate::json::{Members, Node, quote};
use crate::redact::{Redactor, masks_in};

const FILE_WARNING: &str = "toolweir: this puts a mask such as [REDACTED:…] into a file. A mask is not the credential \
    that it stands for, and nothing turns it back. If the real value is needed there, read it from an environment \
    variable, copy it with a command that does not print it, or ask the user.";

const CALL_WARNING: &str = "toolweir: this call holds a mask such as [REDACTED:…], and gets those very characters, not \
    the credential. If the real value is needed, refer to it by its environment variable or its file, or ask the user.";

const WAY_AROUND: &str = "The real value is still in the file; you were shown a mask in its place. Make the change \
    with Edit instead, with an old_string and a new_string that both leave the masked part out: match the text before \
    or after it, in several edits if need be. To replace or remove the credential itself, use a command such as sed \
    that matches its key, or ask the user.";

const WAY_AROUND_IN_NOTEBOOK: &str = "The real value is still in the cell; you were shown a mask in its place. Insert \
    a new cell instead, or change this one with a command that leaves the masked part alone, or ask the user.";

/// Each credential that seems to be gone is searched for once more. Past this many, they are taken to be gone.
const MAX_SEARCHES: usize = 32;

/// A longer list of edits is judged by its first ones, since each takes a pass over the file.
const MAX_EDITS: usize = 256;

/// A text as it is, and as the call would leave it.
struct Change {
    before: String,
    after: String,
}

/// The reply to a `PreToolUse` event: a refusal, a warning or nothing. It never grants or rewrites a call.
pub(super) async fn before_tool(weir: &Weir, link: &Link<'static>, event: &HookEvent) -> Option<String> {
    let input = event.node("tool_input").filter(|input| weir.config().redaction && has_mask(input.0))?.members()?;
    let tool = event.text("tool_name")?;
    if !matches!(tool.as_str(), "Write" | "Edit" | "MultiEdit" | "NotebookEdit") {
        let acts = text(&input, "command").map_or(tool.starts_with("mcp__"), |command| has_mask(&command));
        return (acts && !tool.ends_with("_get")).then(|| warning(CALL_WARNING));
    }

    let path = text(&input, "file_path").or_else(|| text(&input, "notebook_path"))?;
    let file = match link.ask(Need::ReadFile(absolute(path, event))).await {
        Answer::Text(file) => Some(file),
        Answer::Ends(ends) if tool == "Write" => Some(format!("{}\n{}", ends.head, ends.tail)),
        _ => None,
    };
    let is_known = file.is_some();
    let file = unix_lines(file.unwrap_or_default());
    let (change, way_around) = match tool.as_str() {
        "Write" => (Change { before: file, after: text(&input, "content")? }, WAY_AROUND),
        "NotebookEdit" => (cell_change(&file, &input)?, WAY_AROUND_IN_NOTEBOOK),
        _ => (edited(file, input, weir.config().limits.max_input_bytes)?, WAY_AROUND),
    };
    if !change.adds_mask() {
        return None;
    }
    Some(match change.line_of_lost_secret(weir.redactor()).filter(|_| is_known) {
        Some(line) => refusal(&format!(
            "toolweir refused this {tool}: it would put a mask over the credential on line {line}, and destroy it. \
             {way_around}"
        )),
        None => warning(FILE_WARNING),
    })
}

impl Change {
    /// Whether a line that is new holds a mask. A file may well mention one already.
    fn adds_mask(&self) -> bool {
        let known: BTreeSet<_> = self.before.lines().filter(|line| has_mask(line)).collect();
        self.after.lines().any(|line| has_mask(line) && !known.contains(line))
    }

    /// Where the first credential is that would stand in the text less often than now.
    fn line_of_lost_secret(&self, redactor: &Redactor) -> Option<usize> {
        let mut kept = BTreeMap::<&str, usize>::new();
        for range in redactor.secrets_in(&self.after) {
            *kept.entry(&self.after[range]).or_default() += 1;
        }
        let mut unmatched = redactor.secrets_in(&self.before).into_iter().filter(|range| {
            let left = kept.get_mut(&self.before[range.clone()]).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_none()
        });
        // Under another key, a value that was kept is no longer recognised.
        let is_gone = |secret: &str| self.after.matches(secret).count() < self.before.matches(secret).count();
        let lost = unmatched.by_ref().take(MAX_SEARCHES).find(|range| is_gone(&self.before[range.clone()]));
        Some(self.before[..lost.or_else(|| unmatched.next())?.start].matches('\n').count() + 1)
    }
}

/// What an Edit, or a MultiEdit's list of them, makes of `file`.
fn edited(file: String, input: Members, max_bytes: usize) -> Option<Change> {
    let edits = match input.get("edits").and_then(Node::items) {
        Some(edits) => edits.into_iter().take(MAX_EDITS).filter_map(Node::members).collect(),
        None => vec![input],
    };
    let mut change = Change { before: file.clone(), after: file };
    for edit in edits {
        let (old, new) = (text(&edit, "old_string")?, text(&edit, "new_string")?);
        let everywhere = edit.get("replace_all").is_some_and(|flag| flag.0 == "true");
        let places = change.after.matches(&old).take(if everywhere { usize::MAX } else { 1 }).count();
        let size = places.saturating_mul(new.len()).saturating_add(change.after.len());
        if places > 0 && !old.is_empty() && size <= max_bytes {
            change.after = change.after.replacen(&old, &new, places);
        } else {
            // The file is out of reach, or the agent matches more loosely: the two strings have to speak for it.
            change.before.extend(["\n", &old]);
            change.after.extend(["\n", &new]);
        }
    }
    Some(change)
}

/// What a NotebookEdit makes of its cell.
fn cell_change(notebook: &str, input: &Members) -> Option<Change> {
    let before = match text(input, "edit_mode").as_deref() {
        Some("delete") => return None,
        Some("insert") => None,
        _ => text(input, "cell_id").and_then(|id| cell_source(notebook, &id)),
    };
    Some(Change { before: before.unwrap_or_default(), after: text(input, "new_source")? })
}

fn cell_source(notebook: &str, id: &str) -> Option<String> {
    let cells = Node::parse(notebook).ok()?.get("cells")?.items()?;
    let by_id = cells.iter().find(|cell| cell.get("id").and_then(Node::text).as_deref() == Some(id));
    // The agent calls a cell that has no id `cell-N`.
    let source = by_id.or_else(|| cells.get(id.trim_start_matches("cell-").parse::<usize>().ok()?))?.get("source")?;
    source.text().or_else(|| source.items()?.into_iter().map(Node::text).collect()).map(unix_lines)
}

fn absolute(path: String, event: &HookEvent) -> String {
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    event.text("cwd").filter(|_| !is_absolute).map(|cwd| format!("{cwd}/{path}")).unwrap_or(path)
}

fn text(input: &Members, key: &str) -> Option<String> {
    input.get(key)?.text().map(unix_lines)
}

/// The agent shows a file, and matches an edit against it, without its carriage returns.
fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
}

fn has_mask(text: &str) -> bool {
    !masks_in(text).is_empty()
}

fn warning(note: &str) -> String {
    reply::envelope("PreToolUse", &[("additionalContext", &quote(note))])
}

fn refusal(reason: &str) -> String {
    reply::envelope("PreToolUse", &[("permissionDecision", "\"deny\""), ("permissionDecisionReason", &quote(reason))])
}
