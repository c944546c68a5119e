//! The settings of one [`Weir`](crate::Weir).

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::redact::UserRule;

/// What a weir is made from.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase")]
pub struct Config {
    /// Keeps one tenant's aliases apart from another's in a shared store.
    pub namespace: String,
    /// The footer's wording; `{alias}` stands for the alias. The default names `toolweir_get`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fetch_hint: Option<String>,
    /// Values that are masked wherever they appear, also when base64- or URL-encoded.
    pub secrets: Vec<String>,
    /// The user's own credential formats.
    pub rules: Vec<UserRule>,
    /// What is never masked.
    pub allow: Vec<String>,
    /// In a session, the project's files whose values the model may see, such as `seeds/*.sql`.
    pub allow_paths: Vec<String>,
    /// Whether credentials are masked. By default they are.
    pub redaction: bool,
    /// Whether text is made smaller. By default it is.
    pub compression: bool,
    /// Whether, in a session, a command's output folds what earlier ones have shown. By default it does.
    pub repeats: bool,
    /// What is masked but never made smaller.
    pub exempt: Exempt,
    /// What to fold and to keep in the output of the user's own tools.
    pub filters: Vec<Filter>,
    /// Whether the host has a prose service, and so answers `Need::Prose`.
    pub prose: bool,
    /// Sizes.
    pub limits: Limits,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            namespace: String::new(),
            fetch_hint: None,
            secrets: Vec::new(),
            rules: Vec::new(),
            allow: Vec::new(),
            allow_paths: Vec::new(),
            redaction: true,
            compression: true,
            repeats: true,
            exempt: Exempt::default(),
            filters: Vec::new(),
            prose: false,
            limits: Limits::default(),
        }
    }
}

/// Calls whose output is never made smaller. In each pattern, `*` stands for any text.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, deny_unknown_fields)]
pub struct Exempt {
    /// Tool names, such as `mcp__billing__*`.
    pub tools: Vec<String>,
    /// How a command starts, such as `terraform plan`. Each command of a list or pipeline counts.
    pub commands: Vec<String>,
    /// Files or folders that a call names, such as `fixtures/*.json`.
    pub paths: Vec<String>,
}

/// What to fold and to keep in the output of some commands or tools.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Filter {
    /// How a command starts, such as `deployctl sync`. `*` stands for any text.
    pub commands: Vec<String>,
    /// Tool names, such as `mcp__ci__*`.
    pub tools: Vec<String>,
    /// Regular expressions. A line that holds a match is left out under a marker.
    pub fold: Vec<String>,
    /// Regular expressions. A line that holds a match stays, whatever else would fold it.
    pub keep: Vec<String>,
    /// Whether `fold` also takes errors, the names of failures and summaries. By default those stay.
    pub fold_errors: bool,
}

/// The sizes that a host can set.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Limits {
    /// Larger input is refused. At most, and by default, 32 MiB; in a worker 8 MiB.
    pub max_input_bytes: usize,
    /// Longer text is masked, and skipped as `too_large`. By default there is no such ceiling.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_chars: Option<usize>,
    /// Longer prose is skipped as `too_large_prose`. By default 100,000.
    pub prose_max_chars: usize,
    /// Where the agent cuts a command's output, which a hook's reply has to fit. By default 30,000.
    pub command_chars: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_input_bytes: limits::MAX_INPUT_BYTES,
            max_chars: None,
            prose_max_chars: limits::MAX_PROSE_CHARS,
            command_chars: limits::COMMAND_CHARS,
        }
    }
}
