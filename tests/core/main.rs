//! The core from the outside: aliases, the pipeline and hooks.

mod alias;
mod hook;
mod oversized;
mod pipeline;
mod properties;
mod support;
