//! Sessions, turns and calls as the lines of one tree, arranged once and read a page at a time.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::activity::Row;
use crate::alias::Alias;
use crate::journal::{Leak, RowQuery, Search, SessionInfo, Timeline, Totals, Turn, is_in_session};

/// The lines of a tree, as places in a [`Timeline`].
#[derive(Default)]
pub(crate) struct Outline {
    entries: Vec<Entry>,
    groups: Vec<Group>,
    total: Totals,
}

struct Entry {
    /// The session or turn that the line is, or is in.
    group: usize,
    call: Option<usize>,
    depth: usize,
    parent: Option<usize>,
    expanded: Option<bool>,
}

/// A session, or one of its turns.
struct Group {
    session: usize,
    turn: Option<usize>,
    totals: Totals,
    span: (u64, u64),
}

/// One line of the tree: a call if it has a `row`, else a turn if it has a `turn`, else a session.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "OutlineLine"))]
pub(crate) struct Line {
    /// Names the line for as long as the timeline lives. A call's is its invocation id.
    pub key: String,
    /// How many lines it stands under.
    pub depth: usize,
    /// The position of the line that it stands directly under.
    pub parent: Option<usize>,
    /// Whether the lines under it are shown, if it has any.
    pub expanded: Option<bool>,
    /// The id of its session.
    pub session: String,
    /// That session's agent, unless it is Claude Code or none.
    pub agent: Option<String>,
    /// The place of its turn among the session's turns, from 0.
    pub turn: Option<usize>,
    /// That turn's scope, `tN`.
    pub scope: Option<String>,
    /// That turn's prompt, on the turn's own line.
    pub prompt: Option<String>,
    /// The sums over the calls that match, in its turn or session.
    pub totals: Totals,
    /// When the first of those calls began, and when the last ended.
    pub span: (u64, u64),
    /// How many leaks its turn or session has had, in calls or beside them.
    pub leaks: usize,
    /// The call, without its large parts.
    pub row: Option<Row>,
}

/// A stretch of the tree.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "OutlinePage"))]
pub(crate) struct Page {
    /// The position of the first of `lines`.
    pub offset: usize,
    /// The lines that were asked for.
    pub lines: Vec<Line>,
    /// How many lines the tree has.
    pub count: usize,
    /// The sums over all calls that match.
    pub totals: Totals,
}

impl Outline {
    /// The calls that match `query`, under their turns and sessions. What is under a key in `collapsed` is left out.
    pub fn new(timeline: &Timeline, query: &RowQuery, collapsed: &[String]) -> Self {
        let (search, wants_leaks) = (Search::new(query), query.leaked == Some(true));
        let wants_calls = query.tool.is_some() || query.failed == Some(true) || query.masked == Some(true);
        let (mut outline, by_turn) = (Self::default(), by_turn(timeline, query));
        for (_, session) in by_latest_prompt(timeline.sessions()) {
            let (info, turns) = (&timeline.sessions()[session], &by_turn[session]);
            // A turn is shown for its own sake too: its prompt may be what is sought, or what has leaked.
            let matches = |turn: &Turn| {
                let is_sought =
                    search.is_empty() || [&turn.prompt, &turn.answer].into_iter().flatten().any(|it| search.is_in(it));
                !wants_calls
                    && query.session.as_ref().is_none_or(|id| *id == info.id)
                    && is_sought
                    && (!wants_leaks || leaks_in(timeline, info, Some(turn)).next().is_some())
            };
            let is_shown = |(turn, calls): &(usize, &Vec<Place>)| !calls.is_empty() || matches(&info.turns[*turn]);
            let shown: Vec<_> = turns[1..].iter().enumerate().filter(is_shown).collect();
            let calls = || turns.iter().flatten();
            if turns[0].is_empty() && shown.is_empty() {
                continue;
            }
            outline.add_group(timeline, (session, None), &mut calls());
            for row in calls().map(|&(call, _)| timeline.row(call)) {
                outline.total.add_call(row);
                outline.total.add_fetch(row);
            }
            outline.add_calls(&turns[0], 1);
            for (turn, calls) in shown {
                outline.add_group(timeline, (session, Some(turn)), &mut calls.iter());
                outline.add_calls(calls, 2);
            }
        }
        outline.collapse(timeline, collapsed);
        outline
    }

    /// Up to `limit` lines, from `offset`.
    pub fn page(&self, timeline: &Timeline, offset: usize, limit: usize) -> Page {
        let lines = self.entries.iter().skip(offset).take(limit).map(|entry| self.line(timeline, entry)).collect();
        Page { offset, lines, count: self.entries.len(), totals: self.total }
    }

    /// The position of the line with this key.
    pub fn locate(&self, timeline: &Timeline, key: &str) -> Option<usize> {
        let call = key.parse().ok();
        self.entries.iter().position(|entry| match entry.call {
            Some(index) => Some(timeline.row(index).invocation_id) == call,
            None => call.is_none() && self.key(timeline, entry) == key,
        })
    }

    fn add_group(
        &mut self,
        timeline: &Timeline,
        (session, turn): (usize, Option<usize>),
        calls: &mut dyn Iterator<Item = &Place>,
    ) {
        let (mut totals, mut span) = (Totals::default(), (u64::MAX, 0));
        for row in calls.map(|&(call, _)| timeline.row(call)) {
            totals.add_call(row);
            totals.add_fetch(row);
            span = (span.0.min(row.started_at), span.1.max(row.started_at + row.duration_ms.unwrap_or(0)));
        }
        if totals.calls == 0 {
            let info = &timeline.sessions()[session];
            span = [turn.map_or(info.first_at, |turn| info.turns[turn].started_at); 2].into();
        }
        let depth = usize::from(turn.is_some());
        self.entries.push(Entry { group: self.groups.len(), call: None, depth, parent: None, expanded: None });
        self.groups.push(Group { session, turn, totals, span });
    }

    /// Puts calls under the latest group.
    fn add_calls(&mut self, calls: &[Place], base: usize) {
        let group = self.groups.len() - 1;
        let entry =
            |&(call, depth)| Entry { group, call: Some(call), depth: base + depth, parent: None, expanded: None };
        self.entries.extend(calls.iter().map(entry));
    }

    fn collapse(&mut self, timeline: &Timeline, collapsed: &[String]) {
        let mut all = std::mem::take(&mut self.entries).into_iter().peekable();
        let mut above = Vec::new();
        while let Some(mut entry) = all.next() {
            above.truncate(entry.depth);
            entry.parent = above.last().copied();
            above.push(self.entries.len());
            if all.peek().is_some_and(|next| next.depth > entry.depth) {
                entry.expanded = Some(collapsed.is_empty() || !collapsed.contains(&self.key(timeline, &entry)));
            }
            while all.next_if(|next| entry.expanded == Some(false) && next.depth > entry.depth).is_some() {}
            self.entries.push(entry);
        }
    }

    fn key(&self, timeline: &Timeline, entry: &Entry) -> String {
        match (entry.call, &self.groups[entry.group]) {
            (Some(call), _) => timeline.row(call).invocation_id.to_string(),
            (None, Group { session, turn, .. }) => format!("{session}.{}", turn.map_or(0, |turn| turn + 1)),
        }
    }

    fn line(&self, timeline: &Timeline, entry: &Entry) -> Line {
        let &Group { session, turn, totals, span } = &self.groups[entry.group];
        let session = &timeline.sessions()[session];
        let mut row = entry.call.map(|call| timeline.row(call).clone());
        row.iter_mut().for_each(Row::shed);
        let known = turn.map(|turn| &session.turns[turn]);
        let scope = known.map(|turn| turn.scope.clone());
        let prompt = known.filter(|_| row.is_none()).and_then(|turn| turn.prompt.clone());
        let leaks = if row.is_none() { leaks_in(timeline, session, known).count() } else { 0 };
        let (key, agent, session) = (self.key(timeline, entry), session.agent.clone(), session.id.clone());
        let &Entry { depth, parent, expanded, .. } = entry;
        Line { key, depth, parent, expanded, session, agent, turn, scope, prompt, totals, span, leaks, row }
    }
}

fn leaks_in<'a>(timeline: &'a Timeline, session: &SessionInfo, turn: Option<&Turn>) -> impl Iterator<Item = &'a Leak> {
    let is_in =
        |leak: &Leak, turn: &Turn| leak.scope.as_ref().and_then(|scope| scope.split('/').next()) == Some(&turn.scope);
    timeline.leaks.iter().filter(move |leak| leak.session == session.id && turn.is_none_or(|turn| is_in(leak, turn)))
}

/// A call's index, and how many calls it stands under.
type Place = (usize, usize);

/// The session that was prompted last goes last, where a reader who follows the list's end sees its calls. Ordering
/// by the latest call would make two busy sessions swap places all the time.
fn by_latest_prompt(sessions: &[SessionInfo]) -> Vec<(u64, usize)> {
    let latest = |session: &SessionInfo| session.turns.last().map_or(0, |turn| turn.started_at);
    let mut order: Vec<_> = sessions.iter().map(latest).zip(0..).collect();
    order.sort();
    order
}

/// For each session: the calls outside any turn, then those of each turn. A call stays with the one above it.
fn by_turn(timeline: &Timeline, query: &RowQuery) -> Vec<Vec<Vec<Place>>> {
    let sessions = timeline.sessions();
    let (mut by_id, mut sorted) = (BTreeMap::new(), Vec::new());
    for (at, session) in sessions.iter().enumerate() {
        by_id.insert(session.id.clone(), at);
        sorted.push(vec![Vec::new(); session.turns.len() + 1]);
    }
    let (mut session, mut turn) = (0, 0);
    for (call, depth) in timeline.arranged(query) {
        if depth == 0 {
            let row = timeline.row(call);
            session = by_id.get(row.session.as_deref().unwrap_or_default()).copied().unwrap_or(0);
            turn = turn_of(&sessions[session], row).map_or(0, |turn| turn + 1);
        }
        sorted[session][turn].push((call, depth));
    }
    sorted
}

/// A session whose saved state was lost counts its turns from 1 again, so the time decides among equal scopes.
fn turn_of(session: &SessionInfo, row: &Row) -> Option<usize> {
    let scope = row.scope.as_deref()?.split('/').next()?;
    let begun = session.turns.partition_point(|turn| turn.started_at <= row.started_at + row.duration_ms.unwrap_or(0));
    let earlier = session.turns[..begun].iter().rposition(|turn| turn.scope == scope);
    earlier.or_else(|| session.turns.iter().position(|turn| turn.scope == scope))
}

/// What there is to choose from.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Catalogue {
    /// The sessions that have a turn or a call, each with its first turn and its last context alone.
    pub sessions: Vec<SessionInfo>,
    /// The names of the tools, in order.
    pub tools: Vec<String>,
    /// Every leak, the oldest first.
    pub leaks: Vec<Leak>,
}

pub(crate) fn catalogue(timeline: &Timeline) -> Catalogue {
    let tools: BTreeSet<_> = timeline.counted().map(|index| &timeline.row(index).operation).collect();
    let brief = |it: &SessionInfo| SessionInfo {
        id: it.id.clone(),
        agent: it.agent.clone(),
        project: it.project.clone(),
        turns: it.turns.iter().take(1).cloned().collect(),
        contexts: it.contexts.iter().rfind(|sent| sent.block.is_some()).into_iter().cloned().collect(),
        ..*it
    };
    let has_leaked = |it: &SessionInfo| leaks_in(timeline, it, None).next().is_some();
    let sessions = timeline.sessions().iter().filter(|it| it.calls > 0 || !it.turns.is_empty() || has_leaked(it));
    Catalogue {
        sessions: sessions.map(brief).collect(),
        tools: tools.into_iter().cloned().collect(),
        leaks: timeline.leaks.clone(),
    }
}

/// The originals that one `session`'s calls have stored, or all calls, the latest first.
pub(crate) fn aliases(timeline: &Timeline, session: Option<&str>) -> Vec<Alias> {
    let session = session.map(String::from);
    let is_wanted = |&index: &usize| is_in_session(timeline.row(index), &session);
    let mut all: Vec<_> = timeline.counted().filter(is_wanted).flat_map(|index| timeline.aliases_of(index)).collect();
    all.reverse();
    all
}
