//! Node's file system, as `pkg/core/node-files.ts` gives it.

use std::io::{self, ErrorKind};

use wasm_bindgen::prelude::*;

use crate::bindings::errno;
use crate::home::{FileInfo, Files, Writing};

// V8 compiles an adapter for each distinct signature before the first call, which a hook pays for. So these are alike:
// numbers cross as JavaScript values, and a call that has nothing to give still gives one.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type NodeFiles;

    #[wasm_bindgen(method, catch, js_name = info)]
    fn js_info(this: &NodeFiles, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = list)]
    fn js_list(this: &NodeFiles, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = remove)]
    fn js_remove(this: &NodeFiles, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = makeFolder)]
    fn js_make_folder(this: &NodeFiles, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = removeFolder)]
    fn js_remove_folder(this: &NodeFiles, path: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = link)]
    fn js_link(this: &NodeFiles, from: &str, to: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = rename)]
    fn js_rename(this: &NodeFiles, from: &str, to: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeNew)]
    fn js_write_new(this: &NodeFiles, path: &str, bytes: &[u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = append)]
    fn js_append(this: &NodeFiles, path: &str, bytes: &[u8]) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeOver)]
    fn js_write_over(this: &NodeFiles, path: &str, bytes: &[u8]) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn js_read(this: &NodeFiles, path: &str, buffer: &mut [u8], offset: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = setSize)]
    fn js_set_size(this: &NodeFiles, path: &str, size: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = setModified)]
    fn js_set_modified(this: &NodeFiles, path: &str, time: &JsValue) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, js_name = sleep)]
    fn js_sleep(this: &NodeFiles, ms: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = isRunning)]
    fn js_is_running(this: &NodeFiles, process_id: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = now)]
    fn js_now(this: &NodeFiles) -> JsValue;
    #[wasm_bindgen(method, js_name = random)]
    fn js_random(this: &NodeFiles) -> JsValue;
    #[wasm_bindgen(method, js_name = processId)]
    fn js_process_id(this: &NodeFiles) -> JsValue;
    #[wasm_bindgen(method, js_name = isWindows)]
    fn js_is_windows(this: &NodeFiles) -> JsValue;

    /// The parts of `fs.Stats`, and of a system error, that are read here.
    type Described;

    #[wasm_bindgen(method, getter)]
    fn size(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = mtimeMs)]
    fn modified(this: &Described) -> JsValue;
    #[wasm_bindgen(method, js_name = isFile)]
    fn is_file(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn code(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn message(this: &Described) -> JsValue;
}

/// What Node threw, kept so that a caller in JavaScript gets its code.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct Thrown {
    code: String,
    message: String,
}

fn caught(error: JsValue) -> io::Error {
    let error: Described = error.unchecked_into();
    let (code, message) = (text(error.code()), text(error.message()));
    io::Error::new(errno::kind_of(&code), Thrown { code, message })
}

/// The way back: an error with the system's code, or else one of ours.
pub(super) fn thrown(error: io::Error) -> JsValue {
    let code = match error.get_ref().and_then(|inner| inner.downcast_ref::<Thrown>()) {
        Some(thrown) => &thrown.code,
        None if error.kind() == ErrorKind::FileTooLarge => "too_large",
        None => "store_failed",
    };
    super::js_error(code, &error.to_string())
}

fn text(value: JsValue) -> String {
    value.as_string().unwrap_or_default()
}

fn number(value: JsValue) -> f64 {
    value.as_f64().unwrap_or_default()
}

fn done(result: Result<JsValue, JsValue>) -> io::Result<()> {
    result.map(drop).map_err(caught)
}

impl Files for NodeFiles {
    fn info(&self, path: &str) -> io::Result<Option<FileInfo>> {
        let stats: Described = self.js_info(path).map_err(caught)?.unchecked_into();
        Ok((!stats.is_undefined()).then(|| FileInfo {
            size: number(stats.size()) as u64,
            modified: number(stats.modified()),
            is_file: stats.is_file() == true,
        }))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        Ok(text(self.js_list(folder).map_err(caught)?).split_terminator('/').map(String::from).collect())
    }

    fn read(&self, path: &str, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(number(self.js_read(path, buffer, &(offset as f64).into()).map_err(caught)?) as usize)
    }

    fn write(&self, path: &str, bytes: &[u8], how: Writing) -> io::Result<()> {
        done(match how {
            Writing::New => self.js_write_new(path, bytes),
            Writing::Append => self.js_append(path, bytes),
            Writing::Over => self.js_write_over(path, bytes),
        })
    }

    fn set_size(&self, path: &str, size: u64) -> io::Result<()> {
        done(self.js_set_size(path, &(size as f64).into()))
    }

    fn set_modified(&self, path: &str, time: f64) -> io::Result<()> {
        done(self.js_set_modified(path, &time.into()))
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        done(self.js_link(from, to))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        done(self.js_rename(from, to))
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        done(self.js_remove(path))
    }

    fn make_folder(&self, path: &str) -> io::Result<()> {
        done(self.js_make_folder(path))
    }

    fn remove_folder(&self, path: &str) -> io::Result<()> {
        done(self.js_remove_folder(path))
    }

    fn now(&self) -> f64 {
        number(self.js_now())
    }

    fn sleep(&self, ms: f64) {
        self.js_sleep(&ms.into());
    }

    fn random(&self) -> u32 {
        number(self.js_random()) as u32
    }

    fn process_id(&self) -> u32 {
        number(self.js_process_id()) as u32
    }

    fn is_running(&self, process_id: u32) -> bool {
        self.js_is_running(&f64::from(process_id).into()) == true
    }

    fn is_windows(&self) -> bool {
        self.js_is_windows() == true
    }
}
