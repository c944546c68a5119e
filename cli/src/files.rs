//! The core's `Files`, over the standard library.

use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use toolweir::home::{FileInfo, Files, Writing};

pub struct System;

fn epoch_ms(time: SystemTime) -> f64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1000.0
}

/// The time, in whole epoch milliseconds.
pub fn now() -> u64 {
    System.now() as u64
}

/// Sixteen bytes that no other process gets, for an id.
pub fn random_id() -> [u8; 16] {
    let half = || u128::from(RandomState::new().hash_one(()));
    (half() << 64 | half()).to_le_bytes()
}

impl Files for System {
    fn info(&self, path: &str) -> io::Result<Option<FileInfo>> {
        let found = match fs::metadata(path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            other => other?,
        };
        Ok(Some(FileInfo { size: found.len(), modified: epoch_ms(found.modified()?), is_file: found.is_file() }))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn read(&self, path: &str, offset: u64, mut buffer: &mut [u8]) -> io::Result<usize> {
        let (mut file, room) = (File::open(path)?, buffer.len());
        if offset > 0 {
            file.seek(SeekFrom::Start(offset))?;
        }
        while let length @ 1.. = file.read(buffer)? {
            buffer = &mut buffer[length..];
        }
        Ok(room - buffer.len())
    }

    fn write(&self, path: &str, bytes: &[u8], how: Writing) -> io::Result<()> {
        let mut options = File::options();
        match how {
            Writing::New => options.write(true).create_new(true),
            Writing::Append => options.append(true).create(true),
            Writing::Over => options.write(true),
        };
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.open(path)?.write_all(bytes)
    }

    fn set_size(&self, path: &str, size: u64) -> io::Result<()> {
        File::options().write(true).open(path)?.set_len(size)
    }

    fn set_modified(&self, path: &str, time: f64) -> io::Result<()> {
        File::options().write(true).open(path)?.set_modified(UNIX_EPOCH + Duration::from_secs_f64(time / 1000.0))
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        fs::hard_link(from, to)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn make_folder(&self, path: &str) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(path)
    }

    fn remove_folder(&self, path: &str) -> io::Result<()> {
        fs::remove_dir_all(path)
    }

    fn now(&self) -> f64 {
        epoch_ms(SystemTime::now())
    }

    fn sleep(&self, ms: f64) {
        std::thread::sleep(Duration::from_secs_f64(ms / 1000.0));
    }

    fn random(&self) -> u32 {
        RandomState::new().hash_one(()) as u32
    }

    fn process_id(&self) -> u32 {
        std::process::id()
    }

    fn is_running(&self, process_id: u32) -> bool {
        crate::child::is_running(process_id)
    }

    fn is_windows(&self) -> bool {
        cfg!(windows)
    }
}
