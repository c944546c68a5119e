//! A result with no marker and no alias has every word, sign and cell of its original, in order.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use toolweir::compress::{CompressOptions, Kind};

use crate::support::*;

fn joined(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

#[test]
fn what_a_carriage_return_would_overwrite_is_shown() {
    let upload = |n| match n {
        17 => "\rERROR: checksum mismatch in part-17".into(),
        _ => format!("\rUploading part {n} of 40, please wait ........."),
    };
    let export = lines(8, |n| format!("Exported the {} page to the site folder", word(n)))
        + "error: docs/toll.org has no Features list\rrun the checker with --fix to add one, or read the handbook\n";
    for (text, needed) in [
        (lines(20, |n| format!("5{n}000\r user{n}")), "517000"),
        (joined(20, |n| format!("user{n},engineering,5{n}000\r")), "user3,"),
        (joined(40, |n| format!("{n},{},7\r", n * 31)) + "\n", "17,527,7"),
        (joined(40, upload) + "\n", "checksum mismatch"),
        (export, "docs/toll.org has no Features list"),
    ] {
        let result = compress(&text);
        assert_keeps(&result.compressed, &[needed]);
        assert_covers(&text, &result);
    }
}

#[test]
fn a_bar_leaves_its_last_frame_and_a_counter_is_marked() {
    let bar = compress(&(joined(101, |n| format!("\rUploading {n}%")) + "\n"));
    assert_eq!((bar.compressed.as_str(), bar.lossless), ("Uploading 100%\n", true));

    let counter = joined(500, |n| format!("\rcount: {n}")) + "\n";
    for options in [CompressOptions::default(), command("./count | tail -1")] {
        let output = compress_with(&counter, &options).compressed;
        assert!(output.starts_with("[… line 1: 499 progress lines]\ncount: 499\n[original: "), "{output}");
    }
}

#[test]
fn lines_that_end_in_a_carriage_return_are_read_as_lines() {
    let log = lines(200, |n| format!("{} {} served order {n}", time(n), if n == 77 { "ERROR" } else { "INFO" }));
    assert_keeps(&compress(&log.replace('\n', "\r")).compressed, &["ERROR served order 77\n", "similar log lines"]);
    let table = sample("table/pip-list.txt");
    assert_eq!(compress(&table.replace('\n', "\r")).compressed, compress(&table).compressed);
}

#[test]
fn a_secret_that_only_one_frame_brings_together_is_masked() {
    let (start, end) = ("aB3dE5gH7".repeat(2), "Zy8xW6vU4".repeat(2));
    let bar = joined(101, |n| format!("\rUploading {n}%"));
    let output = compress(&format!("using ghp_{start}#\x08{end}\r\x1b[K{bar}\n")).compressed;
    assert!(output.contains("using [REDACTED") && !output.contains(&end), "{output}");
}

#[test]
fn a_diff_of_two_trees_keeps_its_signs() {
    let tree = lines(12, |n| format!("{}├── package-{n}@1.{n}.0", [" ", " ", "-", "+"][n % 4]));
    for text in [format!("@@ -1,9 +1,9 @@\n app@1.0.0\n{tree}"), tree, lines(30, |n| format!("+-- about {}", word(n)))]
    {
        assert_eq!(compress(&text).compressed, text);
    }
}

#[test]
fn a_search_path_stays_as_it_is() {
    let text =
        "/home/dev/.pyenv/shims /home/dev/.pyenv/plugins/virtualenv/shims /home/dev/.pyenv/bin /home/dev/.cargo/bin \
        /usr/local/sbin /usr/local/go/bin /usr/local/cuda/bin /usr/local/bin /usr/local/games /usr/sbin /usr/bin \
        /usr/games /sbin /bin "
            .replace(' ', "\n");
    assert_eq!(compress_with(&text, &command("echo $PATH | tr : '\\n'")).compressed, text);
}

#[test]
fn base64_is_byte_identical_however_dull_and_wherever_it_stands() {
    for (width, sign) in [(76, '/'), (64, '_'), (40, '+'), (24, '/')] {
        let noise = |n: usize| format!("Qk{n}x{sign}Z{}7Lm", word(n)).repeat(9)[..width].to_owned();
        let block = lines(120, |n| if n % 30 < 3 { noise(n) } else { "A".repeat(width) }) + "AA==\n";
        assert_eq!((compress(&block).detected, &compress(&block).compressed), (Kind::Base64, &block));
        let log = lines(200, |n| format!("{} INFO served order {n}", time(n)));
        shrinks_keeping(&format!("{log}{block}{log}"), &[&block]);
    }
}

#[test]
fn values_in_rows_and_columns_are_no_stream_of_json() {
    let text = lines(30, |n| format!("[{n}, 1, 2]   [3, 4, {n}]"));
    assert_eq!(compress(&text).compressed, text);
}

/// Lines of each format that has a lossless form. `@` stands for a word of the line's own, `#` for a number.
const FORMATS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            "/srv/shop/releases/app/@.js",
            "/srv/shop/releases/app/lib/@.js",
            "/srv/shop/releases/@",
            "/srv/shop/releases/app/my @.md",
        ],
    ),
    (
        "",
        &[
            "src/routes/cart.js:#:  @()",
            "src/routes/cart.js:#:- @",
            "src/routes/tax-2.js:#:@",
            "src/routes/cart.js-#-@",
        ],
    ),
    ("", &["src/routes/cart.js:@ = 1", "src/routes/cart.js:-@", "src/routes/tax.js:@"]),
    ("app\n", &["├── @", "│   ├── @", "│   │   └── @", "└── @", "|-- @", "`-- @"]),
    ("## main\n", &[" M src/routes/@.js", " M src/routes/old/@.js", "?? src/routes/@.js", " M src/@.js"]),
    ("On branch main\n", &["\tmodified:   src/routes/@.js", "\tmodified:   src/@.js", "\tsrc/routes/@.js"]),
    (
        "",
        &[
            "commit abcdef#\nAuthor: Dev <dev>\nDate:   Thu Oct 1 18:22:30 2026 +0200\n\n    @\n",
            "    @ | x",
            " @.js    |  2 +-",
        ],
    ),
    (
        "total 8\n",
        &[
            "-rw-r--r--  1 dev dev    # Oct  1 18:22 @",
            "drwxr-xr-x  2 dev dev    # Mar  3  2025 @",
            "-rw-r--r--  1 dev dev    # Oct  1 18:22 # @",
        ],
    ),
    ("NAME        STATE       AGE\n", &["@      up          #", "@                  #", "web         @      #"]),
    (" id  |   name   \n-----+----------\n", &[" # | @   ", "     |   @ "]),
    ("", &["{\"id\": #, \"name\": \"@\", \"ok\": true}", "{\"name\": \"@\", \"id\": #}"]),
    ("", &["\r@ #%", "\r\x1b[K@ #/999", "\x1b[A\x1b[2K@", "\x1b[2J\x1b[H@", "wait\x08\x08\x08\x08 @"]),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_word_and_sign_stays_in_order(
        (opening, shapes) in prop::sample::select(FORMATS),
        runs in prop::collection::vec((0..12usize, 1..6usize), 3..10),
        signs in prop::collection::vec(prop::sample::select(vec!["", "", "", "+", "-", ">"]), 1..4),
        is_diff in prop::bool::weighted(0.3),
        line_end in prop::sample::select(vec!["\n", "\n", "\n", "\r\n", "\r"]),
    ) {
        let picks = runs.iter().flat_map(|&(shape, count)| std::iter::repeat_n(shapes[shape % shapes.len()], count));
        let mut text = opening.to_owned();
        let mut expected = Vec::new();
        for (n, shape) in picks.enumerate() {
            let sign = if is_diff && !shapes[0].starts_with('\r') { signs[n % signs.len()] } else { "" };
            text += &format!("{sign}{}\n", shape.replace('@', &word(n)).replace('#', &(100 + n).to_string()));
            expected.push(word(n));
        }
        let text = text.replace('\n', line_end);
        let result = compress_with(&text, &CompressOptions { min_tokens: Some(0), ..Default::default() });
        assert_covers(&text, &result);
        if result.lossless {
            let output = &result.compressed;
            let places: Option<Vec<_>> = expected.iter().map(|word| output.find(word.as_str())).collect();
            prop_assert!(places.is_some_and(|places| places.is_sorted()), "{output}");
            let in_margin = |text: &str| text.split(['\n', '\r']).filter(|line| line.starts_with(['+', '>'])).count();
            prop_assert!(in_margin(output) == in_margin(&text), "{output}");
        }
    }

    #[test]
    fn every_cell_stays_under_its_title(
        titles in prop::sample::select(vec![["PID", "NAME", "PORT", "COMMAND"], ["ID", "USER", "STATE", "NOTE"]]),
        rows in prop::collection::vec(prop::array::uniform4("([a-c1-3]{1,4}( [a-c]{1,2})?)?"), 2..12),
        is_flush_right in prop::array::uniform3(any::<bool>()),
    ) {
        let rows: Vec<_> = [titles.map(String::from)].into_iter().chain(rows).filter(|row| !row.concat().is_empty()).collect();
        let pad = |(cell, right): (&String, bool)| if right { format!("{cell:>9}   ") } else { format!("{cell:12}") };
        let text = lines(rows.len(), |n| rows[n].iter().zip(is_flush_right).map(pad).collect::<String>() + &rows[n][3]);
        let result = compress_with(&text, &CompressOptions { min_tokens: Some(0), ..Default::default() });
        if result.strategy == "table" {
            let separator = result.compressed.chars().nth(titles[0].len()).unwrap();
            let cells = |line: &str| line.splitn(4, separator).map(|cell| cell.trim_matches(['"', ' ']).to_owned()).collect::<Vec<_>>();
            prop_assert_eq!(result.compressed.lines().map(cells).collect::<Vec<_>>(), rows, "{}", text);
        } else {
            assert_covers(&text, &result);
        }
    }
}
