//! Text that a client sends to its model by itself, and not as a result that a hook can replace.

use std::ops::RangeInclusive;

use super::{Call, Event, EventKind};

/// Which of those texts a client has, and where they can be found. By default none but prompts and errors.
pub trait SideDoors: Sync {
    /// The files that the client will attach to the prompt in `event`.
    fn mentions(&self, _event: &Event) -> Vec<Mention> {
        Vec::new()
    }

    /// Whether its transcripts are worth a search for what it has [attached](Self::attached).
    fn keeps_attachments(&self) -> bool {
        false
    }

    /// Whether it attaches the changes to a file that the model has edited.
    fn watches_edits(&self) -> bool {
        false
    }

    /// What one line of a transcript has attached to the conversation.
    fn attached(&self, _row: &str) -> Option<Attached> {
        None
    }

    /// The transcript of a subagent, given the main agent's.
    fn subagent_transcript(&self, main: &str, _subagent: &str) -> String {
        main.into()
    }

    /// How many UTF-16 units of a file the client reads without sending them to the provider to count their tokens.
    fn uncounted_chars(&self) -> usize {
        usize::MAX
    }

    /// The lines that a call to read a file asks for, from 1, unless that file is not read by lines or never counted.
    fn lines_read(&self, _call: &Call) -> Option<RangeInclusive<usize>> {
        None
    }

    /// The arguments with which that call reads only `count` lines, as JSON text.
    fn read_fewer(&self, _call: &Call, _count: usize) -> Option<String> {
        None
    }
}

/// How much of that text a part of toolweir inside the client can replace.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    /// None of it: no such part is running.
    #[default]
    Nothing,
    /// The errors of failing calls.
    Failures,
    /// Those, and what the client attaches to the conversation, such as a file.
    Attachments,
}

/// A file that a prompt names, and that the client will attach to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// As the prompt has it.
    pub written: String,
    /// Where the file is, which may be relative to the working directory.
    pub path: String,
    /// The lines that are attached, from 1.
    pub lines: RangeInclusive<usize>,
}

/// A text that the client has attached to the conversation.
#[derive(Clone)]
pub struct Attached {
    /// The file that it is from.
    pub path: Option<String>,
    /// What it says, without line numbers.
    pub text: String,
}

impl Mention {
    /// Those in `event`'s prompt. No event names the user's home, but the client's `own_folder` is usually there.
    pub(super) fn all_in(event: &Event, own_folder: &str) -> Vec<Self> {
        let EventKind::Prompt { text: Some(prompt), .. } = &event.kind else { return Vec::new() };
        let home = event.transcript.as_ref().and_then(|path| path.split_once(own_folder));
        mentions(prompt, home.map(|(home, _)| home.trim_end_matches(['/', '\\'])))
    }
}

/// The files that `prompt` names as `@path`, `@"some path"` or `@path#L3-9`.
fn mentions(prompt: &str, home: Option<&str>) -> Vec<Mention> {
    let mention = |(at, _): (usize, &str)| {
        let starts_word = |before: char| before.is_whitespace() || "。、？！".contains(before);
        let rest = Some(&prompt[at + 1..]).filter(|_| prompt[..at].chars().next_back().is_none_or(starts_word))?;
        let written = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?.0,
            None => {
                rest.split(char::is_whitespace).next()?.trim_end_matches(|it: char| !it.is_alphanumeric() && it != '_')
            }
        };
        let (path, fragment) = written.split_once('#').unwrap_or((written, ""));
        let lines = fragment.strip_prefix('L').and_then(|lines| {
            let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
            Some(first.parse().ok()?..=last.parse().ok()?)
        });
        let path = match (path.strip_prefix("~/"), home) {
            (Some(rest), Some(home)) => [home, "/", rest].concat(),
            _ => path.into(),
        };
        (!path.is_empty()).then(|| Mention { written: written.into(), path, lines: lines.unwrap_or(1..=usize::MAX) })
    };
    prompt.match_indices('@').filter_map(mention).collect()
}

#[test]
fn finds_the_files_that_a_prompt_names() {
    let prompt = r#"@.env, ada@example.com and @"my notes.md" (see @~/a/b.py#L3-9). @c#L7 @d#top @ @""#;
    let found = mentions(prompt, Some("/home/ada"));
    let found: Vec<_> = found.iter().map(|it| (it.path.as_str(), it.lines.clone())).collect();
    let all = || 1..=usize::MAX;
    assert_eq!(
        found,
        [(".env", all()), ("my notes.md", all()), ("/home/ada/a/b.py", 3..=9), ("c", 7..=7), ("d", all())]
    );
}
