//! Text that a client sends to its model by itself, and not as a result that a hook can replace.

use std::ops::RangeInclusive;

/// How much of that a part of toolweir inside the client can replace.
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
