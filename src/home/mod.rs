//! What toolweir keeps in files: originals, the journal, and each session's state.
//!
//! All of it works over a host's [`Files`], so that every host reads and writes one home in the same way. Any number
//! of processes can share it, and any of them can be killed at any time. The names and contents of the files are a
//! stored format.

mod disk;
mod files;
mod journal;
mod key;
mod layout;
mod ledger;
mod sessions;
mod store;

pub use files::{FileInfo, Files, Writing};
pub use journal::{FileJournal, JournalLimits, Page};
pub use key::mask_key;
pub(crate) use layout::variable;
pub use layout::{Layout, Platform, folder};
pub use sessions::{Attempt, FileSessions, Turn};
pub use store::{FileStore, StoreLimits};

const HOUR_MS: f64 = 3_600_000.0;
pub(crate) const DAY_MS: f64 = 24.0 * HOUR_MS;
