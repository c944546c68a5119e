//! The promises, over outputs that are spliced together from real ones and from noise.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use toolweir::text::estimate_tokens;
use toolweir::{CompressOptions, GetOptions, Weir};

use crate::support::{TestHost, leaks, token};

static SAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let read =
        |file: &str| std::fs::read_to_string(format!("{}/tests/corpus/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let manifests = ["manifest.json", "more.json"].map(|name| serde_json::from_str::<Vec<Value>>(&read(name)).unwrap());
    manifests.concat().iter().map(|entry| read(entry["file"].as_str().unwrap())).collect()
});

/// Some lines of a real output.
fn stretch() -> impl Strategy<Value = String> {
    (0..SAMPLES.len(), prop_oneof![Just(0), 0..60usize], 1..120usize)
        .prop_map(|(sample, skip, take)| SAMPLES[sample].split_inclusive('\n').skip(skip).take(take).collect())
}

fn output() -> impl Strategy<Value = String> {
    let noise = prop_oneof![r#"[\x00\x08\t\n\r\x1b\[\]{}",:;0-9AHJKm é日😀]{0,40}"#, any::<String>()];
    prop::collection::vec(prop_oneof![4 => stretch(), 1 => noise], 1..4).prop_map(|parts| parts.concat())
}

fn options() -> impl Strategy<Value = CompressOptions> {
    (prop::option::weighted(0.3, 60..1500usize), prop::option::of(0..2i32))
        .prop_map(|(max_tokens, exit_code)| CompressOptions { max_tokens, exit_code, ..CompressOptions::default() })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn never_worse_and_nothing_lost(text in output(), options in options()) {
        let (weir, mut host) = (Weir::default(), TestHost::default());
        let redacted = weir.redactor().text(&text).text;
        let result = host.compress(&weir, &text, &options);
        prop_assert!(result.compressed.len() <= redacted.len());
        prop_assert!(estimate_tokens(&result.compressed) <= estimate_tokens(&redacted));
        prop_assert_eq!(result.lossless, result.alias.is_none());
        if let Some(alias) = result.alias {
            let original = weir.get(alias, &GetOptions::default()).run(&mut host).unwrap();
            prop_assert_eq!(original.as_deref(), Some(&*redacted));
        }
        prop_assert!(options.max_tokens.is_none_or(|limit| result.compressed_tokens <= limit), "{}", result.compressed);
    }

    #[test]
    fn a_second_pass_changes_nothing(text in output(), options in options()) {
        let (weir, mut host) = (Weir::default(), TestHost::default());
        let once = host.compress(&weir, &text, &options).compressed;
        prop_assert_eq!(&host.compress(&weir, &once, &options).compressed, &once);
    }

    #[test]
    fn a_planted_secret_survives_nowhere(text in output(), at in any::<prop::sample::Index>(), options in options()) {
        let at = text.floor_char_boundary(at.index(text.len() + 1));
        let text = format!("{} {} {}", &text[..at], token(), &text[at..]);
        let (weir, mut host) = (Weir::default(), TestHost::default());
        let result = host.compress(&weir, &text, &options);
        let reply = host.hook(&weir, &json!({ "tool_name": "Bash", "tool_response": { "stdout": text, "other": [text] } }));
        prop_assert!(reply.is_some());
        let everything = format!("{result:?} {reply:?} {:?}", host.store);
        prop_assert!(!leaks(&everything));
    }
}
