//! The parts of a call's presentation.

use serde::{Deserialize, Serialize};

use super::EventError;
use super::error::{at_most, require};
use crate::limits::{MAX_BLOCK_BYTES, MAX_SUMMARY_BYTES, MAX_TABLE_COLUMNS, MAX_TABLE_ROWS};

/// One part of a call's presentation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[serde(try_from = "WireBlock")]
pub enum Block {
    /// A title.
    Heading {
        /// The title.
        text: String,
    },
    /// Plain text.
    Text {
        /// The text.
        text: String,
    },
    /// Markdown, which a reader must sanitise.
    Markdown {
        /// Its source.
        text: String,
    },
    /// Source code.
    Code {
        /// The code.
        text: String,
        /// Its language.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        language: Option<String>,
    },
    /// A unified diff.
    Diff {
        /// The diff.
        text: String,
    },
    /// A table.
    Table {
        /// The titles of its columns.
        columns: Vec<String>,
        /// Its rows, none wider than the titles.
        rows: Vec<Vec<String>>,
    },
}

impl Block {
    pub(super) fn validate(&self) -> Result<(), EventError> {
        let fits = |text: &String| at_most("a block's text", text.len(), MAX_BLOCK_BYTES, "bytes");
        match self {
            Self::Heading { text } | Self::Text { text } | Self::Markdown { text } | Self::Diff { text } => fits(text),
            Self::Code { text, language } => {
                at_most("a block's language", language.as_ref().map_or(0, String::len), MAX_SUMMARY_BYTES, "bytes")?;
                fits(text)
            }
            Self::Table { columns, rows } => {
                at_most("a table", columns.len(), MAX_TABLE_COLUMNS, "columns")?;
                at_most("a table", rows.len(), MAX_TABLE_ROWS, "rows")?;
                require(rows.iter().all(|row| row.len() <= columns.len()), "a row has more cells than columns")?;
                columns.iter().chain(rows.iter().flatten()).try_for_each(fits)
            }
        }
    }
}

/// Read as a plain struct, because serde buffers a tagged enum with far more code.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a block")]
struct WireBlock {
    r#type: String,
    text: Option<String>,
    language: Option<String>,
    columns: Option<Vec<String>>,
    rows: Option<Vec<Vec<String>>>,
}

impl TryFrom<WireBlock> for Block {
    type Error = &'static str;

    fn try_from(wire: WireBlock) -> Result<Self, Self::Error> {
        Ok(match (&*wire.r#type, wire.text, wire.language, wire.columns, wire.rows) {
            ("heading", Some(text), None, None, None) => Self::Heading { text },
            ("text", Some(text), None, None, None) => Self::Text { text },
            ("markdown", Some(text), None, None, None) => Self::Markdown { text },
            ("code", Some(text), language, None, None) => Self::Code { text, language },
            ("diff", Some(text), None, None, None) => Self::Diff { text },
            ("table", None, None, Some(columns), Some(rows)) => Self::Table { columns, rows },
            _ => {
                return Err(
                    "a block is a heading, text, markdown, code or diff with text, or a table with columns and rows",
                );
            }
        })
    }
}
