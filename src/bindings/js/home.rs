//! The file store, the file journal, and sessions in files.

use std::fmt::Write;
use std::rc::Rc;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::files::{NodeFiles, thrown};
use super::input::Input;
use super::to_js;
use crate::home::{self, Attempt, JournalLimits, Page, StoreLimits, Turn};
use crate::{Alias, Error, Put};

#[wasm_bindgen]
pub struct FileStore(home::FileStore);

fn alias(digits: &str) -> Result<Alias, Error> {
    let alias = digits.parse().ok().filter(|&alias| alias <= crate::alias::MAX_ALIAS);
    alias.ok_or_else(|| Error::option("alias", "expected at most 15 digits"))
}

#[wasm_bindgen]
impl FileStore {
    #[wasm_bindgen(constructor)]
    pub fn new(files: NodeFiles, folder: &str, max_bytes: f64, ttl_ms: f64) -> Self {
        Self(home::FileStore::new(Rc::new(files), folder, StoreLimits { max_bytes: max_bytes as u64, ttl_ms }))
    }

    pub fn get(&self, digits: &str) -> Result<JsValue, JsValue> {
        Ok(self.0.read(alias(digits)?).map_err(thrown)?.into())
    }

    pub fn put(&self, digits: &str, text: Input) -> Result<JsValue, JsValue> {
        Ok(JsValue::from_str(match self.0.write(alias(digits)?, &text.into_text()).map_err(thrown)? {
            Put::Stored => "stored",
            Put::Exists => "exists",
            Put::Conflict => "conflict",
        }))
    }

    pub fn delete(&self, digits: &str) -> Result<bool, JsValue> {
        self.0.remove(alias(digits)?).map_err(thrown)
    }

    pub fn clear(&self) -> Result<(), JsValue> {
        self.0.clear().map_err(thrown)
    }
}

#[wasm_bindgen]
pub struct FileJournal(home::FileJournal);

#[wasm_bindgen]
impl FileJournal {
    /// A limit of 0 stands for the default.
    #[wasm_bindgen(constructor)]
    pub fn new(files: NodeFiles, folder: &str, max_bytes: f64, max_age_ms: f64) -> Self {
        let usual = JournalLimits::default();
        let limits = JournalLimits {
            max_bytes: if max_bytes > 0.0 { max_bytes as u64 } else { usual.max_bytes },
            max_age_ms: if max_age_ms > 0.0 { max_age_ms } else { usual.max_age_ms },
        };
        Self(home::FileJournal::new(Rc::new(files), folder, limits))
    }

    pub fn append(&self, lines: Input) -> Result<(), JsValue> {
        self.0.append(&lines.into_text()).map_err(thrown)
    }

    /// A `JournalPage` as JSON text.
    pub fn read(&self, after: f64) -> Result<String, JsValue> {
        let Page { records, next, gap, more } = self.0.read(after as u64).map_err(thrown)?;
        let mut json = String::from(r#"{"records":["#);
        for (at, (seq, record)) in records.iter().enumerate() {
            let _ = write!(json, r#"{}{{"seq":{seq},{}"#, if at > 0 { "," } else { "" }, &record[1..]);
        }
        let _ = write!(json, r#"],"next":{next},"gap":{gap},"more":{more}}}"#);
        Ok(json)
    }

    pub fn clear(&self) -> Result<(), JsValue> {
        self.0.clear().map_err(thrown)
    }

    pub fn sessions(&self) -> FileSessions {
        FileSessions(self.0.sessions().clone())
    }
}

#[wasm_bindgen]
pub struct FileSessions(home::FileSessions);

/// A turn crosses as plain data, so that it can still be given back after a trap.
#[derive(Serialize)]
struct Taken {
    saved: String,
    path: String,
    size: usize,
}

#[wasm_bindgen]
impl FileSessions {
    #[wasm_bindgen(constructor)]
    pub fn new(files: NodeFiles, folder: &str) -> Self {
        Self(home::FileSessions::new(Rc::new(files), folder, JournalLimits::default().max_age_ms))
    }

    /// The turn, or how many milliseconds to wait, or `undefined` to give up.
    #[wasm_bindgen(js_name = tryTake)]
    pub fn try_take(&self, key: &str, waited_ms: f64) -> Result<JsValue, JsValue> {
        match self.0.try_take(key, waited_ms).map_err(thrown)? {
            Attempt::Taken(Turn { saved, path, size }) => to_js(&Taken { saved, path, size }),
            Attempt::Wait(pause) => Ok(pause.into()),
            Attempt::GiveUp => Ok(JsValue::UNDEFINED),
        }
    }

    #[wasm_bindgen(js_name = giveBack)]
    pub fn give_back(&self, path: String, size: usize, state: Option<Input>) -> Result<(), JsValue> {
        let turn = Turn { saved: String::new(), path, size };
        self.0.give_back(turn, state.map(Input::into_text).as_deref()).map_err(thrown)
    }

    pub fn clear(&self) -> Result<(), JsValue> {
        self.0.clear().map_err(thrown)
    }
}
