//! Parts of an original: by lines, by text, and by page.

use std::collections::VecDeque;
use std::fmt::Write;

use serde::Deserialize;

use crate::Error;

/// Lines shown before and after each match.
const CONTEXT_LINES: usize = 2;

/// Room for the line that says how to go on.
const PAGE_NOTE_BYTES: usize = 120;

/// Which part of an original to fetch. The default is all of it, byte for byte.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct GetOptions {
    /// A range as markers give it, counted from 1: `40-80`, `40` or `40-`.
    pub lines: Option<String>,
    /// Literal text: gives the lines that hold it, numbered, with a little context.
    pub grep: Option<String>,
    /// For a model: ends the answer within this many bytes, with a line that says how to go on.
    pub page_bytes: Option<usize>,
    /// Bytes of the answer to leave out, as the page before said.
    pub offset: Option<usize>,
}

/// [`GetOptions`] that have been checked.
pub(crate) struct Selection {
    first: usize,
    last: usize,
    grep: Option<String>,
    page_bytes: Option<usize>,
    offset: usize,
}

impl Selection {
    pub fn new(options: &GetOptions) -> Result<Self, Error> {
        let (first, last) = match options.lines.as_deref().filter(|lines| !lines.is_empty()) {
            Some(lines) => parse_range(lines)
                .ok_or_else(|| Error::option("lines", "expected a range counted from 1, such as 40-80, 40 or 40-"))?,
            None => (1, usize::MAX),
        };
        if options.page_bytes.is_some_and(|bytes| bytes < 2 * PAGE_NOTE_BYTES) {
            return Err(Error::option("pageBytes", format!("expected at least {}", 2 * PAGE_NOTE_BYTES)));
        }
        let grep = options.grep.clone().filter(|grep| !grep.is_empty());
        Ok(Self { first, last, grep, page_bytes: options.page_bytes, offset: options.offset.unwrap_or(0) })
    }

    pub fn apply(&self, mut text: String) -> String {
        let start = line_start(&text, self.first - 1);
        text.truncate(start + line_start(&text[start..], self.last - self.first + 1));
        text.drain(..start);
        if let Some(needle) = &self.grep {
            text = matches(&text, self.first, needle);
        }
        let offset = text.floor_char_boundary(self.offset);
        text.drain(..offset);
        match self.page_bytes {
            // A model cannot tell an empty answer from a broken tool.
            Some(_) if text.is_empty() => "[no such lines]".into(),
            Some(bytes) if text.len() > bytes => self.page(&text, offset, bytes - PAGE_NOTE_BYTES),
            _ => text,
        }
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
        if page.ends_with('\n') && self.grep.is_none() && offset == 0 {
            let (next, last) = (self.first + page.lines().count(), self.first + text.lines().count() - 1);
            return format!("{page}[… the page ends here: fetch lines {next}-{last} to go on]");
        }
        let line_break = if page.ends_with('\n') { "" } else { "\n" };
        let next = offset + page.len();
        format!("{page}{line_break}[… the page ends here: fetch the same with offset {next} to go on]")
    }
}

fn parse_range(range: &str) -> Option<(usize, usize)> {
    // Through u32, so that a 64-bit host accepts the same numbers as wasm.
    let number = |text: &str| text.trim().parse::<u32>().ok().map(|number| number as usize);
    let (first, last) = match range.split_once(['-', '–', ':', ',']) {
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

/// What `grep -n -F -C` would print.
fn matches(text: &str, first: usize, needle: &str) -> String {
    let finder = memchr::memmem::Finder::new(needle);
    let (mut out, mut before) = (String::new(), VecDeque::new());
    let (mut last_shown, mut context_until) = (0, 0);
    let mut show = |number: usize, separator: char, line: &str| {
        let gap = if last_shown > 0 && number > last_shown + 1 { "--\n" } else { "" };
        let _ = writeln!(out, "{gap}{number}{separator}{line}");
        last_shown = number;
    };
    for (number, line) in (first..).zip(text.lines()) {
        if finder.find(line.as_bytes()).is_some() {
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
    out
}
