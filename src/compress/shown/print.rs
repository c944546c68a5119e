//! A line's fingerprint, which is blind to what differs in every run: timings, addresses and temporary names.

use std::ops::Range;

use crate::compress::CompressOptions;
use crate::compress::lines::rows::TextRows;

/// With the bit that a session adds, this fills six digits. A changed line passes for the one whose place it has taken
/// once in 34 billion times.
const BITS: u32 = 35;

/// Parts of a command that is run for its timings.
const MEASURES: &[&str] =
    &["bench", "perf", "profil", "hyperfine", "timeit", "timing", "durations", "latency", "speed"];

/// Programs that are.
const STOPWATCHES: &[&str] = &["time", "ping", "wrk", "ab", "hey", "k6"];

/// Words of a line whose duration is a setting or a finding, and no by-product.
const MEANT_DURATIONS: &[&str] = &[
    "timeout",
    "timed out",
    "interval",
    "delay",
    "limit",
    "ttl",
    "expire",
    "retry",
    "sleep",
    "wait",
    "latency",
    "mean",
    "median",
    "avg",
    "average",
    "p50",
    "p9",
    "/op",
    "/iter",
    "expected",
];

/// The longer of two that begin alike comes first.
const UNITS: &[&str] = &["seconds", "secs", "sec", "ms", "µs", "us", "ns", "s"];

/// How the part of a temporary path begins that is made up anew in each run.
const MADE_UP_NAMES: &[&str] = &["tmp", ".tmp", "pytest-", "go-build", "pip-", "rustc", "jest_"];

/// Takes the fingerprints of one text's rows.
pub(crate) struct Printer<'a> {
    rows: &'a TextRows<'a>,
    /// In a diff every character was written by someone.
    is_exact: bool,
    timings_count: bool,
}

impl<'a> Printer<'a> {
    pub fn new(rows: &'a TextRows<'a>, options: &CompressOptions) -> Self {
        let command = options.command.as_deref().unwrap_or_default().to_ascii_lowercase();
        let is_exact = (0..rows.len()).any(|row| rows.get(row).starts_with("@@ -"));
        let is_measured = MEASURES.iter().any(|part| command.contains(part))
            || command.split([' ', '/', '(', ';']).any(|word| STOPWATCHES.contains(&word))
            || ["time.time(", ".now("].iter().any(|clock| command.contains(clock));
        Self { rows, is_exact, timings_count: is_exact || is_measured }
    }

    /// The blank lines above a row count as part of it.
    pub fn of(&self, row: usize) -> u64 {
        const MAX_BLANKS: usize = 4;
        let blanks = (0..row).rev().take(MAX_BLANKS).take_while(|&above| self.rows.is_blank(above)).count();
        let line = self.line(row);
        let mut hasher = blake3::Hasher::new();
        hasher.update(&[blanks as u8]);
        let mut copied = 0;
        self.each_passing(line, &mut |range, _| {
            hasher.update(&line.as_bytes()[copied..range.start]).update(b"\0");
            copied = range.end;
        });
        let hash = hasher.update(&line.as_bytes()[copied..]).finalize();
        hash.as_bytes()[..8].iter().fold(0, |bits: u64, &byte| bits << 8 | u64::from(byte)) >> (u64::BITS - BITS)
    }

    /// Whether the row holds a timing that its fingerprint does not.
    pub fn skips_timing(&self, row: usize) -> bool {
        let mut found = false;
        self.each_passing(self.line(row), &mut |_, is_timing| found |= is_timing);
        found
    }

    fn line(&self, row: usize) -> &'a str {
        if self.is_exact { self.rows.get(row) } else { self.rows.get(row).trim_ascii_end() }
    }

    /// Visits each part of `line` that differs in every run, and says whether it is a timing.
    fn each_passing(&self, line: &str, visit: &mut dyn FnMut(Range<usize>, bool)) {
        let bytes = line.as_bytes();
        let mut is_meant = self.timings_count.then_some(true);
        let mut at = if self.is_exact { line.len() } else { 0 };
        while at < line.len() {
            let starts_word = at == 0 || !(bytes[at - 1].is_ascii_alphanumeric() || b"._".contains(&bytes[at - 1]));
            let end = match bytes[at] {
                b'0' if starts_word && line[at..].starts_with("0x") => address_end(line, at),
                b'0'..=b'9' if starts_word => timing_end(line, at).filter(|_| {
                    !*is_meant.get_or_insert_with(|| {
                        let line = line.to_ascii_lowercase();
                        MEANT_DURATIONS.iter().any(|word| line.contains(word))
                    })
                }),
                b'/' | b'\\' => made_up_end(line, at),
                _ => None,
            };
            match end {
                Some(end) => {
                    visit(at..end, bytes[at].is_ascii_digit() && !line[at..].starts_with("0x"));
                    at = end;
                }
                None => at += 1,
            }
        }
    }
}

/// A pointer has more digits than the checksums and flags that programs print on purpose, and fewer than a 64-bit hash.
fn address_end(line: &str, at: usize) -> Option<usize> {
    let digits = &line[at + 2..];
    let length = digits.bytes().take_while(u8::is_ascii_hexdigit).count();
    let significant = digits[..length].trim_start_matches('0').len();
    let is_object = line[..at].ends_with(" at ") && digits[length..].starts_with('>');
    (is_object || (9..=12).contains(&significant)).then_some(at + 2 + length)
}

/// A number with a unit of time, where a tool says how long something took.
fn timing_end(line: &str, at: usize) -> Option<usize> {
    let (before, rest) = line.split_at(at);
    let after_number = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_fraction = rest[..rest.len() - after_number.len()].contains('.');
    if before.ends_with("duration_ms: ") || before.ends_with("duration_ms ") {
        return Some(line.len() - after_number.len());
    }
    let spaced = after_number.strip_prefix(' ').unwrap_or(after_number);
    let unit = UNITS.iter().find(|unit| spaced.starts_with(**unit))?;
    let after = &spaced[unit.len()..];
    let before = before.trim_ascii_end();
    let is_announced = ["(", "[", " in", "took", "Took", "ime:", "elapsed:", "uration", "uration:"]
        .iter()
        .any(|words| before.ends_with(words));
    let is_measured = (is_fraction || *unit == "ms") && !before.ends_with(['=', '"', '\'', ':']);
    let ends_word = !after.starts_with(|c: char| c.is_alphanumeric() || "_/\"'".contains(c));
    (ends_word && (is_announced || is_measured)).then_some(line.len() - after.len())
}

/// The name that follows the separator at `at`, if it was made up for one run, in a folder for temporary files.
fn made_up_end(line: &str, at: usize) -> Option<usize> {
    const MIN_RANDOM_BYTES: usize = 6;
    let (before, rest) = (&line[..at], &line[at + 1..]);
    let folder = before.rsplit(['/', '\\']).next().unwrap_or_default();
    if !matches!(folder, "tmp" | "T" | "Temp") && !folder.starts_with("pytest-of-") {
        return None;
    }
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let dot = if rest.starts_with("tmp.") { 4 } else { usize::from(rest.starts_with('.')) };
    let name = &rest[..dot + rest.bytes().skip(dot).take_while(is_part).count()];
    // `mkdtemp` ends a name in six letters and digits, and Go in a long number.
    let ending = name.rsplit(['-', '_', '.']).next().unwrap_or_default().as_bytes();
    let has = |test: fn(&u8) -> bool| ending.iter().skip(1).any(test);
    let is_random = (ending.len() == MIN_RANDOM_BYTES && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase))
        || (ending.len() >= MIN_RANDOM_BYTES
            && ending.windows(2).filter(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic()).count() > 0)
        || name.bytes().rev().take_while(u8::is_ascii_digit).count() >= MIN_RANDOM_BYTES;
    let is_known = MADE_UP_NAMES.iter().any(|start| name.starts_with(start)) && name.len() >= 8;
    (is_random || is_known).then_some(at + 1 + name.len())
}

#[test]
fn only_what_differs_in_every_run_is_passed_over() {
    let is_same = |command: &str, one: &str, other: &str| {
        let options = CompressOptions { command: Some(command.into()), ..Default::default() };
        let [one, other] = [one, other].map(|line| Printer::new(&TextRows::new(line), &options).of(0));
        one == other
    };
    for (one, other) in [
        ("built in 0.52s", "built in 11.3s"),
        ("✓ adds (3 ms)", "✓ adds (12 ms)"),
        ("  duration_ms: 1.52", "  duration_ms: 0.9"),
        ("self = <Cart object at 0x7f3a2c1d9e50>", "self = <Cart object at 0x7b1100aa0010>"),
        ("main.run(0xc000012345)", "main.run(0xc000098760)"),
        ("/tmp/tmpk2j_x9ab/a.txt", "/tmp/tmp0qwe8rty/a.txt"),
        ("/tmp/tmp.Xa81kLq0Zp/a.txt", "/tmp/tmp.b7YYt0mmQe/a.txt"),
        ("/tmp/pytest-of-ann/pytest-7/test_a0", "/tmp/pytest-of-ann/pytest-12/test_a0"),
        ("/tmp/shop-Qx7bKe/db", "/tmp/shop-m2ZtaP/db"),
    ] {
        assert!(is_same("make", one, other), "{one}");
    }
    for (one, other) in [
        ("a.py:12: in total", "a.py:13: in total"),
        ("total 0.52", "total 0.53"),
        ("3 skipped", "4 skipped"),
        ("crc 0xdeadbeef", "crc 0xdeadbee0"),
        ("timeout is 1.5s", "timeout is 2.5s"),
        ("lease=30s", "lease=60s"),
        ("lease: 500ms", "lease: 600ms"),
        ("/tmp/out1/a.txt", "/tmp/out2/a.txt"),
        ("/tmp/tmpk2j_x9ab/a.txt", "/tmp/tmpk2j_x9ab/b.txt"),
        ("08:00:01 up", "08:00:02 up"),
    ] {
        assert!(!is_same("make", one, other), "{one}");
    }
    assert!(!is_same("python bench.py", "sorted in 0.52s", "sorted in 0.11s"));
}
