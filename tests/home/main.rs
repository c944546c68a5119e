//! The file store, the file journal, sessions' state and the settings, over the real file system.
#![cfg(unix)]

mod journal;
mod sessions;
mod settings;
mod store;
mod system;
