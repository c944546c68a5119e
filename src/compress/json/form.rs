//! The spelling of the table form. It is a stored format, described in docs/lossless-forms.md.
//!
//! The note is also the version: a later form takes other words, and these stay readable.

/// A table is `{"cols":HEADER,"rows":ROWS}`.
pub(super) const COLS: &str = "\"cols\"";
pub(super) const ROWS: &str = "\"rows\"";
/// Ends the key of a nested header whose cells are arrays of rows.
pub(super) const EACH: &str = "[]\"";
/// The most entries in a header. Nobody can match a cell to its column in a wider row.
pub(super) const MAX_COLUMNS: usize = 128;
/// The longest run of dashes that may mark an absent key.
pub(super) const MAX_DASHES: usize = 8;

const ARRAYS: &str = "\"tables are arrays of objects";
const ARRAYS_OR_MAPS: &str = "\"tables are arrays or maps of objects";
const STREAM: &str = ", the outermost one NDJSON lines";
const CONSTANTS: &str = "; {k:v} in cols is in every row and has no cell";
const ABSENT: (&str, &str) = ("; ", " is absent");

/// The one key of a reshaped document, whose value is the data.
#[derive(Default)]
pub(super) struct Note {
    /// Whether some table's rows are keyed.
    pub has_maps: bool,
    /// Whether the data's outermost array stands for a stream of values.
    pub is_stream: bool,
    pub explains_constants: bool,
    /// How many dashes make the string that marks an absent key; 0 if none is used.
    pub dashes: usize,
}

impl Note {
    /// The note as a key, in quotes.
    pub fn spell(&self) -> String {
        let when = |applies: bool, clause| if applies { clause } else { "" };
        let absent = [ABSENT.0, &"-".repeat(self.dashes), ABSENT.1].concat();
        [
            if self.has_maps { ARRAYS_OR_MAPS } else { ARRAYS },
            when(self.is_stream, STREAM),
            when(self.explains_constants, CONSTANTS),
            when(self.dashes > 0, &absent),
            "\"",
        ]
        .concat()
    }

    /// The note that a quoted key spells, if it is one.
    pub fn read(key: &str) -> Option<Self> {
        key.starts_with("\"tables").then_some(())?;
        let note = Self {
            has_maps: key.starts_with(ARRAYS_OR_MAPS),
            is_stream: key.contains(STREAM),
            explains_constants: key.contains(CONSTANTS),
            dashes: key.matches('-').take(MAX_DASHES).count(),
        };
        (note.spell() == key).then_some(note)
    }
}

/// The JSON string that marks an absent key.
pub(super) fn absent_mark(dashes: usize) -> String {
    ["\"", &"-".repeat(dashes), "\""].concat()
}
