//! The get tool and the guard, for an agent that is built on the library.

use wasm_bindgen::prelude::*;

use super::activity::json;
use super::input::Input;
use super::task::Task;
use super::weir::JsWeir;
use super::{options, to_js};
use crate::Error;
use crate::agent::Decision;
use crate::hook::get_tool;

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    #[wasm_bindgen(js_name = fetchPage)]
    pub fn fetch_page(&self, arguments: Input) -> Task {
        Task::new(get_tool::fetch(&self.0, &arguments.into_text()), |page| to_js(&page))
    }

    #[wasm_bindgen(js_name = listOriginals)]
    pub fn list_originals(&self, session: &str) -> Task {
        Task::new(self.0.list_originals(session), |list| Ok(list.into()))
    }

    /// Ends in an `Advice`, as JSON text.
    pub fn converse(&self, told: Input, text: Input) -> Result<Task, Error> {
        let job = self.0.converse(options(&told.into_text())?, text.into_text());
        Ok(Task::new(job, |advice| Ok(json(&advice?).into())))
    }

    /// Ends in a refusal's reason, and the arguments to run with if they are not the same.
    pub fn guard(&self, name: &str, arguments: Input, place: &str) -> Result<Task, Error> {
        Ok(Task::new(self.0.guard(name, arguments.into_text(), options(place)?), |decision| match decision? {
            Decision::Deny(reason) => to_js(&[Some(reason), None]),
            Decision::Rewrite(arguments) => to_js(&[None, Some(arguments)]),
            _ => to_js(&[None::<String>, None]),
        }))
    }
}

#[wasm_bindgen(js_name = getToolDefinition)]
pub fn get_tool_definition() -> String {
    get_tool::DEFINITION.into()
}

#[wasm_bindgen(js_name = masksNotice)]
pub fn masks_notice() -> String {
    crate::masks::TOOL_NOTICE.into()
}
