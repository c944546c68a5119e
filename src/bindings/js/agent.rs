//! What the shell prefix and the MCP proxy ask of the core.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::input::Input;
use super::task::Task;
use super::weir::JsWeir;
use super::{options, to_js};
use crate::{CompressResult, Error, hook};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    json: String,
    masked_uris: Vec<(String, String)>,
    result: Option<&'a CompressResult>,
    original: Option<&'a str>,
}

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    #[wasm_bindgen(js_name = commandBudget)]
    pub fn command_budget(&self, command: Input, exit_code: i32, opening: &str) -> Option<usize> {
        hook::command_budget(&self.0, &command.into_text(), exit_code, opening)
    }

    #[wasm_bindgen(js_name = isInBackground)]
    pub fn is_in_background(&self, session: Option<String>, command: Input, now: f64) -> Task {
        let job = hook::is_in_background(&self.0, session.as_deref(), &command.into_text(), now as u64);
        Task::new(job, |is_in_background| Ok(is_in_background.into()))
    }

    #[wasm_bindgen(js_name = settledStart)]
    pub fn settled_start(&self, line: Input) -> String {
        hook::settled_start(&self.0, &line.into_text()).into()
    }

    #[wasm_bindgen(js_name = mcpResponse)]
    pub fn mcp_response(&self, message: Input, call: &str) -> Result<Task, Error> {
        let job = hook::mcp_response(&self.0, message.into_text(), options(call)?);
        Ok(Task::new(job, |response| {
            let hook::McpResponse { json, report, masked_uris } = response?;
            let original = report.as_ref().and_then(|report| report.originals.first()).map(|text| &***text);
            to_js(&Response { json, masked_uris, result: report.as_ref().map(|report| &report.result), original })
        }))
    }
}

#[wasm_bindgen(js_name = commandInScript)]
pub fn command_in_script(script: Input) -> Option<String> {
    hook::command_in_script(&script.into_text())
}

/// The tool whose commands go through the prefix, and the environment variable that names their session.
#[wasm_bindgen(js_name = prefixNames)]
pub fn prefix_names() -> Vec<String> {
    vec![hook::PREFIXED_TOOL.into(), hook::SESSION_VARIABLE.into()]
}
