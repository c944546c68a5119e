//! One thread waits for a command's output, its end and signals.

use std::ffi::OsString;
use std::io::{self, ErrorKind, PipeReader, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process, test_kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::SignalOnly;

use super::{Failure, Heard, spawn};
use crate::stdio::CHUNK_BYTES;

/// This program's command that reads what is written to a pipe after its command has ended.
pub const HEIR: &str = "shell-heir";

/// The most that a pipe holds. More than this after the command's end comes from something that it left running.
const PIPE_BYTES: usize = 1 << 20;

pub struct Running {
    child: Child,
    /// Missing once every writer has closed it.
    pipe: Option<PipeReader>,
    signals: SignalDelivery<UnixStream, SignalOnly>,
    buffer: Vec<u8>,
    /// Once it has ended: its exit code, and how much more is read.
    ending: Option<(i32, usize)>,
}

impl Running {
    pub fn start(words: &[OsString]) -> Result<Self, Failure> {
        let start = || {
            let (program, arguments) = words.split_first().ok_or(ErrorKind::NotFound)?;
            // First, so that no signal ends this process and leaves the command running.
            let (read, write) = UnixStream::pair()?;
            let signals =
                SignalDelivery::with_pipe(read, write, SignalOnly, [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
            let (child, pipe) = spawn(program, arguments)?;
            Ok(Self { child, pipe: Some(pipe), signals, buffer: vec![0; CHUNK_BYTES], ending: None })
        };
        start().map_err(|error: io::Error| Failure::of(words, error))
    }

    /// Waits for the next thing, and no longer than `patience`.
    pub fn next(&mut self, patience: Option<Duration>) -> Heard<'_> {
        loop {
            let timeout = if self.ending.is_some() { Some(Duration::ZERO) } else { patience };
            let Some((is_signalled, is_readable)) = self.wait(timeout) else { continue };
            if is_signalled && self.handle_signals() {
                return Heard::Signal;
            }
            match self.ending {
                Some((code, room)) if room == 0 || !(is_readable || is_signalled) => return Heard::Exit(code),
                None if !is_readable && !is_signalled => return Heard::Silence,
                _ if !is_readable => {}
                _ => match self.read() {
                    0 => self.pipe = None,
                    length => return Heard::Output(&self.buffer[..length]),
                },
            }
        }
    }

    /// Hands the pipe on, if something that the command left running still holds it: with no reader, that process would
    /// die at its next write. What it writes is shown masked if `is_heard`, and else dropped.
    pub fn leave(self, is_heard: bool) {
        let (Some(pipe), Ok(program)) = (self.pipe, std::env::current_exe()) else { return };
        // After an upgrade, Linux names the file that was replaced.
        let program = program.to_string_lossy().trim_end_matches(" (deleted)").to_owned();
        let stdout = if is_heard { Stdio::inherit() } else { Stdio::null() };
        let _ =
            Command::new(program).arg(HEIR).stdin(pipe).stdout(stdout).stderr(Stdio::null()).process_group(0).spawn();
    }

    /// Whether a signal has come, and whether the pipe can be read. `None` if the wait was interrupted.
    fn wait(&self, timeout: Option<Duration>) -> Option<(bool, bool)> {
        let mut watched = vec![PollFd::new(self.signals.get_read(), PollFlags::IN)];
        watched.extend(self.pipe.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        poll(&mut watched, timeout.and_then(|timeout| Timespec::try_from(timeout).ok()).as_ref()).ok()?;
        let is_ready = |at: usize| watched.get(at).is_some_and(|watched| !watched.revents().is_empty());
        Some((is_ready(0), is_ready(1)))
    }

    /// Notes the command's end, passes other signals on, and says whether there was such a one.
    fn handle_signals(&mut self) -> bool {
        let asked: Vec<i32> = self.signals.pending().filter(|signal| *signal != SIGCHLD).collect();
        // Once it has been waited for, its id may be another's.
        if self.ending.is_none() {
            for signal in asked.iter().copied().filter_map(Signal::from_named_raw) {
                let _ = kill_process(Pid::from_child(&self.child), signal);
            }
            let status = self.child.try_wait().ok().flatten();
            let code = status.and_then(|status| status.code().or(status.signal().map(|signal| 128 + signal)));
            self.ending = code.map(|code| (code, PIPE_BYTES + CHUNK_BYTES));
        }
        !asked.is_empty()
    }

    fn read(&mut self) -> usize {
        let length = self.pipe.as_mut().and_then(|pipe| pipe.read(&mut self.buffer).ok()).unwrap_or(0);
        if let Some((_, room)) = &mut self.ending {
            *room = room.saturating_sub(length);
        }
        length
    }
}

/// Whether a process with that id exists. In doubt, it does.
pub fn is_running(process_id: u32) -> bool {
    let process = i32::try_from(process_id).ok().and_then(Pid::from_raw);
    process.is_some_and(|process| test_kill_process(process) != Err(Errno::SRCH))
}

/// How many bytes this process may have, if `ulimit -v` or `-d` has set that.
pub fn memory_limit() -> Option<u64> {
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}
