use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use toolweir::redact::Redactor;

use crate::{leaks, marker, masked, random, streamed};

/// Pieces that set rules off or mislead them, with `¦` between.
const PIECES: &str = "password¦token¦api_key¦Secret¦kind: ¦data:¦name: ¦value: ¦Authorization: ¦Bearer ¦Cookie: ¦--password ¦\
    mysql -p¦curl -u ¦echo ¦://¦@tcp(¦:5432:¦sk-¦=¦=¦: ¦:¦ ¦ ¦  ¦\n¦\n¦\r\n¦\t¦\"¦\"¦'¦\\¦\\n¦\\\"¦\\u00¦%3D¦%¦&quot;¦,¦;¦&¦@¦|¦\
    (¦)¦[¦]¦{¦}¦<¦>¦</¦- ¦.¦/¦é¦😀¦│¦x¦1234567¦hunter22¦aB3dE5fG7hJ9kL1mN3pQ5rS7¦[REDACTED:token]";

fn soup(controls: bool) -> impl Strategy<Value = String> {
    let mut pieces: Vec<String> = PIECES.split('¦').map(str::to_owned).collect();
    pieces.extend([marker("BEGIN"), marker("END"), random(64, 1)]);
    pieces.extend(
        ["\x1b[31m", "\x1b[m", "\r", "\x08", "\x1b[2D", "\x1b[A", "\x1b"]
            .map(str::to_owned)
            .into_iter()
            .filter(|_| controls),
    );
    prop::collection::vec(select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

fn planted(secret: &str, context: usize) -> String {
    match context {
        0 => format!("gh{}{secret}", "p_"),
        1 => format!("DB_PASSWORD={secret}"),
        2 => format!("> Authorization: Bearer {secret}"),
        3 => format!("amqp://ana:{secret}@mq"),
        4 => json!({"body": json!({"client_secret": secret}).to_string()}).to_string(),
        5 => format!("- name: API_KEY\n  value: {secret}"),
        6 => format!("{}\n{secret}\n{}", marker("BEGIN"), marker("END")),
        7 => format!("{secret}\n{}", marker("END")),
        _ => format!("password: \x1b[1m{}\x1b[m{}", &secret[..9], &secret[9..]),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(
        std::env::var("PROPTEST_CASES").map_or(400, |cases| cases.parse().unwrap())) })]

    #[test]
    fn a_planted_secret_survives_no_chunking(before in soup(true), after in soup(true), seed: u64, context in 0..9_usize, size in 1..90_usize) {
        let secret = random(64, seed);
        let text = format!("{before}\n\n{}\n{after}", planted(&secret, context));
        prop_assert!(!leaks(&masked(&text), &secret));
        prop_assert!(!leaks(&streamed(&Redactor::default(), &text, size), &secret));
    }

    #[test]
    fn the_line_count_stays(text in soup(true), size in 1..20_usize, limit in 0..60_usize) {
        prop_assert_eq!(masked(&text).matches('\n').count(), text.matches('\n').count());
        prop_assert_eq!(streamed(&Redactor::default(), &text, size).matches('\n').count(), text.matches('\n').count());
        prop_assert!(Redactor::default().bounded(&text, limit).len() <= limit);
    }

    #[test]
    fn a_second_pass_changes_nothing(text in soup(true)) {
        let once = masked(&text);
        prop_assert_eq!(masked(&once), once);
    }

    #[test]
    fn json_stays_valid(a in soup(true), b in soup(false), key in soup(false), number: i32) {
        let (value, redactor) = (json!({"a": a, key: [b, number], "password": number, "z": {"token": b}}), Redactor::default());
        for raw in [value.to_string(), format!("{value:#}")] {
            prop_assert!(serde_json::from_str::<Value>(&masked(&raw)).is_ok());
            prop_assert_eq!(&serde_json::from_str::<Value>(&redactor.json_strings(&raw).text).unwrap()["password"], &json!(number));
        }
        let raw = value.to_string();
        let done = redactor.json(&raw).text;
        prop_assert_eq!(serde_json::from_str::<Value>(&done).unwrap(), redactor.value(&value));
        prop_assert_eq!(&*redactor.json(&done).text, &*done);
    }

    #[test]
    fn text_that_is_not_json_causes_no_panic(text in soup(true)) {
        prop_assert_eq!(Redactor::default().json(&text).text.is_empty(), text.is_empty());
    }
}
