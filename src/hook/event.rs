//! A hook event, read leniently: a field of the wrong type counts as missing.

use std::fmt;
use std::ops::Range;

use crate::json::Node;

/// One event as the agent sent it. It is **not** redacted.
#[derive(Clone)]
pub struct HookEvent {
    json: String,
    fields: Vec<(String, Range<usize>)>,
}

impl HookEvent {
    /// Reads an event. `None` means that `json` is not a JSON object.
    pub fn parse(json: String) -> Option<Self> {
        let members = Node(json.trim_start_matches('\u{feff}')).members()?;
        let fields = members.0.into_iter().map(|(key, node)| (key, node.range_in(&json))).collect();
        Some(Self { json, fields })
    }

    /// The `hook_event_name`. Producers that send only results leave it out.
    pub fn name(&self) -> String {
        self.text("hook_event_name").filter(|name| !name.is_empty()).unwrap_or_else(|| "PostToolUse".into())
    }

    /// A top-level string, such as `session_id` or `tool_name`.
    pub fn text(&self, key: &str) -> Option<String> {
        self.node(key)?.text()
    }

    /// A string in `tool_input`, such as `command`.
    pub fn input_text(&self, key: &str) -> Option<String> {
        self.node("tool_input")?.get(key)?.text()
    }

    /// A top-level value as JSON text, unless it is `null`.
    pub fn json(&self, key: &str) -> Option<&str> {
        let (_, range) = self.fields.iter().rev().find(|(name, _)| name == key)?;
        Some(&self.json[range.clone()]).filter(|json| *json != "null")
    }

    pub(crate) fn node(&self, key: &str) -> Option<Node<'_>> {
        self.json(key).map(Node)
    }

    /// What the tool returned: `tool_response`, unless it is missing or empty, else the older `tool_output`.
    pub(crate) fn response(&self) -> Option<Node<'_>> {
        self.responses().next()
    }

    /// Both of those, since an event does not say which of them its producer shows to the model.
    pub(crate) fn responses(&self) -> impl Iterator<Item = Node<'_>> {
        let response = self.node("tool_response").filter(|node| !matches!(node.0, "\"\"" | "{}" | "[]"));
        response.into_iter().chain(self.node("tool_output"))
    }
}

impl fmt::Debug for HookEvent {
    /// Shows no content, which may hold a secret.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("HookEvent").field("name", &self.name()).finish_non_exhaustive()
    }
}
