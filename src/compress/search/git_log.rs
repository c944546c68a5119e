//! `git log` in its default format, with one line for each commit and its labels stated once.

use super::split_line;
use crate::compress::proof::{Original, has_same_words, is_joined, lines};

/// How many authors' addresses are remembered. Others are repeated.
const MAX_AUTHORS: usize = 64;
const MESSAGE_INDENT: &str = "    ";

/// The head of a commit.
struct Commit<'a> {
    /// With the names that point to it.
    hash: &'a str,
    merge: Option<&'a str>,
    author: &'a str,
    date: &'a str,
    subject: &'a str,
}

pub(super) fn pack(mut text: &str) -> Option<String> {
    let usual = usual_endings(read_commit(text)?.0.date);
    let mut out = String::from("commit | Author (address stated once) | Date");
    out.extend(usual.first().iter().flat_map(|ending| [" (", &ending[1..], " unless stated)"]));
    out.push_str(" | message\n");

    let mut authors = Vec::new();
    while let Some((line, mut rest)) = split_line(text) {
        if let Some((commit, after)) = read_commit(text) {
            let date = usual.iter().find_map(|ending| commit.date.strip_suffix(ending)).unwrap_or(commit.date);
            out.push_str(commit.hash);
            out.extend(commit.merge.iter().flat_map(|merge| [" Merge: ", merge]));
            out.extend([" | ", shorten(commit.author, &mut authors), " | ", date, " | ", commit.subject, "\n"]);
            // The blank line between a subject and its body is implied.
            rest = after.strip_prefix("    \n").unwrap_or(after);
        } else if line.starts_with("diff --") || line.starts_with("@@") {
            return None;
        } else if let Some(message) = line.strip_prefix(MESSAGE_INDENT) {
            out.extend([if message.is_empty() { "" } else { " " }, message, "\n"]);
        } else if let Some((path, change)) = line.strip_prefix(' ').and_then(|stat| stat.rsplit_once(" | ")) {
            out.extend([path.trim_ascii_end(), " | ", change.trim_ascii_start(), "\n"]);
        } else if !line.is_empty() {
            out.extend([line.strip_prefix(' ').unwrap_or(line), "\n"]);
        }
        text = rest;
    }
    Some(out)
}

/// Reads the form back by what its first line says.
pub(super) fn proves(text: &str, form: &str) -> bool {
    let mut lines = lines(form);
    let stated = lines.next().and_then(|titles| titles.split_once("Date (")?.1.split_once(" unless stated)"));
    let usual = stated.map(|(usual, _)| format!(" {usual}")).unwrap_or_default();
    let (mut original, mut addresses) = (Original::new(text), Vec::new());
    let is_read = |line| match (read_row(line), line.strip_prefix(' ')) {
        (Some(commit), _) => {
            let address = address_of(commit.author, &mut addresses);
            let date = [commit.date, missing_ending(commit.date, &usual)];
            let is_date =
                |line: &str| line.strip_prefix("Date:").is_some_and(|was| is_joined(was.trim_ascii_start(), &date));
            original.take(&["commit ", commit.hash])
                && commit.merge.is_none_or(|merge| original.take(&["Merge: ", merge]))
                && original.take(&["Author: ", commit.author, address])
                && original.take_if(is_date)
                && (commit.subject.is_empty() || original.take(&[MESSAGE_INDENT, commit.subject]))
        }
        (None, Some(message)) => original.take(&[MESSAGE_INDENT, message]),
        (None, None) => original.take_if(|was| has_same_words(was, line)),
    };
    lines.all(is_read) && original.is_used_up()
}

/// A commit's line in the form.
fn read_row(line: &str) -> Option<Commit<'_>> {
    let mut cells = line.splitn(4, " | ");
    let head = cells.next().filter(|head| head.starts_with(|first: char| first.is_ascii_hexdigit()))?;
    let (hash, merge) = head.split_once(" Merge: ").map_or((head, None), |(hash, merge)| (hash, Some(merge)));
    Some(Commit { hash, merge, author: cells.next()?, date: cells.next()?, subject: cells.next()? })
}

/// What a reader adds to an author who has only a name: the address last given with it.
fn address_of<'a>(author: &'a str, known: &mut Vec<(&'a str, &'a str)>) -> &'a str {
    let (name, address) = author.split_at(author.rfind(" <").unwrap_or(author.len()));
    match known.iter().position(|known| known.0 == name) {
        Some(index) if address.is_empty() => return known[index].1,
        Some(index) => known[index].1 = address,
        None if known.len() < MAX_AUTHORS && !name.is_empty() => known.push((name, address)),
        None => {}
    }
    ""
}

/// What a reader adds to a date, of the `usual` year and zone.
fn missing_ending<'a>(date: &str, usual: &'a str) -> &'a str {
    let last = date.rsplit(' ').next().unwrap_or_default();
    if last.starts_with(['+', '-']) {
        ""
    } else if last.bytes().all(|byte| byte.is_ascii_digit()) {
        &usual[usual.rfind(' ').unwrap_or(0)..]
    } else {
        usual
    }
}

/// The year and zone of `date`, then its zone alone, as far as it ends in them. Each has its leading blank.
fn usual_endings(date: &str) -> Vec<&str> {
    let ending = |pattern: &str| {
        let ending = date.get(date.len().checked_sub(pattern.len())?..)?;
        let fits = |(byte, wanted): (u8, u8)| match wanted {
            b'0' => byte.is_ascii_digit(),
            b'+' => matches!(byte, b'+' | b'-'),
            _ => byte == wanted,
        };
        ending.bytes().zip(pattern.bytes()).all(fits).then_some(ending)
    };
    [" 0000 +0000", " +0000"].into_iter().filter_map(ending).collect()
}

/// The commit that `text` starts with, and the text after its subject.
fn read_commit(mut text: &str) -> Option<(Commit<'_>, &str)> {
    let mut field = |label: &str| {
        let (value, rest) = split_line(text.strip_prefix(label)?)?;
        text = rest;
        Some(value)
    };
    let hash = field("commit ").filter(|hash| hash.bytes().take_while(u8::is_ascii_hexdigit).count() >= 7)?;
    let merge = field("Merge: ");
    let (author, date) = (field("Author: ")?, field("Date: ")?.trim_ascii_start());
    let subject = field("\n    ").unwrap_or("");
    Some((Commit { hash, merge, author, date, subject }, text))
}

/// Only the name of an author whose address is the one last given with that name.
fn shorten<'a>(author: &'a str, known: &mut Vec<(&'a str, &'a str)>) -> &'a str {
    let Some((name, address)) = author.rsplit_once(" <").filter(|(name, _)| !name.is_empty()) else { return author };
    match known.iter().position(|known| known.0 == name) {
        Some(index) if known[index].1 == address => return name,
        Some(index) => known[index].1 = address,
        None if known.len() < MAX_AUTHORS => known.push((name, address)),
        None => {}
    }
    author
}
