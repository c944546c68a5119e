//! Masks text that arrives in pieces.

use super::{Finding, Redactor};

/// Masks a stream, a line at a time.
pub struct RedactStream {
    redactor: Redactor,
    pending: String,
    lines: usize,
    findings: Vec<Finding>,
}

impl RedactStream {
    pub(super) fn new(redactor: Redactor) -> Self {
        Self { redactor, pending: String::new(), lines: 0, findings: Vec::new() }
    }

    /// Takes the next piece, and returns the masked text that is now certain.
    pub fn push(&mut self, chunk: &str) -> String {
        let Some(at) = chunk.rfind('\n') else {
            self.pending += chunk;
            return String::new();
        };
        self.pending += &chunk[..=at];
        let out = self.finish();
        self.pending += &chunk[at + 1..];
        out
    }

    /// Ends the stream, and returns the rest.
    pub fn finish(&mut self) -> String {
        let done = self.redactor.text(std::mem::take(&mut self.pending));
        self.findings.extend(done.findings.into_iter().map(|f| Finding { line: f.line + self.lines, ..f }));
        self.lines += done.text.matches('\n').count();
        done.text.into_inner().into_owned()
    }

    /// What has been masked so far.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}
