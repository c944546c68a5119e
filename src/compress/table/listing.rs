//! `ls -l`, without its padding, and with the owner and the date that most entries share stated once.

use super::{MAX_PREAMBLE_LINES, split_line, split_word};
use crate::compress::proof::{self, Original, has_same_words};

const NOTE: &str = "[where a line has none: ";
/// Stating what is shared pays from this many entries on.
const MIN_SHARERS: usize = 6;

/// One line of a listing. Its parts are still padded inside.
struct Entry<'a> {
    /// Mode, links, owner and group.
    access: &'a str,
    size: &'a str,
    date: &'a str,
    /// With a link's target.
    name: &'a str,
}

pub(super) fn pack(text: &str) -> Option<String> {
    let (mut accesses, mut dates) = (Vote::default(), Vote::default());
    let (mut entries, mut others) = (0, 0);
    for (line, entry) in lines(text) {
        match entry {
            Some(entry) => {
                entries += 1;
                accesses.add(entry.access);
                dates.add(entry.date);
            }
            None if line.starts_with(NOTE) || others > MAX_PREAMBLE_LINES + 3 * entries => return None,
            None => others += usize::from(!line.is_empty()),
        }
    }
    if entries < others {
        return None;
    }

    let (access, date) = (accesses.winner(), dates.winner());
    let mut out = String::with_capacity(text.len());
    if access.is_some() || date.is_some() {
        out.push_str(NOTE);
        for (label, shared) in [("mode and owner ", access), ("date ", date)] {
            if let Some(shared) = shared {
                out.push_str(label);
                push_words(&mut out, shared);
                out.insert(out.len() - 1, ';');
            }
        }
        out.push_str("the number is the size]\n");
    }
    for (line, entry) in lines(text) {
        if let Some(entry) = &entry {
            if access != Some(entry.access) {
                push_words(&mut out, entry.access);
            }
            push_words(&mut out, entry.size);
            // A name of several words could be taken for a date.
            if date != Some(entry.date) || entry.name.contains(' ') {
                push_words(&mut out, entry.date);
            }
        }
        out.push_str(entry.map_or(line, |entry| entry.name));
        out.push('\n');
    }
    Some(out)
}

/// Reads the form back by what its note says: a line that starts with a number or a mode is an entry.
pub(super) fn proves(text: &str, form: &str) -> bool {
    let (note, form) = form.strip_prefix(NOTE).and_then(|rest| rest.split_once('\n')).unwrap_or(("", form));
    let shared = |label: &str| note.split("; ").find_map(|part| part.strip_prefix(label));
    let (access, date) = (shared("mode and owner "), shared("date "));
    let (mut original, mut whole) = (Original::new(text), String::new());
    let is_read = |line: &str| {
        whole.clear();
        whole.extend(
            access
                .filter(|_| line.starts_with(|first: char| first.is_ascii_digit()))
                .into_iter()
                .flat_map(|access| [access, " "]),
        );
        whole.push_str(line);
        // With no room for a date of its own, the last word is the name.
        if let Some((date, name)) = date.zip(whole.rfind(' ')).filter(|_| read_entry(&whole).is_none()) {
            whole.insert_str(name, date);
            whole.insert(name, ' ');
        }
        let Some(entry) = read_entry(&whole) else { return original.take(&[line]) };
        original.take_if(|was| has_same_words(was, &whole) && read_entry(was).is_some_and(|was| was.name == entry.name))
    };
    proof::lines(form).all(is_read) && original.is_used_up()
}

fn lines(mut text: &str) -> impl Iterator<Item = (&str, Option<Entry<'_>>)> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = split_line(text)?;
        Some((line, read_entry(line)))
    })
}

fn read_entry(line: &str) -> Option<Entry<'_>> {
    let (kind, permissions) = line.as_bytes().first_chunk::<10>()?.split_first()?;
    if !b"-dlbcps".contains(kind)
        || !permissions.iter().all(|bit| matches!(bit, b'-' | b'r'..=b't' | b'w' | b'x' | b'S' | b'T'))
    {
        return None;
    }
    let is_number = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
    let mut rest = line;
    let mut words = |count: usize| {
        let start = rest.trim_ascii_start();
        for _ in 0..count {
            rest = split_word(rest)?.1;
        }
        Some((&start[..start.len() - rest.len()], rest))
    };
    let access = words(4)?.0;
    // A device has two numbers for a size.
    let (size, after) = words(if matches!(kind, b'b' | b'c') { 2 } else { 1 }).filter(|(size, _)| is_number(size))?;
    // `Oct  1 18:22`, `Oct  1  2025`, `2026-10-01 18:22` or `2026-10-01 18:22:30.000000000 +0200`.
    let is_short_iso =
        after.trim_ascii_start().as_bytes().get(13..17).is_some_and(|time| time[0] == b':' && time[3] == b' ');
    let (date, after) = words(if is_short_iso { 2 } else { 3 })?;
    let name = after.strip_prefix(' ').filter(|_| date.ends_with(|last: char| last.is_ascii_digit()))?;
    Some(Entry { access, size, date, name })
}

/// Writes each word with one blank after it.
fn push_words(out: &mut String, mut text: &str) {
    while let Some((word, rest)) = split_word(text) {
        out.push_str(word);
        out.push(' ');
        text = rest;
    }
}

/// Finds the commonest value in one pass and little memory, by counting the first few that differ.
#[derive(Default)]
struct Vote<'a>(Vec<(&'a str, usize)>);

impl<'a> Vote<'a> {
    const MAX_CANDIDATES: usize = 12;

    fn add(&mut self, value: &'a str) {
        match self.0.iter().position(|candidate| candidate.0 == value) {
            Some(index) => self.0[index].1 += 1,
            None if self.0.len() < Self::MAX_CANDIDATES => self.0.push((value, 1)),
            None => {}
        }
    }

    fn winner(&self) -> Option<&'a str> {
        self.0.iter().max_by_key(|candidate| candidate.1).filter(|best| best.1 >= MIN_SHARERS).map(|best| best.0)
    }
}
