//! What the viewer has to decide: what a dropped file is, how calls form a tree, and where a text has marks.

mod import;
mod marks;
mod outline;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub(crate) use import::Importer;
pub(crate) use marks::marks;
pub(crate) use outline::{Outline, catalogue};
