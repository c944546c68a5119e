//! Brings an event within its limit without ever cutting a diff in the middle.

use std::collections::BinaryHeap;

use serde::Serialize;

use super::{Event, Phase};
use crate::limits::MAX_EVENT_BYTES;

/// Room for `,"omitted_diffs":` and its number.
const OMITTED_FIELD_BYTES: usize = 40;

/// The size of `value` as JSON. It is written out, since a counting writer would compile every serializer twice.
pub(crate) fn json_len(value: &impl Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |json| json.len())
}

impl Event {
    /// Drops whole diff bodies, heaviest first, until the event fits its limit.
    ///
    /// Such a file keeps its path and counts, and gets `is_truncated`. Should the paths alone be too many, the last
    /// files go, and `omitted_diffs` counts them.
    pub fn fit(&mut self) {
        if !matches!(&self.phase, Phase::Terminal(terminal) if !terminal.diffs.is_empty()) {
            return;
        }
        let mut size = json_len(self);
        let (true, Phase::Terminal(terminal)) = (size > MAX_EVENT_BYTES, &mut self.phase) else { return };
        let bodies = terminal.diffs.iter().enumerate().filter(|(_, diff)| !diff.lines.is_empty());
        let mut heaviest: BinaryHeap<_> = bodies.map(|(index, diff)| (json_len(&diff.lines), index)).collect();
        while let Some((_, index)) = heaviest.pop().filter(|_| size > MAX_EVENT_BYTES) {
            let diff = &mut terminal.diffs[index];
            size -= json_len(diff);
            diff.drop_body();
            size += json_len(diff);
        }
        if size <= MAX_EVENT_BYTES {
            return;
        }
        while size + OMITTED_FIELD_BYTES > MAX_EVENT_BYTES {
            let Some(last) = terminal.diffs.pop() else { break };
            size -= json_len(&last);
            terminal.omitted_diffs = terminal.omitted_diffs.saturating_add(1);
        }
    }
}
