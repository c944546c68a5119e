//! What is known of a value before it is looked at, and the kind of text that this puts it in.

use super::layout::{ends_line, starts_statement};
use super::value::Value;
use crate::redact::bytes::{Bytes, is_line_end};
use crate::redact::keys::{Key, Noun};
use crate::redact::reason::Ground;

/// How a name and its value are joined.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    /// `name=value`: an environment, a query, a DSN, logfmt; but also a keyword argument.
    Setting,
    /// `name = value` or `name: value`: a configuration file; but also most code.
    Assignment,
    /// Where only a value can stand: after a flag, in an element, in a URL.
    Slot,
    /// Where the value is data as it stands: a table's cell, a file's content, a program's password.
    Cell,
    /// Side by side, as in a sentence, a tuple or a table.
    Loose,
}

/// What the way that a name is written says of the text around it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Plain,
    /// In capitals, as a variable of the environment or a constant is.
    Shouted,
    /// Declared, or an object's member: `let token`, `$token`, `self.token`.
    Declared,
    /// An attribute that a template binds to an expression: `:password="…"`, `[password]="…"`.
    Bound,
}

#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub key: Key,
    pub syntax: Syntax,
    pub spelling: Spelling,
    /// Where the name starts, if the value has one beside it.
    pub name_at: Option<usize>,
    /// The name says which service the credential is for.
    pub names_service: bool,
}

impl Claim {
    pub fn new(key: Key, syntax: Syntax) -> Self {
        Self { key, syntax, spelling: Spelling::Plain, name_at: None, names_service: false }
    }

    pub fn with(self, syntax: Syntax) -> Self {
        Self { syntax, ..self }
    }

    pub fn is_shouted(self) -> bool {
        self.spelling == Spelling::Shouted
    }

    pub fn ground(self, text: &[u8], value: &Value) -> Ground {
        let (next, after_next) = (text.at(value.after()), text.at(value.after() + 1));
        let is_argument = next == b')' || next == b',' && after_next <= b' ';
        // As in a properties file or `my.cnf`. Code indents its keyword arguments.
        let has_own_line = || {
            let is_first = |at: usize| starts_statement(text, at) && !text.has_before(at, "  ");
            is_line_end(text.at(text.skip_blanks(value.after()))) && self.name_at.is_some_and(is_first)
        };
        let is_in_yaml = || text.has_before(value.range.start, ": ") && ends_line(text, value.after());
        match (self.syntax, self.spelling) {
            (_, Spelling::Bound) => Ground::Code,
            (Syntax::Loose, _) => Ground::Prose,
            (Syntax::Slot, _) => Ground::Slot,
            (Syntax::Cell, _) => Ground::Settings,
            (_, Spelling::Declared) if !value.quoted => Ground::Code,
            (Syntax::Setting, Spelling::Shouted) if !is_argument => Ground::Environment,
            (Syntax::Setting, Spelling::Plain) if has_own_line() => Ground::Environment,
            (_, Spelling::Shouted)
                if self.names_service && value.quoted
                    || !value.quoted && self.key.noun == Noun::Password && is_in_yaml() =>
            {
                Ground::Settings
            }
            // Labels are not assigned: they stand after `:` or `=>`.
            _ if self.names_service && value.quoted && text.has_before(value.range.start - 1, " = ") => {
                Ground::Settings
            }
            _ if value.quoted => Ground::String,
            (Syntax::Assignment, _) if ends_line(text, value.after()) => Ground::Scalar,
            _ => Ground::Field,
        }
    }
}
