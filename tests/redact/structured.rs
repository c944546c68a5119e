use serde_json::{Value, json};
use toolweir::redact::{Redactor, is_credential_key};

use crate::{random, token};

#[test]
fn keys_are_matched_by_their_words() {
    let credentials = "password Passwd DB_PASSWORD PGPASSWORD clientSecret token access_token X-Auth-Token Authorization \
        Set-Cookie cookies otp apiKey API_KEY x-api-key apikey private_key SECRET_KEY_BASE credentials secrets";
    let others = "max_tokens tokenizer token_count footprint nextPageToken NextToken continuation_token key author \
        hasPassword password_file token_type secretName public_key PWD pass monkey input_tokens";
    assert_eq!(credentials.split(' ').filter(|key| !is_credential_key(key)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(others.split(' ').filter(|key| is_credential_key(key)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn json_changes_only_where_it_must() {
    let raw = r#"{ "n": 1.50e+3, "n": 12345678901234567890, "s": "caf\u00e9\/",
        "secret": {"a": [1, "x", null, true], "b": {}}, "h": "vis-secret:7", "log": "a\nuse TOKEN \u00e9", "TOKEN": 0 }"#;
    let expected = r#"{ "n": 1.50e+3, "n": 12345678901234567890, "s": "caf\u00e9\/",
        "secret": {"a": ["[REDACTED]", "[REDACTED]", null, true], "b": {}}, "h": "[SECRET HANDLE]", "log": "a\nuse TOKEN \u00e9", "TOKEN": 0 }"#;
    let (raw, expected) = (raw.replace("TOKEN", &token(1)), expected.replace("TOKEN", "[REDACTED:github-token]"));
    assert_eq!(*Redactor::default().json(&raw).text, expected);
    assert_eq!(Redactor::default().json(&expected).findings, []);
}

#[test]
fn a_flag_or_a_record_under_a_credentials_key_is_no_secret() {
    let redactor = Redactor::default();
    let clean = json!({
        "authorization": {"status": "approved", "amount": 1250, "id": random(24, 1), "captured": false},
        "otp": {"enabled": true, "digits": 6, "channels": ["sms"]},
        "login": {"otp": false, "secret": true, "authorization": "declined"},
    });
    assert_eq!(redactor.value(&clean), clean);
    let with = |a: Value, b: Value, c: Value| json!({"authorization": [{"scheme": "Bearer", "value": a, "other": b}], "otp": {"code": c, "password": c}});
    let mask = json!("[REDACTED]");
    let masked = redactor.value(&with(json!("abc"), json!(random(24, 2)), json!(481_516)));
    assert_eq!(masked, with(mask.clone(), mask.clone(), mask));
}

#[test]
fn json_strings_keeps_types_and_images() {
    let image = random(20_000, 2);
    let raw =
        json!({"otp": 481_516, "token": true, "data": image, "password": random(12, 3), "out": "requirepass a1b2c3d4"});
    let done: Value = serde_json::from_str(&Redactor::default().json_strings(&raw.to_string()).text).unwrap();
    let password = "[REDACTED:password]";
    assert_eq!(
        done,
        json!({"otp": 481_516, "token": true, "data": image, "password": password, "out": format!("requirepass {password}")})
    );
}

#[test]
fn any_depth_is_masked() {
    let nest = |leaf: &str| format!("{{\"token\":{}{leaf}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    assert_eq!(*Redactor::default().json(&nest("1")).text, nest("\"[REDACTED]\""));
    let deep = |leaf: Value| (0..200).fold(leaf, |inner, _| json!([inner]));
    let value = deep(json!({"password": 7, "ratio": 0.1 + 0.2, "text": "\"\n😀"}));
    assert_eq!(
        Redactor::default().value(&value),
        deep(json!({"password": "[REDACTED]", "ratio": 0.1 + 0.2, "text": "\"\n😀"}))
    );
}
