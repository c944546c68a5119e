//! Hook events, and the pieces that they are handled with.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::input::Input;
use super::options;
use super::task::Task;
use super::weir::JsWeir;
use crate::Error;
use crate::hook::{self, HookInput, HookOptions};
use crate::journal::Observation;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wishes {
    context: bool,
    notices: Vec<String>,
    observation: Observation,
}

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    pub fn hook(&self, event: Input, wishes: &str) -> Result<Task, Error> {
        self.hook_task(event.into_text().into(), wishes)
    }

    pub fn clipper(&self) -> Clipper {
        Clipper(hook::Clipper::new(&self.0))
    }

    #[wasm_bindgen(js_name = hookClipped)]
    pub fn hook_clipped(&self, clipper: Clipper, wishes: &str) -> Result<Task, Error> {
        self.hook_task(clipper.0.finish(), wishes)
    }
}

impl JsWeir {
    fn hook_task(&self, input: HookInput, wishes: &str) -> Result<Task, Error> {
        let Wishes { context, notices, observation } = options(wishes)?;
        let job = self.0.hook_with(input, HookOptions { context, notices, observation, ..HookOptions::default() });
        Ok(Task::new(job, |outcome| Ok(outcome.and_then(|outcome| outcome.reply).into())))
    }
}

#[wasm_bindgen]
pub struct Clipper(hook::Clipper);

#[wasm_bindgen]
impl Clipper {
    pub fn push(&mut self, bytes: Input) {
        self.0.push(&bytes.into_bytes());
    }

    pub fn withhold(&self) -> Option<String> {
        self.0.withhold()
    }
}

#[wasm_bindgen]
pub struct Extraction(hook::Extraction);

#[wasm_bindgen]
impl Extraction {
    pub fn texts(&self) -> Vec<String> {
        self.0.texts.clone()
    }

    pub fn rebuild(&self, texts: Vec<String>) -> Result<String, Error> {
        self.0.rebuild(&texts)
    }
}

#[wasm_bindgen]
pub fn extract(response: Input, tool_output: Option<String>) -> Option<Extraction> {
    hook::extract_hook_text(Some(&response.into_text()), tool_output.as_deref()).map(Extraction)
}

#[wasm_bindgen(js_name = hookReply)]
pub fn hook_reply(updated: Input) -> Result<String, Error> {
    hook::hook_reply(&updated.into_text())
}
