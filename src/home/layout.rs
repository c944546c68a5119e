//! Where the home is, and what is where in it.

use serde::Serialize;

/// The systems whose conventions differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    /// Windows.
    Windows,
    /// macOS.
    MacOs,
    /// Linux and the rest, which follow the XDG convention.
    Other,
}

/// toolweir's home, given the environment and the user's own folder. It is relative if `TOOLWEIR_HOME` is.
pub fn folder(platform: Platform, variables: &[(String, String)], user_folder: &str) -> String {
    if let Some(home) = variable(variables, "TOOLWEIR_HOME") {
        return home.into();
    }
    let (chosen, usual) = match platform {
        Platform::Windows => (variable(variables, "LOCALAPPDATA"), "AppData/Local"),
        Platform::MacOs => (None, "Library/Application Support"),
        Platform::Other => (variable(variables, "XDG_STATE_HOME"), ".local/state"),
    };
    chosen.map_or_else(|| format!("{user_folder}/{usual}/toolweir"), |chosen| format!("{chosen}/toolweir"))
}

/// A variable that is empty counts as not set.
pub(crate) fn variable<'a>(variables: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let found = variables.iter().find(|(found, _)| found == name);
    found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
}

/// The paths in a home.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Layout {
    /// The user's settings.
    pub settings: String,
    /// The file store's folder.
    pub store: String,
    /// The file journal's folder.
    pub journal: String,
    /// Sessions' state while the journal is off. A journal keeps it beside its records.
    pub sessions: String,
    /// The key behind masks' tags.
    pub key: String,
    /// The projects' files that the user has trusted.
    pub trusted: String,
    /// The journals of the server's tenants, each in a folder.
    pub tenants: String,
}

impl Layout {
    /// The paths in `home`.
    pub fn of(home: &str) -> Self {
        let path = |name: &str| format!("{home}/{name}");
        Self {
            settings: path("settings.json"),
            store: path("store"),
            journal: path("journal"),
            sessions: path("sessions"),
            key: path("mask.key"),
            trusted: path("trusted"),
            tenants: path("tenants"),
        }
    }
}
