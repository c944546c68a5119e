//! Text that a client sends to its model by itself, and not as a result that a hook can replace.

use std::ops::RangeInclusive;

use super::{Call, Event};

/// Which of those texts a client has, and where they can be found.
pub trait SideDoors: Sync {
    /// The files that the client will attach to the prompt in `event`.
    fn mentions(&self, event: &Event) -> Vec<Mention>;

    /// What one line of a transcript has attached to the conversation.
    fn attached(&self, row: &str) -> Option<Attached>;

    /// The transcript of a subagent, given the main agent's.
    fn subagent_transcript(&self, main: &str, subagent: &str) -> String;

    /// How many UTF-16 units of a file the client reads without sending them to the provider to count their tokens.
    fn uncounted_chars(&self) -> usize;

    /// The lines that a call to read a file asks for, from 1, unless that file is not read by lines.
    fn lines_read(&self, call: &Call) -> Option<RangeInclusive<usize>>;

    /// The arguments with which that call reads only `count` lines, as JSON text.
    fn read_fewer(&self, call: &Call, count: usize) -> Option<String>;
}

/// How much of that text a part of toolweir inside the client can replace.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// None of it: no such part is running.
    #[default]
    Nothing,
    /// The errors of failing calls.
    Failures,
    /// Those, and what the client attaches to the conversation, such as a file.
    Attachments,
}

/// A file that a prompt names, and that the client will attach to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// As the prompt has it.
    pub written: String,
    /// Where the file is, which may be relative to the working directory.
    pub path: String,
    /// The lines that are attached, from 1.
    pub lines: RangeInclusive<usize>,
}

/// A text that the client has attached to the conversation.
#[derive(Clone)]
pub struct Attached {
    /// The file that it is from.
    pub path: Option<String>,
    /// What it says, without line numbers.
    pub text: String,
}
