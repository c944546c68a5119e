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

fn failing(max: usize) -> CompressOptions {
    CompressOptions { exit_code: Some(1), ..chars(max) }
}

/// Lines that have nothing in common, so that only a budget can take them.
fn chatter(from: usize, count: usize) -> String {
    lines(count, |n| (0..6).map(|at| word((from + n) * 7 + at * 1301) + ", ").collect())
}

#[test]
fn a_word_in_a_flag_a_path_or_a_description_is_no_error() {
    let noise = lines(900, |n| match n % 3 {
        0 => format!("cl.exe /errorReport:queue -Werror={0} --fail-fast {0}.c", word(n)),
        1 => format!("copied src/errors/{0}/failure.rs to out/{0}", word(n)),
        _ => format!("{}: reports each {} error to a tracker", word(n), word(n + 9)),
    });
    let report = "Traceback (most recent call last):\n  File \"text.py\", line 61, in check\nStaleCache: 4 is not 5\n";
    let ending = "entries out of order: toll before berth\n    at order.exs:40\n";
    let text = format!("{noise}{report}{noise}{ending}");
    let result = compress_with(&text, &failing(4000));
    assert_keeps(&result.compressed, &[report, ending]);
    assert_covers(&text, &result);
}

#[test]
fn the_step_that_failed_outranks_the_cleanup_after_it() {
    let cause = "man/toll.1 is older than its source\nRun 'make docs' and commit it\n";
    for verdict in ["The command \"./check\" exited with 3.", "##[error]Process completed with exit code 3."] {
        let text = format!("{}{cause}{verdict}\n$ ./upload-logs\n{}", chatter(0, 400), chatter(400, 400));
        assert_keeps(&compress_with(&text, &failing(4000)).compressed, &[cause, verdict]);
    }
}

#[test]
fn a_report_stays_as_a_block_with_its_title() {
    let report =
        format!("  1) test rounds halves up (Shop.MoneyTest)\n{}", lines(8, |n| format!("     {} is {n}", word(n))));
    let text = format!("{}{report}{}40 tests, 1 failure\n", chatter(0, 400), chatter(400, 400));
    assert_keeps(&compress_with(&text, &failing(3000)).compressed, &[&report, "40 tests, 1 failure"]);
}

#[test]
fn an_error_is_never_shown_under_another_tests_title() {
    let report = |n: usize| {
        let (name, source) = (word(n), lines(30, |at| format!("    {} = {at}", word(n * 31 + at))));
        format!("_______ test_{name} _______\n{source}_ _ _ _ _ _ _ _\nE   KeyError: '{name}'\n")
    };
    let text = format!("=== FAILURES ===\n{}=== 60 failed in 1.20s ===\n", (0..60).map(report).collect::<String>());
    for max in [700, 2000, 9900] {
        let output = compress_with(&text, &failing(max)).compressed;
        let (mut title, mut errors) = ("", 0);
        for line in output.lines() {
            title = line.strip_prefix("_______ test_").map_or(title, |rest| rest.trim_end_matches([' ', '_']));
            if let Some(key) = line.strip_prefix("E   KeyError: ") {
                assert_eq!(key.trim_matches('\''), title, "{output}");
                errors += 1;
            }
        }
        assert!(errors > 0, "{output}");
    }
}

#[test]
fn a_rare_record_outranks_the_hundredth_of_a_kind() {
    let text = lines(900, |n| match n {
        450 => format!("{} sshd: Accepted key for mira", time(n)),
        _ => format!("{} sshd: Failed password for user {} on port {n}", time(n), word(n)),
    });
    assert_keeps(&compress_with(&text, &chars(8000)).compressed, &["Accepted key for mira"]);
}

#[test]
fn a_line_just_over_the_budget_keeps_its_ends_and_most_of_the_room() {
    let line = format!("Error: 422 {}and so on", lines(700, |n| format!("{} is bad;", word(n))).replace('\n', " "));
    for text in [format!("{line}\n"), format!("$ ./send\n{line}\nstopped\n")] {
        let output = compress_with(&text, &failing(9900)).compressed;
        assert_keeps(&output, &["Error: 422 ", "and so on\n", " characters cut]"]);
        assert!((9000..=9900).contains(&output.len()), "{}", output.len());
    }
}

#[test]
fn a_command_or_a_status_inside_a_report_does_not_part_it_from_its_title() {
    let report = |n: usize| {
        let (name, said) = (word(n), lines(20, |at| format!("    {}, {}", word(n * 31 + at), word(at))));
        format!("  ● depot › {name}\n\n{said}    $ ./{name}\n    {name} exited with code 3\n    TypeError: {name}\n\n")
    };
    let text = (0..40).map(report).collect::<String>() + "Tests: 40 failed, 40 total\n";
    let output = compress_with(&text, &failing(2500)).compressed;
    let (mut title, mut outcomes) = ("", 0);
    for line in output.lines() {
        title = line.strip_prefix("  ● depot › ").unwrap_or(title);
        if line.contains("exited with") || line.contains("TypeError") {
            assert!(!title.is_empty() && line.contains(title), "{output}");
            outcomes += 1;
        }
    }
    assert!(outcomes > 4, "{output}");
}

#[test]
fn a_saved_run_keeps_its_failure_whatever_its_file_is_called() {
    let text = format!("{}error: the toll is unpaid\n{}2 failed, 40 passed\n", chatter(0, 400), chatter(400, 400));
    let result = compress_with(&text, &CompressOptions { max_chars: Some(3000), ..command("cat run.txt") });
    assert_keeps(&result.compressed, &["error: the toll is unpaid", "2 failed"]);
}

#[test]
fn a_diff_that_is_cut_names_its_files() {
    let file = |n: usize| {
        format!(
            "diff --git a/{0}.rs b/{0}.rs\n@@ -0,0 +1,90 @@\n{1}",
            word(n),
            lines(90, |at| format!("+let {} = {n};", word(at)))
        )
    };
    let text: String = (0..8).map(file).collect();
    let result = compress_with(&text, &chars(2200));
    assert_eq!(result.compressed.matches("diff --git").count(), 8, "{}", result.compressed);
    assert_covers(&text, &result);
}
