//! Masks credentials in an AI agent's tool results, shrinks them, and keeps the originals retrievable.
//!
//! A [`Weir`] holds the settings. It does no I/O: a method that may need a [`Store`] gives a [job](host::Job), which
//! you run with one.
//!
//! ```
//! use toolweir::{CompressOptions, GetOptions, MemoryStore, Weir};
//!
//! let (weir, mut store) = (Weir::default(), MemoryStore::default());
//! let mut log: String = (0..500).map(|n| format!("2026-01-05 10:00:00 INFO GET /orders/{n} 200\n")).collect();
//! log += "2026-01-05 10:00:01 ERROR the database is gone\n";
//!
//! let result = weir.compress(&log, &CompressOptions::default()).run(&mut store)?;
//! assert!(result.compressed.contains("the database is gone") && result.reduction > 0.9);
//!
//! // What was left out comes back by alias.
//! let line = GetOptions { lines: Some("251".into()), ..GetOptions::default() };
//! let fetched = weir.get(result.alias.unwrap(), &line).run(&mut store)?;
//! assert_eq!(fetched.unwrap(), "2026-01-05 10:00:00 INFO GET /orders/250 200\n");
//! # Ok::<(), toolweir::Error>(())
//! ```
//!
//! Credentials are masked before anything else happens, with or without compression:
//!
//! ```
//! use toolweir::{Config, Weir};
//!
//! let weir = Weir::new(Config { secrets: vec!["open sesame".into()], ..Config::default() })?;
//! let masked = weir.redact_text("the door\nsay open sesame")?;
//! assert_eq!(&*masked.text, "the door\nsay [REDACTED:known]");
//! assert_eq!(masked.findings[0].line, 2);
//! # Ok::<(), toolweir::Error>(())
//! ```
//!
//! An asynchronous program steps through a job, and can await between the steps:
//!
//! ```
//! use std::collections::HashMap;
//! use toolweir::host::{Answer, Need, Step};
//! use toolweir::{Put, Weir};
//!
//! let mut table = HashMap::new();
//! let mut job = Weir::default().put("an original");
//! let alias = loop {
//!     match job.step() {
//!         Step::Need(Need::Put { alias, text, .. }) => {
//!             table.insert(alias, text.to_string());
//!             job.answer(Answer::Put(Put::Stored));
//!         }
//!         Step::Need(_) => job.answer(Answer::Nothing),
//!         Step::Done(alias) => break alias?,
//!     }
//! };
//! assert_eq!(table[&alias], "an original");
//! # Ok::<(), toolweir::Error>(())
//! ```
//!
//! | For | See |
//! | --- | --- |
//! | JSON values and streams | [`Weir::redactor`] |
//! | An agent's hook events | [`Weir::hook`], [`hook`], [`agent`] |
//! | Events of tool calls, and rows | [`activity`] |
//! | A conversation's state and its `<context>` block | [`Weir::session`], [`session`] |
//!
//! Settings and options gain fields, so end each with `..Default::default()`. The crate's features only build the
//! project's own WebAssembly files.

pub mod activity;
pub mod agent;
pub mod alias;
mod bindings;
pub mod compress;
mod error;
mod facade;
pub mod home;
pub mod hook;
pub mod host;
#[doc(hidden)]
pub mod journal;
mod json;
pub mod limits;
mod masks;
#[doc(hidden)]
pub mod output;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod records;
pub mod redact;
#[cfg(any(feature = "node", all(test, not(target_arch = "wasm32"))))]
mod replay;
pub mod session;
pub mod settings;
mod shell;
mod sort;
pub mod text;
#[cfg(any(feature = "viewer", all(test, not(target_arch = "wasm32"))))]
mod viewer;
mod weir;

pub use alias::{Alias, GetOptions, MemoryStore, Put, Store, StoreError};
pub use compress::{CompressOptions, CompressResult};
pub use error::Error;
pub use facade::ToolOptions;
#[doc(hidden)]
pub use facade::{Advice, Home, Told};
#[doc(hidden)]
pub use journal::CallOptions;
pub use redact::Redacted;
pub use settings::{Config, Exempt, Filter, Limits};
#[cfg(feature = "viewer")]
#[doc(hidden)]
pub use viewer::Importer;
pub use weir::Weir;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
