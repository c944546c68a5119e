//! The way back from rendered text to its source.

use std::ops::Range;

/// Stands for the source of what the renderer made up: the blanks that a cursor jumped over, and line ends.
const NOWHERE: u32 = u32::MAX;

/// A map from byte ranges of rendered text to byte ranges of its source.
#[derive(Default)]
pub(crate) struct Trace {
    /// In rendered order. Each run lasts until the next begins.
    runs: Vec<Run>,
}

struct Run {
    rendered: u32,
    source: u32,
}

impl Run {
    fn source_of(&self, rendered: usize) -> Option<usize> {
        (self.source != NOWHERE).then(|| self.source as usize + (rendered - self.rendered as usize))
    }
}

impl Trace {
    /// The stretches of the source that show as `rendered`, in the order shown, which after a cursor move may not be
    /// their order in the source. Blanks and line ends may have no source.
    pub fn sources(&self, rendered: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let Range { start, end } = rendered;
        let first = self.runs.partition_point(|run| run.rendered as usize <= start).saturating_sub(1);
        let touched = (first..self.runs.len()).take_while(move |&index| (self.runs[index].rendered as usize) < end);
        touched.filter_map(move |index| {
            let run = &self.runs[index];
            let from = start.max(run.rendered as usize);
            let to = self.runs.get(index + 1).map_or(end, |next| end.min(next.rendered as usize));
            run.source_of(from).filter(|_| from < to).map(|source| source..source + (to - from))
        })
    }

    /// Notes that the rendered text from `rendered` on is the source from `source` on.
    pub(super) fn record(&mut self, rendered: usize, source: Option<usize>) {
        if self.runs.last().and_then(|run| run.source_of(rendered)) != source {
            self.runs.push(Run { rendered: rendered as u32, source: source.map_or(NOWHERE, |at| at as u32) });
        }
    }

    pub(super) fn cleared(&mut self) -> &mut Self {
        self.runs.clear();
        self
    }
}
