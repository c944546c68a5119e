//! Turns a caller's texts and values into short, masked text, at a cost that does not grow with their size.

use serde_json::{Map, Value};

use crate::limits::{MAX_DETAIL_BYTES, MAX_SUMMARY_BYTES, MAX_SUMMARY_NODES};
use crate::redact::Redactor;
use crate::text::bounded_text;

/// Stands for what was not visited.
const MORE: &str = "…";

/// Masks first and cuts second, so that a secret across the cut leaves no prefix behind.
pub(super) struct Summarizer<'a> {
    pub redactor: &'a Redactor,
    root: &'a str,
}

/// What is left to spend on one value.
struct Budget {
    nodes: usize,
    bytes: usize,
}

impl<'a> Summarizer<'a> {
    pub fn new(redactor: &'a Redactor, workspace_root: Option<&'a str>) -> Self {
        Self { redactor, root: workspace_root.unwrap_or_default().trim_end_matches(['/', '\\']) }
    }

    /// A name, label or path.
    pub fn line(&self, text: &str) -> String {
        self.text(text, MAX_SUMMARY_BYTES)
    }

    pub fn optional(&self, text: &Option<String>) -> Option<String> {
        text.as_deref().map(|text| self.line(text))
    }

    /// A value's summary and, if that had to be cut, its detail. A string stands for itself; all else is JSON.
    pub fn describe(&self, value: Option<&Value>) -> (Option<String>, Option<String>) {
        let text = match value {
            None => return (None, None),
            Some(Value::String(text)) => self.text(text, MAX_DETAIL_BYTES),
            Some(value) => {
                let visited = self.visit(value, &mut Budget { nodes: MAX_SUMMARY_NODES, bytes: MAX_DETAIL_BYTES });
                let json = serde_json::to_string(&visited).unwrap_or_default();
                bounded_text(&self.redactor.json(&json).text, MAX_DETAIL_BYTES).into_owned()
            }
        };
        if text.len() <= MAX_SUMMARY_BYTES {
            return (Some(text), None);
        }
        (Some(bounded_text(&text, MAX_SUMMARY_BYTES).into_owned()), Some(text))
    }

    fn text(&self, text: &str, limit: usize) -> String {
        self.relative(self.redactor.bounded(text, limit))
    }

    /// Copies the part of `value` that the budget pays for. Whatever is whole is masked later, with its key in sight.
    fn visit(&self, value: &Value, budget: &mut Budget) -> Value {
        budget.nodes = budget.nodes.saturating_sub(1);
        match value {
            Value::String(text) => self.leaf(text, budget).into(),
            Value::Array(items) => {
                let mut visited = Vec::new();
                for item in items {
                    if budget.is_spent() {
                        visited.push(MORE.into());
                        break;
                    }
                    visited.push(self.visit(item, budget));
                }
                visited.into()
            }
            Value::Object(members) => {
                let mut visited = Map::new();
                for (key, member) in members {
                    // A key that was cut may have lost the word that marks its value as a credential.
                    if budget.is_spent() || key.len() > MAX_SUMMARY_BYTES {
                        visited.insert(MORE.into(), MORE.into());
                        break;
                    }
                    visited.insert(self.leaf(key, budget), self.visit(member, budget));
                }
                visited.into()
            }
            scalar => scalar.clone(),
        }
    }

    fn leaf(&self, text: &str, budget: &mut Budget) -> String {
        budget.bytes = budget.bytes.saturating_sub(text.len());
        let is_whole = text.len() <= MAX_DETAIL_BYTES && (self.root.is_empty() || !text.contains(self.root));
        if is_whole { text.into() } else { self.text(text, MAX_DETAIL_BYTES) }
    }

    /// Takes the workspace's root off each path that starts with it.
    fn relative(&self, text: String) -> String {
        if self.root.is_empty() {
            return text;
        }
        let in_path = |c: char| c.is_alphanumeric() || "/\\._-~".contains(c);
        let (mut shorter, mut done) = (String::new(), 0);
        for (at, root) in text.match_indices(self.root) {
            let below = text[at + root.len()..].strip_prefix(['/', '\\']).filter(|below| below.starts_with(in_path));
            if let Some(below) = below.filter(|_| at >= done && !text[..at].ends_with(in_path)) {
                shorter.push_str(&text[done..at]);
                done = text.len() - below.len();
            }
        }
        if done == 0 { text } else { shorter + &text[done..] }
    }
}

impl Budget {
    fn is_spent(&self) -> bool {
        self.nodes == 0 || self.bytes == 0
    }
}
