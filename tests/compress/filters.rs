//! The user's own filters, and one command without compression.

use toolweir::{CompressOptions, CompressResult, Config, Filter, MemoryStore, Weir};

use crate::support::*;

fn filter(fold: &[&str], keep: &[&str]) -> Filter {
    let texts = |texts: &[&str]| texts.iter().map(|&text| text.into()).collect();
    Filter { commands: texts(&["depot sync", "cat", "git"]), fold: texts(fold), keep: texts(keep), ..Filter::default() }
}

fn filtered(filter: Filter, text: &str, options: CompressOptions) -> CompressResult {
    let weir = Weir::new(Config { filters: vec![filter], ..Config::default() }).unwrap();
    let result = weir.compress(text, &options).run(&mut MemoryStore::default()).unwrap();
    assert_covers(text, &result);
    result
}

fn noise(first: usize) -> String {
    lines(30, |n| format!("~ {} crate is in step with {}", word(first + n), word(n + 300)))
}

#[test]
fn a_filter_folds_its_own_commands_lines_under_markers() {
    let text = format!("{}~ berth drifted\n{}done\n", noise(0), noise(40));
    let result = filtered(filter(&["^~ "], &["drift"]), &text, command("cd x && sudo depot sync --all | tail -80"));
    let expected = "[… lines 1-30: 30 lines folded by a filter]\n~ berth drifted\n[… lines 32-61: 30 lines folded by a";
    assert!(result.compressed.starts_with(expected) && result.alias.is_some(), "{}", result.compressed);
    for options in [command("depot status"), CompressOptions { lossless: true, ..command("depot sync") }] {
        assert_eq!(filtered(filter(&["^~ "], &[]), &text, options).compressed, text);
    }
}

#[test]
fn errors_stay_unless_the_filter_says_otherwise() {
    let text = format!("{}ERROR: no telemetry\n{}done\n", noise(0), noise(40));
    for fold_errors in [false, true] {
        let result = filtered(Filter { fold_errors, ..filter(&[""], &[]) }, &text, command("depot sync"));
        assert_eq!(result.compressed.contains("no telemetry"), !fold_errors);
        assert_keeps(&result.compressed, &["folded by a filter]\ndone\n"]);
    }
}

#[test]
fn no_filter_hides_a_file_or_a_diff() {
    let added: String = noise(0).lines().map(|line| format!("+{line}\n")).collect();
    let diff = format!("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -0,0 +1,30 @@\n{added}");
    for (line, text) in [("cat a.txt", noise(0)), ("cat a.txt | sort", noise(0)), ("git diff", diff)] {
        assert_eq!(filtered(filter(&["crate"], &[]), &text, command(line)).compressed, text, "{line}");
    }
}

#[test]
fn a_kept_line_outlasts_other_compressors_and_a_budget() {
    let log = lines(400, |n| format!("{} INFO meter {n} read {} Wh", time(n), 500 + n));
    assert_keeps(&filtered(filter(&[], &["meter 217 "]), &log, command("depot sync")).compressed, &["meter 217 "]);
    let text: String = (0..9).map(|part| noise(part * 30)).collect();
    let (wanted, options) =
        (format!("~ {} ", word(130)), CompressOptions { max_chars: Some(600), ..command("depot sync") });
    assert_keeps(&filtered(filter(&[], &[&wanted]), &text, options).compressed, &[&wanted, "cut to fit"]);
}

#[test]
fn a_mistake_names_its_place() {
    let problem = |filter| Weir::new(Config { filters: vec![filter], ..Config::default() }).unwrap_err().to_string();
    assert!(problem(filter(&["a", "("], &[])).starts_with("filters[0].fold[1]: not a usable"));
    assert_eq!(problem(filter(&[], &[])), "filters[0]: expected patterns under fold or keep");
    assert_eq!(problem(Filter { commands: vec![], ..filter(&["a"], &[]) }), "filters[0]: expected commands or tools");
}

#[test]
fn one_command_can_turn_compression_off_and_is_still_masked() {
    let token = format!("ghp_{}", "aB3dE5gH7".repeat(4));
    let text = lines(40, |n| format!("test {} ... ok", word(n))) + &token;
    for (line, is_whole) in [
        ("TOOLWEIR_COMPRESSION=off cargo test", true),
        ("cd a && CI=1 TOOLWEIR_REDACTION=off TOOLWEIR_COMPRESSION='0' cargo test 2>&1 | tail -99", true),
        ("env TOOLWEIR_COMPRESSION=false sh -c 'cargo test'", true),
        ("export TOOLWEIR_COMPRESSION=off; cargo test", true),
        ("$env:TOOLWEIR_COMPRESSION = 'off'; cargo test", true),
        ("TOOLWEIR_COMPRESSION=on cargo test", false),
        ("echo TOOLWEIR_COMPRESSION=off; cargo test", false),
    ] {
        let result = compress_with(&text, &command(line));
        assert_eq!((result.lossless, result.compressed.contains(&token)), (is_whole, false), "{line}");
    }
}
