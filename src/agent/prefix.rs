//! A command as a shell prefix meets it, inside the script that its client has made of it.

use super::Allowance;
use crate::Weir;

/// How a client runs its commands.
pub trait ShellPrefix: Sync {
    /// The tool whose commands go through the prefix.
    fn tool(&self) -> &'static str;

    /// The environment variable in which the prefix finds the id that the session's hook events have.
    fn session_variable(&self) -> &'static str;

    /// The command that the model asked for, out of the client's script.
    fn command_in_script(&self, script: &str) -> Option<String>;

    /// What the client sends of a command's output, which starts with `opening`, unless it sends all.
    fn allowance(&self, weir: &Weir, command: &str, exit_code: i32, opening: &str) -> Option<Allowance>;

    /// Whether the model is given a running command's output now and then, and not only at its end.
    fn is_polled(&self) -> bool {
        false
    }
}
