use toolweir::redact::Redactor;

use crate::{key_body, leaks, marker, masked, random, streamed, token};

#[test]
fn lines_come_out_as_they_are_completed() {
    let mut stream = Redactor::default().stream();
    assert_eq!(stream.push("data:\nlistening\npart"), "data:\nlistening\n");
    assert_eq!(stream.push(&format!("\n{}\n", marker("BEGIN"))), format!("part\n{}\n", marker("BEGIN")));
    assert_eq!(stream.push(&key_body(1)), "[REDACTED:private-key]\n");
    assert_eq!(stream.findings()[0].line, 5);
}

#[test]
fn long_blocks_are_masked_to_their_ends() {
    let indented = key_body(400).lines().map(|line| format!("  {line}\n")).collect::<String>();
    let entries = (0..400).map(|line| format!("  k{line}: {}\n", random(24, line))).collect::<String>();
    for text in [
        format!("{}\n{}after\n", marker("BEGIN"), key_body(400)),
        format!("{}{}\nafter\n", key_body(100), marker("END")),
        format!("secret: |\n{indented}after: 1\n"),
        format!("apiVersion: v1\nkind: Secret\ndata:\n{entries}after: 1\n"),
        format!("apiVersion: v1\ndata:\n{entries}kind: Secret\n"),
        format!("user,password\n{}", entries.replace(": ", ",").replace(' ', "")),
    ] {
        let whole = masked(&text);
        assert!(whole.matches("[REDACTED").count() >= 100, "{}", &whole[..80]);
        assert!(streamed(&Redactor::default(), &text, 301) == whole, "{}", &whole[..80]);
    }
}

#[test]
fn an_endless_line_flows_and_hides_nothing() {
    let text = format!("a word {} ", token(1)).repeat(6000);
    let mut stream = Redactor::default().stream();
    assert!(stream.push(&text).len() > text.len() / 3);
    assert_eq!(streamed(&Redactor::default(), &text, 7001), masked(&text));
}

#[test]
fn an_endless_secret_is_one_mask() {
    let secret = random(300_000, 2);
    let out = streamed(&Redactor::default(), &format!("password={secret} end\n"), 5000);
    assert!(!leaks(&out, &secret[299_000..]));
    assert_eq!(out, "password=[REDACTED:password] end\n");
}
