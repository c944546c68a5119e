//! Tells the first line of a log record from everything else, above all from data that has timestamps in it.

use crate::compress::lines::alarm::Alarm;
use crate::compress::lines::pattern::matches_any;

/// A record's time stands within this many bytes of its start.
const MAX_LEAD_BYTES: usize = 96;

/// Words that may stand before the time, beside levels and single letters.
const LEAD_WORDS: &[&str] = &[
    "jan",
    "feb",
    "mar",
    "apr",
    "may",
    "jun",
    "jul",
    "aug",
    "sep",
    "oct",
    "nov",
    "dec",
    "mon",
    "tue",
    "wed",
    "thu",
    "fri",
    "sat",
    "sun",
    "time",
    "ts",
    "timestamp",
    "level",
    "gin",
    "http",
    "https",
    "nest",
];

/// Records that count time from a start, name their program first, or have a format of their own.
const OTHER_OPENINGS: &[&str] = &[
    "[ ~.~] *",
    "[~.~] *",
    "[~.~s][*",
    "ts=~*",
    "time=~*",
    "[pid: ~|*",
    "~ bytes from *seq=~*",
    "update-alternatives ~-~-~ ~:~:~: *",
];

/// A line's number, and then the start of a record.
const NUMBERED: &[&str] = &["~:~-~-~*", "~:~/~/~*", "~:~.~.~.~ *", "~:[*"];

/// Keys that make a line of `key=value` a record.
const LOGFMT: &[&str] = &["* level=*", "* lvl=*", "* msg=*", "*method=* path=*"];

/// What begins a record.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Opening {
    Time,
    Level,
    Request,
    /// Nothing but an ordinary word.
    Word,
}

/// The first line of a record.
pub(super) struct Head<'a> {
    pub opening: Opening,
    /// The service or pod, where several write to one log.
    pub source: &'a str,
    /// The level, if it stands before the message.
    pub level: Option<Alarm>,
    pub message: &'a str,
    /// Who asked, in an access log.
    pub user: &'a str,
}

/// The alarm that a level's name or letter stands for.
pub(super) fn level(word: &[u8]) -> Option<Alarm> {
    const LONGEST: usize = 9;
    let mut lower = [0; LONGEST];
    let lower = lower.get_mut(..word.len())?;
    lower.copy_from_slice(word);
    if lower.len() > 1 {
        lower.make_ascii_lowercase();
    }
    match &*lower {
        b"info" | b"inf" | b"debug" | b"dbg" | b"debu" | b"trace" | b"trc" | b"notice" | b"log" | b"verbose" => {
            Some(Alarm::Calm)
        }
        b"I" | b"D" | b"V" => Some(Alarm::Calm),
        b"warn" | b"warning" | b"wrn" | b"W" => Some(Alarm::Warning),
        b"error" | b"err" | b"erro" | b"fatal" | b"ftl" | b"crit" | b"critical" | b"alert" | b"E" | b"F" => {
            Some(Alarm::Error)
        }
        _ => None,
    }
}

pub(super) fn is_method(word: &[u8]) -> bool {
    matches!(word, b"GET" | b"POST" | b"PUT" | b"PATCH" | b"DELETE" | b"HEAD" | b"OPTIONS")
}

/// In a `known_log`, any line that is not indented can be a record.
pub(super) fn parse(line: &str, known_log: bool) -> Option<Head<'_>> {
    if line.as_bytes().first()?.is_ascii_whitespace() {
        // Next.js sets its requests off by one blank.
        return line.strip_prefix(" GET /").or(line.strip_prefix(" POST /")).and_then(|_| unprefixed(&line[1..], ""));
    }
    // What `grep -n` found in one log.
    if line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(':') && matches_any(NUMBERED, line) {
        return None;
    }
    let prefixed = || split_source(line).and_then(|(source, rest)| unprefixed(rest, source));
    unprefixed(line, "").or_else(prefixed).or_else(|| after_unknown_lead(line)).or_else(|| {
        let mut first_word = line.bytes().take_while(|&byte| byte != b' ');
        let opens =
            known_log || line.starts_with('[') || first_word.all(|byte| byte.is_ascii_alphabetic() || byte > 127);
        opens.then_some(Head { opening: Opening::Word, source: "", level: None, message: line, user: "" })
    })
}

/// A record in a format of its own: enough digits for a time in some spelling, and then a level in capitals.
fn after_unknown_lead(line: &str) -> Option<Head<'_>> {
    const MIN_DIGITS: usize = 8;
    // Hosts and ids may stand between the two.
    let lead = &line.as_bytes()[..line.len().min(MAX_LEAD_BYTES + MAX_LEAD_BYTES / 2)];
    let (mut digits, mut in_first_word, mut has_letter) = (0, true, false);
    for (at, &byte) in lead.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits += 1,
            // Cells of a table, source code, or the name of a file in which grep found the line.
            b'|' | b'\t' | b'"' | b'\'' | b'=' => return None,
            b':' | b'/' if in_first_word && has_letter => return None,
            b' ' => in_first_word = false,
            b'A'..=b'Z' if digits >= MIN_DIGITS && matches!(lead[at - 1], b' ' | b'[') => {
                if let Some((level, message)) =
                    leading_level(&line[at..]).filter(|_| lead.get(at + 1).is_some_and(u8::is_ascii_uppercase))
                {
                    let has_date = matches_any(&["*~-~-~*", "*~:~:~*"], &line[..at]);
                    return Some(Head {
                        opening: if has_date { Opening::Time } else { Opening::Level },
                        source: &line[..at],
                        level: Some(level),
                        message,
                        user: "",
                    });
                }
            }
            _ => has_letter |= byte.is_ascii_alphabetic(),
        }
    }
    None
}

/// Splits off the name of a level that a text begins with.
fn leading_level(text: &str) -> Option<(Alarm, &str)> {
    let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    let is_whole = word.len() > 2 && rest.starts_with([' ', ':', ']', '[', '|', '\t']) && !rest.starts_with(" =");
    Some((level(word.as_bytes()).filter(|_| is_whole)?, rest))
}

/// Splits off `web-1  | ` (Compose), `[pod/web/app] ` (kubectl, concurrently), `web:dev: ` (Turborepo) or an arrow.
fn split_source(line: &str) -> Option<(&str, &str)> {
    let (source, rest) = line.split_at(line.bytes().take(MAX_LEAD_BYTES).position(|byte| byte == b' ')?);
    let is_task = || matches_any(&["*:*:"], source) && !source.contains(|c: char| c == '.' || c.is_ascii_digit());
    let stands_alone = matches_any(&["[*]", "-->", "<--"], source) || is_task();
    Some((source, if stands_alone { &rest[1..] } else { rest.trim_ascii_start().strip_prefix("| ")? }))
}

fn unprefixed<'a>(line: &'a str, source: &'a str) -> Option<Head<'a>> {
    let head = |opening, level, message| Some(Head { opening, source, level, message, user: "" });
    if let Some((level, message)) = after_time(line) {
        let is_access_log =
            line.bytes().take("255.".len()).any(|byte| byte == b'.') && matches_any(&["~.~.~.~ - *"], line);
        let user = is_access_log.then(|| line.split(' ').nth(2)).flatten().unwrap_or_default();
        return Some(Head { opening: Opening::Time, source, level, message, user });
    }
    let bytes = line.as_bytes();
    let start = if line.starts_with("level=") { "level=".len() } else { usize::from(line.starts_with('[')) };
    let end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (word, rest) = (&bytes[start..end], &line[end..]);
    if is_method(word) && (rest.starts_with(" /") || rest.starts_with(" http")) {
        return head(Opening::Request, None, line);
    }
    let is_epoch = bytes.first_chunk::<11>().is_some_and(|[digits @ .., next]| {
        digits[0] == b'1' && digits.iter().all(u8::is_ascii_digit) && b".:".contains(next)
    });
    if (is_epoch && matches_any(&["~: *", "~.~ *"], line)) || matches_any(OTHER_OPENINGS, line) {
        return head(Opening::Time, None, line);
    }
    if start == 0 && rest.starts_with('=') && matches_any(LOGFMT, line) {
        return head(Opening::Level, None, line);
    }
    // A compiler's `error:` and a sentence's first word are in lower case.
    let is_marked = start > 0 || word.iter().all(u8::is_ascii_uppercase) || line.starts_with("info: ");
    let (level, message) = leading_level(&line[start..]).filter(|_| is_marked)?;
    head(Opening::Level, Some(level), message)
}

/// If a line leads with a time: the level before it, if any, and what follows it.
fn after_time(line: &str) -> Option<(Option<Alarm>, &str)> {
    let bytes = line.as_bytes();
    let is_time =
        |five: &[u8]| five[1] == b':' && five[4] == b':' && [five[0], five[2], five[3]].iter().all(u8::is_ascii_digit);
    let at = bytes[..bytes.len().min(MAX_LEAD_BYTES)].windows(5).position(is_time)?;
    let is_access_log = at >= 5 && bytes[at - 4] == b'/' && line[..at].contains(" [");
    let level = if is_access_log { None } else { lead_level(&bytes[..at])? };
    let mut end = at;
    while let Some(&byte) = bytes.get(end) {
        let joins = b":.,+-".contains(&byte) && bytes.get(end + 1).is_some_and(u8::is_ascii_digit);
        if !(byte.is_ascii_digit() || joins || byte == b'Z') {
            break;
        }
        end += 1;
    }
    let rest = line[end..].trim_start_matches([']', '"', ':']);
    // After a comma or a bar comes the next cell of a table, unless it is a level.
    match rest.strip_prefix(", ").or(rest.strip_prefix('|')) {
        Some(next) => leading_level(next).map(|(level, message)| (Some(level), message)),
        None => rest.starts_with([' ', '\t']).then_some((level, rest)),
    }
}

/// Checks that what stands before a time is a date with its usual company. The inner option is its level.
fn lead_level(lead: &[u8]) -> Option<Option<Alarm>> {
    let mut found = None;
    let mut at = 0;
    while let Some(&byte) = lead.get(at) {
        let letters = lead[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let word = &lead[at..at + letters];
        if letters > 0 {
            let is_known =
                || letters == 1 || LEAD_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
            found = match level(word) {
                None if !is_known() => return None,
                // The name of a file, in which grep found the line.
                Some(_) if lead[..at].ends_with(b".") => return None,
                level => level.or(found),
            };
        } else if !(byte.is_ascii_digit()
            || b"-/:.[] =\"".contains(&byte)
            || (byte == b','
                && lead[0].is_ascii_alphabetic()
                && (at == 1 && found.is_some() || lead.get(at + 1) == Some(&b' '))))
        {
            return None;
        }
        at += letters.max(1);
    }
    Some(found)
}
