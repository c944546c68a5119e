//! Enrichment, and the snapshot and text that both come from it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::redact::Redactor;

/// Keys for the model start with this, and lose it in the snapshot.
const SHOWN_PREFIX: &str = "session_";

/// Keys for the host start with this, and are not in the snapshot.
const HIDDEN_PREFIX: &str = "engine_";

/// A context: free-form JSON under keys such as `session_workspace`.
pub type Context = Map<String, Value>;

/// What is true at this moment, gathered anew for each view. The host leaves out a source that failed.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Enrichment {
    /// Every key of each is merged in, in order.
    pub contributions: Vec<Context>,
    /// Merged in as `session_env`.
    pub env: Option<Value>,
    /// Merged in as `session_resources`.
    pub resources: Option<Value>,
    /// Merged in as `session_routing`.
    pub routing: Option<Value>,
}

/// An enriched, masked and stamped context.
#[derive(Debug, Clone, PartialEq)]
pub struct View(Context);

impl Enrichment {
    pub(super) fn merge_into(&self, context: &mut Context) {
        for (key, value) in self.contributions.iter().flatten() {
            merge(context, key, value);
        }
        let live =
            [("session_env", &self.env), ("session_resources", &self.resources), ("session_routing", &self.routing)];
        for (key, value) in live {
            value.iter().for_each(|value| merge(context, key, value));
        }
    }
}

impl View {
    pub(super) fn new(context: Context) -> Self {
        Self(context)
    }

    /// The context with its keys as they are, for a renderer of the host's own.
    pub fn context(&self) -> &Context {
        &self.0
    }

    /// What the model is shown, as data: no `session_` prefix, nothing of `engine_*`, and keys in sorted order.
    pub fn snapshot(&self) -> Value {
        let mut shown = Context::new();
        // The prefixed keys go last, so that a bare `turn` cannot pass for the cursor's.
        let bare = self.0.iter().filter(|(key, _)| !key.starts_with(SHOWN_PREFIX) && !key.starts_with(HIDDEN_PREFIX));
        bare.for_each(|(key, value)| merge(&mut shown, key, value));
        for (key, value) in &self.0 {
            key.strip_prefix(SHOWN_PREFIX).into_iter().for_each(|key| merge(&mut shown, key, value));
        }
        sorted(shown.into())
    }

    /// Exactly the snapshot, as JSON between `<context>` and `</context>`.
    pub fn render_block(&self) -> String {
        render_block(&self.snapshot())
    }
}

/// In JSON a `<` can only be inside a string, where its escape means the same and closes no tag.
pub(crate) fn render_block(snapshot: &Value) -> String {
    let json = serde_json::to_string(snapshot).unwrap_or_default();
    format!("<context>\n{}\n</context>", json.replace('<', "\\u003c"))
}

/// Masks `context`. Its own `session_id` names a conversation, not a login, so that key alone makes no secret.
pub(super) fn redacted(redactor: &Redactor, context: &Context) -> Context {
    let Value::Object(mut masked) = redactor.value(&context.clone().into()) else { return Context::new() };
    if let Some(id) = context.get("session_id") {
        masked.insert("session_id".into(), redactor.value(id));
    }
    masked
}

/// Objects merge key by key; anything else replaces what was there.
fn merge(into: &mut Context, key: &str, value: &Value) {
    if let (Some(Value::Object(old)), Value::Object(new)) = (into.get_mut(key), value) {
        new.iter().for_each(|(key, value)| merge(old, key, value));
    } else {
        into.insert(key.into(), value.clone());
    }
}

fn sorted(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(sorted).collect(),
        Value::Object(members) => {
            let mut by_key = BTreeMap::new();
            for (key, value) in members {
                by_key.insert(key, sorted(value));
            }
            Value::Object(by_key.into_iter().collect())
        }
        scalar => scalar,
    }
}
