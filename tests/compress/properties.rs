//! What holds for any text.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use toolweir::compress::CompressOptions;
use toolweir::text::estimate_tokens;

use crate::support::*;

/// The lines of all samples, so that a random text is a splice of real formats.
static LINES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let samples =
        crate::corpus::samples().into_iter().filter(|entry| !["json", "terminal"].contains(&entry.class.as_str()));
    samples
        .flat_map(|entry| sample(&entry.file).lines().map(|line| line.replace(['\r', '\x1b'], "")).collect::<Vec<_>>())
        .collect()
});

fn text() -> impl Strategy<Value = String> {
    let stretch = (0..LINES.len(), 1..50usize).prop_map(|(start, length)| {
        LINES[start..].iter().take(length).map(|line| format!("{line}\n")).collect::<String>()
    });
    let damaged =
        (0..LINES.len(), 0..80usize, "[ =\":é✓0-9.(\\[]{0,4}", 1..12usize).prop_map(|(index, at, noise, copies)| {
            let (before, after) = LINES[index].split_at(LINES[index].floor_char_boundary(at));
            format!("{before}{noise}{}\n", if at % 3 == 0 { "" } else { after }).repeat(copies)
        });
    prop::collection::vec(prop_oneof![3 => stretch, 2 => damaged, 1 => "[^\\p{C}]{0,40}\n?"], 1..7)
        .prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn kept_lines_and_marked_ranges_cover_the_original(text in text(), exit_code in prop::option::of(0..2)) {
        let result = compress_with(&text, &CompressOptions { exit_code, ..Default::default() });
        assert_covers(&text, &result);
        prop_assert!(result.compressed.len() <= text.len() || !result.redactions.is_empty());
    }

    #[test]
    fn a_second_pass_changes_nothing(text in text()) {
        let once = compress(&text).compressed;
        prop_assert_eq!(compress(&once).compressed, once);
    }

    #[test]
    fn a_result_fits_its_budget(text in text(), max_tokens in 60..600usize, max_chars in 200..3000usize) {
        let options = CompressOptions { max_tokens: Some(max_tokens), max_chars: Some(max_chars), ..Default::default() };
        let result = compress_with(&text, &options);
        prop_assert!(estimate_tokens(&result.compressed) <= max_tokens, "{}", result.compressed);
        prop_assert!(result.compressed.encode_utf16().count() <= max_chars, "{}", result.compressed);
        assert_covers(&text, &result);
    }

    #[test]
    fn a_planted_failure_survives(before in text(), after in text(), failure in prop::sample::select(vec![
        "test a::planted ... FAILED",
        "    --- FAIL: TestPlanted (0.00s)",
        "not ok 7 - planted",
        "2026-03-02 10:00:00 ERROR planted",
        "src/planted.c:1:2: error: planted",
        "Segmentation fault (planted)",
    ])) {
        let result = compress(&format!("{before}\n{failure}\n{after}"));
        prop_assert!(result.lossless || result.compressed.contains(failure), "{}", result.compressed);
    }

    #[test]
    fn no_input_panics(text in "(.{0,30}[\r\n\x1b]{0,2}){0,60}", command in ".{0,30}", max in prop::option::of(0..400usize)) {
        let options = CompressOptions { intent: Some(command.clone()), max_chars: max, ..crate::support::command(&command) };
        let result = compress_with(&text, &options);
        prop_assert!(result.compressed.len() <= text.len() || !result.redactions.is_empty());
    }
}
