//! The core from the outside: aliases, the pipeline and hooks.

mod agents;
mod alias;
mod found;
mod hook;
mod masks;
mod oversized;
mod pipeline;
mod properties;
mod rooms;
mod sessions;
mod support;
