//! Output that is read line by line: tests, builds, logs, and mixtures of them.
//!
//! Each compressor claims the rows that it recognises, in the order of [`Reading::new`]. A row that none claims stays.

mod again;
mod alarm;
mod budget;
mod clip;
pub(super) mod diagnostics;
pub(super) mod filtered;
mod formats;
mod frames;
mod generated;
mod hash;
mod intent;
mod kinship;
pub(super) mod logs;
pub(super) mod pattern;
mod plan;
mod progress;
mod pytest;
mod rank;
mod render;
mod repeats;
pub(super) mod reports;
pub(super) mod rows;
mod runs;
mod sign;
mod steps;
mod stretches;
mod vital;
mod worth;

pub(super) use budget::{Budget, cut};
pub(super) use hash::Index;
pub(super) use progress::sounds_bad;

use self::alarm::Alarm;
use self::filtered::Wish;
use self::formats::Role;
use self::intent::Intent;
use self::plan::{Fate, Plan};
use self::reports::Report;
use self::rows::TextRows;
use super::hints::Provenance;
use super::{CompressOptions, Kind};
use crate::sort::sort_by;

/// After a failure that nothing explains, this many rows at the end stay.
const TAIL_ROWS: usize = 20;

/// What the compressors made of a text.
pub(super) struct Reading<'a> {
    rows: &'a TextRows<'a>,
    plan: Plan<'a>,
    intent: Intent,
    /// What the user's filters want for each row. Empty if they want nothing.
    wishes: Vec<Wish>,
    /// Whether the command is known to have failed.
    failed: bool,
    pub kind: Kind,
}

impl<'a> Reading<'a> {
    /// A reading that keeps every row, for a text that loses lines only to a budget.
    pub fn whole(rows: &'a TextRows<'a>, kind: Kind, options: &CompressOptions) -> Self {
        Self {
            rows,
            plan: Plan::new(rows),
            intent: Intent::new(options.intent.as_deref(), rows),
            wishes: Vec::new(),
            failed: options.failed(),
            kind,
        }
    }

    pub fn new(rows: &'a TextRows<'a>, provenance: Provenance, options: &CompressOptions) -> Self {
        let mut reading = Self::whole(rows, Kind::Unknown, options);
        if !rows.are_lines() {
            return reading;
        }
        let plan = &mut reading.plan;
        mark_superseded(rows, plan);
        stretches::pin_quoted(rows, plan);
        // Each line that a search or a query found was asked for, whatever it looks like.
        let may_fold = provenance != Provenance::Search;
        let tests = may_fold && mark_tests(rows, plan, provenance, options);
        // Any line that is not surely a tool's own could be from the file that the command also printed.
        let is_all_output = provenance != Provenance::PartlyFile;
        let has_steps = may_fold && is_all_output && steps::mark(rows, plan);
        let build = may_fold && (has_steps | diagnostics::mark(rows, plan, tests) | progress::mark(rows, plan));
        let report = Report::of(rows.span(0..rows.len())).filter(|_| may_fold && is_all_output);
        report.inspect(|report| report.mark(rows, plan));
        let mut log = false;
        if is_all_output {
            repeats::mark_duplicates(rows, plan);
            repeats::mark_cycles(rows, plan);
        }
        if is_all_output && may_fold {
            let context = logs::Context { known_log: provenance == Provenance::Log, in_tests: tests };
            log = logs::mark(rows, plan, context) * 2 > rows.len() || plan.fates.contains(&Fate::Routine);
        }
        let has_traces = tests || (!log && (build || (may_fold && is_all_output && frames::has_traceback(rows))));
        if has_traces {
            frames::mark(rows, plan);
        }
        // Each resource of a plan is to be checked, however like the last it is.
        if report.map_or(has_traces, |report| tests || report != Report::Terraform) {
            repeats::mark_blocks(rows, plan);
        }
        sort_by(&mut plan.echoes, |echo| (echo.row as usize, 0));
        keep_ending(rows, plan, reading.failed);
        let has_generated = may_fold && generated::mark(rows, plan, options);
        reading.intent.restore(rows, plan);
        render::settle(rows, plan);
        if is_all_output {
            stretches::pack(rows, plan, tests || build || reading.failed);
        }
        reading.kind = match (tests, build, log) {
            _ if !plan.packed.is_empty() || has_generated => Kind::Mixed,
            (true, ..) => Kind::Test,
            (_, true, true) => Kind::Mixed,
            (_, true, _) => Kind::Build,
            (.., true) => Kind::Log,
            _ => Kind::Unknown,
        };
        reading
    }

    /// A reading of a diff that leaves out its lock files and generated files, if it has any.
    pub fn without_generated(rows: &'a TextRows<'a>, options: &CompressOptions) -> Option<Self> {
        let mut reading = Self::whole(rows, Kind::Diff, options);
        let has_generated = rows.are_lines() && generated::mark(rows, &mut reading.plan, options);
        reading.intent.restore(rows, &mut reading.plan);
        has_generated.then_some(reading)
    }

    /// The text as it is to be read.
    pub fn text(&self) -> String {
        self.write(&self.plan)
    }

    /// The text with its omissions marked, if it has any.
    pub fn lossy(&self) -> Option<String> {
        self.plan.omits_anything().then(|| self.write(&self.plan))
    }

    /// Takes back every omission but the frames that a terminal replaced, so that no line of the original is missing.
    pub fn keep_all_lines(&mut self) {
        self.plan = Plan::new(self.rows);
        mark_superseded(self.rows, &mut self.plan);
        render::settle(self.rows, &mut self.plan);
    }

    /// Folds and keeps what the user's filters say, whatever else was planned.
    pub fn obey(&mut self, wishes: Vec<Wish>) {
        if !wishes.is_empty() {
            filtered::mark(self.rows, &mut self.plan, &wishes);
        }
        self.wishes = wishes;
    }

    /// Also leaves out what the reader has been shown before, and says whether there was any. `written` has the same rows
    /// with any margin that was taken off.
    pub fn fold_shown(&mut self, written: &TextRows, options: &CompressOptions) -> bool {
        let is_wanted = |row| self.wishes.get(row) == Some(&Wish::Keep) || self.intent.matches(self.rows.get(row));
        again::mark([self.rows, written], &mut self.plan, self.kind, options, &is_wanted);
        !self.plan.again.is_empty()
    }

    /// The text with nothing omitted, if any of it could be packed.
    pub fn lossless(&self) -> Option<String> {
        let packed = (!self.plan.packed.is_empty()).then(|| self.plan.packed.clone())?;
        Some(self.write(&Plan { packed, ..Plan::new(self.rows) }))
    }

    /// Whether the text is read from its start, with no line that matters more than another. What a failing command
    /// printed may look like a file, and still holds the reason.
    fn is_file(&self) -> bool {
        (self.kind.is_verbatim() || self.kind == Kind::Prose) && !self.failed
    }

    fn write(&self, plan: &Plan) -> String {
        render::render(self.rows, plan, &|out, kept| out.push_str(self.rows.span(kept)))
    }
}

/// Returns whether the text holds a test run.
fn mark_tests<'a>(rows: &TextRows<'a>, plan: &mut Plan<'a>, provenance: Provenance, options: &CompressOptions) -> bool {
    let is_pytest = provenance != Provenance::PartlyFile && pytest::is_run(rows);
    if is_pytest {
        pytest::mark_cut_report(rows, plan);
    }
    let tests = runs::mark(rows, plan, provenance == Provenance::Tests, is_pytest);
    if is_pytest {
        let command = options.command.as_deref().unwrap_or_default();
        pytest::mark(rows, plan, [" -W", "arning", "eprecat"].iter().any(|part| command.contains(part)));
    }
    tests
}

fn mark_superseded(rows: &TextRows, plan: &mut Plan) {
    rows.superseded().for_each(|row| plan.fates[row] = Fate::Progress);
}

/// The last line stays, as the state that things were left in. So does the tail of a failure that nothing explains.
fn keep_ending(rows: &TextRows, plan: &mut Plan, failed: bool) {
    let Some(last) = (0..rows.len()).rfind(|&row| !rows.is_blank(row)) else { return };
    let tail = (last + 1).saturating_sub(TAIL_ROWS)..last + 1;
    let tells_failure = |row: usize| plan.fates[row].stays() && alarm::of(rows.get(row)) == Alarm::Error;
    if failed && !tail.clone().any(tells_failure) && !plan.fates.contains(&Fate::Failure) {
        tail.for_each(|row| plan.restore(row));
    } else if !matches!(plan.fates[last], Fate::Duplicate | Fate::Echo | Fate::Filler) {
        plan.restore(last);
    }
}

/// Whether Python or pytest has printed a traceback or a run, and no file holds that as a string.
pub(super) fn has_python_failure(rows: &TextRows) -> bool {
    let is_quoted =
        || (0..rows.len()).any(|row| ["\"\"\"", "'''", "```"].iter().any(|quote| rows.get(row).starts_with(quote)));
    (frames::has_traceback(rows) || pytest::is_run(rows)) && !is_quoted()
}

/// Whether only a test runner, a build or an installer would print this line.
pub(super) fn is_tool_output(line: &str) -> bool {
    let is_sure = |role| {
        matches!(role, Role::Pass | Role::SurePass | Role::Start | Role::LooseStart | Role::Failures | Role::Summary)
    };
    runs::role(line).is_some_and(is_sure) || progress::is_progress(line)
}

/// A line without the blanks around it, or the prefix that BuildKit or a CI service gave it.
fn body(line: &str) -> &str {
    let prefix_words = match line.as_bytes() {
        [b'#', b'0'..=b'9', ..] if pattern::matches_any(&["#~ ~.~ *"], line) => 2,
        [b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', ..] if pattern::matches_any(&["~-~-~T~:~:~.~Z *"], line) => 1,
        _ => return line.trim_ascii(),
    };
    line.splitn(prefix_words + 1, ' ').last().unwrap_or(line).trim_ascii()
}
