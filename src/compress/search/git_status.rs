//! `git status`, long or short, with the files of one state and directory on one line.

use super::paths::{self, List};
use super::{max_groups, split_line};
use crate::compress::proof::{Original, is_joined, lines};

const OPENINGS: [&str; 5] =
    ["On branch ", "HEAD detached ", "Not currently on any branch", "interactive rebase in ", "rebase in progress"];

pub(super) fn pack(mut text: &str) -> Option<String> {
    let is_long = is_long(text);
    let most = max_groups(text);
    let (mut out, mut list, mut state) = (String::new(), List::default(), "");
    let flush = |list: &mut List, state: &str, out: &mut String| {
        let label = [state, if state.ends_with(':') { " " } else { "" }].concat();
        std::mem::take(list).write(&label, 0, out);
    };
    while let Some((line, rest)) = split_line(text) {
        let entry = if is_long { long_entry(line) } else { short_entry(line) };
        if entry.is_none_or(|(next, _)| next != state) {
            flush(&mut list, state, &mut out);
        }
        match entry {
            Some((next, path)) => {
                state = next;
                list.add(path, "");
            }
            None if is_long && !line.starts_with("diff --") || line.starts_with("## ") || line.starts_with("[… ") => {
                out.extend([line, "\n"]);
            }
            None => return None,
        }
        text = Some(rest).filter(|_| list.len() <= most)?;
    }
    flush(&mut list, state, &mut out);
    Some(out)
}

pub(super) fn proves(text: &str, form: &str) -> bool {
    let entry = if is_long(form) { long_entry } else { short_entry };
    let mut original = Original::new(text);
    let is_read = |line: &str| match entry(line) {
        Some((state, group)) => paths::read_back(group, &mut |directory, name| {
            original
                .take_if(|line| entry(line).is_some_and(|was| was.0 == state && is_joined(was.1, &[directory, name])))
        }),
        None => original.take(&[line]),
    };
    lines(form).all(is_read) && original.is_used_up()
}

fn is_long(text: &str) -> bool {
    OPENINGS.iter().any(|opening| text.starts_with(opening))
}

/// Splits `\tmodified:   path`. An untracked file has only the tab.
fn long_entry(line: &str) -> Option<(&str, &str)> {
    let entry = line.strip_prefix('\t')?;
    let state = entry.bytes().take_while(|&byte| byte.is_ascii_lowercase() || byte == b' ').count();
    Some(match entry[state..].strip_prefix(": ") {
        Some(path) => (&line[..state + 2], path.trim_ascii_start()),
        None => ("\t", entry),
    })
}

/// Splits ` M path`.
fn short_entry(line: &str) -> Option<(&str, &str)> {
    let [index, tree, b' ', first, ..] = *line.as_bytes() else { return None };
    let is_state = [index, tree].iter().all(|code| b" MTADRCU?!".contains(code)) && [index, tree] != *b"  ";
    (is_state && first != b' ').then(|| line.split_at(3))
}
