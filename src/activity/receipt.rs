//! The rows of an activity, whole or within a bound.

use std::collections::BinaryHeap;

use serde::Serialize;

use super::{Classification, Counts, Row, Rows, State, json_len};
use crate::limits::{MAX_RECEIPT_BYTES, MAX_RECEIPT_ROWS};

/// Room for the counts around the rows.
const FRAME_BYTES: usize = 256;

/// Room for the comma after a row, and for a host that nests the rows under a key.
const ROW_FRAME_BYTES: usize = 16;

/// What a person reads of an activity.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Receipt {
    /// In reading order, each followed by those under it.
    pub rows: Vec<Row>,
    /// The calls by state, the omitted ones too.
    pub counts: Counts,
    /// How many rows had to go.
    pub omitted: usize,
}

impl Rows {
    /// Every row.
    pub fn all(&self) -> Receipt {
        let rows: Vec<Row> = self.arrange(&|_| true).into_iter().map(|place| self.placed(place)).collect();
        let mut counts = Counts::default();
        rows.iter().for_each(|row| counts.add(row.state));
        Receipt { rows, counts, omitted: 0 }
    }

    /// At most 128 rows in 64 KiB. Bodies go before rows do, and failures are the last rows to go.
    pub fn receipt(&self) -> Receipt {
        let places = self.arrange(&|_| true);
        let mut counts = Counts::default();
        places.iter().for_each(|&(index, _)| counts.add(self.row(index).state));

        let mut ranked: BinaryHeap<_> =
            places.iter().enumerate().map(|(at, place)| (worth(self.row(place.0)), at)).collect();
        let best = std::iter::from_fn(|| ranked.pop()).take(MAX_RECEIPT_ROWS);
        let mut kept: Vec<(usize, Row)> = best.map(|(_, at)| (places[at].0, self.placed(places[at]))).collect();
        shrink(&mut kept);

        let position = |index: usize| kept.iter().position(|(kept, _)| *kept == index);
        let shown = self.arrange(&|index| position(index).is_some());
        let rows =
            shown.into_iter().filter_map(|(index, depth)| Some(Row { depth, ..kept[position(index)?].1.clone() }));
        Receipt { rows: rows.collect(), counts, omitted: places.len() - kept.len() }
    }
}

/// How much a reader would miss the row. Among equals, the later stays.
fn worth(row: &Row) -> usize {
    match (row.state, row.classification) {
        (State::Failed, _) => 5,
        (State::Running | State::Cancelled, _) => 4,
        (_, Classification::Mutation) => 3,
        (_, Classification::Verification) => 2,
        (_, Classification::Generic) => 1,
        (_, Classification::Observation) => 0,
    }
}

/// Sheds the heaviest rows' bodies and then drops rows from the end, until the rest fits.
fn shrink(kept: &mut Vec<(usize, Row)>) {
    let weight = |row: &Row| json_len(row) + ROW_FRAME_BYTES;
    let mut heaviest: BinaryHeap<_> = kept.iter().enumerate().map(|(at, (_, row))| (weight(row), at)).collect();
    let mut size = FRAME_BYTES + heaviest.iter().map(|(bytes, _)| bytes).sum::<usize>();
    while let Some((bytes, at)) = heaviest.pop().filter(|_| size > MAX_RECEIPT_BYTES) {
        kept[at].1.shed();
        size = size - bytes + weight(&kept[at].1);
    }
    while size > MAX_RECEIPT_BYTES {
        let Some((_, row)) = kept.pop() else { break };
        size -= weight(&row);
    }
}
