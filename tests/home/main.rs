//! The file store, the file journal and sessions' state, over the real file system.
#![cfg(unix)]

mod journal;
mod sessions;
mod store;
mod system;
