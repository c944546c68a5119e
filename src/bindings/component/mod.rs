//! The binding for hosts of the WebAssembly component. `wit/` documents every name in it.

mod activities;
mod compression;
mod convert;
mod error;
mod events;
mod hooks;
mod imports;
mod redaction;
mod rows;
mod sessions;
mod settings;

use generated::exports::toolweir::core as wit;

/// What implements every exported interface.
struct Component;

#[allow(unsafe_code, reason = "the canonical ABI passes pointers")]
mod generated {
    use super::Component;

    wit_bindgen::generate!({ world: "toolweir", generate_unused_types: true });
    export!(Component);
}
