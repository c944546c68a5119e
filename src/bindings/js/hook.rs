//! Hook events, and the pieces that they are handled with.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::input::Input;
use super::options;
use super::task::Task;
use super::weir::JsWeir;
use crate::Error;
use crate::agent::{self, Claude, Dialect};
use crate::hook::{self, HookInput, HookOptions};
use crate::journal::Observation;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Wishes {
    agent: Option<String>,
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
        let job = self.0.hook_with(input, hook_options(wishes)?);
        Ok(Task::new(job, |outcome| Ok(outcome.and_then(|outcome| outcome.reply).into())))
    }
}

fn hook_options(wishes: &str) -> Result<HookOptions, Error> {
    let Wishes { agent, context, notices, observation } = options(wishes)?;
    let dialect = match agent.filter(|name| name != Claude.name()) {
        None => &Claude,
        Some(name) if cfg!(feature = "node") => agent::named(&name)?,
        Some(_) => return Err(Error::option("agent", "outside Node, expected claude")),
    };
    Ok(HookOptions { dialect, context, notices, observation })
}

#[wasm_bindgen]
pub struct Clipper(hook::Clipper);

#[wasm_bindgen]
impl Clipper {
    pub fn push(&mut self, bytes: Input) {
        self.0.push(&bytes.into_bytes());
    }

    pub fn withhold(&self, wishes: &str) -> Result<Option<String>, Error> {
        Ok(self.0.withhold_for(hook_options(wishes)?.dialect))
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
