use serde_json::{Value, json};
use toolweir::Weir;
use toolweir::hook::{WITHHELD, extract_hook_text, extract_tool_text, hook_reply, withhold};
use toolweir::host::Answer;

use crate::support::{TestHost, event, leaks, log, token};

fn updated(event: &Value) -> Option<Value> {
    Some(TestHost::default().hook(&Weir::default(), event)?["updatedToolOutput"].take())
}

fn responding(name: &str, response: Value) -> Value {
    let mut event = event(name);
    event["tool_response"] = response;
    event
}

#[test]
fn known_shapes_are_rebuilt_with_their_siblings_byte_for_byte() {
    for shape in [
        "@",
        r#"{ "n": 1.50e3, "stdout": @, "big": 12345678901234567890123, "s": "\u00e9\ud83d" }"#,
        r#"{"stdout":"","output":@,"result":"other"}"#,
        r#"{"result":@,"unknown":[{}]}"#,
        r#"{"type":"text","file":{"content":@,"numLines":7}}"#,
        r#"{"mode":"content","filenames":[],"content":@}"#,
        r#"[{"type":"image","text":"no"},{"text":@,"type":"text"}]"#,
        r#"{"content":[{"type":"text","text":@}],"isError":false}"#,
    ] {
        let found = extract_tool_text(&shape.replace('@', r#""a\nb""#)).expect(shape);
        assert_eq!(found.texts, ["a\nb"], "{shape}");
        assert_eq!(found.rebuild(&["\"c\""]).unwrap(), shape.replace('@', r#""\"c\"""#));
        assert!(found.rebuild(&["one", "too many"]).is_err());
    }
    let names = extract_tool_text(r#"{"filenames":["a","b"],"numFiles":2}"#).unwrap();
    assert_eq!(names.texts, ["a\nb"]);
    assert_eq!(names.rebuild(&["x\ny\n"]).unwrap(), r#"{"filenames":["x","y"],"numFiles":2}"#);
}

#[test]
fn unknown_shapes_are_not_guessed_at() {
    for shape in [
        "",
        "{",
        r#""""#,
        "null",
        "7",
        r#"["a"]"#,
        r#"{"stdout":7}"#,
        r#"{"text":"a"}"#,
        r#"{"type":"create","content":"a file"}"#,
        r#"{"stdout":"data:image/png;base64,AAAA","isImage":true}"#,
        r#"{"filenames":["a\nb"]}"#,
    ] {
        assert!(extract_tool_text(shape).is_none(), "{shape}");
    }
}

#[test]
fn tool_response_comes_before_tool_output() {
    assert_eq!(extract_hook_text(Some(r#"{"stdout":"new"}"#), Some("old")).unwrap().texts, ["new"]);
    assert_eq!(extract_hook_text(Some("{}"), Some("old")).unwrap().rebuild(&["x"]).unwrap(), r#""x""#);
    assert!(extract_hook_text(None, Some("")).is_none());
    let legacy = updated(&json!({ "tool_name": "Bash", "tool_output": log(300) })).unwrap();
    assert!(legacy.as_str().unwrap().len() < 2000);
}

#[test]
fn a_tool_output_is_masked_whatever_stands_beside_it() {
    for response in [json!({ "exit": 0 }), json!({ "note": "fine" }), json!({ "stdout": "fine" }), json!(false)] {
        for output in [json!(token()), json!({ "rows": [token()] })] {
            let shown = updated(&json!({ "hook_event_name": "", "tool_response": response, "tool_output": output }));
            assert_eq!(shown.unwrap().to_string(), output.to_string().replace(&token(), "[REDACTED:github-token]"));
        }
    }
    let event = json!({ "tool_response": { "exit": 0 }, "tool_output": log(300) });
    assert!(updated(&event).unwrap().as_str().unwrap().len() < 2000);
    assert!(withhold(event.to_string()).unwrap().contains(WITHHELD));
    assert_eq!(updated(&json!({ "tool_response": { "stdout": "fine" }, "tool_output": log(300) })), None);
}

#[test]
fn a_result_of_unknown_shape_is_masked_by_its_keys_and_keeps_its_types() {
    let response = json!({ "secrets": { "db": "plain words", "pin": 48151623 }, "count": 1 });
    let shown = updated(&responding("post-bash-small", response.clone())).unwrap();
    assert_eq!(shown, json!({ "secrets": { "db": "[REDACTED]", "pin": 48151623 }, "count": 1 }));

    let shown = updated(&responding("post-bash-small", json!({ "token": token() }))).unwrap();
    assert_eq!(shown["token"], "[REDACTED:github-token]");

    let result = json!({ "content": [{ "type": "text", "text": "ok" }], "structuredContent": response });
    let shown = updated(&responding("post-mcp-text", result)).unwrap();
    assert_eq!(shown["structuredContent"]["secrets"], json!({ "db": "[REDACTED]", "pin": "[REDACTED]" }));
}

#[test]
fn a_mask_is_not_written_over_a_secret_in_any_encoding() {
    let file = ["# café\r\nDB_PASS", "WORD=Sécurité2024!\r\n"].concat();
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{file}").encode_utf16().flat_map(unit).collect();
    let latin1 = file.chars().map(|letter| letter as u8).collect();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1, format!("\u{feff}{file}").into_bytes()] {
        let Answer::Text(text) = Answer::file(bytes) else { panic!() };
        let mut host = TestHost { files: [("/app/.env".into(), text)].into(), ..TestHost::default() };
        let mut event = event("pre-write");
        event["tool_input"] = json!({ "file_path": "/app/.env", "content": "DB_PASSWORD=[REDACTED:password]\n" });
        assert!(
            host.hook(&Weir::default(), &event).unwrap()["permissionDecisionReason"].to_string().contains("line 2")
        );
    }
}

#[test]
fn the_reply_has_one_form() {
    let expected = r#"{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":{"n":1.0}}}"#;
    assert_eq!(hook_reply(r#" {"n":1.0} "#).unwrap(), expected);
    assert_eq!(hook_reply(r#"1},"x":{"#).unwrap_err().code(), "invalid_json");
}

#[test]
fn what_needs_no_change_gets_no_reply() {
    for name in ["post-bash-small", "post-read-text", "post-read-image", "post-edit", "post-mcp-blocks-image", "stop"] {
        assert_eq!(updated(&event(name)), None, "{name}");
    }
    for malformed in ["", "[]", "{\"tool_response\":", "\0"] {
        assert!(Weir::default().hook(malformed).run(&mut TestHost::default()).is_none());
    }
}

#[test]
fn every_string_is_masked_whatever_the_shape_and_the_model_is_told() {
    for response in [
        json!({ "stdout": token(), "stderr": "" }),
        json!({ "stdout": "", "stderr": format!("bad key {}", token()) }),
        json!({ "stdout": log(300), "stderr": token() }),
        json!({ "rows": [[{ "cell": token() }]], "count": 1 }),
        json!([{ "type": "resource", "resource": { "uri": "file:///a", "text": token() } }]),
    ] {
        let reply = TestHost::default().hook(&Weir::default(), &responding("post-bash-small", response)).unwrap();
        assert!(!leaks(&reply.to_string()) && reply["updatedToolOutput"].to_string().contains("[REDACTED:"), "{reply}");
        assert!(reply["additionalContext"].as_str().unwrap().contains("edit around it"));
    }
}

#[test]
fn an_unknown_shape_and_a_file_are_never_made_smaller() {
    assert_eq!(updated(&responding("post-bash-small", json!({ "body": log(300) }))), None);
    assert_eq!(updated(&responding("post-mcp-text", json!({ "file": { "content": log(300) } }))), None);
}

#[test]
fn powershell_is_a_command_with_a_budget_and_its_own_readers() {
    let running = |command: &str, stdout: &str| {
        let mut event = responding("post-bash-small", json!({ "stdout": stdout, "stderr": "" }));
        (event["tool_name"], event["tool_input"]) = ("PowerShell".into(), json!({ "command": command }));
        updated(&event).map(|shown| shown["stdout"].as_str().unwrap().len())
    };
    let errors: String = (0..3000).map(|n| format!("src/m{n}.c:{n}:1: error: no member named 'f{n}'\n")).collect();
    assert!(running("dotnet build", &errors).unwrap() <= 8000);

    let file = serde_json::to_string_pretty(&vec![json!({ "id": 1, "name": "a", "tags": ["x"] }); 40]).unwrap();
    assert!(running("Invoke-Thing", &file).is_some());
    for read in [
        r"gc .\src\data.json",
        "get-content -Raw 'my data.json'",
        "type data.json | Out-String",
        "GC data.json | select -Skip 2 -First 400",
    ] {
        assert_eq!(running(read, &file), None, "{read}");
    }
}

#[test]
fn structured_content_is_masked_by_its_keys() {
    let content = json!({ "user": "ada", "secrets": { "db": "plain words" }, "nextPageToken": "abc" });
    let shown = updated(&responding("post-mcp-structured", content.to_string().into())).unwrap();
    let masked = json!({ "user": "ada", "secrets": { "db": "[REDACTED]" }, "nextPageToken": "abc" });
    assert_eq!(shown, masked.to_string());
    assert_eq!(updated(&event("post-mcp-structured")), None);
}

#[test]
fn each_text_block_is_made_smaller_on_its_own() {
    let mut event = event("post-mcp-blocks-image");
    event["tool_response"][3]["text"] = log(300).into();
    let mut host = TestHost::default();
    let blocks = host.hook(&Weir::default(), &event).unwrap()["updatedToolOutput"].take();
    assert_eq!(blocks.as_array().unwrap()[..3], event["tool_response"].as_array().unwrap()[..3]);
    assert_eq!(host.original_of(blocks[3]["text"].as_str().unwrap()), log(300));
}

#[test]
fn an_event_as_an_editor_saves_it_gives_the_same_reply() {
    let event = responding("post-bash-small", json!({ "stdout": log(300) }));
    let saved = format!("\u{feff}\r\n{}\r\n\r\n", serde_json::to_string_pretty(&event).unwrap().replace('\n', "\r\n"));
    let reply = |json: String| Weir::default().hook(json).run(&mut TestHost::default()).unwrap().reply.unwrap();
    assert_eq!(serde_json::from_str::<Value>(&reply(saved)).ok(), serde_json::from_str(&reply(event.to_string())).ok());
}

#[test]
fn half_a_surrogate_pair_hides_no_secret() {
    let json = format!(r#"{{"tool_response":{{"stdout":"{} \ud83d"}}}}"#, token());
    assert!(!leaks(&Weir::default().hook(json).run(&mut TestHost::default()).unwrap().reply.unwrap()));
}

fn persisted(content: &str) -> (Value, TestHost) {
    let event = event("post-bash-persisted");
    let path = event["tool_response"]["persistedOutputPath"].as_str().unwrap().to_string();
    (event, TestHost { files: [(path, content.to_string())].into(), ..TestHost::default() })
}

#[test]
fn a_persisted_output_is_compressed_whole_and_to_the_budget() {
    let errors: String = (0..3000).map(|n| format!("src/m{n}.c:{n}:1: error: no member named 'f{n}'\n")).collect();
    for whole in [log(3000) + "2026-01-05T11:00:00Z FATAL the last line\n", errors + "3000 errors: the last line\n"] {
        let (event, mut host) = persisted(&whole);
        let response = host.hook(&Weir::default(), &event).unwrap()["updatedToolOutput"].take();
        let stdout = response["stdout"].as_str().unwrap();
        assert!(stdout.contains("the last line") && stdout.encode_utf16().count() <= 8000);
        assert_eq!(host.original_of(stdout), whole);
        let keys: Vec<_> = response.as_object().unwrap().keys().collect();
        assert_eq!(keys, ["stdout", "stderr", "interrupted", "isImage", "noOutputExpected"]);
    }
}

#[test]
fn what_replaces_a_preview_is_as_small_unless_it_has_more_to_say() {
    let word =
        |n: usize| -> String { [n % 23, n / 23 % 23, n / 529].map(|at| char::from(b'a' + at as u8)).iter().collect() };
    let text = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(|n| line(n) + "\n").collect::<String>();
    let names = text(4000, &|n| format!("{}-{}, {}", word(n), word(n + 5), word(n + 9)));
    let records = |status: &dyn Fn(usize) -> &'static str| {
        text(2000, &|n| json!({ "id": word(n), "status": status(n) }).to_string())
    };
    let passes = text(2000, &|n| format!("test {} ... ok", word(n)));
    for (command, whole, size, needed) in [
        ("cat yarn.lock", text(3000, &|n| format!("error-{}@^1.0.0:", word(n))), 2000..2201, "error-aaa"),
        ("./names", names.clone(), 2000..2201, "aaa-faa"),
        ("./names", "é".repeat(20_000), 1800..2201, "éé"),
        (
            "grep -rn Error src",
            text(2000, &|n| format!("src/a.py:{n}:except {}Error:", word(n))),
            1500..2201,
            "aaaError",
        ),
        ("./export", records(&|_| "open"), 1800..2201, "aaa"),
        ("./export", records(&|n| if n == 900 { "failed" } else { "open" }), 7000..8001, "failed"),
        ("./names", format!("{names}error: two names clash\n{names}"), 7000..8001, "error: two names clash"),
        ("cargo test", format!("{}{passes}test result: ok. 2000 passed\n", &names[..5200]), 5200..5500, &names[..5200]),
    ] {
        let (mut event, mut host) = persisted(&whole);
        event["tool_input"]["command"] = command.into();
        event["tool_response"]["stdout"] = whole.chars().take(30_000).collect::<String>().into();
        let outcome = Weir::default().hook(event.to_string()).run(&mut host).unwrap();
        let result = outcome.report.unwrap().result;
        let shown = &result.compressed;
        assert!(size.contains(&shown.chars().count()) && shown.contains(needed), "{command}, {}: {shown}", shown.len());
        assert_eq!(host.original_of(shown), whole);
        let preview: String = whole.chars().take(2200).collect();
        assert_eq!(result.original_tokens, toolweir::text::estimate_tokens(&preview));
    }
}

#[test]
fn a_persisted_output_that_cannot_be_fitted_keeps_its_pointer_and_is_masked() {
    let (mut event, host) = persisted(&log(3000));
    event["tool_response"]["stdout"] = format!("{}\n{}", token(), log(500)).into();
    for mut host in [TestHost::default(), TestHost { store_fails: true, ..host }] {
        let response = host.hook(&Weir::default(), &event).unwrap()["updatedToolOutput"].take();
        assert_eq!(response["persistedOutputPath"], event["tool_response"]["persistedOutputPath"]);
        assert!(response["stdout"].as_str().unwrap().ends_with(&log(500)) && !leaks(&response.to_string()));
    }
}

#[test]
fn only_the_sessions_own_results_are_read() {
    let (mut event, mut host) = persisted("");
    let own = event["tool_response"]["persistedOutputPath"].as_str().unwrap().to_string();
    let session = event["session_id"].as_str().unwrap().to_string();
    for path in [
        "/etc/passwd".into(),
        own.replace("tool-results/", "tool-results/../../"),
        own.replace(&session, "another"),
        own.replace("/home/dev", "/home/other"),
        own.replace("tool-results", "notes"),
    ] {
        event["tool_response"]["persistedOutputPath"] = Value::String(path);
        host.hook(&Weir::default(), &event);
    }
    assert_eq!(host.files_read, [""; 0]);
}

#[test]
fn a_withheld_result_keeps_its_shape_and_none_of_its_text() {
    let response = json!({ "type": "text", "file": { "content": token(), "numLines": 1 }, "x": [token(), "", null] });
    let reply: Value =
        serde_json::from_str(&withhold(responding("post-read-text", response).to_string()).unwrap()).unwrap();
    let expected = json!({ "type": "text", "file": { "content": WITHHELD, "numLines": 1 }, "x": [WITHHELD, "", null] });
    assert_eq!(reply["hookSpecificOutput"]["updatedToolOutput"], expected);
}
