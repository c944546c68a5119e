//! Settings: the [`Config`] that any weir is made from, and the files and variables that the programs read.
//!
//! `keys` is the table of what can be set. `syntax` reads a file, `given` checks each value, and `load` merges the
//! user's file, the project's and the environment. A mistake costs the one rule or value that it is in.

mod config;
mod filters;
mod given;
mod keys;
mod load;
mod syntax;
mod trust;

use serde::Serialize;

pub use config::{Config, Exempt, Filter, Limits};
pub(crate) use filters::ReadyFilter;
pub use load::{Loaded, Surroundings, Trusted, load, of_text, trust_project};

use crate::home::StoreLimits;

/// After this many in one file, the rest are likely to follow from the first.
const MAX_MISTAKES_PER_FILE: usize = 20;

/// What the user has set, with the defaults for the rest.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// For the weir. Its secrets include those of the environment.
    pub config: Config,
    /// For the file store.
    pub store: StoreLimits,
    /// What the journal keeps.
    pub journal: JournalMode,
    /// Whether the agent gets the `<context>` block when a session starts.
    pub context: bool,
    /// The address of a prose service.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_url: Option<String>,
    /// What the server asks its callers for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// The server's other callers.
    pub tenants: Vec<Tenant>,
}

/// A caller of the server, whose originals, sessions and records no other can reach.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tenant {
    /// Its name.
    pub namespace: String,
    /// What it sends as its bearer token.
    pub token: String,
}

/// What the journal keeps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum JournalMode {
    /// Nothing.
    Off,
    /// Names, times and counts, but no argument, output, prompt or answer.
    Metadata,
    /// Everything, masked.
    #[default]
    Full,
}

#[cfg(all(test, not(target_arch = "wasm32")))]
#[test]
fn settings_records() {
    crate::records::check_records!(
        "settings",
        "import type { Config } from \"./options.js\";\n",
        Loaded,
        Settings,
        Tenant,
        JournalMode,
        StoreLimits,
        crate::home::Layout
    );
}
