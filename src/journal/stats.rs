//! What was saved, net of what was fetched back.

use std::collections::{BTreeMap, BinaryHeap};

use chrono::{DateTime, NaiveDate};
use serde::{Deserialize, Serialize};

use super::query::is_in_session;
use super::timeline::fetched;
use super::{Bill, Leak, Timeline};
use crate::activity::{Row, State};
use crate::agent::{Claude, Dialect};

const MINUTE_MS: u64 = 60_000;

/// The widths of a chart's bars, in minutes. The narrowest that gives at most `MAX_BUCKETS` is taken.
const BUCKET_MINUTES: [u64; 7] = [1, 5, 15, 60, 6 * 60, 24 * 60, 7 * 24 * 60];
const MAX_BUCKETS: u64 = 120;

const LARGEST: usize = 20;

/// Which calls to count, and where a day begins.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct StatsQuery {
    /// Only this session's.
    pub session: Option<String>,
    /// Only those that began at or after this time, in epoch milliseconds.
    pub since: Option<u64>,
    /// How far the reader's clock is ahead of UTC, all year round.
    pub utc_offset_minutes: Option<i32>,
}

/// Savings, in all and in parts. Tokens are estimates.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stats {
    /// All calls together.
    pub total: Totals,
    /// By the tool's name. A fetch's tokens count against the tool whose output it fetched.
    pub by_tool: Vec<Group>,
    /// By `YYYY-MM-DD`, in order.
    pub by_day: Vec<Group>,
    /// By the folder that a session began in. The empty key stands for calls of which that is not known.
    pub by_project: Vec<Group>,
    /// By agent, such as `claude` or `codex`. The empty key stands for calls that no agent has reported.
    pub by_agent: Vec<Group>,
    /// Commands alone, by their main program, such as `git diff`.
    pub by_command: Vec<Group>,
    /// What the savings come to on a provider's bill.
    pub bill: Bill,
    /// By stretches of `bucket_ms`, in order. The key is where one starts, in epoch milliseconds. None is empty.
    pub over_time: Vec<Group>,
    /// The length of those stretches.
    pub bucket_ms: u64,
    /// The 20 largest outputs that were not made smaller, largest first.
    pub largest_uncompressed: Vec<Row>,
    /// The credentials that went to the model unmasked, oldest first.
    pub leaks: Vec<Leak>,
}

/// The totals of one tool, day or stretch of time.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Group {
    /// Which one.
    pub key: String,
    /// Its totals.
    pub totals: Totals,
}

/// Sums over some calls.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Totals {
    /// How many there are.
    pub calls: u64,
    /// How many of them failed.
    pub failed: u64,
    /// What the host would have sent, fetches aside.
    pub tokens_before: u64,
    /// What the model received, fetches aside.
    pub tokens_after: u64,
    /// What it fetched back.
    pub tokens_fetched: u64,
    /// Before, less after, less fetched. It may be negative.
    pub tokens_saved: i64,
    /// How many credentials were masked.
    pub masks: u64,
}

impl Totals {
    pub(crate) fn add_call(&mut self, row: &Row) {
        self.calls += 1;
        self.failed += u64::from(row.state == State::Failed);
        let Some(report) = &row.report else { return };
        self.masks += u64::from(report.masks);
        // What a page of an original leaves out is still to be fetched, and no saving.
        let fetched = report.fetched.map_or(0, |fetched| fetched.tokens);
        if report.fetched.is_none() || fetched < report.tokens_after {
            let [before, after] = [report.tokens_before, report.tokens_after].map(|it| it.saturating_sub(fetched));
            self.tokens_before += u64::from(before);
            self.tokens_after += u64::from(after);
            self.tokens_saved += i64::from(before) - i64::from(after);
        }
    }

    /// Counts what the call has fetched back, which [`Self::add_call`] leaves out.
    pub(crate) fn add_fetch(&mut self, row: &Row) {
        let tokens = fetched(row).map_or(0, |fetched| fetched.tokens);
        self.tokens_fetched += u64::from(tokens);
        self.tokens_saved -= i64::from(tokens);
    }
}

/// Totals by key, in the keys' order.
#[derive(Default)]
struct Tally {
    by_key: BTreeMap<String, usize>,
    totals: Vec<Totals>,
}

impl Tally {
    fn of(&mut self, key: String) -> &mut Totals {
        let at = *self.by_key.entry(key).or_insert(self.totals.len());
        self.totals.resize(self.by_key.len(), Totals::default());
        &mut self.totals[at]
    }

    fn groups(&self) -> Vec<Group> {
        self.by_key.iter().map(|(key, &at)| Group { key: key.trim_start().into(), totals: self.totals[at] }).collect()
    }
}

impl Timeline {
    /// The savings of the calls that match `query`. `zone` says how many minutes the reader's clock is ahead of UTC at a
    /// time, unless the query does.
    pub fn stats(&self, query: &StatsQuery, zone: &dyn Fn(u64) -> i32) -> Stats {
        let wanted = |row: &Row| is_in_session(row, &query.session) && query.since <= Some(row.started_at);
        let calls: Vec<usize> = self.counted().filter(|&index| wanted(self.row(index))).collect();
        let times = || calls.iter().map(|&index| self.row(index).started_at);
        let minutes = (times().max().unwrap_or(0) - times().min().unwrap_or(0)) / MINUTE_MS;
        let width = BUCKET_MINUTES.into_iter().find(|width| minutes / width < MAX_BUCKETS);
        let bucket_ms = width.unwrap_or(minutes / MAX_BUCKETS + 1) * MINUTE_MS;
        let offset = |time| i64::from(query.utc_offset_minutes.unwrap_or_else(|| zone(time))) * MINUTE_MS as i64;

        let mut total = Totals::default();
        let [mut tools, mut days, mut buckets, mut projects, mut agents, mut commands] = <[Tally; 6]>::default();
        for &index in &calls {
            let (row, extra) = (self.row(index), &self.extras[index]);
            let (session, ahead) = (&self.sessions[extra.session], offset(row.started_at));
            let local = row.started_at.saturating_add_signed(ahead);
            let mut bucket = row.started_at.saturating_sub(local % bucket_ms);
            if bucket_ms > 60 * MINUTE_MS {
                // The clock may have changed since the stretch began.
                bucket = bucket.saturating_add_signed(ahead - offset(bucket));
            }
            let of_hook = if session.turns.is_empty() || row.scope.is_none() { "" } else { Claude.name() };
            let agent = session.agent.clone().filter(|_| row.scope.is_some()).unwrap_or(of_hook.into());
            let project = session.project.clone().filter(|_| row.scope.is_some()).unwrap_or_default();
            // Padded, so that the keys sort as numbers.
            let bucket = buckets.of(format!("{bucket:>16}"));
            for totals in [&mut total, days.of(date(local)), bucket, projects.of(project), agents.of(agent)] {
                totals.add_call(row);
                totals.add_fetch(row);
            }
            let source = extra.source.unwrap_or(index);
            tools.of(row.operation.clone()).add_call(row);
            tools.of(self.row(source).operation.clone()).add_fetch(row);
            extra.program.iter().for_each(|program| commands.of(program.clone()).add_call(row));
            self.extras[source].program.iter().for_each(|program| commands.of(program.clone()).add_fetch(row));
        }
        let is_wanted =
            |leak: &&Leak| query.session.as_ref().is_none_or(|id| *id == leak.session) && query.since <= Some(leak.at);
        Stats {
            total,
            by_tool: tools.groups(),
            by_day: days.groups(),
            by_project: projects.groups(),
            by_agent: agents.groups(),
            by_command: commands.groups(),
            bill: self.bill(&calls),
            over_time: buckets.groups(),
            bucket_ms,
            largest_uncompressed: self.largest_uncompressed(&calls),
            leaks: self.leaks.iter().filter(is_wanted).cloned().collect(),
        }
    }

    fn largest_uncompressed(&self, calls: &[usize]) -> Vec<Row> {
        let size = |&index: &usize| {
            let report =
                self.row(index).report.as_ref().filter(|it| it.skip_reason.is_some() && it.fetched.is_none())?;
            (report.tokens_after > 0).then_some((report.tokens_after as usize, index))
        };
        let mut largest: BinaryHeap<_> = calls.iter().filter_map(size).collect();
        let mut rows: Vec<Row> =
            std::iter::from_fn(|| largest.pop()).take(LARGEST).map(|(_, index)| self.row(index).clone()).collect();
        rows.iter_mut().for_each(Row::shed);
        rows
    }
}

/// The date of a time in epoch milliseconds, such as `2026-01-05`.
fn date(time: u64) -> String {
    let time = time.try_into().ok().and_then(DateTime::from_timestamp_millis);
    time.map_or(NaiveDate::MAX, |time| time.date_naive()).to_string()
}

#[test]
fn dates_cross_leap_days_and_years() {
    let dates = [0, 11_016, 11_017, 20_818, 20_819, 47_541].map(|day| date(day * 24 * 60 * MINUTE_MS));
    assert_eq!(dates, ["1970-01-01", "2000-02-29", "2000-03-01", "2026-12-31", "2027-01-01", "2100-03-01"]);
}
