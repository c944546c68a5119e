//! Keeps a mask that the model has read from being written back over the credential that it stands for.

use std::collections::{BTreeMap, BTreeSet};

use crate::Weir;
use crate::agent::{Call, Change, Decision, FileEdit, Reply, Tool, Vocabulary, unix_lines};
use crate::host::{Answer, Link, Need};
use crate::redact::{Redactor, masks_in};

const FILE_WARNING: &str = "toolweir: this puts a mask such as [REDACTED:…] into a file. A mask is not the credential \
    that it stands for, and nothing turns it back. If the real value is needed there, read it from an environment \
    variable, copy it with a command that does not print it, or ask the user.";

const CALL_WARNING: &str = "toolweir: this call holds a mask such as [REDACTED:…], and gets those very characters, not \
    the credential. If the real value is needed, refer to it by its environment variable or its file, or ask the user.";

const WAY_AROUND_IN_NOTEBOOK: &str = "The real value is still in the cell; you were shown a mask in its place. Insert \
    a new cell instead, or change this one with a command that leaves the masked part alone, or ask the user.";

/// Each credential that seems to be gone is searched for once more. Past this many, they are taken to be gone.
const MAX_SEARCHES: usize = 32;

/// The reply to a call that is about to run: a refusal, a warning or nothing. It never grants or rewrites a call.
pub(super) async fn before_call(
    weir: &Weir,
    link: &Link<'static>,
    words: &Vocabulary,
    call: &Call,
    cwd: Option<&str>,
) -> Option<Reply> {
    if !weir.config().redaction {
        return None;
    }
    let Some(edit) = &call.edit else {
        let sent = call.command.as_ref().or(call.arguments.as_ref().filter(|_| matches!(call.tool, Tool::Mcp { .. })));
        return (has_mask(sent?) && !call.is_fetch()).then(|| warning(CALL_WARNING));
    };

    let path = call.path.as_ref().filter(|_| edit.new_texts().into_iter().any(has_mask))?;
    let file = match link.ask(Need::ReadFile(absolute(path, cwd))).await {
        Answer::Text(file) => Some(file),
        Answer::Ends(ends) if matches!(edit, FileEdit::Write(_)) => Some(format!("{}\n{}", ends.head, ends.tail)),
        _ => None,
    };
    let is_known = file.is_some();
    let Change { before, after, .. } = edit.replay(file.unwrap_or_default(), weir.config().limits.max_input_bytes);
    let (before, after) = (unix_lines(before), unix_lines(after));
    if !adds_mask(&before, &after) {
        return None;
    }
    let Some(line) = line_of_lost_secret(weir.redactor(), &before, &after).filter(|_| is_known) else {
        return Some(warning(FILE_WARNING));
    };
    let way_around =
        if matches!(edit, FileEdit::Cell { .. }) { WAY_AROUND_IN_NOTEBOOK.into() } else { way_around(words) };
    let tool = call.name.as_deref().unwrap_or("call");
    let reason = format!(
        "toolweir refused this {tool}: it would put a mask over the credential on line {line}, and destroy it. \
         {way_around}"
    );
    Some(Decision::Deny(reason).into())
}

fn way_around(Vocabulary { edit_tool, old_text, new_text, .. }: &Vocabulary) -> String {
    format!(
        "The real value is still in the file; you were shown a mask in its place. Make the change with {edit_tool} \
         instead, with an {old_text} and a {new_text} that both leave the masked part out: match the text before or \
         after it, in several edits if need be. To replace or remove the credential itself, use a command such as sed \
         that matches its key, or ask the user."
    )
}

/// Whether a line that is new holds a mask. A file may well mention one already.
fn adds_mask(before: &str, after: &str) -> bool {
    let known: BTreeSet<_> = before.lines().filter(|line| has_mask(line)).collect();
    after.lines().any(|line| has_mask(line) && !known.contains(line))
}

/// Where the first credential is that would stand in the text less often than now.
fn line_of_lost_secret(redactor: &Redactor, before: &str, after: &str) -> Option<usize> {
    let mut kept = BTreeMap::<&str, usize>::new();
    for range in redactor.secrets_in(after) {
        *kept.entry(&after[range]).or_default() += 1;
    }
    let mut unmatched = redactor.secrets_in(before).into_iter().filter(|range| {
        let left = kept.get_mut(&before[range.clone()]).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_none()
    });
    // Under another key, a value that was kept is no longer recognised.
    let is_gone = |secret: &str| after.matches(secret).count() < before.matches(secret).count();
    let lost = unmatched.by_ref().take(MAX_SEARCHES).find(|range| is_gone(&before[range.clone()]));
    Some(before[..lost.or_else(|| unmatched.next())?.start].matches('\n').count() + 1)
}

pub(super) fn absolute(path: &str, cwd: Option<&str>) -> String {
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    cwd.filter(|_| !is_absolute).map_or_else(|| path.into(), |cwd| format!("{cwd}/{path}"))
}

fn has_mask(text: &str) -> bool {
    !masks_in(text).is_empty()
}

fn warning(note: &str) -> Reply {
    Reply { for_model: vec![note.into()], ..Reply::default() }
}
