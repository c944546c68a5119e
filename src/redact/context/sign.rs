//! What joins a name to its value, in any syntax.

use std::ops::Range;

use super::claim::Syntax;
use super::layout::{ends_line, starts_line};
use super::value::closes_string;
use super::{PAIR_REACH, fallback};
use crate::redact::bytes::{Bytes, is_alnum, is_digit, is_line_end, is_name, is_quote};
use crate::redact::keys::names_service;

/// Each with the place where its value is to be read.
pub(super) enum Joint {
    /// `name = …`, `name: …`, `name => …` and their like, with the place of the sign first.
    Sign(Syntax, usize, usize),
    /// An operator or a comma, after which only a string can be the credential.
    String(Syntax, usize),
    /// ODBC's `;PWD={…}`.
    Braces(usize),
    /// `${NAME:-…}`
    Default(usize),
    /// `<name>…</name>`
    Element(usize),
    /// `name(…)`
    Call(usize),
    /// `("name").fill(…)`
    Typing(usize),
    /// `"name";s:8:"…"`
    Dump(usize),
    /// `名：…`
    WideColon(usize),
    /// Only white space.
    Space(usize),
    /// A flag that ends a list's item, with its value in the next.
    NextItem,
    /// A name that ends a line of Redis's reply.
    NextReply,
}

/// A name and what is right around it.
struct Place<'t> {
    text: &'t [u8],
    name: Range<usize>,
    /// The byte before the name.
    opener: u8,
    is_quoted: bool,
    /// After the name's closing quote or bracket.
    closed: usize,
    /// After the white space and any remark that follow.
    sign: usize,
}

pub(super) fn is_flag(text: &[u8], name_start: usize) -> bool {
    text.at(name_start) == b'-' && !is_alnum(text.before(name_start))
}

pub(super) fn after(text: &[u8], name: Range<usize>) -> Option<Joint> {
    // A selector, as in `fill('#password', …)`.
    let opener = text.before(name.start - usize::from(text.before(name.start) == b'#'));
    let is_quoted = is_quote(text.at(name.end));
    let closed = text.skip(name.end + usize::from(is_quoted), 2, |byte| b"[]*".contains(&byte));
    // Symfony's `env(NAME): …`
    let closed = closed + usize::from(opener == b'(' && text.has(closed, "): "));
    let sign = after_remark(text, closed);
    let place = Place { text, name, opener, is_quoted, closed, sign };
    let joint = match text.at(sign) {
        b':' => place.at_colon(),
        b'=' => place.at_equals(),
        b',' => place.at_comma(),
        _ => place.at_other(),
    };
    // In `"Password: ", …` the quote ends the string that the name is in.
    joint.filter(|joint| !matches!(joint, Joint::Sign(_, _, at) if !is_quoted && is_end_of_string(text, *at)))
}

impl Place<'_> {
    fn sign(&self, syntax: Syntax, width: usize) -> Option<Joint> {
        Some(Joint::Sign(syntax, self.sign, self.text.skip_blanks(self.sign + width)))
    }

    fn is_flag(&self) -> bool {
        is_flag(self.text, self.name.start)
    }

    fn at_colon(&self) -> Option<Joint> {
        let (text, sign) = (self.text, self.sign);
        match text.at(sign + 1) {
            _ if text.has_before(self.name.start, "${") => Some(Joint::Default(self.name.start - "${".len())),
            // LDIF marks base64 with a second colon.
            b':' if sign == self.name.end && text.at(sign + 2) == b' ' => self.sign(Syntax::Loose, 2),
            b':' => None,
            // The name ends one attribute's value, and Vue binds the next.
            b'a'..=b'z' if self.is_quoted && sign > self.closed => None,
            b'=' => self.sign(Syntax::Assignment, 2),
            // A part of an ARN or of a cache's key.
            b'!'.. if !self.is_quoted && self.opener == b':' && !starts_line(text, self.name.start) => None,
            // An event's or a scope's name: `"password:reset"`.
            b'a'..=b'z' if !self.is_quoted && is_quote(self.opener) => self.sign(Syntax::Loose, 1),
            // Markdown's `**Password:** …`
            _ => self.sign(Syntax::Assignment, if text.has(sign, ":** ") { 3 } else { 1 }),
        }
    }

    fn at_equals(&self) -> Option<Joint> {
        let (text, sign) = (self.text, self.sign);
        let is_tight = sign == self.name.end;
        match text.at(sign + 1) {
            b'{' if self.opener == b';' => Some(Joint::Braces(sign + 2)),
            b'=' => Some(Joint::String(Syntax::Loose, text.skip(sign, 3, |byte| byte == b'='))),
            b'>' => self.sign(Syntax::Assignment, 2),
            // An empty setting, and then another word.
            ..=b' ' if is_tight && !is_quote(text.at(text.skip_blanks(sign + 1))) => None,
            _ if is_tight || sign == self.closed && !self.is_quoted => {
                self.sign(if self.is_flag() { Syntax::Slot } else { Syntax::Setting }, 1)
            }
            _ => self.sign(Syntax::Assignment, 1),
        }
    }

    fn at_comma(&self) -> Option<Joint> {
        let (text, sign) = (self.text, self.sign);
        match () {
            // Among a WebSocket's protocols.
            () if text.has(sign, ", ") && text.has_before(self.name.end, ": bearer") => self.sign(Syntax::Loose, 1),
            // Erlang's `{password, <<"…">>}`
            () if self.opener == b'{' && text.has(sign, ", <<") => self.sign(Syntax::Assignment, 1),
            () if self.is_quoted && is_quote(self.opener) => {
                let width = if text.has(sign, ", default=") { ", default=".len() } else { 1 };
                Some(Joint::String(self.syntax_of_next_argument(), sign + width))
            }
            () => None,
        }
    }

    /// The string after a name is its value in `define("DB_PASSWORD", "…")`, but another name in a list of fields.
    fn syntax_of_next_argument(&self) -> Syntax {
        let open = self.text.back_blanks(self.name.start.saturating_sub(1));
        let is_first = self.text.before(open) == b'(';
        match () {
            () if self.is_flag() => Syntax::Slot,
            () if is_first && fallback::is_lookup(self.text, open - 1) => Syntax::Assignment,
            () if is_first && names_service(&self.text[self.name.clone()]) => Syntax::Assignment,
            () => Syntax::Loose,
        }
    }

    fn at_other(&self) -> Option<Joint> {
        let (text, sign, start) = (self.text, self.sign, self.name.start);
        let string = |width: usize| Some(Joint::String(Syntax::Assignment, sign + width));
        match (text.at(sign), text.at(sign + 1)) {
            (b'<', b'<') if self.is_flag() && text.has(sign, "<<< ") => self.sign(Syntax::Slot, "<<<".len()),
            (b'<', b'/') if self.is_flag() => Some(Joint::NextItem),
            (b'\n' | b'\r', _) if self.is_flag() => Some(Joint::NextItem),
            (b'\n' | b'\r', _) if text.has_before(start, ") \"") => Some(Joint::NextReply),
            (b'-', b'>') | (b'?', b'=') => self.sign(Syntax::Assignment, 2),
            (b'>', _) if sign == self.closed && (self.is_quoted || b"<:".contains(&self.opener)) => {
                Some(Joint::Element(sign + 1))
            }
            // R's arrow, and `env.SECRET || "…"`.
            (b'<', b'-') | (b'|', b'|') | (b'?', b'?' | b':') => string(2),
            (b')', b' ')
                if self.is_quoted && ["or ", "|| ", "?? ", "?: ", "{ "].iter().any(|or| text.has(sign + 2, or)) =>
            {
                string(4)
            }
            (b')', b'.' | b')') if self.is_quoted => Some(Joint::Typing(sign)),
            (b';', b's') if self.is_quoted => Some(Joint::Dump(sign + 1)),
            (b'.', b'.') => self.sign(Syntax::Loose, text.skip(sign, PAIR_REACH, |byte| b".:".contains(&byte)) - sign),
            (b'(', _) if sign == self.name.end => Some(Joint::Call(sign + 1)),
            // sqlite's own rows.
            (b'|', b'!'..) if sign == self.name.end && starts_line(text, start) => self.sign(Syntax::Loose, 1),
            (b'|', b' ') if is_cell(text, start, sign + 1) => self.sign(Syntax::Loose, 1),
            _ if text.has(sign, "│") => self.sign(Syntax::Loose, "│".len()),
            _ if text.has(sign, "：") => Some(Joint::WideColon(sign + "：".len())),
            _ => (sign > self.closed).then_some(Joint::Space(sign)),
        }
    }
}

/// Passes over white space, and the remark in `Unseal Key 1: …`, `Secret Key [None]: …` and `Secret value: …`.
fn after_remark(text: &[u8], closed: usize) -> usize {
    let at = text.skip_blanks(closed);
    if at == closed {
        return at;
    }
    let number_end = text.skip(at, 2, is_digit);
    let bracket_end = text.skip(at + 1, 32, |byte| is_name(byte) || b" *".contains(&byte));
    match text.at(at) {
        b'0'..=b'9' if at == closed + 1 && text.has(number_end, ": ") => number_end,
        b'(' | b'[' if text.has(bracket_end, "): ") || text.has(bracket_end, "]: ") => bracket_end + 1,
        _ if text.has(at, "value: ") => at + "value".len(),
        _ if text.has(at, "Content  ") => text.skip_blanks(at + "Content".len()),
        _ => at,
    }
}

/// Whether one word follows, and then the next bar of a table or the end of a row that `name` starts.
fn is_cell(text: &[u8], name: usize, at: usize) -> bool {
    let end = text.skip(text.skip_blanks(at), PAIR_REACH, |byte| byte > b' ');
    text.at(text.skip_blanks(end)) == b'|' || ends_line(text, end) && starts_line(text, name)
}

fn is_end_of_string(text: &[u8], quote: usize) -> bool {
    let next = text.skip_blanks(quote + 1);
    // A password may start with such a sign, but then its string closes after it.
    let end = text.skip(next, PAIR_REACH, |byte| byte != text.at(quote) && !is_line_end(byte));
    let is_value = || {
        end > next + 6
            && text.at(end) == text.at(quote)
            && closes_string(text, end)
            && !text[next..end].contains(&b' ')
            && !text[next..end].iter().any(|byte| b",:".contains(byte))
    };
    let is_sign = b",:;)]}+".contains(&text.at(next)) && (!is_alnum(text.at(next + 1)) || text.at(quote) == b'"');
    is_quote(text.at(quote))
        && (is_line_end(text.at(next)) || next > quote + 1 || (is_sign || text.at(next) == b'.') && !is_value())
}
