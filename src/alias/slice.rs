//! Parts of an original: by lines, by text, and by page.

use std::collections::VecDeque;
use std::fmt::Write;

use serde::Deserialize;

use crate::Error;
use crate::sort::sort_by;

/// Lines shown before and after each match.
const CONTEXT_LINES: usize = 2;

/// What a reader who writes a regular expression would use.
const PATTERN_SIGNS: [char; 6] = ['*', '^', '$', '\\', '[', '('];

/// Room for the line that says how to go on.
const PAGE_NOTE_BYTES: usize = 120;

/// Which part of an original to fetch. The default is all of it, byte for byte.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct GetOptions {
    /// A range as markers give it, counted from 1: `40-80`, `40` or `40-`. Several are joined by commas.
    pub lines: Option<String>,
    /// Literal text in any case, or several joined by `|`: gives the lines that hold it, numbered, with some context.
    pub grep: Option<String>,
    /// For a model: ends the answer within this many bytes, with a line that says how to go on.
    pub page_bytes: Option<usize>,
    /// Bytes of the answer to leave out, as the page before said.
    pub offset: Option<usize>,
}

/// [`GetOptions`] that have been checked.
pub(crate) struct Selection {
    /// The first and the last line of each range, in order and apart from each other.
    ranges: Vec<(usize, usize)>,
    grep: Option<String>,
    page_bytes: Option<usize>,
    offset: usize,
}

impl Selection {
    pub fn new(options: &GetOptions) -> Result<Self, Error> {
        let ranges = match options.lines.as_deref().filter(|lines| !lines.is_empty()) {
            Some(lines) => parse_ranges(lines).ok_or_else(|| {
                Error::option("lines", "expected ranges counted from 1, such as 40-80, 40, 40- or 1-9,40-80")
            })?,
            None => vec![(1, usize::MAX)],
        };
        if options.page_bytes.is_some_and(|bytes| bytes < 2 * PAGE_NOTE_BYTES) {
            return Err(Error::option("pageBytes", format!("expected at least {}", 2 * PAGE_NOTE_BYTES)));
        }
        let grep = options.grep.clone().filter(|grep| !grep.is_empty());
        Ok(Self { ranges, grep, page_bytes: options.page_bytes, offset: options.offset.unwrap_or(0) })
    }

    pub fn apply(&self, mut text: String) -> String {
        match (&self.ranges[..], &self.grep) {
            (&[(first, last)], None) => {
                let start = line_start(&text, first - 1);
                text.truncate(start + line_start(&text[start..], last - first + 1));
                text.drain(..start);
            }
            (_, None) => text = titled(&self.parts(&text)),
            (_, Some(wanted)) => text = matches(&self.parts(&text), wanted),
        }
        let offset = text.floor_char_boundary(self.offset);
        text.drain(..offset);
        match self.page_bytes {
            // A model cannot tell an empty answer from a broken tool.
            Some(_) if text.is_empty() && self.grep.as_ref().is_some_and(|wanted| wanted.contains(PATTERN_SIGNS)) => {
                "[no such lines: the search is for literal text, or several joined by |, and takes no pattern]".into()
            }
            Some(_) if text.is_empty() => "[no such lines]".into(),
            Some(bytes) if text.len() > bytes => self.page(&text, offset, bytes - PAGE_NOTE_BYTES),
            _ => text,
        }
    }

    /// The text of each range that has any, with the number of its first line.
    fn parts<'t>(&self, mut text: &'t str) -> Vec<(usize, &'t str)> {
        let (mut parts, mut next) = (Vec::new(), 1);
        for &(first, last) in &self.ranges {
            let rest = &text[line_start(text, first - next)..];
            let (part, rest) = rest.split_at(line_start(rest, last - first + 1));
            parts.extend((!part.is_empty()).then_some((first, part)));
            (text, next) = (rest, last.saturating_add(1));
        }
        parts
    }

    /// The first page of `selected`, a text that this selection gave when it was not paged.
    pub fn paged(&self, selected: &str) -> String {
        match self.page_bytes {
            Some(bytes) if selected.len() > bytes => self.page(selected, self.offset, bytes - PAGE_NOTE_BYTES),
            _ => selected.into(),
        }
    }

    fn page(&self, text: &str, offset: usize, room: usize) -> String {
        let page = &text[..text.floor_char_boundary(room)];
        let page = page.rfind('\n').map_or(page, |end| &page[..=end]);
        if let ([(first, _)], None, 0, true) = (&self.ranges[..], &self.grep, offset, page.ends_with('\n')) {
            let (next, last) = (first + page.lines().count(), first + text.lines().count() - 1);
            return format!("{page}[… the page ends here: fetch lines {next}-{last} to go on]");
        }
        let line_break = if page.ends_with('\n') { "" } else { "\n" };
        let next = offset + page.len();
        format!("{page}{line_break}[… the page ends here: fetch the same with offset {next} to go on]")
    }
}

/// Models also send a list as JSON. Ranges that touch become one.
fn parse_ranges(list: &str) -> Option<Vec<(usize, usize)>> {
    let ranges = list.split([',', ';']).map(|range| parse_range(range.trim_matches(['[', ']', '"', ' '])));
    let mut ranges = ranges.collect::<Option<Vec<_>>>()?;
    sort_by(&mut ranges, |range| *range);
    ranges.dedup_by(|(first, last), (_, end)| {
        let touches = *first - 1 <= *end;
        *end = if touches { *last.max(end) } else { *end };
        touches
    });
    Some(ranges)
}

fn parse_range(range: &str) -> Option<(usize, usize)> {
    // Through u32, so that a 64-bit host accepts the same numbers as wasm.
    let number = |text: &str| text.trim().parse::<u32>().ok().map(|number| number as usize);
    let (first, last) = match range.split_once(['-', '–', ':']) {
        Some((first, last)) if last.trim().is_empty() => (number(first)?, usize::MAX),
        Some((first, last)) => (number(first)?, number(last)?),
        None => (number(range)?, number(range)?),
    };
    (1 <= first && first <= last).then_some((first, last))
}

/// Where the text after `lines` lines starts.
fn line_start(text: &str, lines: usize) -> usize {
    match lines {
        0 => 0,
        _ if lines > text.len() => text.len(),
        _ => memchr::memchr_iter(b'\n', text.as_bytes()).nth(lines - 1).map_or(text.len(), |end| end + 1),
    }
}

/// Each part under a line that gives its range.
fn titled(parts: &[(usize, &str)]) -> String {
    let mut out = String::new();
    for (first, part) in parts {
        let _ = match part.lines().count() {
            1 => write!(out, "[line {first}]\n{part}"),
            count => write!(out, "[lines {first}-{}]\n{part}", first + count - 1),
        };
    }
    out
}

/// What `grep -n -i -F -C` would print. A bar separates alternatives, unless some line holds all of `wanted` as it is.
fn matches(parts: &[(usize, &str)], wanted: &str) -> String {
    let wanted = wanted.to_lowercase();
    let whole = matches_any(parts, &[&wanted]);
    if !whole.is_empty() || !wanted.contains('|') {
        return whole;
    }
    let alternatives = wanted.split('|').map(|text| text.trim_end_matches('\\').trim()).filter(|text| !text.is_empty());
    matches_any(parts, &alternatives.collect::<Vec<_>>())
}

fn matches_any(parts: &[(usize, &str)], lower_case: &[&str]) -> String {
    let (mut out, mut last_shown) = (String::new(), 0);
    let mut show = |number: usize, separator: char, line: &str| {
        let gap = if last_shown > 0 && number > last_shown + 1 { "--\n" } else { "" };
        let _ = writeln!(out, "{gap}{number}{separator}{line}");
        last_shown = number;
    };
    for &(first, text) in parts {
        let (mut before, mut context_until) = (VecDeque::new(), 0);
        for (number, line) in (first..).zip(text.lines()) {
            let lower = line.to_lowercase();
            if lower_case.iter().any(|wanted| lower.contains(wanted)) {
                before.drain(..).for_each(|(number, line)| show(number, '-', line));
                show(number, ':', line);
                context_until = number + CONTEXT_LINES;
            } else if number <= context_until {
                show(number, '-', line);
            } else {
                before.push_back((number, line));
                before.drain(..before.len().saturating_sub(CONTEXT_LINES));
            }
        }
    }
    out
}
