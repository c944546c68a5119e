//! Files, fetches and everything else that comes back byte for byte.

use toolweir::compress::{CompressOptions, Kind};

use crate::support::*;

fn log() -> String {
    lines(80, |n| format!("{} INFO served order {n}", time(n)))
}

#[test]
fn code_that_is_full_of_log_words_is_no_log() {
    let log = log();
    let cases = [
        (Kind::Code, lines(80, |n| format!("    logger.error(\"INFO step {n} failed\")"))),
        (Kind::Code, lines(80, |n| format!("ERROR(\"code {n}\", INFO);"))),
        (Kind::Code, format!("import re\n\nSAMPLE = \"\"\"\n{log}\"\"\"\n")),
        (Kind::Code, format!("#!/bin/sh\ncat <<END\n{log}END\n")),
        (Kind::Code, format!("const ROWS: [u8; 80] = [\n{}];\n", "    0, 0, 0, 0,\n".repeat(80))),
        (Kind::Code, lines(80, |n| format!("INSERT INTO events VALUES ({n}, '{}', 'INFO');", time(n)))),
        (Kind::Config, lines(80, |n| format!("log4j.logger.com.example.m{n}=INFO"))),
        (Kind::Config, format!("steps:\n{}", lines(80, |n| format!("  - name: step{n}\n    level:   ERROR")))),
        (Kind::Markdown, format!("# What happened\n\nThe log:\n\n```\n{log}```\n")),
        (Kind::Diff, format!("--- a/a.log\n+++ b/a.log\n@@ -1,80 +1,80 @@\n{}", log.replace("2026", " 2026"))),
        (Kind::Base64, "QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVowMTIzNDU2Nzg5QUJDREVGR0hJSktMTU5PUFFSU1RV\n".repeat(20)),
    ];
    for (kind, text) in cases {
        for text in [text.replace('\n', "\r\n"), text] {
            let result = compress(&text);
            assert_eq!((result.detected, &result.compressed), (kind, &text));
        }
    }
}

#[test]
fn a_file_read_is_byte_identical() {
    let tool = |name: &str| CompressOptions { tool_name: Some(name.into()), ..Default::default() };
    let typed = CompressOptions { content_type: Some("text/x-python; charset=utf-8".into()), ..Default::default() };
    let commands =
        ["cat package.json", "cd api && head -n 900 data.txt", "sed -n '1,900p' a.snap", "git show HEAD:a.json"];
    for text in [sample("json/npm-ls.json"), sample("table/pip-list.txt"), sample("terminal/jest-pty.txt"), log()] {
        for options in
            commands.map(command).into_iter().chain([tool("Read"), tool("mcp__fs__read_file"), typed.clone()])
        {
            assert_eq!(compress_with(&text, &options).compressed, text, "{options:?}");
        }
    }
    assert!(!compress_with(&log(), &command("tail -n 80 logs/app.log")).lossless);
}

#[test]
fn a_file_printed_beside_a_test_run_stays_as_it_is() {
    let file = sample("json/npm-ls.json");
    let result = compress_with(&(file.clone() + &sample("test/mocha.txt")), &command("cat package.json && npm test"));
    assert_keeps(&result.compressed, &[&file, "32 tests passed"]);
}

#[test]
fn a_fetch_is_never_compressed_again() {
    let tools = ["toolweir_get", "whittle_get", "mcp__plugin_weir__toolweir_get"];
    let tools = tools.map(|name| CompressOptions { tool_name: Some(name.into()), ..Default::default() });
    let commands = ["toolweir get 42", "npx toolweir get 42 | tail -n 500", "/usr/local/bin/toolweir get 42 --grep x"];
    for options in tools.into_iter().chain(commands.map(command)) {
        let result = compress_with(&log(), &CompressOptions { max_tokens: Some(100), ..options });
        assert_eq!((result.compressed, result.gate.signal.as_str()), (log(), "fetch"));
    }
}

#[test]
fn only_running_text_may_go_to_a_prose_service() {
    let prose = "The worker takes jobs from the queue and writes one row for each movement of stock. It is safe to restart.\n\n";
    let prose = lines(6, |n| format!("{} says this. {prose}", word(n)));
    let klass = |text: &str, options: &CompressOptions| compress_with(text, options).gate.klass;
    let class = |class: &str| CompressOptions { content_class: Some(class.into()), ..Default::default() };
    assert_eq!(klass(&prose, &CompressOptions::default()), "prose");
    assert_eq!(compress(&prose).compressed, prose);
    for options in
        [command("cat notes.txt"), command("cat notes.txt; ls"), command("toolweir get 1"), class("code_structured")]
    {
        assert_eq!(klass(&prose, &options), "code_structured", "{options:?}");
    }
    assert_eq!(klass(&lines(90, word), &class("prose")), "prose");
    for entry in crate::corpus::samples() {
        assert_eq!(klass(&sample(&entry.file), &CompressOptions::default()), "code_structured", "{}", entry.file);
    }
}
