//! Reads JSON text: a [`Node`] looks into it without rewriting it, and [`read`] makes a typed record of it.

mod node;
mod read;

pub(crate) use node::{Members, Node, object, quote};
#[allow(unused_imports, reason = "only some features name the error")]
pub(crate) use read::Misread;
pub(crate) use read::read;
