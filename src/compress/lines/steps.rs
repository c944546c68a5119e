//! Tools that report step by step: a step that went well is folded with what it printed, and any other stays.

use std::ops::Range;

use super::body;
use super::hash::Index;
use super::pattern::matches_any;
use super::plan::{Fate, Plan};
use super::progress::sounds_bad;
use super::rows::{TextRows, indent};
use super::sign::{self, Sign};

/// A step of `docker build` that printed no more lines than this was run for them. Of more, the last few sum it up.
const SHORT_OUTPUT: usize = 6;
const LAST_OUTPUT: usize = 2;

/// Marks the steps of Xcode and BuildKit, and a CI service's groups. Returns whether there were any.
pub(super) fn mark(rows: &TextRows, plan: &mut Plan) -> bool {
    let text = rows.span(0..rows.len());
    let has = |part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some();
    (has("\n    cd /") && mark_xcode(rows, plan))
        | (has("\n#1") | has(" DONE ") && mark_buildkit(rows, plan))
        | (has("##[endgroup]") && mark_groups(rows, plan))
}

fn complains(rows: &TextRows, mut range: Range<usize>) -> bool {
    range.any(|row| sign::of(rows.get(row)) >= Sign::Mention)
}

/// Xcode names a step, and under it prints the folder, the environment and the command, of up to many kilobytes.
fn mark_xcode(rows: &TextRows, plan: &mut Plan) -> bool {
    let is_step = |row: usize| {
        let line = rows.get(row);
        let verb = line.split([' ', '\\']).next().unwrap_or_default();
        verb.starts_with(char::is_uppercase)
            && verb.bytes().all(|byte| byte.is_ascii_alphabetic())
            && (rows.get(row + 1).starts_with("    cd /") || matches_any(&["* (in target '*' from project '*')"], line))
    };
    let steps: Vec<usize> = (0..rows.len()).filter(|&row| is_step(row)).collect();
    for (index, &step) in steps.iter().enumerate() {
        let next = steps.get(index + 1).copied().unwrap_or(rows.len());
        let is_setting = |&row: &usize| {
            rows.is_blank(row) || matches_any(&[" cd /*", " export *", " builtin-*", " write-file *"], rows.get(row))
        };
        let mut end = step + 1 + (step + 1..next).take_while(is_setting).count();
        end += usize::from(end < next && rows.get(end).starts_with("    /"));
        if rows.get(end) == "/* com.apple.actool.compilation-results */" {
            end +=
                (end..next).take_while(|&row| rows.get(row).starts_with('/') && !rows.get(row).contains(": ")).count();
        }
        end += usize::from(rows.get(end).contains(": note: detected encoding of input file as "));
        // A linker's or a script's complaint names no file.
        plan.claim(step..step + 1, if complains(rows, end..next) { Fate::Pinned } else { Fate::Progress });
        plan.claim(step + 1..end, Fate::Filler);
    }
    !steps.is_empty()
}

/// What is known of one step of BuildKit's, whose lines stand among those of others.
#[derive(Clone, Copy, Default)]
struct Step {
    is_done: bool,
    is_cached: bool,
    printed: usize,
}

fn mark_buildkit(rows: &TextRows, plan: &mut Plan) -> bool {
    let split = |row: usize| {
        let (number, rest) = rows.get(row).strip_prefix('#')?.split_once(' ')?;
        Some((number.parse::<u64>().ok()?, rest))
    };
    let is_printed = |rest: &str| matches_any(&["~.~ *", "~.~"], rest);
    // A number is used again by the next build, so steps are told apart from the end, where each one's verdict stands.
    let (mut latest, mut steps, mut members) = (Index::default(), Vec::<Step>::new(), Vec::new());
    for (row, (number, rest)) in (0..rows.len()).rev().filter_map(|row| Some((row, split(row)?))) {
        let (is_done, is_cached) = (matches_any(&["DONE ~.~s"], rest), rest == "CACHED");
        let has_ended = is_done || is_cached || matches_any(&["ERROR*", "CANCELED"], rest);
        let index = latest.get(number).filter(|_| !has_ended).unwrap_or_else(|| {
            steps.push(Step { is_done, is_cached, printed: 0 });
            latest.set(number, steps.len() - 1);
            steps.len() - 1
        });
        steps[index].printed += usize::from(is_printed(rest));
        members.push((row, rest, index, steps[index].printed));
    }
    for &(row, rest, index, from_end) in &members {
        let Step { is_done, is_cached, printed } = steps[index];
        let is_title = rest.starts_with('[');
        let fate = match () {
            () if is_cached => {
                if is_title {
                    Fate::Cached
                } else {
                    Fate::Filler
                }
            }
            () if rest == "..." => Fate::Filler,
            () if !is_done || matches_any(&["naming to *", "writing image *", "WARN*"], rest) => continue,
            () if is_title && (printed > 0 || matches_any(&["[*] RUN *", "[*] FROM *"], rest)) => continue,
            () if is_printed(rest)
                && (printed <= SHORT_OUTPUT || from_end <= LAST_OUTPUT || sounds_bad(body(rows.get(row)))) =>
            {
                continue;
            }
            () => Fate::Progress,
        };
        plan.claim(row..row + 1, fate);
    }
    steps.iter().any(|step| step.is_done || step.is_cached)
}

/// GitHub and Azure show a group closed. It stays open here if it complains, or if the next thing is an error.
fn mark_groups(rows: &TextRows, plan: &mut Plan) -> bool {
    let opens = |row: usize| rows.get(row).starts_with("##[group]");
    let groups: Vec<usize> = (0..rows.len()).filter(|&row| opens(row)).collect();
    for (index, &start) in groups.iter().enumerate() {
        let next = groups.get(index + 1).copied().unwrap_or(rows.len());
        let Some(end) = (start..next).find(|&row| rows.get(row).starts_with("##[endgroup]")) else { continue };
        let has_failed = (end..next).any(|row| rows.get(row).starts_with("##[error]"));
        // A step's own group only repeats its script and its inputs.
        let is_step = rows.get(start).starts_with("##[group]Run ");
        let is_error = |row: usize| indent(rows.get(row)) == 0 && sign::of(rows.get(row)) >= Sign::Error;
        let holds_error = || (start + 1..end).any(is_error) || plan.fates[start..end].contains(&Fate::Failure);
        if has_failed || (!is_step && holds_error()) {
            continue;
        }
        plan.claim(start..start + 1, if is_step { Fate::Pinned } else { Fate::Group });
        for row in (start + 1..=end).filter(|&row| is_step || sign::of(rows.get(row)) < Sign::Error) {
            plan.claim(row..row + 1, if is_step && row == end { Fate::Group } else { Fate::Filler });
        }
    }
    !groups.is_empty()
}
