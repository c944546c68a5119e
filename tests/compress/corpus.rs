//! Every sample of real output: what must survive does, with hints or without, and the result is a snapshot.

use serde::Deserialize;
use toolweir::compress::{CompressOptions, expand};

use crate::support::*;

#[derive(Deserialize)]
pub struct Sample {
    pub file: String,
    pub class: String,
    command: String,
    exit_code: i32,
    must_keep: Vec<String>,
}

impl Sample {
    pub fn hints(&self) -> CompressOptions {
        CompressOptions { exit_code: Some(self.exit_code), ..command(&self.command) }
    }
}

pub fn samples() -> Vec<Sample> {
    let read = |manifest| serde_json::from_str::<Vec<Sample>>(&sample(manifest)).unwrap();
    ["manifest.json", "more.json"].into_iter().flat_map(read).collect()
}

#[test]
fn keeps_what_an_engineer_needs() {
    for entry in samples() {
        let text = sample(&entry.file);
        for options in [entry.hints(), CompressOptions::default()] {
            let result = compress_with(&text, &options);
            assert_keeps(&result.compressed, &entry.must_keep.iter().map(String::as_str).collect::<Vec<_>>());
            assert_covers(&text, &result);
            match entry.class.as_str() {
                "keep" => assert_eq!(result.compressed, text),
                "json" => assert_eq!(expand(&result.compressed).unwrap(), expand(&text).unwrap()),
                "search" | "table" => assert!(result.lossless, "{}", entry.file),
                "terminal" => assert!(result.strategy.starts_with("terminal"), "{}", entry.file),
                class => assert_eq!(format!("{:?}", result.detected).to_lowercase(), class, "{}", entry.file),
            }
        }
    }
}

#[test]
fn reads_as_reviewed() {
    for entry in samples().iter().filter(|entry| ["test", "build", "log", "terminal"].contains(&entry.class.as_str())) {
        let result = compress_with(&sample(&entry.file), &entry.hints());
        let name = entry.file.trim_end_matches(".txt").replace('/', "-");
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, format!("{:?}: {}\n\n{}", result.detected, result.strategy, result.compressed));
        });
    }
}

#[test]
fn a_second_pass_changes_nothing() {
    for entry in samples() {
        for lossless in [false, true] {
            let options = CompressOptions { lossless, ..Default::default() };
            let once = compress_with(&sample(&entry.file), &options).compressed;
            assert_eq!(compress_with(&once, &options).compressed, once, "{}", entry.file);
        }
    }
}

#[test]
fn lossless_omits_nothing_even_over_budget() {
    for entry in samples() {
        let options = CompressOptions { lossless: true, max_tokens: Some(50), ..entry.hints() };
        let result = compress_with(&sample(&entry.file), &options);
        assert!(result.lossless && result.alias.is_none() && !result.compressed.contains("[… "), "{}", entry.file);
    }
}

#[test]
fn crlf_and_a_bom_change_nothing() {
    let without_footer = |text: &str| text.rsplit_once("\n[original: ").map_or(text, |(body, _)| body).to_owned();
    for entry in samples() {
        let text = sample(&entry.file);
        if text.contains('\r') {
            continue;
        }
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let (clean, other) = (compress(&text), compress(&saved));
        assert_eq!(other.detected, clean.detected, "{}", entry.file);
        if clean.skip_reason.is_some() {
            assert_eq!(other.compressed.trim_start_matches('\u{feff}').replace("\r\n", "\n"), text, "{}", entry.file);
        } else {
            assert_eq!(without_footer(&other.compressed), without_footer(&clean.compressed), "{}", entry.file);
        }
    }
}

#[test]
fn json_keeps_its_values_when_its_lines_end_in_a_carriage_return() {
    let rows = lines(30, |id| format!("  {{\"id\": {id}, \"name\": \"{}\"}},", word(id)));
    let text = format!("[\n{rows}  null\n]\n");
    let clean = compress(&text);
    assert_eq!(clean.strategy, "json");
    assert_eq!(compress(&text.replace('\n', "\r")).compressed, clean.compressed);
    assert_eq!(compress(&text.replace(": \"", ": \"\x1b[32m")).compressed, clean.compressed);
}

#[test]
fn other_scripts_change_nothing() {
    let ranges = |text: &str| compress(text).compressed.lines().filter_map(marked_range).collect::<Vec<_>>();
    for (file, word, foreign) in [
        ("log/python-worker.txt", "reserved", "зарезервировано"),
        ("log/python-worker.txt", "job", "tâche"),
        ("test/go-test.txt", "negative", "負の数の場合"),
        ("test/mocha.txt", "input", "entrée"),
    ] {
        let text = sample(file);
        assert_eq!(ranges(&text.replace(word, foreign)), ranges(&text), "{file} with {foreign}");
    }
}
