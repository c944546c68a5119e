//! What was saved, net of what was fetched back.

use std::collections::{BTreeMap, BinaryHeap};

use chrono::{DateTime, NaiveDate};
use serde::{Deserialize, Serialize};

use super::Timeline;
use super::timeline::{fetched, is_in_session};
use crate::activity::{Row, State};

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
    /// How far the reader's clock is ahead of UTC.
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
    /// By stretches of `bucket_ms`, in order. The key is where one starts, in epoch milliseconds. None is empty.
    pub over_time: Vec<Group>,
    /// The length of those stretches.
    pub bucket_ms: u64,
    /// The 20 largest outputs that were not made smaller, largest first.
    pub largest_uncompressed: Vec<Row>,
    /// The credentials that went to the model unmasked, oldest first.
    pub leaks: Vec<Leak>,
}

/// A credential that went to the model by a way that toolweir could see and not close.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Leak {
    /// When it was found, in epoch milliseconds.
    pub at: u64,
    /// The session's id.
    pub session: String,
    /// What the user was told: its kind, and where it was from.
    pub message: String,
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
        if report.fetched.is_none() {
            self.tokens_before += u64::from(report.tokens_before);
            self.tokens_after += u64::from(report.tokens_after);
            self.tokens_saved += i64::from(report.tokens_before) - i64::from(report.tokens_after);
        }
    }

    fn add_fetch(&mut self, tokens: u32) {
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
    /// The savings of the calls that match `query`.
    pub fn stats(&self, query: &StatsQuery) -> Stats {
        let wanted = |row: &Row| is_in_session(row, &query.session) && query.since <= Some(row.started_at);
        let calls: Vec<_> = self.counted().filter(|(row, _)| wanted(row)).collect();
        let times = || calls.iter().map(|(row, _)| row.started_at);
        let minutes = (times().max().unwrap_or(0) - times().min().unwrap_or(0)) / MINUTE_MS;
        let width = BUCKET_MINUTES.into_iter().find(|width| minutes / width < MAX_BUCKETS);
        let bucket_ms = width.unwrap_or(minutes / MAX_BUCKETS + 1) * MINUTE_MS;
        let offset_ms = i64::from(query.utc_offset_minutes.unwrap_or(0)) * MINUTE_MS as i64;

        let (mut total, mut tools, mut days, mut buckets) = <(Totals, Tally, Tally, Tally)>::default();
        for &(row, source) in &calls {
            let local = row.started_at.saturating_add_signed(offset_ms);
            let tokens = fetched(row).map_or(0, |fetched| fetched.tokens);
            // Padded, so that the keys sort as numbers.
            let bucket = format!("{:>16}", row.started_at.saturating_sub(local % bucket_ms));
            for totals in [&mut total, days.of(date(local)), buckets.of(bucket)] {
                totals.add_call(row);
                totals.add_fetch(tokens);
            }
            tools.of(row.operation.clone()).add_call(row);
            tools.of(source.unwrap_or(row).operation.clone()).add_fetch(tokens);
        }
        let (by_tool, by_day, over_time) = (tools.groups(), days.groups(), buckets.groups());
        let is_wanted =
            |leak: &&Leak| query.session.as_ref().is_none_or(|id| *id == leak.session) && query.since <= Some(leak.at);
        let leaks = self.leaks.iter().filter(is_wanted).cloned().collect();
        Stats {
            total,
            by_tool,
            by_day,
            over_time,
            bucket_ms,
            largest_uncompressed: largest_uncompressed(&calls),
            leaks,
        }
    }
}

fn largest_uncompressed(calls: &[(&Row, Option<&Row>)]) -> Vec<Row> {
    let size = |(at, (row, _)): (usize, &(&Row, _))| {
        let report = row.report.as_ref().filter(|report| report.skip_reason.is_some() && report.fetched.is_none())?;
        (report.tokens_after > 0).then_some((report.tokens_after as usize, at))
    };
    let mut largest: BinaryHeap<_> = calls.iter().enumerate().filter_map(size).collect();
    let mut rows: Vec<Row> =
        std::iter::from_fn(|| largest.pop()).take(LARGEST).map(|(_, at)| calls[at].0.clone()).collect();
    rows.iter_mut().for_each(Row::shed);
    rows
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
