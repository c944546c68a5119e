use serde_json::{Value, json};

use super::*;

/// An array of `count` items, with `#` in `item` standing for the index.
fn array(item: &str, count: usize) -> String {
    format!("[{}]", (0..count).map(|index| item.replace('#', &index.to_string())).collect::<Vec<_>>().join(","))
}

/// Packs minified JSON, and checks what must hold for any.
fn packed(text: &str) -> String {
    let form = pack(text).expect("JSON");
    assert_eq!(expand(&form).unwrap(), text);
    assert_eq!(pack(&form).as_ref(), Some(&form));
    assert!(form.len() <= text.len());
    form
}

#[test]
fn like_objects_become_a_table() {
    assert_eq!(
        packed(&array(r#"{"order_id":#,"state":"paid","ship_to":{"post_code":"A#","floor":1.#0}}"#, 4)),
        r#"{"tables are arrays of objects":{"cols":["order_id",{"state":"paid"},["ship_to",["post_code","floor"]]],"#
            .to_owned()
            + r#""rows":[[0,["A0",1.00]],[1,["A1",1.10]],[2,["A2",1.20]],[3,["A3",1.30]]]}}"#
    );
}

#[test]
fn a_table_that_does_not_pay_for_the_note_is_not_made() {
    assert_eq!(pack("[ {\"a\": 1E+2},\n {\"a\": -0.0} ]\n").unwrap(), r#"[{"a":1E+2},{"a":-0.0}]"#);
}

/// Stored forms must keep their meaning in every release.
#[test]
fn every_part_of_the_form_keeps_its_meaning() {
    let cases = [
        (
            r#"{"tables are arrays of objects; -- is absent":{"cols":["a","b"],"rows":[["--",null],["-"],{"b":1,"a":2},7]}}"#,
            r#"[{"b":null},{"a":"-"},{"b":1,"a":2},7]"#,
        ),
        (
            r#"{"tables are arrays or maps of objects":{"m":{"cols":[["p[]",["x",{"y":0}]]],"rows":{"k":[[[1],[2]]],"l":[null]}}}}"#,
            r#"{"m":{"k":{"p":[{"x":1,"y":0},{"x":2,"y":0}]},"l":{"p":null}}}"#,
        ),
        (
            r#"{"tables are arrays of objects, the outermost one NDJSON lines; {k:v} in cols is in every row and has no cell":{"cols":[{"k":1},"a"],"rows":[[1],[2]]}}"#,
            "{\"k\":1,\"a\":1}\n{\"k\":1,\"a\":2}",
        ),
    ];
    for (form, original) in cases {
        assert_eq!(expand(form).unwrap(), original);
        assert_eq!(pack(form).unwrap(), form);
    }
}

#[test]
fn data_that_uses_the_marks_survives() {
    let rows = array(r#"{"name":"n#","cols":"-","rows":#},{"name":"[#]: x","rows":null}"#, 20);
    assert!(packed(&rows).contains(r#""--",null"#));
    packed(&format!(r#"{{"form":{},"more":{rows}}}"#, packed(&rows)));
    packed(&format!(r#"{{"tables are arrays of objects":{rows}}}"#));
    packed(r#"{"tables are arrays of objects":{"cols":["a"],"rows":[[1,2]]}}"#);
    packed(&format!(r#"[["-","--","---","----","-----","------","-------","--------"],{rows}]"#));
}

#[test]
fn streams_come_back_one_value_a_line() {
    let lines: Vec<_> = (0..30).map(|index| format!(r#"{{"level":30,"request_id":{index}}}"#)).collect();
    let form = packed(&lines.join("\n"));
    assert!(form.contains("NDJSON"));
    for separator in ["", " ", "\r\n", "\n\n"] {
        assert_eq!(pack(&format!("\u{feff}{}{separator}", lines.join(separator))).unwrap(), form);
    }
}

#[test]
fn other_text_is_not_json() {
    let texts =
        ["", "42", "[1] 4242", "[INFO] up", "[1,]", "{\"a\":01}", "[\"\n\"]", "[\"\\x\"]", "{}}", "[1 2]", "[{\"a\":"];
    for text in texts {
        assert_eq!(pack(text), None, "{text}");
    }
    assert_eq!(expand("[1,\n é]").unwrap_err().to_string(), "not valid JSON: unexpected character at line 2, column 2");
    assert_eq!(expand(" \n").unwrap_err().to_string(), "not valid JSON: it ends too early");
}

#[test]
fn any_depth_and_width_is_handled() {
    for depth in (20..40).chain(120..135).chain([100_000]) {
        let rows = array(r#"{"first_name":#,"all_items":[{"last_name":{"x_y":#}},{"last_name":{"x_y":0}}]}"#, 9);
        let deep = r#"[{"a":"#.repeat(depth / 2) + &rows + &"}]".repeat(depth / 2);
        packed(&format!("[{rows},{deep}]"));
        assert!(cut(&deep, &|form| form.len() < 2000, &|line| line).is_some());
    }
    packed(&array(r#"{"key#":#}"#, 50_000));
}

#[test]
fn rare_objects_survive_in_a_table_that_was_chosen_without_them() {
    let usual =
        array(r#"{"level":30,"req":{"path":#},"hops":[{"host":#}]},{"level":30,"req":{"path":#},"took":#}"#, 4000);
    let rare = [
        r#"{"level":50,"req":{"path":1}}"#,
        r#"{"req":{"path":1}}"#,
        r#"{"level":30,"req":[1]}"#,
        r#"{"level":30,"req":{"other":1},"hops":[{"other":1}]}"#,
        r#"{"level":30,"hops":[[1]]}"#,
    ];
    let form = packed(&format!("{},{}]", usual.strip_suffix(']').unwrap(), rare.join(",")));
    assert!(form.len() < usual.len() / 2);
}

#[test]
fn an_expansion_bomb_is_refused() {
    let bomb =
        (0..8).fold("1".to_owned(), |inner, _| format!(r#"{{"cols":[{{"k":{inner}}}],"rows":{}}}"#, array("[]", 50)));
    let error = expand(&format!(r#"{{"tables are arrays of objects":{bomb}}}"#)).unwrap_err();
    assert_eq!(error, Error::ExpansionTooLarge { limit: MAX_EXPANDED_BYTES });
}

fn cut_to(text: &str, bytes: usize) -> String {
    let form = cut(text, &|form| form.len() <= bytes, &|line| line + 1).expect("room for an outline");
    assert!(form.len() > bytes / 2, "{form}");
    expand(&form).unwrap()
}

#[test]
fn a_cut_keeps_the_outline_the_first_items_and_the_failures() {
    let mut tests: Vec<_> =
        (0..2000).map(|id| json!({"title": format!("handles error {id}"), "error": null})).collect();
    tests[1500]["error"] = json!("expected 3");
    let text = json!({"log": "é\n".repeat(9000) + "the end", "tests": tests, "total": 2000}).to_string();
    for text in [pack(&text).unwrap(), text] {
        let kept: Value = serde_json::from_str(&cut_to(&text, 3000)).unwrap();
        assert_eq!(kept["total"], 2000);
        assert!(kept["log"].as_str().is_some_and(|log| log.contains(" bytes]") && log.ends_with("the end")));
        let [leading @ .., gap, failure, rest] = &kept["tests"].as_array().unwrap()[..] else { panic!() };
        assert_eq!(leading, &tests[..leading.len()]);
        assert_eq!(*gap, format!("[… {} items]", 1500 - leading.len()));
        assert_eq!((failure, rest), (&tests[1500], &json!("[… 499 items]")));
    }
}

#[test]
fn a_failure_that_is_cut_keeps_its_name() {
    let long = "at frame\n".repeat(300);
    let test =
        json!({"errors": [long], "stack": long, "out": long, "retries": 0, "status": "failed", "title": "adds tax"});
    let kept: Value = serde_json::from_str(&cut_to(&json!([test, test, test, test]).to_string(), 1200)).unwrap();
    assert_eq!(kept[0]["title"], "adds tax");
}

#[test]
fn a_cut_names_the_lines_that_it_left_out() {
    let line =
        |number| format!("{{\"level\": {}, \"msg\": \"line {number}\"}}\r\n", if number == 700 { 50 } else { 30 });
    let kept = cut_to(&(1..=1000).map(line).collect::<String>(), 1000);
    let ending = "699: {} items]\"\n{\"level\":50,\"msg\":\"line 700\"}\n\"[… lines 701-999: 299 items]\"\n";
    let leading = kept.lines().count() - 4;
    assert!(
        kept.contains(&format!("lines {}-{}", leading + 1, ending.replace("{}", &(699 - leading).to_string()))),
        "{kept}"
    );
    assert!(kept.ends_with("\"line 1000\"}"));

    let pretty = serde_json::to_string_pretty(&vec![json!({"a": "b c"}); 500]).unwrap();
    let kept: Vec<Value> = serde_json::from_str(&cut_to(&pretty, 500)).unwrap();
    let shown = kept.len() - 1;
    assert_eq!(kept[shown], format!("[… lines {}-1501: {} items]", 2 + 3 * shown, 500 - shown));
}

#[cfg(not(target_arch = "wasm32"))]
mod properties {
    use proptest::prelude::*;
    use proptest::{collection, sample};

    use super::*;

    const KEYS: &[&str] = &["first_name", "cols", "rows", "some_items[]", "a.b", "", "\\u0061", "very_long_key_name"];
    const SCALARS: &[&str] = &[
        "null",
        "true",
        "1.0",
        "-0",
        "1e400",
        "\"-\"",
        "\"--\"",
        "\"[1]: x\"",
        "\"a, \\\"b\\\\\"",
        "\"é\\n\"",
        "{}",
        "[]",
    ];

    fn object(members: impl IntoIterator<Item = (&'static str, String)>) -> String {
        format!(
            "{{~{}}}",
            members.into_iter().map(|(key, value)| format!("\"{key}\"~:~{value}")).collect::<Vec<_>>().join(",~")
        )
    }

    /// JSON that is rich in near-tables, with `~` wherever white space may go.
    fn documents() -> impl Strategy<Value = String> {
        let values = sample::select(SCALARS).prop_map(String::from).prop_recursive(4, 200, 6, |inner| {
            let members = collection::vec((sample::select(KEYS), inner.clone()), 0..5);
            let changes = collection::vec((0..12usize, proptest::option::of(inner.clone())), 2..9);
            let rows = (members.clone(), changes).prop_map(|(members, changes)| {
                let vary = |(index, change): (usize, Option<String>)| {
                    let mut members = members.clone();
                    match change {
                        _ if index >= members.len() => {}
                        Some(value) => members[index].1 = value,
                        None => drop(members.remove(index)),
                    }
                    object(members)
                };
                changes.into_iter().map(vary).collect::<Vec<_>>()
            });
            prop_oneof![
                members.prop_map(object),
                collection::vec(inner, 0..4).prop_map(|items| format!("[{}~]", items.join("~,"))),
                rows.clone().prop_map(|rows| format!("[{}]", rows.join(","))),
                rows.prop_map(|rows| object(KEYS.iter().copied().zip(rows))),
            ]
        });
        collection::vec(values.prop_map(|value| format!("{{\"root\":{value}}}")), 1..4)
            .prop_map(|roots| roots.join("\n"))
    }

    proptest! {
        #[test]
        fn a_form_expands_to_the_minified_original(text in documents()) {
            prop_assert_eq!(pack(&text.replace('~', " \r\n\t")), Some(packed(&text.replace('~', ""))));
        }

        #[test]
        fn a_cut_is_json_within_its_budget(text in documents(), bytes in 0..2000usize) {
            if let Some(form) = cut(&text.replace('~', "\n"), &|form| form.len() <= bytes, &|line| line) {
                prop_assert!(form.len() <= bytes && expand(&form).is_ok());
            }
        }

        #[test]
        fn a_long_string_is_cut_between_characters(text in r#"(\\\\|\\"|\\ud83d\\ude00|\\u00e9|é|u|d){200}"#, bytes in 150..190usize) {
            let form = cut(&format!("[\"{text}\"]"), &|form| form.len() <= bytes, &|line| line).unwrap();
            prop_assert!(serde_json::from_str::<Value>(&form).is_ok(), "{form}");
        }

        #[test]
        fn the_parser_agrees_with_serde(text in r#"\[([\[\]{},:" 01.e\\-]|"a"|"a":|null){0,9}\]"#) {
            let mut values = serde_json::Deserializer::from_str(&text).into_iter::<serde::de::IgnoredAny>();
            let is_single = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
            prop_assert_eq!(parse(&text).is_ok_and(|document| !document.is_stream), is_single);
            prop_assert!(pack(&text).is_none() || values.all(|value| value.is_ok()));
        }

        #[test]
        fn a_damaged_form_never_panics(text in documents(), at in any::<sample::Index>(), with in "[\\[\\]{},1]{0,2}") {
            let form = pack(&text.replace('~', "")).unwrap();
            let at = form.floor_char_boundary(at.index(form.len()));
            if let Ok(restored) = expand(&[&form[..at], &with, &form[at..]].concat()) {
                prop_assert!(parse(&restored).is_ok());
            }
        }
    }
}
