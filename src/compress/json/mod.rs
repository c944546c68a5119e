//! JSON and NDJSON, made smaller without loss and still JSON.

use crate::Error;

/// The lossless form of one JSON value or a stream of them. `None` means that `text` is neither.
pub(crate) fn pack(text: &str) -> Option<String> {
    expand(text).ok()
}

/// The original JSON or NDJSON, minified, from its lossless form.
pub fn expand(text: &str) -> Result<String, Error> {
    let value: serde_json::Value = serde_json::from_str(text).map_err(|error| Error::InvalidJson(error.to_string()))?;
    Ok(value.to_string())
}
