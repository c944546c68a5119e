//! A session's counters and context.

use std::cell::RefCell;

use serde_json::Value;

use super::Component;
use super::convert::{Convert, checked, optional_value, records, value};
use super::settings::weir_of;
use super::wit::sessions::{self as wit, Error, WeirBorrow};
use crate::Weir;
use crate::session::{Context, Cursor, Enrichment, Finalized, Iteration, Session, TurnEnding, TurnState, View};

impl wit::Guest for Component {
    type Session = SessionResource;
}

pub(super) struct SessionResource {
    weir: Weir,
    session: RefCell<Session>,
}

impl SessionResource {
    fn view(&self, live: Option<wit::Enrichment>) -> Result<View, crate::Error> {
        Ok(self.session.borrow().view(self.weir.redactor(), &enrichment(live)?))
    }
}

impl wit::GuestSession for SessionResource {
    fn new(weir: WeirBorrow, id: String) -> Self {
        Self { weir: weir_of(weir), session: Session::new(&id).into() }
    }

    fn resume(weir: WeirBorrow, saved: String) -> Result<wit::Session, Error> {
        Ok(wit::Session::new(Self { weir: weir_of(weir), session: Session::resume(checked(&saved)?)?.into() }))
    }

    fn save(&self) -> String {
        self.session.borrow().save(self.weir.redactor())
    }

    fn read_turn_state(&self) -> wit::TurnState {
        self.session.borrow().turn_state.clone().convert()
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
        self.session.borrow_mut().turn_state = turn_state(state)?;
        Ok(self.read_turn_state())
    }

    fn cursor(&self) -> wit::Cursor {
        self.session.borrow().cursor().convert()
    }

    fn scope(&self) -> String {
        self.session.borrow().cursor().to_string()
    }

    fn stamp_cursor(&self, json: String) -> Result<String, Error> {
        Ok(Value::from(self.session.borrow().stamp_cursor(context("context", &json)?)).convert())
    }

    fn current(&self) -> String {
        Value::from(self.session.borrow().current()).convert()
    }

    fn enrich(&self, json: String, live: Option<wit::Enrichment>) -> Result<String, Error> {
        let view = self.session.borrow().enrich(self.weir.redactor(), context("context", &json)?, &enrichment(live)?);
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
        Ok(self.session.borrow_mut().finalize_turn(self.weir.redactor(), ending).convert())
    }

    fn drain_warnings(&self) -> Vec<String> {
        self.session.borrow_mut().drain_warnings()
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
