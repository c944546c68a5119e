//! Reads JSON as people type it: with comments and trailing commas, and on past a mistake.
//!
//! A JSON library gives up at the first `"\d"` or missing comma, which would cost the user every secret and rule in the
//! file. This reader reports the mistake, and keeps each value whose meaning is not in doubt.

mod tokens;

use std::collections::VecDeque;

use tokens::{Token, tokens};

/// Settings are four levels deep. The limit keeps a project's file from overflowing the stack.
const MAX_DEPTH: usize = 16;

/// Where a `}` is missing, these keys are taken to be the file's own again. They can only mask more, so a wrong guess
/// does no harm, as it could with `redaction`.
const KEYS_THAT_MASK: [&str; 2] = ["secrets", "rules"];

pub(super) enum Value {
    Text(String),
    /// A number, `true`, `false` or `null`, as it is spelled.
    Word(String),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
    /// Text without its double quotes, which is good enough for a key.
    Bare(String),
    /// Something that could not be read.
    Broken,
}

/// The file's value, and the mistakes in its syntax. An empty file is an empty object.
pub(super) fn parse(text: &str) -> (Value, Vec<String>) {
    let tokens = VecDeque::from(tokens(text));
    let count = |mark: u8| tokens.iter().filter(|(token, _)| matches!(token, Token::Mark(it) if *it == mark)).count();
    let (open_objects, open_lists) = (count(b'{').saturating_sub(count(b'}')), count(b'[').saturating_sub(count(b']')));
    let mut reader = Reader { tokens, line: 1, open_objects, open_lists, problems: Vec::new() };
    let value = match reader.mark(0) {
        Some(b'[') => Value::Broken,
        _ => reader.file(),
    };
    reader.problems.dedup_by_key(|(line, _)| *line);
    reader.problems.truncate(super::MAX_MISTAKES_PER_FILE);
    (value, reader.problems.iter().map(|(line, problem)| format!("not valid JSON on line {line}: {problem}")).collect())
}

struct Reader {
    tokens: VecDeque<(Token, usize)>,
    /// Of the last token taken.
    line: usize,
    /// How many `}` and `]` the file lacks. Only that many are ever assumed.
    open_objects: usize,
    open_lists: usize,
    problems: Vec<(usize, &'static str)>,
}

impl Reader {
    fn mark(&self, ahead: usize) -> Option<u8> {
        match self.tokens.get(ahead) {
            Some((Token::Mark(mark), _)) => Some(*mark),
            _ => None,
        }
    }

    fn next(&mut self) -> Value {
        let Some((token, line)) = self.tokens.pop_front() else { return Value::Broken };
        self.line = line;
        let Token::Scalar(value, problem) = token else { return Value::Broken };
        self.problems.extend(problem.map(|problem| (line, problem)));
        value
    }

    fn takes(&mut self, mark: u8) -> bool {
        (self.mark(0) == Some(mark)).then(|| self.next()).is_some()
    }

    fn report(&mut self, problem: &'static str) {
        self.problems.push((self.line, problem));
    }

    fn is_at_key(&self) -> bool {
        self.mark(0).is_none() && self.mark(1) == Some(b':')
    }

    fn is_at_key_that_masks(&self) -> bool {
        let Some((Token::Scalar(Value::Text(key), _), _)) = self.tokens.front() else { return false };
        KEYS_THAT_MASK.contains(&key.as_str()) && self.is_at_key()
    }

    /// The members of the outer object, and any that a `}` too many has left outside it.
    fn file(&mut self) -> Value {
        let mut members = Vec::new();
        if self.tokens.is_empty() {
            return Value::Object(members);
        }
        if !self.takes(b'{') {
            while !self.tokens.is_empty() && !self.is_at_key() && !self.takes(b'{') {
                self.next();
            }
            self.report("the file must start with {");
        }
        self.members(&mut members, 0);
        while !self.tokens.is_empty() {
            self.report("there is more after the last }");
            self.members(&mut members, 0);
        }
        Value::Object(members)
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.mark(0) {
            Some(b'{' | b'[') if depth >= MAX_DEPTH => {
                self.report("it is nested too deeply");
                self.tokens.clear();
                Value::Broken
            }
            Some(b'{') => {
                let mut members = Vec::new();
                self.next();
                self.members(&mut members, depth + 1);
                Value::Object(members)
            }
            Some(b'[') => {
                self.next();
                Value::List(self.items(depth + 1))
            }
            None if !self.tokens.is_empty() && !self.is_at_key() => self.next(),
            _ => {
                self.report("a value is missing");
                Value::Broken
            }
        }
    }

    /// Reads on to the end of an object.
    fn members(&mut self, members: &mut Vec<(String, Value)>, depth: usize) {
        while !self.takes(b'}') {
            let cannot_go_on = matches!(self.mark(0), Some(b'{' | b']')) || self.is_at_key_that_masks();
            if self.tokens.is_empty() || (cannot_go_on && depth > 0 && self.open_objects > 0) {
                self.open_objects = self.open_objects.saturating_sub(1);
                return self.report("a } is missing");
            }
            if self.is_at_key() {
                let key = self.next();
                self.next();
                let value = self.value(depth);
                // A member whose key is unreadable still counts, so that a rule which has one is refused.
                members.push((if let Value::Text(key) | Value::Bare(key) = key { key } else { String::new() }, value));
                self.separator();
            } else {
                let is_comma = self.mark(0) == Some(b',');
                self.skip(depth, "expected a key and a colon");
                members.extend((!is_comma && depth > 0).then(|| (String::new(), Value::Broken)));
            }
        }
    }

    /// Reads on to the end of a list.
    fn items(&mut self, depth: usize) -> Vec<Value> {
        let mut items = Vec::new();
        while !self.takes(b']') {
            let cannot_go_on = self.mark(0) == Some(b'}') || self.is_at_key();
            if self.tokens.is_empty() || (cannot_go_on && self.open_lists > 0) {
                self.open_lists = self.open_lists.saturating_sub(1);
                self.report("a ] is missing");
                break;
            }
            if cannot_go_on || matches!(self.mark(0), Some(b',' | b':')) {
                self.skip(depth, "expected a value");
            } else {
                items.push(self.value(depth));
                self.separator();
            }
        }
        items
    }

    fn separator(&mut self) {
        if !self.takes(b',') && !self.tokens.is_empty() && !matches!(self.mark(0), Some(b'}' | b']')) {
            self.report("a comma is missing");
        }
    }

    /// Passes over what is out of place: a mark, or a whole value with its key.
    fn skip(&mut self, depth: usize, problem: &'static str) {
        let has_key = self.is_at_key();
        if matches!(self.mark(0), Some(b'{' | b'[')) {
            self.value(depth);
        } else {
            self.next();
        }
        self.report(problem);
        if has_key {
            self.next();
            self.value(depth);
        }
    }
}
