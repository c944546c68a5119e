//! `Files` over `std::fs`, with a clock that a test can move and Windows' refusals.

use std::cell::Cell;
use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use tempfile::TempDir;
use toolweir::home::{FileInfo, Files, Writing};

pub const DAY_MS: f64 = 86_400_000.0;

#[derive(Default)]
pub struct System {
    pub clock_ahead_ms: Cell<f64>,
    pub is_windows: Cell<bool>,
    /// How many of the next renames, links and removals are denied.
    pub refusals: Cell<u32>,
    /// Whether `sleep` only moves the clock.
    pub skips_sleep: Cell<bool>,
    pub slept_ms: Cell<f64>,
    pub calls: Cell<u32>,
}

/// A system, and a path in a new folder that lasts as long as the guard.
pub fn scratch() -> (Rc<System>, String, TempDir) {
    let guard = tempfile::tempdir().unwrap();
    (Rc::default(), format!("{}/new", guard.path().display()), guard)
}

/// Every path under `folder`, and its own.
pub fn paths_in(folder: &str) -> Vec<String> {
    let inside = fs::read_dir(folder).into_iter().flatten();
    inside.flat_map(|entry| paths_in(entry.unwrap().path().to_str().unwrap())).chain([folder.into()]).collect()
}

fn epoch_ms(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).unwrap().as_secs_f64() * 1000.0
}

impl System {
    fn count(&self) {
        self.calls.set(self.calls.get() + 1);
    }

    fn unless_refused(&self) -> io::Result<()> {
        self.count();
        let refusals = self.refusals.replace(self.refusals.get().saturating_sub(1));
        if refusals > 0 { Err(ErrorKind::PermissionDenied.into()) } else { Ok(()) }
    }
}

impl Files for System {
    fn info(&self, path: &str) -> io::Result<Option<FileInfo>> {
        self.count();
        let found = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other?,
        };
        Ok(Some(FileInfo { size: found.len(), modified: epoch_ms(found.modified()?), is_file: found.is_file() }))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.count();
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn read(&self, path: &str, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.count();
        File::open(path)?.read_at(buffer, offset)
    }

    fn write(&self, path: &str, bytes: &[u8], how: Writing) -> io::Result<()> {
        self.count();
        let mut options = File::options();
        match how {
            Writing::New => options.write(true).create_new(true),
            Writing::Append => options.append(true).create(true),
            Writing::Over => options.write(true),
        };
        options.mode(0o600).open(path)?.write_all(bytes)
    }

    fn set_size(&self, path: &str, size: u64) -> io::Result<()> {
        self.count();
        File::options().write(true).open(path)?.set_len(size)
    }

    fn set_modified(&self, path: &str, time: f64) -> io::Result<()> {
        self.count();
        File::options().write(true).open(path)?.set_modified(UNIX_EPOCH + Duration::from_secs_f64(time / 1000.0))
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        self.unless_refused().and_then(|()| fs::hard_link(from, to))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.unless_refused().and_then(|()| fs::rename(from, to))
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        self.unless_refused().and_then(|()| fs::remove_file(path))
    }

    fn make_folder(&self, path: &str) -> io::Result<()> {
        self.count();
        DirBuilder::new().recursive(true).mode(0o700).create(path)
    }

    fn remove_folder(&self, path: &str) -> io::Result<()> {
        self.unless_refused().and_then(|()| fs::remove_dir_all(path))
    }

    fn now(&self) -> f64 {
        epoch_ms(SystemTime::now()) + self.clock_ahead_ms.get()
    }

    fn sleep(&self, ms: f64) {
        self.slept_ms.set(self.slept_ms.get() + ms);
        if self.skips_sleep.get() {
            self.clock_ahead_ms.set(self.clock_ahead_ms.get() + ms);
        } else {
            std::thread::sleep(Duration::from_secs_f64(ms / 1000.0));
        }
    }

    fn random(&self) -> u32 {
        RandomState::new().hash_one(()) as u32
    }

    fn process_id(&self) -> u32 {
        std::process::id()
    }

    fn is_running(&self, process_id: u32) -> bool {
        let ask = || Command::new("sh").args(["-c", &format!("kill -0 {process_id}")]).output().unwrap();
        process_id == self.process_id() || ask().status.success()
    }

    fn is_windows(&self) -> bool {
        self.is_windows.get()
    }
}
