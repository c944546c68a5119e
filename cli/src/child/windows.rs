//! A thread reads a command's output, since Windows cannot wait for a pipe and a process at once.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::process::Child;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use super::{Failure, Heard, spawn};
use crate::stdio::each_chunk;

/// How often the command's end is looked for, and how long its pipe is read after that.
const GLANCE: Duration = Duration::from_millis(100);

pub struct Running {
    child: Child,
    chunks: Receiver<Vec<u8>>,
    chunk: Vec<u8>,
    ended_at: Option<Instant>,
}

impl Running {
    pub fn start(words: &[OsString]) -> Result<Self, Failure> {
        let start = || {
            let (program, arguments) = words.split_first().ok_or(ErrorKind::NotFound)?;
            // Windows itself finds only `.exe` files, and `npm` is `npm.cmd`.
            let program = which::which(program).map_err(|_| ErrorKind::NotFound)?;
            let (child, pipe) = spawn(program.as_os_str(), arguments)?;
            let (sender, chunks) = sync_channel(16);
            std::thread::spawn(move || each_chunk(pipe, |chunk| sender.send(chunk.to_vec()).map_err(io::Error::other)));
            Ok(Self { child, chunks, chunk: Vec::new(), ended_at: None })
        };
        start().map_err(|error: io::Error| Failure::of(words, error))
    }

    /// Waits for the next thing.
    pub fn next(&mut self, _patience: Option<Duration>) -> Heard<'_> {
        if self.ended_at.is_none() && !matches!(self.child.try_wait(), Ok(None)) {
            self.ended_at = Some(Instant::now());
        }
        // What goes on writing for longer is something that the command left running.
        let is_over = self.ended_at.is_some_and(|at| at.elapsed() > 10 * GLANCE);
        match self.chunks.recv_timeout(GLANCE) {
            Ok(chunk) if !is_over => {
                self.chunk = chunk;
                Heard::Output(&self.chunk)
            }
            Err(RecvTimeoutError::Timeout) if self.ended_at.is_none() => Heard::Silence,
            _ => Heard::Exit(self.child.wait().ok().and_then(|status| status.code()).unwrap_or(1)),
        }
    }

    /// What the command left running gets an error at its next write, and no signal.
    pub fn leave(self, _is_heard: bool) {}
}

/// Whether a process with that id exists. In doubt, it does, and a session's hold lapses by its age.
pub fn is_running(_process_id: u32) -> bool {
    true
}

pub fn memory_limit() -> Option<u64> {
    None
}
