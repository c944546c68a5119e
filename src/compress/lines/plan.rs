//! What becomes of each row. Compressors fill in a plan, and only the renderer writes text.

use std::ops::Range;

use super::rows::TextRows;

/// What becomes of a row, and why. The first three stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    /// Nothing has claimed it.
    Open,
    /// Part of the report of a failure, in which nothing is a pass or progress, whatever it looks like.
    Failure,
    /// It stays as it is, short of a budget.
    Pinned,
    /// A blank line, heading or start line that goes with its neighbours, and is not counted.
    Filler,
    Passed,
    Suite,
    Progress,
    /// What a test runner says of itself before it starts.
    Banner,
    /// A step of a build that did not have to run.
    Cached,
    /// Lines that a CI service shows closed.
    Group,
    /// A field that every report of its kind has.
    Stock,
    /// A configuration of Gradle's with no dependencies.
    Unused,
    /// The hunks of a lock file or a generated file.
    Generated,
    Excerpt,
    Advice,
    Frame,
    /// An overload in a library's header that a call did not match.
    Candidate,
    /// A diagnostic whose message stands above, and whose location is listed.
    Echo,
    /// Part of a block that stands above.
    Repeat,
    /// The same as the line before it.
    Duplicate,
    /// Part of a stretch that an earlier output has shown.
    Shown,
    /// A filter of the user's folds it.
    Filtered,
    Routine,
    LibraryWarning,
    /// A test or a module that raised the warning below.
    Raiser,
    RepeatedWarning,
    RepeatedError,
    OverBudget,
    ErrorOverBudget,
}

impl Fate {
    pub const COUNT: usize = Fate::ErrorOverBudget as usize + 1;

    pub fn stays(self) -> bool {
        self <= Fate::Pinned
    }
}

/// A diagnostic that repeats an earlier one's message.
pub(super) struct Echo<'a> {
    pub row: u32,
    /// The row under which the location is listed. Without one, it is listed in the marker that covers `row`.
    pub anchor: Option<u32>,
    pub location: &'a str,
    /// What ties a location in a marker to its message.
    pub rule: &'a str,
}

/// A stretch that an earlier output has shown.
#[derive(Clone)]
pub(super) struct Again {
    pub rows: Range<usize>,
    /// Which output, and what it is called.
    pub source: usize,
    pub name: String,
    pub skips_timings: bool,
}

/// Rows that are written in a lossless form of their own.
#[derive(Clone)]
pub(super) struct Packed {
    pub rows: Range<usize>,
    pub text: String,
}

/// The fate of each row, and what the markers say beyond counts. Each list is in the order of its rows.
pub(super) struct Plan<'a> {
    pub fates: Vec<Fate>,
    pub echoes: Vec<Echo<'a>>,
    /// Blocks, and the row at which each stood before.
    pub repeats: Vec<(Range<usize>, usize)>,
    pub again: Vec<Again>,
    /// Remarks, and the row that each stands under.
    pub notes: Vec<(usize, String)>,
    pub packed: Vec<Packed>,
}

impl Plan<'_> {
    /// A plan that keeps everything.
    pub fn new(rows: &TextRows) -> Self {
        Self {
            fates: vec![Fate::Open; rows.len()],
            echoes: vec![],
            repeats: vec![],
            again: vec![],
            notes: vec![],
            packed: vec![],
        }
    }

    /// Gives `fate` to those of `rows` that nothing has claimed.
    pub fn claim(&mut self, rows: Range<usize>, fate: Fate) {
        self.fates[rows].iter_mut().filter(|old| **old == Fate::Open).for_each(|old| *old = fate);
    }

    /// Makes sure that a row stays.
    pub fn restore(&mut self, row: usize) {
        if !self.fates[row].stays() {
            self.fates[row] = Fate::Pinned;
        }
    }

    /// Where the run of rows that stay, or go, as `start` does comes to an end.
    pub fn run_end(&self, start: usize) -> usize {
        let stays = self.fates[start].stays();
        start + self.fates[start..].iter().take_while(|fate| fate.stays() == stays).count()
    }

    pub fn omits_anything(&self) -> bool {
        self.fates.iter().any(|fate| !fate.stays())
    }
}
