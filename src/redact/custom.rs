//! What the user adds to the built-in rules: known values, formats of their own, and exceptions.

use std::sync::Arc;

use regex_lite::{Regex, RegexBuilder};

use super::bytes::{Bytes, is_name};
use super::hit::{Form, Hit, Source};
use super::known::Known;
use super::lens::Lens;
use super::mask::MAX_RULE_ID_BYTES;
use super::reason::{Doubt, Verdict};
use super::{RedactOptions, UserRule};
use crate::Error;
use crate::sort::sort_by;

/// Matching takes time in proportion to the compiled pattern, and a project's settings can add patterns.
const MAX_COMPILED_BYTES: usize = 256 << 10;
/// A search reads on past a match, in case a longer one wins: for `a.*z|a`, to the end of the line each time. So that
/// many matches do not take quadratic time, what a rule reads ahead is bounded by a multiple of the text.
const READ_AHEAD_PER_BYTE: usize = 8;
/// How far past a match it still reads once that is spent.
const MIN_READ_AHEAD_BYTES: usize = 64;
/// The group of a pattern that is masked, when not the whole match.
const SECRET_GROUP: &str = "secret";

#[derive(Default, Clone)]
pub(super) struct Custom {
    pub known: Arc<Known>,
    rules: Arc<Vec<Rule>>,
    allow: Arc<Vec<(String, Regex)>>,
    pub lens: Option<Arc<Lens>>,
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
            let as_written = compile(&name, &mut RegexBuilder::new(entry))?;
            // Unless the entry says where it is anchored, it has to match all of a secret.
            let is_anchored = entry.starts_with('^') || entry.ends_with('$');
            Ok((
                entry.clone(),
                if is_anchored {
                    as_written
                } else {
                    compile(&name, &mut RegexBuilder::new(&format!("^(?:{entry})$")))?
                },
            ))
        });
        let (known, allow) = (Known::new(&options.secrets), allow.collect::<Result<_, Error>>()?);
        Ok(Self { known: Arc::new(known), rules: Arc::new(rules), allow: Arc::new(allow), lens: None })
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && self.rules.is_empty()
    }

    pub fn find<'r>(&'r self, text: &str, hits: &mut Vec<Hit<'r>>) {
        self.known.find(text.as_bytes(), hits);
        self.lens.iter().for_each(|lens| lens.find(text, hits));
        self.rules.iter().for_each(|rule| rule.find(text, hits));
    }

    pub fn allows(&self, secret: &str) -> bool {
        self.allow.iter().any(|(entry, pattern)| entry == secret || pattern.is_match(secret))
    }

    /// Leaves the hits that are allowed, and those that other rules found inside them.
    pub fn leave_allowed(&self, text: &str, hits: &mut Vec<Hit>) {
        if self.allow.is_empty() {
            return;
        }
        sort_by(hits, |hit| (hit.range.start, usize::MAX - hit.range.end));
        let mut allowed_to = 0;
        for hit in hits.iter_mut().filter(|hit| hit.is_secret()) {
            if text.get(hit.range.clone()).is_some_and(|secret| self.allows(secret)) {
                allowed_to = allowed_to.max(hit.range.end);
            }
            if hit.range.end <= allowed_to {
                (hit.form, hit.verdict, hit.ground) = (Form::Left, Verdict::Leave(Doubt::Allowed), None);
            }
        }
    }
}

fn compile(name: &str, pattern: &mut RegexBuilder) -> Result<Regex, Error> {
    let compiled = pattern.size_limit(MAX_COMPILED_BYTES).build();
    compiled.map_err(|problem| Error::option(name, format!("not a usable regular expression: {problem}")))
}

impl Rule {
    fn new(index: usize, rule: &UserRule) -> Result<Self, Error> {
        let name = |field: &str| format!("rules[{index}].{field}");
        if !(1..=MAX_RULE_ID_BYTES).contains(&rule.id.len()) || !rule.id.bytes().all(is_name) {
            let problem = format!("must be 1 to {MAX_RULE_ID_BYTES} letters, digits, dots, dashes or underscores");
            return Err(Error::option(name("id"), problem));
        }
        let pattern = compile(&name("pattern"), RegexBuilder::new(&rule.pattern).multi_line(true).crlf(true))?;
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
        let (mut at, mut allowance, mut groups) =
            (0, READ_AHEAD_PER_BYTE * text.len(), self.pattern.capture_locations());
        let group = self.pattern.capture_names().position(|name| name == Some(SECRET_GROUP));
        while let Some(first_end) = self.pattern.shortest_match_at(text, at) {
            // Each match earns the allowance for the text up to it, so sparse matches are always read generously.
            allowance += READ_AHEAD_PER_BYTE * (first_end - at);
            let mut ahead = (allowance / 2).max(MIN_READ_AHEAD_BYTES);
            // A match that reaches the end of what was read may go on, or may have taken it for the line's end.
            let whole = loop {
                let end = text.ceil_char_boundary(first_end + ahead);
                allowance = allowance.saturating_sub(end - first_end);
                let Some(found) = self.pattern.captures_read_at(&mut groups, &text[..end], at) else { return };
                if found.end() < end || end == text.len() {
                    break found.range();
                }
                ahead *= 2;
            };
            let (start, end) = group.and_then(|group| groups.get(group)).unwrap_or((whole.start, whole.end));
            hits.push(Hit::new(base + start..base + end, &self.id, Source::User));
            if whole.end == text.len() {
                return;
            }
            at = text.ceil_char_boundary(whole.end + usize::from(whole.is_empty()));
        }
    }
}
