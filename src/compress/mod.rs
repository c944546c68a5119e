//! Detects what a text is, and shrinks it by its kind.

mod base64;
mod detect;
pub(crate) mod excerpt;
mod exempt;
pub(crate) mod fetch;
pub(crate) mod footer;
mod hints;
mod html;
mod http;
mod json;
mod lines;
mod margin;
mod outcome;
pub(crate) mod pipeline;
mod proof;
mod range;
mod request;
mod route;
mod search;
pub(crate) mod shown;
mod shrink;
mod table;
mod view;

pub(crate) use exempt::lies_in;
pub use footer::DEFAULT_FETCH_HINT;
#[doc(hidden)]
pub use footer::{agent_fetch_hint, shell_fetch_hint};
pub use json::expand;
pub use outcome::{Action, CompressResult, Gate, Kind, SkipReason, WITHHELD};
pub use request::CompressOptions;
#[doc(hidden)]
pub use shown::{Repeat, Shown};

pub(crate) use hints::is_command;

use self::route::Routing;
use crate::Weir;
use crate::redact::Redacted;

/// What [`shrink`] made of a text.
struct Draft {
    pub detected: Kind,
    pub routing: Routing,
    pub outcome: Result<Shrunk, SkipReason>,
}

/// A smaller text, without its footer.
struct Shrunk {
    pub text: String,
    pub steps: Vec<&'static str>,
    pub lossless: bool,
}

/// Shrinks `text`. A lossy result leaves room in the budget for a line break and `footer`, which the caller appends
/// once the original is stored.
fn shrink(text: &Redacted, options: &CompressOptions, footer: &str, weir: &Weir) -> Draft {
    shrink::draft(text, options, footer, weir)
}

type Packer = fn(&str) -> Option<String>;

/// The lossless regroupers. Each recognises its own format.
const PACKERS: &[(Kind, Packer)] = &[(Kind::Search, search::pack), (Kind::Table, table::pack)];

/// The lossless form of search results or of a table.
fn regroup(text: &str) -> Option<(Kind, String)> {
    PACKERS.iter().find_map(|&(kind, pack)| Some((kind, pack(text)?)))
}

impl CompressOptions {
    fn failed(&self) -> bool {
        self.exit_code.is_some_and(|code| code != 0)
    }
}

impl Kind {
    /// Whether a text of this kind is never rewritten.
    fn is_verbatim(self) -> bool {
        matches!(self, Kind::Code | Kind::Diff | Kind::Config | Kind::Markdown | Kind::Base64)
    }
}
