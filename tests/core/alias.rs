use toolweir::alias::parse_alias;
use toolweir::redact::Redactor;
use toolweir::{Config, Error, GetOptions, MemoryStore, Store, Weir};

use crate::support::{TestHost, leaks, log, token};

fn tenant(namespace: &str) -> Weir {
    Weir::new(Config { namespace: namespace.into(), ..Config::default() }).unwrap()
}

fn part(text: &str, options: GetOptions) -> Result<String, Error> {
    let (weir, mut store) = (Weir::default(), MemoryStore::default());
    let alias = weir.put(text).run(&mut store).unwrap();
    weir.get(alias, &options).run(&mut store).map(Option::unwrap)
}

fn lines(range: &str) -> GetOptions {
    GetOptions { lines: Some(range.into()), ..GetOptions::default() }
}

/// Aliases are a stored format. These were worked out with another implementation of BLAKE3.
#[test]
fn aliases_never_change() {
    for (namespace, text, alias) in [
        ("", "", 340_439_685_763_859),
        ("", "hello\n", 694_058_807_070_664),
        ("tenant-a", "hello\n", 394_526_734_370_819),
        ("", "größe 日本語", 73_562_132_034_229),
    ] {
        assert_eq!(tenant(namespace).put(text).run(&mut MemoryStore::default()), Ok(alias));
    }
}

#[test]
fn what_is_stored_is_redacted_and_comes_back_exactly() {
    let stored = part(&format!("\u{feff}key {}\r\n\x1b[1mé\x1b[0m\n\n", token()), GetOptions::default()).unwrap();
    assert!(!leaks(&stored));
    assert!(stored.starts_with("\u{feff}key [REDACTED:") && stored.ends_with("]\r\n\x1b[1mé\x1b[0m\n\n"), "{stored:?}");
}

#[test]
fn another_tenant_cannot_fetch_it() {
    let mut store = MemoryStore::default();
    let alias = tenant("a").put("text").run(&mut store).unwrap();
    assert_eq!(tenant("b").get(alias, &GetOptions::default()).run(&mut store), Ok(None));
}

#[test]
fn damaged_content_is_not_served_and_the_next_put_mends_it() {
    let (weir, mut store) = (Weir::default(), MemoryStore::default());
    let alias = weir.put("the original").run(&mut store).unwrap();
    store.delete(alias).unwrap();
    store.put(alias, &Redactor::default().text("the orig").text).unwrap();
    assert_eq!(weir.get(alias, &GetOptions::default()).run(&mut store), Ok(None));
    assert_eq!(weir.put("the original").run(&mut store), Ok(alias));
    assert_eq!(weir.get(alias, &GetOptions::default()).run(&mut store), Ok(Some("the original".into())));
}

#[test]
fn a_failing_store_is_an_error_and_not_a_missing_entry() {
    let mut host = TestHost { store_fails: true, ..TestHost::default() };
    assert_eq!(Weir::default().get(1, &GetOptions::default()).run(&mut host).unwrap_err().code(), "store_failed");
    assert_eq!(Weir::default().put("text").run(&mut host).unwrap_err().code(), "store_failed");
}

#[test]
fn lines_are_given_exactly() {
    let text = "one\r\ntwo\n\nfour";
    for (range, expected) in
        [("1", "one\r\n"), ("2-3", "two\n\n"), ("3-", "\nfour"), (" 2 - 99 ", "two\n\nfour"), ("5-6", ""), ("1-", text)]
    {
        assert_eq!(part(text, lines(range)).unwrap(), expected, "{range}");
    }
    for range in ["0-2", "3-2", "x", "-", "1-2-3", "99999999999"] {
        assert_eq!(part(text, lines(range)).unwrap_err().code(), "invalid_option", "{range}");
    }
}

#[test]
fn grep_is_literal_and_numbers_its_lines() {
    let text = "a\nb\nc\nx.*\nd\ne\nf\ng\nh\nx.* again\nxy\n";
    let grep = || Some("x.*".to_string());
    let expected = "2-b\n3-c\n4:x.*\n5-d\n6-e\n--\n8-g\n9-h\n10:x.* again\n11-xy\n";
    assert_eq!(part(text, GetOptions { grep: grep(), ..GetOptions::default() }).unwrap(), expected);
    assert_eq!(part(text, GetOptions { grep: grep(), ..lines("9-10") }).unwrap(), "9-h\n10:x.* again\n");
}

#[test]
fn several_ranges_come_in_order_and_under_their_numbers() {
    let text = "a\nb\nc\nd\ne\nf\ng";
    for (ranges, expected) in [
        ("6-,1-2, 4", "[lines 1-2]\na\nb\n[line 4]\nd\n[lines 6-7]\nf\ng"),
        (r#"["2-3","9-12"]"#, "[lines 2-3]\nb\nc\n"),
        ("2-4,3-5,6", "b\nc\nd\ne\nf\n"),
        ("3-,5-", "c\nd\ne\nf\ng"),
    ] {
        assert_eq!(part(text, lines(ranges)).unwrap(), expected, "{ranges}");
    }
    assert_eq!(part(text, GetOptions { grep: Some("a|d|g".into()), ..lines("1,7") }).unwrap(), "1:a\n--\n7:g\n");
    assert_eq!(part(text, lines("1-2,x")).unwrap_err().code(), "invalid_option");
}

#[test]
fn grep_ignores_case_and_takes_alternatives() {
    let text = "alg RS256\n3 passing\n1 Pending\nÉTÉ\na || b\n";
    let found = |grep: &str| {
        let page = part(text, GetOptions { grep: Some(grep.into()), page_bytes: Some(999), ..Default::default() });
        page.unwrap().lines().filter(|line| line.contains(':')).collect::<Vec<_>>().join(",")
    };
    assert_eq!(found("rs256"), "1:alg RS256");
    assert_eq!(found("été"), "4:ÉTÉ");
    for alternatives in ["passing|pending", r"passing\|pending", "passing | pending|"] {
        assert_eq!(found(alternatives), "2:3 passing,3:1 Pending");
    }
    assert_eq!(found("a || b"), "5:a || b");
    assert!(found("^alg.*256").contains("takes no pattern"));
}

#[test]
fn following_the_pages_gives_the_whole_text() {
    for text in [log(300), format!("{}{}\n{}", log(20), "é".repeat(3000), log(40))] {
        let (mut options, mut joined) = (GetOptions { page_bytes: Some(1000), ..GetOptions::default() }, String::new());
        loop {
            let page = part(&text, options.clone()).unwrap();
            assert!(page.len() <= 1000);
            let Some((body, note)) = page.rsplit_once("[… the page ends here: fetch ") else {
                joined += &page;
                break;
            };
            let note = note.strip_suffix(" to go on]").unwrap();
            if let Some(range) = note.strip_prefix("lines ") {
                options.lines = Some(range.into());
                joined += body;
            } else {
                let offset: usize = note.strip_prefix("the same with offset ").unwrap().parse().unwrap();
                joined += &body[..offset - options.offset.unwrap_or(0)];
                options.offset = Some(offset);
            }
        }
        assert_eq!(joined, text);
    }
}

#[test]
fn an_alias_is_a_positive_integer_of_at_most_15_digits() {
    assert_eq!(parse_alias(" 42\n"), Ok(42));
    for bad in ["", "0", "-1", "1.5", "1e3", "1000000000000000", "../1"] {
        assert!(parse_alias(bad).is_err(), "{bad}");
    }
}
