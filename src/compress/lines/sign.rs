//! What a line says about a failure. An [alarm](super::alarm) errs towards yes, since it only keeps a line. A sign takes
//! room from other lines, so it goes by how a word stands: as a label, in a sentence, or as part of a name.

use super::alarm::Alarm;
use super::diagnostics::{self, Severity};
use super::formats::Role;
use super::pattern::Table;
use super::{body, frames, logs, runs};

/// What a line says, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// A script began a command, or ended one well.
    Step,
    /// A test began or passed, whatever it is called, or work went on: any report above has ended.
    Fresh,
    Calm,
    /// A warning, or a word that complaints use and much else does too.
    Doubt,
    /// A sentence about trouble.
    Mention,
    /// A line that is labelled as an error.
    Error,
    /// The name of a test that failed, over its report.
    Title,
    /// How many tests or checks failed.
    Totals,
    /// The exit status of something that failed.
    Status,
}

impl Sign {
    pub const COUNT: usize = Status as usize + 1;
}

use Sign::*;

/// Only this much of a line is read. What makes it a report stands near its start.
const MAX_BYTES: usize = 600;

/// An exit status stands within this many words of the word that announces it.
const STATUS_WORDS: u8 = 3;

/// Lines that are known by their shape.
static SHAPES: Table<Sign> = Table::new(&[
    ("___* * *___", Title),
    ("_ _ _ *", Calm),
    ("_ * _", Title),
    ("---- * ----", Title),
    ("--- FAIL*", Title),
    ("FAIL: *", Title),
    ("FAIL * ~.~s", Totals),
    ("FAIL *", Title),
    ("ERROR: test*", Title),
    ("not ok *# TODO*", Calm),
    ("not ok *", Title),
    ("● Console", Calm),
    ("● *", Title),
    ("~) *", Title),
    ("[-] *", Title),
    ("Failure:", Title),
    ("E *", Error),
    ("! *", Mention),
    ("*make*: *Error ~", Status),
    ("diff -*", Mention),
    ("[+] *", Fresh),
    ("$ *", Step),
    ("##[group]*", Step),
    ("* FAILED", Title),
    ("* FAIL", Title),
    ("- * FAILED *", Title),
    ("==~==*ERROR: *", Error),
    ("FAILED *::*", Title),
    ("[ FAILED ] * (~ ms)", Title),
    ("* <<< FAILURE!", Title),
    ("* <<< ERROR!", Title),
    ("* Failure (*) ─*", Title),
    ("# Failed test *", Title),
    ("* exited with 0.", Step),
]);

pub(super) fn of(line: &str) -> Sign {
    let line = &line[..line.floor_char_boundary(MAX_BYTES)];
    let text = body(untagged(line));
    if let Some(found) = SHAPES.find(text) {
        return found.meaning;
    }
    let (said, _) = find(text);
    match (runs::role(line), diagnostics::parse(text).map(|diagnostic| diagnostic.severity)) {
        (Some(Role::Pass | Role::SurePass | Role::LoosePass | Role::Suite | Role::Package), _)
            if !super::alarm::shouts(line) =>
        {
            Fresh
        }
        (Some(Role::Start | Role::LooseStart), _) => Fresh,
        (Some(Role::Failure | Role::Fail), _) => Title,
        (Some(Role::Summary), _) if said >= Mention => Totals,
        (Some(Role::Failures), _) => said.max(Error),
        (_, Some(Severity::Error | Severity::Unrated)) => Error,
        (_, Some(Severity::Warning)) => Doubt,
        _ if frames::is_frame(text) => Calm,
        _ => match logs::level_of_record(line) {
            Some(Alarm::Error) => said.max(Error),
            Some(Alarm::Warning) => said.max(Doubt),
            _ => said,
        },
    }
}

/// A line without the tag that sbt and Maven put before all that is no error of their own.
pub(super) fn untagged(line: &str) -> &str {
    line.strip_prefix("[info] ").or(line.strip_prefix("[INFO] ")).unwrap_or(line)
}

/// The most that the words of a text say, and where they first do.
pub(super) fn find(text: &str) -> (Sign, usize) {
    let mut worst = (Calm, 0);
    let mut words = text.split_ascii_whitespace().map(Word::new).filter(|word| !word.is_decoration()).peekable();
    let (mut before, mut awaits_status, mut is_warning) = (Word::new(""), 0u8, false);
    while let Some(word) = words.next() {
        let after = words.peek().copied().unwrap_or(Word::new(""));
        let mut lower = [0; LONGEST_WORD];
        let sense = sense(word.lowercase(&mut lower));
        let sign = match sense {
            _ if awaits_status > 0 && word.count().is_some_and(|status| (1..=255).contains(&status)) => Status,
            Sense::Failure | Sense::Finding if is_none(before, word, after) => Calm,
            // One number under such a label may as well be a limit or a code.
            Sense::Failure | Sense::Finding if is_counted(before, word, after) => {
                if word.is_tag() && !text.contains([',', ';', '.']) { Mention } else { Totals }
            }
            Sense::Failure if is_label(before, word, after) => Error,
            Sense::Failure | Sense::Trouble => Mention,
            Sense::Not if ["could", "can", "did", "does"].iter().any(|verb| before.is(verb)) => Mention,
            Sense::Not if ["found", "available", "such"].iter().any(|rest| after.is(rest)) => Mention,
            Sense::Warning | Sense::Doubt => Doubt,
            Sense::Cross => Error,
            _ if word.is_exception() => {
                if word.is_tag() || before.raw.is_empty() {
                    Error
                } else {
                    Mention
                }
            }
            _ => Calm,
        };
        // What a warning goes on to say is still a warning.
        is_warning |= sense == Sense::Warning && (word.is_tag() || word.is_capitals());
        let sign = if is_warning { sign.min(Doubt) } else { sign };
        if sign > worst.0 {
            worst = (sign, word.raw.as_ptr().addr() - text.as_ptr().addr());
        }
        awaits_status = match sense {
            Sense::Exit if word.is("exit") && after.count().is_some() => 0,
            Sense::Exit => STATUS_WORDS,
            _ if word.count().is_some() => 0,
            _ => awaits_status.saturating_sub(1),
        };
        before = word;
    }
    worst
}

/// `0 failed`, `no errors`, `Failures: 0`.
fn is_none(before: Word, word: Word, after: Word) -> bool {
    match word.is_tag() && after.count().is_some() {
        true => after.count() == Some(0),
        false => before.raw == "0" || before.is("no") || before.is("without") || before.is("expected"),
    }
}

/// `3 failed`, `Errors: 2`.
fn is_counted(before: Word, word: Word, after: Word) -> bool {
    let is_plural = word.core.ends_with('s') || word.is("failed") || word.is("errored");
    let is_number = before.count().is_some() && before.raw.ends_with(|last: char| last.is_ascii_digit());
    match word.is_tag() {
        true => is_plural && after.count().is_some(),
        false => {
            is_number
                && !word.is_capitals()
                && !after.is("to")
                && (is_plural || before.core == "1" || word.is("failing"))
        }
    }
}

/// `error:`, `[error]`, `FAILED`, `Failed to`, `the build failed.`
fn is_label(before: Word, word: Word, after: Word) -> bool {
    let opens = before.raw.is_empty() || before.is_tag();
    word.is_tag()
        || word.is_capitals()
        || (opens && word.core.starts_with(char::is_uppercase))
        || (after.raw.is_empty() && word.is("failed"))
}

const LONGEST_WORD: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sense {
    /// It can label a line.
    Failure,
    /// What a checker counts.
    Finding,
    Trouble,
    Warning,
    Doubt,
    Not,
    /// A status may follow.
    Exit,
    Cross,
    None,
}

fn sense(word: &[u8]) -> Sense {
    match word {
        b"error" | b"errors" | b"errored" | b"err" | b"fatal" | b"fail" | b"failed" | b"failing" | b"failure"
        | b"failures" | b"panic" | b"panicked" | b"exception" | b"traceback" | b"abort" | b"aborted" | b"aborting"
        | b"assertion" | b"critical" | b"severe" | b"crashed" | b"killed" | b"segmentation" | b"segfault" => {
            Sense::Failure
        }
        b"problem" | b"problems" | b"issues" | b"offenses" | b"violations" => Sense::Finding,
        b"cannot" | b"can't" | b"couldn't" | b"unable" | b"denied" | b"refused" | b"undefined" | b"unresolved"
        | b"unexpected" | b"mismatch" | b"timed" | b"deadlock" | b"corrupt" | b"corrupted" | b"uncaught"
        | b"unhandled" | b"rejected" | b"exceeded" | b"terminated" => Sense::Trouble,
        b"warn" | b"warning" => Sense::Warning,
        b"expected" | b"invalid" | b"missing" | b"timeout" | b"illegal" | b"unknown" | b"unsupported" | b"conflict"
        | b"broken" | b"wrong" | b"deprecated" => Sense::Doubt,
        b"not" | b"no" => Sense::Not,
        b"exit" | b"exited" | b"non-zero" | b"nonzero" => Sense::Exit,
        _ if ["✕", "✖", "✗", "✘", "×", "❌"].iter().any(|cross| word == cross.as_bytes()) => Sense::Cross,
        _ => Sense::None,
    }
}

/// Text between blanks.
#[derive(Clone, Copy)]
struct Word<'a> {
    raw: &'a str,
    /// Without the marks of a sentence or a label. Those of a flag, a path or a name stay, so that it is no word.
    core: &'a str,
}

impl<'a> Word<'a> {
    fn new(raw: &'a str) -> Self {
        let core = raw.trim_start_matches(['[', '(', '<', '*', '#', '!', ':']);
        // A code or a message may follow a label without a blank: `error[E0308]:`, `##[error]Process`.
        let end = core.bytes().position(|byte| matches!(byte, b'[' | b']' | b'(' | b':')).unwrap_or(core.len());
        let end = if core[end..].starts_with("::") && !raw.starts_with(':') { core.len() } else { end };
        Self { raw, core: core[..end].trim_end_matches([')', '>', '*', '!', '.', ',', ';', ':']) }
    }

    fn lowercase(self, buffer: &mut [u8; LONGEST_WORD]) -> &[u8] {
        let Some(lower) = buffer.get_mut(..self.core.len()) else { return &[] };
        lower.copy_from_slice(self.core.as_bytes());
        lower.make_ascii_lowercase();
        lower
    }

    fn is(self, word: &str) -> bool {
        self.core.eq_ignore_ascii_case(word)
    }

    fn is_decoration(self) -> bool {
        self.raw.bytes().all(|byte| byte.is_ascii_punctuation())
    }

    fn is_tag(self) -> bool {
        self.raw.ends_with([':', '!', ']']) || self.raw.starts_with(['[', ':']) || self.raw.starts_with("##[")
    }

    fn is_capitals(self) -> bool {
        self.core.bytes().all(|byte| byte.is_ascii_uppercase())
    }

    fn count(self) -> Option<u32> {
        self.core.parse().ok().filter(|_| !self.raw.contains(':'))
    }

    /// `TypeError`, `java.io.IOException`, `Net::ReadError`.
    fn is_exception(self) -> bool {
        ["Error", "Exception", "Failure"].iter().any(|end| self.core.ends_with(end))
            && self.core.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".:_$\\".contains(&byte))
    }
}
