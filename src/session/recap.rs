//! What a session's context says of the work so far: the originals that can be fetched, and the files changed.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Context;
use super::memory::push_recent;
use crate::alias::Alias;
use crate::compress::DEFAULT_FETCH_HINT;
use crate::text::bounded_text;

/// How many originals a session can list.
const ORIGINALS: usize = 64;

/// These bounds keep the block under 10,000 characters.
const ORIGINALS_IN_CONTEXT: usize = 32;
const CHANGED_FILES: usize = 16;
const NAME_BYTES: usize = 96;

/// Its texts are already masked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recap {
    pub root: Option<String>,
    /// Each alias with its scope and what made it, oldest first.
    originals: Vec<(Alias, String)>,
    changed_files: Vec<String>,
    /// How an original is fetched, as the footers said.
    fetch_hint: Option<String>,
}

impl Recap {
    pub fn stored(&mut self, alias: Alias, source: &str, fetch_hint: &str) {
        self.forget(alias);
        self.fetch_with(fetch_hint);
        push_recent(&mut self.originals, (alias, bounded_text(source.trim_end(), NAME_BYTES).into_owned()), ORIGINALS);
    }

    pub fn changed(&mut self, path: &str) {
        let path = bounded_text(path, NAME_BYTES).into_owned();
        self.changed_files.retain(|known| *known != path);
        push_recent(&mut self.changed_files, path, CHANGED_FILES);
    }

    pub fn aliases(&self) -> Vec<Alias> {
        self.originals.iter().map(|(alias, _)| *alias).collect()
    }

    /// Forgets the originals that no context has room for.
    pub fn keep_latest(&mut self) {
        self.originals.drain(..self.originals.len().saturating_sub(ORIGINALS_IN_CONTEXT));
    }

    /// The originals for a reader who has lost a footer.
    pub fn list(&self) -> String {
        if self.originals.is_empty() {
            return "Nothing has been left out in this session.\n".into();
        }
        let mut list =
            String::from("This session's originals, the latest first: the id, and the call that it is of.\n");
        for (alias, from) in self.originals.iter().rev() {
            list.extend([&alias.to_string(), " ", &from.replace(char::is_control, " "), "\n"]);
        }
        list
    }

    pub fn forget(&mut self, alias: Alias) {
        self.originals.retain(|(known, _)| *known != alias);
    }

    pub fn fetch_with(&mut self, hint: &str) {
        self.fetch_hint = Some(hint.into());
    }

    pub fn contribution(&self) -> Context {
        let (mut contribution, mut workspace) = (Context::new(), Context::new());
        if let Some(root) = &self.root {
            workspace.insert("root".into(), root.as_str().into());
        }
        if !self.changed_files.is_empty() {
            workspace.insert("changed_files".into(), self.changed_files.clone().into());
        }
        if !workspace.is_empty() {
            contribution.insert("session_workspace".into(), workspace.into());
        }
        if !self.originals.is_empty() {
            let listed = self.originals.iter().skip(self.originals.len().saturating_sub(ORIGINALS_IN_CONTEXT));
            let listed = listed.map(|(alias, from)| pair(("alias", (*alias).into()), ("from", from.as_str().into())));
            let hint = self.fetch_hint.as_deref().unwrap_or(DEFAULT_FETCH_HINT).replace("{alias}", "ALIAS");
            let originals = pair(("fetch_with", hint.into()), ("stored", listed.collect()));
            contribution.insert("session_originals".into(), originals);
        }
        contribution
    }
}

fn pair(one: (&str, Value), other: (&str, Value)) -> Value {
    Value::Object([one, other].into_iter().map(|(key, value)| (key.into(), value)).collect())
}
