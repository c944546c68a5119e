//! Folds records, a few at a time, into what a viewer shows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Keep, Leak, Record, RecordKind};
use crate::activity::{Counts, Diff, Fetched, InvocationId, Row, Rows, State};
use crate::redact::Redactor;
use crate::session::render_block;

/// A fetch that `get` recorded this long before a hook reports one of the same alias is that very fetch.
const SAME_FETCH_MS: u64 = 60_000;

/// The sessions, turns and calls of a journal.
#[derive(Debug)]
pub struct Timeline {
    keep: Keep,
    rows: Rows,
    /// One for each row.
    extras: Vec<Extra>,
    sessions: Vec<SessionInfo>,
    by_session: BTreeMap<String, usize>,
    /// The latest call that stored each alias. Keys are text, so that the maps here share their code.
    by_alias: BTreeMap<String, usize>,
    /// Fetches that `get` recorded, and that a hook may yet report again.
    recent_fetches: Vec<usize>,
    pub(super) leaks: Vec<Leak>,
}

#[derive(Debug, Default)]
struct Extra {
    received: Option<String>,
    original: Option<String>,
    /// For a fetch: the call whose original it fetched.
    source: Option<usize>,
    /// A fetch that a hook reported too, whose row stands for both.
    is_repeated: bool,
}

/// Which rows to give. Every condition is optional.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RowQuery {
    /// Only this session's. The empty id stands for the calls outside any session.
    pub session: Option<String>,
    /// Only this tool's.
    pub tool: Option<String>,
    /// Only those with this text, in any ASCII case, in their name, label, arguments, paths, summary or output.
    pub search: Option<String>,
    /// Only failures.
    pub failed: Option<bool>,
    /// Only those in which something was masked.
    pub masked: Option<bool>,
    /// How many to skip.
    pub offset: Option<usize>,
    /// How many to give at most.
    pub limit: Option<usize>,
    /// Asks for the position of this invocation id.
    pub locate: Option<String>,
}

/// A stretch of the rows that match.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RowPage {
    /// In reading order, without details, diff bodies and presentations.
    pub rows: Vec<Row>,
    /// How many match in all.
    pub total: usize,
    /// All that match, by state.
    pub counts: Counts,
    /// The position among them of the call to locate.
    pub located: Option<usize>,
}

/// All that is known of one call.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CallDetail {
    /// Its whole row.
    pub row: Row,
    /// What the model received.
    pub received: Option<String>,
    /// The original, when it differs by more than masks and no alias holds it.
    pub original: Option<String>,
}

/// One session.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SessionInfo {
    /// Its id, which is empty for the calls outside any session.
    pub id: String,
    /// Its agent, unless that is Claude Code or none.
    pub agent: Option<String>,
    /// The time of its first record.
    pub first_at: u64,
    /// The time of its last.
    pub last_at: u64,
    /// How many calls it has.
    pub calls: usize,
    /// Its turns, in order.
    pub turns: Vec<Turn>,
}

/// One turn. Its calls are those whose scope starts with its `scope` and a slash.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Turn {
    /// `tN`.
    pub scope: String,
    /// When it began.
    pub started_at: u64,
    /// When it ended.
    pub ended_at: Option<u64>,
    /// What the user asked.
    pub prompt: Option<String>,
    /// What the model answered.
    pub answer: Option<String>,
    /// The snapshot of the context at its end, or at its start while it runs.
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub context: Value,
    /// That snapshot as the `<context>` block.
    pub context_block: String,
    /// How the snapshot differs from the turn before's, as a diff of indented JSON.
    pub context_change: Diff,
}

impl Timeline {
    /// An empty timeline, which holds on to as much of each record as `keep` says.
    pub fn new(keep: Keep) -> Self {
        let (by_session, by_alias) = (BTreeMap::new(), BTreeMap::new());
        let (extras, sessions, recent_fetches) = (Vec::new(), Vec::new(), Vec::new());
        Self { keep, rows: Rows::default(), extras, sessions, by_session, by_alias, recent_fetches, leaks: Vec::new() }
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
        let mut record = record.kept(self.keep);
        let id = record.session.clone().unwrap_or_default();
        let at = *self.by_session.entry(id.clone()).or_insert(self.sessions.len());
        if at == self.sessions.len() {
            self.sessions.push(SessionInfo { id, first_at: record.at, ..SessionInfo::default() });
        }
        let session = &mut self.sessions[at];
        session.agent = record.agent.take().or(session.agent.take());
        (session.first_at, session.last_at) = (session.first_at.min(record.at), session.last_at.max(record.at));
        if record.kind == RecordKind::Leak {
            let leak = Leak { at: record.at, session: session.id.clone(), message: record.message.unwrap_or_default() };
            return self.leaks.extend(Some(leak).filter(|leak| !self.leaks.contains(leak)));
        }
        let Some(event) = record.event.take() else { return session.add_turn(record, self.keep) };
        let Some(index) = self.rows.add(event) else { return };
        let row = self.rows.row_mut(index);
        if index == self.extras.len() {
            (row.session, row.scope) = (record.session, record.scope);
            session.calls += 1;
            self.extras.push(Extra::default());
        }
        (self.extras[index].received, self.extras[index].original) = (record.received, record.original);
        if let Some(alias) = row.report.as_ref().and_then(|report| report.alias) {
            self.by_alias.insert(alias.to_string(), index);
        }
        if let Some(fetched) = fetched(row) {
            self.add_fetch(index, fetched);
        }
    }

    /// The sessions, in the order in which they were first seen.
    pub fn sessions(&self) -> &[SessionInfo] {
        &self.sessions
    }

    /// The rows that match `query`.
    pub fn rows(&self, query: &RowQuery) -> RowPage {
        let places = self.arranged(query);
        let mut counts = Counts::default();
        places.iter().for_each(|&(index, _)| counts.add(self.row(index).state));
        let sought = query.locate.as_ref().and_then(|id| self.rows.index_of(id.parse().ok()?));
        let page = places.iter().skip(query.offset.unwrap_or(0)).take(query.limit.unwrap_or(usize::MAX));
        let mut rows: Vec<Row> = page.map(|&place| self.rows.placed(place)).collect();
        rows.iter_mut().for_each(Row::shed);
        RowPage { rows, total: places.len(), counts, located: places.iter().position(|place| Some(place.0) == sought) }
    }

    /// The index and depth of each row that matches `query`, in reading order.
    pub(crate) fn arranged(&self, query: &RowQuery) -> Vec<(usize, usize)> {
        let search = query.search.as_deref().unwrap_or_default().to_ascii_lowercase();
        self.rows.arrange(&|index| self.matches(index, query) && self.mentions(index, &search))
    }

    pub(crate) fn row(&self, index: usize) -> &Row {
        self.rows.row(index)
    }

    /// All that is known of one call.
    pub fn call(&self, id: InvocationId) -> Option<CallDetail> {
        let index = self.rows.index_of(id)?;
        let Extra { received, original, .. } = &self.extras[index];
        Some(CallDetail { row: self.rows.placed((index, 0)), received: received.clone(), original: original.clone() })
    }

    /// Each call that counts, with the call whose original it fetched.
    pub(crate) fn counted(&self) -> impl Iterator<Item = (&Row, Option<&Row>)> {
        let calls = self.rows.iter().zip(&self.extras).filter(|(_, extra)| !extra.is_repeated);
        calls.map(|(row, extra)| (row, extra.source.map(|source| self.rows.row(source))))
    }

    /// `get` records a fetch, since there may be no hook. Where there is one, it knows better what the model got.
    fn add_fetch(&mut self, index: usize, fetch: Fetched) {
        let (rows, row) = (&self.rows, self.rows.row(index));
        let is_recent = |&earlier: &usize| rows.row(earlier).started_at.saturating_add(SAME_FETCH_MS) >= row.started_at;
        let stale = self.recent_fetches.iter().take_while(|earlier| !is_recent(earlier)).count();
        self.recent_fetches.drain(..stale);
        let is_same = |&earlier: &usize| fetched(rows.row(earlier)).is_some_and(|other| other.alias == fetch.alias);
        if row.scope.is_none() {
            self.recent_fetches.push(index);
        } else if let Some(at) = self.recent_fetches.iter().rposition(is_same) {
            let earlier = self.recent_fetches.remove(at);
            self.extras[earlier].is_repeated = true;
            self.sessions
                .iter_mut()
                .filter(|session| session.id.is_empty())
                .for_each(|it| it.calls = it.calls.saturating_sub(1));
            self.charge(earlier, -1);
        }
        self.extras[index].source = self.by_alias.get(&fetch.alias.to_string()).copied();
        self.charge(index, 1);
    }

    fn charge(&mut self, fetch: usize, sign: i64) {
        if let (Some(source), Some(fetched)) = (self.extras[fetch].source, fetched(self.rows.row(fetch))) {
            let total = self.rows.row_mut(source).tokens_fetched.get_or_insert(0);
            *total = total.saturating_add_signed(sign * i64::from(fetched.tokens));
        }
    }

    fn matches(&self, index: usize, query: &RowQuery) -> bool {
        let row = self.rows.row(index);
        let is_masked =
            || row.report.iter().any(|report| report.masks > 0) || row.diffs.iter().any(|diff| diff.is_redacted);
        !self.extras[index].is_repeated
            && is_in_session(row, &query.session)
            && query.tool.as_ref().is_none_or(|tool| *tool == row.operation)
            && (query.failed != Some(true) || row.state == State::Failed)
            && (query.masked != Some(true) || is_masked())
    }

    fn mentions(&self, index: usize, search: &str) -> bool {
        let row = self.rows.row(index);
        let texts = [&row.label, &row.phrase, &row.argument_summary, &row.result_summary, &row.error_summary];
        let texts = [&row.operation].into_iter().chain(texts.into_iter().flatten()).chain(&row.resources);
        search.is_empty()
            || texts.chain(&self.extras[index].received).any(|text| text.to_ascii_lowercase().contains(search))
    }
}

impl SessionInfo {
    fn add_turn(&mut self, record: Record, keep: Keep) {
        let scope = record.scope.as_deref().and_then(|scope| scope.split('/').next()).unwrap_or_default();
        let is_start = record.kind == RecordKind::TurnStart;
        let known = if is_start {
            self.turns.iter().rposition(|turn| turn.started_at == record.at && turn.scope == scope)
        } else {
            self.turns.iter().rposition(|turn| turn.started_at <= record.at && turn.scope == scope)
        };
        if known.is_none() {
            self.turns.push(Turn { scope: scope.into(), started_at: record.at, ..Turn::default() });
        } else if is_start {
            return;
        }
        let at = known.unwrap_or(self.turns.len() - 1);
        let context = record.context.unwrap_or_else(|| Value::Object(serde_json::Map::new()));
        if keep == Keep::Full {
            let before = at.checked_sub(1).map(|before| format!("{:#}\n", self.turns[before].context));
            let (before, after) = (before.unwrap_or_default(), format!("{context:#}\n"));
            self.turns[at].context_change = Diff::between(&Redactor::disabled(), "context".into(), &before, &after);
        }
        let turn = &mut self.turns[at];
        (turn.context_block, turn.context) = (render_block(&context), context);
        if is_start {
            turn.prompt = record.message;
        } else {
            (turn.ended_at, turn.answer) = (Some(record.at), record.message);
        }
    }
}

pub(super) fn fetched(row: &Row) -> Option<Fetched> {
    row.report.as_ref()?.fetched
}

pub(super) fn is_in_session(row: &Row, session: &Option<String>) -> bool {
    session.as_deref().is_none_or(|id| id == row.session.as_deref().unwrap_or_default())
}
