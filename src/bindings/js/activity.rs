//! Events, the collector and rows. They cross as JSON text, and JavaScript holds an activity's two counters.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::input::Input;
use super::weir::JsWeir;
use crate::Error;
use crate::activity::{self, Activity, Event, EventError, InvocationId, Rows};
use crate::limits::{MAX_DETAIL_BYTES, MAX_SUMMARY_NODES};
use crate::redact::LOOKAHEAD;

impl From<EventError> for JsValue {
    fn from(error: EventError) -> Self {
        let thrown = js_sys::Error::new(&error.to_string());
        let _ = js_sys::Reflect::set(&thrown, &"code".into(), &error.code().into());
        thrown.into()
    }
}

#[inline(never)]
pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[inline(never)]
pub(super) fn parse<T: DeserializeOwned>(json: &str) -> Result<T, EventError> {
    Ok(crate::json::read(json)?)
}

/// Reads the argument called `name`.
#[inline(never)]
pub(super) fn argument<T: DeserializeOwned>(name: &str, json: &str) -> Result<T, Error> {
    crate::json::read(json).map_err(|misread| Error::option(name, misread.0))
}

pub(super) fn random() -> Result<[u8; 16], EventError> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|_| EventError::Invalid("this runtime has no random numbers".into()))?;
    Ok(bytes)
}

fn activity(events: f64) -> Activity {
    Activity { invocations: 0, events: events as u64 }
}

/// How much of a value a summary can use: its nodes, the bytes of text shown, and the bytes read of one text.
#[wasm_bindgen(js_name = summaryBounds)]
pub fn summary_bounds() -> Vec<usize> {
    vec![MAX_SUMMARY_NODES, MAX_DETAIL_BYTES, MAX_DETAIL_BYTES + LOOKAHEAD]
}

#[wasm_bindgen(js_name = invocationId)]
pub fn invocation_id() -> Result<String, EventError> {
    Ok(InvocationId::from_random(random()?).to_string())
}

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    #[wasm_bindgen(js_name = startEvent)]
    pub fn start_event(
        &self,
        call: &str,
        operation: &str,
        opening: &str,
        events: f64,
        now: f64,
    ) -> Result<String, EventError> {
        let (call, operation, opening) = (parse(call)?, parse(operation)?, parse(opening)?);
        Ok(activity(events).start_event(self.0.redactor(), &call, &operation, &opening, now as u64)?.to_json())
    }

    #[wasm_bindgen(js_name = contentEvent)]
    pub fn content_event(
        &self,
        call: &str,
        operation: &str,
        blocks: &str,
        events: f64,
        now: f64,
    ) -> Result<String, EventError> {
        let (call, operation, blocks) = (parse(call)?, parse(operation)?, parse(blocks)?);
        Ok(activity(events).content_event(self.0.redactor(), &call, &operation, blocks, now as u64)?.to_json())
    }

    #[wasm_bindgen(js_name = terminalEvent)]
    pub fn terminal_event(
        &self,
        call: &str,
        operation: &str,
        ending: &str,
        events: f64,
        now: f64,
    ) -> Result<String, EventError> {
        let (call, operation, ending) = (parse(call)?, parse(operation)?, parse(ending)?);
        Ok(activity(events).terminal_event(self.0.redactor(), &call, &operation, &ending, now as u64)?.to_json())
    }
}

#[wasm_bindgen(js_name = eventError)]
pub fn event_error(event: Input) -> Option<String> {
    Event::parse(&event.into_text()).err().map(|error| error.to_string())
}

#[wasm_bindgen(js_name = fitEvent)]
pub fn fit_event(event: Input) -> Result<String, EventError> {
    let mut event: Event = parse(&event.into_text())?;
    event.fit();
    Ok(event.to_json())
}

#[wasm_bindgen(js_name = isVisibleEvent)]
pub fn is_visible_event(event: Input) -> bool {
    parse::<Event>(&event.into_text()).is_ok_and(|event| event.is_visible())
}

/// `events` has one event a line.
#[wasm_bindgen]
pub fn rows(events: Input, close: bool, bounded: bool) -> Result<String, EventError> {
    let mut rows = Rows::default();
    for line in events.into_text().lines() {
        rows.add(Event::parse(line)?);
    }
    if close {
        rows.close();
    }
    Ok(json(&if bounded { rows.receipt() } else { rows.all() }))
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Collector(pub(super) activity::Collector);

#[wasm_bindgen]
impl Collector {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn accept(&mut self, event: Input) -> Result<(), EventError> {
        self.0.accept(&parse(&event.into_text())?)
    }
}
