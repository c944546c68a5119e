//! The `<context>` blocks that a session's model was given.

use serde::Serialize;
use serde_json::Value;

use crate::activity::Diff;
use crate::alias::Alias;
use crate::journal::Timeline;
use crate::redact::Redactor;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ContextView"))]
pub(crate) struct Context {
    pub at: u64,
    /// The place that the session had come to, as `tN/iM/fK`.
    pub scope: Option<String>,
    /// As it was sent.
    pub block: String,
    /// The same with its JSON indented.
    pub indented: String,
    /// How that differs from the block before.
    pub change: Diff,
    /// The originals that it lists.
    pub aliases: Vec<Alias>,
}

/// In the order in which they were sent.
pub(crate) fn contexts(timeline: &Timeline, session: &str) -> Vec<Context> {
    let mut all: Vec<Context> = Vec::new();
    for sent in timeline.sessions().iter().filter(|it| it.id == session).flat_map(|it| &it.contexts) {
        let Some(block) = sent.block.clone() else { continue };
        let snapshot: Option<Value> = block.lines().nth(1).and_then(|json| serde_json::from_str(json).ok());
        let indented = snapshot.as_ref().map_or(block.clone(), |json| format!("<context>\n{json:#}\n</context>"));
        let stored = snapshot.iter().filter_map(|json| json["originals"]["stored"].as_array()).flatten();
        let aliases = stored.filter_map(|original| original["alias"].as_u64()).collect();
        let before = all.last().map_or("", |before| &before.indented);
        let change = Diff::between(&Redactor::disabled(), "context".into(), before, &indented);
        all.push(Context { at: sent.at, scope: sent.scope.clone(), block, indented, change, aliases });
    }
    all
}
