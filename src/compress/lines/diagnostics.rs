//! Compilers and linters: errors stay whole, and a message that comes again is reduced to its location.

use std::ops::Range;

use super::formats::BOILERPLATE;
use super::frames::is_library;
use super::hash::{self, Index};
use super::pattern::matches_any;
use super::plan::{Echo, Fate, Plan};
use super::rows::{TextRows, indent};

/// A shorter message costs less than its place in a list of locations.
const MIN_ECHO_BYTES: usize = 20;

/// Among no more diagnostics than this, each error is spelt out even if its message repeats.
const FEW_DIAGNOSTICS: usize = 20;

/// Of the overloads in a library's headers that a call did not match, this many stay.
const SHOWN_CANDIDATES: usize = 3;

/// The rest of a wrapped message, or a blank line and a place, may stand this many rows above a pointer.
const MAX_ROWS_TO_POINTER: usize = 3;

/// No path is longer, and the bound spares a search through every long line.
const MAX_LOCATION_BYTES: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Severity {
    Error,
    Warning,
    /// It adds to the diagnostic before it.
    Note,
    /// The tool does not say, as most linters and Go's compiler do not.
    Unrated,
}

/// The head of a diagnostic.
pub(super) struct Diagnostic<'a> {
    location: &'a str,
    message: &'a str,
    pub severity: Severity,
    /// In a list under a file's name, where the location has no path: the rule that ends the line.
    rule: Option<&'a str>,
}

/// Reads `path:1:2: message`, and its spellings with `(1,2)` and `[1,2]`.
pub(super) fn parse(line: &str) -> Option<Diagnostic<'_>> {
    const TAGS: &[(&str, Severity)] = &[
        ("[ERROR] ", Severity::Error),
        ("[WARNING] ", Severity::Warning),
        ("[WARN] ", Severity::Warning),
        ("e: ", Severity::Error),
        ("w: ", Severity::Warning),
    ];
    let may_have_tag = line.starts_with(['[', 'e', 'w']);
    let tag = if may_have_tag { TAGS.iter().find(|(tag, _)| line.starts_with(tag)) } else { None };
    let line = &line[tag.map_or(0, |(tag, _)| tag.len())..];
    let (head, message) = line.split_at(memchr::memchr(b' ', &line.as_bytes()[..line.len().min(MAX_LOCATION_BYTES)])?);
    let location = head.strip_suffix(':').unwrap_or(head);
    let in_position = |byte: &u8| matches!(byte, b'0'..=b'9' | b':' | b',' | b'(' | b')' | b'[' | b']' | b'-');
    let (path, position) = location.split_at(location.len() - location.bytes().rev().take_while(in_position).count());
    // A date after the place is the start of what grep found in a log.
    if !position.starts_with([':', '(']) || matches_any(&["*~-~-~"], position) {
        return None;
    }
    let numbers = position.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty()).count();
    let has_extension = path.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    // The standard headers of C++ have no extension.
    if numbers == 0 || !(has_extension || path.contains("/c++/")) {
        return None;
    }
    let message = message[1..].trim_start_matches("- ");
    let severity = tag.map_or_else(|| severity(message), |&(_, severity)| severity);
    // Without a column or a severity it could as well be a match from grep.
    let is_sure = severity != Severity::Unrated || (numbers > 1 && !message.starts_with([' ', '\t']));
    // A note that names its rule is a finding of its own.
    let severity = if severity == Severity::Note && message.ends_with(']') { Severity::Unrated } else { severity };
    is_sure.then_some(Diagnostic { location, message, severity, rule: None })
}

fn severity(message: &str) -> Severity {
    const WORDS: &[&[&str]] = &[
        &["error: *", "error[*", "error *~:*", "fatal error*", "Error: *"],
        &["warning: *", "warning[*", "warning *~:*", "Warning: *"],
        &["note: *", "help: *"],
    ];
    let found = WORDS.iter().position(|patterns| matches_any(patterns, message));
    found.map_or(Severity::Unrated, |index| [Severity::Error, Severity::Warning, Severity::Note][index])
}

/// Reads `  12:5  warning  message  rule`, which stands under the name of its file.
fn parse_listed(line: &str) -> Option<Diagnostic<'_>> {
    if !line.trim_ascii_start().starts_with(|c: char| c.is_ascii_digit())
        || !line.starts_with(' ')
        || !matches_any(&[" ~:~ error * *", " ~:~ warning * *"], line)
    {
        return None;
    }
    let (location, message) = line.trim_ascii().split_once(' ')?;
    let (message, rule) = message.trim_ascii().rsplit_once("  ")?;
    Some(Diagnostic { location, message: message.trim_ascii(), severity: Severity::Unrated, rule: Some(rule) })
}

/// Whether a line gives a place in a file, and what is wrong there.
pub(crate) fn is_head(line: &str) -> bool {
    parse(line).or_else(|| parse_listed(line)).is_some()
}

/// The diagnostic that begins at `row`, and how many rows its head takes.
pub(super) fn at<'a>(rows: &TextRows<'a>, row: usize) -> Option<(Diagnostic<'a>, usize)> {
    let line = rows.get(row);
    match rows.get(row + 1).trim_ascii_start().strip_prefix("--> ") {
        Some(location) if line.starts_with(char::is_alphabetic) => {
            Some((Diagnostic { location, message: line, severity: severity(line), rule: None }, 2))
        }
        _ => parse(line).or_else(|| parse_listed(line)).map(|diagnostic| (diagnostic, 1)),
    }
}

/// Whether a line shows source code in a gutter, or points into it.
fn is_excerpt(line: &str) -> bool {
    let line = line.trim_ascii();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit() || c == '+');
    let is_numbered = after_number.len() < line.len();
    after_number.trim_ascii_start().starts_with('|')
        || (is_numbered && [" +", " -", " ~"].iter().any(|sign| after_number.starts_with(sign)))
        || line == "..."
        || is_pointer(line)
}

fn is_pointer(line: &str) -> bool {
    line.bytes().all(|byte| b"^~ \t".contains(&byte)) && (line.contains('^') || line.contains(" ~"))
}

fn is_source(rows: &TextRows, row: usize) -> bool {
    is_excerpt(rows.get(row)) || is_pointer(rows.get(row + 1))
}

/// The rows under a head that belong to it. An error's reach across a wrapped message or a blank line to its excerpt.
fn body(rows: &TextRows, plan: &Plan, heads: &[Option<Severity>], start: usize, is_error: bool) -> Range<usize> {
    let belongs = |&row: &usize| {
        let line = rows.get(row);
        let is_note = heads[row].map(|severity| severity == Severity::Note);
        let continues = || indent(line) > 0 || is_source(rows, row) || severity(line) == Severity::Note;
        let below = (row + 1..rows.len()).take(MAX_ROWS_TO_POINTER).take_while(|&next| heads[next].is_none());
        let leads_to_pointer = || is_error && below.clone().any(|next| is_pointer(rows.get(next)));
        plan.fates[row] == Fate::Open
            && is_note.unwrap_or_else(|| (!rows.is_blank(row) && continues()) || leads_to_pointer())
    };
    start..start + (start..rows.len()).take_while(belongs).count()
}

/// The hash of a message without the names that it quotes: what all findings of one rule have in common.
fn kind(message: &str) -> u64 {
    let unquoted = message.split(['`', '\'', '"', '‘', '’']).step_by(2);
    unquoted.fold(0, |kind, part| hash::mix(kind, hash::without_numbers(part)))
}

/// Marks diagnostics, and returns whether there were any. `beside_tests` says that they are not the main news.
pub(super) fn mark<'a>(rows: &TextRows<'a>, plan: &mut Plan<'a>, beside_tests: bool) -> bool {
    let mut heads: Vec<Option<Severity>> = (0..rows.len())
        .map(|row| (plan.fates[row] == Fate::Open).then(|| at(rows, row))?.map(|(found, _)| found.severity))
        .collect();
    mark_candidates(rows, plan, &mut heads);
    let count = heads.iter().flatten().count();
    let has_many = count > FEW_DIAGNOSTICS;
    let warnings_are_minor = beside_tests || heads.contains(&Some(Severity::Error));
    let mut seen = Seen::default();
    let mut row = 0;
    while row < rows.len() {
        let Some((diagnostic, head)) = heads[row].and_then(|_| at(rows, row)) else {
            row += 1;
            continue;
        };
        let is_error = matches!(diagnostic.severity, Severity::Error | Severity::Note);
        let body = body(rows, plan, &heads, row + head, is_error);
        // An error's excerpt tells it from another with the same words.
        let telling = body.clone().filter(|&row| is_error || !is_stock(rows, row));
        let body_hash = telling.fold(0, |all, row| hash::mix(all, hash::of(rows.get(row))));
        let may_go = has_many || diagnostic.severity == Severity::Warning;
        if let Some(echo) = may_go.then(|| seen.echo(&diagnostic, body_hash, row, row + head - 1)).flatten() {
            // MSBuild prints every diagnostic a second time at the end.
            let place = hash::mix(hash::of(echo.location), hash::of(diagnostic.message));
            if echo.anchor.is_none() || seen.places.earlier(place, row).is_none() {
                plan.echoes.push(echo);
            }
            plan.claim(row..row + 1, Fate::Echo);
            plan.claim(row + 1..body.end, Fate::Filler);
        } else {
            seen.places.set(hash::mix(hash::of(diagnostic.location), hash::of(diagnostic.message)), row);
            let is_minor = diagnostic.severity == Severity::Warning && warnings_are_minor;
            let is_familiar = !body.is_empty() && seen.kinds.earlier(kind(diagnostic.message), row).is_some();
            for row in body.clone() {
                if matches_any(BOILERPLATE, rows.get(row).trim_ascii()) {
                    plan.fates[row] = Fate::Advice;
                } else if !is_error && (is_minor || is_familiar) && is_stock(rows, row) {
                    plan.fates[row] = Fate::Excerpt;
                }
            }
            plan.claim(row..body.end, Fate::Pinned);
        }
        row = body.end;
    }
    count > 0
}

/// Marks the further overloads that a C++ compiler tried in a library, with why each failed. The user's own all stay.
fn mark_candidates(rows: &TextRows, plan: &mut Plan, heads: &mut [Option<Severity>]) {
    let (mut candidates, mut goes, mut start) = (0, false, 0);
    for (row, head) in heads.iter_mut().enumerate() {
        if head.is_none() && !goes {
            start = row + 1;
            continue;
        }
        let line = rows.get(row);
        let note = (*head == Some(Severity::Note)).then(|| line.split_once(": note: ")).flatten();
        let mut fate = Fate::Filler;
        match note {
            Some((place, text)) if text.starts_with("candidate") && is_library(place) => {
                candidates += 1;
                (goes, fate) = (candidates > SHOWN_CANDIDATES, Fate::Candidate);
            }
            // GCC indents the reasons under their candidate.
            Some((_, text)) => goes &= text.starts_with(' '),
            None if head.is_some() => (candidates, goes) = (0, false),
            // These go or stay with the note that they introduce.
            None if matches_any(&["In file included from *", " from *"], line) => continue,
            None => goes = is_excerpt(line),
        }
        if goes {
            plan.claim(start..row, Fate::Filler);
            plan.claim(row..row + 1, fate);
            *head = None;
        }
        start = row + 1;
    }
}

/// Whether a row of a body says only what the source and the rule's name would.
fn is_stock(rows: &TextRows, row: usize) -> bool {
    let line = rows.get(row);
    let is_indented_with = |opening: &str| indent(line) > 0 && line.trim_ascii_start().starts_with(opening);
    is_source(rows, row) || line.starts_with("help: ") || is_indented_with("= ") || is_indented_with("- ")
}

/// The messages so far.
#[derive(Default)]
struct Seen {
    messages: Index,
    kinds: Index,
    places: Index,
    /// For each rule, the low bits of the hash of its last message that was shown.
    last_of_rule: Index,
}

impl Seen {
    /// Takes note of a diagnostic, and returns its echo if it may go. `body` is the hash of what else sets it
    /// apart, and locations are listed under `anchor`.
    fn echo<'a>(&mut self, diagnostic: &Diagnostic<'a>, body: u64, row: usize, anchor: usize) -> Option<Echo<'a>> {
        let Diagnostic { location, message, rule, severity } = *diagnostic;
        let words = hash::mix(hash::mix(hash::of(message), severity as u64), body);
        let anchor = if let Some(rule) = rule {
            // A marker names only the rule, so the reader must be right to think of that rule's last message.
            let (key, words) = (hash::of(rule), words as u32 as usize);
            let is_same = self.last_of_rule.get(key) == Some(words);
            if !(self.last_of_rule.set(key, words) && is_same) {
                return None;
            }
            None
        } else if message.len() >= MIN_ECHO_BYTES {
            Some(self.messages.earlier(words, anchor)? as u32)
        } else {
            return None;
        };
        Some(Echo { row: row as u32, anchor, location, rule: rule.unwrap_or_default() })
    }
}
