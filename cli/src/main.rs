//! toolweir's native program, for what an agent waits for. It starts processes and moves bytes: the core decides.

mod child;
mod commands;
mod files;
mod hook;
mod host;
mod open;
mod prose;
#[cfg(unix)]
mod shell;
mod stdio;

use std::error::Error;
use std::panic::{self, AssertUnwindSafe};

use lexopt::{Arg, Parser};

#[cfg(not(panic = "unwind"))]
compile_error!("a panic must unwind: a hook that aborts leaves the client to send the original");

/// musl's own allocator maps and unmaps pages dozens of times in one hook, which is a third of its time.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

const HELP: &str = r#"Usage: toolweir COMMAND

  run [--max-tokens N] [--lossless] -- COMMAND…
        Runs a command, prints its output masked and compressed, and keeps its exit code.
  get ALIAS [--lines A-B,C-D] [--grep TEXT|TEXT] [--offset BYTES]
        Prints an original, or part of it.
  get [--session ID]
        Lists a session's originals; by default those of the agent that runs it.
  compress [FILE] [--json] [--max-tokens N] [--lossless] [--command TEXT] [--exit-code N]
        Masks and compresses a file or stdin.
  redact [FILE]
        Only masks, as a stream.
  hook [AGENT]
        Answers one hook event from stdin; by default one of Claude Code's.
  mcp   Runs an MCP server on stdio, with the tool toolweir_get.

This is the native program. The npm package's "toolweir" has the other commands, such as setup, doctor and stats.
"#;

/// An exit code, or a mistake to tell the user of.
type Outcome = Result<i32, Box<dyn Error>>;

fn main() {
    // A panic's own message may quote the text that was being masked.
    panic::set_hook(Box::new(|panic| {
        stdio::warn(format!("a fault at {}", panic.location().map(ToString::to_string).unwrap_or_default()));
    }));
    std::process::exit(dispatch(Parser::from_env()).unwrap_or_else(|mistake| {
        stdio::warn(mistake);
        1
    }));
}

fn dispatch(mut words: Parser) -> Outcome {
    let command = match words.next()? {
        Some(Arg::Value(command)) => command,
        Some(Arg::Long("version") | Arg::Short('V')) => return stdio::print(concat!(env!("CARGO_PKG_VERSION"), "\n")),
        Some(other) => return unexpected(other),
        None => return Err(HELP.trim_end().into()),
    };
    match &*command.to_string_lossy() {
        "hook" => hook::hook(words),
        "mcp" => commands::mcp(),
        "run" => commands::run(words),
        "get" => commands::get(words),
        "compress" => commands::compress(words),
        "redact" => commands::redact(words),
        "help" => stdio::print(HELP),
        // Only the shell prefix runs the first of these, and only that the second.
        #[cfg(unix)]
        "shell" => shell::shell(&words.raw_args()?.collect::<Vec<_>>()),
        #[cfg(unix)]
        child::HEIR => shell::heir(),
        other => Err(format!("the native program has no command \"{other}\": try \"npx toolweir {other}\"").into()),
    }
}

/// What to do about a word that a command does not know.
fn unexpected(word: Arg) -> Outcome {
    match word {
        Arg::Long("help") | Arg::Short('h') => stdio::print(HELP),
        other => Err(format!("{}. Try --help.", other.unexpected()).into()),
    }
}

/// The value of `work`, unless it panics. What it worked on must not be trusted afterwards.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}
