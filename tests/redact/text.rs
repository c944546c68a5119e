use std::borrow::Cow;

use toolweir::redact::{Finding, LOOKAHEAD, Redactor, masks_in};

use crate::{key_body, leaks, marker, masked, random, streamed, token};

#[test]
fn only_the_secret_goes_and_findings_give_its_line() {
    let text = format!("one\r\nurl=postgres://app:{}@db/orders\n\nGH_TOKEN={}\n", random(12, 1), token(2));
    let done = Redactor::default().text(text.as_str());
    assert_eq!(
        &*done.text,
        "one\r\nurl=postgres://app:[REDACTED:password]@db/orders\n\nGH_TOKEN=[REDACTED:github-token]\n"
    );
    let finding = |rule: &str, line| Finding { rule: rule.into(), line, tag: None };
    assert_eq!(done.findings, [finding("password", 2), finding("github-token", 4)]);
    let secrets: Vec<_> = Redactor::default().secrets_in(&text).into_iter().map(|range| &text[range]).collect();
    assert_eq!(secrets, [random(12, 1), token(2)]);
    assert_eq!(masks_in(&done.text).len(), 2);
}

#[test]
fn clean_text_is_not_copied() {
    let text = "MAX_TOKENS=4096 risk-adjusted password = os.environ[\"PASSWORD\"]";
    assert!(matches!(Redactor::default().text(text).text.into_inner(), Cow::Borrowed(_)));
}

#[test]
fn no_sample_of_the_corpus_is_masked() {
    let kinds = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/corpus")).unwrap();
    let files: Vec<_> = kinds.filter_map(|kind| std::fs::read_dir(kind.unwrap().path()).ok()).flatten().collect();
    assert!(files.len() > 20);
    for path in files.into_iter().map(|file| file.unwrap().path()).filter(|path| path.is_file()) {
        let bytes = std::fs::read(&path).unwrap();
        assert_eq!(Redactor::default().text(String::from_utf8_lossy(&bytes)).findings, [], "{}", path.display());
    }
}

#[test]
fn a_key_is_one_finding_and_keeps_its_lines() {
    let done = Redactor::default().text(format!("{}\n{}{}\nafter\n", marker("BEGIN"), key_body(3), marker("END")));
    assert_eq!(
        *done.text,
        format!("{}\n{}{}\nafter\n", marker("BEGIN"), "[REDACTED:private-key]\n".repeat(3), marker("END"))
    );
    assert_eq!(done.findings.len(), 1);
}

#[test]
fn what_a_screen_or_a_parser_would_undo_hides_nothing() {
    let (token, body) = (token(3), random(36, 3));
    let (head, tail) = token.split_at(14);
    for text in [
        format!("{head}\x1b[1m{tail}"),
        format!("PASS\x1b[31mWORD\x1b[0m={body}"),
        format!("PASS\x07WORD={body}"),
        format!("\x1b[1mPASSWORD\x1b[m\x0f: {body}"),
        format!("{token}\r{}", " ".repeat(40)),
        format!("{token}\x1b[2K\rdone"),
        format!("{head}!\x08{tail}"),
        format!("{head}!!\x1b[2D{tail}"),
        format!("xxx_{body}\rghp"),
        format!("xxx_{body}\n\x1b[1Aghp"),
        format!("\x1b]0;{token}\x07ready"),
        format!("\x1b[{token}"),
        format!("{{\"a\":\"\\u0067{}\"}}", &token[1..]),
        format!("{{\"a\":\"https:\\/\\/ana:{body}@example.com\"}}"),
        format!("{{\"\\u0070assword\":\"{body}\"}}"),
        format!("{{\"a\":\"{head}\\u001b[1m{tail}\"}}"),
        format!("[REDACTED:{token}]"),
    ] {
        assert!(!leaks(&masked(&text), &body), "{text:?} gave {:?}", masked(&text));
    }
}

#[test]
fn nuls_between_letters_or_entries_hide_nothing() {
    let secret = random(12, 7);
    let plain = format!("DB_PASSWORD={secret}\r\nPORT=80\r\nuser,password\r\nana,{}\r\n", random(12, 8));
    let little: String = plain.chars().flat_map(|letter| [letter, '\0']).collect();
    for text in [format!("\u{fffd}\u{fffd}{little}"), format!("\0{little}")] {
        let done = masked(&text).replace(['\0', '\u{fffd}'], "");
        assert_eq!(done, masked(&plain));
        assert_eq!(streamed(&Redactor::default(), &text, 7), masked(&text));
    }
    assert_eq!(
        masked(&format!("A=1\0DB_PASSWORD={secret}\0PORT=80\0")),
        "A=1\0DB_PASSWORD=[REDACTED:password]\0PORT=80\0"
    );
}

#[test]
fn a_masked_value_is_masked_wherever_else_it_stands() {
    let secret = random(14, 9);
    let done = masked(&format!("test -n {secret}\nDB_PASSWORD={secret}\nlogin as ana/{secret}\n"));
    assert_eq!(done.matches("[REDACTED:password]").count(), 3);
    let later = format!("DB_PASSWORD={secret}\n{}sent {secret}\n", "working\n".repeat(900));
    assert!(!leaks(&streamed(&Redactor::default(), &later, 50), &secret));
    // A word has other uses.
    assert!(masked("DB_PASSWORD=postgres\nimage: postgres").ends_with("image: postgres"));
}

#[test]
fn the_command_says_what_its_bare_output_is() {
    let (redactor, secret) = (Redactor::default(), random(32, 10));
    for command in
        ["cat config/master.key", "echo $API_TOKEN", "kubectl get secret db -o jsonpath='{.data.pw}' | base64 -d"]
    {
        assert!(!leaks(&redactor.output(command, secret.as_str()).text, &secret), "{command}");
    }
    for command in ["cat build-id.txt", "git rev-parse fix/api-token", "cat master.key | sha256sum", "cat token.py"] {
        assert_eq!(*redactor.output(command, secret.as_str()).text, secret, "{command}");
    }
}

#[test]
fn a_mask_leaves_quotes_and_brackets_in_pairs() {
    let secret = random(24, 11);
    for form in [
        "'secret' => env('STRIPE_SECRET', '§'),",
        "SECRET_KEY=config(\"SECRET_KEY\", default=\"§\")",
        "auth = OAuth1('key', client_secret='§')",
        "export PASSWORD='§'\\''§'",
        "connect(password=§)",
        "password: ${DB_PASSWORD:-§}",
        "Token string `env:\"TOKEN\" password:\"§\"`",
    ] {
        let mut done = masked(&form.replace('§', &secret));
        masks_in(&done).into_iter().rev().for_each(|mask| done.replace_range(mask, "§"));
        assert_eq!(done, form.replace("§'\\''§", "§"));
    }
}

#[test]
fn a_number_under_a_credential_key_leaves_json_valid() {
    assert_eq!(masked(r#"{"password": 48151623, "n": 1}"#), r#"{"password": "[REDACTED:password]", "n": 1}"#);
    assert_eq!(masked(r#"{"a":"{\"otp\":481516}"}"#), r#"{"a":"{\"otp\":\"[REDACTED:otp]\"}"}"#);
}

#[test]
fn a_cut_shows_no_part_of_a_secret() {
    let (redactor, body) = (Redactor::default(), random(36, 4));
    let text = format!("é said {} and {}", token(4), "more ".repeat(2000));
    for limit in 0..80 {
        let cut = redactor.bounded(&text, limit);
        assert!(cut.len() <= limit && !cut.contains(&body[..2]), "{cut}");
        assert_eq!(cut, redactor.bounded(&text[..limit + LOOKAHEAD], limit));
    }
    assert_eq!(redactor.bounded(&token(4), 30), "[REDACTED:github-token]");
}

#[test]
fn a_long_secret_does_not_pull_unread_text_under_the_limit() {
    let text = format!("password={} {}", random(LOOKAHEAD + 72, 5), token(5));
    assert_eq!(Redactor::default().bounded(&text, 100), "password=[REDACTED:password]…");
}

#[test]
fn a_disabled_redactor_changes_nothing() {
    let (redactor, text) = (Redactor::disabled(), format!("{{\"password\":\"{}\"}}", token(6)));
    assert_eq!(*redactor.text(text.as_str()).text, text);
    assert_eq!(*redactor.json(&text).text, text);
    assert_eq!(redactor.stream().push(&text), text);
}

#[test]
fn every_piece_of_a_key_line_goes_in_one_pass() {
    let pieces: Vec<_> = (0..8).map(|seed| random(40, seed)).collect();
    let line = pieces.join("\0");
    for text in [format!("{}\n{line}\n", marker("BEGIN")), format!("{line}\n{}\n", marker("END"))] {
        let once = masked(&text);
        assert!(pieces.iter().all(|piece| !leaks(&once, piece)), "{once}");
        assert_eq!(masked(&once), once);
    }
}
