//! Gemini CLI's real events, through the same guard, filter, session and journal as Claude Code's.

use serde_json::{Value, json};

use super::Gemini;
use crate::activity::{Presenter, State};
use crate::agent::{Dialect, EventKind, Tool};
use crate::hook::{HookOptions, WITHHELD, withhold_for};
use crate::host::{Answer, Host, Need};
use crate::journal::{Keep, Observation, RowQuery, Timeline};
use crate::{GetOptions, MemoryStore, Weir};

/// The made-up password in the recorded events.
const PASSWORD: &str = "hunter2";

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/host/gemini");

fn event(name: &str) -> Value {
    serde_json::from_str(&std::fs::read_to_string(format!("{FOLDER}/{name}.json")).unwrap()).unwrap()
}

#[derive(Default)]
struct Machine {
    store: MemoryStore,
    journal: String,
}

impl Host for Machine {
    fn answer(&mut self, need: Need) -> Answer {
        match need {
            Need::ReadFile(path) if path == "/home/dev/project/app.conf" => {
                Answer::Text(format!("DB_HOST=localhost\nDB_PASSWORD={PASSWORD}\n"))
            }
            Need::Record(lines) => {
                self.journal += &lines;
                Answer::Nothing
            }
            need => self.store.answer(need),
        }
    }
}

impl Machine {
    fn hook(&mut self, event: &Value) -> Value {
        let observation = Observation { now: 1000, records: true, ..Observation::default() };
        let options = HookOptions { dialect: &Gemini, context: true, observation, ..HookOptions::default() };
        let reply = Weir::default().hook_with(event.to_string(), options).run(self).unwrap().reply;
        reply.map_or(Value::Null, |reply| serde_json::from_str(&reply).unwrap())
    }
}

#[test]
fn every_recorded_event_is_decoded() {
    let mcp = |tool: &str| Tool::Mcp { server: "demo".into(), tool: tool.into() };
    let expected = [
        ("session-start", "start", None),
        ("pre-shell", "call", Some(Tool::Command)),
        ("pre-edit", "call", Some(Tool::Edit)),
        ("post-shell-pass", "Succeeded None", Some(Tool::Command)),
        ("post-shell-fail", "Failed Some(3)", Some(Tool::Command)),
        ("post-shell-long", "Succeeded None", Some(Tool::Command)),
        ("post-shell-in-subagent", "Succeeded None", Some(Tool::Command)),
        ("post-read", "Succeeded None", Some(Tool::Read)),
        ("post-edit", "Succeeded None", Some(Tool::Edit)),
        ("post-mcp", "Succeeded None", Some(mcp("text"))),
        ("post-mcp-error", "Failed None", Some(mcp("error"))),
        ("post-tail-call", "other", None),
    ];
    assert_eq!(std::fs::read_dir(FOLDER).unwrap().count(), expected.len());
    for (name, kind, tool) in expected {
        let found = match Gemini.decode(&event(name).to_string()).unwrap().kind {
            EventKind::SessionStart => ("start".into(), None),
            EventKind::CallStart(call) => ("call".into(), Some(call.tool)),
            EventKind::CallEnd(call, result) => {
                (format!("{:?} {:?}", result.outcome, result.exit_code), Some(call.tool))
            }
            _ => ("other".into(), None),
        };
        assert_eq!(found, (kind.to_string(), tool), "{name}");
    }
}

#[test]
fn a_result_is_masked_inside_its_frame() {
    for name in ["post-shell-pass", "post-shell-fail", "post-read", "post-edit"] {
        let (event, mut machine) = (event(name), Machine::default());
        let shown = event["tool_response"]["llmContent"].as_str().unwrap();
        assert_eq!(machine.hook(&event)["reason"], shown.replace(PASSWORD, "[REDACTED:password]"));
        assert!(!machine.journal.contains(PASSWORD));
    }
    assert_eq!(Machine::default().hook(&event("post-mcp")), Value::Null);
    let withheld = withhold_for(&Gemini, &event("post-shell-fail").to_string()).unwrap();
    assert!(withheld.contains(WITHHELD) && !withheld.contains(PASSWORD));
}

#[test]
fn a_long_output_fits_this_clients_limit_and_its_alias_is_in_the_context() {
    let (event, mut machine) = (event("post-shell-long"), Machine::default());
    let reply = machine.hook(&event);
    let shown = reply["reason"].as_str().unwrap();
    assert!(shown.starts_with("<untrusted_context>\nOutput: 1\n") && shown.ends_with("</untrusted_context>"));
    assert!(shown.len() < 40_100, "{}", shown.len());

    let alias = shown.split_once("id=").unwrap().1.split(',').next().unwrap();
    let last = GetOptions { lines: Some("10000".into()), ..GetOptions::default() };
    assert_eq!(Weir::default().get(alias.parse().unwrap(), &last).run(&mut machine).unwrap().unwrap().trim(), "10000");
    let context = machine.hook(&self::event("session-start"));
    assert!(context["hookSpecificOutput"]["additionalContext"].as_str().unwrap().contains(alias));
}

#[test]
fn the_guard_speaks_in_this_clients_words() {
    let (mut event, mut machine) = (event("pre-edit"), Machine::default());
    assert_eq!(machine.hook(&event), Value::Null);
    event["tool_name"] = "write_file".into();
    event["tool_input"] = json!({ "file_path": "app.conf", "content": "DB_PASSWORD=[REDACTED:password]\n" });
    let reason = machine.hook(&event)["reason"].to_string();
    assert!(reason.contains("refused this write_file") && reason.contains("with replace instead"), "{reason}");
}

#[test]
fn its_calls_are_rows_of_the_journal() {
    let mut machine = Machine::default();
    for name in ["pre-shell", "post-shell-pass", "post-tail-call", "post-shell-fail", "post-edit", "post-mcp-error"] {
        machine.hook(&event(name));
    }
    let mut timeline = Timeline::new(Keep::Full);
    assert_eq!(timeline.add_lines(&machine.journal).1, 0);
    let rows = timeline.rows(&RowQuery::default()).rows;
    let told: Vec<_> = rows.iter().map(|row| (row.presenter, row.state, row.diffs.len())).collect();
    assert_eq!(
        told,
        [
            (Presenter::Shell, State::Succeeded, 0),
            (Presenter::Shell, State::Failed, 0),
            (Presenter::Patch, State::Succeeded, 1),
            (Presenter::Generic, State::Failed, 0),
        ]
    );
}
