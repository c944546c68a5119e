//! What a shell prefix leaves for the hook that reports its command.

use std::io;
use std::rc::Rc;

use super::disk::{if_present, text_of};
use super::{Files, Writing};

/// A note is taken as soon as its command has ended, or never.
const NOTE_MS: f64 = 60_000.0;

/// A note of up to this size takes one read.
const USUAL_BYTES: u64 = 128 << 10;

/// Short-lived texts, a file for each, that any process can leave and one can take.
pub struct Notes {
    files: Rc<dyn Files>,
    folder: String,
}

impl Notes {
    pub(super) fn new(files: Rc<dyn Files>, folder: &str) -> Self {
        Self { files, folder: folder.into() }
    }

    /// Leaves a note.
    pub fn leave(&self, note: &str) -> io::Result<()> {
        self.files.make_folder(&self.folder)?;
        self.sweep()?;
        self.files.write(&format!("{}/{}", self.folder, self.files.own_name()), note.as_bytes(), Writing::New)
    }

    /// Removes and gives the note for which `fit` is highest, unless it is 0 for all.
    pub fn take(&self, fit: &dyn Fn(&str) -> u8) -> io::Result<Option<String>> {
        let mut fitting = Vec::new();
        for name in self.files.names(&self.folder)? {
            let path = format!("{}/{name}", self.folder);
            let Some(note) = if_present(self.files.read_all(&path, USUAL_BYTES))?.map(text_of) else { continue };
            fitting.extend(Some(fit(&note)).filter(|&fit| fit > 0).map(|fit| (fit, path, note)));
        }
        // Of equal fits, the oldest: names start with the time.
        while let Some(best) = (0..fitting.len()).min_by_key(|&at| (u8::MAX - fitting[at].0, &fitting[at].1)) {
            let (_, path, note) = fitting.swap_remove(best);
            if self.files.discard(&path)? {
                return Ok(Some(note));
            }
        }
        Ok(None)
    }

    pub(super) fn sweep(&self) -> io::Result<()> {
        self.files.sweep(&self.folder, self.files.now() - NOTE_MS)
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        self.files.sweep(&self.folder, f64::INFINITY)
    }
}
