//! Finds the values that report a failure, so that a cut can prefer them.

use super::document::{Child, Children, Document};

/// Words that tell of a failure, as a key with a value, or at the start of a string.
const WORDS: [&str; 14] = [
    "err",
    "error",
    "errors",
    "errored",
    "fail",
    "failed",
    "failure",
    "failures",
    "fatal",
    "panic",
    "exception",
    "critical",
    "traceback",
    "unhealthy",
];
/// Where a string's first word is looked for.
const HEAD_BYTES: usize = 48;

/// The offsets of the values that report a failure, in order.
pub(super) struct Alarms(Vec<u32>);

impl Alarms {
    pub fn find(document: &Document) -> Self {
        let mut alarms = Self(Vec::new());
        alarms.search(document, document.roots(), 0);
        alarms
    }

    pub fn any_between(&self, start: u32, end: u32) -> bool {
        self.0.get(self.0.partition_point(|&at| at < start)).is_some_and(|&at| at < end)
    }

    fn search(&mut self, document: &Document, children: Children, depth: usize) {
        for Child { key, value } in children {
            if is_alarm(key.trim_matches('"'), document.slice(value)) {
                self.0.push(value.start);
            }
            if document.is_open(value, depth) {
                self.search(document, document.children(value), depth + 1);
            }
        }
    }
}

fn is_alarm(key: &str, value: &str) -> bool {
    match (key, value) {
        ("ok" | "success" | "passed", "false") => true,
        (_, "null" | "false" | "0" | "\"\"" | "[]" | "{}") => false,
        // The numeric levels of pino and bunyan, and HTTP's server errors.
        ("level", "50" | "60") => true,
        ("status" | "statusCode" | "status_code", _) if value.len() == 3 && value.starts_with('5') => true,
        _ => names_failure(key) || value.strip_prefix('"').is_some_and(names_failure),
    }
}

/// Whether `text` opens with such a word (`failed to`, `errorCount`), or with a name such as `TypeError`.
fn names_failure(text: &str) -> bool {
    let head = text.bytes().take(HEAD_BYTES).take_while(u8::is_ascii_alphabetic).count();
    let name = &text[..head];
    let hump = name.as_bytes().windows(2).position(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let word = &name[..hump.map_or(head, |at| at + 1)];
    WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)) || name.ends_with("Error") || name.ends_with("Exception")
}
