//! What the command line and the MCP proxy ask of the core.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::input::Input;
use super::task::Task;
use super::weir::JsWeir;
use super::{options, to_js};
use crate::compress::{agent_fetch_hint, shell_fetch_hint};
use crate::hook::{self, get_tool};
use crate::{Error, output, replay};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    json: String,
    masked_uris: Vec<(String, String)>,
}

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    pub fn capture(&self) -> Capture {
        Capture(output::Capture::new(&self.0))
    }

    pub fn replay(&self) -> Replay {
        Replay(replay::Replay::new(&self.0))
    }

    #[wasm_bindgen(js_name = serveGetTool)]
    pub fn serve_get_tool(&self, message: Input) -> Task {
        Task::new(get_tool::serve(&self.0, message.into_text()), |served| to_js(&served))
    }

    #[wasm_bindgen(js_name = mcpResponse)]
    pub fn mcp_response(&self, message: Input, call: &str, arguments: Option<String>) -> Result<Task, Error> {
        let job = self.0.mcp_response_in(message.into_text(), (options(call)?, arguments), options(call)?);
        Ok(Task::new(job, |response| {
            let hook::McpResponse { json, masked_uris, .. } = response?;
            to_js(&Response { json, masked_uris })
        }))
    }
}

#[wasm_bindgen]
pub struct Capture(output::Capture);

#[wasm_bindgen]
impl Capture {
    pub fn push(&mut self, bytes: Input) {
        self.0.push(&bytes.into_bytes());
    }

    pub fn text(self) -> Result<JsValue, JsValue> {
        to_js(&self.0.text())
    }
}

#[wasm_bindgen]
pub struct Replay(replay::Replay);

#[wasm_bindgen]
impl Replay {
    pub fn line(&mut self, line: Input) -> Result<JsValue, JsValue> {
        to_js(&self.0.line(&line.into_text()))
    }
}

#[wasm_bindgen(js_name = commandLine)]
pub fn command_line(words: Vec<String>) -> String {
    output::command_line(&words)
}

#[wasm_bindgen(js_name = fetchHint)]
pub fn fetch_hint(is_for_agent: bool, variables: Input) -> Result<String, Error> {
    let variables: Vec<(String, String)> = options(&variables.into_text())?;
    Ok(if is_for_agent { agent_fetch_hint(&variables) } else { shell_fetch_hint(&variables) })
}
