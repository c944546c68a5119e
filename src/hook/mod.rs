//! Answers an agent's hook events: guards a call that is about to run, masks and shrinks a result, and moves the
//! session on. It works on the typed events of [`agent`](crate::agent), and knows no agent's names.

mod account;
mod clip;
mod doors;
mod guard;
mod listing;
mod masks;
mod parcels;
mod prefix;
mod repeats;
mod restore;
mod result;
mod withhold;

pub use clip::Clipper;
pub(crate) use guard::Guard;
#[doc(hidden)]
pub use prefix::{Prefixed, Streaming, allowance_of_run, session_in};
pub use withhold::{withhold, withhold_for};

use crate::Weir;
pub use crate::agent::Extraction;
pub use crate::agent::claude::{extract_hook_text, extract_tool_text, hook_reply};
use crate::agent::library::Own;
#[doc(hidden)]
pub use crate::agent::mcp::get_tool;
pub use crate::agent::mcp::{McpCall, McpResponse, mcp_response};
pub use crate::agent::response::CallReport;
use crate::agent::{Claude, Decision, Dialect, Event, EventKind, Reply};
use crate::compress::Shown;
pub use crate::compress::WITHHELD;
use crate::host::{Link, Need};
use crate::journal::{self, Handling, Observation, Record};
use crate::masks::Masking;
use crate::session::{self, Held, Note, Session};
use account::Account;

/// An event's JSON text: as it came, from a `String`, or as a [`Clipper`] left it.
#[derive(Clone)]
pub struct HookInput {
    json: String,
    clipped: bool,
}

impl<T: Into<String>> From<T> for HookInput {
    fn from(json: T) -> Self {
        Self { json: json.into(), clipped: false }
    }
}

/// What a host can say about an event.
#[derive(Clone)]
pub struct HookOptions {
    /// The agent that sent it. By default Claude Code.
    pub dialect: &'static dyn Dialect,
    /// Whether the model gets the session's `<context>` block when a session starts, resumes or has been compacted.
    pub context: bool,
    /// What the user should know, such as that a setting was left out. Each is shown once in a session.
    pub notices: Vec<String>,
    /// The time, and what is recorded.
    #[doc(hidden)]
    pub observation: Observation,
}

impl Default for HookOptions {
    fn default() -> Self {
        Self { dialect: &Claude, context: false, notices: Vec::new(), observation: Observation::default() }
    }
}

/// What came of a hook event.
#[derive(Debug)]
#[non_exhaustive]
pub struct HookOutcome {
    /// JSON text for the agent. `None` means "no change": an unchanged rewrite could overwrite another hook's.
    pub reply: Option<String>,
    /// The event itself, for an observer. An output that could be replaced has been taken out: see `report`.
    pub event: Event,
    /// What the model gets, if the event carried a result that could be replaced.
    pub report: Option<CallReport>,
    /// What the model is told beside that.
    pub notes: Vec<String>,
}

/// An event, and what is known of it beside what the agent says.
pub(crate) struct Arrival<'a> {
    pub dialect: &'a dyn Dialect,
    pub event: Event,
    /// Whether parts of it were too large to read.
    pub clipped: bool,
    /// What a shell prefix has already done to its output.
    pub note: Option<Note>,
    /// The earlier outputs that its own may refer to.
    pub shown: Shown,
    /// What a program says of its own tool's call.
    pub own: Option<Own>,
}

impl<'a> Arrival<'a> {
    pub fn new(dialect: &'a dyn Dialect, event: Event) -> Self {
        Self { dialect, event, clipped: false, note: None, shown: Shown::default(), own: None }
    }
}

/// What came of an event in a session that is still held.
pub(crate) struct Answered {
    pub reply: Reply,
    pub event: Event,
    pub report: Option<CallReport>,
    pub records: Vec<Record>,
}

pub(crate) async fn handle(
    weir: &Weir,
    link: &Link<'static>,
    input: HookInput,
    options: &HookOptions,
) -> Option<HookOutcome> {
    Some(answer(weir, link, decode(weir, input, options.dialect)?, options).await)
}

/// The same for an event that has been decoded.
pub(crate) async fn answer(
    weir: &Weir,
    link: &Link<'static>,
    mut arrival: Arrival<'_>,
    options: &HookOptions,
) -> HookOutcome {
    let (observation, dialect) = (options.observation, arrival.dialect);
    if dialect.shell_prefix().is_some() {
        arrival.note = prefix::exchange(weir, link, &mut arrival.event, observation.now).await;
    }

    // Events that name no session are only followed for the sake of their records.
    let mut held = match arrival.event.session.as_deref().or(observation.records.then_some("")) {
        Some(id) => Held::take(weir, link, id).await,
        None => Held::unkept(String::new()),
    };
    let Answered { reply, event, report, records } = answer_in(weir, link, &mut held, arrival, options).await;
    if observation.records && !records.is_empty() {
        // While the session is still held, so that its sequence numbers follow the journal's order.
        link.ask(Need::Record(journal::lines_of(&records))).await;
    }
    held.give_back(weir, link).await;
    HookOutcome {
        reply: (!reply.is_empty()).then(|| dialect.encode(&event, &reply)),
        report: report.filter(|_| !matches!(event.kind, EventKind::Passage(..))),
        event,
        notes: reply.for_model,
    }
}

/// The same in a session that the caller holds.
pub(crate) async fn answer_in(
    weir: &Weir,
    link: &Link<'static>,
    held: &mut Held,
    mut arrival: Arrival<'_>,
    options: &HookOptions,
) -> Answered {
    let observation = options.observation;
    if matches!(arrival.event.kind, EventKind::SessionStart | EventKind::Compaction) {
        held.session.memory.windows.start_anew(arrival.dialect.reports_contexts());
    }
    let masking = Masking::open(weir, link, held).await;
    let found = masks::before(&masking, link, held, &arrival).await;
    let (list, is_news) = (listing::answer(&arrival.event, held), !arrival.own.as_ref().is_some_and(|own| own.is_old));
    let pending = is_news.then(|| repeats::before(&masking.kept, held, &mut arrival)).flatten();
    let (mut reply, report) = held.during(weir, link, decide(&masking, link, &mut arrival)).await;
    reply.decision = list.unwrap_or(reply.decision);
    let has_findings = report.as_ref().is_some_and(|report| !report.result.redactions.is_empty());
    reply.for_model.splice(..0, found.notices(&masking, held, &arrival, has_findings));
    if let Some(pending) = pending {
        pending.after(&masking.shown, held, &arrival.event, report.as_ref(), observation.metadata_only);
    }
    let Arrival { dialect, event, note, shown, .. } = arrival;

    let (mut passed, mut is_refused, mut block) = (doors::Passed::default(), false, None);
    // Without a memory there is no telling what the client masks, nor that a prompt comes for the second time.
    if held.is_kept() && weir.config().redaction {
        let doors = &mut held.session.memory.doors;
        let mut keeper = doors::Doorkeeper { masking: &masking, link, client: dialect, event: &event, doors, passed };
        let Reply { decision, for_model, .. } = keeper.look().await;
        is_refused = matches!(decision, Decision::Deny(_));
        if decision != Decision::Leave {
            reply.decision = decision;
        }
        reply.for_model.extend(for_model);
        passed = keeper.passed;
        reply.for_user.append(&mut passed.news);
    }
    if options.context && matches!(event.kind, EventKind::SessionStart) {
        let limit = dialect.limits(&weir.config().limits).context_chars;
        block = Some(session::context_block(weir, link, held.session.clone(), limit).await);
        reply.for_model.extend(block.clone());
    }
    // Where nothing is remembered, only a session's start comes seldom enough to tell the user at.
    if takes_notices(&event.kind) && (held.is_kept() || matches!(event.kind, EventKind::SessionStart)) {
        reply.for_user.extend(untold(weir, &mut held.session, &options.notices));
    }
    parcels::hand_over(link, dialect, &event, &mut reply, held, observation.now).await;
    masking.close(held);
    let mut records = Vec::new();
    if is_news && (held.is_kept() || observation.records) {
        let repeats = report.as_ref().map(|report| shown.named_in(&report.result)).unwrap_or_default();
        let fetched_tokens = if note.is_none() { account::fetched_tokens(weir, link, &event).await } else { None };
        let handling = Handling { report: report.as_ref(), note, repeats, secrets: passed.secrets, fetched_tokens };
        let account = Account { masking: &masking, event: &event, handling, leaks: passed.leaks, block, is_refused };
        records = account.records(held, observation);
        records.iter_mut().for_each(|record| record.place(&held.key, dialect));
    }
    Answered { reply, event, report, records }
}

pub(crate) fn decode<'a>(weir: &Weir, mut input: HookInput, dialect: &'a dyn Dialect) -> Option<Arrival<'a>> {
    if weir.check_size(&input.json).is_err() && !input.clipped {
        let mut clipper = Clipper::new(weir);
        clipper.push(input.json.as_bytes());
        input = clipper.finish();
    }
    Some(Arrival { clipped: input.clipped, ..Arrival::new(dialect, dialect.decode(&input.json)?) })
}

/// What becomes of the event's call or result.
async fn decide(masking: &Masking, link: &Link<'static>, arrival: &mut Arrival<'_>) -> (Reply, Option<CallReport>) {
    let Arrival { dialect, event, clipped, note, shown, own } = arrival;
    let (dialect, clipped, note, own) = (*dialect, *clipped, note.as_ref(), own.as_ref());
    let only_masking = matches!(event.kind, EventKind::Passage(..)).then(|| masking.shown.only_masking());
    let weir = only_masking.as_ref().unwrap_or(&masking.shown);
    match &mut event.kind {
        EventKind::CallStart(call) => {
            let (words, cwd) = (dialect.vocabulary(), event.cwd.as_deref());
            let restores = !clipped && dialect.hides_rewrites();
            (Guard { masking, link, words, cwd, restores, can_warn: own.is_none() }.before_call(call).await, None)
        }
        EventKind::CallEnd(call, result) | EventKind::Passage(call, result) => {
            result::EndedCall { weir, link, dialect, call, clipped, note, shown, own }.answer(result).await
        }
        _ => (Reply::default(), None),
    }
}

/// Whether the user is there to read a message that comes with the reply.
fn takes_notices(kind: &EventKind) -> bool {
    matches!(
        kind,
        EventKind::SessionStart | EventKind::Prompt { .. } | EventKind::CallStart(_) | EventKind::CallEnd(..)
    )
}

fn untold(weir: &Weir, session: &mut Session, notices: &[String]) -> Vec<String> {
    let masked = notices.iter().map(|notice| weir.redactor().text(notice).text.to_string());
    masked.filter(|notice| session.memory.mentions.is_first(notice)).collect()
}
