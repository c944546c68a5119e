//! Keeps a file store within its size and age without listing it on each put.
//!
//! The store's size is the *length* of a ledger file. A put appends to it, which is atomic across processes, and only
//! a ledger past the cap starts a sweep. The ledger may count too much, which only brings that forward.
//!
//! A large store is swept in steps, each over the aliases of some buckets. An alias is a hash, so the oldest tenth of
//! a step is near enough the oldest tenth of all. A round of steps counts the store afresh. Its next bucket and its
//! tally so far are the lengths of two more files, since a length can be set on a full disk.

use std::io;

use super::disk::if_present;
use super::{DAY_MS, Files, StoreLimits, Writing};
use crate::Alias;

/// How the name of an entry ends while it is being written.
pub(super) const DRAFT_ENDING: &str = ".tmp";

/// The ledger counts in units of this share of the cap, which keeps it small.
const UNITS: u64 = 65_536;

/// A file takes a block of about this size anyway. A larger unit would evict small entries far below the cap.
const MAX_UNIT_BYTES: u64 = 4096;

/// A store of more entries than this is swept to below its cap, so that many puts share the cost of one sweep.
const FEW_ENTRIES: usize = 64;
const SWEPT_TO: f64 = 0.9;

/// One put looks at about this many entries, unless it needs more room than a tenth of them gives.
const STEP_ENTRIES: u64 = 1024;
const BUCKETS: u64 = 1000;

/// Expired entries are never served, and leave the disk within this time of use.
const SWEEP_INTERVAL_MS: f64 = DAY_MS;

/// A draft of this age was left by a process that died.
const DRAFT_AGE_MS: f64 = 60_000.0;

pub(super) struct Ledger {
    root: String,
    path: String,
    /// Has the time at which the last whole round began.
    stamp: String,
    /// The same for the round in progress.
    began: String,
    cursor: String,
    tally: String,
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
        let [stamp, began, cursor, tally] = ["swept", "began", "cursor", "tally"].map(|name| format!("{path}-{name}"));
        Self { root: root.into(), path, stamp, began, cursor, tally, ttl_ms, unit_bytes, capacity }
    }

    /// Counts an entry that is about to appear, and evicts others if it would not fit.
    pub fn make_room(&self, files: &dyn Files, alias: Alias, bytes: u64) -> io::Result<()> {
        let units = self.units(bytes);
        let is_full = || Ok::<_, io::Error>(length(files, &self.path)? + units > self.capacity);
        if is_full()? || files.is_due(&self.stamp, self.ttl_ms.min(SWEEP_INTERVAL_MS))? {
            files.make_folder(&self.root)?;
            let names = files.list(&self.root)?;
            let names: Vec<_> = names.iter().filter_map(|name| Some((bucket_of(name)?, name.as_str()))).collect();
            let width = (BUCKETS * STEP_ENTRIES).div_ceil(names.len().max(1) as u64).min(BUCKETS);
            let mut swept = 0;
            for _ in 0..=BUCKETS / width {
                swept += self.step(files, &names, width, units, swept)?;
                if !is_full()? {
                    break;
                }
            }
        }
        let marks = vec![0; units as usize];
        if alias % BUCKETS < length(files, &self.cursor)? {
            files.write(&self.tally, &marks, Writing::Append)?;
        }
        files.write(&self.path, &marks, Writing::Append)
    }

    fn units(&self, bytes: u64) -> u64 {
        bytes.div_ceil(self.unit_bytes).max(1)
    }

    /// Sweeps the next `width` buckets, for their share of the room that `incoming` units need. It gives the units that
    /// it leaves there, and is told those that this put's earlier steps have left.
    fn step(&self, files: &dyn Files, names: &[(u64, &str)], width: u64, incoming: u64, swept: u64) -> io::Result<u64> {
        let (counted, cursor) = (length(files, &self.path)?, length(files, &self.cursor)?);
        let start = if width == BUCKETS { 0 } else { cursor };
        if start == 0 {
            // Another process may end its round with it at once.
            if_present(files.stamp(&self.began))?;
        }
        let names = names.iter().filter(|(bucket, _)| (start..start + width).contains(bucket));
        let (entries, expired) = self.live(files, names.map(|(_, name)| *name))?;
        let found: u64 = entries.iter().map(|entry| entry.units).sum();

        let total = if width == BUCKETS { found } else { counted.saturating_sub(expired) };
        let target = self.capacity as f64 * if entries.len() > FEW_ENTRIES { SWEPT_TO } else { 1.0 };
        let excess = ((total + incoming) as f64 - target).max(0.0);
        let evicted = evict(files, entries, excess * found as f64 / total.saturating_sub(swept).max(1) as f64)?;

        let (now_counted, tally) =
            (length(files, &self.path)?, if start == 0 { 0 } else { length(files, &self.tally)? });
        let (left, is_last) = (found - evicted, start + width >= BUCKETS);
        // Another process may have taken the same step meanwhile.
        let is_first = length(files, &self.cursor)? == cursor;
        if is_first && is_last {
            set_length(files, &self.path, tally + left + now_counted.saturating_sub(counted))?;
            if cursor > 0 {
                set_length(files, &self.cursor, 0)?;
            }
            files.take(&self.began, &self.stamp)?;
            return Ok(left);
        }
        if is_first {
            set_length(files, &self.tally, tally + left)?;
            set_length(files, &self.cursor, start + width)?;
        }
        set_length(files, &self.path, now_counted.saturating_sub(expired + evicted)).map(|()| left)
    }

    /// The entries with these names. It removes expired ones and abandoned drafts on the way, and gives their units.
    fn live<'a>(&self, files: &dyn Files, names: impl Iterator<Item = &'a str>) -> io::Result<(Vec<Entry>, u64)> {
        let (mut entries, mut expired, now) = (Vec::new(), 0, files.now());
        for name in names {
            let path = format!("{}/{name}", self.root);
            let Some(info) = files.info(&path)?.filter(|info| info.is_file) else { continue };
            let (is_draft, units) = (name.ends_with(DRAFT_ENDING), self.units(info.size));
            if now - info.modified <= if is_draft { DRAFT_AGE_MS } else { self.ttl_ms } {
                entries.push(Entry { path, units, used_at: info.modified, is_draft });
            } else if files.discard(&path)? {
                expired += units;
            }
        }
        Ok((entries, expired))
    }
}

/// Removes the least recently used entries until `units` are free, and gives how many that were.
fn evict(files: &dyn Files, mut entries: Vec<Entry>, units: f64) -> io::Result<u64> {
    let mut evicted = 0;
    // Positive floats are in the order of their bits.
    entries.sort_by_key(|entry| entry.used_at.to_bits());
    for entry in entries.iter().filter(|entry| !entry.is_draft) {
        if evicted as f64 >= units {
            break;
        }
        // Listing takes time, in which another process may have handed this alias out again.
        if files.info(&entry.path)?.is_none_or(|info| info.modified == entry.used_at) {
            files.discard(&entry.path)?;
            evicted += entry.units;
        }
    }
    Ok(evicted)
}

/// Of an entry or its draft. The ledger's own files have none.
fn bucket_of(name: &str) -> Option<u64> {
    name.split('.').next()?.parse::<Alias>().ok().map(|alias| alias % BUCKETS)
}

fn length(files: &dyn Files, path: &str) -> io::Result<u64> {
    Ok(files.info(path)?.map_or(0, |info| info.size))
}

fn set_length(files: &dyn Files, path: &str, length: u64) -> io::Result<()> {
    files.write(path, b"", Writing::Append)?;
    files.set_size(path, length)
}
