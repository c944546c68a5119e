//! A session's counters and context.

use std::cell::{RefCell, RefMut};

use serde_json::Value;

use super::Component;
use super::convert::{Convert, checked, optional_value, records, value};
use super::imports::HostStore;
use super::settings::hosted;
use super::wit::sessions::{self as wit, Error, WeirBorrow};
use crate::agent::Decision;
use crate::redact::Redaction;
use crate::session::{Context, Cursor, Enrichment, Finalized, Held, Iteration, Session, TurnEnding, TurnState, View};
use crate::{CompressOptions, ToolOptions, Weir};

impl wit::Guest for Component {
    type Session = SessionResource;
}

/// A copy of one of the weir's sessions. It outlives the weir's own, which is forgotten when it has long been quiet.
pub(super) struct SessionResource {
    weir: Weir,
    host: HostStore,
    session: RefCell<Session>,
}

impl SessionResource {
    /// The session, after the hook events and calls in it so far.
    fn session(&self) -> RefMut<'_, Session> {
        let (redactor, mut session) = (self.weir.redactor(), self.session.borrow_mut());
        if let Some(state) = self.host.states.borrow().get(&Held::key_of(redactor, session.id())) {
            session.catch_up(redactor, state, false);
        }
        session
    }

    fn change<T>(&self, change: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.session();
        let value = change(&mut session);
        self.weir.keep_session(session.clone()).run(&mut self.host.clone());
        value
    }

    fn tool_options(&self) -> ToolOptions {
        ToolOptions { session: Some(self.change(|session| session.id().into())), ..ToolOptions::default() }
    }

    fn view(&self, live: Option<wit::Enrichment>) -> Result<View, crate::Error> {
        Ok(self.session().view(self.weir.redactor(), &enrichment(live)?))
    }
}

impl wit::GuestSession for SessionResource {
    fn new(weir: WeirBorrow, id: String) -> Self {
        let (weir, host) = hosted(weir);
        Self { weir, host, session: Session::new(&id).into() }
    }

    fn resume(weir: WeirBorrow, saved: String) -> Result<wit::Session, Error> {
        let ((weir, mut host), session) = (hosted(weir), Session::resume(checked(&saved)?)?);
        weir.keep_session(session.clone()).run(&mut host);
        Ok(wit::Session::new(Self { weir, host, session: session.into() }))
    }

    fn compress(&self, text: String, options: Option<wit::CompressOptions>) -> Result<wit::CompressResult, Error> {
        let session = Some(self.change(|session| session.id().into()));
        let options = CompressOptions { session, ..options.convert().unwrap_or_default() };
        Ok(self.weir.compress(text, &options).run(&mut self.host.clone())?.convert())
    }

    fn redact_text(&self, text: String) -> Result<wit::Masked, Error> {
        let id = self.change(|session| session.id().to_owned());
        let Redaction { text, findings, .. } = self.weir.redact_text_in(&id, text).run(&mut self.host.clone())?;
        Ok(wit::Masked { text: text.into_inner().into_owned(), findings: findings.convert() })
    }

    fn mcp_response(&self, message: String, call: Option<wit::McpCall>) -> Result<String, Error> {
        let call = (call.convert().unwrap_or_default(), None);
        Ok(self.weir.mcp_response_in(message, call, self.tool_options()).run(&mut self.host.clone())?.json)
    }

    fn guard(&self, tool_name: String, arguments: String) -> Result<Option<String>, Error> {
        Ok(match self.weir.guard(&tool_name, arguments, self.tool_options()).run(&mut self.host.clone())? {
            Decision::Deny(reason) => Some(reason),
            _ => None,
        })
    }

    fn save(&self) -> String {
        self.session().save(self.weir.redactor())
    }

    fn read_turn_state(&self) -> wit::TurnState {
        self.session().turn_state.clone().convert()
    }

    fn set_turn_state(&self, changes: wit::TurnState) -> Result<wit::TurnState, Error> {
        let state = self.read_turn_state();
        self.swap_turn_state(wit::TurnState {
            turn_position: changes.turn_position.or(state.turn_position),
            iteration: changes.iteration.or(state.iteration),
            form_idx: changes.form_idx.or(state.form_idx),
            iteration_id: changes.iteration_id.or(state.iteration_id),
            session_turn_id: changes.session_turn_id.or(state.session_turn_id),
            user_request: changes.user_request.or(state.user_request),
            answer: changes.answer.or(state.answer),
            best_answer: changes.best_answer.or(state.best_answer),
        })
    }

    fn swap_turn_state(&self, state: wit::TurnState) -> Result<wit::TurnState, Error> {
        let state = turn_state(state)?;
        self.change(|session| session.turn_state = state);
        Ok(self.read_turn_state())
    }

    fn cursor(&self) -> wit::Cursor {
        self.session().cursor().convert()
    }

    fn scope(&self) -> String {
        self.session().cursor().to_string()
    }

    fn stamp_cursor(&self, json: String) -> Result<String, Error> {
        Ok(Value::from(self.session().stamp_cursor(context("context", &json)?)).convert())
    }

    fn current(&self) -> String {
        Value::from(self.session().current()).convert()
    }

    fn enrich(&self, json: String, live: Option<wit::Enrichment>) -> Result<String, Error> {
        let view = self.session().enrich(self.weir.redactor(), context("context", &json)?, &enrichment(live)?);
        Ok(Value::from(view.context().clone()).convert())
    }

    fn snapshot(&self, live: Option<wit::Enrichment>) -> Result<String, Error> {
        Ok(self.view(live)?.snapshot().convert())
    }

    fn render_block(&self, live: Option<wit::Enrichment>) -> Result<String, Error> {
        Ok(self.view(live)?.render_block())
    }

    fn finalize_turn(&self, ending: wit::TurnEnding) -> Result<wit::Finalized, Error> {
        let ending = TurnEnding {
            answer: optional_value("answer", ending.answer)?,
            user_request: optional_value("user-request", ending.user_request)?,
            turn_summary: optional_value("turn-summary", ending.turn_summary)?,
        };
        Ok(self.change(|session| session.finalize_turn(self.weir.redactor(), ending)).convert())
    }
}

fn context(name: &str, json: &str) -> Result<Context, crate::Error> {
    match value(name, json)? {
        Value::Object(context) => Ok(context),
        _ => Err(crate::Error::option(name, "expected a JSON object")),
    }
}

fn enrichment(live: Option<wit::Enrichment>) -> Result<Enrichment, crate::Error> {
    let Some(live) = live else { return Ok(Enrichment::default()) };
    let contributions = live.contributions.iter().map(|json| context("contributions", json));
    Ok(Enrichment {
        contributions: contributions.collect::<Result<_, _>>()?,
        env: optional_value("env", live.env)?,
        resources: optional_value("resources", live.resources)?,
        routing: optional_value("routing", live.routing)?,
    })
}

fn turn_state(state: wit::TurnState) -> Result<TurnState, crate::Error> {
    Ok(TurnState {
        turn_position: state.turn_position,
        iteration: state.iteration.map(iteration).transpose()?,
        form_idx: state.form_idx,
        iteration_id: optional_value("iteration-id", state.iteration_id)?,
        session_turn_id: optional_value("session-turn-id", state.session_turn_id)?,
        user_request: optional_value("user-request", state.user_request)?,
        answer: optional_value("answer", state.answer)?,
        best_answer: optional_value("best-answer", state.best_answer)?,
    })
}

fn iteration(iteration: wit::Iteration) -> Result<Iteration, crate::Error> {
    match iteration {
        wit::Iteration::Position(position) => Ok(position.into()),
        wit::Iteration::Described(json) => {
            Iteration::try_from(value("iteration", &json)?).map_err(|why| crate::Error::option("iteration", why))
        }
    }
}

impl Convert<wit::Iteration> for Iteration {
    fn convert(self) -> wit::Iteration {
        match self.position() {
            Some(position) if self == position.into() => wit::Iteration::Position(position),
            _ => wit::Iteration::Described(serde_json::to_string(&self).unwrap_or_default()),
        }
    }
}

records! {
    TurnState => wit::TurnState {
        turn_position, iteration, form_idx, iteration_id, session_turn_id, user_request, answer, best_answer,
    }
    Cursor => wit::Cursor { turn, iter, next_form }
    Finalized => wit::Finalized { answer, blocked, warnings }
}
