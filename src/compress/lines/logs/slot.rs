//! What one position of a template has held, so that the lines with something unusual there can stay.

use super::template::Value;

/// A position with this many shapes, or a fifth as many as it has lines, holds a choice (a path, a state) and each
/// shape is shown once. With more it holds identifiers.
const FEW_SHAPES: usize = 8;
const LINES_PER_SHAPE: usize = 5;
pub(super) const MAX_SHAPES: usize = 64;

/// An amount stands out when it is this many times the mean of the others.
const OUTLIER_FACTOR: u64 = 20;

/// A value stands out when its position has few, and it is on fewer than one line in this many.
const RARITY: u32 = 10;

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
    lines: u32,
    /// Its first few exact values. They mean nothing once their counts fall short of `lines`.
    values: [Seen; 3],
    /// Its largest amounts, the largest first.
    largest: [Seen; 3],
    amounts: u64,
    sum: u64,
}

impl Slot {
    pub fn add(&mut self, value: &Value, record: usize) {
        let record = record as u32;
        self.lines += 1;
        if let Some(seen) = self.values.iter_mut().find(|seen| seen.count == 0 || seen.value == value.exact) {
            let first = if seen.count == 0 { record } else { seen.record };
            *seen = Seen { value: value.exact, record: first, count: seen.count + 1 };
        }
        let Some(amount) = value.amount else { return };
        (self.amounts, self.sum) = (self.amounts + 1, self.sum.saturating_add(amount));
        if let Some(rank) = self.largest.iter().position(|seen| amount > seen.value) {
            self.largest.copy_within(rank..2, rank + 1);
            self.largest[rank] = Seen { value: amount, record, count: 1 };
        }
    }

    pub fn holds_choices(&self) -> bool {
        self.shapes <= FEW_SHAPES.max(self.lines as usize / LINES_PER_SHAPE) && self.shapes < MAX_SHAPES
    }

    /// The records whose value here is rare or far larger than usual. In an alarm, each of a few values is news: it
    /// may be the code of another error.
    pub fn unusual(&self, is_alarm: bool) -> impl Iterator<Item = usize> {
        let has_few = self.values.iter().map(|seen| seen.count).sum::<u32>() == self.lines;
        let rare = self
            .values
            .iter()
            .filter(move |seen| has_few && seen.count > 0 && (is_alarm || seen.count * RARITY < self.lines));
        let others = self.amounts.saturating_sub(self.largest.len() as u64);
        let mean = self.sum.saturating_sub(self.largest.iter().map(|seen| seen.value).sum()).checked_div(others);
        let stands_out = move |seen: &&Seen| mean.is_some_and(|mean| seen.value > mean.saturating_mul(OUTLIER_FACTOR));
        rare.chain(self.largest.iter().filter(stands_out)).map(|seen| seen.record as usize)
    }
}
