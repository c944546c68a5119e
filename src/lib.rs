//! Masks credentials in an AI agent's tool results, shrinks them, and keeps the originals retrievable.

pub mod activity;
pub mod alias;
mod bindings;
pub mod compress;
mod config;
mod error;
pub mod hook;
pub mod host;
pub mod journal;
pub mod limits;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod records;
pub mod redact;
pub mod session;
pub mod text;
#[cfg(any(feature = "js", all(test, not(target_arch = "wasm32"))))]
mod viewer;
mod weir;

pub use alias::{Alias, GetOptions, MemoryStore, Store};
pub use compress::{CompressOptions, CompressResult};
pub use config::{Config, Exempt, Limits};
pub use error::Error;
pub use weir::Weir;
