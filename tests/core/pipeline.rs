use toolweir::compress::{Action, SkipReason};
use toolweir::{CompressOptions, Config, Exempt, Limits, Weir};

use crate::support::{TestHost, leaks, log, token};

fn with(config: Config) -> Weir {
    Weir::new(config).unwrap()
}

fn plain(text: &str) -> toolweir::CompressResult {
    TestHost::default().compress(&Weir::default(), text, &CompressOptions::default())
}

#[test]
fn a_log_comes_out_masked_and_smaller_and_its_original_comes_back() {
    let text = format!("{}2026-01-05T10:59:00Z ERROR rejected {}\n{}", log(200), token(), log(200));
    let mut host = TestHost::default();
    let result = host.compress(&Weir::default(), &text, &CompressOptions::default());
    assert!(!result.lossless && result.reduction > 0.8, "{result:?}");
    assert!(result.compressed.contains("ERROR rejected [REDACTED:") && !leaks(&result.compressed));
    assert!(result.compressed.lines().last().unwrap().contains(&format!("toolweir_get id={}", result.alias.unwrap())));
    assert_eq!(result.redactions.iter().map(|finding| finding.line).collect::<Vec<_>>(), [201]);
    assert_eq!(host.original_of(&result.compressed), *Weir::default().redactor().text(&text).text);
}

#[test]
fn short_text_is_still_masked() {
    let result = plain(&token());
    assert_eq!((result.action, result.skip_reason), (Action::Compressed, Some(SkipReason::TooShort)));
    assert!(!leaks(&result.compressed));
    assert_eq!((plain("").action, plain("ok").action), (Action::Skipped, Action::Skipped));
}

#[test]
fn a_store_that_fails_means_lossless_steps_only() {
    let text = log(300);
    let mut host = TestHost { store_fails: true, ..TestHost::default() };
    let options = CompressOptions { max_tokens: Some(200), ..CompressOptions::default() };
    let result = host.compress(&Weir::default(), &text.replace("INFO", "\x1b[32mINFO\x1b[0m"), &options);
    assert_eq!((result.lossless, result.alias), (true, None));
    assert_eq!(result.compressed, text);
}

#[test]
fn the_fetch_hint_is_the_hosts_to_word() {
    for (hint, start, end) in [("call fetch({alias})", "call fetch(", ")]"), ("use my_get", "alias ", ", use my_get]")]
    {
        let weir = with(Config { fetch_hint: Some(hint.into()), ..Config::default() });
        let result = TestHost::default().compress(&weir, &log(300), &CompressOptions::default());
        assert!(
            result.compressed.ends_with(&format!("{start}{}{end}", result.alias.unwrap())),
            "{}",
            result.compressed
        );
    }
}

#[test]
fn masking_and_compression_switch_off_separately() {
    let text = format!("{}2026-01-05T10:59:00Z ERROR {}\n", log(300), token());
    let run = |config| TestHost::default().compress(&with(config), &text, &CompressOptions::default()).compressed;
    let only_masked = run(Config { compression: false, ..Config::default() });
    assert!(only_masked.starts_with(&log(300)) && !leaks(&only_masked));
    let only_shrunk = run(Config { redaction: false, ..Config::default() });
    assert!(only_shrunk.len() < text.len() / 4 && only_shrunk.contains(&token()));
}

#[test]
fn exempt_calls_are_not_made_smaller() {
    let list = |items: &[&str]| items.iter().map(ToString::to_string).collect();
    let exempt = Exempt {
        tools: list(&["mcp__billing__*"]),
        commands: list(&["kubectl logs"]),
        paths: list(&["fixtures/**/*.log", "audit/"]),
    };
    let weir = with(Config { exempt, ..Config::default() });
    for (tool, command, path, is_exempt) in [
        ("mcp__billing__list", "", "", true),
        ("mcp__shop__list", "", "", false),
        ("Bash", "cd app && kubectl logs api | tail -n 300", "", true),
        ("Bash", "kubectl logsearch api", "", false),
        ("Bash", "tail -n 300 './fixtures/a/b.log'", "", true),
        ("Bash", "tail -n 300 myfixtures/b.log", "", false),
        ("Fetch", "", "C:\\app\\audit\\today.log", true),
        ("Fetch", "", "/app/auditor.log", false),
    ] {
        let (tool_name, command, path) = (Some(tool.into()), Some(command.into()), Some(path.into()));
        let options = CompressOptions { tool_name, command, path, ..CompressOptions::default() };
        let result = TestHost::default().compress(&weir, &log(300), &options);
        assert_eq!(result.action == Action::Skipped, is_exempt, "{options:?}");
    }
}

#[test]
fn text_past_a_ceiling_is_masked_and_past_the_limit_is_refused() {
    let limits = Limits { max_chars: Some(1000), max_input_bytes: 20_000, ..Limits::default() };
    let weir = with(Config { limits, ..Config::default() });
    let result = TestHost::default().compress(&weir, &(log(100) + &token()), &CompressOptions::default());
    assert_eq!(result.skip_reason, Some(SkipReason::TooLarge));
    assert!(result.compressed.starts_with(&log(100)) && !leaks(&result.compressed));
    let refused = weir.compress(log(1000), &CompressOptions::default()).run(&mut TestHost::default());
    assert_eq!(refused.unwrap_err().code(), "too_large");
}

#[test]
fn prose_goes_redacted_to_the_service_and_its_reply_is_lossy() {
    let prose = "The committee met on Tuesday and agreed that the river crossing should wait until spring. ".repeat(12);
    let text = format!("{prose}They sent {} to the office.", token());
    let weir = with(Config { prose: true, ..Config::default() });
    let options = CompressOptions { rate: Some(7.0), ..CompressOptions::default() };

    let mut host = TestHost { prose_reply: Some(format!("crossing waits {}", token())), ..TestHost::default() };
    let result = host.compress(&weir, &text, &options);
    assert!(!leaks(&host.prose_sent[0].0) && host.prose_sent[0].1 == 1.0);
    assert!(!result.lossless && result.compressed.contains("crossing waits") && !leaks(&result.compressed));
    assert!(host.original_of(&result.compressed).starts_with(&prose));

    for (reply, reason) in [
        (None, SkipReason::ProseBudget),
        (Some(" ".into()), SkipReason::EmptyOutput),
        (Some(prose.repeat(2)), SkipReason::GuardrailExpansion),
    ] {
        let result = TestHost { prose_reply: reply, ..TestHost::default() }.compress(&weir, &prose, &options);
        assert_eq!((result.skip_reason, &result.compressed), (Some(reason), &prose));
    }
}

#[test]
fn a_cut_that_saves_no_tokens_is_refused_by_name() {
    let padded = format!("total{}due\n", " ".repeat(90)).repeat(5);
    for tool_name in [None, Some("Read".into())] {
        let options = CompressOptions { tool_name, max_chars: Some(400), ..CompressOptions::default() };
        let result = TestHost::default().compress(&Weir::default(), &padded, &options);
        assert_eq!((result.skip_reason, &result.compressed), (Some(SkipReason::GuardrailExpansion), &padded));
    }
}

#[test]
fn padded_text_is_cut_until_it_saves_tokens_too() {
    let padded: String = (0..12).map(|row| format!("item {row}{}due\n", " ".repeat(60))).collect();
    for max_chars in (200..padded.len()).step_by(25) {
        let options = CompressOptions {
            tool_name: Some("Read".into()),
            max_chars: Some(max_chars),
            ..CompressOptions::default()
        };
        let result = TestHost::default().compress(&Weir::default(), &padded, &options);
        assert!(result.compressed.chars().count() <= max_chars, "{max_chars}: {}", result.compressed);
        assert!(result.compressed_tokens < result.original_tokens && result.alias.is_some());
    }
}
