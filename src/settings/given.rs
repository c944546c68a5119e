//! A value as the user gave it. Each way of reading it says what is wrong, and never quotes it: it may be a secret.

use std::cell::RefCell;

use super::syntax::Value;
use crate::json::read;

/// An unknown key that is longer, or has more than letters, could be a secret in the wrong place, and is not named.
const MAX_NAMED_KEY_BYTES: usize = 24;

pub(super) struct Given<'a> {
    /// A variable's name, or the way to the value in its file, such as `rules[2].id`. Empty for the whole file.
    pub name: String,
    pub value: &'a Value,
    /// A variable holds text, also for a number or a flag.
    pub is_variable: bool,
    pub problems: &'a RefCell<Vec<String>>,
}

impl<'a> Given<'a> {
    pub fn refuse<T>(&self, problem: &str) -> Option<T> {
        self.report(problem);
        None
    }

    pub fn refuse_member<T>(&self, key: &str, problem: &str) -> Option<T> {
        self.member(key, self.value).refuse(problem)
    }

    fn report(&self, problem: &str) {
        let separator = if self.name.is_empty() { "" } else { ": " };
        let mut problems = self.problems.borrow_mut();
        if problems.len() < super::MAX_MISTAKES_PER_FILE {
            problems.push([&self.name, separator, problem].concat());
        }
    }

    pub fn variable_text(&self) -> Option<&'a str> {
        match self.value {
            Value::Text(text) if self.is_variable => Some(text),
            _ => None,
        }
    }

    /// How a number or a flag is spelled.
    fn word(&self) -> &'a str {
        match self.value {
            Value::Word(word) => word,
            _ => self.variable_text().unwrap_or_default(),
        }
    }

    pub fn text(&self) -> Option<String> {
        match self.value {
            Value::Text(text) => Some(text.clone()),
            _ => self.refuse("expected a string"),
        }
    }

    pub fn flag(&self) -> Option<bool> {
        match (self.word().to_ascii_lowercase().as_str(), self.is_variable) {
            ("true", _) | ("1" | "on" | "yes", true) => Some(true),
            ("false", _) | ("0" | "off" | "no", true) => Some(false),
            _ => self.refuse("expected true or false"),
        }
    }

    /// A whole number from 1 to `max`, also as `1e6` or `7.0`.
    pub fn count(&self, max: u64) -> Option<u64> {
        let word = self.word();
        let spelled = || read::<f64>(word).ok().filter(|number| *number as u64 as f64 == *number);
        match word.parse().ok().or_else(|| spelled().map(|number| number as u64)) {
            Some(count) if (1..=max).contains(&count) => Some(count),
            _ if max == 1 => self.refuse("expected 1"),
            _ => self.refuse(&format!("expected a whole number from 1 to {max}")),
        }
    }

    /// Which of `words` it is.
    pub fn one_of(&self, words: &[&str]) -> Option<usize> {
        let is_it = |word: &&str| matches!(self.value, Value::Text(text) if text.eq_ignore_ascii_case(word));
        words.iter().position(is_it).or_else(|| self.refuse(&format!("expected {}", words.join(" or "))))
    }

    /// Offers each item of a list to `take`, also after one has been refused. Gives `None` if any was.
    pub fn each(&self, take: &mut dyn FnMut(&Given) -> Option<()>) -> Option<()> {
        let Value::List(items) = self.value else { return self.refuse("expected a list") };
        let mut all = Some(());
        for (at, value) in items.iter().enumerate() {
            all = take(&Given { name: format!("{}[{at}]", self.name), value, ..*self }).and(all);
        }
        all
    }

    pub fn add_texts(&self, texts: &mut Vec<String>) -> Option<()> {
        self.each(&mut |item| item.text().map(|text| texts.push(text)))
    }

    /// The same for each member of an object, with the place of its key in `keys`.
    pub fn members(&self, keys: &[&str], take: &mut dyn FnMut(usize, &Given) -> Option<()>) -> Option<()> {
        let Value::Object(members) = self.value else { return self.refuse("expected a JSON object") };
        let mut all = Some(());
        for (number, (key, value)) in (1..).zip(members) {
            let taken = match keys.iter().position(|known| known == key) {
                Some(at) => take(at, &self.member(key, value)),
                None => {
                    let name = if is_plain_word(key) { key.clone() } else { format!("(key number {number})") };
                    self.refuse_member(&name, &format!("no such setting; there are {}", keys.join(", ")))
                }
            };
            all = taken.and(all);
        }
        all
    }

    fn member(&self, key: &str, value: &'a Value) -> Self {
        let separator = if self.name.is_empty() { "" } else { "." };
        Self { name: [&self.name, separator, key].concat(), value, ..*self }
    }
}

fn is_plain_word(key: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphabetic() || b"_-.$".contains(&byte);
    (1..=MAX_NAMED_KEY_BYTES).contains(&key.len()) && key.bytes().all(is_plain)
}
