//! The standard streams. Data goes to stdout, and all else to stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::time::Duration;

use crate::Outcome;

/// How much is read at once: what a pipe holds.
pub const CHUNK_BYTES: usize = 64 << 10;

/// Whether stdout is a regular file.
pub fn goes_to_file() -> bool {
    #[cfg(unix)]
    let own = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    own.and_then(|own| std::fs::File::from(own).metadata()).is_ok_and(|found| found.is_file())
}

/// A stream that waits for its other end, even if another process that shares it has set it not to block.
pub struct Patient<T>(pub T);

fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match attempt() {
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                std::thread::sleep(Duration::from_millis(1));
            }
            result => return result,
        }
    }
}

impl<T: Read> Read for Patient<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        patiently(|| self.0.read(buffer))
    }
}

impl<T: Write> Write for Patient<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        patiently(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        patiently(|| self.0.flush())
    }
}

/// Gives `take` each piece of `input` as it comes.
pub fn each_chunk(input: impl Read, mut take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let (mut input, mut buffer) = (Patient(input), vec![0; CHUNK_BYTES]);
    loop {
        match input.read(&mut buffer)? {
            0 => return Ok(()),
            length => take(&buffer[..length])?,
        }
    }
}

pub fn write(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = Patient(io::stdout().lock());
    stdout.write_all(bytes).and_then(|()| stdout.flush())
}

/// Ends a command with `text`. Only a person at a terminal gets a last line break that it lacks.
pub fn print(text: &str) -> Outcome {
    let ending = if !text.is_empty() && !text.ends_with('\n') && io::stdout().is_terminal() { "\n" } else { "" };
    ended(write(text.as_bytes()).and_then(|()| write(ending.as_bytes())))
}

/// A reader that has seen enough, such as `head`, is no mistake.
pub fn ended(written: io::Result<()>) -> Outcome {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(0),
    }
}

pub fn warn(problem: impl Display) {
    let _ = writeln!(io::stderr(), "toolweir: {problem}");
}
