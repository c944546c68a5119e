//! What the reader said it is after.

use super::plan::Plan;
use super::rows::TextRows;

/// Each word costs a pass over the text.
const MAX_WORDS: usize = 12;
const MIN_WORD_BYTES: usize = 3;

/// At most this many lines come back from an omission for holding one of the words.
const MAX_RESTORED: usize = 20;

const STOP_WORDS: &[&str] =
    &["the", "and", "for", "why", "what", "which", "with", "that", "this", "find", "from", "does"];

/// The words of an intent that pick out some of a text's lines.
pub(super) struct Intent(Vec<String>);

impl Intent {
    pub fn new(intent: Option<&str>, rows: &TextRows) -> Self {
        let words = intent.unwrap_or_default().split(|c: char| !c.is_alphanumeric() && c != '_');
        let words = words.filter(|word| {
            word.len() >= MIN_WORD_BYTES && !STOP_WORDS.iter().any(|stop| word.eq_ignore_ascii_case(stop))
        });
        // A word that is on most lines says nothing about which to keep.
        let is_telling =
            |word: &&str| (0..rows.len()).filter(|&row| holds(rows.get(row), word)).nth(rows.len() / 4).is_none();
        Self(words.take(MAX_WORDS).filter(is_telling).map(str::to_owned).collect())
    }

    pub fn matches(&self, line: &str) -> bool {
        self.0.iter().any(|word| holds(line, word))
    }

    /// Brings back the first omitted lines that hold a word.
    pub fn restore(&self, rows: &TextRows, plan: &mut Plan) {
        if self.0.is_empty() {
            return;
        }
        let wanted = (0..rows.len()).filter(|&row| !plan.fates[row].stays() && self.matches(rows.get(row)));
        for row in wanted.take(MAX_RESTORED).collect::<Vec<_>>() {
            plan.restore(row);
        }
    }
}

fn holds(line: &str, word: &str) -> bool {
    let (line, word) = (line.as_bytes(), word.as_bytes());
    memchr::memchr2_iter(word[0].to_ascii_lowercase(), word[0].to_ascii_uppercase(), line)
        .any(|at| line.get(at..at + word.len()).is_some_and(|found| found.eq_ignore_ascii_case(word)))
}
