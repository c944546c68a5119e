//! What a model has before it. A session has one context window for its main agent, and one for each subagent.

use serde::{Deserialize, Serialize};

use super::memory::{Mentions, push_recent, short_digest};
use super::repeats::{Outputs, Started};

/// More agents than work at once. One that is forgotten starts empty again, which only costs it a saving.
const WINDOWS: usize = 16;

/// A session's windows, the one that was used last at the end.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Windows {
    /// Whether we hear when a window is emptied: the agent says so, and its hook for that reaches us.
    pub(super) are_followed: bool,
    /// Whether the session is an agent's, whose windows its host does not choose.
    pub has_hook: bool,
    pub(super) open: Vec<Window>,
    pub(super) started: Vec<Started>,
}

/// What one agent has been told since it started, or since its history was last compacted or cleared.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Window {
    /// A digest of the subagent's id. The main agent has none.
    agent: Option<String>,
    pub mentions: Mentions,
    pub(super) outputs: Outputs,
}

impl Windows {
    /// The window of the subagent with this id, or else the main agent's.
    pub fn of(&mut self, subagent: Option<&str>) -> &mut Window {
        self.of_digest(subagent.map(short_digest))
    }

    pub(super) fn of_digest(&mut self, agent: Option<String>) -> &mut Window {
        let known = self.open.iter().position(|window| window.agent == agent).map(|at| self.open.remove(at));
        push_recent(&mut self.open, known.unwrap_or(Window { agent, ..Window::default() }), WINDOWS);
        let last = self.open.len() - 1;
        &mut self.open[last]
    }

    /// Empties every window: a client does not always say whose history it has compacted.
    pub fn start_anew(&mut self, are_followed: bool) {
        (self.are_followed, self.open) = (are_followed, Vec::new());
    }
}

#[test]
fn a_subagent_starts_empty_and_a_compaction_empties_all() {
    let mut windows = Windows::default();
    let tell =
        |windows: &mut Windows| [None, Some("a"), Some("b")].map(|agent| windows.of(agent).mentions.is_first("x"));
    assert_eq!(tell(&mut windows), [true; 3]);
    assert_eq!(tell(&mut windows), [false; 3]);
    windows.start_anew(true);
    assert_eq!(tell(&mut windows), [true; 3]);
}
