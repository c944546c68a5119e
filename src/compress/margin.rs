//! A prefix that line after line shares, such as a CI service's job, step and time, or a task runner's name for a
//! package. Behind it no format is recognised, so it is taken off, and stated where it changes.

use super::lines::pattern::matches_any;
use super::lines::{self, logs};

/// A prefix is taken off if it lasts this many lines on average.
const MIN_RUN: usize = 8;

/// A shorter name is part of a format, as `ok: ` and `[x] ` are, and a longer one is a message.
const NAME_BYTES: std::ops::Range<usize> = 5..80;
const WIDE_BYTES: usize = 16;

/// So many lines at the start show whether a text has a margin. A task runner prints a few of its own first.
const PROBES: usize = 16;

/// After a pause of this many seconds the time is stated again, so that what was slow or hung still shows.
const PAUSE: u32 = 60;

/// The length of `2025-04-07T08:00:00`.
const TIME_BYTES: usize = 19;

/// A text without its margin, line for line.
pub(super) struct Bare {
    pub text: String,
    /// What stood before each line from this one on. A time is that line's own.
    pub prefixes: Vec<(usize, String)>,
    /// Whether a CI service wrote the margin, which says that the text is a job's output, whatever it looks like.
    pub is_from_ci: bool,
}

impl Bare {
    /// Whether the margin is worth taking off for its size alone.
    pub fn is_wide(&self) -> bool {
        self.prefixes.iter().any(|(_, prefix)| prefix.len() >= WIDE_BYTES)
    }
}

/// The parts of a line.
#[derive(Clone, Copy)]
struct Split<'a> {
    name: &'a str,
    time: &'a str,
    rest: &'a str,
}

pub(super) fn take_off(text: &str) -> Option<Bare> {
    let probes: Vec<&str> = crate::text::lines(text).take(PROBES).collect();
    let share = |split: fn(&str) -> Option<Split>| probes.iter().copied().filter_map(split).count();
    let is_from_ci = share(split_time) * 2 > probes.len();
    if !is_from_ci && share(split_name) < MIN_RUN {
        return None;
    }
    let mut bare = Bare { text: String::with_capacity(text.len()), prefixes: Vec::new(), is_from_ci };
    let (mut name, mut clock, mut marked, mut changes) = ("", None, 0, 0);
    for (number, line) in crate::text::lines(text).enumerate() {
        let split = if is_from_ci { split_time(line) } else { split_name(line) };
        marked += usize::from(split.is_some());
        // A service stamps only the first line of a message, and a task runner no blank one.
        let goes_on = Split { name, time: "", rest: line.strip_prefix(name).unwrap_or(line) };
        let split = split.unwrap_or(if is_from_ci || line.is_empty() {
            goes_on
        } else {
            Split { name: "", time: "", rest: line }
        });
        let now = seconds(split.time);
        let has_paused = now.is_some_and(|now| clock.replace(now).is_none_or(|then: u32| now.abs_diff(then) >= PAUSE));
        if split.name != name || has_paused {
            changes += usize::from(split.name != name);
            bare.prefixes.push((number, [split.name, split.time].concat().trim_end().into()));
        }
        name = split.name;
        push_uncoloured(&mut bare.text, split.rest, is_from_ci);
        bare.text.push('\n');
    }
    let has_columns = is_from_ci && !name.is_empty();
    // The times in a service's own log are what it is read for.
    let is_job =
        || bare.text.contains("##[") || bare.text.lines().filter(|line| lines::is_tool_output(line)).nth(2).is_some();
    let is_shared = marked * 2 > text.lines().count() && (has_columns || marked >= MIN_RUN * changes.max(1));
    (is_shared && (!is_from_ci || has_columns || is_job())).then_some(bare)
}

/// Reads the time that GitHub and Azure put before a line, after the job and the step that `gh` puts before that.
fn split_time(line: &str) -> Option<Split<'_>> {
    let after_columns = || memchr::memchr_iter(b'\t', line.as_bytes()).nth(1).map(|tab| tab + 1);
    [0].into_iter().chain(std::iter::once_with(after_columns).flatten()).find_map(|start| {
        let stamped = line[start..].trim_start_matches('\u{feff}');
        let (stamp, rest) = stamped.split_at_checked("2025-04-07T08:00:00.1234567Z".len())?;
        let rest = rest.strip_prefix(' ').or(rest.is_empty().then_some(""))?;
        let is_time = stamp.as_bytes()[TIME_BYTES] == b'.' && matches_any(&["~-~-~T~:~:~.~Z"], stamp);
        is_time.then(|| Split { name: &line[..start], time: &stamp[..TIME_BYTES], rest })
    })
}

/// Reads `web-1  | `, `[pod/web/app] ` or `web:test: `.
fn split_name(line: &str) -> Option<Split<'_>> {
    let word = line.split(' ').next().filter(|word| !word.is_empty())?;
    let after = &line[word.len()..];
    let end = match after.trim_start_matches(' ').strip_prefix('|') {
        _ if matches_any(&["[*]", "*:", "*>"], word) => word.len(),
        Some(rest) if rest.is_empty() || rest.starts_with(' ') => line.len() - rest.len(),
        _ => return None,
    };
    let (name, rest) = (&line[..end], line.get(end + 1..).unwrap_or_default());
    let is_own = || {
        logs::is_level(word.trim_matches(['[', ']', ':']))
            || lines::sounds_bad(word)
            || (lines::is_tool_output(line) && !lines::is_tool_output(rest))
    };
    (NAME_BYTES.contains(&name.len()) && !is_own()).then_some(Split { name, time: "", rest })
}

fn seconds(time: &str) -> Option<u32> {
    time.split_once('T')?
        .1
        .split(':')
        .try_fold(0, |sum: u32, part| Some(sum.saturating_mul(60).saturating_add(part.parse().ok()?)))
}

/// `gh` spells out the escape that sets a colour, as `^[[36;1m`.
fn push_uncoloured(out: &mut String, mut line: &str, is_from_ci: bool) {
    while let Some((before, after)) = line.split_once("^[[").filter(|_| is_from_ci) {
        let rest = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m');
        out.push_str(if rest.is_some() { before } else { &line[..before.len() + "^[[".len()] });
        line = rest.unwrap_or(after);
    }
    out.push_str(line);
}
