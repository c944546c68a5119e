//! Originals in files.

use std::cell::Cell;
use std::io::{self, ErrorKind};
use std::rc::Rc;

use serde::Serialize;

use super::disk::{if_present, text_of};
use super::ledger::{DRAFT_ENDING, Ledger};
use super::{DAY_MS, FileInfo, Files, Writing};
use crate::{Alias, Put, Redacted, Store, StoreError};

/// Two readings of one clock, the system's and the file system's, differ by less than this.
const CLOCK_TICK_MS: f64 = 20.0;

/// Keeps uses within one tick in their order. Node sets a file's time to the microsecond.
const USE_STEP_MS: f64 = 0.005;

/// How much a file store keeps.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StoreLimits {
    /// Past this, the least recently used originals go. By default 256 MiB.
    pub max_bytes: u64,
    /// How long an original stays after it was last stored or read. By default 7 days.
    pub ttl_ms: f64,
}

impl Default for StoreLimits {
    /// A week of an agent's days fits, and an alias outlives any conversation that names it.
    fn default() -> Self {
        Self { max_bytes: 256 << 20, ttl_ms: 7.0 * DAY_MS }
    }
}

/// Keeps each original as the file `FOLDER/v1/ALIAS`, in UTF-8, whose modification time is its last use. A file
/// appears whole or not at all, and there is no lock.
pub struct FileStore {
    files: Rc<dyn Files>,
    root: String,
    limits: StoreLimits,
    ledger: Ledger,
    last_use: Cell<Option<f64>>,
}

impl FileStore {
    /// Touches no file yet.
    pub fn new(files: Rc<dyn Files>, folder: &str, limits: StoreLimits) -> Self {
        let root = format!("{folder}/v1");
        Self { files, ledger: Ledger::new(&root, limits), root, limits, last_use: Cell::new(None) }
    }

    /// The text under `alias`, unless it is unknown or expired. It works on a disk that cannot be written.
    pub fn read(&self, alias: Alias) -> io::Result<Option<String>> {
        let path = self.path(alias);
        let Some((bytes, info)) = self.find(&path)? else { return Ok(None) };
        let _ = self.mark_used(&path, info);
        Ok(Some(text_of(bytes)))
    }

    /// Writes `text` under `alias`, unless something is there. A text that is larger than the whole store fails with
    /// [`ErrorKind::FileTooLarge`], since it would be evicted at once.
    pub fn write(&self, alias: Alias, text: &str) -> io::Result<Put> {
        let (path, max_bytes) = (self.path(alias), self.limits.max_bytes);
        if text.len() as u64 > max_bytes {
            let problem = format!("the text is larger than the whole store ({max_bytes} bytes)");
            return Err(io::Error::new(ErrorKind::FileTooLarge, problem));
        }
        let (bytes, info) = match self.find(&path)? {
            Some(found) => found,
            None if self.create(alias, &path, text)? => return Ok(Put::Stored),
            None => self.find(&path)?.ok_or(ErrorKind::NotFound)?,
        };
        if bytes != text.as_bytes() {
            return Ok(Put::Conflict);
        }
        self.mark_used(&path, info).map(|()| Put::Exists)
    }

    /// Removes an entry, and says whether there was one.
    pub fn remove(&self, alias: Alias) -> io::Result<bool> {
        self.files.discard(&self.path(alias))
    }

    /// Removes every entry.
    pub fn clear(&self) -> io::Result<()> {
        self.files.discard_folder(&self.root)
    }

    fn path(&self, alias: Alias) -> String {
        format!("{}/{alias}", self.root)
    }

    fn find(&self, path: &str) -> io::Result<Option<(Vec<u8>, FileInfo)>> {
        let Some(info) = self.files.info(path)? else { return Ok(None) };
        if self.files.now() - info.modified > self.limits.ttl_ms {
            let _ = self.files.discard(path);
            return Ok(None);
        }
        Ok(if_present(self.files.read_all(path, info.size))?.map(|bytes| (bytes, info)))
    }

    /// Whether this made the file.
    fn create(&self, alias: Alias, path: &str, text: &str) -> io::Result<bool> {
        // Room comes first: on a full disk, what has expired may be all that is in the way.
        self.ledger.make_room(&*self.files, alias, text.len() as u64)?;
        let draft = format!("{path}.{}{DRAFT_ENDING}", self.files.own_name());
        let published = self.publish(&draft, path, text);
        // A draft that stays goes with a later sweep.
        let _ = self.files.discard(&draft);
        published
    }

    fn publish(&self, draft: &str, path: &str, text: &str) -> io::Result<bool> {
        self.files.write(draft, text.as_bytes(), Writing::New)?;
        let info = self.files.info(draft)?.ok_or(ErrorKind::NotFound)?;
        // With no earlier use to come after, the time that the file got is good enough.
        if self.last_use.get().is_none() && self.files.now() - info.modified < CLOCK_TICK_MS {
            self.last_use.set(Some(info.modified));
        } else {
            self.mark_used(draft, info)?;
        }
        // A link, unlike a rename, never replaces another process's file.
        match self.files.patiently(&|| self.files.link(draft, path)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            linked => linked.map(|()| true),
        }
    }

    /// A file's time only moves forward. Otherwise a process whose clock is in the past, as under a test's fake
    /// timers, would make what it reads or writes look expired to all others.
    fn mark_used(&self, path: &str, info: FileInfo) -> io::Result<()> {
        let now = self.files.now().max(info.modified);
        let just_before = self.last_use.get().filter(|last| (now..now + CLOCK_TICK_MS).contains(last));
        let time = just_before.map_or(now, |last| last + USE_STEP_MS);
        self.last_use.set(Some(time));
        self.files.set_modified(path, time)
    }
}

impl Store for FileStore {
    fn get(&mut self, alias: Alias) -> Result<Option<String>, StoreError> {
        Ok(self.read(alias)?)
    }

    fn put(&mut self, alias: Alias, text: &Redacted) -> Result<Put, StoreError> {
        Ok(self.write(alias, text)?)
    }

    fn delete(&mut self, alias: Alias) -> Result<(), StoreError> {
        Ok(self.remove(alias).map(drop)?)
    }
}
