//! Runs a command with its stdout and stderr in one pipe, which keeps their order.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, PipeReader};
use std::process::{Child, Command};

#[cfg(unix)]
pub use unix::{HEIR, Running, is_running, memory_limit};
#[cfg(windows)]
pub use windows::{Running, is_running, memory_limit};

use crate::stdio;

/// What a running command has done next.
pub enum Heard<'a> {
    Output(&'a [u8]),
    /// It was asked to stop, and that has been passed on.
    #[cfg_attr(windows, expect(dead_code, reason = "a console signals all of its processes"))]
    Signal,
    /// Nothing, for as long as the caller would wait.
    Silence,
    /// It has ended, with this code as a shell gives it, and all that it wrote has been heard.
    Exit(i32),
}

/// Why a command could not be started.
pub struct Failure {
    program: OsString,
    error: io::Error,
}

impl Failure {
    fn of(words: &[OsString], error: io::Error) -> Self {
        Self { program: words.first().cloned().unwrap_or_default(), error }
    }

    /// Tells the user, and gives a shell's exit code: not found, or found and not runnable.
    pub fn report(self) -> i32 {
        let is_missing = self.error.kind() == ErrorKind::NotFound;
        let reason = if is_missing { "command not found".into() } else { self.error.to_string() };
        stdio::warn(format!("{}: {reason}", self.program.display()));
        if is_missing { 127 } else { 126 }
    }
}

fn spawn(program: &OsStr, arguments: &[OsString]) -> io::Result<(Child, PipeReader)> {
    let (reader, writer) = io::pipe()?;
    let child = Command::new(program).args(arguments).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    Ok((child, reader))
}
