//! Helpers, and the checks that every result must pass.

use toolweir::compress::{CompressOptions, CompressResult};
use toolweir::{MemoryStore, Weir};

pub fn compress_with(text: &str, options: &CompressOptions) -> CompressResult {
    Weir::default().compress(text, options).run(&mut MemoryStore::default()).unwrap()
}

pub fn compress(text: &str) -> CompressResult {
    compress_with(text, &CompressOptions::default())
}

pub fn command(command: &str) -> CompressOptions {
    CompressOptions { command: Some(command.into()), ..Default::default() }
}

pub fn sample(file: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/corpus/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// A different word without digits for each number.
pub fn word(number: usize) -> String {
    [number % 20, number / 20 % 20, number / 400 % 20]
        .map(|digit| format!("{}u", &"bcdghjklmnpqrstvwxyz"[digit..=digit]))
        .concat()
}

pub fn time(second: usize) -> String {
    format!("2026-03-02 {:02}:{:02}:{:02}", 10 + second / 3600, second / 60 % 60, second % 60)
}

/// Checks that `text` is shortened, and that all of `needed` survives. Returns what the model reads.
#[track_caller]
pub fn shrinks_keeping(text: &str, needed: &[&str]) -> String {
    let result = compress(text);
    assert!(!result.lossless, "nothing was omitted from {:?}:\n{}", result.detected, result.compressed);
    assert_keeps(&result.compressed, needed);
    assert_covers(text, &result);
    result.compressed
}

#[track_caller]
pub fn assert_keeps(output: &str, needed: &[&str]) {
    for needed in needed {
        assert!(output.contains(needed), "{needed:?} is missing from:\n{output}");
    }
}

/// The range in `[… lines 3-9: …]` or `[… line 3: …]`.
pub fn marked_range(line: &str) -> Option<(usize, usize)> {
    let (range, _) = line.strip_prefix("[… line")?.trim_start_matches('s').trim_start().split_once(": ")?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some((first.parse().ok()?, last.parse().ok()?))
}

/// Checks that kept lines and marked ranges are the original's lines, each once and in order.
#[track_caller]
pub fn assert_covers(original: &str, result: &CompressResult) {
    let is_repacked =
        ["json", "search", "table", "mixed", "terminal"].iter().any(|step| result.strategy.contains(step));
    if result.lossless || is_repacked || !result.redactions.is_empty() {
        return;
    }
    let original: Vec<&str> = original.trim_start_matches('\u{feff}').lines().collect();
    let output = &result.compressed;
    let (body, footer) = output.rsplit_once('\n').unwrap();
    assert!(footer.contains(&result.alias.unwrap().to_string()));
    let mut next = 0;
    for line in body.split('\n') {
        if let Some((first, last)) = marked_range(line) {
            assert!(first == next + 1 && last >= first, "{line} follows line {next} in:\n{output}");
            next = last;
        } else if let Some((start, _)) = line.split_once(&format!("[… line {}: ", next + 1)) {
            assert!(
                original[next].starts_with(start) && original[next].ends_with(line.rsplit_once(" cut]").unwrap().1)
            );
            next += 1;
        } else if !line.starts_with("[… ") {
            assert_eq!(Some(&line), original.get(next), "line {} in:\n{output}", next + 1);
            next += 1;
        }
    }
    assert_eq!(next, original.len(), "{output}");
}
