//! The history of an agent's sessions: its events become [`Record`]s, a host keeps them, and a [`Timeline`] folds them
//! into rows, turns and savings.

mod calls;
mod direct;
mod presenting;
mod record;
mod stats;
mod timeline;
mod tracker;

pub use direct::DirectCall;
pub use record::{Keep, Record, RecordKind};
pub use stats::{Group, Leak, Stats, StatsQuery, Totals};
pub use timeline::{CallDetail, RowPage, RowQuery, SessionInfo, Timeline, Turn};
pub use tracker::{CallOptions, Observation};

pub(crate) use record::kept_text;
pub(crate) use tracker::observe;

#[test]
fn journal_records() {
    #[rustfmt::skip]
    crate::records::check_records!(
        "journal", "import type { ActivityEvent, Counts, Diff, Row } from \"./activity.js\";\n",
        Record, RecordKind, Keep, RowQuery, RowPage, CallDetail, SessionInfo, Turn, StatsQuery,
        Stats, Group, Totals, Leak
    );
}
