//! Scans text as it stands and as it reads once its escapes are undone or a screen has shown it.

use std::ops::Range;

use super::bytes::Bytes;
use super::context;
use super::custom::Custom;
use super::escapes::{self, Encoding};
use super::hit::{Form, Hit};
use super::scan::Scan;
use crate::text::terminal;

/// Escapes inside escapes are undone this many times: JSON in JSON in a log's JSON, with colours, and one to spare.
const MAX_DEPTH: u8 = 5;
/// A longer string is scanned only once, decoded. A shorter one may be a Windows path, or one line of a key in code.
const LONG_STRING_BYTES: usize = 256;
/// No secret and the sign before it fit in less.
const MIN_ENCODED_BYTES: usize = 6;

/// Finds the next encoded stretch from an offset on.
type Finder = fn(&[u8], usize) -> Option<Range<usize>>;

/// The secrets in `text`, unsorted and perhaps overlapping.
pub(super) fn secrets<'r>(text: &str, custom: &'r Custom) -> Vec<Hit<'r>> {
    Layer { custom, depth: 0, explains: false }.read(text)
}

/// Those, and the candidates that are left.
pub(super) fn candidates<'r>(text: &str, custom: &'r Custom) -> Vec<Hit<'r>> {
    Layer { custom, depth: 0, explains: true }.read(text)
}

/// The secrets in `text` that only the `command` that printed it gives away.
pub(super) fn after_command<'r>(command: &str, text: &str, custom: &'r Custom) -> Vec<Hit<'r>> {
    /// A credential that is printed bare is all of the output, or nearly.
    const MAX_BYTES: usize = 4096;
    let prompt = format!("$ {}\n", command.trim());
    // With several commands, which of them printed the first line is unknown.
    let is_one = prompt.lines().count() == 1 && !prompt.contains(';');
    if command.is_empty() || !is_one || text.len() > MAX_BYTES || super::json::is_valid(text) {
        return Vec::new();
    }
    let mut hits = secrets(&(prompt.clone() + text), custom);
    hits.retain(|hit| hit.is_secret() && hit.range.start >= prompt.len());
    hits.into_iter()
        .map(|hit| Hit { range: hit.range.start - prompt.len()..hit.range.end - prompt.len(), ..hit })
        .collect()
}

#[derive(Clone, Copy)]
struct Layer<'r> {
    custom: &'r Custom,
    depth: u8,
    explains: bool,
}

impl<'r> Layer<'r> {
    fn read(self, text: &str) -> Vec<Hit<'r>> {
        let Some(narrow) = Encoding::Nul.decode(text) else { return self.on_terminal(text) };
        let mut hits = self.on_terminal(&narrow);
        super::mask::split_at_line_ends(&narrow, &mut hits);
        drop(narrow);
        Encoding::Nul.trace_back(text, 0, &mut hits);
        // A known value or a user's pattern may have a NUL of its own.
        self.custom.find(text, &mut hits);
        self.custom.leave_allowed(text, &mut hits);
        hits
    }

    fn on_terminal(self, text: &str) -> Vec<Hit<'r>> {
        let (has_controls, moves_cursor) = escapes::terminal_use(text.as_bytes());
        let Some(written) = has_controls.then(|| Encoding::Terminal.decode(text)).flatten() else {
            let mut hits = self.plain(text);
            if moves_cursor {
                self.on_screen(text, &mut hits);
            }
            return hits;
        };
        let mut hits = self.plain(&written);
        drop(written);
        Encoding::Terminal.trace_back(text, 0, &mut hits);
        if moves_cursor {
            self.on_screen(text, &mut hits);
        }
        hits
    }

    /// Adds the secrets that only come together when the cursor has moved.
    fn on_screen(self, text: &str, hits: &mut Vec<Hit<'r>>) {
        let mut shown = terminal::render(text).map(|screen| self.plain(&screen.text)).unwrap_or_default();
        shown.retain(Hit::is_secret);
        // Tracing costs memory, so it waits until there is something to trace.
        let Some((_, trace)) = (!shown.is_empty()).then(|| terminal::render_traced(text)).flatten() else { return };
        for hit in shown {
            for (index, range) in trace.sources(hit.range.clone()).enumerate() {
                hits.push(Hit { range, form: if index == 0 { hit.form } else { Form::Continued }, ..hit });
            }
        }
    }

    fn plain(self, text: &str) -> Vec<Hit<'r>> {
        let bytes = text.as_bytes();
        let (mut scan, mut hits) = (Scan::new(bytes, self.explains), Vec::new());
        let (mut scanned, mut searched) = (0, 0);
        while let Some(escaped) = (self.depth < MAX_DEPTH).then(|| escapes::next_escaped(bytes, searched)).flatten() {
            searched = escaped.range.end + usize::from(escaped.is_string);
            if self.decoded(text, escaped.range.clone(), Encoding::Backslash, &mut hits) && escaped.is_string {
                self.as_it_stands(text, scanned..escaped.range.start, &mut scan, &mut hits);
                if escaped.range.len() < LONG_STRING_BYTES {
                    scan.range(escaped.range.clone(), true);
                    let is_key = bytes.at(bytes.skip_blanks(searched)) == b':';
                    if let Some(key) =
                        is_key.then(|| Encoding::Backslash.decode(&text[escaped.range.clone()])).flatten()
                    {
                        context::at_escaped_key(&mut scan, escaped.range.clone(), &key);
                    }
                }
                scanned = escaped.range.end;
            }
        }
        self.as_it_stands(text, scanned..text.len(), &mut scan, &mut hits);
        hits.extend(scan.hits);
        self.custom.find(text, &mut hits);
        self.custom.leave_allowed(text, &mut hits);
        hits
    }

    fn as_it_stands(self, text: &str, range: Range<usize>, scan: &mut Scan, hits: &mut Vec<Hit<'r>>) {
        scan.range(range.clone(), false);
        let bytes = &text.as_bytes()[..range.end];
        let finders: [(Finder, _); 2] =
            [(escapes::next_percent_encoded, Encoding::Percent), (escapes::next_entity_encoded, Encoding::Entity)];
        for (next, encoding) in finders {
            let mut at = range.start;
            while let Some(word) = next(bytes, at) {
                at = word.end;
                self.decoded(text, word, encoding, hits);
            }
        }
    }

    /// Scans a stretch once it is decoded, and says whether there was anything to decode.
    fn decoded(self, text: &str, range: Range<usize>, encoding: Encoding, hits: &mut Vec<Hit<'r>>) -> bool {
        let source = &text[range.clone()];
        let is_worth_it = self.depth < MAX_DEPTH && (source.len() >= MIN_ENCODED_BYTES || !self.custom.is_empty());
        let Some(decoded) = is_worth_it.then(|| encoding.decode(source)).flatten() else { return false };
        let mut found = Self { depth: self.depth + 1, ..self }.read(&decoded);
        found.retain(|hit| hit.form != Form::OpenBlock);
        super::mask::split_at_line_ends(&decoded, &mut found);
        encoding.trace_back(source, range.start, &mut found);
        hits.append(&mut found);
        true
    }
}
