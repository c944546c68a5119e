//! Functions of a text alone.

use wasm_bindgen::prelude::*;

use super::input::Input;
use crate::{Error, compress, text};

#[wasm_bindgen]
pub fn expand(compressed: Input) -> Result<String, Error> {
    compress::expand(&compressed.into_text())
}

/// `undefined` means that the text fits as it is.
#[wasm_bindgen(js_name = boundedText)]
pub fn bounded_text(text: Input, limit: usize) -> Option<String> {
    let text = text.into_text();
    (text.len() > limit).then(|| text::bounded_text(&text, limit).into_owned())
}

#[wasm_bindgen(js_name = estimateTokens)]
pub fn estimate_tokens(text: Input) -> usize {
    text::estimate_tokens(&text.into_text())
}

/// A name for `text` that no other text has.
#[wasm_bindgen]
pub fn digest(text: Input) -> String {
    blake3::hash(&text.into_bytes()).to_hex().to_string()
}
