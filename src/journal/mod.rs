//! The history of an agent's sessions: its events become [`Record`]s, a host keeps them, and a [`Timeline`] folds them
//! into rows, turns and savings.

mod bill;
mod calls;
mod direct;
mod given;
mod presenting;
mod prints;
mod query;
mod record;
mod relays;
mod sessions;
mod stats;
mod timeline;
mod tracker;

pub use bill::Bill;
pub use direct::DirectCall;
pub use query::{CallDetail, RowPage, RowQuery};
pub use record::{Keep, Part, Record, RecordKind};
pub use sessions::{SentContext, SessionInfo, Turn};
pub use stats::{Group, Stats, StatsQuery, Totals};
pub use timeline::{Leak, Timeline};
pub use tracker::{CallOptions, Observation};

pub(crate) use direct::seeded;
pub(crate) use given::Handling;
#[cfg(any(feature = "viewer", all(test, not(target_arch = "wasm32"))))]
pub(crate) use query::{Search, is_in_session};
pub(crate) use record::{kept_text, lines_of};
pub(crate) use tracker::observe;

#[test]
fn journal_records() {
    #[rustfmt::skip]
    crate::records::check_records!(
        "journal",
        "import type { ActivityEvent, Counts, Diff, Row } from \"./activity.js\";\nimport type { Sighting } from \"./redact.js\";\n",
        Record, RecordKind, Part, crate::compress::Repeat, Keep, RowQuery, RowPage, CallDetail, SessionInfo, Turn,
        SentContext, StatsQuery, Stats, Group, Totals, Bill, Leak
    );
}
