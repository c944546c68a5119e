//! What happens in an agent, whichever it is. Nothing here is redacted.

use std::fmt;

use super::{Extraction, FileEdit, Reach};
use crate::activity::Outcome;

/// One thing that happened in an agent.
#[derive(Clone, Default)]
pub struct Event {
    /// The agent's id for the conversation.
    pub session: Option<String>,
    /// The agent's id for the user's prompt that is being worked on.
    pub turn: Option<String>,
    /// The subagent in which it happened, unless that was the main agent.
    pub subagent: Option<Subagent>,
    /// The working directory.
    pub cwd: Option<String>,
    /// The file in which the client keeps the conversation.
    pub transcript: Option<String>,
    /// When it happened, in RFC 3339, if the agent says.
    pub time: Option<String>,
    /// What happened.
    pub kind: EventKind,
}

/// An agent that another has started, with a context of its own.
#[derive(Clone)]
pub struct Subagent {
    /// Its id.
    pub id: String,
    /// What it was started as, such as `general-purpose`.
    pub kind: Option<String>,
}

/// What happened.
#[derive(Clone, Default)]
#[non_exhaustive]
pub enum EventKind {
    /// A session begins, resumes, or goes on after its history was compacted or cleared.
    SessionStart,
    /// A history is being compacted or taken back, and no reply can add to what follows.
    Compaction,
    /// A prompt goes to the model.
    Prompt {
        /// What it says.
        text: Option<String>,
        /// Whether the client wrote it, to report a background task's end.
        is_notification: bool,
    },
    /// A tool is about to run.
    CallStart(Box<Call>),
    /// A tool has run, and the model has yet to see its result.
    CallEnd(Box<Call>, CallResult),
    /// The client is about to send a text that no [`EventKind::CallEnd`] can replace: an error, or an attachment. It is
    /// masked as the result of this call would be.
    Passage(Box<Call>, CallResult),
    /// From now on, so much comes as [`EventKind::Passage`].
    Reach(Reach),
    /// The client is about to read a file that a prompt names, as this call would.
    Reading(Box<Call>),
    /// Unless this is denied, the client will watch a file that the model has edited, and attach its changes unmasked.
    Watch {
        /// The file.
        path: String,
    },
    /// The client has read a [`Parcel`](super::Parcel), or has tried to.
    Collected {
        /// Its file.
        path: String,
        /// Whether the model gets it.
        has_arrived: bool,
    },
    /// All the calls that the model made at once have ended.
    BatchEnd,
    /// The event's subagent begins.
    SubagentStart,
    /// The event's subagent has ended.
    SubagentEnd,
    /// The model has answered the prompt, or failed to.
    TurnEnd {
        /// Its last message.
        answer: Option<String>,
    },
    /// The session is over.
    SessionEnd,
    /// Nothing that concerns toolweir.
    #[default]
    Other,
}

/// What the model asked of a tool.
#[derive(Clone, Default)]
pub struct Call {
    /// The agent's id, which pairs a start with its end.
    pub id: Option<String>,
    /// When the tool began, in epoch milliseconds, if the agent says. It tells apart calls whose model repeats an id.
    pub started_at: Option<u64>,
    /// The agent's name for the tool. It is only shown, and matched against the user's exemptions.
    pub name: Option<String>,
    /// What kind of tool it is.
    pub tool: Tool,
    /// The arguments as JSON text, without an edit's texts.
    pub arguments: Option<String>,
    /// The arguments of an editing tool, whole.
    pub edit_arguments: Option<String>,
    /// The command line among them.
    pub command: Option<String>,
    /// The file or folder among them.
    pub path: Option<String>,
    /// The argument that says what the call is about, such as a command, a pattern or a path.
    pub label: Option<String>,
    /// What the call is for, in the model's words.
    pub purpose: Option<String>,
    /// What an editing tool is to do to the file at `path`.
    pub edit: Option<FileEdit>,
    /// What it is to do to further files, each with its path.
    pub other_edits: Vec<(String, FileEdit)>,
    /// Whether the command goes on after the call has ended, and its output is read as it comes.
    pub in_background: bool,
}

/// A kind of tool.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tool {
    /// Runs a command line in a shell.
    Command,
    /// Shows a file.
    Read,
    /// Searches files or the web, or fetches a page.
    Search,
    /// Lists files.
    List,
    /// Changes a file.
    Edit,
    /// Runs a subagent.
    Subagent {
        /// What it is started as. Empty if the call does not say.
        kind: String,
    },
    /// A tool of an MCP server.
    Mcp {
        /// The server's name.
        server: String,
        /// The server's own name for the tool.
        tool: String,
    },
    /// Any other.
    #[default]
    Other,
}

/// What came of a call.
#[derive(Clone)]
pub struct CallResult {
    /// How it ended.
    pub outcome: Outcome,
    /// Whether the agent has said so. If not, it is taken to have succeeded.
    pub has_known_outcome: bool,
    /// A command's exit code, if the agent tells it.
    pub exit_code: Option<i32>,
    /// How long the tool ran, without the wait for the user's approval.
    pub duration_ms: Option<u64>,
    /// What the model is to get. Several are forms of one result, of which the event does not say which is shown.
    pub outputs: Vec<Output>,
    /// Whether the client lets a reply replace that.
    pub is_replaceable: bool,
    /// Whether the command or subagent has only been started, or was moved to the background after a timeout.
    pub is_still_running: bool,
    /// The id of the subagent that the call ran.
    pub subagent: Option<String>,
    /// The file as it was before an edit.
    pub file_before: Option<String>,
}

/// A result as the agent holds it.
#[derive(Clone)]
pub struct Output {
    /// Its JSON, and the texts in that. One of unknown shape has no texts.
    pub content: Extraction,
    /// What those texts are.
    pub form: Form,
}

/// What the texts of an [`Output`] are.
#[derive(Clone)]
#[non_exhaustive]
pub enum Form {
    /// Whatever the tool printed.
    Plain,
    /// A file, whose lines must keep their numbers.
    File,
    /// Structured values, written as JSON.
    Structured,
    /// Only the start of a long output, which the client has saved to a file.
    Start {
        /// That file, if it is one that toolweir may read.
        whole: Option<String>,
        /// The result as it has to look for the client to show a replacement whole.
        inline: Extraction,
    },
    /// All that the client will send of a long output, which it has saved to a file.
    Cut {
        /// That file.
        whole: String,
        /// A text that it holds, unless it is still being written.
        holds: String,
        /// The result without the client's words about the cut.
        inline: Extraction,
    },
}

impl CallResult {
    /// A result that can be replaced, of which nothing else is known.
    pub fn new(outcome: Outcome, outputs: Vec<Output>) -> Self {
        let (exit_code, duration_ms, subagent, file_before) = (None, None, None, None);
        let (has_known_outcome, is_replaceable, is_still_running) = (true, true, false);
        Self {
            outcome,
            has_known_outcome,
            exit_code,
            duration_ms,
            outputs,
            is_replaceable,
            is_still_running,
            subagent,
            file_before,
        }
    }
}

impl Output {
    /// `content` in the form that `tool`'s results have. An edit may echo its file.
    pub(super) fn of(tool: &Tool, content: Extraction) -> Self {
        Self { content, form: if matches!(tool, Tool::Read | Tool::Edit) { Form::File } else { Form::Plain } }
    }
}

impl Event {
    /// The id of the subagent in which it happened.
    pub fn subagent_id(&self) -> Option<&str> {
        self.subagent.as_ref().map(|subagent| subagent.id.as_str())
    }
}

impl Call {
    /// Whether the tool is toolweir's own, which fetches an original.
    pub(crate) fn is_fetch(&self) -> bool {
        self.name.as_ref().is_some_and(|name| name.ends_with("toolweir_get") || name.ends_with("whittle_get"))
    }
}

impl fmt::Debug for Event {
    /// Shows no content, which may hold a secret.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Event").finish_non_exhaustive()
    }
}
