//! Masks credentials in an AI agent's tool results, shrinks them, and keeps the originals retrievable.

pub mod compress;
mod error;
pub mod limits;
pub mod redact;
pub mod text;

pub use error::Error;
