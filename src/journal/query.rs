//! Finds rows in a timeline.

use serde::{Deserialize, Serialize};

use super::{Part, Record, Timeline};
use crate::activity::{Counts, InvocationId, Row, State};
use crate::alias::Alias;
use crate::compress::Repeat;
use crate::redact::Exposure;
use crate::session::short_digest;

/// Which rows to give. Every condition is optional.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RowQuery {
    /// Only this session's. The empty id stands for the calls outside any session.
    pub session: Option<String>,
    /// Only this tool's.
    pub tool: Option<String>,
    /// Only those with this text, in any case, in their name, arguments, paths, changes or output.
    pub search: Option<String>,
    /// Beside `search`: the aliases of the originals that hold it, which only their store can tell.
    pub aliases: Option<Vec<Alias>>,
    /// Only failures.
    pub failed: Option<bool>,
    /// Only those with a credential, whatever became of it.
    pub masked: Option<bool>,
    /// Only those in which one leaked.
    pub leaked: Option<bool>,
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
    /// The texts that `received` joins, unless it is one that starts at line 1.
    pub parts: Vec<Part>,
    /// The earlier calls that its markers name.
    pub repeats: Vec<Repeat>,
    /// Its arguments, if the row has only their beginning.
    pub arguments: Option<String>,
    /// The model's own id for it.
    pub call_id: Option<String>,
    /// The version of its record. Before 3, none says which credentials reached the model.
    pub version: u32,
}

/// A text to look for, in any case.
pub(crate) struct Search(String);

impl Search {
    pub fn new(query: &RowQuery) -> Self {
        Self(folded(query.search.as_deref().unwrap_or_default()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_in(&self, text: &str) -> bool {
        folded(text).contains(&self.0)
    }
}

/// Greek has a second small sigma, for a word's end.
fn folded(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.to_lowercase().replace('ς', "σ") }
}

impl Timeline {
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
        let (search, aliases) = (Search::new(query), query.aliases.as_deref().unwrap_or_default());
        let is_sought = |index: usize| {
            search.is_empty()
                || self.aliases_of(index).any(|alias| aliases.contains(&alias))
                || self.mentions(index, &search)
        };
        self.rows.arrange(&|index| self.matches(index, query) && is_sought(index))
    }

    /// All that is known of one call.
    pub fn call(&self, id: InvocationId) -> Option<CallDetail> {
        let index = self.rows.index_of(id)?;
        let Record { received, original, parts, mut repeats, arguments, call_id, v: version, .. } =
            self.extras[index].facts.clone();
        repeats.retain_mut(|repeat| {
            self.earlier_call(index, &repeat.call).map(|id| repeat.call = id.to_string()).is_some()
        });
        Some(CallDetail {
            row: self.rows.placed((index, 0)),
            received,
            original,
            parts,
            repeats,
            arguments,
            call_id,
            version,
        })
    }

    /// The last call before the one at `index`, in its session, whose id or else whose scope has this `digest`.
    fn earlier_call(&self, index: usize, digest: &str) -> Option<InvocationId> {
        // Of calls that run at once, the one that began later may end first.
        let later = index + 1..self.extras.len().min(index + crate::limits::REMEMBERED_OUTPUTS);
        let mut rows = (0..index).rev().chain(later).map(|at| (self.row(at), &self.extras[at].facts.call_id));
        let is_named = |(row, id): &(&Row, &Option<String>)| {
            row.session == self.row(index).session
                && id.as_ref().or(row.scope.as_ref()).is_some_and(|name| short_digest(name) == digest)
        };
        rows.find(is_named).map(|(row, _)| row.invocation_id)
    }

    fn matches(&self, index: usize, query: &RowQuery) -> bool {
        let row = self.rows.row(index);
        let has_secret = || !row.secrets.is_empty() || row.diffs.iter().any(|diff| diff.is_redacted);
        !self.extras[index].is_hidden
            && is_in_session(row, &query.session)
            && query.tool.as_ref().is_none_or(|tool| *tool == row.operation)
            && (query.failed != Some(true) || row.state == State::Failed)
            && (query.masked != Some(true) || has_secret())
            && (query.leaked != Some(true) || row.secrets.iter().any(|secret| secret.exposure == Exposure::Leaked))
    }

    fn mentions(&self, index: usize, search: &Search) -> bool {
        let (row, facts) = (self.rows.row(index), &self.extras[index].facts);
        let shown_name =
            row.extension.as_ref().zip(row.symbol.as_ref()).map(|(server, tool)| format!("{server}.{tool}"));
        let texts = [
            &shown_name,
            &row.label,
            &row.phrase,
            &row.argument_summary,
            &row.argument_detail,
            &row.result_summary,
            &row.error_summary,
            &row.result_detail,
            &facts.arguments,
            &facts.received,
            &facts.original,
        ];
        let holds = |text: &String| search.is_in(text);
        holds(&row.operation)
            || texts.into_iter().flatten().any(holds)
            || row.resources.iter().any(holds)
            || facts.parts.iter().any(|part| part.original.as_ref().is_some_and(holds))
            || row.diffs.iter().any(|diff| holds(&diff.path) || diff.lines.iter().any(|line| holds(&line.text)))
    }
}

pub(crate) fn is_in_session(row: &Row, session: &Option<String>) -> bool {
    session.as_deref().is_none_or(|id| id == row.session.as_deref().unwrap_or_default())
}
