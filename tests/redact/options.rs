use serde_json::{Value, json};
use toolweir::redact::{Redactor, secrets_from_env};

use crate::{random, streamed, token};

fn redactor(options: Value) -> Result<Redactor, toolweir::Error> {
    Redactor::new(&serde_json::from_value(options).unwrap())
}

#[test]
fn a_known_value_is_masked_in_each_encoding() {
    let redactor = redactor(json!({"secrets": ["plum tree/été\"?"]})).unwrap();
    for (text, expected) in [
        ("<plum tree/été\"?>", "<[REDACTED:known]>"),
        ("<plum%20tree%2f%C3%A9t%C3%A9%22%3F>", "<[REDACTED:known]>"),
        ("<plum+tree%2F%C3%A9t%C3%A9%22%3F>", "<[REDACTED:known]>"),
        (r#"["plum tree\/\u00e9t\u00e9\"?"]"#, r#"["[REDACTED:known]"]"#),
        ("plum \x1b[1mtree/été\"?", "[REDACTED:known]"),
        ("cGx1bSB0cmVlL8OpdMOpIj8=", "[REDACTED:known]8="),
        ("YXBsdW0gdHJlZS/DqXTDqSI/", "YX[REDACTED:known]"),
        ("YWJwbHVtIHRyZWUvw6l0w6kiPw==", "YWJ[REDACTED:known]w=="),
    ] {
        assert_eq!(&*redactor.text(text).text, expected);
    }
}

#[test]
fn a_known_value_breaks_neither_json_nor_lines_nor_masks() {
    let redactor = redactor(json!({"secrets": ["481516", "known", "one\ntwo"]})).unwrap();
    assert_eq!(&*redactor.text("[481516]").text, "[\"[REDACTED:known]\"]");
    assert_eq!(&*redactor.text("known [REDACTED:known]").text, "[REDACTED:known] [REDACTED:known]");
    assert_eq!(streamed(&redactor, "one\ntwo\none\n", 1), "[REDACTED:known]\n[REDACTED:known]\none\n");
}

#[test]
fn user_rules_mask_the_match_or_its_secret_group() {
    let redactor = redactor(json!({"rules": [
        {"id": "ticket", "pattern": "(tk|TK)-[0-9]{4}"},
        {"id": "door", "pattern": "code (?<secret>\\d+)", "triggers": ["DOOR"]},
        {"id": "greedy", "pattern": "zzz?z.*"},
    ]}))
    .unwrap();
    let done = redactor.text("TK-1234\ndoor code 77\nexit code 1\nzzz");
    assert_eq!(&*done.text, "[REDACTED:ticket]\ndoor code [REDACTED:door]\nexit code 1\n[REDACTED:greedy]");
    assert!(serde_json::from_str::<Value>(&redactor.text(r#"{"a":"zzz","b":[1]}"#).text).is_ok());
}

#[test]
fn an_anchor_means_a_line_with_or_without_triggers() {
    for triggers in [json!([]), json!(["door"])] {
        let rule = json!({"id": "door", "pattern": "^door (?<secret>\\d+)$", "triggers": triggers});
        let redactor = redactor(json!({"rules": [rule]})).unwrap();
        let done = redactor.text("first\r\ndoor 77\r\nback door 78\ndoor 79");
        assert_eq!(&*done.text, "first\r\ndoor [REDACTED:door]\r\nback door 78\ndoor [REDACTED:door]");
    }
}

#[test]
fn bounding_a_rules_reach_cuts_no_match_short() {
    let rules = json!([{"id": "a", "pattern": "q.*z|q"}, {"id": "b", "pattern": "<[0-9]+>?"}]);
    let redactor = redactor(json!({"rules": rules})).unwrap();
    let (dense, long) = ("<1 ".repeat(5000), "7".repeat(9000));
    let text = format!("{}\n{dense}<{long}> end", "q".repeat(3000));
    let done = redactor.text(text);
    assert_eq!(done.findings.len(), 3000 + 5001);
    assert!(done.text.ends_with("[REDACTED:b] [REDACTED:b] end"));
    assert_eq!(&*redactor.text(format!("q{long}z.")).text, "[REDACTED:a].");
}

#[test]
fn allowed_values_stay() {
    let redactor = redactor(json!({"allow": [token(1), "^demo", "k3"]})).unwrap();
    let text = format!("TOKEN={} password=demo1234 password=k3k3k3k3 {}", token(1), token(2));
    let expected = format!("TOKEN={} password=demo1234 password=[REDACTED:password] [REDACTED:github-token]", token(1));
    assert_eq!(*redactor.text(text).text, expected);
}

#[test]
fn a_bad_option_is_named() {
    let good = json!({"id": "a", "pattern": "a"});
    for (options, name) in [
        (json!({"rules": [good, good, {"id": "b", "pattern": "("}]}), "rules[2].pattern: "),
        (json!({"rules": [{"id": "b", "pattern": "x*"}]}), "rules[0].pattern: "),
        (json!({"rules": [{"id": "b", "pattern": "(x{1000}){1000}"}]}), "rules[0].pattern: "),
        (json!({"rules": [{"id": "a\"b", "pattern": "x"}]}), "rules[0].id: "),
        (json!({"allow": ["a", "["]}), "allow[1]: "),
        (json!({"secrets": [" "]}), "secrets[0]: "),
    ] {
        let message = redactor(options).err().unwrap().to_string();
        assert!(message.starts_with(name), "{message}");
    }
}

#[test]
fn only_secret_looking_variables_count() {
    let secret = random(24, 1);
    let variables = [
        ("ACME_API_KEY", secret.as_str()),
        ("BUILD_ID", &secret),
        ("DB_PASSWORD", "postgres"),
        ("USE_TOKEN", "true"),
        ("WT_SESSION", "0b7e3c1a-52d4-4f6e-9a1c-7d2e8f3b6a40"),
        ("PWD", "/home/ana/work/2025"),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/etc/keys/service-1.json"),
        ("MAX_TOKENS", "40960000"),
    ];
    assert_eq!(secrets_from_env(variables), [secret.as_str()]);
}
