//! The patches that OpenAI's models write, from `*** Begin Patch` to `*** End Patch`, whichever agent applies them.

use super::FileEdit;

pub(super) const BEGIN: &str = "*** Begin Patch";

/// Each is looked for in what is left of the file, so more are not replayed.
const MAX_HUNKS: usize = 256;

/// Whole lines of a file, replaced by others. Each line ends with a line feed.
#[derive(Clone, Default)]
pub struct Hunk {
    /// What is looked for, after the hunk before.
    pub old: String,
    /// What takes its place.
    pub new: String,
    /// Whether the file has to end there.
    pub is_at_end: bool,
}

/// What `patch` does to each file that it writes. A file that is moved counts as two.
pub(super) fn edits(patch: &str) -> Vec<(String, FileEdit)> {
    let (mut edits, mut moves) = (Vec::new(), Vec::new());
    for line in patch.lines() {
        let heading = |kind: &str| Some(line.trim().strip_prefix("*** ")?.strip_prefix(kind)?.trim().to_owned());
        if let Some(path) = heading("Add File:") {
            edits.push((path, FileEdit::Write(String::new())));
        } else if let Some(path) = heading("Update File:") {
            edits.push((path, FileEdit::Patch(vec![Hunk::default()])));
        } else if let Some(path) = heading("Move to:").or_else(|| heading("Delete File:")) {
            moves.push((path, FileEdit::Patch(Vec::new())));
        } else {
            match edits.last_mut() {
                Some((_, FileEdit::Write(text))) => {
                    text.extend(line.strip_prefix('+').into_iter().flat_map(|it| [it, "\n"]))
                }
                Some((_, FileEdit::Patch(hunks))) => add_line(hunks, line),
                _ => {}
            }
        }
    }
    edits.append(&mut moves);
    edits
}

fn add_line(hunks: &mut Vec<Hunk>, line: &str) {
    if let Some(anchor) = line.strip_prefix("@@").map(str::trim) {
        // The line that a hunk is to follow stays as it is.
        let stays = Some(format!("{anchor}\n")).filter(|_| !anchor.is_empty());
        hunks.extend(stays.map(|line| Hunk { old: line.clone(), new: line, is_at_end: false }));
        return hunks.push(Hunk::default());
    }
    let (Some(hunk), (sign, text)) = (hunks.last_mut(), line.split_at_checked(1).unwrap_or((" ", line))) else {
        return;
    };
    hunk.is_at_end |= line.trim() == "*** End of File";
    if matches!(sign, " " | "-") {
        hunk.old.extend([text, "\n"]);
    }
    if matches!(sign, " " | "+") {
        hunk.new.extend([text, "\n"]);
    }
}

/// `file` after `hunks`, if each is found. Like the agents, this overlooks the spaces around a line.
pub(super) fn applied(file: &str, hunks: &[Hunk]) -> Option<String> {
    let lines: Vec<_> = Some(file).filter(|_| hunks.len() <= MAX_HUNKS)?.lines().collect();
    let (mut rest, mut after, mut appended) = (&lines[..], String::new(), String::new());
    for hunk in hunks {
        let old: Vec<_> = hunk.old.lines().map(str::trim).collect();
        if old.is_empty() {
            appended += &hunk.new;
            continue;
        }
        let first = if hunk.is_at_end { rest.len().checked_sub(old.len())? } else { 0 };
        let fits = |found: &[&str]| found.iter().map(|line| line.trim()).eq(old.iter().copied());
        let at = first + rest[first..].windows(old.len()).position(fits)?;
        let kept = if hunk.old == hunk.new { at + old.len() } else { at };
        after.extend(rest[..kept].iter().flat_map(|line| [line, "\n"]));
        after += if kept == at { &hunk.new } else { "" };
        rest = &rest[at + old.len()..];
    }
    after.extend(rest.iter().flat_map(|line| [line, "\n"]));
    Some(after + &appended)
}

#[test]
fn hunks_are_whole_lines_in_their_order() {
    let after = |body: &str| {
        let [(_, FileEdit::Patch(hunks))] = &edits(&format!("{BEGIN}\n*** Update File: a\n{body}*** End Patch\n"))[..]
        else {
            panic!("one file is updated")
        };
        applied("a=1\n  def f():\nb=2\na=1\n", hunks)
    };
    assert_eq!(after("@@ def f():\n-a=1\n+a=3\n").unwrap(), "a=1\n  def f():\nb=2\na=3\n");
    assert_eq!(after("@@\n+c\n@@\n a=1\n+d\n*** End of File\n").unwrap(), "a=1\n  def f():\nb=2\na=1\nd\nc\n");
    assert_eq!(
        [after("-=2\n"), after("-b=2\n@@\n-  def f():\n"), after("-b=2\n*** End of File\n")],
        [None, None, None]
    );
}
