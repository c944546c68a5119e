//! Values that are expressions or variables.

use super::Case;
use crate::redact::bytes::{Bytes, is_alnum, is_base64, is_digit, is_letter, is_line_end, is_name, is_quote, is_token};
use crate::redact::context::claim::Syntax;
use crate::redact::context::value::is_logged_line_end;
use crate::redact::keys::Noun;
use crate::redact::look::{
    Look, has_digit, has_number, has_symbol, is_common, is_mixed_case, is_noisy, is_noun, names_credential, noise,
};
use crate::redact::reason::{Doubt, Ground};
use crate::redact::words::split;

/// An unbroken run this long is a token unless a call follows.
const MIN_TOKEN_BYTES: usize = 16;
/// How far the end of a call's arguments is looked for.
const CALL_REACH: usize = 200;

impl Case<'_> {
    /// What the value is, if it reads as code where code can stand.
    pub(super) fn as_code(self, look: Look) -> Option<Doubt> {
        match () {
            () if self.ground == Ground::Code => Some(Doubt::Expression),
            // The shell runs what stands between backticks.
            () if self.claim.syntax == Syntax::Setting && self.text.before(self.value.range.start) == b'`' => {
                Some(Doubt::Expression)
            }
            () if self.value.quoted => None,
            // Masking `default:"…"` would take one quote, or a name that is no secret.
            () if self.own.windows(2).any(|pair| b":=(".contains(&pair[0]) && is_quote(pair[1]))
                && is_quote(self.next()) =>
            {
                Some(Doubt::Expression)
            }
            () if look == Look::Phrase => self.is_statement().then_some(Doubt::Expression),
            () if self.is_call() => Some(Doubt::Expression),
            () if self.is_member() => Some(Doubt::Variable),
            () if !self.could_be_code() => None,
            () if self.has_operators() => Some(Doubt::Expression),
            () if matches!(look, Look::Random | Look::Mixed) && self.is_variable(look) => Some(Doubt::Variable),
            () => None,
        }
    }

    /// `env('KEY', …)`, `Vec<u8>`, `tokens[0]`. A password may have a bracket too: `Heron(42`, `heron(42)Sky`.
    fn is_call(self) -> bool {
        let (text, start) = (self.text, self.value.range.start);
        let open = text.skip(start, CALL_REACH, |byte| is_name(byte) || b"$:>@&!?".contains(&byte));
        let callee = &text[start..open];
        if !b"([<{".contains(&text.at(open)) || open > self.value.range.end || is_logged_line_end(text, open) {
            return false;
        }
        let first = text.at(open + 1);
        let close = closing_bracket(text, open);
        let takes_string = is_quote(first) && close.is_some();
        let is_readable = !is_noisy(callee)
            || close.is_some() && (callee.len() <= 4 || !has_number(callee) && !is_mixed_case(callee));
        let ends_as_code = match close {
            Some(close) => !is_alnum(text.at(close + 1)) && !b"@#$%^~".contains(&text.at(close + 1)),
            // The arguments go on below, or were cut off.
            None => !has_number(self.own) && !has_symbol(self.own) || is_line_end(first) || is_quote(first),
        };
        // Nothing that makes a credential is called with a number alone, unless its name says so: `token_hex(32)`.
        let is_numbered = || {
            let arguments = &text[open + 1..close.unwrap_or(open + 1)];
            let is_word = split(callee).count() == 1 || self.ground.is_literal() && !callee.contains(&b'_');
            (has_number(callee) || has_number(arguments) && arguments.iter().all(|byte| is_alnum(*byte)) && is_word)
                && !names_credential(callee)
                && !is_common(callee)
                && self.ground != Ground::Field
        };
        let takes_nothing = close == Some(open + 1) && self.is_assigned();
        takes_string || takes_nothing || !callee.is_empty() && is_readable && ends_as_code && !is_numbered()
    }

    /// `settings.DB_PASSWORD`, `cfg.db.pw`; but not `Blue.Heron.42` or `blue.heron42`.
    fn is_member(self) -> bool {
        let parts = || self.own.split(|byte| *byte == b'.');
        let is_identifier =
            |part: &[u8]| !is_digit(part.at(0)) && part.iter().all(|b| is_token(*b) || b"$?!".contains(b));
        if !self.own.contains(&b'.') || !parts().all(is_identifier) {
            return false;
        }
        let is_readable = |part: &[u8]| part.len() < 4 || !is_noisy(part);
        let is_telling =
            parts().next_back().is_some_and(|last| is_noun(last) || names_credential(last) && is_readable(last));
        let is_plain = !has_number(self.own) && parts().all(is_readable);
        match self.ground {
            // `module.kdf.PBKDF2HMAC`
            _ if self.is_assigned()
                && parts().count() > 2
                && parts()
                    .take(2)
                    .all(|part| !has_digit(part) && !is_mixed_case(part) && part.at(0).is_ascii_lowercase())
                && self.own.contains(&b'_') =>
            {
                true
            }
            Ground::Environment | Ground::Slot => is_telling && is_plain && parts().next().is_some_and(is_root),
            Ground::Settings => is_telling || is_plain && (self.is_assigned() || parts().next().is_some_and(is_root)),
            _ if self.own[0].is_ascii_uppercase()
                && has_digit(self.own)
                && self.ground == Ground::Scalar
                && !self.is_assigned() =>
            {
                is_telling
            }
            _ => is_telling || is_plain || parts().next().is_some_and(is_root) && parts().all(is_readable),
        }
    }

    /// `a||b`, `&mut`, `x?y:z`, and what minified code makes of a value.
    fn has_operators(self) -> bool {
        const OPERATORS: [&str; 11] = ["::", "->", "=>", "?.", "||", "&&", "==", "++", "!(", "()", "[]"];
        let own = self.own;
        if own.len() >= MIN_TOKEN_BYTES && own.iter().all(|byte| is_token(*byte) || is_base64(*byte)) {
            return false;
        }
        let has = |signs: &[u8]| own.iter().any(|byte| signs.contains(byte));
        let name_end = own.skip(0, usize::MAX, |byte| is_name(byte) || byte == b'$');
        // Code has words of a letter or two, and no long ones that start with a capital and end in a number.
        let is_wordlike = name_end >= 3 && !own.contains(&b'.') && is_mixed_case(own);
        let is_decorated = (has_number(own)
            || has_digit(own) && is_mixed_case(own) && is_alnum(own.before(own.len())) && self.ground != Ground::Field)
            && !names_credential(own)
            && !has(b"\"'`")
            && (is_wordlike || self.ground != Ground::Field);
        let is_bracketed = has(b"([{") && has(b")]}") || b"([{".contains(&own.before(own.len()));
        let is_punctuated = has(b"(){}[]<>,;|?\"'`") && !is_wordlike;
        let is_unary = name_end == 0 && b"&*!-+~/".contains(&own[0]) && !is_noisy(own);
        let has_operator = OPERATORS.iter().any(|operator| own.holds(operator));
        name_end < own.len() && (has_operator || is_bracketed || is_punctuated || is_unary) && !is_decorated
    }

    /// A name with digits or acronyms in it: `pw2`, `password1`, `testP256Key`, `HTTPToken`.
    fn is_variable(self, look: Look) -> bool {
        let name = self.own;
        if is_digit(name[0]) || !name.iter().all(|byte| is_alnum(*byte) || b"_$".contains(byte)) {
            return false;
        }
        let has_long_noun = split(name).any(|word| word.len() > 2 && is_noun(word));
        let is_punctuated = b",;)".contains(&self.next()) || self.text.has(self.value.after(), " }");
        let ends_as_name = || ["Key", "Token", "Secret"].iter().any(|noun| name.ends_with(noun.as_bytes()));
        if has_long_noun && name.iter().all(|byte| is_letter(*byte))
            || is_punctuated && self.noun() != Noun::Password && ends_as_name()
        {
            return true;
        }
        let has_one_number = noise(name) <= 2 && name.iter().filter(|byte| is_digit(**byte)).count() <= 2;
        let is_argument = is_punctuated && self.claim.syntax != Syntax::Setting;
        let is_in_code = is_punctuated || self.next() > b' ' || self.is_assigned();
        let is_snake = name.contains(&b'_') && noise(name) * 4 < name.len() && !self.claim.is_shouted();
        look == Look::Mixed
            && (names_credential(name) && has_one_number && is_in_code
                || is_argument && (name.len() < 7 || !has_number(name) && has_one_number)
                || is_snake && has_one_number && (is_in_code || !has_number(name)))
    }

    /// Words without quotes that are code: `await read()`, `a or b`, `str | None`.
    fn is_statement(self) -> bool {
        let has_call = self.own.windows(2).any(|pair| is_letter(pair[0]) && b"([".contains(&pair[1]));
        let has_operator = self.own.split(|byte| *byte == b' ').any(|word| {
            matches!(
                word,
                b"=" | b"==" | b"|" | b"||" | b"&&" | b"?" | b"??" | b"+" | b"%" | b"<<" | b"=>" | b"->" | b"{"
            )
        });
        let has_code = has_call || self.own.iter().any(|byte| b"_\"`{".contains(byte));
        self.ground != Ground::Environment
            && (has_operator || has_code || b",;{".contains(&self.own.before(self.own.len())))
    }
}

/// Whether a word is one that paths to a value start with.
fn is_root(word: &[u8]) -> bool {
    is_common(word) || matches!(word, b"os" | b"process" | b"settings" | b"cfg" | b"conf" | b"var" | b"req" | b"opts")
}

/// Where the bracket at `open` closes, if it does on its line.
fn closing_bracket(text: &[u8], open: usize) -> Option<usize> {
    let opener = text[open];
    let closer = if opener == b'(' { b')' } else { opener + 2 };
    let mut depth = 0;
    (open..open + CALL_REACH).take_while(|&at| !is_line_end(text.at(at))).find(|&at| {
        depth += i32::from(text[at] == opener) - i32::from(text[at] == closer);
        depth == 0
    })
}
