//! What the user adds to the built-in rules: known values, formats of their own, and exceptions.

use regex_lite::{Regex, RegexBuilder};

use super::bytes::{Bytes, is_name};
use super::hit::{Form, Hit, Source};
use super::known::Known;
use super::mask::MAX_RULE_ID_BYTES;
use super::{RedactOptions, UserRule};
use crate::Error;

/// Matching takes time in proportion to the compiled pattern, and a project's settings can add patterns.
const MAX_COMPILED_BYTES: usize = 256 << 10;
/// The group of a pattern that is masked, when not the whole match.
const SECRET_GROUP: &str = "secret";

#[derive(Default)]
pub(super) struct Custom {
    pub known: Known,
    rules: Vec<Rule>,
    allow: Vec<(String, Regex)>,
}

struct Rule {
    id: String,
    pattern: Regex,
    triggers: Vec<String>,
}

impl Custom {
    pub fn new(options: &RedactOptions) -> Result<Self, Error> {
        if let Some(at) = options.secrets.iter().position(|secret| secret.trim().is_empty()) {
            return Err(Error::option(format!("secrets[{at}]"), "a secret cannot be empty"));
        }
        let rules = options.rules.iter().enumerate().map(|(at, rule)| Rule::new(at, rule)).collect::<Result<_, _>>()?;
        let allow = options.allow.iter().enumerate().map(|(at, entry)| {
            let name = format!("allow[{at}]");
            let as_written = compile(&name, entry)?;
            // Unless the entry says where it is anchored, it has to match all of a secret.
            let is_anchored = entry.starts_with('^') || entry.ends_with('$');
            Ok((entry.clone(), if is_anchored { as_written } else { compile(&name, &format!("^(?:{entry})$"))? }))
        });
        Ok(Self { known: Known::new(&options.secrets), rules, allow: allow.collect::<Result<_, Error>>()? })
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.rules.is_empty()
    }

    pub fn find<'r>(&'r self, text: &str, hits: &mut Vec<Hit<'r>>) {
        self.known.find(text.as_bytes(), hits);
        self.rules.iter().for_each(|rule| rule.find(text, hits));
    }

    pub fn allows(&self, secret: &str) -> bool {
        self.allow.iter().any(|(entry, pattern)| entry == secret || pattern.is_match(secret))
    }

    /// Drops the hits that are allowed, and those that other rules found inside them.
    pub fn drop_allowed(&self, text: &str, hits: &mut Vec<Hit>) {
        if self.allow.is_empty() {
            return;
        }
        crate::order::sort_by_key(hits, |hit| (hit.range.start, usize::MAX - hit.range.end));
        let mut allowed_to = 0;
        hits.retain(|hit| {
            if hit.form != Form::OpenBlock && text.get(hit.range.clone()).is_some_and(|secret| self.allows(secret)) {
                allowed_to = allowed_to.max(hit.range.end);
            }
            hit.range.end > allowed_to
        });
    }
}

fn compile(name: &str, pattern: &str) -> Result<Regex, Error> {
    let compiled = RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build();
    compiled.map_err(|problem| Error::option(name, format!("not a usable regular expression: {problem}")))
}

impl Rule {
    fn new(index: usize, rule: &UserRule) -> Result<Self, Error> {
        let name = |field: &str| format!("rules[{index}].{field}");
        if !(1..=MAX_RULE_ID_BYTES).contains(&rule.id.len()) || !rule.id.bytes().all(is_name) {
            let problem = format!("must be 1 to {MAX_RULE_ID_BYTES} letters, digits, dots, dashes or underscores");
            return Err(Error::option(name("id"), problem));
        }
        let pattern = compile(&name("pattern"), &rule.pattern)?;
        if pattern.is_match("") {
            return Err(Error::option(name("pattern"), "must not match empty text"));
        }
        if rule.triggers.iter().any(String::is_empty) {
            return Err(Error::option(name("triggers"), "a trigger cannot be empty"));
        }
        Ok(Self { id: rule.id.clone(), pattern, triggers: rule.triggers.clone() })
    }

    fn find<'r>(&'r self, text: &str, hits: &mut Vec<Hit<'r>>) {
        if self.triggers.is_empty() {
            let is_possible = memchr::memmem::find(text.as_bytes(), self.literal_start().as_bytes()).is_some();
            return if is_possible {
                self.find_in(text, 0, hits)
            };
        }
        let bytes = text.as_bytes();
        for trigger in &self.triggers {
            let (first, mut at) = (trigger.as_bytes()[0], 0);
            while let Some(found) =
                memchr::memchr2(first.to_ascii_lowercase(), first.to_ascii_uppercase(), bytes.from(at))
            {
                at += found;
                if bytes.has(at, trigger) {
                    let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1);
                    at = bytes.line_end(at);
                    self.find_in(&text[start..at], start, hits);
                }
                at += 1;
            }
        }
    }

    /// Text that every match starts with. Searching for it is far quicker than running the pattern.
    fn literal_start(&self) -> &str {
        let pattern = self.pattern.as_str();
        let pattern = pattern.strip_prefix("\\b").unwrap_or(pattern);
        let end = pattern.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count();
        // A quantifier makes the last character optional.
        let is_certain = !b"?*{".contains(&pattern.as_bytes().at(end));
        if pattern.contains('|') { "" } else { &pattern[..end.saturating_sub(usize::from(!is_certain))] }
    }

    fn find_in<'r>(&'r self, text: &str, base: usize, hits: &mut Vec<Hit<'r>>) {
        for found in self.pattern.captures_iter(text) {
            if let Some(secret) = found.name(SECRET_GROUP).or(found.get(0)) {
                hits.push(Hit::new(base + secret.start()..base + secret.end(), &self.id, Source::User));
            }
        }
    }
}
