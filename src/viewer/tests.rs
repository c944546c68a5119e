use serde_json::{Value, json};

use super::import::{Batch, Refusal, Remarks, epoch_ms};
use super::outline::{Catalogue, Line, Page};
use super::{Importer, Outline, aliases, catalogue, contexts, marks, secrets};
use crate::Weir;
use crate::activity::State;
use crate::journal::{Keep, RowQuery, Timeline};

const SESSION: &str = include_str!("../../tests/host/events/session.ndjson");

fn import(file: &[u8], piece: usize) -> Result<Batch, Refusal> {
    let mut importer = Importer::new(&Weir::default(), 1_000_000, "key");
    importer.open(file.len() as u64)?;
    let mut all = Batch::default();
    for bytes in file.chunks(piece).chain([&[][..]]) {
        let Batch { records, originals, format, skipped } = importer.push(bytes)?;
        all.originals.extend(originals);
        (all.records, all.format, all.skipped) = (all.records + &records, format, all.skipped + skipped);
    }
    Ok(all)
}

fn read(file: &str) -> Batch {
    import(file.as_bytes(), 4096).unwrap()
}

fn timeline(batch: &Batch) -> Timeline {
    let mut timeline = Timeline::new(Keep::Full);
    assert_eq!(timeline.add_lines(&batch.records).1, 0);
    timeline
}

fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

fn token() -> String {
    ["gh", "p_", &"aB3dE5fG7".repeat(4)].concat()
}

#[test]
fn viewer_records() {
    crate::records::check_records!(
        "viewer",
        "import type { Diff, Row } from \"./activity.js\";\nimport type { Leak, SessionInfo, Totals } from \"./journal.js\";\n\
         import type { Exposure } from \"./redact.js\";\n",
        Batch,
        Remarks,
        super::contexts::Context,
        super::secrets::Secret,
        super::secrets::Place,
        Line,
        Page,
        Catalogue
    );
}

#[test]
fn a_file_reads_the_same_however_it_is_saved_or_cut() {
    let clean = read(SESSION);
    assert_eq!((clean.format, clean.skipped), ("hook events", 0));
    assert_eq!(timeline(&clean).rows(&RowQuery::default()).total, 15);
    let events: Vec<Value> = SESSION.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let forms = [
        format!("\u{feff}\r\n{}", SESSION.trim_end().replace('\n', "\r\n \r\n")),
        events.iter().map(|event| format!("{event:#}\n")).collect(),
        format!("{:#}", json!(events)),
        json!(events).to_string(),
    ];
    for (form, piece) in forms.iter().zip([1, 7, 1000, 1 << 20]) {
        let batch = import(form.as_bytes(), piece).unwrap();
        assert!(batch.records == clean.records && batch.skipped == 0, "in pieces of {piece}");
    }
}

#[test]
fn bad_lines_are_skipped_and_counted() {
    let batch = read(&format!("a note\n{{\n{SESSION}[]\n{{\"v\":2}}\n{}", &SESSION[..50]));
    assert_eq!(batch.skipped, 5);
    assert_eq!(batch.records, read(SESSION).records);
}

#[test]
fn a_refusal_names_the_cause() {
    let cases: [(&[u8], &str); 6] = [
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
        (b"id,total\n1,2\n", "no JSON objects"),
        (b"{\n  \"name\": \"shop\",\n  \"type\": \"module\"\n}\n", "JSON, but not"),
        (b"{\"toolweir_export\":2}\n", "newer toolweir"),
        (b"{\"v\":4,\"type\":\"event\",\"at\":1}\n", "newer toolweir"),
    ];
    for (file, cause) in cases {
        let refusal = import(file, 64).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    let mut importer = Importer::new(&Weir::default(), 0, "key");
    assert!(importer.open(1 << 30).unwrap_err().contains("256 MiB"));
    assert!(importer.push("a log line\n".repeat(200).as_bytes()).is_err(), "it need not be read to its end");
}

#[test]
fn a_journal_and_an_export_are_masked_again() {
    let journal = read(SESSION).records;
    let again = read(&journal);
    assert_eq!((again.format, &again.records), ("journal", &journal));

    let leaky = journal.replace("discount bug", &token()).replace("PORT=3000", &token()).replace("npm test", &token());
    let export = read(&format!("{{\"toolweir_export\":1}}\n{leaky}{}", json!({ "alias": 7, "text": token() })));
    assert_eq!((export.format, export.skipped, export.originals[0].0), ("export", 0, 7));
    assert!(leaky.contains(&token()) && !format!("{export:?}").contains(&token()));
}

#[test]
fn a_transcript_is_replayed_as_the_hook_and_the_shell_prefix_would() {
    let row = |second: u32, kind: &str, content: Value| {
        let (timestamp, message) = (format!("2026-01-05T10:00:0{second}.000Z"), json!({ "content": content }));
        json!({ "type": kind, "sessionId": "s", "timestamp": timestamp, "message": message })
    };
    let failure =
        format!("Exit code 1\n{}\n{}", include_str!("../../tests/corpus/test/pytest-verbose-fail.txt"), token());
    let mut rows = [
        json!({ "type": "summary", "leafUuid": "u" }),
        row(0, "user", json!("Run the tests.")),
        row(1, "user", json!("Written by the client.")),
        row(
            1,
            "assistant",
            json!([{ "type": "tool_use", "id": "a", "name": "Bash", "input": { "command": "pytest -v" } }]),
        ),
        row(4, "user", json!([{ "type": "tool_result", "tool_use_id": "a", "is_error": true, "content": failure }])),
        row(5, "assistant", json!([{ "type": "text", "text": "One fails." }])),
    ];
    rows[2]["isMeta"] = true.into();
    rows[5]["message"]["stop_reason"] = "end_turn".into();
    let batch = read(&lines(&rows));
    assert_eq!((batch.format, batch.skipped), ("transcript", 0));
    assert!(!format!("{batch:?}").contains(&token()));

    let timeline = timeline(&batch);
    let [turn] = &timeline.sessions()[0].turns[..] else { panic!("expected one turn") };
    assert_eq!((turn.prompt.as_deref(), turn.answer.as_deref()), (Some("Run the tests."), Some("One fails.")));
    let call = &timeline.rows(&RowQuery::default()).rows[0];
    let report = call.report.as_ref().unwrap();
    assert_eq!((call.state, call.duration_ms, report.masks), (State::Failed, Some(3000), 1));
    assert!(report.tokens_after < report.tokens_before / 2);
    assert_eq!(report.alias, Some(batch.originals[0].0));
}

#[test]
fn times_are_read_across_leap_days() {
    let times = ["1970-01-01T00:00:00Z", "2000-02-29T23:59:59.5Z", "2026-12-25T16:56:19.547123Z"].map(epoch_ms);
    assert_eq!(times, [Some(0), Some(951_868_799_500), Some(1_798_217_779_547)]);
    assert_eq!(
        ["", "0000-01-01T00:00:00Z", "2026-12-25 noon or later Z", "2026-12-25T16:56:19.€€Z"].map(epoch_ms),
        [None; 4]
    );
}

#[test]
fn marks_are_counted_in_utf16_units() {
    let text =
        "😀 [REDACTED:jwt]\n[… lines 12-340: 329 tests passed]\n[\"[… line 7: 1 item]\"] [… lines 9-3: x] [… line";
    let units: Vec<u16> = text.encode_utf16().collect();
    let named = |mark: &[u32]| (String::from_utf16_lossy(&units[mark[0] as usize..mark[1] as usize]), mark[2], mark[3]);
    let expected =
        [("[REDACTED:jwt]", 0, 0), ("[… lines 12-340: 329 tests passed]", 12, 340), ("[… line 7: 1 item]", 7, 7)];
    assert_eq!(
        marks(text, true).chunks(4).map(named).collect::<Vec<_>>(),
        expected.map(|(it, a, b)| (it.into(), a, b))
    );
    assert_eq!(marks(text, false).len(), 4);
}

#[test]
fn interleaved_sessions_form_one_tree() {
    let prompt =
        |session: &str| json!({ "hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": "go" });
    let call = |session: &str, tool: &str, agent: Option<&str>| json!({ "hook_event_name": "PreToolUse", "session_id": session, "tool_name": tool, "tool_use_id": tool, "agent_id": agent });
    #[rustfmt::skip]
    let events = [
        prompt("a"), call("a", "Agent", None), prompt("b"), call("b", "Read", None), call("a", "Grep", Some("sub")),
        prompt("b"), prompt("a"), call("a", "Glob", None),
    ];
    let timeline = timeline(&read(&lines(&events)));
    let shown = |query: &RowQuery, collapsed: &[String]| {
        let name = |line: Line| line.row.map(|row| row.operation).or(line.scope).unwrap_or(line.session);
        let lines = Outline::new(&timeline, query, collapsed).page(&timeline, 0, 99).lines;
        lines.into_iter().map(|line| "-".repeat(line.depth) + &name(line)).collect::<Vec<_>>().join(" ")
    };
    let all = RowQuery::default();
    assert_eq!(shown(&all, &[]), "b -t1 --Read -t2 a -t1 --Agent ---Grep -t2 --Glob");
    assert_eq!(shown(&all, &["0.1".into(), "1.0".into()]), "b a -t1 -t2 --Glob");
    assert_eq!(shown(&RowQuery { tool: Some("Grep".into()), ..RowQuery::default() }, &[]), "a -t1 --Grep");

    let outline = Outline::new(&timeline, &all, &[]);
    for (index, line) in outline.page(&timeline, 0, 99).lines.iter().enumerate() {
        assert_eq!(outline.locate(&timeline, &line.key), Some(index));
    }
    assert_eq!(outline.page(&timeline, 8, 1).lines[0].parent, Some(4));
    assert_eq!(catalogue(&timeline).tools, ["Agent", "Glob", "Grep", "Read"]);
}

#[test]
fn another_agents_transcript_is_imported_under_its_name() {
    let rows = [
        r#"{"type":"session","version":3,"id":"s","timestamp":"2026-01-05T10:00:00.000Z","cwd":"/srv"}"#,
        r#"{"type":"message","message":{"role":"user","content":[{"type":"text","text":"Look."}]}}"#,
        r#"{"type":"message","message":{"role":"assistant","content":[{"id":"a","name":"bash","arguments":{"command":"env"}}]}}"#,
        r#"{"type":"message","message":{"role":"toolResult","toolCallId":"a","content":"DB_PASSWORD=hunter2"}}"#,
    ];
    let (mut importer, mut timeline) = (Importer::new(&Weir::default(), 0, "key"), Timeline::new(Keep::Full));
    let records = importer.push((rows.join("\n") + "\n").as_bytes()).unwrap().records;
    assert_eq!((timeline.add_lines(&records), records.contains("hunter2")), ((3, 0), false));
    let session = &timeline.sessions()[0];
    assert_eq!((session.agent.as_deref(), session.calls, session.turns.len()), (Some("pi"), 1, 1));
}

fn transcript_row(kind: &str, content: Value) -> Value {
    json!({ "type": kind, "sessionId": "s", "message": { "content": content } })
}

#[test]
fn a_slash_command_is_a_turn_only_if_the_model_answers_it() {
    let command = |name: &str, rest: &str| {
        let text = format!("<command-message>x</command-message>\n<command-name>{name}</command-name>\n{rest}");
        transcript_row("user", json!(text))
    };
    let answer = || transcript_row("assistant", json!([{ "type": "text", "text": "So." }]));
    let rows = [
        command("/model", "<command-args></command-args>"),
        transcript_row("user", json!("<local-command-stdout>Set model</local-command-stdout>")),
        transcript_row("user", json!("Why does <command-name>a</command-name> show?")),
        answer(),
        transcript_row("user", json!([{ "type": "text", "text": "[Request interrupted by user]" }])),
        command("/review", "<command-args>12</command-args>"),
        answer(),
        command("/exit", ""),
    ];
    let timeline = timeline(&read(&lines(&rows)));
    let prompts: Vec<_> = timeline.sessions()[0].turns.iter().filter_map(|turn| turn.prompt.as_deref()).collect();
    assert_eq!(prompts, ["Why does <command-name>a</command-name> show?", "/review 12"]);
}

#[test]
fn absent_subagents_and_results_that_were_filtered_are_remarked_on() {
    let call = |id: &str, name: &str, shown: &str, response: Value| {
        let mut end = transcript_row("user", json!([{ "type": "tool_result", "tool_use_id": id, "content": shown }]));
        end["toolUseResult"] = response;
        [transcript_row("assistant", json!([{ "type": "tool_use", "id": id, "name": name, "input": {} }])), end]
    };
    let mut of_subagent =
        transcript_row("assistant", json!([{ "type": "tool_use", "id": "d", "name": "LS", "input": {} }]));
    of_subagent["agentId"] = "here".into();
    let rows = [
        call("a", "Agent", "Done.", json!({ "agentId": "here" })),
        call("b", "Agent", "Done.", json!({ "agentId": "absent" })),
        call("c", "Bash", "ok\n[original: toolweir_get id=7]", json!({ "stdout": "ok" })),
    ];
    let mut importer = Importer::new(&Weir::default(), 0, "key");
    importer.push((lines(&rows.concat()) + &lines(&[of_subagent])).as_bytes()).unwrap();
    assert_eq!(importer.remarks(), Remarks { absent_subagents: 1, filtered: 1 });
}

#[test]
fn each_credential_is_told_with_all_that_became_of_it() {
    let event = |name: &str, id: &str, more: Value| {
        let mut event = json!({ "hook_event_name": name, "session_id": "s", "tool_use_id": id, "tool_name": id });
        event.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        event
    };
    let (other, log) = (token().replace('a', "z"), "INFO GET /orders 200\n".repeat(300));
    let events = [
        event("UserPromptSubmit", "", json!({ "prompt": "go" })),
        event(
            "PostToolUse",
            "Bash",
            json!({ "tool_response": { "stdout": format!("{log}{0} {0} {other}", token()) } }),
        ),
        event("PostToolUseFailure", "mcp__a__b", json!({ "error": token() })),
        event("SessionStart", "", json!({})),
        event("UserPromptSubmit", "", json!({ "prompt": token() })),
    ];
    let mut importer = Importer::new(&Weir::default(), 0, "key");
    importer.context = true;
    let timeline = timeline(&importer.push(lines(&events).as_bytes()).unwrap());
    let all = secrets(&timeline, None);
    assert_eq!(all.iter().map(|it| (it.masked, it.leaked)).collect::<Vec<_>>(), [(2, 2), (1, 0)]);
    assert_eq!(all[0].places.iter().map(|it| &it.source).collect::<Vec<_>>(), ["Bash", "mcp__a__b", "your prompt"]);
    assert!(secrets(&timeline, Some("another")).is_empty());

    let leaking = Outline::new(&timeline, &RowQuery { leaked: Some(true), ..RowQuery::default() }, &[]);
    assert_eq!(leaking.page(&timeline, 0, 9).lines.iter().map(|line| line.leaks).collect::<Vec<_>>(), [2, 1, 0, 1]);
    assert_eq!(contexts(&timeline, "s")[0].aliases, aliases(&timeline, None));
}
