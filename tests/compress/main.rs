//! Detection and compression, through the public API.
#![cfg(not(target_arch = "wasm32"))]

mod again;
mod asked;
mod budget;
mod corpus;
mod cover;
mod filters;
mod logs;
mod lossless;
mod properties;
mod python;
mod reports;
mod runs;
mod support;
mod verbatim;
