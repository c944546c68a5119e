//! The making and folding of journal records. They cross as lines of JSON.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::activity::{Collector, argument, json, parse, random};
use super::input::Input;
use super::weir::JsWeir;
use crate::Error;
use crate::activity::{Activity, Event, EventError};
use crate::compress::CompressResult;
use crate::journal::{self, DirectCall, Keep, Record, lines_of};
use crate::limits::MAX_RECORD_TEXT_BYTES;
use crate::redact::LOOKAHEAD;

fn keep(full: bool) -> Keep {
    if full { Keep::Full } else { Keep::Metadata }
}

/// How many minutes this runtime's clock is ahead of UTC at a time.
pub(super) fn local_offset(time: u64) -> i32 {
    -js_sys::Date::new(&(time as f64).into()).get_timezone_offset() as i32
}

/// How many bytes of a text a record can use.
#[wasm_bindgen(js_name = recordTextBound)]
pub fn record_text_bound() -> usize {
    MAX_RECORD_TEXT_BYTES + LOOKAHEAD
}

#[wasm_bindgen(js_name = metadataOf)]
pub fn metadata_of(records: Input) -> String {
    let records = records.into_text();
    records.lines().filter_map(Record::parse).map(|record| record.kept(Keep::Metadata).to_line()).collect()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    operation: String,
    call_id: Option<String>,
    command: Option<String>,
    exit_code: Option<i32>,
    started_at: u64,
    #[serde(skip)]
    input: String,
    result: CompressResult,
}

impl Call {
    /// The texts cross apart from the JSON, which would escape and unescape them.
    fn new(call: &str, input: Input, compressed: Input) -> Result<Self, Error> {
        let mut call: Self = argument("call", call)?;
        (call.input, call.result.compressed) = (input.into_text(), compressed.into_text());
        Ok(call)
    }

    fn direct(&self) -> DirectCall<'_> {
        let Self { operation, exit_code, started_at, input, result, .. } = self;
        DirectCall {
            operation,
            call_id: self.call_id.as_deref(),
            command: self.command.as_deref(),
            exit_code: *exit_code,
            started_at: *started_at,
            input,
            result,
        }
    }
}

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    #[wasm_bindgen(js_name = callRecords)]
    pub fn call_records(
        &self,
        call: &str,
        input: Input,
        compressed: Input,
        invocations: f64,
        events: f64,
        now: f64,
    ) -> Result<String, JsValue> {
        let call = Call::new(call, input, compressed)?;
        let mut activity = Activity { invocations: invocations as u64, events: events as u64 };
        Ok(lines_of(&call.direct().records(self.0.redactor(), &mut activity, random()?, now as u64)?))
    }

    #[wasm_bindgen(js_name = fetchRecords)]
    pub fn fetch_records(
        &self,
        alias: f64,
        text: Input,
        invocations: f64,
        events: f64,
        now: f64,
    ) -> Result<String, EventError> {
        let mut activity = Activity { invocations: invocations as u64, events: events as u64 };
        let fetched = (alias as u64, &*text.into_text());
        Ok(lines_of(&Record::fetch(self.0.redactor(), &mut activity, fetched, random()?, now as u64)?))
    }

    /// The record for another process's event, if `collector` accepts it.
    #[wasm_bindgen(js_name = foreignRecord)]
    pub fn foreign_record(
        &self,
        collector: &mut Collector,
        event: Input,
        session: Option<String>,
        scope: Option<String>,
    ) -> Result<String, EventError> {
        let event: Event = parse(&event.into_text())?;
        collector.0.accept(&event)?;
        Ok(Record::foreign(self.0.redactor(), event, session.as_deref(), scope.as_deref()).to_line())
    }
}

/// The record for an event that this process made.
#[wasm_bindgen(js_name = eventRecord)]
pub fn event_record(event: &str) -> Result<String, EventError> {
    Ok(Record::of(Event::parse(event)?).to_line())
}

#[wasm_bindgen]
pub struct Timeline(journal::Timeline);

#[wasm_bindgen]
impl Timeline {
    #[wasm_bindgen(constructor)]
    pub fn new(full: bool) -> Self {
        Self(journal::Timeline::new(keep(full)))
    }

    /// Gives how many lines were read, and how many skipped.
    pub fn add(&mut self, lines: Input) -> Vec<usize> {
        let (read, skipped) = self.0.add_lines(&lines.into_text());
        vec![read, skipped]
    }

    pub fn sessions(&self) -> String {
        json(&self.0.sessions())
    }

    pub fn rows(&self, query: &str) -> Result<String, Error> {
        Ok(json(&self.0.rows(&argument("query", query)?)))
    }

    pub fn call(&self, id: &str) -> Option<String> {
        self.0.call(id.parse().ok()?).map(|call| json(&call))
    }

    pub fn stats(&self, query: &str) -> Result<String, Error> {
        Ok(json(&self.0.stats(&argument("query", query)?, &local_offset)))
    }
}
