//! Masks text that arrives in pieces.
//!
//! Each batch of lines is scanned together with the end of what went before, so the rules need no state of their own.

use super::bytes::Bytes;
use super::context::{Line, could_be_key_line};
use super::escapes::Encoding;
use super::hit::{Form, Hit};
use super::lens::Wrapping;
use super::repeats::Repeats;
use super::{Finding, LOOKAHEAD, Redactor, mask};

/// How much of what was sent is read again, as the context of what follows.
const CONTEXT_BYTES: usize = 1024;
/// Of a block that is still open, this much of its start and of its end is kept.
const BLOCK_END_BYTES: usize = 2048;
/// The most that is held back, of an endless line or of lines that a later one may show to be secret.
const MAX_HELD_BYTES: usize = 64 << 10;
/// What stays held when that is reached.
const OVERLAP_BYTES: usize = 2 * LOOKAHEAD;
/// Findings past this many are masked but not listed.
const MAX_FINDINGS: usize = 10_000;

/// Masks a stream in bounded memory. A line comes out as soon as it is complete, unless a later line may show it to be
/// secret: full lines of base64, which a key's `END` marker may follow, and a manifest's `data` before its `kind`.
///
/// ```
/// let mut stream = toolweir::redact::Redactor::default().stream();
/// assert_eq!(stream.push("ready\nDB_PASSWORD=hun"), "ready\n");
/// assert_eq!(stream.push("ter2\n"), "DB_PASSWORD=[REDACTED:password]\n");
/// assert_eq!(stream.finish(), "");
/// ```
pub struct RedactStream {
    redactor: Redactor,
    repeats: Repeats,
    /// Unmasked text: the context, and then what has not been sent.
    buffer: String,
    sent: usize,
    /// The end of the last complete line.
    complete: usize,
    doubt: Doubt,
    /// Where the lines start that are held back because of `doubt`.
    held: Option<usize>,
    line: usize,
    findings: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    None,
    /// After a `BEGIN` marker, lines of base64 can be judged as they come.
    InsideMarkers,
    /// In base64 with no marker before it, and so many short lines after it.
    Base64(u8),
    /// In a manifest whose kind is not known yet.
    Manifest,
}

impl RedactStream {
    pub(super) fn new(redactor: Redactor) -> Self {
        let (buffer, findings) = (String::new(), Vec::new());
        Self {
            redactor,
            repeats: Repeats::default(),
            buffer,
            sent: 0,
            complete: 0,
            doubt: Doubt::None,
            held: None,
            line: 1,
            findings,
        }
    }

    /// Takes the next piece, and returns the masked text that is now certain.
    pub fn push(&mut self, mut chunk: &str) -> String {
        if self.redactor.disabled {
            return chunk.to_owned();
        }
        let mut out = String::new();
        while !chunk.is_empty() {
            let (piece, rest) = chunk.split_at(chunk.ceil_char_boundary(MAX_HELD_BYTES));
            self.take(piece, &mut out);
            chunk = rest;
        }
        out
    }

    /// Ends the stream, and returns the rest.
    pub fn finish(&mut self) -> String {
        let mut out = String::new();
        self.send(self.buffer.len(), self.buffer.len(), &mut out);
        *self =
            Self { line: self.line, findings: std::mem::take(&mut self.findings), ..Self::new(self.redactor.clone()) };
        out
    }

    /// What has been masked so far, up to the first 10,000.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    fn take(&mut self, piece: &str, out: &mut String) {
        let base = self.buffer.len();
        self.buffer.push_str(piece);
        for end in memchr::memchr_iter(b'\n', piece.as_bytes()) {
            self.consider_line(base + end + 1);
        }
        if self.complete > base {
            let unfinished = self.redactor.custom.known.unfinished(&self.buffer[..self.complete]);
            let certain = self.held.into_iter().chain(unfinished).min().unwrap_or(self.complete);
            self.send(certain, self.complete, out);
        }
        if self.buffer.len() - self.sent > MAX_HELD_BYTES {
            let certain = self.buffer.floor_char_boundary(self.buffer.len() - OVERLAP_BYTES);
            self.send(certain, self.buffer.len(), out);
        }
    }

    /// Decides whether the line that ends at `end` has to wait.
    fn consider_line(&mut self, end: usize) {
        let start = std::mem::replace(&mut self.complete, end);
        let plain = Encoding::Terminal.decode(&self.buffer[start..end]);
        let line = plain.as_deref().unwrap_or(&self.buffer[start..end]).trim_end();
        let is_short_base64 = || {
            let own = line.as_bytes().from(Line::new(line.as_bytes(), 0).content);
            !own.is_empty() && own.iter().all(|byte| super::bytes::is_base64(*byte))
        };
        let is_data = || ["data:", "Data:", "data\": {", "Data\": {"].iter().any(|name| line.ends_with(name));
        let is_api_version = line.ends_with("apiVersion: v1") || line.ends_with("\"apiVersion\": \"v1\",");
        let ends_manifest =
            || line.is_empty() || line.contains("kind: ") || line.contains("\"kind\"") || line.ends_with("---");
        let waits;
        (self.doubt, waits) = match self.doubt {
            Doubt::Manifest if !ends_manifest() => (Doubt::Manifest, self.held.is_some() || is_data()),
            _ if is_api_version => (Doubt::Manifest, false),
            _ if line.ends_with("-----") && line.contains("BEGIN ") => (Doubt::InsideMarkers, false),
            Doubt::InsideMarkers if could_be_key_line(line.as_bytes()) => (Doubt::InsideMarkers, false),
            _ if could_be_key_line(line.as_bytes()) => (Doubt::Base64(0), true),
            Doubt::Base64(short @ ..2) if is_short_base64() => (Doubt::Base64(short + 1), true),
            _ => (Doubt::None, false),
        };
        self.held = waits.then(|| self.held.unwrap_or(start));
    }

    /// Sends the text up to `end`, having read it up to `read`.
    fn send(&mut self, end: usize, read: usize, out: &mut String) {
        if end <= self.sent {
            return;
        }
        let text = &self.buffer[..read];
        let mut hits = self.redactor.unsettled(text, &mut self.repeats);
        let blocks = hits.iter().filter(|hit| hit.form == Form::OpenBlock).map(|hit| hit.range.start).min();
        mask::settle(text, &mut hits);
        self.redactor.leave_harmless(text, Wrapping::None, &mut hits);
        let tag = |hit: &Hit| self.redactor.tag(text, Wrapping::None, hit);
        self.line = mask::write((text, &tag), self.sent..end, &hits, self.line, (out, &mut self.findings));
        self.findings.truncate(MAX_FINDINGS);
        // The rest of a secret that the cut goes through is known only by what stands before its start.
        let cut = hits.iter().find(|hit| hit.range.start < end && hit.range.end > end);
        let open = blocks.into_iter().chain(cut.map(|hit| hit.range.start.saturating_sub(CONTEXT_BYTES))).min();
        self.sent = end;
        self.forget(open);
    }

    /// Drops what was sent, except the context and the ends of the block that is open from `open` on.
    fn forget(&mut self, open: Option<usize>) {
        let recent = self.sent.saturating_sub(CONTEXT_BYTES);
        let first = self.line_near(open.map_or(recent, |open| open.min(recent)));
        if self.sent - first > 4 * BLOCK_END_BYTES {
            self.remove(
                self.line_near(first + BLOCK_END_BYTES + CONTEXT_BYTES),
                self.line_near(self.sent - BLOCK_END_BYTES),
            );
        }
        self.remove(0, first);
    }

    /// The start of the line that `at` is in, or `at` itself in a long line.
    fn line_near(&self, at: usize) -> usize {
        self.buffer.as_bytes().line_start(at).unwrap_or_else(|| self.buffer.floor_char_boundary(at))
    }

    fn remove(&mut self, start: usize, end: usize) {
        self.buffer.drain(start..end);
        let shift = |at: usize| if at >= end { at - (end - start) } else { at.min(start) };
        (self.sent, self.complete, self.held) = (shift(self.sent), shift(self.complete), self.held.map(shift));
    }
}
