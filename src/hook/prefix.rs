//! The decisions around a shell prefix, which filters a command's output before any hook sees it.

use crate::Weir;
use crate::agent::{Call, Event, EventKind, Tool};
use crate::host::{Job, Link};
use crate::session::{Address, Mailbox, Note};

/// Whether someone reads `command`'s output as it comes, so that the prefix must not replace it. It says so once.
pub fn is_in_background(weir: &Weir, session: Option<&str>, command: &str, now: u64) -> Job<'static, bool> {
    let address = Address::new(weir.redactor(), session, command);
    Job::new(|link| async move { Mailbox::open(&link, now, |mailbox| mailbox.take_background(&address)).await })
}

/// The hook's side: tells the prefix what only a hook can see, and takes its note about a command that has ended.
pub(super) async fn exchange(weir: &Weir, link: &Link<'static>, event: &Event, now: u64) -> Option<Note> {
    let address = |call: &Call| {
        let command = call.command.as_ref().filter(|_| call.tool == Tool::Command || call.in_background)?;
        Some(Address::new(weir.redactor(), event.session.as_deref(), command))
    };
    match &event.kind {
        EventKind::CallStart(call) => {
            // One that is not in the background must not inherit the mark of a call that was denied.
            let address = address(call)?;
            Mailbox::open(link, now, |mailbox| mailbox.set_background(address, call.in_background, now)).await;
            None
        }
        EventKind::CallEnd(call, result) if !call.in_background => {
            let address = address(call)?;
            // A command that outlasts its timeout is moved to the background, and the prefix gets no sign of that.
            if result.is_still_running {
                Mailbox::open(link, now, |mailbox| mailbox.set_background(address, true, now)).await;
                return None;
            }
            let output = result.outputs.iter().find_map(|output| output.content.texts.first());
            let (output, began) =
                (output.map_or("", String::as_str), now.saturating_sub(result.duration_ms.unwrap_or(0)));
            Mailbox::open(link, now, |mailbox| mailbox.take_note(&address, output, began)).await
        }
        _ => None,
    }
}

/// How much of an unfinished `line`, such as a prompt, can be shown before its end has come. That is nothing if it
/// holds a credential, and all but its last word if that could be the start of one.
pub fn settled_start<'a>(weir: &Weir, line: &'a str) -> &'a str {
    let last_word = line.rsplit(char::is_whitespace).next().unwrap_or_default();
    let start = if is_plain_word(last_word) { line } else { &line[..line.len() - last_word.len()] };
    if weir.redactor().text(line).text.starts_with(start) { start } else { "" }
}

/// Whether `word` is as people write them, such as `Continue?` or `[Y/n]`.
fn is_plain_word(word: &str) -> bool {
    let is_mark = |letter: char| !letter.is_alphabetic() && !letter.is_ascii_digit();
    let word = word.trim_start_matches(is_mark);
    let after_capital = word.strip_prefix(char::is_uppercase).unwrap_or(word);
    let letters: Vec<char> = word.trim_end_matches(is_mark).chars().take(4).collect();
    let is_choice = matches!(letters[..], [one, '/', other] if one.is_alphabetic() && other.is_alphabetic());
    is_choice
        || !after_capital.contains(|letter: char| letter.is_uppercase() || letter.is_ascii_digit() || letter == '_')
}

#[test]
fn a_prompt_is_shown_and_the_start_of_a_key_is_not() {
    let weir = Weir::default();
    for prompt in ["Continue? [Y/n]", "Überschreiben (j/N)?", "Name:", "waiting…", "Enter a value: ", "", "__init"] {
        assert_eq!(settled_start(&weir, prompt), prompt);
    }
    for word in ["ghp_", "AKIA", "sk-1", "eyJhb", "Y/n/x1"] {
        assert_eq!(settled_start(&weir, &format!("using {word}")), "using ");
    }
    assert_eq!(settled_start(&weir, &["DB_PASS", "WORD=hunter2 and"].concat()), "");
}
