//! The ids by which the errors of one template differ. They are often the answer, and cost far less than their lines.

use crate::compress::lines::hash::{self, Index};

/// A word with this few values is a choice, and a record with each of them is shown anyway.
const MAX_CHOICES: usize = 6;

/// Records that differ in more words than this do not differ only by an id.
const MAX_IDS_PER_RECORD: usize = 3;

/// A list stops at about a thousand tokens, and says how many it leaves out.
const MAX_LIST_BYTES: usize = 3000;

/// Only this many words of a record are compared.
const MAX_WORDS: usize = 128;

/// Words before a number, and after one, that make it a measurement.
const BEFORE_MEASURE: &[&str] = &[
    "after", "in", "took", "port", "attempt", "retry", "duration", "elapsed", "latency", "bytes", "size", "time", "ts",
];
const UNITS: &[&str] = &["ms", "s", "us", "µs", "ns", "sec", "seconds", "bytes", "B", "kB", "KB", "MB", "GB", "%"];

/// One record of a template: its text after the time, and whether it is left out.
pub(super) struct Record<'a> {
    pub text: &'a str,
    pub goes: bool,
}

/// The ids of the records that are left out, each once and in order, with commas between those of one record.
pub(super) fn list(records: &[Record]) -> Option<String> {
    let places = varying_places(records);
    if places.is_empty() || places.len() > MAX_IDS_PER_RECORD {
        return None;
    }
    let (mut list, mut seen, mut unlisted) = (String::new(), Index::default(), 0);
    for record in records.iter().filter(|record| record.goes) {
        let own = candidates(record.text).filter(|(place, _)| places.contains(place));
        let ids = own.map(|(_, id)| id).collect::<Vec<_>>().join(",");
        if ids.is_empty() || seen.earlier(hash::of(&ids), 0).is_some() {
            continue;
        } else if unlisted == 0 && list.len() + ids.len() < MAX_LIST_BYTES {
            list.extend([" ", &ids]);
        } else {
            unlisted += 1;
        }
    }
    let rest = if unlisted > 0 { format!(" and {unlisted} more") } else { String::new() };
    (!list.is_empty()).then(|| list + &rest)
}

/// The places, counted in words, that hold many different ids.
fn varying_places(records: &[Record]) -> Vec<usize> {
    let mut values: Vec<Vec<&str>> = vec![Vec::new(); MAX_WORDS];
    for (place, id) in records.iter().flat_map(|record| candidates(record.text)) {
        if values[place].len() <= MAX_CHOICES && !values[place].contains(&id) {
            values[place].push(id);
        }
    }
    (0..MAX_WORDS).filter(|&place| values[place].len() > MAX_CHOICES).collect()
}

/// The words of a record that could be ids, with their places.
fn candidates(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = || text.split([' ', '\t', '\n', '=']).filter(|word| !word.is_empty()).map(bare).take(MAX_WORDS);
    let neighbours = [""].into_iter().chain(words()).zip(words().skip(1).chain([""]));
    let is_id = |word: &str, (before, after): (&str, &str)| {
        let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let is_decimal = word.matches('.').count() == 1;
        let is_measure = match unit {
            "" => is_decimal || BEFORE_MEASURE.contains(&before) || UNITS.contains(&after),
            unit => unit.len() < word.len() && UNITS.contains(&unit),
        };
        word.contains(|c: char| c.is_ascii_digit()) && !is_measure && !is_time_or_process(word)
    };
    words()
        .zip(neighbours)
        .enumerate()
        .filter(move |(_, (word, around))| is_id(word, *around))
        .map(|(place, (word, _))| (place, word))
}

/// `10:15:30`, or syslog's `sshd[4711]` without its last bracket.
fn is_time_or_process(word: &str) -> bool {
    super::matches_any(&["*~:~:~*"], word)
        || (word.starts_with(char::is_alphabetic) && super::matches_any(&["*[~"], word))
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| "\"'`()[]{}<>,;:.".contains(c))
}
