//! Every limit that a user can run into, with its reason.

/// The largest input, in bytes. Work takes a few times the input in memory, and wasm never gives memory back.
pub const MAX_INPUT_BYTES: usize = 32 << 20;

/// The largest settings file. Every hook reads it, and a project's arrives with a cloned repository.
pub const MAX_SETTINGS_BYTES: u64 = 1 << 20;

/// The most that `expand` writes. No input gives a form that stands for more, but a few crafted bytes could.
pub const MAX_EXPANDED_BYTES: usize = 2 * MAX_INPUT_BYTES;

/// Text of fewer tokens is only masked: a marker and a footer would cost more than they save.
pub const MIN_TOKENS: usize = 64;

/// Longer prose is not sent to a prose service, whose time grows with the text.
pub const MAX_PROSE_CHARS: usize = 100_000;

/// How long an agent is kept waiting for a prose service. After that, the prose passes as it is.
pub const PROSE_TIMEOUT_MS: u64 = 8000;

/// Claude Code shows a command's output whole up to this many characters.
pub const COMMAND_CHARS: usize = 30_000;

/// Of a longer output it shows a preview of 2,000 characters, in a frame that names the file with the rest.
pub const PREVIEW_CHARS: usize = 2_200;

/// An output may take this much in place of a preview if it holds errors, or if nothing then has to be cut: less than
/// the turn that the model would spend on looking.
pub const RICH_PREVIEW_CHARS: usize = 8_000;

/// Claude Code keeps 10,000 characters of a failing command's output, its own line about the exit code included.
pub const FAILED_COMMAND_CHARS: usize = 9_900;

/// How much of each end of an oversized text is redacted. Far less is shown, so that a credential which begins
/// outside the part shown is still recognised.
pub const END_BYTES: usize = 64 << 10;

/// How much of each end of an oversized text is shown. Both fit what Claude Code keeps of a failing command.
pub const SHOWN_END_BYTES: usize = 4_000;

/// One page of an original that a model fetches: under what agents keep of a tool's result.
pub const PAGE_BYTES: usize = 24_000;

/// The largest event, as JSON. Every event is sent to every reader of a journal, so no single call may flood them.
pub const MAX_EVENT_BYTES: usize = 256 << 10;

/// The longest name, label, summary or diff line in an event: about what a row can show.
pub const MAX_SUMMARY_BYTES: usize = 512;

/// The longest detail, which continues a summary that had to be cut.
pub const MAX_DETAIL_BYTES: usize = 2 << 10;

/// How many nodes of a value are looked at for its summary, so that a huge value costs no more than a small one.
pub const MAX_SUMMARY_NODES: usize = 128;

/// How many files and addresses an event names.
pub const MAX_RESOURCES: usize = 8;

/// How many findings an event lists. It counts all of them.
pub const MAX_EVENT_FINDINGS: usize = 64;

/// How much text is compared for the diffs of one event. Files past it keep their path and rough counts.
pub const MAX_DIFF_INPUT_BYTES: usize = 4 << 20;

/// How many blocks a call's presentation has: a few screens.
pub const MAX_BLOCKS: usize = 32;

/// The longest text of a block.
pub const MAX_BLOCK_BYTES: usize = 16 << 10;

/// How many columns a table block has.
pub const MAX_TABLE_COLUMNS: usize = 16;

/// How many rows a table block has.
pub const MAX_TABLE_ROWS: usize = 200;

/// A collector remembers at least this many running calls and as many finished ones, and at most twice that.
pub const COLLECTOR_CALLS: usize = 16 << 10;

/// How many rows a receipt has. It is meant to be stored with a message.
pub const MAX_RECEIPT_ROWS: usize = 128;

/// The largest receipt, as JSON.
pub const MAX_RECEIPT_BYTES: usize = 64 << 10;

/// How much of a tool's text a journal record keeps: more than Claude Code sends its model for a command.
pub const MAX_RECORD_TEXT_BYTES: usize = 64 << 10;

/// The most that a session's state takes, as JSON. Every call loads and saves it; a usual one has under 64 KiB.
pub const MAX_SESSION_BYTES: usize = 1 << 20;

/// How many lines of earlier outputs a session remembers for one agent, and twice that for all. With six bytes for each,
/// it bounds what every call loads and saves, however long the session grows.
pub const REMEMBERED_LINES: usize = 4096;

/// How many earlier outputs of one agent a marker can refer to. An older one may have left the model's window.
pub const REMEMBERED_OUTPUTS: usize = 40;

/// How many masked values a session seeks in later texts. Past that it forgets the oldest, but a data set's first.
pub const MAX_LEARNED_VALUES: usize = 2048;

/// How many of the latest masks that a model was shown can be turned back when it writes their file.
pub const MAX_RESTORABLE_VALUES: usize = 4096;

/// How many of the latest values that a model wrote itself are not hidden from it.
pub const MAX_OWN_VALUES: usize = 1024;

/// How many of a folder's names are looked at for `.env` files. Every call lists its working directory.
pub const MAX_LISTED_NAMES: usize = 4096;

/// The longest `<context>` block of a session's own: what agents take as added context.
pub const MAX_CONTEXT_CHARS: usize = 10_000;

/// How many sessions are kept where they are kept in memory: far more than one process serves at a time.
pub const SESSIONS_IN_MEMORY: usize = 1024;

/// The largest file that the viewer imports: twice a full journal. A tab holds a few times that in memory.
pub const MAX_IMPORT_BYTES: usize = 256 << 20;

/// How many of a result's texts a record tells apart. An MCP tool may give any number.
pub(crate) const MAX_RECORD_PARTS: usize = 64;

/// The versions of a journal's records that can be read. The last is written.
pub(crate) const RECORD_VERSIONS: std::ops::RangeInclusive<u32> = 1..=3;
