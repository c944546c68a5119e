//! Redaction without compression.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::input::Input;
use super::task::Task;
use super::weir::JsWeir;
use super::{options, to_js};
use crate::Error;
use crate::redact::{Finding, RedactByteStream, RedactStream, secrets_from_env};

#[derive(Serialize)]
struct Masked<'a> {
    /// Missing when nothing changed: the caller has it.
    text: Option<&'a str>,
    findings: &'a [Finding],
}

#[wasm_bindgen(js_class = Weir)]
impl JsWeir {
    #[wasm_bindgen(js_name = redactText)]
    pub fn redact_text(&self, text: Input) -> Result<JsValue, JsValue> {
        let text = text.into_text();
        self.0.check_size(&text)?;
        let masked = self.0.redactor().text(text);
        to_js(&Masked { text: (!masked.findings.is_empty()).then_some(&masked.text), findings: &masked.findings })
    }

    pub fn explain(&self, text: Input) -> Result<JsValue, JsValue> {
        let text = text.into_text();
        self.0.check_size(&text)?;
        to_js(&self.0.redactor().explain(&text))
    }

    #[wasm_bindgen(js_name = redactIn)]
    pub fn redact_in(&self, session: &str, text: Input, is_json: bool, call: &str) -> Result<Task, Error> {
        Ok(Task::new(self.0.redact_in(session, text.into_text().into(), is_json, &options(call)?), |masked| {
            let masked = masked?;
            to_js(&Masked { text: (!masked.findings.is_empty()).then_some(&masked.text), findings: &masked.findings })
        }))
    }

    #[wasm_bindgen(js_name = redactJson)]
    pub fn redact_json(&self, json: Input) -> String {
        self.0.redactor().json(&json.into_text()).text.into_inner().into_owned()
    }

    #[wasm_bindgen(js_name = redactStream)]
    pub fn redact_stream(&self) -> Stream {
        Stream(self.0.redactor().stream())
    }

    #[wasm_bindgen(js_name = redactByteStream)]
    pub fn redact_byte_stream(&self) -> ByteStream {
        ByteStream(self.0.redactor().byte_stream())
    }

    #[wasm_bindgen(js_name = redactFile)]
    pub fn redact_file(&self, bytes: Input, media_type: &str) -> Option<Vec<u8>> {
        self.0.redactor().file(&bytes.into_bytes(), media_type)
    }

    #[wasm_bindgen(js_name = redactBase64File)]
    pub fn redact_base64_file(&self, base64: Input, media_type: &str) -> Option<String> {
        self.0.redactor().base64_file(&base64.into_text(), media_type)
    }
}

#[wasm_bindgen]
pub struct ByteStream(RedactByteStream);

#[wasm_bindgen]
impl ByteStream {
    pub fn push(&mut self, chunk: Input) -> Vec<u8> {
        self.0.push(&chunk.into_bytes())
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.finish()
    }
}

#[wasm_bindgen]
pub struct Stream(RedactStream);

#[wasm_bindgen]
impl Stream {
    pub fn push(&mut self, chunk: Input) -> String {
        self.0.push(&chunk.into_text())
    }

    pub fn finish(mut self) -> String {
        self.0.finish()
    }
}

/// Takes `[name, value]` pairs as JSON text.
#[wasm_bindgen(js_name = secretsFromEnv)]
pub fn secrets_from_environment(variables: Input) -> Result<Vec<String>, Error> {
    Ok(secrets_from_env(options::<Vec<(String, String)>>(&variables.into_text())?))
}
