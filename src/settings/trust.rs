//! The projects' files that the user has trusted, each with its place and its exact content.

use std::io;

use crate::home::{Files, Layout, Writing};

/// A line of the list, which has one for each time that a file was trusted.
fn entry(path: &str, content: &[u8]) -> String {
    let path = path.replace('\\', "/");
    blake3::Hasher::new().update(path.as_bytes()).update(&[0]).update(content).finalize().to_hex().to_string()
}

pub(super) fn is_trusted(files: &dyn Files, layout: &Layout, path: &str, content: &[u8]) -> bool {
    let list = files.read_all(&layout.trusted, 4096).unwrap_or_default();
    String::from_utf8_lossy(&list).lines().any(|line| line == entry(path, content))
}

pub(super) fn add(files: &dyn Files, home: &str, path: &str, content: &[u8]) -> io::Result<()> {
    let layout = Layout::of(home);
    if is_trusted(files, &layout, path, content) {
        return Ok(());
    }
    files.make_folder(home)?;
    // The first line break ends a line that a full disk may have cut.
    files.write(&layout.trusted, format!("\n{}\n", entry(path, content)).as_bytes(), Writing::Append)
}
