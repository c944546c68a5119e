//! The binding for JavaScript. Only `pkg/` calls it; users never see these names.

mod activity;
mod agent;
#[cfg(feature = "node")]
mod cli;
#[cfg(feature = "node")]
mod files;
#[cfg(feature = "node")]
mod home;
mod hook;
mod input;
mod journal;
mod redact;
mod session;
#[cfg(feature = "node")]
mod settings;
mod task;
mod text;
#[cfg(feature = "viewer")]
mod viewer;
mod weir;

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::Error;
use crate::json::{Misread, read};

#[wasm_bindgen(start)]
fn start() {
    // A panic's message can quote the text at hand, which may hold a secret: a release prints none.
    if cfg!(debug_assertions) {
        console_error_panic_hook::set_once();
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        js_error(error.code(), &error.to_string())
    }
}

fn js_error(code: &str, message: &str) -> JsValue {
    let thrown = js_sys::Error::new(message);
    let _ = js_sys::Reflect::set(&thrown, &"code".into(), &code.into());
    thrown.into()
}

/// A record as a plain object. Many small objects cross faster as JSON text.
fn to_js(record: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(record.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// Reads options from JSON text. A mistake names its key, and never quotes the value, which may be a secret.
fn options<T: DeserializeOwned>(json: &str) -> Result<T, Error> {
    read(json).map_err(|Misread(message)| {
        let (key, problem) = message.split_once(": ").unwrap_or(("options", &message));
        Error::option(key, problem)
    })
}
