//! What an editing tool does to a file, worked out without running it: for the guard before, and the journal after.

use super::patch::{self, Hunk};
use crate::json::Node;

/// A longer list of replacements is replayed in part, since each takes a pass over the file.
const MAX_REPLACEMENTS: usize = 256;

/// What a call is to do to a file.
#[derive(Clone)]
#[non_exhaustive]
pub enum FileEdit {
    /// The file becomes this text.
    Write(String),
    /// These are made one after the other.
    Replace(Vec<Replacement>),
    /// These are made in their order in the file.
    Patch(Vec<Hunk>),
    /// A cell of a Jupyter notebook gets a new source. One with neither an id nor an index is a new cell.
    Cell {
        /// The cell's id.
        id: Option<String>,
        /// Its place from 0, for when no cell has that id.
        index: Option<usize>,
        /// Its new source.
        source: String,
    },
}

/// One text of a file, replaced by another.
#[derive(Clone)]
pub struct Replacement {
    /// What is looked for.
    pub old: String,
    /// What takes its place.
    pub new: String,
    /// Whether that happens wherever it stands, or only in the first place.
    pub everywhere: bool,
}

/// A file, or a notebook's cell, as it is and as an edit leaves it.
pub(crate) struct Change {
    pub before: String,
    pub after: String,
    /// Whether all of the edit was replayed. If not, the texts of what was not found stand at the end of both.
    pub is_exact: bool,
}

impl FileEdit {
    /// What the edit makes of `file`, which is empty if it is new or out of reach. It never grows past `max_bytes`.
    pub(crate) fn replay(&self, file: String, max_bytes: usize) -> Change {
        match self {
            Self::Write(text) => Change { before: file, after: text.clone(), is_exact: true },
            Self::Replace(replacements) => {
                let (file, is_exact) = (unix_lines(file), replacements.len() <= MAX_REPLACEMENTS);
                let mut change = Change { before: file.clone(), after: file, is_exact };
                replacements.iter().take(MAX_REPLACEMENTS).for_each(|each| change.replace(each, max_bytes));
                change
            }
            Self::Patch(hunks) => match patch::applied(&file, hunks) {
                Some(after) => Change { before: unix_lines(file), after, is_exact: true },
                None => {
                    let with = |part: fn(&Hunk) -> &str| file.clone() + &hunks.iter().map(part).collect::<String>();
                    Change { before: with(|hunk| &hunk.old), after: with(|hunk| &hunk.new), is_exact: false }
                }
            },
            Self::Cell { id, index, source } => {
                let before = cell_source(&file, id.as_deref(), *index).unwrap_or_default();
                Change { before, after: source.clone(), is_exact: true }
            }
        }
    }

    /// All that the model wrote for it.
    pub(crate) fn texts(&self) -> Vec<&str> {
        match self {
            Self::Replace(replacements) => replacements.iter().flat_map(|each| [&*each.old, &each.new]).collect(),
            Self::Patch(hunks) => hunks.iter().flat_map(|hunk| [&*hunk.old, &hunk.new]).collect(),
            _ => self.new_texts(),
        }
    }

    /// The texts that the edit puts into the file.
    pub(crate) fn new_texts(&self) -> Vec<&str> {
        match self {
            Self::Write(text) | Self::Cell { source: text, .. } => vec![text],
            Self::Replace(replacements) => replacements.iter().map(|replacement| &*replacement.new).collect(),
            Self::Patch(hunks) => hunks.iter().map(|hunk| &*hunk.new).collect(),
        }
    }
}

impl Change {
    fn replace(&mut self, replacement: &Replacement, max_bytes: usize) {
        let (old, new) = (unix_lines(replacement.old.clone()), unix_lines(replacement.new.clone()));
        let places = self.after.matches(&old).take(if replacement.everywhere { usize::MAX } else { 1 }).count();
        let size = places.saturating_mul(new.len()).saturating_add(self.after.len());
        // Replacing nothing is how an edit makes a new file.
        if places > 0 && (!old.is_empty() || self.after.is_empty()) && size <= max_bytes {
            self.after = self.after.replacen(&old, &new, places);
            return;
        }
        // The file is out of reach, or the agent matches more loosely: the two texts have to speak for it.
        self.is_exact = false;
        for (text, part) in [(&mut self.before, old), (&mut self.after, new)] {
            text.extend([if text.is_empty() { "" } else { "\n" }, &part]);
        }
    }
}

fn cell_source(notebook: &str, id: Option<&str>, index: Option<usize>) -> Option<String> {
    let cells = Node::parse(notebook).ok()?.get("cells")?.items()?;
    let by_id = id.and_then(|id| cells.iter().find(|cell| cell.get("id").and_then(Node::text).as_deref() == Some(id)));
    let source = by_id.or_else(|| cells.get(index?))?.get("source")?;
    source.text().or_else(|| source.items()?.into_iter().map(Node::text).collect())
}

/// Agents show a file, and match an edit against it, without its carriage returns.
pub(crate) fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n") } else { text }
}
