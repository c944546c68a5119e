//! Cuts a settings file into tokens, and drops its comments.

use super::Value;
use crate::json::Node;

pub(super) enum Token {
    /// One of `{}[],:`.
    Mark(u8),
    /// A string, number or flag, and what is wrong with its spelling.
    Scalar(Value, Option<&'static str>),
}

/// Each token, with the number of its line. No token goes past the end of a line, so a lost quote costs at most that.
pub(super) fn tokens(text: &str) -> Vec<(Token, usize)> {
    let (mut tokens, mut line, mut rest) = (Vec::new(), 1, text);
    while let Some(first) = rest.chars().next() {
        let (length, token) = match first {
            _ if first.is_whitespace() || first == '\u{feff}' => (first.len_utf8(), None),
            '{' | '}' | '[' | ']' | ',' | ':' => (1, Some(Token::Mark(first as u8))),
            '/' if rest.starts_with("//") => (line_length(rest), None),
            '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
                Some(inside) => (inside + 4, None),
                None => (rest.len(), Some(broken("a comment is not closed"))),
            },
            '#' => (line_length(rest), Some(broken("a comment starts with //"))),
            '"' | '\'' => string(rest),
            _ => word(rest),
        };
        tokens.extend(token.map(|token| (token, line)));
        line += rest[..length].bytes().filter(|&byte| byte == b'\n').count();
        rest = &rest[length..];
    }
    tokens
}

fn broken(problem: &'static str) -> Token {
    Token::Scalar(Value::Broken, Some(problem))
}

fn line_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

/// A string ends at a quote that is followed by what can follow a string. So `"key="(\w+)""` is one broken value, and
/// not the pattern `key=`.
fn string(text: &str) -> (usize, Option<Token>) {
    let bytes = text.as_bytes();
    let (mut at, mut has_bare_quote) = (1, false);
    loop {
        match bytes.get(at) {
            None | Some(b'\n' | b'\r') => {
                return (unclosed_length(&bytes[..at]), Some(broken("a string is not closed")));
            }
            Some(b'\\') if matches!(bytes.get(at + 1), Some(b'\\' | b'"' | b'\'')) => at += 1,
            Some(&quote) if quote == bytes[0] && can_follow_string(&bytes[at + 1..]) => break,
            Some(&byte) => has_bare_quote |= byte == bytes[0],
        }
        at += 1;
    }
    let token = match Node(&text[..=at]).text() {
        _ if has_bare_quote => broken("a quote is missing, or one inside a string needs a backslash"),
        Some(text) => Token::Scalar(Value::Text(text), None),
        None if bytes[0] == b'\'' => Token::Scalar(Value::Bare(text[1..at].into()), Some(NEEDS_QUOTES)),
        None => broken("a backslash inside a string must be doubled"),
    };
    (at + 1, Some(token))
}

/// A string that lacks its last quote is taken to end before the brackets that it did not open: `"[a-z]` in `"[a-z] },`.
fn unclosed_length(line: &[u8]) -> usize {
    let count = |mark: u8| memchr::memchr_iter(mark, line).count();
    let (mut braces, mut brackets) = (count(b'}').saturating_sub(count(b'{')), count(b']').saturating_sub(count(b'[')));
    let mut length = line.len();
    loop {
        match line[length - 1] {
            b' ' | b'\t' | b',' => {}
            b'}' if braces > 0 => braces -= 1,
            b']' if brackets > 0 => brackets -= 1,
            _ => return length,
        }
        length -= 1;
    }
}

/// A mark, a comment or the line's end; or, after a missing comma or colon, a space and the next value.
fn can_follow_string(after: &[u8]) -> bool {
    let spaces = after.iter().take_while(|byte| b" \t".contains(byte)).count();
    match after[spaces..] {
        [] | [b'\n' | b'\r' | b',' | b':' | b']' | b'}', ..] | [b'/', b'/' | b'*', ..] => true,
        _ => spaces > 0,
    }
}

const NEEDS_QUOTES: &str = "text needs double quotes";

fn word(text: &str) -> (usize, Option<Token>) {
    let is_end = |&(at, next): &(usize, char)| {
        next.is_whitespace() || "{}[],:".contains(next) || text[at..].starts_with("//") || text[at..].starts_with("/*")
    };
    let word = &text[..text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at)];
    let is_number = word.ends_with(|last: char| last.is_ascii_digit()) && Node::parse(word).is_ok();
    let token = if is_number || matches!(word, "true" | "false" | "null") {
        Token::Scalar(Value::Word(word.into()), None)
    } else {
        Token::Scalar(Value::Bare(word.trim_end_matches('"').into()), Some(NEEDS_QUOTES))
    };
    (word.len(), Some(token))
}
