//! Passwords that a command reads from its input: piped from `echo`, or in a here-string or a here-document.

use super::claim::{Claim, Syntax};
use super::command::after;
use super::layout::{Line, is_traced};
use super::value::Value;
use super::verdict::take_value;
use crate::redact::bytes::{Bytes, is_line_end, is_name};
use crate::redact::keys::Key;
use crate::redact::scan::Scan;

/// What shows that a command reads a credential from its input.
const READERS: &[&str] = &[
    "chpasswd",
    "-stdin",
    "sudo -S",
    "passwd --stdin",
    "--with-token",
    "--passphrase-fd",
    "secret create",
    "secret set",
    "--data-file=-",
    "kinit",
    "--key-file=-",
    "secret put",
    "smbpasswd",
];

/// What `echo` prints, if the next program reads a password.
pub(super) fn piped(text: &[u8], value: Value) -> Option<Value> {
    let is_reader = |command: &&[u8]| READERS.iter().any(|sign| command.holds(sign));
    let rest_of_line = |at: usize| &text[at..text.skip(at, 400, |byte| !is_line_end(byte))];
    let bar = text.skip_blanks(value.after());
    let reader = if text.at(bar) == b'|' {
        Some(rest_of_line(bar)).filter(is_reader)?
    } else {
        // `set -x` gives each program of a pipe its own line, in either order.
        let own = Line::around(text, bar).filter(|own| is_line_end(text.at(bar)) && is_traced(text, *own))?;
        let around = [own.next(text), own.previous(text)].into_iter().flatten().filter(|line| is_traced(text, *line));
        around.map(|line| rest_of_line(line.content)).find(is_reader)?
    };
    if reader.holds("chpasswd") {
        return after(text, &value, b':');
    }
    // A traced command's other lines are messages.
    (text.at(bar) == b'|' || value.quoted || !text[value.range.clone()].contains(&b' ')).then_some(value)
}

/// The `<<` at `at`, if the command before it reads a password.
pub(super) fn at_here(scan: &mut Scan, at: usize) -> Option<()> {
    /// A password and its confirmation, or a few users' for `chpasswd`.
    const MAX_LINES: usize = 8;
    let text = scan.text;
    let own = Line::around(text, at)?;
    let command = text.get(own.content..at)?;
    READERS.iter().any(|sign| command.holds(sign)).then_some(())?;
    let mut mask = |value: Value| {
        let value = if command.holds("chpasswd") { after(text, &value, b':')? } else { value };
        take_value(scan, Claim::new(Key::PASSWORD, Syntax::Slot), &value)
    };
    if text.has(at, "<<<") {
        return mask(Value::read(text, text.skip_blanks(at + "<<<".len())));
    }
    let start = text.skip(at, 6, |byte| b"<-'\" ".contains(&byte));
    let end_word = &text[start..text.skip(start, 32, is_name)];
    let lines = std::iter::successors(own.next(text), |line| line.next(text)).take(MAX_LINES);
    for range in
        lines.map(|line| line.content..text.line_end(line.content)).take_while(|range| &text[range.clone()] != end_word)
    {
        mask(Value::exactly(range));
    }
    Some(())
}
