//! Lines as their file has them, behind whatever grep, diff, `cat -n` or a log collector put in front.

use crate::redact::bytes::{Bytes, is_blank, is_digit, is_line_end, is_name};

#[derive(Clone, Copy)]
pub(in crate::redact) struct Line {
    pub start: usize,
    /// Where the line's own text starts, after any prefix and indentation.
    pub content: usize,
    pub indent: usize,
    /// Whether the indentation holds the dash of a YAML list.
    pub is_item: bool,
}

impl Line {
    pub fn new(text: &[u8], start: usize) -> Self {
        let outer = after_prefix(text, start);
        // A collector may put its time behind another prefix, as `docker compose logs -t` does.
        let own = after_mark(
            text,
            if outer > start && is_timestamp(text, outer) { after_prefix(text, outer) } else { outer },
        );
        let is_diff_sign = b"+-<>#".contains(&text.at(own)) && (is_blank(text.at(own + 1)) || text.at(own) == b'+');
        let is_removal = text.at(own) == b'-' && text.at(own + 1) != b'-';
        let blanks = text.skip_blanks(after_mark(text, own + usize::from(is_diff_sign || is_removal)));
        let content = if text.has(blanks, "- ") { text.skip_blanks(blanks + 1) } else { blanks };
        Self {
            start,
            content,
            indent: content - own,
            is_item: content > blanks || text.has(own, "- ") && content == own + 2,
        }
    }

    pub fn around(text: &[u8], at: usize) -> Option<Self> {
        text.line_start(at).map(|start| Self::new(text, start))
    }

    pub fn next(self, text: &[u8]) -> Option<Self> {
        let next = self.start + memchr::memchr(b'\n', text.from(self.start))? + 1;
        (next < text.len()).then(|| Self::new(text, next))
    }

    pub fn previous(self, text: &[u8]) -> Option<Self> {
        let above = text.get(..self.start.checked_sub(1)?)?;
        Some(Self::new(text, memchr::memrchr(b'\n', above).map_or(0, |at| at + 1)))
    }

    pub fn is_empty(self, text: &[u8]) -> bool {
        is_line_end(text.at(self.content))
    }
}

/// Whether nothing of the line's own stands before `at`.
pub(super) fn starts_line(text: &[u8], at: usize) -> bool {
    const LONGEST_PREFIX: usize = 200;
    let start = text.back(at, LONGEST_PREFIX, |byte| byte != b'\n');
    text.before(start) == b'\n' && Line::new(text, start).content >= at
}

/// The same, or only a word that makes a setting of it, such as `export`.
pub(super) fn starts_statement(text: &[u8], at: usize) -> bool {
    const WORDS: [&str; 6] = ["export ", "set ", "ENV ", "ARG ", "declare -x ", "Environment="];
    let word = WORDS.iter().find(|word| text.has_before(at, word));
    // The name may be in brackets, or the last part of a longer one: `[pass]`, `Smtp:Password`.
    let whole = text.back(at, 64, |byte| is_name(byte) || b":[".contains(&byte));
    starts_line(text, word.map_or(whole, |word| at - word.len()))
}

/// Passes over white space, comments that end a line, and the prefixes of the lines that follow.
pub(super) fn after_space(text: &[u8], mut at: usize) -> usize {
    const MAX_LINES: usize = 4;
    for _ in 0..MAX_LINES {
        at = text.skip_blanks(at);
        let is_comment = is_blank(text.before(at)) && (text.has(at, "# ") || text.has(at, "// "));
        if !is_line_end(text.at(at)) && !is_comment {
            break;
        }
        at = text.next_line(at).map_or(text.len(), |next| Line::new(text, next).content);
    }
    at.min(text.len())
}

/// Whether `set -x` printed the line.
pub(super) fn is_traced(text: &[u8], line: Line) -> bool {
    (text.has_before(line.content, "+ ") || text.has(line.content, "+ ") || text.has(line.content, "++ "))
        && !text.has(line.start, "+++")
}

/// Where the command starts, if the line is one at a shell's or an interpreter's prompt.
pub(super) fn prompt_end(text: &[u8], line: Line) -> Option<usize> {
    const PROMPTS: [&str; 12] =
        ["$ ", "% ", "❯ ", ">>> ", "> ", "+ ", "++ ", "(Pdb) ", "ipdb> ", "(dlv) ", "(gdb) ", "(lldb) "];
    const MAX_PROMPT_BYTES: usize = 120;
    if let Some(prompt) = PROMPTS.iter().find(|prompt| text.has(line.content, prompt)) {
        return Some(line.content + prompt.len());
    }
    if is_traced(text, line) || text.has_before(line.content, "> ") {
        return Some(line.content);
    }
    // `ana@host:~/app$ `, `[ana@host app]# `, `PS C:\app> `, `irb(main):001> `
    let first_word = &text[line.start..text.skip(line.start, MAX_PROMPT_BYTES, |byte| byte > b' ')];
    let own_word = &text[line.content..text.skip(line.content, MAX_PROMPT_BYTES, |byte| byte > b' ')];
    let has_place = first_word.contains(&b'@')
        || own_word.contains(&b'@')
        || own_word == b"PS"
        || own_word.starts_with(b"irb(")
        || own_word.starts_with(b"iex(");
    let end = text.skip(line.content, if has_place { MAX_PROMPT_BYTES } else { 0 }, |byte| {
        byte >= b' ' && !b"$#%>".contains(&byte)
    });
    (has_place
        && b"$#%>".contains(&text.at(end))
        && text.at(end + 1) <= b' '
        && !(text.at(end) == b'%' && is_digit(text.before(end))))
    .then_some(end + 2)
}

/// Whether only a comment, or the end of the string that holds the line, follows `at`.
pub(super) fn ends_line(text: &[u8], at: usize) -> bool {
    let next = text.skip_blanks(at);
    is_line_end(text.at(next)) || text.at(next) == b'"' && next == at || next > at && text.at(next) == b'#'
}

/// Passes over a byte order mark, or what is left of UTF-16's when it is read as UTF-8.
fn after_mark(text: &[u8], at: usize) -> usize {
    let mark = ["\u{feff}", "\u{fffd}\u{fffd}"].iter().find(|mark| !text.at(at).is_ascii() && text.has(at, mark));
    at + mark.map_or(0, |mark| mark.len())
}

fn is_timestamp(text: &[u8], at: usize) -> bool {
    text.skip(at, 5, is_digit) == at + 4 && text.at(at + 4) == b'-' && text.at(at + 10) == b'T'
}

fn after_prefix(text: &[u8], start: usize) -> usize {
    let number = text.skip(start, 8, is_blank);
    let number_end = text.skip(number, 9, is_digit);
    if number_end > number && (text.at(number_end) == b'\t' || text.has(number_end, "→")) {
        return number_end + if text.at(number_end) == b'\t' { 1 } else { "→".len() };
    }
    // BuildKit's `#7 0.214 `
    let step = text.skip(start + 1, 3, is_digit);
    if text.at(start) == b'#' && step > start + 1 && text.at(step) == b' ' {
        let seconds = text.skip(step + 1, 9, |byte| is_digit(byte) || byte == b'.');
        if seconds > step + 3 && text.at(seconds) == b' ' {
            return seconds + 1;
        }
    }
    let word_end = text.skip(start, 160, |byte| byte > b' ');
    let is_timestamp = is_timestamp(text, start);
    let bar = text.skip(word_end, 32, is_blank);
    if is_timestamp || text.at(bar) == b'|' && text.before(word_end) != b':' && word_end > start {
        let end = if is_timestamp { word_end } else { bar + 1 };
        return end + usize::from(text.at(end) == b' ');
    }
    // Eight digits and a dash start a UUID or a date.
    if number == start && (1..8).contains(&(number_end - number)) && b":-".contains(&text.at(number_end)) {
        return number_end + 1;
    }
    let path_end = text.skip(start, 160, |byte| is_name(byte) || b"/\\@".contains(&byte));
    let numbered = |at: usize| {
        let end = text.skip(at + 1, 9, is_digit);
        (b":-".contains(&text.at(at)) && end > at + 1 && text.at(end) == text.at(at)).then_some(end + 1)
    };
    let is_path = |end: usize| text[start..end].iter().any(|byte| b"./".contains(byte));
    let after_number =
        (start..=path_end).rev().find_map(|at| numbered(at).filter(|_| text.at(at) == b':' || is_path(at)));
    let is_yaml_key =
        || text.at(path_end + 1) <= b' ' && text.at(path_end + 2) != b' ' || is_line_end(text.at(path_end + 1));
    let after_path = (text.at(path_end) == b':' && is_path(path_end) && !is_yaml_key()).then_some(path_end + 1);
    after_number.or(after_path).unwrap_or(start)
}
