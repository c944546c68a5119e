//! What a session's context says of the work so far: the originals that can be fetched, and the files changed.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::alias::Alias;
use crate::session::{Context, Enrichment};
use crate::text::bounded_text;

/// These bounds keep the block under the 10,000 characters that Claude Code takes as added context.
const ORIGINALS: usize = 32;
const CHANGED_FILES: usize = 16;
const NAME_BYTES: usize = 96;

/// Its texts are already masked.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Recap {
    pub root: Option<String>,
    /// Each alias with its scope and what made it, oldest first.
    originals: Vec<(Alias, String)>,
    changed_files: Vec<String>,
}

impl Recap {
    pub fn stored(&mut self, alias: Alias, source: &str) {
        self.originals.retain(|(known, _)| *known != alias);
        push_recent(&mut self.originals, (alias, bounded_text(source, NAME_BYTES).into_owned()), ORIGINALS);
    }

    pub fn changed(&mut self, path: &str) {
        let path = bounded_text(path, NAME_BYTES).into_owned();
        self.changed_files.retain(|known| *known != path);
        push_recent(&mut self.changed_files, path, CHANGED_FILES);
    }

    pub fn aliases(&self) -> Vec<Alias> {
        self.originals.iter().map(|(alias, _)| *alias).collect()
    }

    pub fn enrichment(&self, fetch_hint: &str, gone: &[Alias]) -> Enrichment {
        let mut workspace = Context::new();
        if let Some(root) = &self.root {
            workspace.insert("root".into(), root.as_str().into());
        }
        if !self.changed_files.is_empty() {
            workspace.insert("changed_files".into(), self.changed_files.clone().into());
        }
        let mut contribution = Context::new();
        contribution.insert("session_workspace".into(), workspace.into());
        let listed = self.originals.iter().filter(|(alias, _)| !gone.contains(alias));
        let listed: Vec<Value> =
            listed.map(|(alias, from)| pair(("alias", (*alias).into()), ("from", from.as_str().into()))).collect();
        if !listed.is_empty() {
            let originals =
                pair(("fetch_with", fetch_hint.replace("{alias}", "ALIAS").into()), ("stored", listed.into()));
            contribution.insert("session_originals".into(), originals);
        }
        Enrichment { contributions: vec![contribution], ..Enrichment::default() }
    }
}

fn pair(one: (&str, Value), other: (&str, Value)) -> Value {
    Value::Object([one, other].into_iter().map(|(key, value)| (key.into(), value)).collect())
}

/// Appends `item`, and forgets the oldest past `limit`.
pub(super) fn push_recent<T>(items: &mut Vec<T>, item: T, limit: usize) {
    if items.len() >= limit {
        items.remove(0);
    }
    items.push(item);
}
