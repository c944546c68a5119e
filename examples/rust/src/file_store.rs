//! The component's `store` import, as one file for each alias.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::toolweir::core::store::{Host, PutOutcome};

/// Keeps originals in the layout of toolweir's own file store. It evicts nothing.
#[derive(Clone)]
pub struct FileStore {
    root: PathBuf,
}

impl FileStore {
    /// A store in `directory`, which is made when it is first needed.
    pub fn new(directory: &Path) -> Self {
        Self { root: directory.join("v1") }
    }

    fn path(&self, alias: u64) -> PathBuf {
        self.root.join(alias.to_string())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<PutOutcome> {
        let mut folder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.root)?;

        // The draft is its owner's alone. It appears whole, and never replaces another process's file.
        let mut draft = tempfile::Builder::new().suffix(".tmp").tempfile_in(&self.root)?;
        draft.write_all(bytes)?;
        match draft.persist_noclobber(path) {
            Ok(_) => Ok(PutOutcome::Stored),
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
            Err(_) if fs::read(path)? != bytes => Ok(PutOutcome::Conflict),
            Err(_) => {
                File::options().write(true).open(path)?.set_modified(SystemTime::now())?;
                Ok(PutOutcome::Exists)
            }
        }
    }
}

impl Host for FileStore {
    fn get(&mut self, alias: u64) -> Result<Option<String>, String> {
        match fs::read(self.path(alias)) {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    fn put(&mut self, alias: u64, text: String) -> Result<PutOutcome, String> {
        self.write(&self.path(alias), text.as_bytes()).map_err(|error| error.to_string())
    }

    fn delete(&mut self, alias: u64) -> Result<(), String> {
        fs::remove_file(self.path(alias)).map_err(|error| error.to_string())
    }
}
