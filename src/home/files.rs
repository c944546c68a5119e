//! What a host supplies.

use std::io;

/// What is known of a file or folder without opening it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FileInfo {
    /// In bytes.
    pub size: u64,
    /// When it was last modified, in epoch milliseconds.
    pub modified: f64,
    /// Whether it is a regular file, or a link to one.
    pub is_file: bool,
}

/// How [`Files::write`] opens its file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writing {
    /// Makes the file, and fails with [`io::ErrorKind::AlreadyExists`] if there is one.
    New,
    /// Adds to the end, and makes the file if there is none.
    Append,
    /// Writes over the start of a file that must be there, without emptying it first.
    Over,
}

/// The system's own calls, each passed on as it is: retries and all other decisions are the caller's.
///
/// Every file and folder is made for its owner alone (modes 600 and 700). An error must have the right
/// [`kind`](io::Error::kind). A path may have `/` between its parts on any system.
pub trait Files {
    /// Describes a file or folder. One that is not there is `None`.
    fn info(&self, path: &str) -> io::Result<Option<FileInfo>>;

    /// The names in a folder, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;

    /// Fills `buffer` from `offset` on, and gives how many bytes that was: fewer only where the file ends.
    fn read(&self, path: &str, offset: u64, buffer: &mut [u8]) -> io::Result<usize>;

    /// Hands all of `bytes` to the system in one write, which keeps the appends of several processes apart.
    fn write(&self, path: &str, bytes: &[u8], how: Writing) -> io::Result<()>;

    /// Cuts a file to `size`, or extends it with zeros.
    fn set_size(&self, path: &str, size: u64) -> io::Result<()>;

    /// Sets a file's modification time, in epoch milliseconds with their fraction.
    fn set_modified(&self, path: &str, time: f64) -> io::Result<()>;

    /// Makes a hard link, and fails with [`io::ErrorKind::AlreadyExists`] if `to` is taken.
    fn link(&self, from: &str, to: &str) -> io::Result<()>;

    /// Renames a file or folder.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;

    /// Removes a file.
    fn remove(&self, path: &str) -> io::Result<()>;

    /// Makes a folder and those above it, unless they are there.
    fn make_folder(&self, path: &str) -> io::Result<()>;

    /// Removes a folder with all that it holds.
    fn remove_folder(&self, path: &str) -> io::Result<()>;

    /// The time, in epoch milliseconds.
    fn now(&self) -> f64;

    /// Blocks for this many milliseconds.
    fn sleep(&self, ms: f64);

    /// A number that another thread or process is unlikely to get. It need not be fit for a key.
    fn random(&self) -> u32;

    /// This process's id.
    fn process_id(&self) -> u32;

    /// Whether a process with that id exists. In doubt, it does.
    fn is_running(&self, process_id: u32) -> bool;

    /// Whether the system is Windows.
    fn is_windows(&self) -> bool;
}
