//! What a caller can say about a text.

use serde::Deserialize;

use super::Shown;

/// Hints and wishes for one text. Hints may be missing: formats are recognised by their content.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct CompressOptions {
    /// The tool that made the text. A read tool's or a fetch's text is never rewritten.
    pub tool_name: Option<String>,
    /// The command that printed the text.
    pub command: Option<String>,
    /// The file or folder that the call names.
    pub path: Option<String>,
    /// The command's exit code. When it is not 0 and no failure is recognised, the tail stays.
    pub exit_code: Option<i32>,
    /// The text's media type, such as `text/x-python`.
    pub content_type: Option<String>,
    /// `prose` or `code_structured`: overrides detection's choice between the two.
    pub content_class: Option<String>,
    /// What the reader is after. Lines that hold its words weigh more under a budget.
    pub intent: Option<String>,
    /// The share of prose that a prose service should keep: 0.1 to 1, by default 0.6.
    pub rate: Option<f64>,
    /// Cuts any kind of text to this many tokens, footer included.
    pub max_tokens: Option<usize>,
    /// Cuts any kind of text to this many UTF-16 units, footer included: the measure that agent hosts cut by.
    pub max_chars: Option<usize>,
    /// Says that the reader's client would send only this much of the text, which the result then stays near.
    #[doc(hidden)]
    #[serde(skip)]
    #[cfg_attr(test, ts(skip))]
    pub preview_chars: Option<usize>,
    /// Text of fewer tokens is only masked. By default 64.
    pub min_tokens: Option<usize>,
    /// Removes nothing but presentation, even if the text then misses its budget.
    pub lossless: bool,
    /// The conversation that the text is shown in. The call takes its place there, and its alias is remembered.
    pub session: Option<String>,
    /// The model's own id for the call, for its records and spans.
    pub call_id: Option<String>,
    /// In a session, the call's working directory. With it, a host that reads files has the text masked as the files
    /// that it comes from would be, and the values in the project's `.env` files too.
    pub cwd: Option<String>,
    /// In a session, whether a command's output folds what earlier ones have shown. By default it does. With `false`,
    /// the text is not remembered either: say so if it may be dropped from the conversation, or compressed twice.
    pub repeats: Option<bool>,
    /// Those earlier outputs, which the session fills in.
    #[doc(hidden)]
    #[serde(skip)]
    #[cfg_attr(test, ts(skip))]
    pub shown: Shown,
    /// The lines, from 1 and in order, that the command has fetched back among other output. The pipeline fills them in.
    #[doc(hidden)]
    #[serde(skip)]
    #[cfg_attr(test, ts(skip))]
    pub fetched_lines: Option<Vec<usize>>,
}
