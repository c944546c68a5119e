//! The cheap way in for a large text.

use wasm_bindgen::prelude::*;

/// A buffer that JavaScript encodes into directly. The glue's own copy of a string goes character by character,
/// which is fifty times slower.
#[wasm_bindgen]
#[derive(Default)]
pub struct Input(Vec<u8>);

#[wasm_bindgen]
impl Input {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the length, and gives the buffer's address.
    pub fn resize(&mut self, length: usize) -> *mut u8 {
        self.0.reserve_exact(length.saturating_sub(self.0.len()));
        self.0.resize(length, 0);
        self.0.as_mut_ptr()
    }
}

impl Input {
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    pub fn into_text(self) -> String {
        String::from_utf8(self.0).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }
}
