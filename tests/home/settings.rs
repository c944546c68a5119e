use std::fs;

use proptest::prelude::*;
use serde_json::json;
use toolweir::Weir;
use toolweir::home::{Platform, folder};
use toolweir::settings::{JournalMode, Loaded, Surroundings, load};

use crate::system::{DAY_MS, scratch};

fn pairs(variables: &[(&str, &str)]) -> Vec<(String, String)> {
    variables.iter().map(|&(name, value)| (name.into(), value.into())).collect()
}

/// Loads from a folder inside a project. Whatever the files hold, a weir can be made of the result.
fn loaded(user: impl AsRef<[u8]>, project: &str, variables: &[(&str, &str)]) -> Loaded {
    let (system, home, _guard) = scratch();
    let directory = format!("{home}/project/src");
    fs::create_dir_all(&directory).unwrap();
    fs::write(format!("{home}/settings.json"), user).unwrap();
    fs::write(format!("{home}/project/.toolweir.json"), project).unwrap();
    let mut loaded =
        load(&*system, &Surroundings { home: &home, directory: Some(&directory), variables: &pairs(variables) });
    Weir::new(loaded.settings.config.clone()).unwrap();
    loaded.mistakes.iter_mut().for_each(|mistake| *mistake = mistake.replace(&format!("{home}/"), ""));
    loaded
}

/// The secrets, the ids of the rules, and the exempt tools.
fn items(loaded: &Loaded) -> Vec<&str> {
    let config = &loaded.settings.config;
    let ids = config.rules.iter().map(|rule| &rule.id);
    config.secrets.iter().chain(ids).chain(&config.exempt.tools).map(String::as_str).collect()
}

const SAMPLE: &str = r#"{
  "exempt": {
    "tools": ["tool"]
  },
  "secrets": [
    "one",
    "two"
  ],
  "old": { "redaction": false },
  "rules": [
    { "id": "first", "pattern": "a+" },
    { "id": "second", "pattern": "b+", "triggers": ["b"] },
    { "id": "third", "pattern": "c+" }
  ],
  "journal": "off"
}"#;

const ITEMS: [&str; 6] = ["one", "two", "first", "second", "third", "tool"];

#[test]
fn the_project_adds_to_the_user_and_the_environment_overrides_both() {
    let user =
        json!({ "rules": [{ "id": "mine", "pattern": "m" }], "storeDays": 2.0, "maxChars": 1e3, "context": true });
    let project = json!({ "version": 1, "rules": [{ "id": "ours", "pattern": "o" }], "exempt": { "tools": ["tool"] } });
    let variables = [("TOOLWEIR_CONTEXT", " No "), ("TOOLWEIR_JOURNAL", "OFF"), ("TOOLWEIR_STORE_DAYS", "")];
    let found = loaded(user.to_string(), &project.to_string(), &variables);
    assert_eq!((items(&found), &found.mistakes, &found.notice), (vec!["mine", "ours", "tool"], &vec![], &None));
    let settings = found.settings;
    assert_eq!((settings.context, settings.journal), (false, JournalMode::Off));
    assert_eq!((settings.store.ttl_ms, settings.config.limits.max_chars), (2.0 * DAY_MS, Some(1000)));
}

#[test]
fn the_variables_of_whittle_and_of_the_agent_keep_their_meaning() {
    let limits = |variables| loaded("", "", variables).settings.config.limits;
    assert_eq!(limits(&[("WHITTLE_PROSE_MAX_CHARS", "0")]).prose_max_chars, i32::MAX as usize);
    assert_eq!(limits(&[("BASH_MAX_OUTPUT_LENGTH", "99999999999")]).command_chars, 30_000);
    assert_eq!(limits(&[("BASH_MAX_OUTPUT_LENGTH", "900"), ("TOOLWEIR_COMMAND_CHARS", "50000")]).command_chars, 50_000);
    assert_eq!(limits(&[("BASH_MAX_OUTPUT_LENGTH", "900"), ("TOOLWEIR_COMMAND_CHARS", "lots")]).command_chars, 900);
}

#[test]
fn the_token_and_credentials_of_the_environment_are_secrets() {
    let (token, key) = ("k9".repeat(12), "q7".repeat(12));
    assert_eq!(items(&loaded(json!({ "token": token }).to_string(), "", &[("APP_SECRET", &key)])), [key, token]);
}

#[test]
fn a_project_can_only_mask_more_and_compress_less() {
    let project = json!({
        "redaction": false, "compression": true, "journal": "off", "context": true, "secrets": ["a"], "allow": [".*"],
        "namespace": "n", "storeMaxBytes": 1, "storeDays": 1, "modelUrl": "http://localhost", "maxChars": 1,
        "proseMaxChars": 1, "commandChars": 1, "token": "t",
    });
    let found = loaded("", &project.to_string(), &[]);
    assert_eq!(json!(found.settings), json!(loaded("", "", &[]).settings));
    assert_eq!(found.mistakes.iter().filter(|mistake| mistake.contains("a project's file can only")).count(), 14);
    assert_eq!(found.notice.unwrap().lines().count(), 5);
}

#[test]
fn a_file_as_editors_save_it_reads_the_same() {
    let plain = r#"{ "secrets": ["é // /* \" \\", "two"], "storeDays": 3 }"#;
    let typed = "// mine\r\n{ /* a \"\r\n ] */ \"secrets\": [\"é // /* \\\" \\\\\", // one\r\n\"two\"/**/,],\r\n\"storeDays\": 3// days\r\n,}";
    let utf16: Vec<u8> = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [plain.into(), typed.into(), format!("\u{feff}{typed}").into_bytes(), utf16] {
        let found = loaded(bytes, "// nothing yet", &[]);
        assert_eq!((items(&found), &found.mistakes), (vec!["é // /* \" \\", "two"], &vec![]));
        assert_eq!(found.settings.store.ttl_ms, 3.0 * DAY_MS);
    }
}

#[test]
fn a_mistake_costs_the_one_value_that_it_is_in_and_is_named() {
    let sample = SAMPLE.replace("  \"old\": { \"redaction\": false },\n", "");
    for (right, wrong, lost, message) in [
        (r#""one""#, "1234", "one", "secrets[0]: expected a string"),
        (r#""one""#, r#"" ""#, "one", "secrets[0]: a secret cannot be empty"),
        (r#""one""#, "one", "one", "line 6: text needs double quotes"),
        (r#""one""#, "'one'", "one", "line 6: text needs double quotes"),
        (r#""one""#, "“one”", "one", "line 6: text needs double quotes"),
        (r#""one","#, r#""one,"#, "one", "line 6: a string is not closed"),
        (r#""one","#, r#""one""#, "", "line 6: a comma is missing"),
        (r#""one","#, r#""one",,"#, "", "line 6: expected a value"),
        (r#""one","#, r#""one", # mine"#, "", "line 6: a comment starts with //"),
        (r#""secrets""#, "secrets", "", "line 5: text needs double quotes"),
        (r#""b+""#, r#""(b""#, "second", "rules[1].pattern: not a usable"),
        (r#""b+""#, r#""\d+""#, "second", "line 11: a backslash inside a string must be doubled"),
        (r#""b+""#, r#""b="(.+)"""#, "second", "line 11: a quote is missing, or one inside"),
        (r#""triggers""#, r#""trigger""#, "second", "rules[1].trigger: no such setting; there are id, pattern"),
        (r#""triggers":"#, r#""triggers""#, "second", "line 11: expected a key and a colon"),
        (r#"["b"]"#, r#"["b", 7]"#, "second", "rules[1].triggers[1]: expected a string"),
        (r#""id": "second", "#, "", "second", "rules[1]: expected an id and a pattern"),
        (r#""tools""#, r#""path": [], "tools""#, "", "exempt.path: no such setting"),
        (r#""journal""#, r#""version": 2, "journal""#, "", "version: expected 1"),
        (r#""journal""#, r#""modelUrl": "localhost:80", "journal""#, "", "modelUrl: expected an http(s) URL"),
        (r#""journal""#, r#""modelUrl": "http://a:port", "journal""#, "", "modelUrl: expected an http(s) URL"),
        (r#""journal""#, r#""storeDays": 1.5, "journal""#, "", "storeDays: expected a whole number from 1"),
        (r#""journal""#, r#""context": , "journal""#, "", "line 14: a value is missing"),
    ] {
        let found = loaded(sample.replacen(right, wrong, 1), "", &[]);
        assert_eq!(items(&found), ITEMS.into_iter().filter(|item| *item != lost).collect::<Vec<_>>(), "{wrong}");
        assert_eq!(found.settings.journal, JournalMode::Off, "{wrong}");
        assert!(found.mistakes[0].starts_with("settings.json: "), "{wrong}");
        assert!(found.mistakes[0].contains(message), "{wrong}: {:?}", found.mistakes);
        assert!(found.notice.unwrap().contains(message));
    }
}

#[test]
fn any_one_mark_or_quote_that_is_lost_costs_one_setting_at_most() {
    for (at, _) in SAMPLE.match_indices(|mark| "{}[],:\"".contains(mark)) {
        let text = format!("{}{}", &SAMPLE[..at], &SAMPLE[at + 1..]);
        let found = loaded(&text, "", &[]);
        let lost: Vec<_> = ITEMS.into_iter().filter(|item| !items(&found).contains(item)).collect();
        let is_one_list = lost == ["one", "two"] || lost == ["first", "second", "third"];
        // What stands between a list's name and its first item is all that says whose the items are.
        let line = SAMPLE[..at].rsplit('\n').next().unwrap().to_string() + SAMPLE[at..].lines().next().unwrap();
        assert!(lost.len() <= 1 || (is_one_list && line.ends_with('[')), "{text}\n{lost:?}");
        assert!(found.mistakes[0].contains("not valid JSON"), "{text}");
        assert!(found.settings.config.redaction || line.contains("old"), "{text}");
    }
}

#[test]
fn no_message_quotes_a_secret() {
    let secret = "Zq7".repeat(5);
    for text in [
        r#"{"S": 1}"#,
        r#"{"secrets": "S"}"#,
        r#"{"secrets": [S]}"#,
        r#"{"secrets": ["S\q"]}"#,
        r#"{"allow": ["S("]}"#,
        r#"{"rules": [{"id": "S S", "pattern": "x"}, {"id": "a", "pattern": "S["}, {"S": 1}]}"#,
        r#"{"modelUrl": "ftp://user:S@host", "journal": "S", "storeDays": "S"}"#,
    ] {
        let found = loaded(text.replace('S', &secret), "", &[("TOOLWEIR_CONTEXT", &secret)]);
        assert!(found.mistakes.len() > 1 && !found.mistakes.concat().contains("Zq7"), "{:?}", found.mistakes);
    }
}

#[test]
fn a_project_file_that_is_huge_or_deep_costs_the_user_nothing() {
    let deep = format!("{{\"rules\": {}", "[{\"a\":".repeat(100_000));
    for (project, message) in [(deep, "nested too deeply"), (" ".repeat(2 << 20), "larger than the limit")] {
        let found = loaded(r#"{"secrets": ["one"]}"#, &project, &[]);
        assert_eq!(items(&found), ["one"]);
        assert!(found.mistakes[0].contains(message), "{:?}", found.mistakes);
    }
}

#[test]
fn the_home_follows_each_system_s_convention() {
    let variables = pairs(&[("XDG_STATE_HOME", "/state"), ("LOCALAPPDATA", ""), ("TOOLWEIR_HOME", "")]);
    assert_eq!(
        [Platform::Other, Platform::MacOs, Platform::Windows].map(|platform| folder(platform, &variables, "/me")),
        ["/state/toolweir", "/me/Library/Application Support/toolweir", "/me/AppData/Local/toolweir"]
    );
    assert_eq!(folder(Platform::Other, &[], "/me"), "/me/.local/state/toolweir");
    assert_eq!(folder(Platform::MacOs, &pairs(&[("TOOLWEIR_HOME", "/chosen")]), "/me"), "/chosen");
}

proptest! {
    #[test]
    fn any_text_loads(text in r#"([{}\[\],:"'\\/*# \né\u{feff}1]|"rules"|"secrets":|true){0,40}"#) {
        prop_assert!(loaded(&text, &text, &[]).settings.config.redaction);
    }

    #[test]
    fn valid_json_is_read_as_a_json_library_reads_it(
        secrets in prop::collection::vec(r#"x[ -~é🦀\t\n"\\]{0,12}"#, 0..4),
        is_pretty: bool,
    ) {
        let value = json!({ "secrets": secrets });
        let found = loaded(if is_pretty { format!("{value:#}") } else { value.to_string() }, "", &[]);
        prop_assert_eq!((found.settings.config.secrets, found.mistakes), (secrets, vec![]));
    }
}
