//! Test runs and builds: no failure is ever hidden.

use toolweir::compress::{CompressOptions, Kind};

use crate::support::*;

fn cargo_passes(count: usize) -> String {
    lines(count, |n| format!("test ledger::tests::case_{n} ... ok"))
}

#[test]
fn a_summary_is_quoted_and_never_composed() {
    let summary = "=========== 1400 passed, 3 errors in 9.12s ===========";
    let text = lines(1400, |n| format!("tests/test_a.py::test_{n} PASSED [ 50%]")) + summary;
    let output = shrinks_keeping(&text, &[summary]);
    assert!(output.starts_with("[… lines 1-1400: 1400 tests passed]\n"));
    assert_eq!(output.lines().count(), 3);
}

#[test]
fn the_tail_stays_when_nothing_explains_the_exit_code() {
    let text = cargo_passes(100);
    let exit = |code| compress_with(&text, &CompressOptions { exit_code: Some(code), ..Default::default() }).compressed;
    assert_keeps(&exit(137), &["case_80 ", "case_99 "]);
    assert!(!exit(0).contains("case_80 "));
}

#[test]
fn only_plain_passes_go() {
    let odd = [
        "test a::reports_FAILED_state ... ok",
        "test a::slow has been running for over 60 seconds",
        "test a::remote ... ignored, needs a network",
        "test a::first ... test a::second ... FAILED",
        "test a::third ... FAILEDtest a::fourth ... ok",
        "test a::overflows ... ",
        "fatal runtime error: stack overflow",
    ];
    let text: String = odd.iter().map(|line| format!("{}{line}\n", cargo_passes(10))).collect();
    let output = shrinks_keeping(&(text + "test a::handles_error_and_failure ... ok\n" + &cargo_passes(10)), &odd);
    assert!(!output.contains("handles_error"));
}

#[test]
fn skips_and_todos_are_not_passes() {
    let odd =
        ["ok 31 - converts # SKIP no network", "ok 32 - rounds # todo later", "not ok 33 - adds", "Bail out! no db"];
    shrinks_keeping(
        &format!("1..40\n{}{}\n", lines(30, |n| format!("ok {n} - keeps order {n}")), odd.join("\n")),
        &odd,
    );
}

#[test]
fn what_a_failure_printed_stays_even_if_it_looks_like_passes() {
    let ticks = lines(8, |n| format!("    ✓ inner check number {n} of the nested run"));
    let jest_passes = lines(30, |n| format!("  ✓ keeps order {n} (1 ms)"));
    shrinks_keeping(
        &format!("{jest_passes}  ● runs the inner suite\n\n{ticks}\nTests: 1 failed, 30 passed\n"),
        &[&ticks],
    );
    let go_passes = lines(30, |n| format!("=== RUN   Test{n}\n--- PASS: Test{n} (0.00s)"));
    shrinks_keeping(&format!("{go_passes}=== RUN   TestInner\n{ticks}--- FAIL: TestInner (0.00s)\nFAIL\n"), &[&ticks]);
}

#[test]
fn a_test_that_started_and_never_ended_stays() {
    let passes = lines(30, |n| format!("=== RUN   Test{n}\n--- PASS: Test{n} (0.00s)"));
    shrinks_keeping(&format!("=== RUN   TestHangs\n{passes}signal: killed\n"), &["=== RUN   TestHangs"]);
}

#[test]
fn failures_that_differ_in_a_number_all_stay() {
    let errors = lines(60, |n| format!("ERROR tests/test_a.py::test_rate[{n}] - KeyError"));
    let passes = lines(60, |n| format!("tests/test_a.py::test_{n} PASSED [ 50%]"));
    shrinks_keeping(&format!("{passes}{errors}==== 60 passed, 60 errors in 1.00s ====\n"), &[&errors]);
}

#[test]
fn a_checklist_is_no_test_run() {
    let text = lines(30, |n| format!("✓ {} is configured", word(n)));
    assert_eq!(compress(&text).compressed, text);
}

#[test]
fn repeated_warnings_keep_every_location() {
    let text = lines(40, |n| {
        format!(
            "src/é{n}.c:{n}:5: warning: unused parameter ‘flags’ [-Wunused-parameter]\n    {n} | int f(int flags)\n      |       ~~~~^~~~~"
        )
    });
    let output = shrinks_keeping(&text, &[]);
    assert_eq!(output.matches("unused parameter").count(), 1);
    (0..40).for_each(|n| assert_keeps(&output, &[&format!("src/é{n}.c:{n}:5")]));
}

#[test]
fn errors_with_one_message_keep_their_own_excerpts() {
    let text = lines(30, |n| {
        format!(
            "error[E0308]: mismatched types\n --> src/a.rs:{n}:1\n  |\n{n} | total({n})\n  | ^^^^^ expected `T{n}`\n"
        )
    });
    assert_eq!(compress(&text).compressed, text);
}

#[test]
fn an_error_owns_the_excerpt_below_a_blank_line_or_a_wrapped_message() {
    for gap in ["", "[no-untyped-def]"] {
        let error = |n: usize| {
            let source = if n == 17 { "route(depot)" } else { "route(stop)" };
            format!(
                "src/routing/m{n}.ts:4:1 - error TS2554: Expected 2 arguments, but got 1.\n{gap}\n4 {source}\n  ~~~~~\n"
            )
        };
        let output = shrinks_keeping(&(lines(30, error) + "Found 30 errors.\n"), &[&error(17), "m29.ts:4:1"]);
        assert_eq!(output.matches("route(stop)").count(), 1, "{output}");
    }
}

#[test]
fn a_test_with_a_docstring_passes_with_its_name() {
    let test = |n: usize, verdict: &str| format!("test_{n} (routes.Plan.test_{n})\nPlans a route. ... {verdict}");
    let text = lines(30, |n| test(n, if n == 17 { "FAIL" } else { "ok" })) + "Ran 30 tests in 0.1s\n";
    assert_eq!(shrinks_keeping(&text, &[&test(17, "FAIL")]).matches("routes.Plan").count(), 1);
}

#[test]
fn what_is_left_of_a_bar_stays() {
    let bar = "Downloading model.bin:  43%|████▎     | 43/100 [00:04<00:05, 10.1it/s]";
    let steps = lines(20, |n| format!("Downloading part-{n}.bin"));
    shrinks_keeping(&format!("{steps}{bar}\n{steps}"), &[bar]);
}

#[test]
fn progress_that_went_wrong_stays() {
    let steps = lines(20, |n| format!("Downloading libgpg-error{n}.tar.gz (12 kB)"));
    let odd = ["Downloading zlib.tar.gz failed, will go on", "Downloading last-step.tar.gz\nerror: checksum mismatch"];
    let output = shrinks_keeping(&format!("{steps}{}\n{steps}{}\n", odd[0], odd[1]), &odd);
    assert_keeps(&output, &["19 progress lines"]);
}

#[test]
fn a_failed_step_keeps_its_command_and_its_own_frames() {
    let steps = lines(20, |n| format!("[{n}/40] Building C object src/part{n}.c.o"));
    let command =
        "/usr/bin/cc -DNDEBUG -Iinclude -Wall -Wextra -O2 -fPIC -MD -MF src/ring.d -o src/ring.o -c src/ring.c";
    let inner = " ---> System.IO.IOException: the generator could not open its template, which another process holds";
    let frames = lines(6, |n| format!("    at step{n} (/home/dev/shop/src/runtime/node:{n}:1)"));
    shrinks_keeping(
        &format!("{steps}FAILED: src/ring.o\n{command}\n{inner}\n{frames}stopped\n"),
        &[command, inner, &frames],
    );
}

#[test]
fn each_stretch_of_mixed_output_gets_its_own_treatment() {
    let build = lines(20, |n| format!("   Compiling crate{n} v1.0.{n}"));
    let json = format!("{{\n{}  \"last\": true\n}}\n", lines(30, |n| format!("  \"key{n}\": {n},")));
    let diff = format!("@@ -1,8 +1,8 @@\n{}", lines(8, |n| format!(" test quoted::case_{n} ... ok")));
    let result = compress(&format!("{build}{}settings:\n{json}{diff}done\n", cargo_passes(20)));
    assert_eq!(result.detected, Kind::Mixed);
    assert_keeps(&result.compressed, &["20 tests passed", "20 progress lines", "\"key28\":28,\"key29\":29", &diff]);
}

#[test]
fn markers_number_the_lines_of_the_original_and_not_of_the_screen() {
    let redrawn = "working\n\x1b[1A\x1b[2K".repeat(5);
    let output = compress(&format!("{redrawn}running 40 tests\n{}done\n", cargo_passes(40))).compressed;
    assert_keeps(&output, &["running 40 tests\n[… lines 7-46: 40 tests passed]\ndone"]);
}

#[test]
fn a_recursion_through_several_functions_is_shown_once() {
    let turn = "\tat Tax.net(Tax.java:9)\n\tat Tax.gross(Tax.java:4)\n";
    let text = format!("java.lang.StackOverflowError\n{}\tat Shop.main(Shop.java:2)\n", turn.repeat(300));
    shrinks_keeping(&text, &[&format!("{turn}[… lines 4-599: repeats of lines above]\n{turn}\tat Shop.main")]);
}

#[test]
fn places_in_a_build_or_a_failed_run_are_not_split_as_matches_are() {
    let chain = lines(12, |n| format!("/home/dev/include/algo.h:{n}:14:   required from {}", word(n)));
    assert_keeps(&compress(&format!("{chain}v.cpp:3:9: error: no match for call\n")).compressed, &[&chain]);
    let findings = lines(30, |n| format!("src/shop/prices.py:{n}: unused function {}", word(n)));
    assert_eq!(
        compress_with(&findings, &CompressOptions { exit_code: Some(3), ..command("vulture") }).compressed,
        findings
    );
}
