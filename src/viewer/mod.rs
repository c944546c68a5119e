//! What the viewer has to decide: what a dropped file is, how calls form a tree, where a text has marks, and what
//! has become of each credential.

mod contexts;
mod import;
mod marks;
mod outline;
mod secrets;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub(crate) use contexts::contexts;
pub use import::Importer;
pub(crate) use marks::marks;
pub(crate) use outline::{Outline, aliases, catalogue};
pub(crate) use secrets::secrets;
