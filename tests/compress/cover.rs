//! The check that every result must pass: what it shows and what it marks are the original, each in its place.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;
use toolweir::compress::{CompressResult, expand};
use toolweir::redact::Redactor;

/// What the notes of the lossless forms say of their own.
const NOTES: &str = "paths under commit Author address stated once Date unless message where a line has none mode and \
    owner date the number is size tables are arrays or maps of objects outermost one NDJSON lines k v in cols rows \
    every row no cell absent cut short last above added text goes on";

/// The range in `[… lines 3-9: …]` or `[… line 3: …]`.
pub fn marked_range(line: &str) -> Option<(usize, usize)> {
    let (range, _) = line.strip_prefix("[… line")?.trim_start_matches('s').trim_start().split_once(": ")?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some((first.parse().ok()?, last.parse().ok()?))
}

/// Checks that kept lines and marked ranges are the lines of the masked original, in order. Between two markers stand
/// those very lines, or after a lossless step at least their words and no others.
#[track_caller]
pub fn assert_covers(original: &str, result: &CompressResult) {
    let original = Redactor::default().text(original).text;
    let output = result.compressed.as_str();
    if result.skip_reason.is_some() {
        return assert_eq!(output, &*original);
    }
    let body = if result.lossless { output } else { without_footer(result) };
    let original = without_prefixes(original.trim_start_matches('\u{feff}'), result);
    let lines: Vec<&str> = original.lines().collect();
    let has_step = |steps: &[&str]| result.strategy.split('+').any(|step| steps.contains(&step));
    if has_step(&["json"]) && !result.lossless && expand(body).is_ok() {
        return assert_json_is_marked(body, lines.len());
    }
    let (is_drawn, is_packed) = (has_step(&["terminal"]), has_step(&["json", "search", "table", "mixed"]));
    let cover = Cover { lines, output, is_drawn, is_packed };
    let (mut next, mut shown, mut end) = (0, Vec::new(), 0);
    for line in body.split_inclusive('\n') {
        end += line.len();
        let line = line.trim_end_matches('\n');
        match marked_range(line).filter(|_| !result.lossless && !line.contains(" characters cut]")) {
            Some((first, last)) => {
                // A line that a terminal drew several times can be part shown and part marked.
                assert!(first + usize::from(is_drawn) > next && last >= first, "{line} follows {next} in:\n{output}");
                cover.assert_shows(next..(first - 1).max(next), &std::mem::take(&mut shown), &body[..end]);
                next = last;
            }
            None if line.starts_with("[… ") && marked_range(line).is_none() && !result.lossless => {}
            None => shown.push(line.strip_suffix('\r').unwrap_or(line)),
        }
    }
    assert!(next <= cover.lines.len(), "{output}");
    cover.assert_shows(next..cover.lines.len(), &shown, body);
}

/// The original without the prefixes that the result says it has taken off.
fn without_prefixes(original: &str, result: &CompressResult) -> String {
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("\u{feff}?\\d{4}-[\\d-]+T[\\d:]+(\\.\\d+Z ?)?").unwrap());
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new("\\^\\[\\[[0-9;]*m").unwrap());
    let stated =
        result.compressed.lines().filter_map(|line| line.strip_prefix("[… prefix from here: ")?.strip_suffix(']'));
    let stated: Vec<&str> = stated.collect();
    let bare = |line: &str| {
        let after = |prefix: &&str| match TIME.find(prefix).filter(|time| time.end() == prefix.len()) {
            Some(time) => {
                let rest = line
                    .strip_prefix(&prefix[..time.start()])
                    .filter(|rest| TIME.find(rest).is_some_and(|time| time.start() == 0))?;
                Some(COLOUR.replace_all(&TIME.replace(rest, ""), "").into_owned())
            }
            None => line.strip_prefix(prefix).map(|rest| rest.strip_prefix(' ').unwrap_or(rest).to_owned()),
        };
        stated.iter().find_map(after).unwrap_or(line.into())
    };
    original.split_inclusive('\n').map(bare).collect()
}

#[track_caller]
fn without_footer(result: &CompressResult) -> &str {
    let (body, footer) = result.compressed.rsplit_once('\n').unwrap();
    assert!(footer.contains(&result.alias.unwrap().to_string()));
    &result.compressed[..body.len() + 1]
}

/// Cut JSON has its markers inside strings.
#[track_caller]
fn assert_json_is_marked(body: &str, lines: usize) {
    let markers: Vec<_> = body.match_indices("[…").map(|(at, _)| marked_range(&body[at..])).collect();
    assert!(!markers.is_empty(), "{body}");
    let ranges: Vec<_> = markers.into_iter().flatten().collect();
    assert!(ranges.iter().all(|&(first, last)| 0 < first && first <= last && last <= lines), "{body}");
}

struct Cover<'a> {
    lines: Vec<&'a str>,
    output: &'a str,
    is_drawn: bool,
    is_packed: bool,
}

impl Cover<'_> {
    /// Checks that `shown` stands for the lines in `range`. A packed form may refer to what it said `so_far`.
    #[track_caller]
    fn assert_shows(&self, range: std::ops::Range<usize>, shown: &[&str], so_far: &str) {
        let (lines, output) = (&self.lines[range.clone()], self.output);
        let is_same = |(line, shown): (&&str, &&str)| line == shown || is_clipped(line, shown);
        if lines.len() == shown.len() && lines.iter().zip(shown).all(is_same) {
            return;
        }
        assert!(self.is_drawn || self.is_packed, "lines {range:?} are not {shown:#?} in:\n{output}");

        let text = shown.join("\n");
        let found = words(if self.is_packed { so_far } else { &text });
        for (number, line) in lines.iter().enumerate().map(|(index, line)| (range.start + index + 1, line)) {
            if text.contains(&format!("[… line {number}: ")) {
                continue;
            }
            let frames = frames(line);
            for (index, frame) in frames.iter().enumerate() {
                let is_redrawn = index + 1 < frames.len() && ["%", "/", " of "].iter().any(|sign| frame.contains(sign));
                let is_there = |word: &&str| found.contains(word) || (is_redrawn && is_amount(word));
                let comes_again =
                    || self.is_drawn && self.lines[number..].iter().any(|later| self::frames(later).contains(frame));
                let lost = words(frame).into_iter().find(|word| !is_there(word));
                assert!(
                    lost.is_none() || comes_again(),
                    "{lost:?} of line {number} is not in {shown:#?} of:\n{output}"
                );
            }
        }

        let around = range.start.saturating_sub(self.is_drawn.into())
            ..self.lines.len().min(range.end + usize::from(self.is_drawn));
        // A shared directory, or what most files have in common, is stated at the top.
        let own = shown.iter().filter(|line| {
            !line.contains(" characters cut]") && !line.starts_with("[paths under ") && !line.starts_with("[where ")
        });
        let allowed =
            self.lines[around].iter().flat_map(|line| frames(line)).collect::<Vec<_>>().join(" ") + " " + NOTES;
        let allowed = words(&allowed);
        let added = own.flat_map(|line| words(line)).find(|word| !allowed.contains(word));
        assert_eq!(added, None, "lines {range:?} do not say {shown:#?} in:\n{output}");
    }
}

fn is_clipped(line: &str, shown: &str) -> bool {
    let ends = shown.split_once("[… line ").zip(shown.rsplit_once(" characters cut]"));
    ends.is_some_and(|((start, _), (_, end))| line.starts_with(start) && line.ends_with(end))
}

/// The states of a line between its carriage returns and cursor moves, without colours.
fn frames(line: &str) -> Vec<String> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*m").unwrap());
    static MOVE: LazyLock<Regex> = LazyLock::new(|| Regex::new("\r|\x1b\\[[0-9;?]*[A-Za-z]").unwrap());
    MOVE.split(&COLOUR.replace_all(line, "")).map(|frame| frame.trim_end().to_owned()).collect()
}

fn words(text: &str) -> HashSet<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// A number or its unit, which a gauge that moves on may take with it.
fn is_amount(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit()) || word.len() <= 3
}

#[test]
fn a_wrong_result_fails_the_check_whatever_its_steps() {
    use crate::support::*;

    let run = lines(40, |n| format!("test {} ... ok", word(n))) + "left over\ntest result: ok. 40 passed; 0 failed\n";
    let json = format!("[\n{}  null\n]\n", lines(20, |n| format!("    {{\"id\":    {n}}},")));
    let token = format!("ghp_{}", "aB3dE5gH7".repeat(4));
    for (text, step) in [
        (json + &run, "mixed"),
        (run.replace("ok", "\x1b[32mok\x1b[m"), "terminal"),
        (format!("{token}\n{run}"), "redact"),
    ] {
        let result = compress(&text);
        assert!(result.strategy.contains(step), "{}", result.strategy);
        assert_covers(&text, &result);
        let (first, last) = result.compressed.lines().find_map(marked_range).unwrap();
        let range = |last: usize| format!("lines {first}-{last}:");
        for (right, wrong) in [("left over\n", ""), ("left over", "left over twice"), (&range(last), &range(last - 2))]
        {
            let damaged = CompressResult { compressed: result.compressed.replace(right, wrong), ..result.clone() };
            assert!(std::panic::catch_unwind(|| assert_covers(&text, &damaged)).is_err(), "{step}: {wrong:?}");
        }
    }
}
