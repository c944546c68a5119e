//! Bounded, redacted records of tool calls: made by an [`Activity`], checked by a [`Collector`], read as [`Row`]s.
//!
//! ```
//! use toolweir::activity::{Activity, Collector, Ending, Opening, Operation, Outcome, Presenter, Rows};
//! use toolweir::redact::Redactor;
//!
//! let (redactor, mut activity) = (Redactor::default(), Activity::default());
//! let grep = Operation::new("grep", Presenter::Observation);
//! let call = activity.invocation([7; 16], None);
//! let start = activity.start_event(&redactor, &call, &grep, &Opening::default(), 1_000)?;
//! let ending = Ending { result: Some("3 matches".into()), ..Ending::new(Outcome::Succeeded, 1_000) };
//! let terminal = activity.terminal_event(&redactor, &call, &grep, &ending, 1_012)?;
//!
//! let (mut collector, mut rows) = (Collector::default(), Rows::default());
//! for event in [start, terminal] {
//!     collector.accept(&event)?;
//!     rows.add(event);
//! }
//! assert_eq!(rows.receipt().rows[0].duration_ms, Some(12));
//! # Ok::<(), toolweir::activity::EventError>(())
//! ```

mod block;
mod build;
mod collector;
mod error;
mod event;
mod evidence;
mod fit;
mod id;
mod receipt;
mod report;
mod row;
mod rows;
#[cfg(test)]
mod schema;
mod scrub;
mod summary;
mod wire;

pub use block::Block;
pub use build::{Activity, Ending, Opening, Operation};
pub use collector::Collector;
pub use error::EventError;
pub use event::{Classification, Event, Format, Invocation, Outcome, Phase, Presenter, Start, Terminal};
pub use evidence::{Diff, DiffLine, FileChange, LineKind};
pub use id::InvocationId;
pub use receipt::Receipt;
pub use report::{Fetched, Report};
pub use row::{Counts, Row, State};
pub use rows::Rows;

pub(crate) use fit::json_len;
pub(crate) use report::count;
#[cfg(test)]
pub(crate) use wire::WireEvent;
