//! A command's output on its way from a pipe to a model, for a host that starts the command itself.

mod capture;
mod live;
mod relay;

pub use capture::Capture;
pub use relay::{Outlet, Relay};

use crate::shell::file_name;

/// A program and its arguments as a person would type them, for hints and records. It is never run.
///
/// ```
/// assert_eq!(toolweir::output::command_line(&["grep", "it's", "a.txt"]), r"grep 'it'\''s' a.txt");
/// assert_eq!(toolweir::output::command_line(&["/bin/sh", "-c", "make | tail"]), "make | tail");
/// ```
pub fn command_line(words: &[impl AsRef<str>]) -> String {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    if let [program, "-c" | "-lc", script, ..] = words[..]
        && matches!(file_name(program), "sh" | "bash" | "zsh" | "dash")
    {
        return script.into();
    }
    let is_bare = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_@%+=:,./-".contains(&byte));
    let typed = |word: &str| match !word.is_empty() && is_bare(word) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.into_iter().map(typed).collect::<Vec<_>>().join(" ")
}
