//! The habits of a process that shares its files: any of them may be taken or deleted by another at any time.

use std::io::{self, ErrorKind};

use super::{Files, Writing};

/// On Windows, a virus scanner or an indexer opens each new file for a moment, in which it cannot be renamed or
/// removed. These pauses add up to about a second, after which the refusal is taken to be meant.
const RETRY_PAUSES_MS: [u16; 9] = [2, 4, 8, 16, 32, 64, 128, 256, 512];

/// `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`, for which the standard library has no kind.
const WINDOWS_IN_USE: [i32; 2] = [32, 33];

/// `None` where the file or folder is not there.
pub(super) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

impl dyn Files + '_ {
    /// The names in a folder, which need not be there.
    pub(super) fn names(&self, folder: &str) -> io::Result<Vec<String>> {
        Ok(if_present(self.list(folder))?.unwrap_or_default())
    }

    /// A whole file. It takes one read if it has no more than `expected` bytes.
    pub(crate) fn read_all(&self, path: &str, expected: u64) -> io::Result<Vec<u8>> {
        let mut room = usize::try_from(expected).unwrap_or(usize::MAX).saturating_add(1);
        loop {
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(room).map_err(|_| ErrorKind::OutOfMemory)?;
            bytes.resize(room, 0);
            let length = self.read(path, 0, &mut bytes)?;
            if length < room {
                bytes.truncate(length);
                return Ok(bytes);
            }
            room = room.saturating_mul(2);
        }
    }

    /// Does `work`, and again while it fails because another program has the file open.
    pub(super) fn patiently(&self, work: &dyn Fn() -> io::Result<()>) -> io::Result<()> {
        for pause in RETRY_PAUSES_MS {
            match work() {
                Err(error) if self.may_pass(&error) => self.sleep(pause.into()),
                result => return result,
            }
        }
        work()
    }

    /// Anywhere but on Windows, a lack of permission lasts: waiting for it would slow every call in a sandbox.
    fn may_pass(&self, error: &io::Error) -> bool {
        let is_in_use = error.raw_os_error().is_some_and(|code| WINDOWS_IN_USE.contains(&code));
        match error.kind() {
            ErrorKind::ResourceBusy => true,
            kind => (is_in_use || kind == ErrorKind::PermissionDenied) && self.is_windows(),
        }
    }

    /// Renames, and says whether `from` was there. Of several processes that try, one is told so.
    pub(super) fn take(&self, from: &str, to: &str) -> io::Result<bool> {
        Ok(if_present(self.patiently(&|| self.rename(from, to)))?.is_some())
    }

    /// Removes a file, and says whether it was there. Of several processes that try, one is told so.
    pub(super) fn discard(&self, path: &str) -> io::Result<bool> {
        Ok(if_present(self.patiently(&|| self.remove(path)))?.is_some())
    }

    /// Removes a folder, also while another process adds to it.
    pub(super) fn discard_folder(&self, path: &str) -> io::Result<()> {
        let remove = || match self.remove_folder(path) {
            Err(error) if error.kind() == ErrorKind::DirectoryNotEmpty => Err(ErrorKind::ResourceBusy.into()),
            result => result,
        };
        if_present(self.patiently(&remove)).map(drop)
    }

    /// Removes what in `folder` was last modified before that time.
    pub(super) fn sweep(&self, folder: &str, before: f64) -> io::Result<()> {
        for name in self.names(folder)? {
            let path = format!("{folder}/{name}");
            match self.info(&path)?.filter(|info| info.modified < before) {
                Some(info) if info.is_file => self.discard(&path).map(drop)?,
                Some(_) => self.discard_folder(&path)?,
                None => {}
            }
        }
        Ok(())
    }

    /// Whether a chore is due, whose last time is that of the empty file `stamp`. A stamp from the future counts as
    /// old, so that a clock which was once wrong does not put the chore off for good.
    pub(super) fn is_due(&self, stamp: &str, interval_ms: f64) -> io::Result<bool> {
        Ok(self.info(stamp)?.is_none_or(|stamp| (self.now() - stamp.modified).abs() >= interval_ms))
    }

    /// Notes that a chore is done. It writes no data, so it works on a full disk.
    pub(super) fn stamp(&self, stamp: &str) -> io::Result<()> {
        self.write(stamp, b"", Writing::Append)?;
        self.set_modified(stamp, self.now())
    }

    /// `TIME-PROCESS-RANDOM`: a name that no other process or thread makes.
    pub(super) fn own_name(&self) -> String {
        format!("{}-{}-{}", self.now() as u64, self.process_id(), self.random())
    }
}

/// A file's text. Damage shows as U+FFFD, and is for the reader to find.
pub(super) fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
