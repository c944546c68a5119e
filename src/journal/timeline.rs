//! Folds records, a few at a time, into what a viewer shows.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;

use serde::Serialize;

use super::{Keep, Record, RecordKind, SessionInfo};
use crate::activity::{Event, Fetched, InvocationId, Phase, Presenter, Row, Rows, State};
use crate::alias::Alias;
use crate::redact::{Exposure, Sighting};
use crate::shell::Script;

/// The sessions, turns and calls of a journal.
#[derive(Debug)]
pub struct Timeline {
    keep: Keep,
    pub(super) rows: Rows,
    /// One for each row.
    pub(super) extras: Vec<Extra>,
    pub(super) sessions: Vec<SessionInfo>,
    by_session: BTreeMap<String, usize>,
    /// The latest call that stored each alias. Keys are text, so that the maps here share their code.
    by_alias: BTreeMap<String, usize>,
    /// The latest prints that nothing has matched, each with its row.
    pub(super) prints: VecDeque<(String, usize)>,
    pub(crate) leaks: Vec<Leak>,
    /// The attachments in which credentials were masked.
    pub(crate) attachments: Vec<Leak>,
}

#[derive(Debug, Default)]
pub(super) struct Extra {
    /// What its records hold beside their events.
    pub facts: Record,
    /// Its place among the sessions.
    pub session: usize,
    /// For a command: what it is counted under.
    pub program: Option<String>,
    /// For a fetch: the call whose original it fetched.
    pub source: Option<usize>,
    /// A call that a hook reported too, whose row stands for both.
    pub is_hidden: bool,
}

/// Credentials that went to the model by a way that toolweir could see and not close.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Leak {
    /// When it was found, in epoch milliseconds.
    pub at: u64,
    /// The session's id.
    pub session: String,
    /// What the user was told: its kind, and where it was from.
    pub message: String,
    /// Its place in the session, as `tN/iM/fK`.
    pub scope: Option<String>,
    /// The call whose result it was in, if any.
    #[cfg_attr(test, ts(as = "Option<String>"))]
    pub call: Option<InvocationId>,
    /// Where it was from, such as a path.
    pub source: Option<String>,
    /// The credentials.
    pub secrets: Vec<Sighting>,
}

impl Timeline {
    /// An empty timeline, which holds on to as much of each record as `keep` says.
    pub fn new(keep: Keep) -> Self {
        let (rows, extras, sessions, by_session, by_alias, prints, leaks, attachments) = Default::default();
        Self { keep, rows, extras, sessions, by_session, by_alias, prints, leaks, attachments }
    }

    /// Takes whole lines of a journal, and gives how many it read and how many it had to skip.
    pub fn add_lines(&mut self, lines: &str) -> (usize, usize) {
        let (mut read, mut skipped) = (0, 0);
        for line in lines.lines().filter(|line| !line.trim().is_empty()) {
            match Record::parse(line).map(|record| self.add(record)) {
                Some(()) => read += 1,
                None => skipped += 1,
            }
        }
        (read, skipped)
    }

    /// Takes the next record. One that was taken before changes nothing.
    pub fn add(&mut self, record: Record) {
        let program = record.event.as_ref().and_then(program);
        let mut record = record.kept(self.keep);
        let id = record.session.clone().unwrap_or_default();
        let at = *self.by_session.entry(id.clone()).or_insert(self.sessions.len());
        if at == self.sessions.len() {
            self.sessions.push(SessionInfo { id, first_at: record.at, ..SessionInfo::default() });
        }
        let session = &mut self.sessions[at];
        session.agent = record.agent.take().or(session.agent.take());
        (session.first_at, session.last_at) = (session.first_at.min(record.at), session.last_at.max(record.at));
        match (record.event.take(), record.kind) {
            (Some(event), _) => self.add_event(event, record, at, program),
            (None, RecordKind::Leak | RecordKind::Attachment) => self.add_passage(record),
            (None, RecordKind::Context) => session.add_context(record),
            (None, _) => session.add_turn(record, self.keep),
        }
    }

    fn add_event(&mut self, mut event: Event, mut facts: Record, session: usize, program: Option<String>) {
        let is_terminal = matches!(event.phase, Phase::Terminal(_));
        event.invocation.invocation_id = facts.call.unwrap_or(event.invocation.invocation_id);
        let settled = facts.call.and_then(|id| self.rows.index_of(id)).filter(|&at| self.row(at).report.is_none());
        if let Some(row) = settled.filter(|_| is_terminal).map(|at| self.rows.row_mut(at)) {
            (row.state, row.error_summary) = (State::Running, None);
        }
        let Some(index) = self.rows.add(event) else { return };
        if index == self.extras.len() {
            self.extras.push(Extra { session, program, ..Extra::default() });
            self.sessions[session].calls += 1;
        }
        let (row, extra) = (self.rows.row_mut(index), &mut self.extras[index]);
        // A wrapped function learns its session only when it compresses its result.
        if row.session.is_none() && row.scope.is_none() {
            self.sessions[std::mem::replace(&mut extra.session, session)].calls -= 1;
            self.sessions[session].calls += 1;
            (row.session, row.scope) = (facts.session.take(), facts.scope.take());
        }
        if let Some(report) = row.report.as_ref().filter(|_| facts.v < 3) {
            facts.secrets = Sighting::all(&report.findings, Exposure::Masked);
            facts.prints.extend(report.fetched.map(|fetched| super::prints::of_fetch(Some(fetched.alias))));
        }
        take(&mut facts.secrets).into_iter().for_each(|secret| secret.add_to(&mut row.secrets));
        let (prints, before) = (take(&mut facts.prints), take(&mut extra.facts));
        extra.facts = Record {
            arguments: facts.arguments.or(before.arguments),
            call_id: facts.call_id.or(before.call_id),
            ..facts
        };
        if is_terminal {
            self.note_aliases(index);
            self.charge(index, 1);
            prints.into_iter().for_each(|print| self.add_print(print, index));
        }
    }

    fn add_passage(&mut self, Record { kind, at, session, message, scope, call, source, secrets, .. }: Record) {
        let (session, message) = (session.unwrap_or_default(), message.unwrap_or_default());
        let passage = Leak { at, session, message, scope, call, source, secrets };
        let all = if kind == RecordKind::Leak { &mut self.leaks } else { &mut self.attachments };
        if all.contains(&passage) {
            return;
        }
        if let Some(row) = call.and_then(|id| self.rows.index_of(id)).map(|at| self.rows.row_mut(at)) {
            row.secrets.extend(passage.secrets.iter().cloned());
        }
        all.push(passage);
    }

    /// The sessions, in the order in which they were first seen.
    pub fn sessions(&self) -> &[SessionInfo] {
        &self.sessions
    }

    pub(crate) fn row(&self, index: usize) -> &Row {
        self.rows.row(index)
    }

    /// Whether a leak's credentials stand on a call's row.
    #[cfg(any(feature = "viewer", all(test, not(target_arch = "wasm32"))))]
    pub(crate) fn has_row(&self, leak: &Leak) -> bool {
        leak.call.is_some_and(|id| self.rows.index_of(id).is_some())
    }

    /// The index of each call that counts.
    pub(crate) fn counted(&self) -> impl Iterator<Item = usize> {
        (0..self.extras.len()).filter(|&index| !self.extras[index].is_hidden)
    }

    /// The originals that a call has stored.
    pub(crate) fn aliases_of(&self, index: usize) -> impl Iterator<Item = Alias> {
        let of_parts = self.extras[index].facts.parts.iter().filter_map(|part| part.alias);
        of_parts.chain(self.row(index).report.as_ref().and_then(|report| report.alias))
    }

    pub(super) fn note_aliases(&mut self, index: usize) {
        for alias in self.aliases_of(index).collect::<Vec<_>>() {
            self.by_alias.insert(alias.to_string(), index);
        }
    }

    /// Counts what a call has fetched against the call that stored it, or takes that back.
    pub(super) fn charge(&mut self, fetch: usize, sign: i64) {
        let Some(fetched) = fetched(self.rows.row(fetch)) else { return };
        let source = &mut self.extras[fetch].source;
        *source = source.or(self.by_alias.get(&fetched.alias.to_string()).copied());
        if let Some(source) = *source {
            let total = self.rows.row_mut(source).tokens_fetched.get_or_insert(0);
            *total = total.saturating_add_signed(sign * i64::from(fetched.tokens));
        }
    }
}

/// What a command that starts in `event` is counted under.
fn program(event: &Event) -> Option<String> {
    let Phase::Start(start) = &event.phase else { return None };
    let is_command =
        matches!(event.presenter, Presenter::Shell | Presenter::Tests | Presenter::Lint | Presenter::Format);
    let label = start.label.as_ref().filter(|_| is_command)?;
    Some(Script::parse(label).program()).filter(|program| !program.is_empty())
}

pub(super) fn fetched(row: &Row) -> Option<Fetched> {
    row.report.as_ref()?.fetched
}
