//! Folds events into rows, and arranges the rows as a tree.

use std::collections::BTreeMap;

use super::{Event, InvocationId, Phase, Row, State};

/// Deeper rows are shown at this depth, so that no reader has to recurse without bound.
const MAX_DEPTH: usize = 32;

/// A pure reducer: the same events give the same rows.
///
/// It is lenient, since a reader may join late: a call whose start it missed still gets a row. A second start, and
/// anything after a terminal, is ignored.
#[derive(Debug, Default)]
pub struct Rows {
    calls: Vec<Call>,
    by_id: BTreeMap<InvocationId, usize>,
    /// The call that ran each subagent.
    by_subagent: BTreeMap<String, usize>,
    latest: u64,
}

#[derive(Debug)]
struct Call {
    row: Row,
    end_only: bool,
}

/// A row's index, and its depth in the tree.
pub(crate) type Place = (usize, usize);

impl Rows {
    /// Takes the next event, and gives the index of the row that it changed, if any.
    pub fn add(&mut self, event: Event) -> Option<usize> {
        let Event { invocation, observed_at, phase, .. } = event;
        self.latest = self.latest.max(observed_at);
        let index = *self.by_id.entry(invocation.invocation_id).or_insert(self.calls.len());
        if index == self.calls.len() {
            let duration = if let Phase::Terminal(terminal) = &phase { terminal.duration_ms } else { 0 };
            let row = Row {
                invocation_id: invocation.invocation_id,
                invocation_sequence: invocation.invocation_sequence,
                parent_invocation_id: invocation.parent_invocation_id,
                operation: event.operation,
                presenter: event.presenter,
                started_at: observed_at.saturating_sub(duration),
                ..Row::default()
            };
            self.calls.push(Call { row, end_only: event.end_only });
        } else if matches!(phase, Phase::Start(_)) || self.calls[index].row.state != State::Running {
            return None;
        }
        let row = &mut self.calls[index].row;
        row.classification = event.classification.unwrap_or(row.classification);
        row.group_token = event.group_token.or(row.group_token.take());
        match phase {
            Phase::Start(start) => row.open(start),
            Phase::Content(blocks) => row.presentation = blocks,
            Phase::Terminal(mut terminal) => {
                if let Some(subagent) = terminal.subagent_id.take() {
                    self.by_subagent.entry(subagent).or_insert(index);
                }
                row.presenter = event.presenter;
                row.end(terminal);
            }
        }
        Some(index)
    }

    /// Settles the calls that are still running as cancelled, at the time of the latest event.
    pub fn close(&mut self) {
        for Call { row, .. } in self.calls.iter_mut().filter(|call| call.row.state == State::Running) {
            row.state = State::Cancelled;
            row.duration_ms = Some(self.latest.saturating_sub(row.started_at));
        }
    }

    pub(crate) fn index_of(&self, id: InvocationId) -> Option<usize> {
        self.by_id.get(&id).copied()
    }

    pub(crate) fn row(&self, index: usize) -> &Row {
        &self.calls[index].row
    }

    pub(crate) fn row_mut(&mut self, index: usize) -> &mut Row {
        &mut self.calls[index].row
    }

    /// A copy of a row as it stands in the tree.
    pub(crate) fn placed(&self, (index, depth): Place) -> Row {
        let parent_invocation_id = self.parent(index).map(|parent| self.row(parent).invocation_id);
        let row = self.row(index);
        Row { depth, parent_invocation_id: parent_invocation_id.or(row.parent_invocation_id), ..row.clone() }
    }

    /// The visible rows that are `wanted`, in reading order. One whose parent is left out moves up a level.
    pub(crate) fn arrange(&self, wanted: &dyn Fn(usize) -> bool) -> Vec<Place> {
        let root = self.calls.len();
        let mut children = vec![Vec::new(); root + 1];
        (0..root).for_each(|index| children[self.parent(index).unwrap_or(root)].push(index));
        let mut members = vec![Vec::new(); root];
        children.iter_mut().for_each(|siblings| self.group(siblings, &mut members));

        // Calls that name each other as parents hang from no root. They come last.
        let tops = children[root].iter().copied().chain(0..root);
        let mut waiting: Vec<Place> = tops.rev().map(|index| (index, 0)).collect();
        let (mut places, mut seen) = (Vec::new(), vec![false; root]);
        while let Some((index, depth)) = waiting.pop() {
            if std::mem::replace(&mut seen[index], true) {
                continue;
            }
            let Call { row, end_only } = &self.calls[index];
            let shown = !(*end_only && row.state == State::Running) && wanted(index);
            if shown {
                places.push((index, depth));
            }
            let below = MAX_DEPTH.min(depth + usize::from(shown));
            waiting.extend(children[index].iter().chain(&members[index]).rev().map(|&child| (child, below)));
        }
        places
    }

    /// The call that ran a subagent is known for sure only when it ends, and then overrules what the start said.
    fn parent(&self, index: usize) -> Option<usize> {
        let row = self.row(index);
        let runner = row.agent_id.as_ref().and_then(|agent| self.by_subagent.get(agent).copied());
        runner.or_else(|| self.index_of(row.parent_invocation_id?)).filter(|&parent| parent != index)
    }

    /// Moves each run of neighbours with one token under its head: the one that says so, or else the first.
    fn group(&self, siblings: &mut Vec<usize>, members: &mut [Vec<usize>]) {
        let token = |index: usize| self.row(index).group_token.as_ref();
        let runs = siblings.chunk_by(|&one, &next| token(one).is_some() && token(one) == token(next));
        let head_of = |run: &[usize]| {
            let head = run.iter().copied().find(|&index| self.row(index).group_head.is_some()).unwrap_or(run[0]);
            members[head].extend(run.iter().filter(|&&index| index != head));
            head
        };
        *siblings = runs.map(head_of).collect();
    }
}
