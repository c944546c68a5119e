//! A weir, and its jobs on text.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::input::Input;
use super::task::Task;
use super::{options, to_js};
use crate::alias::parse_alias;
use crate::compress::{Action, CompressResult};
use crate::host::Ends;
use crate::{Error, Weir, limits};

#[wasm_bindgen(js_name = Weir)]
pub struct JsWeir(pub(super) Weir);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Sizes {
    max_input_bytes: usize,
    max_chars: Option<usize>,
    prose_max_chars: usize,
    command_chars: usize,
    end_bytes: usize,
    page_bytes: usize,
}

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    #[wasm_bindgen(constructor)]
    pub fn new(config: &str) -> Result<Self, Error> {
        Weir::new(options(config)?).map(Self)
    }

    pub fn limits(&self) -> Result<JsValue, JsValue> {
        let set = &self.0.config().limits;
        to_js(&Sizes {
            max_input_bytes: set.max_input_bytes,
            max_chars: set.max_chars,
            prose_max_chars: set.prose_max_chars,
            command_chars: set.command_chars,
            end_bytes: limits::END_BYTES,
            page_bytes: limits::PAGE_BYTES,
        })
    }

    /// A skipped result comes without its text: the caller has it, lone surrogates and all.
    pub fn compress(&self, text: Input, settings: &str, call: &str) -> Result<Task, Error> {
        Ok(Task::new(self.0.compress_call(text.into_text(), &options(settings)?, options(call)?), |result| {
            let mut result = result?;
            if result.action == Action::Skipped {
                result.compressed = String::new();
            }
            to_js(&result)
        }))
    }

    pub fn get(&self, alias: &str, settings: &str) -> Result<Task, Error> {
        Ok(Task::new(self.0.get(parse_alias(alias)?, &options(settings)?), |text| Ok(text?.into())))
    }

    pub fn put(&self, text: Input) -> Task {
        Task::new(self.0.put(text.into_text()), |alias| Ok((alias? as f64).into()))
    }

    pub fn excerpt(&self, head: String, tail: String, size: f64) -> String {
        self.0.excerpt(&Ends { head, tail, size: size as u64 })
    }
}

#[wasm_bindgen(js_name = withheldResult)]
pub fn withheld_result() -> Result<JsValue, JsValue> {
    to_js(&CompressResult::withheld())
}

/// How many sessions are kept in memory.
#[wasm_bindgen(js_name = sessionsInMemory)]
pub fn sessions_in_memory() -> usize {
    limits::SESSIONS_IN_MEMORY
}
