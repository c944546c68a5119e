//! Whether a line sounds like trouble, whatever printed it. It errs towards yes, since an alarm only keeps a line.

/// How bad a line sounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Alarm {
    #[default]
    Calm,
    Warning,
    Error,
}

use Alarm::{Calm, Error, Warning};

/// Beginnings of words, in any case, of at least four bytes. Those whose first four are the same stand together.
const WORDS: &[(&str, Alarm)] = &[
    ("abort", Error),
    ("assertion", Error),
    ("cannot", Error),
    ("corrupt", Error),
    ("could not", Error),
    ("crash", Error),
    ("crit", Error),
    ("deadlock", Error),
    ("denied", Error),
    ("emerg", Error),
    ("err!", Error),
    ("err:", Error),
    ("err=", Error),
    ("erro", Error),
    ("exception", Error),
    ("fail", Error),
    ("fatal", Error),
    ("killed", Error),
    ("no such", Error),
    ("not found", Warning),
    ("not ok", Error),
    ("out of memory", Error),
    ("panic", Error),
    ("refused", Error),
    ("segfault", Error),
    ("segmentation", Error),
    ("severe", Error),
    ("timed out", Error),
    ("timeout", Warning),
    ("traceback", Error),
    ("unable", Error),
    ("undefined", Error),
    ("✕ ", Error),
    ("✖ ", Error),
    ("✗ ", Error),
    ("✘ ", Error),
    ("● ", Error),
    ("deprecat", Warning),
    ("invalid", Warning),
    ("missing", Warning),
    ("retry", Warning),
    ("unexpected", Warning),
    ("warn", Warning),
];

/// What follows a word that reports the absence of trouble, as in `errors=0`.
const NOTHING: &[&str] = &["0", "nil", "<nil>", "null", "none", "false", "\"\""];

const FILTER_BITS: u32 = 12;

/// For the hash of four bytes, the first of [`WORDS`] (from 1) that may begin with them, or 0.
static FILTER: [u8; 1 << FILTER_BITS] = {
    let mut filter = [0; 1 << FILTER_BITS];
    let mut entry = WORDS.len();
    while entry > 0 {
        filter[bucket(WORDS[entry - 1].0.as_bytes())] = entry as u8;
        entry -= 1;
    }
    filter
};

const fn folded(start: &[u8]) -> u32 {
    u32::from_le_bytes([start[0], start[1], start[2], start[3]]) | 0x2020_2020
}

const fn bucket(start: &[u8]) -> usize {
    (folded(start).wrapping_mul(0x9E37_79B1) >> (u32::BITS - FILTER_BITS)) as usize
}

pub(super) fn of(line: &str) -> Alarm {
    find(line).0
}

/// The worst alarm in `line`, and where it first stands.
pub(super) fn find(line: &str) -> (Alarm, usize) {
    let bytes = line.as_bytes();
    let mut worst = (Calm, 0);
    for (at, start) in bytes.windows(4).enumerate() {
        let entry = FILTER[bucket(start)];
        if entry != 0 {
            match word_at(bytes, at, usize::from(entry - 1)) {
                Error => return (Error, at),
                Warning if worst.0 == Calm => worst = (Warning, at),
                _ => {}
            }
        }
    }
    worst
}

#[cold]
fn word_at(line: &[u8], at: usize, entry: usize) -> Alarm {
    let (before, rest) = line.split_at(at);
    // `TypeError` holds the word, and `thiserror` and `-Werror` do not.
    if rest[0].is_ascii_lowercase() && before.last().is_some_and(u8::is_ascii_alphanumeric) {
        return Calm;
    }
    let mut alike = WORDS[entry..].iter().take_while(|(word, _)| folded(word.as_bytes()) == folded(rest));
    let found = alike.find(|(word, _)| starts_with(rest, word));
    match found {
        Some(&(_, alarm)) if !counts_nothing(before, rest) => alarm,
        _ => Calm,
    }
}

fn starts_with(bytes: &[u8], word: &str) -> bool {
    bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether the word that `rest` begins with is said not to have happened: `0 failed`, `NOERROR`, `errors=0`, `err=<nil>`.
fn counts_nothing(before: &[u8], rest: &[u8]) -> bool {
    const LONGEST_KEY: usize = 16;
    if before == b"0 " || before.ends_with(b" NO") || before.ends_with(b", 0 ") || before.ends_with(b"; 0 ") {
        return true;
    }
    let key = rest.iter().take(LONGEST_KEY).take_while(|byte| byte.is_ascii_alphabetic() || **byte == b'_').count();
    let value = match &rest[key..] {
        [b'=', value @ ..] => value,
        [b':', b' ', value @ ..] if rest[key - 1] == b's' => value,
        _ => return false,
    };
    NOTHING.iter().any(|nothing| {
        starts_with(value, nothing) && value.get(nothing.len()).is_none_or(|next| matches!(next, b' ' | b',' | b')'))
    })
}

/// Whether a line holds a runner's own verdict of failure, as when two processes wrote into one line. A test's name
/// may hold any word, so only capitals and marks count.
pub(super) fn shouts(line: &str) -> bool {
    const VERDICTS: &[&str] = &["FAIL", "ERROR", "FATAL", "✕", "✖", "✗", "✘"];
    let bytes = line.as_bytes();
    memchr::memchr3_iter(b'F', b'E', "✕".as_bytes()[0], bytes)
        .any(|at| VERDICTS.iter().any(|verdict| bytes[at..].starts_with(verdict.as_bytes())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_hides_another_in_the_filter() {
        for &(word, alarm) in WORDS {
            assert_eq!(of(word), alarm, "{word}");
        }
    }

    #[test]
    fn hears_words_and_not_their_absence() {
        for (line, expected) in [
            ("TypeError: x", Error),
            ("[warn] disk", Warning),
            ("npm ERR! code", Error),
            ("gcc -Werror thiserror", Calm),
            ("done errors=0 err=<nil>", Calm),
            ("done errors=02", Error),
            ("3 passed, 0 failed", Calm),
            ("worker 0 failed", Error),
        ] {
            assert_eq!(of(line), expected, "{line}");
        }
    }
}
