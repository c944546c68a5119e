//! A small text for each session, which one process at a time loads and saves.
//!
//! A session's folder holds one file, which is passed on like a baton: a process takes it by renaming it to its own
//! name, which only one can do. That name says who has it and since when, so the next process soon takes it from
//! one that was killed. There is no lock to go stale.

use std::fmt::Write;
use std::io;
use std::rc::Rc;

use super::disk::{if_present, text_of};
use super::{DAY_MS, Files, Writing};

/// The file's name while no process has it.
const FREE: &str = "tracker.json";

/// A process needs the file for milliseconds. One that has had it this long is stopped, and loses it.
const HOLD_MS: f64 = 5000.0;

/// A sandbox hides processes, so one that seems to be gone still gets the time that a call usually takes.
const SURE_HOLD_MS: f64 = 250.0;

/// After this, a call goes on without its session's state, rather than keep the agent waiting.
const WAIT_MS: f64 = 10_000.0;

/// Waiting processes look less and less often, to leave the processor to the one that works.
const MIN_PAUSE_MS: f64 = 2.0;
const MAX_PAUSE_MS: f64 = 32.0;

/// Within the 255 bytes of a file's name, with room for a draft's ending.
const NAME_LENGTH: usize = 160;

/// A state of up to this size takes one read.
const USUAL_BYTES: u64 = 128 << 10;

/// Keeps each session's state as `FOLDER/sKEY/tracker.json`.
#[derive(Clone)]
pub struct FileSessions {
    files: Rc<dyn Files>,
    folder: String,
    max_age_ms: f64,
    sweeps_itself: bool,
}

/// One process's hold on a session, until [`FileSessions::give_back`]. It lapses after five seconds.
#[derive(Debug)]
#[must_use = "other processes wait until it is given back"]
pub struct Turn {
    /// What was last saved, without spaces at its end. It is empty for a new session, and may be damaged.
    pub saved: String,
    pub(crate) path: String,
    pub(crate) size: usize,
}

/// What came of [`FileSessions::try_take`].
#[derive(Debug)]
pub enum Attempt {
    /// It is this process's turn.
    Taken(Turn),
    /// Another has it: try again after this many milliseconds.
    Wait(f64),
    /// That was long enough: go on without the state.
    GiveUp,
}

impl FileSessions {
    /// Touches no file yet. A session that has been quiet for `max_age_ms` goes when a later one begins.
    pub fn new(files: Rc<dyn Files>, folder: &str, max_age_ms: f64) -> Self {
        Self { files, folder: folder.into(), max_age_ms, sweeps_itself: true }
    }

    /// The same for a journal, which sweeps its sessions when it deletes old records.
    pub(super) fn of_journal(files: Rc<dyn Files>, folder: &str, max_age_ms: f64) -> Self {
        Self { sweeps_itself: false, ..Self::new(files, folder, max_age_ms) }
    }

    /// Waits for this process's turn with a session. `None` means that it did not come in time.
    pub fn take(&self, key: &str) -> io::Result<Option<Turn>> {
        let mut waited_ms = 0.0;
        loop {
            match self.try_take(key, waited_ms)? {
                Attempt::Taken(turn) => return Ok(Some(turn)),
                Attempt::Wait(pause) => {
                    self.files.sleep(pause);
                    waited_ms += pause;
                }
                Attempt::GiveUp => return Ok(None),
            }
        }
    }

    /// One step of [`take`](Self::take), for a host that must not block. `waited_ms` is the sum of the pauses so far.
    pub fn try_take(&self, key: &str, waited_ms: f64) -> io::Result<Attempt> {
        let folder = format!("{}/{}", self.folder, folder_name(key));
        let path = format!("{folder}/{}", self.files.own_name());
        if self.seize(&folder, &path)? {
            let bytes = self.files.read_all(&path, USUAL_BYTES).inspect_err(|_| drop(self.release(&path)))?;
            let size = bytes.len();
            let mut saved = text_of(bytes);
            saved.truncate(saved.trim_end_matches(' ').len());
            return Ok(Attempt::Taken(Turn { saved, path, size }));
        }
        if waited_ms >= WAIT_MS {
            // A folder that has lost its file would otherwise keep every later call waiting too.
            if self.holders(&folder)?.is_empty() {
                self.files.discard_folder(&folder)?;
            }
            return Ok(Attempt::GiveUp);
        }
        // At random, so that those who wait do not all look at once.
        let spread = 1.0 + f64::from(self.files.random()) / f64::from(u32::MAX);
        Ok(Attempt::Wait((MIN_PAUSE_MS + waited_ms).min(MAX_PAUSE_MS) * spread))
    }

    /// Ends a turn, and saves `state` if there is one. A turn that has lapsed and gone to another saves nothing.
    pub fn give_back(&self, turn: Turn, state: Option<&str>) -> io::Result<()> {
        let saved = state.map_or(Ok(None), |state| {
            // One write that covers all of the old text: being killed leaves the old state or the new.
            let mut padded = state.as_bytes().to_vec();
            padded.resize(turn.size.max(state.len()), b' ');
            if_present(self.files.write(&turn.path, &padded, Writing::Over))
        });
        saved.and(self.release(&turn.path))
    }

    /// Forgets every session.
    pub fn clear(&self) -> io::Result<()> {
        self.files.sweep(&self.folder, f64::INFINITY)
    }

    /// Forgets the sessions that have been quiet for too long. Each turn renews its folder's time.
    pub(super) fn sweep(&self) -> io::Result<()> {
        self.files.sweep(&self.folder, self.files.now() - self.max_age_ms)
    }

    /// Renames the session's file to `own`, unless another process has it.
    fn seize(&self, folder: &str, own: &str) -> io::Result<bool> {
        let take = |name: &str| self.files.take(&format!("{folder}/{name}"), own);
        if take(FREE)? {
            return Ok(true);
        }
        let names = self.holders(folder)?;
        if names.is_empty() {
            self.begin(folder)?;
            return take(FREE);
        }
        for name in names.iter().filter(|name| self.is_abandoned(name)) {
            if take(name)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The name that the session's file has now. Other programs add hidden files, such as `.DS_Store`.
    fn holders(&self, folder: &str) -> io::Result<Vec<String>> {
        let mut names = self.files.names(folder)?;
        names.retain(|name| !name.starts_with('.'));
        Ok(names)
    }

    fn release(&self, own: &str) -> io::Result<()> {
        let (folder, _) = own.rsplit_once('/').unwrap_or_default();
        self.files.take(own, &format!("{folder}/{FREE}")).map(drop)
    }

    /// The folder appears with its file in it, and only for one of the processes that try.
    fn begin(&self, folder: &str) -> io::Result<()> {
        let (files, draft) = (&self.files, format!("{folder}.{}", self.files.own_name()));
        files.make_folder(&draft)?;
        let publish = || match files.rename(&draft, folder) {
            Err(_) if files.info(folder)?.is_some() => files.discard_folder(&draft),
            renamed => renamed,
        };
        let made = files.write(&format!("{draft}/{FREE}"), b"", Writing::New).and_then(|()| files.patiently(&publish));
        made.inspect_err(|_| drop(files.discard_folder(&draft)))?;
        // Housekeeping must not cost this session its state.
        let _ = self.sweep_if_due();
        Ok(())
    }

    fn sweep_if_due(&self) -> io::Result<()> {
        let stamp = format!("{}/.swept", self.folder);
        if self.sweeps_itself && self.files.is_due(&stamp, self.max_age_ms.min(DAY_MS))? {
            self.files.stamp(&stamp)?;
            self.sweep()?;
        }
        Ok(())
    }

    /// Whether the process that a file is named after has ended, or has had it for too long.
    fn is_abandoned(&self, name: &str) -> bool {
        let mut numbers = name.split('-').map(|part| part.parse::<u64>().unwrap_or(0));
        let (since, process) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0) as u32);
        let held_ms = (self.files.now() - since as f64).abs();
        process == 0 || held_ms >= HOLD_MS || (held_ms >= SURE_HOLD_MS && !self.files.is_running(process))
    }
}

/// A key may hold anything, and a file system may ignore case: `Ab.1` becomes `s_41_b_2e_1`.
fn folder_name(key: &str) -> String {
    let mut plain = String::new();
    for unit in key.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ (b'a'..=b'z' | b'0'..=b'9' | b'-')) => plain.push(byte.into()),
            _ => write!(plain, "_{unit:x}_").unwrap_or_default(),
        }
    }
    let (head, tail) = (NAME_LENGTH / 2, plain.len().saturating_sub(NAME_LENGTH / 2));
    if plain.len() > NAME_LENGTH { format!("s{}{}", &plain[..head], &plain[tail..]) } else { format!("s{plain}") }
}
