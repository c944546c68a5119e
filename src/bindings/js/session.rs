//! A session's context. Values cross as JSON text.

use wasm_bindgen::prelude::*;

use super::activity::{argument, json};
use super::input::Input;
use super::task::Task;
use super::weir::JsWeir;
use crate::Error;
use crate::session::{self, Enrichment, View};

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    /// Has the session loaded, which is all that the caller needs.
    #[wasm_bindgen(js_name = loadSession)]
    pub fn load_session(&self, id: &str) -> Task {
        Task::new(self.0.session(id), |_| Ok(JsValue::UNDEFINED))
    }

    #[wasm_bindgen(js_name = keepSession)]
    pub fn keep_session(&self, session: &Session, metadata_only: bool) -> Task {
        let session = if metadata_only { session.0.clone().without_texts() } else { session.0.clone() };
        Task::new(self.0.keep_session(session), |()| Ok(JsValue::UNDEFINED))
    }

    #[wasm_bindgen(js_name = contextBlock)]
    pub fn context_block(&self, id: &str) -> Task {
        Task::new(self.0.context_block(id), |block| Ok(block.into()))
    }
}

#[wasm_bindgen]
pub struct Session(session::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(id: &str, saved: Option<String>) -> Result<Self, Error> {
        saved.map_or_else(|| Ok(session::Session::new(id)), |saved| session::Session::resume(&saved)).map(Self)
    }

    pub fn id(&self) -> String {
        self.0.id().into()
    }

    /// What its state is kept under.
    pub fn key(&self, weir: &JsWeir) -> String {
        session::Held::key_of(weir.0.redactor(), self.0.id())
    }

    #[wasm_bindgen(js_name = catchUp)]
    pub fn catch_up(&mut self, weir: &JsWeir, state: Input, only_memory: bool) {
        self.0.catch_up(weir.0.redactor(), &state.into_text(), only_memory);
    }

    pub fn save(&self, weir: &JsWeir) -> String {
        self.0.save(weir.0.redactor())
    }

    #[wasm_bindgen(js_name = turnState)]
    pub fn turn_state(&self) -> String {
        json(&self.0.turn_state)
    }

    #[wasm_bindgen(js_name = setTurnState)]
    pub fn set_turn_state(&mut self, state: &str) -> Result<(), Error> {
        self.0.turn_state = argument("state", state)?;
        Ok(())
    }

    pub fn cursor(&self) -> String {
        json(&self.0.cursor())
    }

    pub fn scope(&self) -> String {
        self.0.cursor().to_string()
    }

    #[wasm_bindgen(js_name = stampCursor)]
    pub fn stamp_cursor(&self, context: &str) -> Result<String, Error> {
        Ok(json(&self.0.stamp_cursor(argument("context", context)?)))
    }

    pub fn current(&self) -> String {
        json(&self.0.current())
    }

    pub fn enrich(&self, weir: &JsWeir, context: &str, enrichment: &str) -> Result<String, Error> {
        Ok(json(
            self.0
                .enrich(weir.0.redactor(), argument("context", context)?, &argument("enrichment", enrichment)?)
                .context(),
        ))
    }

    pub fn snapshot(&self, weir: &JsWeir, enrichment: &str) -> Result<String, Error> {
        Ok(json(&self.view(weir, enrichment)?.snapshot()))
    }

    #[wasm_bindgen(js_name = renderBlock)]
    pub fn render_block(&self, weir: &JsWeir, enrichment: &str) -> Result<String, Error> {
        Ok(self.view(weir, enrichment)?.render_block())
    }

    /// Gives the warnings.
    #[wasm_bindgen(js_name = finalizeTurn)]
    pub fn finalize_turn(&mut self, weir: &JsWeir, ending: &str) -> Result<Vec<String>, Error> {
        Ok(self.0.finalize_turn(weir.0.redactor(), argument("ending", ending)?).warnings)
    }
}

impl Session {
    fn view(&self, weir: &JsWeir, enrichment: &str) -> Result<View, Error> {
        Ok(self.0.view(weir.0.redactor(), &argument::<Enrichment>("enrichment", enrichment)?))
    }
}

/// Whether the core can read one source's part of an enrichment, which it cannot if that is nested too deeply.
#[wasm_bindgen(js_name = isEnrichment)]
pub fn is_enrichment(enrichment: &str) -> bool {
    argument::<Enrichment>("enrichment", enrichment).is_ok()
}
