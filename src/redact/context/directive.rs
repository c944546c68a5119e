//! Passwords that only their place gives away, in the languages of particular servers and tools.

use std::ops::Range;

use super::claim::{Claim, Syntax};
use super::layout::{Line, starts_line};
use super::value::Value;
use super::verdict::take_value;
use crate::redact::bytes::{Bytes, is_digit, is_name, is_quote};
use crate::redact::keys::{Key, Noun};
use crate::redact::scan::Scan;

const MAX_FIELD_BYTES: usize = 256;

pub(super) fn at_word(scan: &mut Scan, word: Range<usize>) -> Option<()> {
    let (text, at) = (scan.text, word.end);
    let up_to = |at: usize, ends: &[u8]| {
        Value::exactly(at..text.skip(at, MAX_FIELD_BYTES, |byte| byte >= b' ' && !ends.contains(&byte)))
    };
    let after_user = |at: usize, ends: &[u8]| {
        let colon = text.skip(at, 64, |byte| is_name(byte) || byte == b'@');
        (colon > at && text.at(colon) == b':').then(|| up_to(colon + 1, ends))
    };
    let value = match &text[word.clone()] {
        // A Redis ACL: `user worker on >…`
        b" on >" | b" ON >" => Some(up_to(at, b" \""))
            .filter(|_| text[text.back(word.start, 64, |byte| byte >= b' ')..at].holds("user "))?,
        // Dovecot's users: `name:{PLAIN}…:5000`
        b"PLAIN" if text.before(word.start) == b'{' && text.at(at) == b'}' => up_to(at + 1, b": \"'"),
        // Redis Sentinel: `sentinel auth-pass mymaster …`
        b"auth-pass " if text.has_before(word.start, "sentinel ") => Value::read(text, text.skip(at, 64, is_name) + 1),
        // Redis's monitor, with or without a user first.
        b"\"AUTH\" \"" | b"\"auth\" \"" => {
            let first = Value::read(text, at - 1);
            if text.has(first.after(), " \"") { Value::read(text, first.after() + 1) } else { first }
        }
        // An Expect script answers the prompt on the line above.
        b"send \"" if starts_line(text, word.start) => {
            let prompt = Line::around(text, word.start)?.previous(text)?;
            let end = up_to(at, b"\\\"").range.end;
            text.get(prompt.content..text.line_end(prompt.content))?
                .holds("assword")
                .then(|| Value::exactly(at..end))?
        }
        b"CURLOPT_USERPWD" => {
            let quote = Some(text.skip(at, 4, |byte| b", =>".contains(&byte))).filter(|&at| is_quote(text.at(at)))?;
            after_user(quote + 1, &[text[quote]])?
        }
        // Kafka's schema registry.
        b"auth.user.info" => after_user(text.skip(at, 4, |byte| b"=: \"'".contains(&byte)), b" \"'")?,
        // Flask's console.
        b"Debugger PIN: " if is_digit(text.at(at)) => {
            scan.found(at..text.skip(at, 16, |byte| is_digit(byte) || byte == b'-'), Noun::Password);
            return Some(());
        }
        // cloud-init lists `user:password` below.
        b"chpasswd:" => {
            const MAX_LINES: usize = 32;
            let own = Line::around(text, word.start)?;
            let lines = std::iter::successors(own.next(text), |line| line.next(text)).take(MAX_LINES);
            for value in
                lines.take_while(|line| line.indent > own.indent).filter_map(|line| after_user(line.content, b""))
            {
                if text.at(value.range.start) != b' ' {
                    take_value(scan, Claim::new(Key::PASSWORD, Syntax::Slot), &value);
                }
            }
            return Some(());
        }
        _ => return None,
    };
    take_value(scan, Claim::new(Key::PASSWORD, Syntax::Slot), &value)
}
