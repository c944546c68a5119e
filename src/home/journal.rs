//! A journal in numbered files of lines.
//!
//! Each append is one write to a file opened for appending, which the system never interleaves with another, so any
//! number of processes write without a lock.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use serde::Deserialize;

use super::disk::{if_present, text_of};
use super::{DAY_MS, FileInfo, FileSessions, Files, HOUR_MS, Writing};
use crate::json::read;

/// Records go a file at a time, so a file holds a small share of the journal, and no more than a day.
const FILES: u64 = 32;
const MAX_FILE_BYTES: u64 = 64 << 20;

/// A record's `seq` is its file's number times this, plus the offset of its end.
const SEQ_PER_FILE: u64 = 1 << 32;

/// About how much one page holds, which is all that a reader costs at a time.
const PAGE_BYTES: usize = 1 << 20;

/// No record is longer, even with every character escaped. A longer line is damage.
const MAX_LINE_BYTES: u64 = 2 << 20;

/// A file's number is padded to this many digits.
const DIGITS: usize = 6;
const ENDING: &str = ".ndjson";

/// How much a [`FileJournal`] keeps.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct JournalLimits {
    /// Past this, the oldest records go. By default 128 MiB.
    pub max_bytes: u64,
    /// Older records go, and sessions that have been quiet for as long. By default 30 days.
    pub max_age_ms: f64,
}

impl Default for JournalLimits {
    fn default() -> Self {
        Self { max_bytes: 128 << 20, max_age_ms: 30.0 * DAY_MS }
    }
}

/// A stretch of a journal.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Page {
    /// Each record's `seq`, which grows in the journal's order, and its JSON object.
    pub records: Vec<(u64, String)>,
    /// The `after` of the next page.
    pub next: u64,
    /// Whether records after `after` were deleted before they could be read.
    pub gap: bool,
    /// Whether the next page is there already.
    pub more: bool,
}

/// Keeps records as the lines of `FOLDER/NNNNNN.ndjson`.
pub struct FileJournal {
    files: Rc<dyn Files>,
    folder: String,
    limits: JournalLimits,
    sessions: FileSessions,
    pruned_at: Cell<f64>,
    /// The newest file when last looked for.
    newest: Cell<Option<u32>>,
}

impl FileJournal {
    /// Touches no file yet.
    pub fn new(files: Rc<dyn Files>, folder: &str, limits: JournalLimits) -> Self {
        Self {
            sessions: FileSessions::of_journal(files.clone(), &format!("{folder}/sessions"), limits.max_age_ms),
            files,
            folder: folder.into(),
            limits,
            pruned_at: Cell::new(f64::NEG_INFINITY),
            newest: Cell::new(None),
        }
    }

    /// The state of the sessions that are recorded here. It goes when their records do.
    pub fn sessions(&self) -> &FileSessions {
        &self.sessions
    }

    /// Adds whole lines.
    pub fn append(&self, lines: &str) -> io::Result<()> {
        let (newest, info) = self.find_newest()?;
        // Processes that find a file closed at the same time agree on the next.
        let rotates = info.is_some_and(|info| self.is_closed(info));
        let number = newest + u32::from(rotates);
        self.newest.set(Some(number));
        let path = self.path(number);

        // A writer that was killed, or ran out of space, leaves a line without its end. Ours must not continue that.
        let mut last = [b'\n'];
        if let Some(info) = info.filter(|info| info.size > 0 && !rotates) {
            if_present(self.files.read(&path, info.size - 1, &mut last))?;
        }
        let start = if last == [b'\n'] { "" } else { "\n" };
        self.files.write(&path, [start, lines].concat().as_bytes(), Writing::Append)?;
        if rotates { self.prune() } else { Ok(()) }
    }

    /// The records that came after the one whose `seq` is `after`, about 1 MiB at a time. Damage is skipped.
    pub fn read(&self, after: u64) -> io::Result<Page> {
        if (self.files.now() - self.pruned_at.get()).abs() > self.limits.max_age_ms.min(HOUR_MS) {
            // What is on a read-only disk can still be read.
            let _ = self.prune();
        }
        let all = self.numbers()?;
        let (wanted, offset) = ((after / SEQ_PER_FILE) as u32, after % SEQ_PER_FILE);
        let gap = if all.is_empty() { after > 0 } else { self.info(wanted)?.is_none_or(|info| offset > info.size) };
        let mut page = Page { next: if gap { 0 } else { after }, gap, ..Page::default() };
        for number in all.into_iter().filter(|&number| gap || number >= wanted) {
            page.more |= !page.records.is_empty();
            if page.more {
                break;
            }
            page.next = page.next.max(u64::from(number) * SEQ_PER_FILE);
            if_present(self.read_lines(number, &mut page))?;
        }
        Ok(page)
    }

    /// Deletes every record, and every session's state.
    pub fn clear(&self) -> io::Result<()> {
        let all = self.numbers()?;
        self.delete_oldest(&all, all.len())?;
        self.sessions.clear()?;
        // A home of version 1 has the shell prefix's notes in a folder of their own.
        self.files.sweep(&format!("{}/notes", self.folder), f64::INFINITY)
    }

    fn path(&self, number: u32) -> String {
        format!("{}/{number:0DIGITS$}{ENDING}", self.folder)
    }

    fn info(&self, number: u32) -> io::Result<Option<FileInfo>> {
        self.files.info(&self.path(number))
    }

    fn file_bytes(&self) -> u64 {
        (self.limits.max_bytes / FILES).clamp(1, MAX_FILE_BYTES)
    }

    /// The files' numbers, from the oldest on.
    fn numbers(&self) -> io::Result<Vec<u32>> {
        let number = |name: &String| name.strip_suffix(ENDING).filter(|digits| digits.len() >= DIGITS)?.parse().ok();
        let mut numbers: Vec<u32> = self.files.names(&self.folder)?.iter().filter_map(number).collect();
        numbers.sort();
        Ok(numbers)
    }

    fn find_newest(&self) -> io::Result<(u32, Option<FileInfo>)> {
        if let Some(number) = self.newest.get()
            && let Some(info) = self.info(number)?
            && self.info(number + 1)?.is_none()
        {
            return Ok((number, Some(info)));
        }
        match self.numbers()?.last() {
            Some(&number) => Ok((number, self.info(number)?)),
            None => self.files.make_folder(&self.folder).map(|()| (0, None)),
        }
    }

    fn is_closed(&self, file: FileInfo) -> bool {
        let day = |time: f64| (time / DAY_MS) as u64;
        file.size >= self.file_bytes() || (file.size > 0 && day(file.modified) < day(self.files.now()))
    }

    fn prune(&self) -> io::Result<()> {
        let now = self.files.now();
        self.pruned_at.set(now);
        let all = self.numbers()?;
        // The newest file has yet to fill.
        let mut total = self.file_bytes();
        for (at, &number) in all.iter().enumerate().rev() {
            let Some(info) = self.info(number)? else { continue };
            total += info.size;
            let is_too_much = total > self.limits.max_bytes && at + 1 < all.len();
            if is_too_much || (info.size > 0 && now - info.modified > self.limits.max_age_ms) {
                self.delete_oldest(&all, at + 1)?;
                break;
            }
        }
        self.sessions.sweep()
    }

    /// If all files go, an empty one takes their place, so that no `seq` is used twice.
    fn delete_oldest(&self, all: &[u32], count: usize) -> io::Result<()> {
        if let Some(last) = all.last().filter(|_| count == all.len()) {
            self.files.write(&self.path(last + 1), b"", Writing::Append)?;
        }
        all[..count].iter().try_for_each(|&number| self.files.discard(&self.path(number)).map(drop))
    }

    /// Adds the whole lines from `page.next` on. A last line without its end may still be being written.
    fn read_lines(&self, number: u32, page: &mut Page) -> io::Result<()> {
        let offset = page.next % SEQ_PER_FILE;
        let left = self.info(number)?.map_or(0, |info| info.size.saturating_sub(offset));
        if left == 0 {
            return Ok(());
        }
        let mut bytes = vec![0; left.min(MAX_LINE_BYTES) as usize];
        let length = self.files.read(&self.path(number), offset, &mut bytes)?;
        let mut start = 0;
        while let Some(line) = memchr::memchr(b'\n', &bytes[start..length]).filter(|_| start < PAGE_BYTES) {
            let record = record_in(&bytes[start..start + line]);
            start += line + 1;
            page.records.extend(record.map(|record| (page.next + start as u64, record)));
        }
        page.more = (start as u64) < left && (start >= PAGE_BYTES || (length as u64) < left);
        let is_endless = start == 0 && page.more;
        page.next += if is_endless { length } else { start } as u64;
        Ok(())
    }
}

/// The line, if it is a JSON object of a known version of the format.
fn record_in(line: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Versioned {
        v: u32,
    }
    let line = text_of(line.trim_ascii().to_vec());
    (line.starts_with('{') && crate::limits::RECORD_VERSIONS.contains(&read::<Versioned>(&line).ok()?.v))
        .then_some(line)
}
