//! Python's file system, as `python/src/toolweir/_files.py` gives it. Bytes cross as the characters of Latin-1.

use std::io;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::host::ask;
use crate::bindings::errno;
use crate::home::{FileInfo, Files, Writing};

pub(super) struct PythonFiles;

/// An error starts with the system's name for it.
fn call(question: Value, text: &str) -> io::Result<String> {
    ask(&question, text).map(Option::unwrap_or_default).map_err(|message| {
        let kind = errno::kind_of(message.split(':').next().unwrap_or_default());
        io::Error::new(kind, message)
    })
}

fn done(question: Value) -> io::Result<()> {
    call(question, "").map(drop)
}

fn value<T: DeserializeOwned>(question: Value) -> io::Result<T> {
    Ok(serde_json::from_str(&call(question, "")?)?)
}

impl Files for PythonFiles {
    fn info(&self, path: &str) -> io::Result<Option<FileInfo>> {
        let found: Option<(u64, f64, bool)> = value(json!(["info", path]))?;
        Ok(found.map(|(size, modified, is_file)| FileInfo { size, modified, is_file }))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        Ok(call(json!(["names", folder]), "")?.split_terminator('/').map(String::from).collect())
    }

    fn read(&self, path: &str, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = call(json!(["read", path, offset, buffer.len()]), "")?;
        Ok(buffer.iter_mut().zip(bytes.chars()).map(|(byte, read)| *byte = read as u8).count())
    }

    fn write(&self, path: &str, bytes: &[u8], how: Writing) -> io::Result<()> {
        let mode = match how {
            Writing::New => "xb",
            Writing::Append => "ab",
            Writing::Over => "r+b",
        };
        call(json!(["write", path, mode]), &bytes.iter().copied().map(char::from).collect::<String>()).map(drop)
    }

    fn set_size(&self, path: &str, size: u64) -> io::Result<()> {
        done(json!(["set_size", path, size]))
    }

    fn set_modified(&self, path: &str, time: f64) -> io::Result<()> {
        done(json!(["set_modified", path, time]))
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        done(json!(["link", from, to]))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        done(json!(["rename", from, to]))
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        done(json!(["remove", path]))
    }

    fn make_folder(&self, path: &str) -> io::Result<()> {
        done(json!(["make_folder", path]))
    }

    fn remove_folder(&self, path: &str) -> io::Result<()> {
        done(json!(["remove_folder", path]))
    }

    fn now(&self) -> f64 {
        value(json!(["now"])).unwrap_or_default()
    }

    fn sleep(&self, ms: f64) {
        let _ = done(json!(["sleep", ms]));
    }

    fn random(&self) -> u32 {
        super::host::random_id().first_chunk().copied().map_or(0, u32::from_le_bytes)
    }

    fn process_id(&self) -> u32 {
        value(json!(["process_id"])).unwrap_or_default()
    }

    fn is_running(&self, process_id: u32) -> bool {
        value(json!(["is_running", process_id])).unwrap_or(true)
    }

    fn is_windows(&self) -> bool {
        value(json!(["is_windows"])).unwrap_or_default()
    }
}
