//! The settings of the CLI. An environment crosses as `[name, value]` pairs in JSON text.

use wasm_bindgen::prelude::*;

use super::activity::json;
use super::files::NodeFiles;
use super::input::Input;
use super::options;
use crate::Error;
use crate::home::{self, Platform};
use crate::settings::{self, Surroundings};

type Variables = Vec<(String, String)>;

/// `platform` is Node's name for it.
#[wasm_bindgen(js_name = homeFolder)]
pub fn home_folder(platform: &str, variables: Input, user_folder: &str) -> Result<String, Error> {
    let platform = match platform {
        "win32" => Platform::Windows,
        "darwin" => Platform::MacOs,
        _ => Platform::Other,
    };
    Ok(home::folder(platform, &options::<Variables>(&variables.into_text())?, user_folder))
}

/// A `Loaded` as JSON text.
#[wasm_bindgen(js_name = loadSettings)]
pub fn load_settings(
    files: &NodeFiles,
    home: &str,
    directory: Option<String>,
    variables: Input,
) -> Result<String, Error> {
    let variables: Variables = options(&variables.into_text())?;
    Ok(json(&settings::load(files, &Surroundings { home, directory: directory.as_deref(), variables: &variables })))
}

/// A `Trusted` as JSON text.
#[wasm_bindgen(js_name = trustProject)]
pub fn trust_project(files: &NodeFiles, home: &str, directory: Option<String>) -> Result<String, JsValue> {
    let trusted = settings::trust_project(files, home, directory.as_deref());
    Ok(json(&trusted.map_err(|mistakes| super::js_error("invalid_settings", &mistakes))?))
}

/// The key in the file `path`, unless there is none and none can be made.
#[wasm_bindgen(js_name = homeMaskKey)]
pub fn home_mask_key(files: &NodeFiles, path: &str) -> Option<String> {
    home::mask_key(files, path, &|key| getrandom::fill(key).is_ok()).ok()
}
