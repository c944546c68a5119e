//! A wasmtime host for toolweir's component.

mod file_store;
mod sandbox;

pub use file_store::FileStore;
pub use sandbox::{Budget, Sandbox};

wasmtime::component::bindgen!({
    path: "../../wit",
    world: "toolweir",
    imports: { "toolweir:core/random": trappable },
});
