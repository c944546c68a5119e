//! What only the viewer calls. Records cross as JSON text.

use wasm_bindgen::prelude::*;

use super::activity::argument;
use super::input::Input;
use super::journal::local_offset;
use super::weir::JsWeir;
use crate::Error;
use crate::journal::{Keep, Timeline};
use crate::viewer::{self, Outline};

fn json(record: &impl serde::Serialize) -> String {
    serde_json::to_string(record).unwrap_or_default()
}

#[wasm_bindgen]
pub fn marks(text: Input, is_lossy: bool) -> Vec<u32> {
    viewer::marks(&text.into_text(), is_lossy)
}

#[wasm_bindgen]
pub struct Importer(viewer::Importer);

#[wasm_bindgen]
impl Importer {
    #[wasm_bindgen(constructor)]
    pub fn new(weir: &JsWeir, clock: f64, key: &str, context: bool) -> Self {
        let mut importer = viewer::Importer::new(&weir.0, clock as u64, key);
        importer.context = context;
        Self(importer)
    }

    pub fn remarks(&self) -> String {
        json(&self.0.remarks())
    }

    pub fn open(&mut self, size: f64) -> Result<(), JsError> {
        self.0.open(size as u64).map_err(|refusal| JsError::new(&refusal))
    }

    pub fn push(&mut self, bytes: Input) -> Result<String, JsError> {
        self.0.push(&bytes.into_bytes()).map(|batch| json(&batch)).map_err(|refusal| JsError::new(&refusal))
    }
}

/// A timeline, and the tree that was last arranged of it.
#[wasm_bindgen]
pub struct Tree(Timeline, Outline);

#[wasm_bindgen]
impl Tree {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self(Timeline::new(Keep::Full), Outline::default())
    }

    pub fn add(&mut self, lines: Input) {
        self.0.add_lines(&lines.into_text());
    }

    pub fn arrange(&mut self, query: &str, collapsed: Vec<String>) -> Result<(), Error> {
        self.1 = Outline::new(&self.0, &argument("query", query)?, &collapsed);
        Ok(())
    }

    pub fn page(&self, offset: usize, limit: usize) -> String {
        json(&self.1.page(&self.0, offset, limit))
    }

    pub fn locate(&self, key: &str) -> Option<usize> {
        self.1.locate(&self.0, key)
    }

    pub fn catalogue(&self) -> String {
        json(&viewer::catalogue(&self.0))
    }

    pub fn turns(&self, session: &str) -> String {
        let found = self.0.sessions().iter().find(|known| known.id == session);
        json(&found.map_or(&Vec::new(), |session| &session.turns))
    }

    /// Each `<context>` block that the session's model was given, with how it differs from the one before.
    pub fn contexts(&self, session: &str) -> String {
        json(&viewer::contexts(&self.0, session))
    }

    pub fn secrets(&self, session: Option<String>) -> String {
        json(&viewer::secrets(&self.0, session.as_deref()))
    }

    pub fn aliases(&self, session: Option<String>) -> String {
        json(&viewer::aliases(&self.0, session.as_deref()))
    }

    pub fn call(&self, id: &str) -> String {
        json(&id.parse().ok().and_then(|id| self.0.call(id)))
    }

    pub fn stats(&self, query: &str) -> Result<String, Error> {
        Ok(json(&self.0.stats(&argument("query", query)?, &local_offset)))
    }
}
