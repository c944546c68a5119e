//! Any kind is cut to fit, errors and summaries last.

use toolweir::compress::{CompressOptions, expand};
use toolweir::text::estimate_tokens;

use crate::support::*;

fn tokens(max: usize) -> CompressOptions {
    CompressOptions { max_tokens: Some(max), ..Default::default() }
}

fn chars(max: usize) -> CompressOptions {
    CompressOptions { max_chars: Some(max), ..Default::default() }
}

#[test]
fn every_sample_fits_every_budget() {
    for entry in crate::corpus::samples() {
        let text = sample(&entry.file);
        for max in [60, 300] {
            let by_tokens = compress_with(&text, &tokens(max));
            assert!(
                estimate_tokens(&by_tokens.compressed) <= max,
                "{} in {max}:\n{}",
                entry.file,
                by_tokens.compressed
            );
            assert_covers(&text, &by_tokens);
            let by_chars = compress_with(&text, &chars(max * 4));
            assert!(by_chars.compressed.encode_utf16().count() <= max * 4, "{} in {max}", entry.file);
            assert_covers(&text, &by_chars);
        }
    }
}

#[test]
fn errors_and_summaries_go_last() {
    for (file, max, needed) in [
        ("test/cargo-test-fail.txt", 1500, &["49 passed; 3 failed", "src/money.rs:59:9", "src/journal.rs:16:45"][..]),
        ("test/pytest-verbose-fail.txt", 1700, &["2 failed, 66 passed", "KeyError: 'WASHER-M6'"]),
        ("build/make-gcc.txt", 1000, &["src/stats.c:7:30", "src/stats.c:9:26", "Error 1"]),
        (
            "build/cargo-clippy.txt",
            900,
            &["unused import: `std::io::Read`\n --> src/account.rs:2:5", "15 previous errors"],
        ),
        ("build/eslint-stylish.txt", 2000, &["src/routes/refunds.js\n", "21:58", "53 problems"]),
        ("log/nginx-access.txt", 1100, &["\" 502", "\" 503"]),
        (
            "log/python-worker.txt",
            1400,
            &["job 5066 failed", "wanted 5000", "could not persist job 5131", "processed=180"],
        ),
    ] {
        assert_keeps(&compress_with(&sample(file), &chars(max)).compressed, needed);
    }
}

#[test]
fn a_cut_uses_its_room_and_says_how_many_errors_it_took() {
    let text = lines(3000, |n| format!("{} failed to match {}", word(n), word(n + 7)));
    let output = compress_with(&text, &chars(10_000)).compressed;
    assert!((8500..=10_000).contains(&output.len()), "{}", output.len());
    assert_keeps(&output, &[&word(0), &word(2999), " with errors]"]);
}

#[test]
fn an_endless_line_keeps_its_ends_and_its_error() {
    let text = format!("start {0} fatal: disk is full {0} end", "é😀 ".repeat(20_000));
    let output = compress_with(&text, &chars(2000)).compressed;
    assert!((1500..=2000).contains(&output.encode_utf16().count()), "{output}");
    assert_keeps(&output, &["start é", "fatal: disk is full", " end\n", "[… line 1: "]);
}

#[test]
fn a_file_is_cut_in_one_place() {
    let text = lines(2000, |n| format!("raise Error({n})"));
    let result = compress_with(&text, &CompressOptions { max_chars: Some(3000), ..command("cat a.py") });
    assert_eq!(result.compressed.lines().filter_map(marked_range).count(), 1);
    assert_covers(&text, &result);
}

#[test]
fn json_stays_json() {
    let output = compress_with(&sample("json/pino-requests.json"), &tokens(900)).compressed;
    assert!(expand(output.rsplit_once('\n').unwrap().0).unwrap().contains("reading 'price'"));
}

#[test]
fn matches_are_cut_and_still_regrouped() {
    let text =
        lines(2000, |n| format!("src/routes/orders.js:{n}:  {}()", if n == 900 { "panic".into() } else { word(n) }));
    let output = compress_with(&text, &chars(3000)).compressed;
    assert_keeps(&output, &["panic()", "cut to fit"]);
    assert!(output.matches("orders.js").count() < 10 && output.len() > 2400, "{output}");
}

#[test]
fn lines_with_the_intents_words_go_last() {
    let wanted =
        |options| CompressOptions { intent: Some(format!("where is {}?", word(700).to_uppercase())), ..options };
    let names = lines(2000, |n| format!("name {}", word(n)));
    assert!(!compress_with(&names, &tokens(200)).compressed.contains(&word(700)));
    assert_keeps(&compress_with(&names, &wanted(tokens(200))).compressed, &[&word(700)]);
    let log = lines(2000, |n| format!("{} INFO opened file={}", time(n), word(n)));
    assert_keeps(
        &compress_with(&log, &wanted(CompressOptions::default())).compressed,
        &[&word(700), "similar log lines"],
    );
}

#[test]
fn millions_of_short_lines_are_still_numbered_exactly() {
    let text = format!("{0}error: lost\n{0}", "a\n\n".repeat(150_000));
    let result = compress_with(&text, &chars(1000));
    assert_keeps(&result.compressed, &["error: lost"]);
    assert_covers(&text, &result);
}
