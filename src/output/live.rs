//! Masks an output as it comes, and shows a prompt without waiting for its line's end.

use crate::Weir;
use crate::redact::RedactByteStream;

/// A longer unfinished line is data, not a prompt.
const MAX_PROMPT_BYTES: usize = 4096;

pub(super) struct Live {
    weir: Weir,
    masker: RedactByteStream,
    /// The input's unfinished last line, cut if it is too long.
    open_line: Vec<u8>,
    /// Line breaks that went into the masker and have not come out yet.
    lines_held: isize,
    at_line_start: bool,
    /// The part of the open line that was shown ahead of the masker.
    ahead: Vec<u8>,
}

impl Live {
    pub fn new(weir: &Weir) -> Self {
        let (masker, open_line, ahead) = (weir.redactor().byte_stream(), Vec::new(), Vec::new());
        Self { weir: weir.clone(), masker, open_line, lines_held: 0, at_line_start: true, ahead }
    }

    /// Takes the next bytes, and gives those that can be shown.
    pub fn push(&mut self, chunk: &[u8]) -> Vec<u8> {
        let line_start = memchr::memrchr(b'\n', chunk).map(|end| end + 1);
        if line_start.is_some() {
            self.open_line.clear();
        }
        let rest = &chunk[line_start.unwrap_or(0)..];
        self.open_line.extend(&rest[..rest.len().min(MAX_PROMPT_BYTES - self.open_line.len())]);
        let masked = self.masker.push(chunk);
        self.lines_held += line_breaks(chunk) - line_breaks(&masked);
        self.at_line_start = masked.last().map_or(self.at_line_start, |last| *last == b'\n');
        without_shown(&mut self.ahead, masked)
    }

    /// As much more of the unfinished line as is certain to be no credential.
    pub fn show_open_line(&mut self) -> Vec<u8> {
        let is_next = self.lines_held == 0 && self.at_line_start;
        let is_prompt = self.open_line.len() < MAX_PROMPT_BYTES && !self.open_line.contains(&0);
        let line =
            self.open_line.utf8_chunks().next().filter(|_| is_next && is_prompt).map_or("", |start| start.valid());
        let more = settled_start(&self.weir, line).as_bytes().get(self.ahead.len()..).unwrap_or_default();
        self.ahead.extend(more);
        more.into()
    }

    /// What the masker still holds.
    pub fn finish(mut self) -> Vec<u8> {
        without_shown(&mut self.ahead, self.masker.finish())
    }
}

/// `masked` without what was shown `ahead` of it. If it turned out otherwise, it starts a line of its own.
fn without_shown(ahead: &mut Vec<u8>, mut masked: Vec<u8>) -> Vec<u8> {
    let shared = ahead.len().min(masked.len());
    if ahead[..shared] == masked[..shared] {
        ahead.drain(..shared);
        masked.drain(..shared);
    } else {
        ahead.clear();
        masked.insert(0, b'\n');
    }
    masked
}

fn line_breaks(bytes: &[u8]) -> isize {
    memchr::memchr_iter(b'\n', bytes).count().cast_signed()
}

/// How much of an unfinished `line`, such as a prompt, can be shown before its end has come. That is nothing if it
/// holds a credential, and all but its last word if that could be the start of one.
fn settled_start<'a>(weir: &Weir, line: &'a str) -> &'a str {
    let last_word = line.rsplit(char::is_whitespace).next().unwrap_or_default();
    let start = if is_plain_word(last_word) { line } else { &line[..line.len() - last_word.len()] };
    if weir.redactor().text(line).text.starts_with(start) { start } else { "" }
}

/// Whether `word` is as people write them, such as `Continue?` or `[Y/n]`.
fn is_plain_word(word: &str) -> bool {
    let is_mark = |letter: char| !letter.is_alphabetic() && !letter.is_ascii_digit();
    let word = word.trim_start_matches(is_mark);
    let after_capital = word.strip_prefix(char::is_uppercase).unwrap_or(word);
    let letters: Vec<char> = word.trim_end_matches(is_mark).chars().take(4).collect();
    let is_choice = matches!(letters[..], [one, '/', other] if one.is_alphabetic() && other.is_alphabetic());
    is_choice
        || !after_capital.contains(|letter: char| letter.is_uppercase() || letter.is_ascii_digit() || letter == '_')
}

#[test]
fn a_prompt_is_shown_and_the_start_of_a_key_is_not() {
    let weir = Weir::default();
    for prompt in ["Continue? [Y/n]", "Überschreiben (j/N)?", "Name:", "waiting…", "Enter a value: ", "", "__init"] {
        assert_eq!(settled_start(&weir, prompt), prompt);
    }
    for word in ["ghp_", "AKIA", "sk-1", "eyJhb", "Y/n/x1"] {
        assert_eq!(settled_start(&weir, &format!("using {word}")), "using ");
    }
    assert_eq!(settled_start(&weir, &["DB_PASS", "WORD=hunter2 and"].concat()), "");
}
