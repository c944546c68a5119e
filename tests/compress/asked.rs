//! Detail that was asked for is not folded away.

use toolweir::compress::CompressOptions;

use crate::support::*;

fn readings(count: usize) -> String {
    lines(count, |n| format!("{} INFO meter {n} read {} Wh", time(n), 500 + n * 3))
}

#[test]
fn a_range_that_the_command_chose_is_not_folded() {
    let text = readings(40);
    for chosen in [
        "sed -n '300,339p' meter.log",
        "awk 'NR>=300 && NR<340' meter.log",
        "tail -40 meter.log",
        "docker logs meter 2>&1 | head -n 40",
        "./meter 2>&1 | tail -n 40",
        "sed -n '300,339p' meter.log; ./check.sh",
    ] {
        assert_eq!(compress_with(&text, &command(chosen)).compressed, text, "{chosen}");
    }
    assert!(!compress_with(&text, &command("tail -n 4000 meter.log")).lossless);
}

#[test]
fn a_chosen_range_still_loses_its_colours() {
    let coloured = readings(40).replace("INFO", "\x1b[32mINFO\x1b[0m");
    assert_eq!(compress_with(&coloured, &command("tail -40 meter.log")).compressed, readings(40));
}

#[test]
fn a_chosen_range_that_misses_its_budget_is_folded_before_it_is_cut() {
    let options = CompressOptions { max_chars: Some(3000), ..command("sed -n 1,900p meter.log") };
    let result = compress_with(&readings(900), &options);
    assert_eq!(result.strategy, "log");
    assert_covers(&readings(900), &result);
}

#[test]
fn a_screenful_of_a_test_run_is_folded_unless_it_was_picked_from_a_log() {
    let run = lines(39, |n| format!("test {} ... ok", word(n))) + "test result: ok. 90 passed; 0 failed\n";
    assert!(!compress_with(&run, &command("cargo test | tail -40")).lossless);
    for chosen in ["tail -40 test.log", "cargo test | sed -n 52,91p"] {
        assert_eq!(compress_with(&run, &command(chosen)).compressed, run, "{chosen}");
    }
}

#[test]
fn errors_that_differ_only_by_an_id_list_their_ids() {
    type Case = (fn(usize) -> String, fn(usize) -> String);
    let cases: [Case; 5] = [
        (
            |n| format!("ERROR card refused for booking BK-{} reason=05", 52000 + n * 211),
            |n| format!("BK-{}", 52000 + n * 211),
        ),
        (|n| format!("ERROR order={} failed after {}ms", 7000 + n * 3, 20 + n), |n| (7000 + n * 3).to_string()),
        (|n| format!("ERROR job {} failed on host 10.0.0.{n}", 900 + n), |n| (900 + n).to_string()),
        (|n| format!("\"GET /orders/{} HTTP/1.1\" 500", 300 + n), |n| format!("/orders/{}", 300 + n)),
        (|n| format!("ERROR sync failed\n  KeyError: 'sku{}'", 400 + n), |n| format!("sku{}", 400 + n)),
    ];
    for (message, id) in cases {
        let ids: Vec<_> = (0..60).map(id).collect();
        let text = lines(60, |n| format!("{} {}", time(n), message(n)));
        shrinks_keeping(&text, &ids.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn measurements_are_not_listed_and_a_long_list_says_what_it_leaves_out() {
    let slow = lines(60, |n| format!("{} ERROR gave up after {} tries in {}ms", time(n), n + 100, n + 200));
    shrinks_keeping(&slow, &["60 like this in all]"]);

    let text = lines(2000, |n| format!("{} ERROR card refused for booking BK-{}", time(n), 50_000 + n));
    for max_chars in [None, Some(1500)] {
        let output = compress_with(&text, &CompressOptions { max_chars, ..Default::default() }).compressed;
        let more: usize = output.split_once(" more]").unwrap().0.rsplit(' ').next().unwrap().parse().unwrap();
        assert_eq!(output.matches("BK-").count() + more, 2000, "{output}");
    }
}
