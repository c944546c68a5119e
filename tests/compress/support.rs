//! Helpers for all the tests here.

use toolweir::compress::{CompressOptions, CompressResult};
use toolweir::{MemoryStore, Weir};

pub use crate::cover::{assert_covers, marked_range};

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
