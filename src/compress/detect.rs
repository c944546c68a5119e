//! Recognises, from a sample of its lines, a text that must not be rewritten.
//!
//! A miss here is rarely a loss: the compressors only touch lines that they recognise in their turn.

use super::lines::pattern::{Table, matches_any};
use super::lines::rows::indent;
use super::lines::{self, diagnostics, logs};
use super::{Kind, base64, http};

/// How many lines are sampled at the start of a text, and as many again after each third of it and at its end.
const HEAD_LINES: usize = 16;
const LATER_LINES: usize = 6;

/// Reading a line as a log record costs the most, so fewer lines are tried.
const RECORD_PROBES: usize = 6;

/// A line is judged by this many bytes at most.
const MAX_LINE_BYTES: usize = 2000;

/// Trimmed lines that belong in a file of some kind.
static FILE_LINES: Table<Kind> = Table::new(&[
    ("#!/*", Kind::Code),
    ("#include *", Kind::Code),
    ("#define *", Kind::Code),
    ("#if*", Kind::Code),
    ("#pragma *", Kind::Code),
    ("#[*]", Kind::Code),
    ("#![*]", Kind::Code),
    ("//*", Kind::Code),
    ("\"\"\"*", Kind::Code),
    ("<?php*", Kind::Code),
    ("import *", Kind::Code),
    ("from * import *", Kind::Code),
    ("export *", Kind::Code),
    ("package *", Kind::Code),
    ("require *", Kind::Code),
    ("const *", Kind::Code),
    ("let *", Kind::Code),
    ("def *", Kind::Code),
    ("class *", Kind::Code),
    ("module *", Kind::Code),
    ("func *", Kind::Code),
    ("return *", Kind::Code),
    ("if *", Kind::Code),
    ("elif *", Kind::Code),
    ("else*", Kind::Code),
    ("for * in *", Kind::Code),
    ("try:", Kind::Code),
    ("except*:", Kind::Code),
    ("raise *", Kind::Code),
    ("echo *", Kind::Code),
    ("end", Kind::Code),
    ("fi", Kind::Code),
    ("INSERT INTO *", Kind::Code),
    ("<*>", Kind::Config),
    ("---", Kind::Config),
    ("```*", Kind::Markdown),
    ("## *", Kind::Markdown),
    ("### *", Kind::Markdown),
    ("*;", Kind::Code),
    ("*{", Kind::Code),
    ("}*", Kind::Code),
    (")*", Kind::Code),
    ("*(", Kind::Code),
]);

/// Some of a text's lines that are not blank, in order.
pub(super) struct Sample<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
}

impl<'a> Sample<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lines = Vec::with_capacity(HEAD_LINES + 3 * LATER_LINES);
        let mut at = 0;
        let tail = memchr::memrchr_iter(b'\n', text.as_bytes()).nth(LATER_LINES).unwrap_or(0);
        let starts = [0, text.len() / 3, text.len() / 3 * 2, tail].map(|start| start.min(tail));
        for (start, wanted) in starts.into_iter().zip([HEAD_LINES, LATER_LINES, LATER_LINES, LATER_LINES + 1]) {
            let line_end =
                |from: usize| memchr::memchr(b'\n', &text.as_bytes()[from..]).map_or(text.len(), |end| from + end + 1);
            if start > at {
                at = line_end(start);
            }
            for _ in 0..wanted {
                let end = line_end(at);
                let line = text[at..end].trim_ascii_end();
                lines.extend((!line.is_empty()).then(|| &line[..line.floor_char_boundary(MAX_LINE_BYTES)]));
                at = end;
            }
        }
        Self { text, lines }
    }

    fn count(&self, test: &dyn Fn(&str) -> bool) -> usize {
        self.lines.iter().filter(|line| test(line)).count()
    }

    /// Whether any of it comes from a test runner, a build or a log, and so is not one listing.
    pub fn shows_tool_output(&self) -> bool {
        let is_complaint = |line: &str| line.trim_ascii_start().starts_with("--> ") || diagnostics::is_head(line);
        let spread = || self.lines.iter().step_by(self.lines.len() / RECORD_PROBES + 1);
        if self.has_titles() {
            return false;
        }
        let is_match = |line: &str| matches_any(&["*.*:~:*", "*/*:~:*"], line.split(' ').next().unwrap_or(line));
        spread().filter(|line| logs::is_record(line)).count() * 2 > spread().count()
            || self.lines.iter().any(|line| is_complaint(line))
            || self.lines.iter().filter(|line| lines::is_tool_output(line) && !is_match(line)).nth(1).is_some()
    }

    /// Whether it opens with the titles of columns, so that what follows is rows, even if they read as a log or a test run.
    fn has_titles(&self) -> bool {
        let [first, second, ..] = self.lines[..] else { return false };
        let is_name = |byte: u8| byte.is_ascii_alphabetic() || b" _".contains(&byte);
        let is_ruled = second.starts_with("--") && second.contains("  --");
        first.bytes().all(|byte| is_name(byte) || b"\t|,".contains(&byte))
            && (is_ruled || self.is_csv() || first.split("  ").filter(|title| !title.is_empty()).nth(2).is_some())
    }

    /// The kind of file that the text is, if it is one.
    pub fn verbatim_kind(&self) -> Option<Kind> {
        let first = *self.lines.first()?;
        let body = http::body(self.text);
        if body.len() < self.text.len() {
            return Sample::new(body).verbatim_kind();
        }
        let is_encoded = |line: &str| is_base64(line) || base64::is_wrapped(first, line);
        let is_mostly_encoded = self.count(&is_encoded) * 10 >= self.lines.len() * 7;
        if is_mostly_encoded && (self.count(&is_base64) > 0 || base64::has_block(self.text)) {
            return Some(Kind::Base64);
        }
        let ends_in_output =
            || self.lines.iter().rev().take(4).any(|line| indent(line) == 0 && lines::is_tool_output(line));
        let opens_diff = matches_any(&["diff -*", "--- *", "Index: *", "@@ -~*", "commit *", "From *"], first);
        if opens_diff && (first.starts_with("@@ -") || self.text.contains("\n@@ -")) && !ends_in_output() {
            return Some(Kind::Diff);
        }
        if matches_any(&["~a~*", "~c~*", "~d~*", "~,~c~*", "~,~d~*"], first)
            && self.lines.get(1).is_some_and(|line| line.starts_with(['<', '>']))
        {
            return Some(Kind::Diff);
        }
        // JSON and the text of comments are as much at home in output as in a file, so they have no say.
        let kinds: Vec<Option<Kind>> =
            self.lines.iter().filter(|line| !is_json(line) && !is_comment(line)).map(|line| file_kind(line)).collect();
        let opening = *kinds.first()?;
        let count = |kind: Kind| kinds.iter().filter(|found| **found == Some(kind)).count();
        let (code, config, markdown) = (count(Kind::Code), count(Kind::Config), count(Kind::Markdown));
        let has_title = matches_any(&["# * *", "## *", "---"], first) || (first.starts_with("# ") && markdown > 0);
        if has_title
            && !first.starts_with("# Subtest")
            && !self.lines[1..].iter().take(1).any(|line| diagnostics::is_head(line))
            && (markdown > 0 || self.text.contains("\n```"))
        {
            return Some(Kind::Markdown);
        }
        let stands_apart = || self.text.lines().nth(1) == Some("");
        if first.starts_with("# ") && stands_apart() && !self.shows_tool_output() {
            return Some(Kind::Markdown);
        }
        // A file may quote any amount of output, so how it opens outweighs the rest.
        let opens_as_file = opening == Some(Kind::Code) && kinds.iter().flatten().count() >= 2;
        let is_mostly_file = || (code + config) * 5 >= kinds.len() * 2 && !self.shows_tool_output();
        let is_file = if first.starts_with("#!/") || (opens_as_file && !is_json(first)) {
            !ends_in_output() || first.starts_with("#!/")
        } else {
            is_mostly_file()
        };
        // A few fields, such as a response's headers, above a document.
        let is_mostly_json = code == 0 && self.count(&is_json) * 3 > self.lines.len() * 2;
        (is_file && !is_mostly_json).then_some(if config > code { Kind::Config } else { Kind::Code })
    }

    /// Whether it is running text, which a prose service may reword.
    pub fn is_prose(&self) -> bool {
        let ends_sentence =
            |line: &str| line.contains(". ") || line.trim_end_matches(['"', ')', '”']).ends_with(['.', '!', '?', '。']);
        if !self.lines.iter().take(LATER_LINES).any(|line| ends_sentence(line)) {
            return false;
        }
        let (mut words, mut plain, mut sentences) = (0, 0, 0);
        for word in self.lines.iter().flat_map(|line| line.split(' ')) {
            let bare = word.trim_matches(|c: char| "\"'(),.:;!?“”‘’«»".contains(c));
            words += 1;
            plain +=
                usize::from(!bare.is_empty() && bare.chars().all(|c| c.is_alphabetic() || "-'’，。、".contains(c)));
            sentences += usize::from(word.ends_with(['.', '!', '?', '。']));
        }
        words >= self.lines.len() * 6
            && plain * 10 >= words * 9
            && sentences > 1
            && sentences * 60 >= words
            && !self.text.contains("```")
    }

    /// Whether every line has the same number of commas, and at least two. Under titles, tabs or bars will do.
    pub fn is_csv(&self) -> bool {
        let Some(&header) = self.lines.first() else { return false };
        let after_title = header.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let has_data = || header.contains(|c: char| c.is_ascii_digit() || c == ' ');
        let separator = after_title.chars().next().filter(|c| "\t|".contains(*c) && !has_data()).unwrap_or(',');
        let commas = |line: &str| line.split('"').step_by(2).map(|part| part.matches(separator).count()).sum::<usize>();
        let columns = commas(header);
        columns >= 2
            && !header.contains(", ")
            && self.lines.len() > 2
            && self.lines.iter().all(|line| commas(line) == columns)
    }
}

fn is_comment(line: &str) -> bool {
    matches!(line.trim_ascii_start().as_bytes(), [b'#'] | [b'#', b' ', ..]) || line.starts_with(" *")
}

fn is_json(line: &str) -> bool {
    let line = line.trim_ascii_start();
    line.starts_with('"') && !line.starts_with("\"\"\"")
        || matches_any(&["{\"*", "[{\"*"], line)
        || line.bytes().all(|byte| b"{}[],".contains(&byte))
}

/// Whether a line can only be base64, even on its own.
fn is_base64(line: &str) -> bool {
    const MIN_BYTES: usize = 60;
    let has = |test: fn(&u8) -> bool| line.as_bytes().iter().any(test);
    line.len() >= MIN_BYTES
        && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
        && has(u8::is_ascii_uppercase)
        && has(u8::is_ascii_digit)
}

/// The kind of file that a line could be from.
fn file_kind(line: &str) -> Option<Kind> {
    let is_indented = indent(line) > 0;
    let line = line.trim_ascii_start();
    let name = line.strip_prefix("- ").unwrap_or(line);
    let is_name = |c: char| c.is_alphanumeric() || "_-.\"".contains(c);
    let rest = name.trim_start_matches(is_name);
    let has_name = rest.len() < name.len() && !name.starts_with(|c: char| c.is_ascii_digit());
    let is_match = || {
        line.split_once(' ')
            .map_or(line, |(first, _)| first)
            .split([':', '-'])
            .skip(1)
            .any(|part| part.parse::<u32>().is_ok())
    };
    if line.starts_with("/*") {
        Some(Kind::Code)
    } else if has_name
        && (rest == ":" || rest.trim_ascii_start().starts_with("= ") || (rest.starts_with('=') && !rest.contains(' ')))
    {
        Some(Kind::Config)
    } else if matches_any(&["error: *", "warning: *", "fatal: *", "PASS: *"], line) {
        None
    } else if has_name && rest.starts_with(": ") && (is_indented || rest.split(' ').count() == 2) {
        Some(Kind::Config)
    } else if has_name && rest.starts_with('(') && rest.ends_with(')') {
        Some(Kind::Code)
    } else {
        // A match from grep, a commit's line or a record of a log may end as the code in it does.
        let kind = FILE_LINES.find(line)?.meaning;
        let quotes_code =
            line.starts_with(|c: char| c.is_ascii_digit()) || is_match() || (has_name && rest.starts_with(['/', '\\']));
        (!quotes_code && !logs::is_record(line)).then_some(kind)
    }
}
