use serde_json::json;
use toolweir::redact::Redactor;

use crate::{leaks, random, token};

#[test]
fn each_candidate_has_a_place_and_a_reason_and_no_value() {
    let secret = random(20, 1);
    let text = format!(
        "DB_PASSWORD={secret}\né: {}\npassword: ${{DB_PASSWORD}}\nmax_tokens: 4096\napi_key = 'demo-{}'\n",
        token(2),
        random(20, 3)
    );
    let redactor = Redactor::new(&serde_json::from_value(json!({"allow": ["^demo-"]})).unwrap()).unwrap();
    let explained = redactor.explain(&text);
    let found: Vec<_> =
        explained.iter().map(|each| (each.line, each.column, each.masked, each.rule.as_str(), each.reason)).collect();
    assert_eq!(
        found,
        [
            (1, 13, true, "password", "it is random"),
            (2, 4, true, "github-token", "it has a provider's format"),
            (3, 11, false, "password", "it refers to a variable or a template's slot"),
            (4, 1, false, "", "its name is not a credential's"),
            (5, 12, false, "api-key", "your allow list has it"),
        ]
    );
    assert_eq!(explained[0].context, Some("a dotenv file or an environment"));
    assert!(!leaks(&format!("{explained:?}"), &secret));
}
