//! Keeps a file store within its size and age without listing it on each put.
//!
//! The store's size is the *length* of a ledger file. A put appends to it, which is atomic across processes, and only
//! a ledger past the cap starts a sweep, which counts afresh. The ledger may count too much, which only brings that
//! forward.

use std::io;

use super::{DAY_MS, Files, StoreLimits, Writing};

/// How the name of an entry ends while it is being written.
pub(super) const DRAFT_ENDING: &str = ".tmp";

/// The ledger counts in units of this share of the cap, which keeps it small.
const UNITS: u64 = 65_536;

/// A file takes a block of about this size anyway. A larger unit would evict small entries far below the cap.
const MAX_UNIT_BYTES: u64 = 4096;

/// A store of more entries than this is swept to below its cap, so that many puts share the cost of one sweep.
const FEW_ENTRIES: usize = 64;
const SWEPT_TO: f64 = 0.9;

/// Expired entries are never served, and leave the disk within this time of use.
const SWEEP_INTERVAL_MS: f64 = DAY_MS;

/// A draft of this age was left by a process that died.
const DRAFT_AGE_MS: f64 = 60_000.0;

pub(super) struct Ledger {
    root: String,
    path: String,
    stamp: String,
    ttl_ms: f64,
    unit_bytes: u64,
    /// In units.
    capacity: u64,
}

struct Entry {
    path: String,
    units: u64,
    used_at: f64,
    /// Still being written, so it takes room but cannot be evicted.
    is_draft: bool,
}

impl Ledger {
    pub fn new(root: &str, StoreLimits { max_bytes, ttl_ms }: StoreLimits) -> Self {
        let unit_bytes = max_bytes.div_ceil(UNITS).clamp(1, MAX_UNIT_BYTES);
        let path = format!("{root}/.ledger-{unit_bytes}");
        let capacity = max_bytes.div_ceil(unit_bytes);
        Self { root: root.into(), stamp: format!("{path}-swept"), path, ttl_ms, unit_bytes, capacity }
    }

    /// Counts an entry that is about to appear, and evicts others if it would not fit.
    pub fn make_room(&self, files: &dyn Files, bytes: u64) -> io::Result<()> {
        let (units, counted) = (self.units(bytes), self.counted(files)?);
        if counted + units > self.capacity || files.is_due(&self.stamp, self.ttl_ms.min(SWEEP_INTERVAL_MS))? {
            self.sweep(files, counted, units)?;
        }
        files.write(&self.path, &vec![0; units as usize], Writing::Append)
    }

    fn units(&self, bytes: u64) -> u64 {
        bytes.div_ceil(self.unit_bytes).max(1)
    }

    fn counted(&self, files: &dyn Files) -> io::Result<u64> {
        Ok(files.info(&self.path)?.map_or(0, |ledger| ledger.size))
    }

    /// Writes no data, so that it works on a full disk.
    fn sweep(&self, files: &dyn Files, counted: u64, incoming: u64) -> io::Result<()> {
        files.make_folder(&self.root)?;
        files.stamp(&self.stamp)?;
        files.write(&self.path, b"", Writing::Append)?;
        let remaining = self.evict(files, incoming)?;
        let added_meanwhile = self.counted(files)?.saturating_sub(counted);
        files.set_size(&self.path, remaining + added_meanwhile)
    }

    /// Makes room for `incoming` units, and gives the units that remain.
    fn evict(&self, files: &dyn Files, incoming: u64) -> io::Result<u64> {
        let mut entries = self.live(files)?;
        let mut total: u64 = entries.iter().map(|entry| entry.units).sum();
        let target = self.capacity as f64 * if entries.len() > FEW_ENTRIES { SWEPT_TO } else { 1.0 };
        // Positive floats are in the order of their bits.
        entries.sort_by_key(|entry| entry.used_at.to_bits());
        for entry in entries.iter().filter(|entry| !entry.is_draft) {
            if (total + incoming) as f64 <= target {
                break;
            }
            // Listing takes time, in which another process may have handed this alias out again.
            if files.info(&entry.path)?.is_none_or(|info| info.modified == entry.used_at) {
                files.discard(&entry.path)?;
                total -= entry.units;
            }
        }
        Ok(total)
    }

    /// Lists the entries, and removes expired ones and abandoned drafts on the way.
    fn live(&self, files: &dyn Files) -> io::Result<Vec<Entry>> {
        let (mut entries, now) = (Vec::new(), files.now());
        for name in files.list(&self.root)?.iter().filter(|name| name.starts_with(|c: char| c.is_ascii_digit())) {
            let path = format!("{}/{name}", self.root);
            let Some(info) = files.info(&path)?.filter(|info| info.is_file) else { continue };
            let is_draft = name.ends_with(DRAFT_ENDING);
            if now - info.modified > if is_draft { DRAFT_AGE_MS } else { self.ttl_ms } {
                files.discard(&path)?;
            } else {
                entries.push(Entry { path, units: self.units(info.size), used_at: info.modified, is_draft });
            }
        }
        Ok(entries)
    }
}
