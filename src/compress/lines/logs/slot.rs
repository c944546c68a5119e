//! What one position of a template has held, so that the lines with something unusual there can stay.

use super::template::Value;

/// A position with this many shapes, or a fifth as many as it has lines, holds a choice (a path, a state) and each
/// shape is shown once. With more it holds identifiers.
const FEW_SHAPES: usize = 8;
const LINES_PER_SHAPE: usize = 5;
const MAX_CHOICES: usize = 64;

/// No more shapes than this are remembered for one position.
pub(super) const MAX_KNOWN_SHAPES: usize = 512;

/// Among many shapes that come again and again, those that came once are odd if there are no more than this.
const MAX_ODD_SHAPES: usize = 4;

/// An amount stands out when it is this many times the mean of the others, or this many times their largest.
const OVER_MEAN: u64 = 12;
const OVER_LARGEST: u64 = 2;

/// The smallest amount stands out when the next is this many times as large.
const UNDER_SMALLEST: u64 = 12;

/// A value is rare when it has less than this part of an even share of its position's lines.
const RARITY: u32 = 4;

/// A position holds a setting when its value lasts this many lines on average.
const STEADY_LINES: u32 = 10;

/// A value or an amount, with the first record that had it.
#[derive(Clone, Copy, Default)]
struct Seen {
    value: u64,
    record: u32,
    count: u32,
}

#[derive(Clone, Default)]
pub(super) struct Slot {
    pub last_shape: Option<u64>,
    pub shapes: usize,
    /// How many of its shapes came back after another.
    pub recurring_shapes: usize,
    lines: u32,
    /// Its exact values, unless it `has_many`.
    values: [Seen; 6],
    has_many: bool,
    last_value: u64,
    changes: u32,
    /// Its largest amounts, the largest first.
    largest: [Seen; 4],
    /// The complements of its smallest amounts, the smallest first.
    smallest: [Seen; 2],
    amounts: u64,
    sum: u64,
}

impl Slot {
    pub fn add(&mut self, value: &Value, record: usize) {
        let record = record as u32;
        self.lines += 1;
        if !self.has_many {
            self.changes += u32::from(std::mem::replace(&mut self.last_value, value.exact) != value.exact);
            match self.values.iter_mut().find(|seen| seen.count == 0 || seen.value == value.exact) {
                Some(seen) if seen.count > 0 => seen.count += 1,
                Some(seen) => *seen = Seen { value: value.exact, record, count: 1 },
                None => self.has_many = true,
            }
        }
        let Some(amount) = value.amount else { return };
        (self.amounts, self.sum) = (self.amounts + 1, self.sum.saturating_add(amount));
        rank(&mut self.largest, amount, record);
        rank(&mut self.smallest, !amount, record);
    }

    /// Whether the first record with one of its shapes stays.
    pub fn shows_shape(&self, recurs: bool) -> bool {
        let holds_choices =
            self.shapes <= FEW_SHAPES.max(self.lines as usize / LINES_PER_SHAPE) && self.shapes < MAX_CHOICES;
        holds_choices || (!recurs && self.shapes - self.recurring_shapes <= MAX_ODD_SHAPES)
    }

    /// Reports the records whose value here is rare, or far from the usual. Each value of a setting is news, and so
    /// is each of a few in an alarm: it may be the code of another error.
    pub fn unusual(&self, is_alarm: bool, report: &mut dyn FnMut(u32)) {
        let values = if self.has_many { 0 } else { self.values.iter().filter(|seen| seen.count > 0).count() };
        let is_each_news = is_alarm || self.changes <= self.lines / STEADY_LINES;
        for seen in &self.values[..values] {
            if is_each_news || seen.count < self.lines.div_ceil(RARITY * values as u32) {
                report(seen.record);
            }
        }
        let [top @ .., next] = &self.largest;
        let Some(others) = self.amounts.checked_sub(top.len() as u64).filter(|&others| others > 0) else { return };
        let mean = top.iter().fold(self.sum, |sum, seen| sum.saturating_sub(seen.value)) / others;
        let limit = mean.saturating_mul(OVER_MEAN).min(next.value.saturating_mul(OVER_LARGEST));
        top.iter().filter(|seen| seen.value > limit).for_each(|seen| report(seen.record));
        let [least, next] = self.smallest;
        if !least.value < !next.value / UNDER_SMALLEST {
            report(least.record);
        }
    }
}

/// Puts a value among the `best`, which are in descending order, if it belongs there.
fn rank(best: &mut [Seen], value: u64, record: u32) {
    let mut entry = Seen { value, record, count: 1 };
    if best.last().is_some_and(|last| value > last.value) {
        for seen in best.iter_mut().skip_while(|seen| seen.value >= value) {
            std::mem::swap(seen, &mut entry);
        }
    }
}
